"""What a student's process is told about a call. Nothing here reveals a right answer."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

GRADIENT_OF = "gradient of "  # with an argument's or a parameter's name, the name of an extra output
OVERWRITTEN = "overwritten"  # an extra output: the names of the arguments and parameters that the call changed
BACKWARD = "backward"  # stands for all gradients when computing them raised an error


@dataclass(frozen=True)
class Target:
    """A function or method of the submission, and how to call it."""

    file: str
    name: str  # "function" or "Class.method"
    outputs: tuple[str, ...]
    tensors: bool = True  # arrays are passed as torch tensors, not as NumPy arrays
    differentiable: bool = True
    zero_state: tuple[str, ...] = ()  # recurrent layers whose initial state is dropped
    peers: tuple[str, ...] = ()  # the names of the other graded functions, to see which of them this one calls


@dataclass(frozen=True)
class Instance:
    """The inputs of one call."""

    arguments: dict[str, Any]  # passed in this order, by position
    size: dict[str, int] = field(default_factory=dict)  # such as {"T": 3, "M": 2}; all that a hidden case reveals
    constructor: tuple[Any, ...] = ()  # for a method, the arguments of its class
    weights: dict[str, np.ndarray] = field(default_factory=dict)  # and its parameters, by name
    withheld: dict[str, Any] = field(default_factory=dict)  # for judging the result; never sent to the student


@dataclass(frozen=True)
class Request:
    instance: Instance
    upstream: dict[str, np.ndarray]  # for each output: gradients are those of sum(output * upstream)

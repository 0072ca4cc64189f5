"""Calls whose arguments are NumPy arrays and plain Python."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.cases import codec
from autograder.cases.calls import Instance, Target


class NotDefined(Exception):
    """The submission lacks the function, or its class lacks a parameter."""


class NumPyCall:
    """One call, on fresh copies of its arguments."""

    def __init__(self, instance: Instance, target: Target, build: Callable[[], Any] | None) -> None:
        self.instance, self.target = instance, target
        self.model: Any = build() if build else None
        self.arguments = {name: self.argument(name, value) for name, value in instance.arguments.items()}

    def argument(self, name: str, value: Any) -> Any:
        """A copy that a student may treat as ordinary: writable arrays, and sets in place of frozensets."""
        if isinstance(value, dict):
            return {key: self.argument(name, item) for key, item in value.items()}
        if isinstance(value, (list, tuple)):
            return type(value)(self.argument(name, item) for item in value)
        return set(value) if isinstance(value, frozenset) else copy.copy(value)

    def run(self, function: Callable[..., Any]) -> Any:
        return function(*self.arguments.values())

    def gradients(self, results: dict[str, Any], upstream: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        return {}

    def overwritten(self) -> list[str]:
        return [name for name, value in self.arguments.items() if self.changed(value, self.instance.arguments[name])]

    def changed(self, value: Any, original: Any) -> bool:
        if isinstance(original, dict):  # taking an entry out and putting it back changes nothing that counts
            same_keys = isinstance(value, dict) and value.keys() == original.keys()
            return not same_keys or any(self.changed(value[key], original[key]) for key in original)
        try:
            return codec.encode(value) != codec.encode(original)
        except (TypeError, ValueError, RecursionError):
            return True

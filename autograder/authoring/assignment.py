"""How an assignment is described."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from hypothesis.strategies import SearchStrategy

from autograder.authoring.mistakes import Mistake
from autograder.cases.calls import Instance
from autograder.cases.expectations import Expectation
from autograder.cases.suite import Check, Question

Expectations = dict[str, Expectation]


@dataclass(frozen=True)
class Family:
    """Instances of one kind. Students see the name."""

    name: str
    instances: SearchStrategy[Instance]
    _: KW_ONLY
    visible: int = 10
    hidden: int = 30
    tiny: bool = False  # whole numbers: known mistakes are shrunk to minimal examples here, and answers may tie
    ties: bool = False  # several answers may be right
    extreme: bool = False  # numbers that overflow exp
    one_model: bool = False  # calls share a model wherever its constructor's arguments allow
    patience: float = 1.0  # multiplies the time limit of a call


@dataclass(frozen=True)
class Function:
    """A graded function ("name") or method ("Class.name")."""

    name: str
    outputs: Sequence[str]  # a name for each result
    families: Sequence[Family]
    checks: Sequence[Check]
    _: KW_ONLY
    # A function gives an instance's absolute tolerance. A number is relative to each array's largest entry.
    # The default is `rounding` of the largest number in sight, with a step for each number in the input.
    tolerance: Callable[[Instance], float] | float | None = None
    expect: Callable[[Instance, Expectations], Expectations] | None = None  # amends "close to the reference"
    tensors: bool = True  # or NumPy arrays
    differentiable: bool = True
    zero_state: Sequence[str] = ()  # recurrent layers whose initial state is dropped
    calls: Sequence[str] = ()  # graded functions that a solution usually calls, whose mistakes show here too
    size_hints: dict[str, str] = field(default_factory=dict)  # by size, what to say if only size 1 is right


@dataclass(frozen=True)
class Manual:
    """A question that people grade."""

    title: str
    points: float


@dataclass(frozen=True)
class Assignment:
    """Hooks take the reference solution, as a namespace of all that its files define, and the data seed."""

    title: str
    functions: Sequence[Function]
    _: KW_ONLY
    mistakes: Sequence[Mistake] = ()
    mistakes_in: str | None = None  # the style that mistakes are edits of; by default, the reference
    questions: Callable[[SimpleNamespace, int], list[Question]] | None = None
    questions_preface: str = ""
    manual: Sequence[Manual] = ()
    total_points: float | None = None  # in the handout; `validate` checks the sum
    errata: Sequence[str] = ()
    libraries: Sequence[str] = ("torch",)  # modules that a solution may import, beside NumPy
    kit_files: Callable[[int], dict[str, bytes]] | None = None  # extra files for students, from the data seed
    kit_readme: str = ""
    key: Callable[["KeyJob"], str] | None = None  # writes its files, and returns Markdown


@dataclass(frozen=True)
class KeyJob:
    solution: Any
    reference: Path
    data_seed: int
    data: Path | None  # a corpus that the TA named
    out: Path

"""What points are given for."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from types import SimpleNamespace
from typing import NamedTuple

from autograder.authoring.validating import authors_line, require_list, require_number
from autograder.cases.calls import Instance
from autograder.cases.suite import VISIBILITIES
from autograder.engine.messages import Place

GRADIENT_OF = "gradient of "  # with an argument's or a parameter's name
GRADIENTS = GRADIENT_OF + "*"
OVERWRITTEN = "overwritten"  # the arguments and parameters must be unchanged


class View(NamedTuple):
    """A key for a further expectation of an output, such as of one of its rows."""

    output: str
    title: str


@dataclass(frozen=True)
class Property:
    """`holds(instance, outputs)` runs in the grader. Its source goes into bundles and, if `public`, into kits."""

    holds: Callable[[Instance, SimpleNamespace], bool]
    message: str
    public: bool = False


@dataclass(frozen=True)
class Leaderboard:
    """The mean of `measure(instance, outputs)` over the hidden cases of the function's first family."""

    title: str
    measure: Callable[[Instance, SimpleNamespace], float]
    lowest_first: bool = True


@dataclass(frozen=True)
class Check:
    """Points for being right in some respects on some families of cases."""

    title: str
    points: float
    families: Sequence[str] = ()  # by default, all of them
    on: Sequence[str | View | Property] = ()  # by default, the outputs
    needs: str | None = None  # the title of a check that must earn something, so that a stub earns nothing here
    share: float = 1.0  # of the visible cases, and of the hidden ones, that must pass
    visibility: str = "visible"
    _: KW_ONLY
    steps: Sequence["Check"] = ()  # lesser achievements, each with a fraction of this check as its points
    line: Place = field(default_factory=authors_line, compare=False, repr=False)

    def __post_init__(self) -> None:
        require_number("points", self.points)
        require_number("share", self.share, 0.01, 1)
        require_list("families", self.families, str)
        require_list("on", self.on, str, View, Property)
        require_list("steps", self.steps, Check)
        for step in self.steps:
            require_number("a step's points", step.points, 0, 1)
        if self.visibility not in VISIBILITIES:
            raise ValueError(f"visibility must be one of {', '.join(VISIBILITIES)}, not {self.visibility!r}")

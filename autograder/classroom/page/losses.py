"""Where one submission's points went: the causes in its code, and its wrong typed answers."""

import enum
from dataclasses import dataclass
from typing import Any

from autograder.cases.suite import Suite
from autograder.engine.messages import FailureKind
from autograder.engine.reports.report import Cause, CauseKind, Location


class Section(enum.Enum):
    """The values are headings."""

    MISTAKES = "Common mistakes"
    SLIPS = "Slips"
    CRASHES = "Crashes"
    ABSENT = "Unimplemented or missing"
    UNEXPLAINED = "Unexplained failures"
    TYPED = "Typed answers"


_STOPS = {
    FailureKind.TIMEOUT.value: "timed out",
    FailureKind.SKIPPED.value: "timed out",
    FailureKind.BUDGET.value: "too slow",
    FailureKind.DEADLINE.value: "too slow",
    FailureKind.MEMORY.value: "out of memory",
    FailureKind.DISK.value: "wrote too much",
    FailureKind.CRASH.value: "ended the process",
    FailureKind.MALFORMED.value: "wrote to the grader",
}


@dataclass
class Loss:
    section: Section
    title: str
    what: str
    cost: float
    functions: list[str]
    likeness: str = ""  # what, beside the title, the like losses of other students share
    location: Location | None = None
    edit: tuple[list[str], list[str]] | None = None


def losses_of(causes: list[Cause], results: dict[str, Any], suite: Suite) -> list[Loss]:
    """The dearest first."""
    losses = [_in_code(cause) for cause in causes]
    questions = {question.name for question in suite.questions}
    for test in results["tests"]:
        if test["name"] in questions and test["status"] == "failed":
            cost = test["max_score"] - test["score"]
            losses.append(Loss(Section.TYPED, test["name"], test["output"], cost, [], likeness=test["output"]))
    return sorted(losses, key=lambda loss: -loss.cost)


def _in_code(cause: Cause) -> Loss:
    section, title = {
        CauseKind.NAMED: (Section.MISTAKES, cause.group),
        CauseKind.SLIP: (Section.SLIPS, f"slip: {cause.group}"),
        CauseKind.CRASH: (Section.CRASHES, _STOPS.get(cause.group, cause.group)),
        CauseKind.ABSENT: (Section.ABSENT, "not implemented"),
        CauseKind.UNEXPLAINED: (Section.UNEXPLAINED, "wrong results"),
    }[cause.kind]
    loss = Loss(section, title, cause.what, cause.cost, cause.functions, location=cause.location, edit=cause.edit)
    if section is Section.UNEXPLAINED:
        loss.likeness = f"{cause.functions} {cause.group}"  # the same outputs of the same function
    return loss

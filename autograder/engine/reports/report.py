"""The outcome of grading one submission."""

from dataclasses import dataclass, field


@dataclass
class Verdict:
    name: str
    max_score: float
    visibility: str = "visible"
    passed: bool = False
    summary: str = ""
    detail: str = ""
    mistake: str | None = None
    is_echo: bool = False  # it fails because something else does
    is_marked: bool = True  # a kit can read a typed answer, but not mark it
    case: tuple[str, int] | None = None  # the function and the number of the visible case in `detail`

    @property
    def score(self) -> float:
        return self.max_score if self.passed else 0.0

    @property
    def output(self) -> str:
        return f"{self.summary}\n\n{self.detail}".strip()


@dataclass
class Report:
    assignment: str
    notes: list[str] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    is_fault: bool = False  # of the grader, so the score is not the student's
    seconds: float = 0.0
    # For the staff's report on a class:
    hints: dict[str, str] = field(default_factory=dict)  # by mistake
    unexplained: dict[str, str] = field(default_factory=dict)  # by function, a fingerprint of its wrong outputs

    @property
    def score(self) -> float:
        return round(sum(verdict.score for verdict in self.verdicts), 6)

    @property
    def max_score(self) -> float:
        return round(sum(verdict.max_score for verdict in self.verdicts), 6)


def fault_report(assignment: str, reason: str, finished: list[Verdict] | None = None) -> Report:
    note = (
        "The autograder failed. This is a fault of the grader, not of your submission, and the score shown is not "
        f"your grade. Please contact the course staff.\nFor the staff: {reason}"
    )
    return Report(assignment, [note], list(finished or []), is_fault=True)

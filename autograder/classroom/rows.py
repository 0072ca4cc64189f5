"""One submission in the sheets and on the page."""

import enum
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.classroom.entries import Entry, Student


class Status(enum.Enum):
    GRADED = "graded"
    FAULT = "grader fault"
    OVER_THE_LIMIT = "over the attempt limit"
    NOT_REACHED = "not reached"
    MISSING = "missing from the export"


class Mention(NamedTuple):
    """Somebody or something in a list, with the submission to look at if there is one."""

    text: str
    submission: str | None = None


@dataclass(eq=False)
class Row:
    name: str
    entry: Entry
    status: Status
    score: float | None = None
    checks: dict[str, float] = field(default_factory=dict)
    failed: list[str] = field(default_factory=list)  # the names of checks
    has_results: bool = False  # from this run
    has_a_namesake: bool = False

    @property
    def students(self) -> list[Student]:
        return self.entry.people

    @property
    def names(self) -> str:
        return _names_of(self.students) or self.name

    @property
    def who(self) -> str:
        """Different for every row."""
        return self.in_full if self.has_a_namesake else self.names

    @property
    def in_full(self) -> str:
        return self.describe(self.students)

    def describe(self, students: list[Student]) -> str:
        """Some of its students, with the submission's name."""
        names = _names_of(students)
        return f"{names} ({self.name})" if names else self.name


def _names_of(students: list[Student]) -> str:
    return ", ".join(str(student) for student in students if str(student))

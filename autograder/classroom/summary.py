"""What a class's results add up to. Feedback stays on disk, so memory hardly grows with the class."""

import enum
import math
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.cases.display import listed
from autograder.cases.suite import Suite
from autograder.classroom.comparison import Earlier, keys_of
from autograder.classroom.export import Entry, Scores, Student, scores_in
from autograder.classroom.folder import RegradeFolder
from autograder.classroom.roster import Roster
from autograder.engine.entry.attempts import KEPT_SCORE

EVERYBODY = 10**6  # a list of people is never cut short
_NOBODY = ("", "")  # the key of a student of whom nothing is known


class Status(enum.Enum):
    GRADED = "graded"
    FAULT = "grader fault"
    OVER_THE_LIMIT = "over the attempt limit"
    NOT_REACHED = "not reached"
    MISSING = "missing from the export"


@dataclass
class Row:
    """One submission."""

    name: str
    entry: Entry
    status: Status
    score: float = math.nan
    checks: dict[str, float] = field(default_factory=dict)
    failed: list[str] = field(default_factory=list)  # the names of checks
    before: float | None = None
    changes: dict[str, tuple[float, float]] = field(default_factory=dict)  # by check, before and after
    has_comparable_checks: bool = False

    @property
    def students(self) -> list[Student]:
        return self.entry.students or [Student()]

    @property
    def who(self) -> str:
        return ", ".join(filter(None, map(str, self.students))) or self.name

    @property
    def change(self) -> float:
        return 0.0 if self.before is None else round(self.score - self.before, 4)


class Summary:
    def __init__(
        self, suite: Suite, roster: Roster, folder: RegradeFolder, finished: set[str], earlier: Earlier
    ) -> None:
        self.suite, self.roster, self.folder, self.earlier = suite, roster, folder, earlier
        self.points = {name: check.points for name, check in suite.check_names().items()}
        self.subject_of = {each.name_of(check): each.label for each in suite.functions for check in each.checks}
        self.subject_of |= {question.name: "typed answers" for question in suite.questions}
        self.max_score = sum(self.points.values())
        self.rows = [self._row(name, name in finished) for name in dict.fromkeys([*roster.names, *roster.entries])]
        self.graded = self.having(Status.GRADED)
        self.mean = statistics.fmean([row.score for row in self.graded] or [0])
        self.median = statistics.median([row.score for row in self.graded] or [0])
        self.newcomers: list[str] = []  # who have no earlier submission, and so nothing to lose
        self.unaccounted_for: list[str] = []  # who may have lost points unseen
        if any(entry.scores for entry in earlier.entries.values()):
            self._compare()
        self.compared = [row for row in self.graded if row.before is not None]
        changed = [row for row in self.compared if row.change or row.changes]
        self.changed = sorted(changed, key=lambda row: (not row.change, row.change))
        self.gains = [row for row in self.changed if row.change > 0]
        self.losses = [row for row in self.changed if row.change < 0]

    def having(self, status: Status) -> list[Row]:
        return [row for row in self.rows if row.status is status]

    def subtotals(self, row: Row) -> dict[str, float]:
        """By function. Empty if it was not graded."""
        totals: dict[str, float] = defaultdict(float)
        for name, score in row.checks.items():
            totals[self.subject_of[name]] += score
        return {subject: round(total, 6) for subject, total in totals.items()}

    def entries(self) -> dict[str, Entry]:
        """For a later comparison."""
        return {
            row.name: Entry(row.entry.students, None if math.isnan(row.score) else Scores(row.score))
            for row in self.rows
        }

    def _row(self, name: str, is_finished: bool) -> Row:
        entry = self.roster.entries.get(name, Entry())
        if self.suite.attempts_per_day and entry.scores and KEPT_SCORE in entry.scores.checks:
            return Row(name, entry, Status.OVER_THE_LIMIT, entry.scores.total)  # Gradescope did not grade it
        if not is_finished:
            return Row(name, entry, Status.NOT_REACHED if name in self.roster.location.entries else Status.MISSING)
        results = self.folder.results_of(name)
        scores = scores_in(results, results["score"])
        if results["extra_data"]["grader_fault"] or not scores:
            return Row(name, entry, Status.FAULT)
        failed = [test["name"] for test in results["tests"] if test["status"] == "failed"]
        return Row(name, entry, Status.GRADED, scores.total, scores.checks, failed)

    def _compare(self) -> None:
        met: set[tuple[str, object]] = set()
        for row in self.rows:
            found = []
            for student in row.students:
                names = self.earlier.submissions_of(student, row.name)
                met.update((name, key) for name in names for key in keys_of(student) or [_NOBODY])
                scores = [each for name in names if (each := self.earlier.entries[name].scores)]
                self._note_if_not_compared(row, student, bool(names), bool(scores))
                found += scores
            if found and row.status is Status.GRADED:
                _set_earlier(row, max(found, key=lambda scores: scores.total))  # a group's best, so no drop is missed
        for name, entry in self.earlier.entries.items() if self.earlier.by_student else ():
            for student in entry.students or [Student()]:
                is_met = any((name, key) in met for key in [_NOBODY, *keys_of(student)])
                if not is_met and not (not keys_of(student) and any(name == row.name for row in self.rows)):
                    self.unaccounted_for.append(f"{str(student) or name} (not in this class)")

    def _note_if_not_compared(self, row: Row, student: Student, was_there: bool, had_a_score: bool) -> None:
        who = str(student) or row.name
        if row.status is not Status.GRADED:
            self.unaccounted_for.append(f"{who} ({row.status.value})")
        elif not had_a_score and (was_there or not self.earlier.by_student):
            self.unaccounted_for.append(f"{who} (no earlier score)")
        elif not had_a_score:
            self.newcomers.append(who)

    def students_in_several_submissions(self) -> dict[str, list[str]]:
        names: dict[tuple[str, str], list[Row]] = defaultdict(list)
        people = {}
        for row in self.rows:
            for student in row.students:
                for key in keys_of(student):
                    names[key].append(row)
                    people[key] = str(student)
        return {people[key]: [row.name for row in rows] for key, rows in names.items() if len(rows) > 1}

    def warnings(self) -> Iterator[str]:
        """Everybody who is left out, is there twice or cannot be compared."""

        def people(status: Status) -> list[str]:
            return [row.who if row.who == row.name else f"{row.who} ({row.name})" for row in self.having(status)]

        roster = self.roster
        unlisted = [
            name for name in roster.names if roster.is_an_export and not roster.entries.get(name, Entry()).students
        ]
        twice = [f"{who} ({', '.join(names)})" for who, names in self.students_in_several_submissions().items()]
        groups = {
            "NOT GRADED, by a fault of the grader. Run the same command to try again": people(Status.FAULT),
            "NOT GRADED, since the export has no folder for them": people(Status.MISSING),
            "Over the limit on attempts, so the score of an earlier one stands, and no new bundle changes it. In "
            "Gradescope, activate their last graded submission, then regrade it": people(Status.OVER_THE_LIMIT),
            "Graded, but the metadata names no student": unlisted,
            "Listed twice in the metadata, of which the first entry was used": roster.listed_twice,
            "In more than one submission": twice,
            "Ignored, since a submission is a folder, an archive or files named by Canvas": roster.ignored,
            "NOT COMPARED": self.unaccounted_for,
            "Not compared, since they are new": self.newcomers,
        }
        return (f"{heading}: {listed(names, EVERYBODY)}" for heading, names in groups.items() if names)


def _set_earlier(row: Row, earlier: Scores) -> None:
    pairs = {name: (earlier.checks[name], score) for name, score in row.checks.items() if name in earlier.checks}
    row.before, row.has_comparable_checks = earlier.total, bool(pairs)
    row.changes = {name: pair for name, pair in pairs.items() if not math.isclose(*pair, abs_tol=1e-4)}

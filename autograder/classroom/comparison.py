"""Compare each student with their earlier score. A resubmission has a new name, so it goes by who they are."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from autograder.classroom.entries import Entry, Key, Scores, Student
from autograder.classroom.rows import Mention, Row, Status

DIGITS = 4  # a difference beyond these is rounding


class Record(NamedTuple):
    """One student in one earlier submission."""

    submission: str
    student: Student


class Earlier:
    def __init__(self, entries: dict[str, Entry], title: str, is_this_export: bool = False) -> None:
        self.entries = entries
        self.title = title
        self.is_this_export = is_this_export  # so nobody is new
        self.records = [Record(name, student) for name, entry in entries.items() for student in entry.people]
        self._by_key: dict[Key, list[Record]] = defaultdict(list)
        for record in self.records:
            for key in record.student.keys:
                self._by_key[key].append(record)

    @property
    def has_scores(self) -> bool:
        return any(entry.scores for entry in self.entries.values())

    def records_of(self, student: Student, submission: str) -> list[Record]:
        for key in student.keys:
            if found := self._by_key.get(key):
                return [record for record in found if record.submission == submission] or found
        if submission not in self.entries:
            return []
        # Where either side names nobody, the submission's name is all there is to go by.
        people = self.entries[submission].people
        return [Record(submission, other) for other in people if not student.keys or not other.keys]

    def best_of(self, records: list[Record]) -> Scores | None:
        """The best, so that no drop is missed."""
        scores = [self.entries[record.submission].scores for record in records]
        return max(filter(None, scores), key=lambda each: each.total, default=None)


class Move(NamedTuple):
    before: float
    after: float

    @property
    def amount(self) -> float:
        return round(self.after - self.before, DIGITS)


@dataclass
class Change:
    """For those students of one submission who had the same earlier scores: a group may have formed since."""

    row: Row
    students: list[Student]
    earlier: Scores

    @property
    def who(self) -> str:
        return self.row.who if self.students == self.row.students else self.row.describe(self.students)

    @property
    def total(self) -> Move:
        assert self.row.score is not None
        return Move(self.earlier.total, self.row.score)

    @property
    def has_comparable_checks(self) -> bool:
        return any(name in self.earlier.checks for name in self.row.checks)

    @property
    def checks(self) -> dict[str, Move]:
        """Those that moved."""
        moves = {}
        for name, after in self.row.checks.items():
            before = self.earlier.checks.get(name, after)
            if not math.isclose(before, after, abs_tol=10**-DIGITS):
                moves[name] = Move(before, after)
        return moves

    @property
    def amounts(self) -> dict[str, float]:
        return {name: move.after - move.before for name, move in self.checks.items()}


class Comparison:
    def __init__(self, rows: list[Row], earlier: Earlier) -> None:
        self.earlier = earlier
        self.by_row: dict[Row, list[Change]] = {}
        self.newcomers: list[Mention] = []  # who have no earlier submission, and so nothing to lose
        self.unaccounted_for: list[Mention] = []  # who may have lost points unseen
        self._met: set[Record] = set()
        for row in rows:
            self.by_row[row] = []
            for student in row.students:
                self._compare(row, student)
        for record in earlier.records:
            if record not in self._met:
                self._note_absence(record)

        compared = [change for changes in self.by_row.values() for change in changes]
        self.compared = sorted(compared, key=lambda change: change.total.amount)
        self.losses = [change for change in self.compared if change.total.amount < 0]
        self.gains = [change for change in self.compared if change.total.amount > 0]
        self.same = [change for change in self.compared if change.total.amount == 0]
        self.shifts = [change for change in self.same if change.checks]  # points moved between checks
        self.changed = [*self.losses, *self.gains, *self.shifts]
        self.totals_only = [change for change in self.compared if not change.has_comparable_checks]

    @property
    def counts(self) -> str:
        return f"{len(self.gains)} gain, {len(self.losses)} lose, {len(self.same)} same total"

    def _compare(self, row: Row, student: Student) -> None:
        records = self.earlier.records_of(student, row.name)
        self._met.update(records)
        scores = self.earlier.best_of(records)
        who = student.in_full or row.name
        if row.status is not Status.GRADED:
            self.unaccounted_for.append(Mention(f"{who} ({row.status.value})", row.name))
        elif scores:
            self._add(row, student, scores)
        elif records or self.earlier.is_this_export:
            self.unaccounted_for.append(Mention(f"{who} (no earlier score)", row.name))
        else:
            self.newcomers.append(Mention(who, row.name))

    def _add(self, row: Row, student: Student, scores: Scores) -> None:
        for change in self.by_row[row]:
            if change.earlier == scores:
                change.students.append(student)
                return
        self.by_row[row].append(Change(row, [student], scores))

    def _note_absence(self, record: Record) -> None:
        if who := record.student.in_full:
            self.unaccounted_for.append(Mention(f"{who} (was in {record.submission}, and is not now)"))
        else:
            self.unaccounted_for.append(Mention(f"{record.submission} (not in this class)"))

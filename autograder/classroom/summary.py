"""What a class's results add up to. Feedback and code stay on disk until the page asks for them."""

import statistics
from collections import Counter, defaultdict

from autograder.cases.suite import Suite
from autograder.classroom.comparison import Comparison, Earlier
from autograder.classroom.entries import Entry, Scores
from autograder.classroom.folder import RegradeFolder
from autograder.classroom.manifest import Manifest
from autograder.classroom.roster import Roster
from autograder.classroom.rows import Row, Status
from autograder.engine.entry.attempts import KEPT_SCORE

TYPED_ANSWERS = "typed answers"  # the subject of every question


class Summary:
    def __init__(
        self, suite: Suite, roster: Roster, folder: RegradeFolder, finished: set[str], earlier: Earlier | None
    ) -> None:
        self.suite = suite
        self.roster = roster
        self.folder = folder
        self.is_whole = finished == set(roster.names)
        self.points = {name: check.points for name, check in suite.check_names().items()}
        self.max_score = round(sum(self.points.values()), 6)
        self.subject_of = _subjects(suite)
        self.max_subtotals = self.subtotals(self.points)

        names = dict.fromkeys([*roster.names, *roster.entries])
        self.rows = [self._row(name, name in finished) for name in names]
        _mark_namesakes(self.rows)
        self.graded = self.having(Status.GRADED)
        self.scores = [row.score for row in self.graded if row.score is not None]
        self.comparison = Comparison(self.rows, earlier) if earlier else None

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    def having(self, status: Status) -> list[Row]:
        return [row for row in self.rows if row.status is status]

    def subtotals(self, checks: dict[str, float]) -> dict[str, float]:
        """By function, and one for the typed answers."""
        totals: dict[str, float] = defaultdict(float)
        for name, score in checks.items():
            totals[self.subject_of[name]] += score
        return {subject: round(total, 6) for subject, total in totals.items()}

    def manifest(self) -> Manifest:
        entries = {}
        for row in self.rows:
            scores = None if row.score is None else Scores(row.score)
            entries[row.name] = Entry(row.entry.students, scores)
        return Manifest(self.suite.name, self.is_whole, entries)

    def _row(self, name: str, is_finished: bool) -> Row:
        entry = self.roster.entries.get(name, Entry())
        if self.suite.attempts_per_day and entry.scores and KEPT_SCORE in entry.scores.checks:
            # Gradescope did not grade it, and will not with a new bundle either.
            return Row(name, entry, Status.OVER_THE_LIMIT, entry.scores.total, has_results=is_finished)
        if name not in self.roster.location.items:
            return Row(name, entry, Status.MISSING)
        if not is_finished:
            return Row(name, entry, Status.NOT_REACHED)
        results = self.folder.results_of(name)
        if results["extra_data"]["grader_fault"]:
            return Row(name, entry, Status.FAULT, has_results=True)
        checks = {test["name"]: test["score"] for test in results["tests"]}
        failed = [test["name"] for test in results["tests"] if test["status"] == "failed"]
        return Row(name, entry, Status.GRADED, results["score"], checks, failed, has_results=True)


def _subjects(suite: Suite) -> dict[str, str]:
    """By the name of a check."""
    subjects = {function.name_of(check): function.label for function in suite.functions for check in function.checks}
    return subjects | {question.name: TYPED_ANSWERS for question in suite.questions}


def _mark_namesakes(rows: list[Row]) -> None:
    counts = Counter(row.names for row in rows)
    for row in rows:
        row.has_a_namesake = counts[row.names] > 1

"""What a class's results add up to. Feedback stays on disk, so memory hardly grows with the class."""

import math
import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from autograder.cases.suite import Suite
from autograder.classroom.export import Scores, Student, scores_in
from autograder.classroom.folder import RegradeFolder
from autograder.classroom.roster import Roster
from autograder.engine.entry.attempts import KEPT_SCORE


@dataclass
class Row:
    """One submission."""

    name: str
    students: list[Student]
    status: str  # graded, grader fault, over the attempt limit, not reached, or missing from the export
    score: float = math.nan
    checks: dict[str, float] = field(default_factory=dict)
    before: float | None = None
    changes: dict[str, tuple[float, float]] = field(default_factory=dict)  # by check, before and after

    @property
    def who(self) -> str:
        return ", ".join(filter(None, (student.name or student.email for student in self.students))) or self.name

    @property
    def change(self) -> float:
        return 0.0 if self.before is None else round(self.score - self.before, 4)

    @property
    def has_dropped(self) -> bool:
        return self.change < 0 or any(after < before for before, after in self.changes.values())


class Summary:
    def __init__(
        self, suite: Suite, roster: Roster, folder: RegradeFolder, finished: set[str], earlier: dict[str, Scores]
    ) -> None:
        self.assignment, self.folder = suite.name, folder
        self.points = {name: check.points for name, check in suite.check_names().items()}
        self.max_score = sum(self.points.values())
        self.passes = dict.fromkeys(self.points, 0)
        self.hints: dict[str, str] = {}
        self.mistakes: dict[str, list[Row]] = defaultdict(list)
        self.unexplained: dict[tuple[str, str], list[Row]] = defaultdict(list)  # by function and fingerprint
        self.rows = []
        for name in dict.fromkeys([*roster.names, *roster.students]):
            status = "not reached" if name in roster.location.entries else "missing from the export"
            self.rows.append(Row(name, roster.students.get(name) or [Student()], status))
            exported = roster.scores.get(name)
            if suite.attempts_per_day and exported and KEPT_SCORE in exported.checks:  # Gradescope did not grade it
                self.rows[-1].status, self.rows[-1].score = "over the attempt limit", exported.total
            elif name in finished:
                self._fill(self.rows[-1], earlier.get(name))
        self.graded = [row for row in self.rows if row.status == "graded"]
        self.faults = [row for row in self.rows if row.status == "grader fault"]
        self.over_the_limit = [row for row in self.rows if row.status == "over the attempt limit"]
        self.mean = statistics.fmean([row.score for row in self.graded] or [0])
        self.median = statistics.median([row.score for row in self.graded] or [0])
        self.compared = [row for row in self.graded if row.before is not None]
        self.changed = sorted((row for row in self.compared if row.change or row.changes), key=lambda row: row.change)
        self.gains = sum(row.change > 0 for row in self.changed)
        self.losses = sum(row.change < 0 for row in self.changed)
        self.unchanged = len(self.compared) - self.gains - self.losses

    def _fill(self, row: Row, earlier: Scores | None) -> None:
        results = self.folder.results_of(row.name)
        extra_data, scores = results["extra_data"], scores_in(results, results["score"])
        if extra_data["grader_fault"] or not scores:
            row.status = "grader fault"
            return
        row.status, row.score, row.checks = "graded", scores.total, scores.checks
        for test in results["tests"]:
            self.passes[test["name"]] += test["status"] == "passed"
        for mistake, hint in extra_data["hints"].items():
            self.hints.setdefault(mistake, hint)
            self.mistakes[mistake].append(row)
        for group in extra_data["unexplained"].items():
            self.unexplained[group].append(row)
        if earlier:
            row.before = earlier.total
            pairs = {
                name: (earlier.checks[name], score) for name, score in row.checks.items() if name in earlier.checks
            }
            row.changes = {name: pair for name, pair in pairs.items() if not math.isclose(*pair, abs_tol=1e-4)}

    def distribution(self, bins: int = 10) -> list[tuple[str, int]]:
        """Equal ranges of scores, and then full marks on their own."""
        width = self.max_score / bins or 1
        counts = [0] * (bins + 1)
        for row in self.graded:
            counts[min(bins, int(row.score / width + 1e-9))] += 1
        labels = [f"{place * width:.3g} to <{(place + 1) * width:.3g}" for place in range(bins)]
        return list(zip([*labels, f"{self.max_score:g}"], counts))

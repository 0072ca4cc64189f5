"""A regrade's folder: claim it, write to it and read it back."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock

from autograder.cases.suite import Suite
from autograder.classroom import format_1
from autograder.classroom.entries import Entry, Scores, number_in, scores_in
from autograder.classroom.manifest import MANIFEST, Manifest, read_manifest
from autograder.classroom.staff_notes import StaffNotes, decode_notes
from autograder.engine.errors import UsageError
from autograder.engine.outputs import OutputFolder

SUMMARIES = ("scores.csv", "scores.xlsx", "changes.csv", "report.html")
OWN_NAMES = (MANIFEST, *SUMMARIES, "results", "staff")
LOCK = ".pgmgrade-lock"


class RegradeFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.was_whole = False  # when it was claimed, its sheets were those of a run that reached everybody
        self._output: OutputFolder

    @contextlib.contextmanager
    def claimed(self, suite: Suite, names: list[str]) -> Iterator[None]:
        """For one run alone, and only if that would destroy nothing. Nothing can be written outside this context."""
        if self.path.exists() and not self.path.is_dir():
            raise UsageError(f"{self.path} is a file. Give --out a folder.")
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.path / LOCK).acquire(timeout=0)
        except filelock.Timeout:
            advice = "Wait for it, or give --out another folder."
            raise UsageError(f"Another regrade is writing to {self.path}. {advice}") from None
        with lock:
            self._prepare(suite, names)
            yield

    def _prepare(self, suite: Suite, names: list[str]) -> None:
        self.catch_up()
        manifest = Manifest(suite.name)
        if (self.path / MANIFEST).exists():
            manifest = read_manifest(self.path)
        else:
            self._require_no_submission_in_the_way(names)
        if manifest.assignment != suite.name:
            raise UsageError(f"{self.path} holds a regrade of {manifest.assignment}. Give --out another folder.")
        if manifest.is_format_1:
            self._output.record(format_1.own_files(self.path))
        self._output.require_room_for([*SUMMARIES, *map(_results_file, names), *map(_staff_file, names)])
        self._output.write({MANIFEST: manifest.encoded()})
        self.was_whole = manifest.is_whole

    def _require_no_submission_in_the_way(self, names: list[str]) -> None:
        for name in OWN_NAMES:
            if name in names and (self.path / name).exists():
                raise UsageError(f"{self.path / name} is a submission. Give --out another folder.")

    def catch_up(self) -> None:
        """Learn which files other processes have written."""
        self._output = OutputFolder(self.path)

    def save(self, name: str, results: bytes, notes: StaffNotes) -> None:
        """The results come last, since they mark the submission as done."""
        self._output.write({_staff_file(name): notes.encoded(), _results_file(name): results})

    def publish(self, summaries: dict[str, bytes], manifest: Manifest) -> None:
        self._output.write(summaries | {MANIFEST: manifest.encoded()})

    def holds_a_grade(self, name: str, stamp: str) -> bool:
        """Whether it has all that a grading with this stamp would write. A fault of the grader is no grade."""
        if not (self.path / _results_file(name)).is_file() or not (self.path / _staff_file(name)).is_file():
            return False
        try:
            extra_data = self.results_of(name)["extra_data"]
            self.notes_of(name)
        except UsageError:  # a crash of the machine can leave a file empty
            return False
        return extra_data.get("stamp") == stamp and not extra_data["grader_fault"]

    def results_of(self, name: str) -> dict[str, Any]:
        path = self.path / _results_file(name)
        with contextlib.suppress(ValueError, LookupError, TypeError):
            results = json.loads(path.read_bytes())
            if isinstance(results["extra_data"]["grader_fault"], bool) and number_in(results["score"]) is not None:
                return results
        raise UsageError(f"{path} is damaged: it is not the result of a regrade.")

    def scores_of(self, name: str) -> Scores | None:
        """None if it was not graded."""
        if not (self.path / _results_file(name)).is_file():
            return None
        results = self.results_of(name)
        if results["extra_data"]["grader_fault"]:
            return None
        return scores_in(results, results["score"])

    def notes_of(self, name: str) -> StaffNotes:
        path = self.path / _staff_file(name)
        try:
            return decode_notes(path.read_bytes())
        except (ValueError, LookupError, TypeError) as error:
            raise UsageError(f"{path} is damaged. Remove it, and run the same command again.") from error

    def entries_to_compare(self, suite: Suite) -> dict[str, Entry]:
        """For --against."""
        manifest = read_manifest(self.path)
        if manifest.assignment not in (suite.name, suite.copy_of):
            raise UsageError(f"--against names a regrade of {manifest.assignment}, not of {suite.name}.")
        if not manifest.entries:  # the run was killed before it wrote its sheets
            names = sorted(path.stem for path in self.path.glob("results/*.json"))
            return {name: Entry(scores=self.scores_of(name)) for name in names}
        for name, entry in manifest.entries.items():
            in_detail = self.scores_of(name)
            # The totals differ where Gradescope kept the score of an earlier attempt, whose checks are not known.
            if entry.scores and in_detail and abs(in_detail.total - entry.scores.total) < 1e-4:
                entry.scores = in_detail
        return manifest.entries


def _results_file(name: str) -> str:
    """What the student may see."""
    return f"results/{name}.json"


def _staff_file(name: str) -> str:
    return f"staff/{name}.json"

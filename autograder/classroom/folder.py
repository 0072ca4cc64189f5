"""A regrade's folder of results, and grading one submission into it."""

import contextlib
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.cases import codec
from autograder.cases.suite import Suite
from autograder.classroom.export import Scores, scores_in
from autograder.classroom.roster import Location
from autograder.errors import GraderFault, NoIsolation, UsageError
from autograder.grading.grader import grade
from autograder.locations import PACKAGE
from autograder.reports.report import fault_report
from autograder.reports.results import write_atomically, write_results
from autograder.sandbox.launchers import LauncherOnDemand
from autograder.uploads.choosing import open_submission

FORMAT_VERSION = 1
MANIFEST = "regrade.json"


@dataclass(frozen=True)
class RegradeFolder:
    path: Path

    def create(self, assignment: str) -> "RegradeFolder":
        if (self.path / MANIFEST).exists() and (other := self._manifest()["assignment"]) != assignment:
            raise UsageError(f"{self.path} holds a regrade of {other}. Give --out another folder.")
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(self.path / MANIFEST, json.dumps({"format": FORMAT_VERSION, "assignment": assignment}))
        return self

    def file_of(self, name: str) -> Path:
        return self.path / "results" / f"{name}.json"

    def results_of(self, name: str) -> dict[str, Any]:
        try:
            return json.loads(self.file_of(name).read_bytes())
        except ValueError as error:
            raise UsageError(f"{self.file_of(name)} is damaged: {error}") from error

    def scores(self) -> dict[str, Scores]:
        self._manifest()
        found = {}
        for path in sorted(self.path.glob("results/*.json")):
            results = self.results_of(path.stem)
            if not results["extra_data"]["grader_fault"] and (scores := scores_in(results, results["score"])):
                found[path.stem] = scores
        return found

    def _manifest(self) -> dict[str, Any]:
        try:
            manifest = json.loads((self.path / MANIFEST).read_bytes())
        except (OSError, ValueError) as error:
            raise UsageError(f"{self.path} is not the --out folder of a regrade: {MANIFEST} cannot be read.") from error
        if manifest["format"] > FORMAT_VERSION:
            raise UsageError(f"{self.path} has format {manifest['format']}, which needs a newer pgmgrade.")
        return manifest


class Regrader:
    def __init__(self, suite: Suite, location: Location, folder: RegradeFolder, launchers: LauncherOnDemand) -> None:
        self.suite, self.location, self.folder, self.launchers = suite, location, folder, launchers
        engine = [path.read_bytes() for path in sorted(PACKAGE.rglob("*.py"))]
        self.grader_stamp = hashlib.sha256(codec.encode([suite, engine])).digest()

    def __call__(self, name: str) -> str:
        """Grade one submission, unless this grader has graded these very files into this folder."""
        stamp = None
        try:
            submission = open_submission(self.location.of(name), self.suite)
            inputs = [self.grader_stamp, submission.files, submission.notes, self.launchers.secrets is None]
            stamp = hashlib.sha256(codec.encode(inputs)).hexdigest()
            with contextlib.suppress(OSError, UsageError, KeyError):
                earlier = self.folder.results_of(name)["extra_data"]
                if earlier["stamp"] == stamp and not earlier["grader_fault"]:
                    return name
            report = grade(self.suite, submission, self.launchers.get())
        except NoIsolation:
            raise
        except Exception as error:  # one submission never stops the batch
            report = fault_report(self.suite.name, str(error) if isinstance(error, GraderFault) else repr(error))
        write_results(report, self.folder.file_of(name), stamp=stamp)
        return name

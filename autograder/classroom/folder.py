"""A regrade's folder of results."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.classroom.export import Scores, scores_in
from autograder.engine.errors import UsageError
from autograder.engine.reports.results import write_atomically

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

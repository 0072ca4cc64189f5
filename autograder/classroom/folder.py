"""A regrade's folder, in both its formats. Format 1 had no staff/, and named its students only in scores.csv."""

import contextlib
import csv
import json
from collections.abc import Iterator
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import filelock

from autograder.cases.suite import Suite
from autograder.classroom.comparison import Earlier
from autograder.classroom.export import Entry, Scores, Student, scores_in
from autograder.engine.errors import UsageError
from autograder.engine.outputs import OutputFolder, files_in

FORMAT_VERSION = 2
MANIFEST = "regrade.json"
SUMMARIES = ("scores.csv", "scores.xlsx", "changes.csv", "report.html")
OWN_NAMES = (MANIFEST, *SUMMARIES, "results", "staff")


class RegradeFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.was_whole = False  # its sheets are those of a run that reached everybody

    @cached_property
    def output(self) -> OutputFolder:
        return OutputFolder(self.path)

    @contextlib.contextmanager
    def claimed(self, suite: Suite, names: list[str]) -> Iterator[None]:
        """For one run alone, and only if that would destroy nothing."""
        if self.path.exists() and not self.path.is_dir():
            raise UsageError(f"{self.path} is a file. Give --out a folder.")
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = filelock.FileLock(self.path / ".lock", timeout=0)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise UsageError(
                f"Another regrade is writing to {self.path}. Wait for it, or give --out another folder."
            ) from None
        try:
            self._prepare(suite, names)
            yield
        finally:
            lock.release()

    def _prepare(self, suite: Suite, names: list[str]) -> None:
        self.manifest: dict[str, Any] = {
            "format": FORMAT_VERSION,
            "assignment": suite.name,
            "is_whole": False,
            "submissions": {},
        }
        if (self.path / MANIFEST).exists():
            old = self._read_manifest()
            if old["assignment"] != suite.name:
                raise UsageError(f"{self.path} holds a regrade of {old['assignment']}. Give --out another folder.")
            self.manifest = old if old["format"] == FORMAT_VERSION else self._adopted()
        elif taken := [name for name in OWN_NAMES if name in names and (self.path / name).exists()]:
            raise UsageError(f"{self.path / taken[0]} is a submission. Give --out another folder.")
        self.was_whole = self.manifest["is_whole"]
        self.output.require_room_for([*SUMMARIES, *(file for name in names for file in self.files_of(name))])
        self.output.write({MANIFEST: json.dumps(self.manifest).encode()})

    def _adopted(self) -> dict[str, Any]:
        """Format 1 kept no record of what it wrote, so its files are known by their names."""
        entries = self._entries_of_format_1()
        own = {
            name: (self.path / name).read_bytes()
            for name in (MANIFEST, *SUMMARIES)
            if name != "scores.xlsx" and (self.path / name).is_file()
        }
        results = files_in(self.path / "results") if (self.path / "results").is_dir() else {}
        self.output.record(own | {f"results/{name}": content for name, content in results.items()})
        return self.manifest | {"is_whole": "scores.csv" in own, "submissions": _stored(entries)}

    @staticmethod
    def files_of(name: str) -> tuple[str, str]:
        """What the student may see, and what only the staff may."""
        return f"results/{name}.json", f"staff/{name}.json"

    def publish(self, files: dict[str, bytes], entries: dict[str, Entry], is_whole: bool) -> None:
        self.manifest |= {"is_whole": is_whole, "submissions": _stored(entries)}
        self.output.write(files | {MANIFEST: json.dumps(self.manifest).encode()})

    def results_of(self, name: str) -> dict[str, Any]:
        path = self.path / self.files_of(name)[0]
        try:
            results = json.loads(path.read_bytes())
            if isinstance(results["extra_data"]["grader_fault"], bool) and scores_in(results, results["score"]):
                return results
        except (ValueError, LookupError, TypeError) as error:
            raise UsageError(f"{path} is damaged: it is not the result of a regrade.") from error
        raise UsageError(f"{path} is damaged: it has no score.")

    def staff_notes_of(self, name: str) -> dict[str, Any]:
        return json.loads((self.path / self.files_of(name)[1]).read_bytes())

    def earlier(self, suite: Suite) -> Earlier:
        """Its scores, for --against."""
        manifest = self._read_manifest()
        if manifest["assignment"] not in (suite.name, suite.copy_of):
            raise UsageError(f"--against names a regrade of {manifest['assignment']}, not of {suite.name}.")
        entries = self._entries_of_format_1() if manifest["format"] == 1 else self._entries_in(manifest)
        return Earlier(entries or self._entries_from_results(), str(self.path))

    def _entries_in(self, manifest: dict[str, Any]) -> dict[str, Entry]:
        try:
            stored = manifest["submissions"].items()
            return {
                name: self._entry(name, [Student(**each) for each in entry["students"]], entry["score"])
                for name, entry in stored
            }
        except (AttributeError, LookupError, TypeError) as error:
            raise UsageError(f"{self.path / MANIFEST} is damaged.") from error

    def _entry(self, name: str, students: list[Student], score: float | None) -> Entry:
        """A score that Gradescope kept for a refused attempt has no checks."""
        found = self._scores_of(name) if score is not None else None
        return Entry(students, found if score is None or (found and found.total == score) else Scores(score))

    def _scores_of(self, name: str) -> Scores | None:
        results = self.results_of(name) if (self.path / self.files_of(name)[0]).is_file() else None
        return scores_in(results, results["score"]) if results and not results["extra_data"]["grader_fault"] else None

    def _entries_from_results(self) -> dict[str, Entry]:
        return {
            path.stem: Entry(scores=self._scores_of(path.stem)) for path in sorted(self.path.glob("results/*.json"))
        }

    def _entries_of_format_1(self) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        path = self.path / "scores.csv"
        text = path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""
        for row in csv.DictReader(text.splitlines(keepends=True)):
            cells = {
                key: (row.get(key) or "").removeprefix("'") for key in ("submission", "name", "sid", "email", "score")
            }
            scores, name = scores_in(None, cells["score"]), cells["submission"]
            entry = entries.setdefault(name, self._entry(name, [], scores.total if scores else None))
            entry.students.append(Student(cells["name"], cells["sid"], cells["email"]))
        return {name: entry for name, entry in entries.items() if name}

    def _read_manifest(self) -> dict[str, Any]:
        try:
            manifest = json.loads((self.path / MANIFEST).read_bytes())
            if manifest["format"] > FORMAT_VERSION:
                raise UsageError(f"{self.path} has format {manifest['format']}, which needs a newer pgmgrade.")
            return {"assignment": manifest["assignment"], "is_whole": False, **manifest}
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise UsageError(f"{self.path} is not the --out folder of a regrade: {MANIFEST} cannot be read.") from error


def _stored(entries: dict[str, Entry]) -> dict[str, Any]:
    return {
        name: {"students": list(map(asdict, entry.students)), "score": entry.scores and entry.scores.total}
        for name, entry in entries.items()
    }

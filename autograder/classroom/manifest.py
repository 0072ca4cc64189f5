"""regrade.json: which assignment a folder holds, and whose each submission is."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from autograder.classroom import format_1
from autograder.classroom.entries import Entry, Student, scores_in
from autograder.engine.errors import UsageError

MANIFEST = "regrade.json"
FORMAT_VERSION = 2


@dataclass
class Manifest:
    assignment: str
    is_whole: bool = False  # the sheets are those of a run that reached everybody
    entries: dict[str, Entry] = field(default_factory=dict)  # by submission, its students and its total
    is_format_1: bool = False  # as it was read

    def encoded(self) -> bytes:
        fields = {
            "format": FORMAT_VERSION,
            "assignment": self.assignment,
            "is_whole": self.is_whole,
            "submissions": {name: _stored(entry) for name, entry in self.entries.items()},
        }
        return json.dumps(fields).encode()


def read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields["format"] > FORMAT_VERSION:
            raise UsageError(f"{folder} has format {fields['format']}, which needs a newer pgmgrade.")
        if fields["format"] == 1:
            entries = format_1.entries_in(folder)
            return Manifest(fields["assignment"], bool(entries), entries, is_format_1=True)
        entries = {name: _entry(stored) for name, stored in fields["submissions"].items()}
        return Manifest(fields["assignment"], fields["is_whole"], entries)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise UsageError(f"{folder} is not the --out folder of a regrade: {MANIFEST} cannot be read.") from error


def _stored(entry: Entry) -> dict[str, Any]:
    return {
        "students": [asdict(student) for student in entry.students],
        "score": entry.scores.total if entry.scores else None,
    }


def _entry(stored: dict[str, Any]) -> Entry:
    students = [Student(**student) for student in stored["students"]]
    return Entry(students, scores_in(None, stored["score"]))

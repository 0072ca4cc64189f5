"""What the staff know of a graded submission beyond its results: the causes in full, and the code."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import PurePosixPath
from typing import Any

from autograder.cases.suite import Suite
from autograder.engine.reports.report import Cause, CauseKind, Location, Report
from autograder.engine.uploads.submission import Submission

MAX_CODE_KEPT = 100_000  # characters of one file
MAX_HELPERS_KEPT = 5
_IMPORT = re.compile(r"^[ \t]*(?:from|import) .*", re.MULTILINE)


@dataclass
class StaffNotes:
    causes: list[Cause]
    notes: list[str]
    code: dict[str, str]  # by file
    fault: str = ""  # why the grader gave no grade

    def encoded(self) -> bytes:
        return json.dumps(asdict(self)).encode()


def notes_on(report: Report, submission: Submission, suite: Suite, fault: str = "") -> StaffNotes:
    located = [cause.location.file for cause in report.causes if cause.location]
    files = [file for file in [*suite.templates, *located] if file in submission.files]
    files += _helpers_of(files, submission)
    code = {file: _cut_short(submission.text(file)) for file in files}
    return StaffNotes(report.causes, report.notes, code, fault)


def decode_notes(content: bytes) -> StaffNotes:
    fields = json.loads(content)
    fields["causes"] = [_cause(each) for each in fields["causes"]]
    return StaffNotes(**fields)


def _cause(fields: dict[str, Any]) -> Cause:
    fields["kind"] = CauseKind(fields["kind"])
    if fields["location"]:
        fields["location"] = Location(**fields["location"])
    return Cause(**fields)


def _helpers_of(files: list[str], submission: Submission) -> list[str]:
    """Only those that the files import, since some students upload their whole kit."""
    imports = [line for file in files for line in _IMPORT.findall(submission.text(file))]
    imported = set(re.findall(r"\w+", " ".join(imports)))
    others = [file for file in submission.files if file.endswith(".py") and file not in files]
    return [file for file in others if PurePosixPath(file).stem in imported][:MAX_HELPERS_KEPT]


def _cut_short(text: str) -> str:
    if len(text) <= MAX_CODE_KEPT:
        return text
    return f"{text[:MAX_CODE_KEPT]} [the rest of this file is left out]"

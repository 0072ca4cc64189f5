"""scores.csv and changes.csv."""

import csv
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from autograder.cases.display import printable
from autograder.classroom.summary import Summary

_WHO = ["assignment", "submission", "name", "sid", "email"]


def write_scores(summary: Summary, path: Path) -> None:
    """A submission that was not graded has empty scores, so that nobody takes them for zeros."""
    rows = (
        [
            *(summary.assignment, row.name, student.name, student.sid, student.email),
            *("" if math.isnan(row.score) else row.score, row.status),
            *(row.checks.get(name, "") for name in summary.points),
        ]
        for row in summary.rows
        for student in row.students
    )
    _write(path, [*_WHO, "score", "status", *summary.points], rows)


def write_changes(summary: Summary, path: Path) -> None:
    rows = (
        [summary.assignment, row.name, student.name, student.sid, student.email, check, before, after, after - before]
        for row in summary.changed
        for student in row.students
        for check, (before, after) in {"total": (row.before or 0.0, row.score), **row.changes}.items()
    )
    _write(path, [*_WHO, "check", "before", "after", "change"], rows)


def _write(path: Path, header: list[str], rows: Iterable[Sequence[object]]) -> None:
    # Excel needs the byte-order mark to read names as UTF-8. Quotes mark an ID such as 00123 as text.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream).writerow(map(_cell, header))
        csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, (int, float)):
        return int(value) if value == int(value) else round(value, 6)
    text = printable(str(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\n")) else text

"""scores.csv, scores.xlsx and changes.csv."""

import io
import math
from collections.abc import Iterator
from typing import Any

import xlsxwriter

from autograder.classroom.export import Student
from autograder.classroom.summary import Row, Summary
from autograder.engine.reports.tables import as_csv, one_line

_WHO = ["assignment", "submission", "name", "sid", "email"]


def sheets_of(summary: Summary) -> dict[str, bytes]:
    subjects = list(dict.fromkeys(summary.subject_of.values()))
    header, scores = (
        [*_WHO, "score", "status", *summary.points, *subjects, "submitted"],
        list(_scores(summary, subjects)),
    )
    return {
        "scores.csv": as_csv(header, scores, for_excel=True),
        "scores.xlsx": _workbook(header, scores, hidden=range(len(_WHO) + 2, len(_WHO) + 2 + len(summary.points))),
        "changes.csv": as_csv([*_WHO, "check", "before", "after", "change"], _changes(summary), for_excel=True),
    }


def _who(summary: Summary, row: Row, student: Student) -> list[Any]:
    return [summary.suite.name, row.name, student.name, student.sid, student.email]


def _number(value: float) -> float | str:
    """A submission that was not graded has empty scores, so that nobody takes them for zeros."""
    if math.isnan(value):
        return ""
    return int(value) if value == int(value) else round(value, 6)


def _scores(summary: Summary, subjects: list[str]) -> Iterator[list[Any]]:
    for row in summary.rows:
        subtotals = summary.subtotals(row)
        numbers = [row.checks.get(name, math.nan) for name in summary.points]
        numbers += [subtotals.get(subject, math.nan) for subject in subjects]
        for student in row.students:
            yield [
                *_who(summary, row, student),
                _number(row.score),
                row.status.value,
                *map(_number, numbers),
                row.entry.submitted,
            ]


def _changes(summary: Summary) -> Iterator[list[Any]]:
    for row in summary.changed:
        for student in row.students:
            for check, (before, after) in {"total": (row.before or 0.0, row.score), **row.changes}.items():
                yield [*_who(summary, row, student), check, *map(_number, (before, after, after - before))]


def _workbook(header: list[str], rows: list[list[Any]], hidden: range) -> bytes:
    """Text is stored as text, so an ID keeps its zeros and nothing becomes a formula. The checks are folded away."""
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("scores")
        text, bold = workbook.add_format({"num_format": "@"}), workbook.add_format({"bold": True})
        for y, row in enumerate([header, *rows]):
            for x, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write_number(y, x, cell)
                elif cell:
                    sheet.write_string(y, x, one_line(cell), text if y else bold)
        for x, column in enumerate(zip(header, *rows)):
            width = min(40, 3 + max(len(str(cell)) for cell in column))
            sheet.set_column(x, x, width, None, {"level": 1, "hidden": True} if x in hidden else {})
        sheet.freeze_panes(1, 3)
        sheet.autofilter(0, 0, len(rows), len(header) - 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:E1048576"})
    return stream.getvalue()

"""Put the page together."""

import base64
import hashlib
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from autograder.classroom.notices import notices_of
from autograder.classroom.page import figures
from autograder.classroom.page.details import details_of
from autograder.classroom.page.groups import groups_of
from autograder.classroom.page.losses import Loss, losses_of
from autograder.classroom.page.text import harmless, number, signed
from autograder.classroom.rows import Row
from autograder.classroom.staff_notes import StaffNotes
from autograder.classroom.summary import Summary

_HERE = Path(__file__).parent
_STYLES = ("base.css", "class.css", "entry.css", "phone.css", "print.css")  # a later one overrides an earlier
_SCRIPTS = ("elements.js", "sorting.js", "students.js", "code.js", "entry.js", "views.js", "printing.js")


def page_of(summary: Summary) -> bytes:
    losses: dict[Row, list[Loss]] = {}
    details: dict[Row, dict[str, Any]] = {}
    for row in summary.rows:
        results, notes = _graded_work(row, summary)
        losses[row] = losses_of(notes.causes, results, summary.suite)
        details[row] = details_of(row, summary, results, notes, losses[row])
    checks = figures.check_figures(summary)
    script = _joined("js", _SCRIPTS)
    template = _environment(summary).get_template("page.html")
    page = template.render(
        notices=notices_of(summary),
        score_bars=figures.score_bars(summary),
        attempt_bars=figures.attempt_bars(summary.rows),
        checks=checks,
        hold_ups=figures.hold_ups(checks),
        sections=groups_of({row: losses[row] for row in summary.graded}, summary.max_subtotals),
        students=[student for row in summary.rows for student in row.students],
        losses=losses,
        details=details,
        style=_joined("css", _STYLES),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode()


def _graded_work(row: Row, summary: Summary) -> tuple[dict[str, Any], StaffNotes]:
    if not row.has_results:  # whatever the folder holds is of an earlier run
        return {"tests": []}, StaffNotes([], [], {})
    return summary.folder.results_of(row.name), summary.folder.notes_of(row.name)


def _joined(folder: str, names: tuple[str, ...]) -> Markup:
    return Markup("\n".join((_HERE / folder / name).read_text("utf-8") for name in names))


def _environment(summary: Summary) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "html"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    rows = sorted(summary.rows, key=lambda row: row.who.casefold())
    places = {row: place for place, row in enumerate(rows)}
    environment.globals.update(summary=summary, comparison=summary.comparison, rows=rows)
    environment.filters.update(signed=signed, anchor=_anchor, place=places.__getitem__)
    return environment


def _shown(value: Any) -> Any:
    """Every value in a template passes through here, and is then escaped."""
    if isinstance(value, Markup):
        return value
    if isinstance(value, float):
        return number(value)
    return "" if value is None else harmless(value)


def _anchor(submission: str) -> str:
    """By name, so that a link to an entry still holds after the next regrade."""
    return "entry-" + quote(submission, safe="", errors="backslashreplace")

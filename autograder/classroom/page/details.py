"""One submission's entry, as the data from which js/entry.js draws it when it is opened."""

from dataclasses import asdict
from typing import Any

from autograder.classroom.comparison import Change
from autograder.classroom.page.excerpts import excerpts_of
from autograder.classroom.page.losses import Loss
from autograder.classroom.page.text import harmless, number, signed
from autograder.classroom.rows import Row, Status
from autograder.classroom.staff_notes import StaffNotes
from autograder.classroom.summary import Summary


def details_of(
    row: Row, summary: Summary, results: dict[str, Any], notes: StaffNotes, losses: list[Loss]
) -> dict[str, Any]:
    changes = summary.comparison.by_row[row] if summary.comparison else []
    details = {
        "who": row.names,
        "score": _score(row, summary),
        "facts": _facts(row),
        "warning": _warning(row, results, notes),
        "subtotals": _subtotals(row, summary),
        "causes": [_cause(loss) for loss in losses],
        "changes": [_change(change) for change in changes if change.total.amount or change.checks],
        "notes": [] if row.status is Status.FAULT else notes.notes,
        "code": notes.code,
        "marks": [{"file": loss.location.file, "line": loss.location.line} for loss in losses if loss.location],
        "excerpts": [asdict(excerpt) for excerpt in excerpts_of(losses, notes.code, summary.suite)],
        "checks": [_check(test) for test in results["tests"] if test["status"] == "failed"],
    }
    return harmless(details)


def _score(row: Row, summary: Summary) -> str:
    if row.score is None:
        return "Not graded"
    return f"{number(row.score)} of {number(summary.max_score)}"


def _facts(row: Row) -> list[list[str]]:
    """A line for each student, and one for the submission."""
    lines = []
    for student in row.entry.students:
        name = student.name if len(row.entry.students) > 1 else ""
        lines.append([name, student.sid, student.email])
    about = [row.name if row.name != row.names else ""]
    if row.entry.submitted:
        about.append(f"submitted {row.entry.submitted}")
    if row.entry.attempts:
        about.append(f"attempt {row.entry.attempts}")
    return [list(filter(None, line)) for line in [*lines, about] if any(line)]


def _warning(row: Row, results: dict[str, Any], notes: StaffNotes) -> str:
    if row.status is Status.FAULT:
        return f"The grader failed, which is not the student's doing. Run the same command to try again. {notes.fault}"
    if row.status is Status.MISSING:
        return "The export lists this submission, but has no folder for it."
    if row.status is Status.NOT_REACHED:
        return "The run was interrupted before this submission. Run the same command to go on."
    if row.status is Status.OVER_THE_LIMIT:
        warning = "This upload was over the limit on attempts, so the score is that of an earlier one."
        if results["tests"]:
            warning += f" What follows is of this upload, which would get {number(results['score'])}."
        return warning
    return ""


def _subtotals(row: Row, summary: Summary) -> list[dict[str, Any]]:
    subtotals = []
    for subject, earned in summary.subtotals(row.checks).items():
        most = summary.max_subtotals[subject]
        subtotals.append({"name": subject, "score": f"{number(earned)}/{number(most)}", "isWhole": earned >= most})
    return subtotals


def _cause(loss: Loss) -> dict[str, str]:
    where = ", ".join(loss.functions)
    if loss.location:
        where += f" · {loss.location.name}"
    return {"cost": signed(-round(loss.cost, 2)), "title": loss.title, "where": where, "what": loss.what}


def _change(change: Change) -> dict[str, Any]:
    whose = "" if change.students == change.row.students else f" for {change.who}"
    checks = [f"{name}: {number(move.before)} → {number(move.after)}" for name, move in change.checks.items()]
    return {"total": f"Was {number(change.total.before)}{whose} ({signed(change.total.amount)})", "checks": checks}


def _check(test: dict[str, Any]) -> dict[str, str]:
    score = f"{number(test['score'])}/{number(test['max_score'])}"
    return {"name": test["name"], "score": score, "output": test["output"]}

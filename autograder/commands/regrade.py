"""pgmgrade regrade"""

import signal
import sys
from argparse import Namespace
from collections.abc import Iterator

from rich.progress import track

from autograder.cases.display import counted, listed
from autograder.classroom.comparison import Earlier
from autograder.classroom.folder import RegradeFolder
from autograder.classroom.page import page_of
from autograder.classroom.regrader import Regrader
from autograder.classroom.roster import read_class
from autograder.classroom.sheets import sheets_of
from autograder.classroom.summary import Status, Summary
from autograder.commands.common import existing, say, secrets, suite_to_grade_with
from autograder.engine.errors import UsageError
from autograder.engine.outputs import require_outside_kits
from autograder.engine.reports.tables import one_line
from autograder.engine.reports.terminal import console, progress_options
from autograder.engine.sandbox.launchers import LauncherOnDemand
from autograder.pool import available_cores

MAX_CHANGES_PRINTED = 20


def run(arguments: Namespace) -> None:
    out, against = arguments.out, arguments.against
    require_outside_kits(out)
    if against and against.resolve() == out.resolve():
        raise UsageError("--out would overwrite the results of --against. Give it another folder.")
    roster = read_class(existing(arguments.students, "class"), out)
    suite = suite_to_grade_with(arguments.assignment, arguments.seed)
    earlier = Earlier(roster.entries, "the export's scores", by_student=False)
    if against:
        earlier = RegradeFolder(against).earlier(suite)
    if arguments.fail_on_drop and not any(entry.scores for entry in earlier.entries.values()):
        raise UsageError("--fail-on-drop needs earlier scores of these submissions: give --against, or an export.")

    folder = RegradeFolder(out)
    with folder.claimed(suite, roster.names):
        hidden = secrets(arguments.assignment, arguments.trust, *filter(None, (arguments.students, out, against)))
        regrader = Regrader(suite, roster.location, folder, LauncherOnDemand(hidden))
        finished = _grade_all(regrader, roster.names, arguments.jobs or available_cores())
        summary = Summary(suite, roster, folder, finished, earlier)
        is_whole = len(finished) == len(roster.names)
        if is_whole or not folder.was_whole:
            folder.publish(sheets_of(summary) | {"report.html": page_of(summary)}, summary.entries(), is_whole)
            written = f"Wrote scores.csv, scores.xlsx, changes.csv, report.html and results/ to {out}."
        else:
            written = f"The sheets and the page in {out} are still those of the last whole run."
    for line in (*_lines(summary), written):
        console().print(one_line(line), soft_wrap=True)
    if not is_whole:
        sys.exit(130)
    if summary.having(Status.FAULT) or roster.ungraded_files:
        sys.exit(1)
    if arguments.fail_on_drop and (summary.losses or summary.unaccounted_for):
        sys.exit(1)


def _grade_all(regrader: Regrader, names: list[str], processes: int) -> set[str]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    finished: set[str] = set()
    try:
        for name in track(regrader.run(names, processes), "Grading", len(names), **progress_options()):
            finished.add(name)
    except KeyboardInterrupt:
        say(f"Interrupted after {len(finished)} of {len(names)}. Run the same command to go on from there.")
    return finished


def _lines(summary: Summary) -> Iterator[str]:
    yield f"Graded {counted(len(summary.graded), 'submission')}: mean {summary.mean:.2f} of {summary.max_score:g}."
    yield from summary.warnings()
    if summary.compared:
        same = len(summary.compared) - len(summary.gains) - len(summary.losses)
        counts = f"{len(summary.gains)} gain, {len(summary.losses)} lose, {same} same total"
        yield f"Against {summary.earlier.title}: {counts}."
    moved = [*summary.losses, *summary.gains]
    for row in moved[:MAX_CHANGES_PRINTED]:
        functions = list(dict.fromkeys(summary.subject_of[name] for name in row.changes))
        where = f" ({listed(functions)})" if functions else ""
        yield f"  {row.who}: {row.before:g} -> {row.score:g}{where}"
    if len(moved) > MAX_CHANGES_PRINTED:
        yield "  and more, in changes.csv"
    if shifted := [row for row in summary.changed if not row.change]:
        yield f"  For {len(shifted)} with the same total, points moved between checks. See changes.csv."

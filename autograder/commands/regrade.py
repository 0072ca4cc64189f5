"""pgmgrade regrade"""

import contextlib
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from rich.progress import track

from autograder.cases.display import counted, listed
from autograder.cases.suite import Suite
from autograder.classroom.comparison import Comparison, Earlier
from autograder.classroom.folder import RegradeFolder
from autograder.classroom.notices import notices_of
from autograder.classroom.page.rendering import page_of
from autograder.classroom.regrader import Regrader
from autograder.classroom.roster import Roster, read_class
from autograder.classroom.rows import Status
from autograder.classroom.sheets import sheets_of
from autograder.classroom.summary import Summary
from autograder.commands.common import existing, say, secrets, suite_to_grade_with
from autograder.engine.errors import UsageError
from autograder.engine.outputs import require_outside_kits
from autograder.engine.reports.tables import one_line
from autograder.engine.reports.terminal import console, progress_options
from autograder.engine.sandbox.launchers import LauncherOnDemand
from autograder.pool import available_cores

MAX_CHANGES_PRINTED = 20
INTERRUPTED = 130


def run(arguments: Namespace) -> None:
    out, against = arguments.out, arguments.against
    require_outside_kits(out)
    if against and against.resolve() == out.resolve():
        raise UsageError("--out would overwrite the results of --against. Give it another folder.")
    roster = read_class(existing(arguments.students, "class"), out)
    suite = suite_to_grade_with(arguments.assignment, arguments.seed)
    earlier = _earlier(against, roster, suite)
    if arguments.fail_on_drop and not (earlier and earlier.has_scores):
        raise UsageError("--fail-on-drop needs earlier scores of these submissions: give --against, or an export.")

    folder = RegradeFolder(out)
    with folder.claimed(suite, roster.names):
        private = [path for path in (arguments.students, out, against) if path]
        launchers = LauncherOnDemand(secrets(arguments.assignment, arguments.trust, *private))
        regrader = Regrader(suite, roster.location, folder, launchers)
        finished = _grade_all(regrader, roster.names, arguments.jobs or available_cores())
        summary = Summary(suite, roster, folder, finished, earlier)
        lines = [*_lines(summary), _publish(summary)]

    terminal = console()
    for line in lines:
        terminal.print(line, soft_wrap=True)
    if not summary.is_whole:
        sys.exit(INTERRUPTED)
    if failures := _failures(summary, arguments.fail_on_drop):
        terminal.print(f"Failed, since {listed(failures)}.", soft_wrap=True)
        sys.exit(1)


def _earlier(against: Path | None, roster: Roster, suite: Suite) -> Earlier | None:
    if against:
        return Earlier(RegradeFolder(against).entries_to_compare(suite), str(against))
    in_export = Earlier(roster.entries, "the export's scores", is_this_export=True)
    return in_export if in_export.has_scores else None


def _grade_all(regrader: Regrader, names: list[str], processes: int) -> set[str]:
    finished: set[str] = set()
    try:
        with _termination_as_interruption():
            for name in track(regrader.run(names, processes), "Grading", len(names), **progress_options()):
                finished.add(name)
    except KeyboardInterrupt:
        say(f"Interrupted after {len(finished)} of {len(names)}. Run the same command to go on from there.")
    return finished


@contextlib.contextmanager
def _termination_as_interruption() -> Iterator[None]:
    main_process = os.getpid()

    def interrupt(number: int, frame: object) -> None:
        # The pool's processes inherit this. When one dies the pool terminates the rest, and waits until they end.
        if os.getpid() != main_process:
            os._exit(128 + number)
        raise KeyboardInterrupt

    usual = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


def _publish(summary: Summary) -> str:
    """Says what was written."""
    folder = summary.folder
    if folder.was_whole and not summary.is_whole:
        return f"The sheets and the page in {folder.path} are still those of the last whole run."
    folder.publish(sheets_of(summary) | {"report.html": page_of(summary)}, summary.manifest())
    return f"Wrote scores.csv, scores.xlsx, changes.csv, report.html and results/ to {folder.path}."


def _lines(summary: Summary) -> Iterator[str]:
    if summary.graded:
        yield f"Graded {counted(len(summary.graded), 'submission')}: mean {summary.mean:.2f} of {summary.max_score:g}."
    else:
        yield "No submission was graded."
    for notice in notices_of(summary):
        # Each by itself, since `one_line` cuts a long text short.
        mentions = [one_line(mention.text) for mention in notice.mentions]
        yield f"{notice.heading}: {'; '.join(mentions)}"
    if summary.comparison and summary.comparison.compared:
        yield from map(one_line, _changes(summary.comparison, summary.subject_of))


def _changes(comparison: Comparison, subject_of: dict[str, str]) -> Iterator[str]:
    yield f"Against {comparison.earlier.title}: {comparison.counts}."
    moved = [*comparison.losses, *comparison.gains]
    for change in moved[:MAX_CHANGES_PRINTED]:
        subjects = list(dict.fromkeys(subject_of[name] for name in change.checks))
        where = f" ({listed(subjects)})" if subjects else ""
        yield f"  {change.who}: {change.total.before:g} -> {change.total.after:g}{where}"
    if len(moved) > MAX_CHANGES_PRINTED:
        yield f"  and {len(moved) - MAX_CHANGES_PRINTED} more, in changes.csv"
    if comparison.shifts:
        yield f"  For {len(comparison.shifts)} with the same total, points moved between checks. See changes.csv."


def _failures(summary: Summary, fail_on_drop: bool) -> list[str]:
    """Every reason to exit with 1."""
    failures = []
    if faults := summary.having(Status.FAULT):
        failures.append(f"the grader failed on {counted(len(faults), 'submission')}")
    if files := summary.roster.ungraded_files:
        failures.append(f"no submission holds {counted(len(files), 'file')} of code")
    if fail_on_drop and summary.comparison:
        if losses := summary.comparison.losses:
            failures.append(f"{counted(len(losses), 'total')} fell")
        if unknown := summary.comparison.unaccounted_for:
            failures.append(f"{counted(len(unknown), 'student')} could not be compared")
    return failures

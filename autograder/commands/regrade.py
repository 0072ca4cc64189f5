"""pgmgrade regrade"""

import signal
import sys
from argparse import Namespace

from rich.progress import track

from autograder.cases.display import printable
from autograder.classroom import sheets
from autograder.classroom.folder import RegradeFolder
from autograder.classroom.page import write_page
from autograder.classroom.regrader import Regrader
from autograder.classroom.roster import read_class
from autograder.classroom.summary import Summary
from autograder.commands.common import existing, say, secrets, suite_to_grade_with
from autograder.engine.errors import UsageError
from autograder.engine.reports.terminal import console, progress_options
from autograder.engine.sandbox.launchers import LauncherOnDemand
from autograder.pool import available_cores

MOST_CHANGES_PRINTED = 20


def run(arguments: Namespace) -> None:
    out, against = arguments.out, arguments.against
    if against and against.resolve() == out.resolve():
        raise UsageError("--out would overwrite the results of --against. Give it another folder.")
    roster = read_class(existing(arguments.students, "class"), skip=[out, *[against] * bool(against)])
    earlier = RegradeFolder(against).scores() if against else roster.scores
    if arguments.fail_on_drop and not earlier.keys() & set(roster.names):
        raise UsageError("--fail-on-drop needs earlier scores of these submissions: give --against, or an export.")
    suite = suite_to_grade_with(arguments.assignment, arguments.seed)
    folder = RegradeFolder(out).create(suite.name)
    for name in roster.ignored[:5]:
        say(f"Ignored {printable(name)}: a submission is a folder or a zip.")

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    processes = arguments.jobs or available_cores()
    hidden = secrets(arguments.assignment, arguments.trust, arguments.students, out, *[against] * bool(against))
    finished: set[str] = set()
    try:
        results = Regrader(suite, roster.location, folder, LauncherOnDemand(hidden)).run(roster.names, processes)
        for name in track(results, "Grading", len(roster.names), **progress_options()):
            finished.add(name)
    except KeyboardInterrupt:
        say(f"Interrupted after {len(finished)} of {len(roster.names)}. Run the same command to go on from there.")

    summary = Summary(suite, roster, folder, finished, earlier)
    sheets.write_scores(summary, out / "scores.csv")
    sheets.write_changes(summary, out / "changes.csv")
    write_page(summary, out / "report.html")
    _print(summary, f"{against}" if against else "the export's scores")
    print(f"Wrote scores.csv, changes.csv, report.html and results/ to {out}.")
    if len(finished) < len(roster.names):
        sys.exit(130)
    sys.exit(bool(summary.faults) or (arguments.fail_on_drop and any(row.has_dropped for row in summary.changed)))


def _print(summary: Summary, baseline: str) -> None:
    lines = [f"Graded {len(summary.graded)} submissions: mean {summary.mean:.2f} of {summary.max_score:g}."]
    lines += [f"NOT GRADED, by a fault of the grader: {row.name}" for row in summary.faults]
    lines += [f"Over the limit on attempts, so the earlier score stands: {row.who}" for row in summary.over_the_limit]
    if summary.compared:
        lines.append(
            f"Against {baseline}: {summary.gains} gain, {summary.losses} lose, {summary.unchanged} same total."
        )
    for row in summary.changed[:MOST_CHANGES_PRINTED]:
        functions = ", ".join(dict.fromkeys(name.partition(":")[0] for name in row.changes))
        lines.append(f"  {row.who}: {row.before:g} -> {row.score:g}" + f" ({functions})" * bool(functions))
    lines += ["  and more, in changes.csv"] * (len(summary.changed) > MOST_CHANGES_PRINTED)
    for line in lines:
        console().print(printable(line.replace("\n", " ")), soft_wrap=True)

"""The command line. Each command's work is in autograder.commands, imported only when it runs."""

import argparse
import importlib
import os
import sys
from pathlib import Path
from typing import Any

from autograder.engine.errors import GraderFault, NoIsolation, UsageError
from autograder.engine.locations import built_in_names
from autograder.experiments.commands import add_commands


def main() -> None:
    arguments = _parser().parse_args()
    try:
        arguments.run(arguments)
    except NoIsolation as error:
        _fail(f"{error} With --trust the code runs anyway, with all your rights.", 2)
    except UsageError as error:
        _fail(str(error), 2)
    except GraderFault as error:
        _fail(f"The grader failed, and no grade was given. {error}", 1)
    except BrokenPipeError:  # as in `pgmgrade grade ... | head`
        os._exit(141)
    except OSError as error:
        _fail(f"{error.strerror or error}: {error.filename}" if error.filename else str(error), 2)
    except KeyboardInterrupt:
        sys.exit(130)


def _fail(message: str, status: int) -> None:
    print(f"pgmgrade: {message}", file=sys.stderr)
    sys.exit(status)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number of at least 1")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pgmgrade",
        description="Grade homework on graphical models, on Gradescope and on your own machine.",
        epilog="Start with: pgmgrade grade chain-crf FOLDER_WITH_A_SOLUTION",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    assignments = f"{', '.join(built_in_names())}, or the folder of your own assignment or settings"

    def command(name: str, summary: str, details: str, takes: str | None = assignments, **options: Any) -> Any:
        sub = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}. {details}")
        sub.set_defaults(run=lambda arguments: importlib.import_module(f"autograder.commands.{name}").run(arguments))
        if takes:
            sub.add_argument("assignment", metavar="ASSIGNMENT", help=takes, **options)
        return sub.add_argument

    def grading_options(add: Any) -> None:
        add("--seed", type=int, metavar="N", help="draws the hidden cases (default: 0); a bundle has its own")
        add("--trust", action="store_true", help="run student code without isolation, as macOS and Windows must")

    or_bundle = f"a bundle, or {assignments}"
    add = command(
        "grade", "grade one submission", "Exits with 0 whenever it was graded, whatever the score.", or_bundle
    )
    add("submission", metavar="SUBMISSION", type=Path, help="a folder, a zip or a single file")
    add("--results", type=Path, metavar="FILE", help="also write Gradescope's results.json here")
    add("-v", "--verbose", action="store_true", help="show the failing case of every check, not one for each mistake")
    grading_options(add)

    add = command("bundle", "build the zip to upload to Gradescope", "It holds cases and no solution.")
    add("--out", type=Path, metavar="FILE.zip", required=True, help="where to write it")
    add("--seed", type=int, metavar="N", help="draws the hidden cases (default: a secret one)")
    add("--cases-from", type=Path, metavar="OLD.zip", help="keep an earlier bundle's instances, for a fix in mid-term")

    add = command("kit", "build the folder that students get", "It holds the templates and a self-check.")
    add("--out", type=Path, metavar="FOLDER", required=True, help="a new or empty folder")

    details = "Writes scores.csv, changes.csv, report.html and results/. Run it again to finish an interrupted run."
    add = command("regrade", "grade a whole class", details, or_bundle)
    add("students", metavar="CLASS", type=Path, help="Gradescope's export, zipped or not, or a folder of submissions")
    add("--out", type=Path, metavar="FOLDER", required=True, help="where to write")
    add("--jobs", type=_positive, metavar="N", help="submissions graded at once (default: one for each core)")
    add(
        "--against", type=Path, metavar="EARLIER_FOLDER", help="compare with this regrade, not with the export's scores"
    )
    add("--fail-on-drop", action="store_true", help="exit with 1 if anybody loses points")
    grading_options(add)

    details = "Right solutions must get full marks, and known mistakes must be named. Exits with 1 on a finding."
    add = command("validate", "test the tests", details, f"{assignments} (default: all built in)", nargs="?")
    add("--seeds", type=_positive, default=3, metavar="N", help="sets of hidden cases to try (default: 3)")

    add = command("key", "write the answer key", "It has the answers, tables, plots, errata and points.")
    add("--out", type=Path, metavar="FOLDER", required=True, help="where to write key.md and its pictures")
    add(
        "--data",
        type=Path,
        metavar="FOLDER",
        help="a corpus for the CRFs' experiments (default: a small generated one)",
    )

    add = command(
        "settings", "write a settings.yaml to edit", "It sets points, visibility, limits and the data's seed."
    )
    add("--out", type=Path, metavar="FOLDER", required=True, help="the folder to give as ASSIGNMENT from then on")

    command("templates", "regenerate student_template/ from reference/", "For those who edit the project.", None)
    add_commands(commands)
    return parser

"""The kit's self-check: the grader, on the visible cases, in the student's own folder."""

import argparse
import contextlib
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from autograder.cases.suite import CASES_FILE, Suite, read_suite
from autograder.engine.errors import GraderFault, UsageError
from autograder.engine.grading.grader import grade
from autograder.engine.locations import PACKAGE
from autograder.engine.reports.report import Report, Verdict
from autograder.engine.sandbox.launchers import new_launcher
from autograder.engine.uploads.choosing import working_copy

FOLDER = PACKAGE.parent


def kit_suite() -> Suite:
    return read_suite(PACKAGE / CASES_FILE)


def run(suite: Suite) -> Report:
    with contextlib.closing(new_launcher(None)) as launcher:
        return grade(suite, working_copy(FOLDER, suite), launcher)


def selected(suite: Suite, words: str) -> Suite:
    """Only the checks with these words in their names, and those that they need."""
    exact = words in suite.check_names()

    def wanted(name: str) -> bool:
        return name == words if exact else all(word in name.lower() for word in words.lower().split())

    parts = []
    for part in suite.parts:
        chosen = [check for check in part.checks if wanted(part.name_of(check))]
        checks = [check for check in part.checks if check in chosen or check.title in [c.needs for c in chosen]]
        parts += [replace(part, checks=checks)] * bool(checks)
    questions = [question for question in suite.questions if wanted(question.name)]
    if not parts and not questions:
        raise UsageError(f'No check has "{words}" in its name. `python check.py --list` names them all.')
    return replace(suite, parts=parts, questions=questions)


def case(label: str, number: int) -> tuple[Callable[..., Any], list[Any]]:
    """Your function and its arguments on a visible case. A method comes with its model, as `function.__self__`."""
    from autograder.engine.worker.calling import Caller
    from autograder.engine.worker.loader import Loader
    from autograder.engine.worker.tracebacks import StudentFiles

    for part in kit_suite().parts:
        if part.label == label and 0 < number <= len(part.cases):
            loader = Loader(StudentFiles(FOLDER), [], tell=lambda *_: None)  # as forgiving as in a check
            loader.load([part.target.file], [], definitions_only=False)
            module = loader.modules.get(part.target.file)
            function, call = Caller(module, part.target).prepare(part.cases[number - 1].instance)
            return function, list(call.arguments.values())
    raise LookupError(f"there is no case {number} of {label}")


def how_to_reproduce(verdict: Verdict) -> str:
    if not verdict.case:
        return ""
    return (
        "To step through it, run these lines from this folder:\n"
        "from check import case\n"
        f'function, arguments = case("{verdict.case[0]}", {verdict.case[1]})\n'
        "import pdb; pdb.runcall(function, *arguments)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python check.py", description="Check your work on the public cases.")
    parser.add_argument("words", nargs="*", help="run only the checks whose names hold these words, in full detail")
    parser.add_argument("--list", action="store_true", help="name the checks")
    arguments = parser.parse_args()
    try:
        suite = kit_suite()
        if arguments.list:
            print("\n".join(suite.check_names()))
            return
        report = run(selected(suite, " ".join(arguments.words)))
    except (UsageError, GraderFault) as error:
        advice = " Run `pip install -r requirements.txt`, or get a fresh kit." * isinstance(error, GraderFault)
        parser.exit(2, f"{error}{advice}\n")

    from autograder.engine.reports.terminal import print_report

    print_report(report, bool(arguments.words), how_to_reproduce)
    marked = [verdict.passed for verdict in report.verdicts if verdict.is_marked]
    print(f"\n{sum(marked)} of {len(marked)} checks pass. Gradescope adds hidden cases of the same kinds.")
    if suite.questions:
        print("Typed answers are checked here for their form, not for being right.")
    sys.exit(not all(marked))

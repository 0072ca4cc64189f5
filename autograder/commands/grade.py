"""pgmgrade grade"""

import contextlib
from argparse import Namespace

from autograder.commands.common import existing, secrets, suite_to_grade_with
from autograder.engine.errors import GraderFault
from autograder.engine.reports.report import Report, fault_report
from autograder.engine.sandbox.launchers import new_launcher


def run(arguments: Namespace) -> None:
    existing(arguments.submission, "submission")
    try:
        report = _report(arguments)
    except GraderFault as fault:
        _save(fault_report(arguments.assignment, str(fault)), arguments)
        raise
    _save(report, arguments)

    from autograder.engine.reports.terminal import print_report

    print_report(report, arguments.verbose)
    print(f"\n{report.assignment}: {report.score:g} of {report.max_score:g} points")


def _report(arguments: Namespace) -> Report:
    # The launcher comes first and the imports late, so that torch is loading in the meantime.
    with contextlib.closing(new_launcher(secrets(arguments.assignment, arguments.trust))) as launcher:
        from autograder.engine.sandbox.runner import engine_modules

        suite = suite_to_grade_with(arguments.assignment, arguments.seed)
        launcher.preload(engine_modules(suite))

        from autograder.engine.grading.grader import grade
        from autograder.engine.uploads.choosing import open_submission

        return grade(suite, open_submission(arguments.submission, suite), launcher)


def _save(report: Report, arguments: Namespace) -> None:
    if arguments.results:
        from autograder.engine.reports.results import write_results

        write_results(report, arguments.results)

"""What run_autograder runs: python -m autograder.engine.entry.gradescope ROOT CASES."""

import contextlib
import json
import sys
import traceback
from pathlib import Path

from autograder.engine.errors import GraderFault
from autograder.engine.locations import PACKAGE
from autograder.engine.reports.report import Report, Verdict, fault_report
from autograder.engine.sandbox.launchers import Launcher, new_launcher


def main(root: Path, cases: Path) -> None:
    results = root / "results" / "results.json"
    secrets = [path for path in (PACKAGE.parent, cases, results.parent, root / "submission") if path.exists()]
    finished: list[Verdict] = []
    try:
        with contextlib.closing(new_launcher(secrets)) as launcher:
            report = _report(root, cases, results, launcher, finished)
    except Exception as error:
        traceback.print_exc()  # for the staff: students do not see standard output
        reason = str(error) if isinstance(error, GraderFault) else f"{type(error).__name__}."
        report = fault_report("", reason, finished)
    from autograder.engine.reports.results import write_results

    write_results(report, results)


def _report(root: Path, cases: Path, results: Path, launcher: Launcher, finished: list[Verdict]) -> Report:
    # Imported late, so that the launcher's server is starting meanwhile.
    from autograder.cases.suite import read_suite
    from autograder.engine.sandbox.runner import engine_modules

    suite = read_suite(cases)
    launcher.preload(engine_modules(suite))

    from autograder.engine.entry.attempts import refusal
    from autograder.engine.grading.grader import grade
    from autograder.engine.reports.results import write_results
    from autograder.engine.uploads.choosing import open_submission

    if suite.attempts_per_day:
        metadata = json.loads((root / "submission_metadata.json").read_bytes())
        if refused := refusal(suite, metadata):
            return refused

    def keep(report: Report, _: object) -> None:
        reason = "It was stopped before it had finished. The checks that it had finished are listed."
        finished[:] = report.verdicts
        write_results(fault_report(suite.name, reason, finished), results)

    return grade(suite, open_submission(root / "submission", suite), launcher, keep)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

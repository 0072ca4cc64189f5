"""What setup.sh runs last: python -m autograder.engine.entry.rehearsal CASES.

Whatever would fail every student fails here, while the TA is watching the image being built.
"""

import contextlib
import sys
from dataclasses import replace
from pathlib import Path

from autograder.engine.errors import GraderFault
from autograder.engine.grading.grader import grade
from autograder.engine.locations import PACKAGE
from autograder.engine.reports.results import results_of
from autograder.engine.sandbox.launchers import new_launcher
from autograder.engine.sandbox.workers import Workers
from autograder.engine.storage.suites import read_suite
from autograder.engine.uploads.submission import Submission


def rehearse(cases: Path) -> None:
    suite = read_suite(cases)
    with contextlib.closing(new_launcher([PACKAGE.parent, cases])) as launcher:
        results_of(grade(suite.public(), Submission(dict(suite.templates)), launcher).report)
        for function in suite.functions[:1]:
            imports = "".join(f"import {library}\n" for library in suite.libraries)
            submission = Submission({function.target.file: imports.encode()})
            with contextlib.closing(Workers(launcher, replace(suite, functions=[function]), submission)) as workers:
                workers.ready()
            for place, failure in workers.loading.failures.items():
                reason = failure.message or failure.kind.value
                raise GraderFault(f"Inside the sandbox, `{submission.line(*place)}` fails: {reason}")


if __name__ == "__main__":
    try:
        rehearse(Path(sys.argv[1]))
    except GraderFault as fault:
        sys.exit(f"This autograder would fail on every submission. {fault}")

"""Grade one submission."""

import contextlib
import time
from collections.abc import Callable

from autograder.cases.display import printable
from autograder.cases.suite import Suite
from autograder.engine.grading.trial import Trial
from autograder.engine.grading.typed import add_typed_verdicts
from autograder.engine.grading.verdicts import Examiner
from autograder.engine.grading.wording import loading_notes
from autograder.engine.reports.report import Report
from autograder.engine.sandbox.launchers import Launcher
from autograder.engine.sandbox.runner import Runner
from autograder.engine.uploads.choosing import Submission


def grade(
    suite: Suite,
    submission: Submission,
    launcher: Launcher,
    on_progress: Callable[[Report, Trial], None] = lambda report, trial: None,
) -> Report:
    """Raises GraderFault if no grade can be given. `on_progress` is called as each function is finished."""
    started = time.monotonic()
    report = Report(suite.name, list(submission.notes))
    sources = {file: submission.text(file) for file in submission.files if file.endswith(".py")}
    trials = [Trial(part) for part in suite.parts]
    present = [trial for trial in trials if trial.part.target.file not in submission.missing]
    with contextlib.closing(Runner(launcher, suite, sources, submission.staged)) as runner:
        # All that is shown to the student is gathered before any process has seen a hidden case.
        for trial in present:
            trial.run_visible(runner)
        loading = runner.freeze_loading()
        report.notes += loading_notes(loading, submission, suite.limits, suite.libraries)
        examiner = Examiner(suite, submission, loading, report)
        for trial in trials:
            if trial in present:
                trial.run_hidden(runner)
            examiner.add_verdicts(trial)
            on_progress(report, trial)
    if suite.questions:
        add_typed_verdicts(suite, submission, report)
    report.notes = [printable(note, 6000) for note in dict.fromkeys(report.notes)]
    report.seconds = time.monotonic() - started
    return report

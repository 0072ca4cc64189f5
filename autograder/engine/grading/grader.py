"""Grade one submission."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from autograder.cases.suite import Suite
from autograder.engine.errors import WorkerKilled
from autograder.engine.grading.examination import Examination
from autograder.engine.grading.feedback.explaining import report_of
from autograder.engine.grading.investigation import Investigator
from autograder.engine.grading.leaderboard import run_for_leaderboard
from autograder.engine.grading.marking import marks_of
from autograder.engine.grading.mending.search import Budget
from autograder.engine.grading.typed import add_typed_verdicts
from autograder.engine.reports.report import Report
from autograder.engine.sandbox.launchers import Launcher
from autograder.engine.sandbox.runner import Allowance, Runner
from autograder.engine.sandbox.workers import Workers
from autograder.engine.uploads.submission import Submission

SECONDS_FOR_SEARCHING = 80.0  # less what the visible cases took, so that the hidden ones still fit in
LEAST_SECONDS_FOR_SEARCHING = 40.0


@dataclass(frozen=True)
class Options:
    in_full: bool = False  # show a failing case under every check, and not one for each cause
    search: bool = True  # try edits, and look for the lines at fault
    on_progress: Callable[[Report], None] | None = None  # as each function is finished


@dataclass
class Grading:
    report: Report
    examinations: list[Examination] = field(default_factory=list)


def grade(suite: Suite, submission: Submission, launcher: Launcher, options: Options | None = None) -> Grading:
    """Raises GraderFault if no grade can be given."""
    try:
        return _grade(suite, submission, launcher, options or Options())
    except WorkerKilled:
        if not launcher.is_alive():
            raise
    return _grade(suite, submission, launcher, options or Options())  # the machine's trouble may have passed


def _grade(suite: Suite, submission: Submission, launcher: Launcher, options: Options) -> Grading:
    started = time.monotonic()
    workers = Workers(launcher, suite, _with_templates(submission, suite))
    with contextlib.closing(workers), np.errstate(all="ignore"):  # infinities and NaN are ordinary here
        runner = Runner(workers)
        examinations = [Examination.of(function, runner) for function in suite.functions]
        present = [each for each in examinations if each.function.target.file not in submission.missing]
        # All that is shown to the student is gathered before any process has seen a hidden case.
        for examination in present:
            examination.run_visible(_broken(examinations, examination))
        loading = workers.freeze_loading()
        investigator = Investigator(suite, runner, _budget(present, options), present)
        for examination in present:
            investigator.investigate(examination)
        for count, examination in enumerate(examinations, 1):
            if examination in present:
                examination.run_hidden(suite, _broken(examinations, examination))
                run_for_leaderboard(examination, suite)
            if options.on_progress and count < len(examinations):
                options.on_progress(report_of(marks_of(examinations[:count], suite), suite, submission, loading))
        report = report_of(marks_of(examinations, suite), suite, submission, loading, options.in_full)
    if suite.questions:
        add_typed_verdicts(suite, submission, report)
    report.seconds = time.monotonic() - started
    return Grading(report, examinations)


def _with_templates(submission: Submission, suite: Suite) -> Submission:
    """A file that is missing costs its own functions, and not those of a file that imports it."""
    if suite.by_checks_alone or not submission.missing or not submission.files:
        return submission
    templates = {file: suite.templates[file] for file in submission.missing if file.endswith(".py")}
    return replace(submission, files=submission.files | templates, folder=None) if templates else submission


def _broken(examinations: list[Examination], caller: Examination) -> set[str]:
    earlier = examinations[: examinations.index(caller)]
    return {each.function.target.full_name for each in earlier if not (each.trial.replies and each.trial.is_right())}


def _budget(examinations: list[Examination], options: Options) -> Budget:
    spent = sum(sum(each.trial.seconds.values()) for each in examinations)
    budget = Budget(Allowance(max(LEAST_SECONDS_FOR_SEARCHING, SECONDS_FOR_SEARCHING - spent)))
    return budget if options.search else replace(budget, edits=0)

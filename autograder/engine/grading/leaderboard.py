"""A number for Gradescope's leaderboard, from a function's outputs on hidden cases."""

import math
import statistics

from autograder.cases.suite import Case, Suite
from autograder.engine.grading.examination import Examination
from autograder.engine.grading.trial import outputs_for_authors
from autograder.engine.reports.report import Standing


def _cases(examination: Examination, suite: Suite) -> list[Case]:
    board = examination.trial.function.leaderboard
    if not (board and suite.has_leaderboard):
        return []
    return [case for case in examination.trial.function.cases if case.family == board.family and not case.visible]


def run_for_leaderboard(examination: Examination, suite: Suite) -> None:
    examination.trial.run(examination.runner, examination.allowance, _cases(examination, suite))


def standing_of(examination: Examination, suite: Suite) -> Standing | None:
    """None unless every case gives a number."""
    board, cases, replies = examination.function.leaderboard, _cases(examination, suite), examination.trial.replies
    if not (board and cases):
        return None
    measure = board.code.load()
    try:
        mean = statistics.fmean(measure(case.instance, outputs_for_authors(replies[case.number])) for case in cases)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):  # a missing or malformed output
        return None
    return Standing(board.title, float(f"{mean:.4g}"), board.lowest_first) if math.isfinite(mean) else None

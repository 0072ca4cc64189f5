"""The class in numbers: its scores, its attempts and each check."""

import math
import statistics
from dataclasses import dataclass, field

from autograder.classroom.rows import Row
from autograder.classroom.summary import Summary

MAX_BARS = 10
MAX_HOLD_UPS = 5


@dataclass
class Bar:
    label: str  # short enough for a phone
    title: str
    rows: list[Row] = field(default_factory=list)


@dataclass
class CheckFigures:
    name: str
    points: float
    failing: list[Row]
    pass_rate: float  # in per cent
    mean_loss: float
    held_up: list[Row]  # by any attempt that failed it
    failed_attempts: int


def score_bars(summary: Summary) -> list[Bar]:
    """Full marks have a bar of their own."""
    most = summary.max_score
    step = _round_step(most / MAX_BARS)
    bars = []
    for place in range(math.ceil(round(most / step, 6))):
        low = place * step
        high = min(low + step, most)
        bars.append(Bar(f"{low:g}", f"From {low:g} to below {high:g} points"))
    bars.append(Bar(f"{most:g}", "Full marks"))
    for row, score in zip(summary.graded, summary.scores):
        place = int(round(score / step, 6)) if score < most else -1
        bars[place].rows.append(row)
    return bars


def _round_step(least: float) -> float:
    if not least:
        return 1.0
    unit = 10 ** math.floor(math.log10(least))
    return next(unit * factor for factor in (1, 2, 3, 4, 5, 10) if unit * factor >= least)


def attempt_bars(rows: list[Row]) -> list[Bar]:
    """None, unless the export lists earlier attempts."""
    bars = [Bar(str(count), f"Attempts: {count}") for count in range(1, MAX_BARS)]
    bars.append(Bar(f"{MAX_BARS}+", f"Attempts: {MAX_BARS} or more"))
    for row in rows:
        if row.entry.attempts:
            bars[min(row.entry.attempts, MAX_BARS) - 1].rows.append(row)
    return bars if any(bar.rows for bar in bars) else []


def check_figures(summary: Summary) -> list[CheckFigures]:
    if not summary.graded:
        return []
    return [_figures_of(name, points, summary) for name, points in summary.points.items()]


def _figures_of(name: str, points: float, summary: Summary) -> CheckFigures:
    failing = [row for row in summary.graded if name in row.failed]
    held_up = [row for row in summary.rows if row.entry.failed_attempts[name]]
    return CheckFigures(
        name,
        points,
        failing,
        pass_rate=100 * (len(summary.graded) - len(failing)) / len(summary.graded),
        mean_loss=statistics.fmean(points - row.checks[name] for row in summary.graded),
        held_up=held_up,
        failed_attempts=sum(row.entry.failed_attempts[name] for row in held_up),
    )


def hold_ups(checks: list[CheckFigures]) -> list[CheckFigures]:
    """The checks on which the class spent the most attempts."""
    failed = [check for check in checks if check.failed_attempts]
    return sorted(failed, key=lambda check: -check.failed_attempts)[:MAX_HOLD_UPS]

"""Decide the marks. docs/grading.md gives the rules."""

from dataclasses import dataclass, field

from autograder.cases import costs
from autograder.cases.suite import Check, Suite
from autograder.engine.grading.examination import Examination, Mistake

LEAST_LOSS = 0.01  # points, so that every wrong function loses something


@dataclass
class Charge:
    mistake: Mistake
    points: float


@dataclass
class Mark:
    examination: Examination
    by_checks: float
    charges: list[Charge] = field(default_factory=list)

    @property
    def score(self) -> float:
        if not self.examination.is_proved:
            return self.by_checks
        return max(self.by_checks, self.examination.function.points - sum(charge.points for charge in self.charges))

    def scores_of_checks(self) -> dict[Check, float]:
        """What the function earns beyond its checks is spread over those that it fails."""
        trial = self.examination.trial
        earned = {check: check.points * trial.credit(check) for check in self.examination.function.checks}
        missed, surplus = self.examination.function.points - self.by_checks, self.score - self.by_checks
        for check in earned:
            if surplus > 1e-9 and earned[check] < check.points:
                share = round(surplus * (check.points - earned[check]) / missed, 4)
                missed, surplus = missed - (check.points - earned[check]), surplus - share
                earned[check] += share
        return {check: round(score, 6) for check, score in earned.items()}


def share_of(mistake: Mistake, suite: Suite) -> float:
    if mistake.is_a_callees:
        return 0.0
    return suite.costs[mistake.finding.id if mistake.finding else "slip"]


def identity_of(mistake: Mistake) -> object:
    """Equal for one mistake that is repeated in several functions, or made in a helper that they share."""
    if mistake.finding and not mistake.finding.is_vague:
        return mistake.finding.id
    return mistake.edit.gist if mistake.edit else id(mistake)


def marks_of(examinations: list[Examination], suite: Suite) -> list[Mark]:
    marks = [_alone(examination, suite) for examination in examinations]
    repeats: dict[object, list[Charge]] = {}
    for mark in (each for each in marks if each.examination.is_proved):
        for charge in mark.charges:
            if 0 < share_of(charge.mistake, suite) < costs.NO_LONGER_A_SLIP:
                repeats.setdefault(identity_of(charge.mistake), []).append(charge)
    for charges in repeats.values():
        for charge in sorted(charges, key=lambda each: -each.points)[1:]:
            charge.points = _rounded(costs.REPETITION * charge.points)
    return marks


def _alone(examination: Examination, suite: Suite) -> Mark:
    """Each mistake's cost, scaled down where together they would take more than the checks do."""
    function, trial = examination.function, examination.trial
    mark = Mark(examination, sum(check.points * trial.credit(check) for check in function.checks))
    lost = function.points - mark.by_checks
    if all(trial.credit(check) == 1 for check in function.checks):
        return mark
    if not (examination.is_proved and examination.mistakes):
        examination.is_proved = False
        mistakes = examination.mistakes or [Mistake()]
        mark.charges = [Charge(mistake, lost / len(mistakes)) for mistake in mistakes]
        return mark
    costs_in_points = [share_of(mistake, suite) * function.points for mistake in examination.mistakes]
    for mistake, points in zip(examination.mistakes, costs_in_points):
        is_capped = sum(costs_in_points) >= lost and points
        mark.charges.append(Charge(mistake, points * lost / sum(costs_in_points) if is_capped else _rounded(points)))
    return mark


def _rounded(points: float) -> float:
    return max(LEAST_LOSS, round(points, 2)) if points else 0.0

"""Findings from which cases fail and which pass."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from autograder.cases import codec
from autograder.cases.display import listed
from autograder.cases.expectations import Walks, is_finite, numbers_in, shaped
from autograder.cases.suite import Case
from autograder.engine.grading.diagnosis.entries import right_numbers
from autograder.engine.grading.diagnosis.finding import Faults, Finding, wrong_outputs
from autograder.engine.grading.trial import Trial
from autograder.engine.messages import Symptom

LEAST_EVIDENCE = 2  # cases that pass, of the kind on which a function is said to be right

_OVERFLOW = Finding(
    "overflow",
    "It goes wrong where the numbers are far from zero. exp overflows above 88 and gives 0 below -104, unless it is "
    "shifted by a maximum that belongs to that very sum. A fixed number for minus infinity, or a clamp, fails alike.",
    symptom=Symptom.NOT_FINITE,
)
# The share of the ordinary cases that must be right, and what is then said.
_FREQUENCIES = [(0.85, "fails-rarely"), (0.5, "mostly-right"), (0.2, "sometimes-right")]
_SHARES_OF_NUMBERS = [(0.45, "most-numbers-right"), (0.2, "some-numbers-right")]


def confined(trial: Trial, cases: list[Case]) -> tuple[list[Finding], list[Case]]:
    """Findings for the failing cases that something sets apart, and the cases that are left."""
    findings = []
    while cases:
        covers = [(finding, [case for case in cases if holds(case)]) for finding, holds in _kinds_of_case(trial, cases)]
        finding, covered = max(covers, key=lambda cover: len(cover[1]))
        if not covered:
            break
        numbers = tuple(case.number for case in covered)
        findings.append(replace(finding, cases=numbers))
        cases = [case for case in cases if case.number not in numbers]
    return findings, cases


def _kinds_of_case(trial: Trial, failing: list[Case]) -> Iterator[tuple[Finding, Callable[[Case], bool]]]:
    family_of = trial.function.family_of
    extreme = [case for case in failing if family_of(case).extreme]
    if extreme and not all(trial.replies[case.number].failure for case in extreme):
        yield _OVERFLOW, lambda case: family_of(case).extreme or not is_finite(trial.replies[case.number].values)
    for size in failing[0].size:
        hint = f"It goes wrong when {size} is 1. Look for an empty list or loop, a first step that is also the last, "
        finding = Finding("fails-at-size-1", hint + "or squeeze() without a dimension.", symptom=Symptom.AXIS_DROPPED)
        yield finding, lambda case, size=size: case.size.get(size) == 1  # type: ignore[misc]

    def is_large(case: Case) -> bool:
        return family_of(case).is_large

    def is_unusual(case: Case) -> bool:
        return not (trial.function.is_ordinary(case) or is_large(case) or family_of(case).one_model)

    for id, holds in (("fails-on-unusual-inputs", is_unusual), ("fails-on-large-inputs", is_large)):
        names = list(dict.fromkeys(f'"{case.family}"' for case in failing if holds(case)))
        yield Finding(id, f"It goes wrong on cases of the kind {listed(names, 3)}, and not on ordinary ones."), holds


def partly_right(trial: Trial, faults: Faults) -> list[Finding]:
    """For a function that is wrong on ordinary cases: each way in which it is right nonetheless."""
    wrong = {number for number, facets in faults.items() if wrong_outputs(facets)}
    return [*_special_cases(trial, wrong), *right_outputs(trial, faults), *_frequency(trial, wrong), *_entries(trial)]


def _halves(cases: list[Case], trial: Trial) -> list[list[Case]]:
    """Visible and hidden cases count apart, or a table of the visible answers would be half right."""
    sides = {case.visible for case in trial.cases_run()}
    return [[case for case in cases if case.visible == side] for side in sides]


def _special_cases(trial: Trial, wrong: set[int]) -> Iterator[Finding]:
    moderate = [case for case in trial.cases_run() if not trial.function.family_of(case).extreme]
    for id, special in trial.function.special_cases.items():
        own = [case for case in moderate if id in case.special]
        others = [case for case in moderate if id not in case.special and trial.function.is_ordinary(case)]
        is_right = all(len(half) >= LEAST_EVIDENCE for half in _halves(own, trial))
        is_right = is_right and not any(case.number in wrong for case in own)
        if is_right and 3 * sum(case.number in wrong for case in others) >= len(others):
            yield Finding(id, special.hint, is_vague=True)


def right_outputs(trial: Trial, faults: Faults) -> Iterator[Finding]:
    ordinary = [case for case in trial.cases_run() if trial.function.is_ordinary(case)]
    wrong = set().union(*(wrong_outputs(faults.get(case.number, [])) for case in ordinary))
    right = [output for output in trial.function.outputs if output not in wrong]
    if not wrong or not right or not all(is_attempted(trial, output) for output in trial.function.outputs):
        return
    is_a_path = isinstance(ordinary[0].expected.values[min(wrong)], Walks)
    if is_a_path and wrong_outputs(trial.wrong[ordinary[0].number]).isdisjoint(right):
        yield Finding("path-misses-score", f"{right[0]} is right, but {min(wrong)} does not reach it.", is_vague=True)
    else:
        yield Finding("one-output-wrong", f"It is wrong in {listed(sorted(wrong))} alone.", is_vague=True)


def _frequency(trial: Trial, wrong: set[int]) -> Iterator[Finding]:
    ordinary = [case for case in trial.cases_run() if trial.function.is_ordinary(case)]
    shares = [sum(case.number not in wrong for case in half) / max(1, len(half)) for half in _halves(ordinary, trial)]
    # Whole numbers and short sequences can be right by luck, so for those only rare failures count.
    is_telling = any(right_numbers(case, {}).total for case in ordinary[-3:])
    frequencies = _FREQUENCIES if is_telling else _FREQUENCIES[:1]
    for least, id in frequencies:
        if min(shares) >= least:
            yield Finding(id, "It is right on some ordinary cases, and wrong on others.", is_vague=True)
            return


def _entries(trial: Trial) -> Iterator[Finding]:
    if not all(is_attempted(trial, output) for output in trial.function.outputs):
        return
    ordinary = [case for case in trial.cases_run() if trial.function.is_ordinary(case)]
    shares = []
    for half in _halves(ordinary, trial):
        counts = [right_numbers(case, trial.replies[case.number].values) for case in half]
        shares.append(sum(count.share for count in counts) / max(1, len(counts)))
    for least, id in _SHARES_OF_NUMBERS:
        if min(shares) >= least:
            yield Finding(id, "Some of the numbers in each result are right, and others are wrong.", is_vague=True)
            return


def is_attempted(trial: Trial, output: str) -> bool:
    """Whether the output varies as a computed one does. A stub gives nothing, or one number throughout."""
    values = [trial.replies[case.number].values.get(output) for case in trial.evidence()]
    numbers = {number for value in values for number in numbers_in(value)[:20].round(6).tolist() if number == number}
    if numbers:
        return len(numbers) > 1
    return len({codec.encode(value) for value in values if value is not None and not numbers_in(value).size}) > 1


def has_wrong_shape(trial: Trial, case: Case, output: str) -> bool:
    shape, actual = case.expected.values[output].shape, trial.replies[case.number].values.get(output)
    return shape is not None and shaped(actual, shape) is None and numbers_in(actual).size > 0

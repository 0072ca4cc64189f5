"""General findings from which cases fail and which pass, and from where in the output."""

import numpy as np

from autograder.cases.expectations import Close, Walks, is_finite, shaped
from autograder.cases.suite import Case
from autograder.engine.grading.diagnosis.finding import Finding
from autograder.engine.grading.trial import Trial

LEAST_EVIDENCE = 4  # failing cases with something in common


def when_it_fails(trial: Trial, output: str) -> Finding | None:
    """What sets the failing cases apart from the others."""
    failing = [case for case in trial.evidence() if output in trial.wrong[case.number]]
    passing = [case for case in trial.evidence() if output not in trial.wrong[case.number]]
    if not failing:
        return None
    moderate = [case for case in failing if not trial.kinds[case.family].extreme]
    if len(moderate) < len(failing) < len(passing) and not any(_is_finite(trial, case, output) for case in moderate):
        return Finding(
            "overflow",
            "This is right for moderate numbers and wrong for large ones. exp overflows above 88 and gives 0 below "
            "-104, so shift by a maximum that belongs to that very sum, or use logsumexp. A fixed number that stands "
            "for minus infinity, or a clamp, fails in the same way.",
        )
    for size in failing[0].size:
        is_telling = len(failing) >= min(LEAST_EVIDENCE, max(2, sum(case.size[size] == 1 for case in passing)))
        if is_telling and all(case.size[size] == 1 for case in failing):
            hint = f"This fails only when {size} is 1. Look for an empty list or loop, a first step that is also the "
            return Finding("fails-at-size-1", hint + "last, or squeeze() without a dimension.", is_symptom=True)
    for size, advice in trial.part.size_hints.items():
        # With another size of 1, many a mistake does no harm.
        counterexamples = [case for case in passing if 1 not in case.size.values()]
        only_at_one = all(case.size[size] > 1 for case in failing) and 2 * len(counterexamples) < len(failing)
        if only_at_one and any(case.size[size] == 1 for case in passing):
            return where_it_fails(trial, output) or Finding(
                f"right-only-at-{size}-1", f"This is right when {size} is 1. {advice}", is_symptom=True
            )
    return None


def where_it_fails(trial: Trial, output: str) -> Finding | None:
    """What the wrong numbers have in common."""
    errors, tolerances = [], []
    for case in trial.evidence():
        expected = case.expected[output]
        if isinstance(expected, Close) and output in trial.wrong[case.number]:
            actual = shaped(trial.replies[case.number].outputs.get(output), expected.value.shape)
            if actual is None:
                return None
            errors.append(np.atleast_1d(np.abs(expected.compared(actual) - expected.compared(expected.value))))
            tolerances.append(expected.tolerance)
    rows = [np.flatnonzero(~(error <= most).reshape(len(error), -1).all(1)) for error, most in zip(errors, tolerances)]
    if sum(len(error) > 2 for error in errors) >= LEAST_EVIDENCE:
        for place, index in (("first", 0), ("last", -1)):
            if all(wrong.tolist() == [index % len(error)] for wrong, error in zip(rows, errors)):
                hint = f"Only {output}[{index}] is wrong. Does a loop miss the {place} entry, or treat it differently?"
                return Finding(f"{place}-entry-wrong", hint)
    if len(errors) >= LEAST_EVIDENCE and np.median([error.max() for error in errors]) < 0.05 and min(tolerances) < 1e-3:
        hint = (
            f"{output} is close, but further off than float32 rounding explains. Look for a small constant inside a "
            "logarithm or a division, rounding, half precision, or a solver that stops early."
        )
        return Finding("imprecise", hint, is_symptom=True)
    return None


def path_misses_score(trial: Trial, case: Case, output: str) -> Finding | None:
    others = [name for name in trial.part.target.outputs if name != output]
    if not (isinstance(case.expected[output], Walks) and others and output in trial.replies[case.number].outputs):
        return None
    if any(set(others) & set(trial.wrong[other.number]) for other in trial.evidence() if other.family == case.family):
        return None
    return Finding(
        "path-misses-score",
        f"{others[0]} is right, but {output} does not reach that score. So look at how the choices are recorded and "
        "followed back: each must be the best one given the choice beside it.",
    )


def _is_finite(trial: Trial, case: Case, output: str) -> bool:
    return is_finite(trial.replies[case.number].outputs.get(output))

"""General findings from which cases fail and which pass."""

from autograder.cases.expectations import Walks, is_finite
from autograder.cases.suite import Case
from autograder.diagnosis.finding import Finding
from autograder.grading.trial import Trial


def when_it_fails(trial: Trial, case: Case, output: str) -> Finding | None:
    """What sets the failing cases apart from the others."""
    failing = [other for other in trial.evidence() if output in trial.wrong[other.number]]
    passing = [other for other in trial.evidence() if output not in trial.wrong[other.number]]

    def is_large(other: Case) -> bool:
        return trial.kinds[other.family].extreme or not is_finite(trial.replies[other.number].outputs.get(output))

    if not failing:
        return None
    if (
        len(passing) > len(failing)
        and all(map(is_large, failing))
        and any(trial.kinds[c.family].extreme for c in failing)
    ):
        return Finding(
            "overflow",
            "This is right for moderate numbers and wrong for large ones. exp overflows above 88 and gives 0 below "
            "-104, so shift by a maximum that belongs to that very sum, or use logsumexp. A fixed number that stands "
            "for minus infinity, or a clamp, fails in the same way.",
        )
    for size in case.size:
        ones = [other for other in trial.evidence() if other.size[size] == 1]
        if len(failing) > 1 and all(other.size[size] == 1 for other in failing) and 2 * len(failing) >= len(ones):
            hint = (
                f"This fails only when {size} is 1. Look for an empty list or loop, or squeeze() without a dimension."
            )
            return Finding("fails-at-size-1", hint, is_symptom=True)
    for size, advice in trial.part.size_hints.items():
        ones = [other for other in trial.evidence() if other.size[size] == 1]
        larger_passing = [other for other in passing if other.size[size] > 1]
        is_trivial = [other for other in larger_passing if 1 in other.size.values()]
        if (
            ones
            and all(other.size[size] > 1 for other in failing)
            and len(larger_passing) - len(is_trivial) < len(failing) / 2
        ):
            return Finding(f"right-only-at-{size}-1", f"This is right when {size} is 1. {advice}", is_symptom=True)
    return None


def path_misses_score(trial: Trial, case: Case, output: str) -> Finding | None:
    others = [name for name in trial.part.target.outputs if name != output]
    if not (isinstance(case.expected[output], Walks) and others) or set(others) & set(trial.wrong[case.number]):
        return None
    if output not in trial.replies[case.number].outputs:
        return None
    return Finding(
        "path-misses-score",
        f"{others[0]} is right, but {output} does not reach that score. The forward pass works, so look at how the "
        "choices are recorded and followed back.",
    )

"""Group failures that nothing explains, for the staff's report on a class."""

import hashlib

from autograder.cases.expectations import as_numbers
from autograder.engine.grading.trial import Trial


def fingerprint(trial: Trial) -> str:
    """Equal for two submissions that go wrong in the same way, whatever their code looks like."""
    wrong = [
        (case.number, output)
        for case in trial.evidence()
        for output in trial.part.target.outputs
        if output in trial.wrong[case.number]
    ]
    values = [trial.replies[number].outputs.get(output) for number, output in wrong[:6]]
    # A few small cases and two decimals: more would let rounding part equal mistakes.
    rounded = [value if (array := as_numbers(value)) is None else (array.round(2) + 0.0).tolist() for value in values]
    return hashlib.sha256(ascii((wrong[:6], rounded)).encode()).hexdigest()[:12]

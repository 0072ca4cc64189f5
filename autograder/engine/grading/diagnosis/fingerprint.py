"""Group failures that nothing explains, for the staff's report on a class."""

import hashlib

from autograder.cases.expectations import numbers_in
from autograder.engine.grading.diagnosis.finding import wrong_outputs
from autograder.engine.grading.trial import Trial


def fingerprint(trial: Trial) -> str:
    """Equal for two submissions that go wrong in the same way, whatever their code looks like."""
    wrong = [
        (case.number, output)
        for case in trial.evidence()
        for output in trial.function.outputs
        if output in wrong_outputs(trial.wrong[case.number])
    ]
    values = [trial.replies[number].values.get(output) for number, output in wrong[:6]]
    # A few small cases and two decimals: more would let rounding part equal mistakes.
    rounded = [sorted((numbers_in(value).astype(float).round(2) + 0.0).tolist()) for value in values]
    return hashlib.sha256(ascii((wrong[:6], rounded)).encode()).hexdigest()[:12]

"""Which broken functions a failing one was seen to call."""

from autograder.cases.calls import GRADIENT_OF
from autograder.cases.suite import Case
from autograder.engine.grading.trial import Trial


def broken_callees(trial: Trial, case: Case, facet: str, earlier: list[Trial]) -> list[str]:
    """The labels of the earlier functions that this one calls, and that fail in a way that could cause this."""
    failure = trial.replies[case.number].failure
    stack = [(file, function) for file, _, function in failure.frames] if failure else []
    called = trial.alone[1].called if trial.alone else []

    def is_called(other: Trial) -> bool:
        target = other.part.target
        own_frame = (trial.part.target.file, trial.part.target.name.rpartition(".")[2])
        frame = (target.file, target.name.rpartition(".")[2])
        return target.name in called or stack.count(frame) > (frame == own_frame)

    def could_be_the_cause(other: Trial) -> bool:
        alike = [each for each in other.evidence() if each.family == case.family] or other.evidence()
        faults = {wrong for each in alike for wrong in other.wrong[each.number]}
        return any(facet.startswith(GRADIENT_OF) or not wrong.startswith(GRADIENT_OF) for wrong in faults)

    return [other.part.label for other in earlier if is_called(other) and could_be_the_cause(other)]

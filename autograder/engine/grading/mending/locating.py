"""The line that is at fault, where no edit has shown it. Silence is better than a wrong line."""

from autograder.cases.expectations import is_finite
from autograder.engine.grading.diagnosis.finding import Finding
from autograder.engine.grading.mending.choosing import probe_of
from autograder.engine.grading.mending.departure import departure
from autograder.engine.grading.trial import Trial
from autograder.engine.messages import FailureKind, Place, Symptom
from autograder.engine.sandbox.runner import Allowance, Runner

NEARBY = 2  # lines


def place_of_symptom(finding: Finding, trial: Trial, runner: Runner, allowance: Allowance) -> Place | None:
    """The operation that first overflows, cuts the gradient, drops an axis, or writes where it should not."""
    cases = [trial.function.case(number) for number in finding.cases or trial.faults()]
    visible = [case for case in cases if case.visible]
    if not (finding.symptom and visible):
        return None
    if finding.symptom is Symptom.STATE_KEPT:
        runner.workers.tidy(suspect=True)  # it is the first call that leaves something behind
        visible = [probe_of(trial)]
    traced = runner.trace(trial.function, visible[0], allowance, trial.splices, with_edits=False)
    places = traced.symptoms.get(finding.symptom)
    if not places:
        return place_of_error(trial, visible[0].number)
    # Harmless code cuts gradients and drops axes too, so those count only where there is no other candidate.
    is_alone = all(place.file == places[0].file and abs(place.line - places[0].line) <= NEARBY for place in places)
    return places[0] if is_alone or finding.symptom is Symptom.NOT_FINITE else None


def place_of_error(trial: Trial, number: int) -> Place | None:
    failure = trial.replies[number].failure
    if not (failure and failure.kind is FailureKind.RAISED and failure.frames):
        return None
    # A missing key or index, or arguments that a helper cannot use, mostly come from another line.
    is_about_values = "ValueError" in failure.types or "RuntimeError" in failure.types
    if "LookupError" in failure.types or (is_about_values and len(failure.frames) > 1):
        return None
    return Place(failure.frames[-1].file, failure.frames[-1].line)


def place_of_departure(trial: Trial, finding: Finding | None, runner: Runner, allowance: Allowance) -> Place | None:
    probe = probe_of(trial)
    if trial.replies[probe.number].failure:
        return place_of_error(trial, probe.number)
    traced = runner.trace(trial.function, probe, allowance, trial.splices, with_edits=False)
    if Symptom.NOT_FINITE in traced.symptoms and not is_finite(trial.replies[probe.number].values):
        return traced.symptoms[Symptom.NOT_FINITE][0]
    if probe.number not in trial.function.familiar:
        return None
    found = departure(traced, trial.function.familiar[probe.number])
    is_known = finding is not None and finding.is_known_mistake
    return found.place if found and (found.is_sure or is_known) else None

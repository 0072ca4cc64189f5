"""Which cases to try edits on, and which edits first."""

import itertools
from collections.abc import Collection

from autograder.cases.facets import INPUTS
from autograder.cases.suite import Case, Suite
from autograder.engine.grading.diagnosis.finding import Account
from autograder.engine.grading.mending.departure import departure
from autograder.engine.grading.trial import Trial
from autograder.engine.messages import Edit, EditKind, FailureKind, Place, Reply, Symptom, Traced

PANEL = 8
_PLENTIFUL = (EditKind.NAME, EditKind.INDEX)  # kinds with many edits for each that mends


def probe_of(trial: Trial, avoided: Collection[str] = ()) -> Case:
    """A small failing case, with real numbers if there is one, since few edits pass such a case by chance.

    It is of none of the `avoided` families, if that leaves any.
    """
    function = trial.function
    failing = [case for case in map(function.case, trial.faults()) if case.visible]
    failing = [case for case in failing if _was_run(trial.replies[case.number])] or failing
    failing = [case for case in failing if case.family not in avoided] or failing
    probes = [case for case in map(function.case, function.probes) if case in failing]
    return next(itertools.chain(probes, filter(function.is_ordinary, failing), failing))


def _was_run(reply: Reply) -> bool:
    given_up = (FailureKind.SKIPPED, FailureKind.BUDGET, FailureKind.DEADLINE)
    return not (reply.failure and reply.failure.kind in given_up)


def panel_of(trial: Trial) -> list[Case]:
    """A few small visible cases from different families, failing and passing."""
    small = [case for case in trial.evidence() if not trial.function.family_of(case).is_large] or trial.evidence()
    usual_size = len(small[len(small) // 2].encoded_request)
    small = [case for case in small if len(case.encoded_request) <= 3 * usual_size]
    failing = [case for case in small if trial.faults_of(case)]
    if not failing and not trial.is_right():
        failing = [probe_of(trial)]
    passing = [case for case in small if not trial.wrong[case.number]]
    return _spread(failing, PANEL - 2) + _spread(passing[::-1], 2)


def _spread(cases: list[Case], count: int) -> list[Case]:
    return cases[:: max(1, len(cases) // count)][:count]


def in_order(traced: Traced, trial: Trial, probe: Case, account: Account, suite: Suite) -> list[Edit]:
    """The commonest slips first, and sooner near a line that is suspect. Other graded functions are left alone."""
    suspects = _suspects(traced, trial, probe, account)
    others = {each.target.full_name for each in suite.functions} - {trial.function.target.full_name}
    # The missing copy may be far from the write, and the number that stands for infinity from any overflow.
    likeliest = {EditKind.SHARING} if INPUTS in trial.faults_of(probe) else set()
    if trial.function.family_of(probe).extreme:
        likeliest.add(EditKind.NUMBER)

    def lateness(edit: Edit) -> tuple[int, bool, bool, int]:
        if edit.kind in likeliest and edit.rarity == 0:
            return -1, False, False, 0
        distances = [abs(place.line - edit.place.line) for place in suspects if place.file == edit.place.file]
        distance = min(distances, default=99)
        # A slip can often be offset elsewhere, by an edit that makes the code longer.
        growth = sum(len(new.strip("()")) - (end - start) for _, start, end, new in edit.splices)
        is_near = distance <= 1
        return 2 * edit.rarity + (0 if is_near else 3), growth > 1, not is_near and edit.kind in _PLENTIFUL, distance

    return sorted((edit for edit in traced.edits if edit.function not in others), key=lateness)


def _suspects(traced: Traced, trial: Trial, probe: Case, account: Account) -> list[Place]:
    failure = trial.replies[probe.number].failure
    places = [Place(frame.file, frame.line) for frame in failure.frames[-2:]] if failure else []
    if probe.number in trial.function.familiar and (found := departure(traced, trial.function.familiar[probe.number])):
        places.append(found.place)
    # Harmless code cuts gradients and drops axes too, so those count only where the outputs point to them.
    telling = {Symptom.NOT_FINITE, Symptom.INPUT_WRITTEN, *(finding.symptom for finding in account.findings)}
    return places + [place for symptom, each in traced.symptoms.items() if symptom in telling for place in each[:2]]

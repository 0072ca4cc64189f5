"""Which cases to try edits on, and which edits first."""

import itertools
from collections.abc import Collection

from autograder.cases.facets import INPUTS
from autograder.cases.suite import Case, Suite
from autograder.engine.grading.mending.departure import departure
from autograder.engine.grading.trial import Trial
from autograder.engine.messages import Edit, EditKind, FailureKind, Place, Reply, Traced

PANEL = 8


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


def in_order(traced: Traced, trial: Trial, probe: Case, suite: Suite) -> list[Edit]:
    """The commonest slips first, and sooner near a line that is suspect. Other graded functions are left alone."""
    suspects = _suspects(traced, trial, probe)
    others = {each.target.full_name for each in suite.functions} - {trial.function.target.full_name}
    writes_to_input = INPUTS in trial.faults_of(probe)

    def lateness(edit: Edit) -> tuple[int, bool, int]:
        if writes_to_input and edit.kind is EditKind.SHARING and edit.rarity == 0:
            return -1, False, 0  # the missing copy may be far from the write
        distances = [abs(place.line - edit.place.line) for place in suspects if place.file == edit.place.file]
        distance = min(distances, default=99)
        # A slip can often be offset elsewhere, by an edit that makes the code longer.
        growth = sum(len(new.strip("()")) - (end - start) for _, start, end, new in edit.splices)
        return 2 * edit.rarity + (0 if distance <= 1 else 3), growth > 1, distance

    return sorted((edit for edit in traced.edits if edit.function not in others), key=lateness)


def _suspects(traced: Traced, trial: Trial, probe: Case) -> list[Place]:
    failure = trial.replies[probe.number].failure
    places = [Place(frame.file, frame.line) for frame in failure.frames[-2:]] if failure else []
    if probe.number in trial.function.familiar and (found := departure(traced, trial.function.familiar[probe.number])):
        places.append(found.place)
    return places + [place for each in traced.symptoms.values() for place in each[:2]]

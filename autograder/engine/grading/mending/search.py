"""Try edits of the student's code on visible cases, within a budget of edits and steps."""

import bisect
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from autograder.cases.expectations import numbers_in
from autograder.cases.suite import Case, Function, Suite
from autograder.engine.grading.diagnosis.accounting import account_for
from autograder.engine.grading.diagnosis.finding import Account
from autograder.engine.grading.mending.departure import departure
from autograder.engine.grading.trial import Trial, wrong_facets
from autograder.engine.messages import Edit, FailureKind, Place, Reply, Traced
from autograder.engine.sandbox.runner import Allowance, Runner, order_for

EDITS_FOR_A_MARK = 3_000  # in the first round of a function that nothing else accounts for
EDITS_FOR_A_PLACE = 500  # where the mark is settled, and only the line is sought
EDITS_IN_A_LATER_ROUND = 900
STEPS_PER_EDIT = 600  # on average, where a step weighs more on a large case
MAX_LEADS = 3  # first edits from which a second is sought
MAX_SECOND_LOOKS = 60  # edits that pass the probe, and are tried on more cases
MAX_BREAKAGES = 3  # edits that stop the process, in one round
MAX_STEPS = 200_000  # of one call
LEAST_STEPS = 2_000
BATCH = 25
PANEL = 8
_BYTES_PER_STEP = 10_000


@dataclass
class Budget:
    """For one submission. The seconds are a last resort against calls that take long in few steps."""

    allowance: Allowance
    edits: int = 14_000


@dataclass
class Mend:
    trial: Trial  # with the edits, on all visible cases
    account: Account  # of what is still wrong
    rivals: list[Edit] = field(default_factory=list)  # others that do as well as the last edit


def probe_of(trial: Trial) -> Case:
    """A small failing case, with real numbers if there is one, since few edits pass such a case by chance."""
    function = trial.function
    failing = [function.case(number) for number in trial.faults() if function.case(number).visible]
    stopped = (FailureKind.SKIPPED, FailureKind.BUDGET, FailureKind.DEADLINE)
    failing = [
        case for case in failing if getattr(trial.replies[case.number].failure, "kind", None) not in stopped
    ] or failing
    probes = [case for number in function.probes for case in failing if case.number == number]
    return next(itertools.chain(probes, (case for case in failing if trial.function.is_ordinary(case)), failing))


class Search:
    def __init__(self, suite: Suite, runner: Runner, budget: Budget, spares_others: Callable[[Trial], bool]) -> None:
        """`spares_others` says whether a trial's edits leave the right functions right."""
        self.suite, self.runner, self.budget, self.spares_others = suite, runner, budget, spares_others

    def mend(self, trial: Trial, account: Account) -> Mend | None:
        """One or two more edits after which the function is right, or is wrong in a way that is accounted for."""
        first = _Round(self, trial, account)
        found = first.run(EDITS_FOR_A_PLACE if account.is_firm else EDITS_FOR_A_MARK)
        if found and found.trial.is_right():
            return found
        for lead in [found] if found else first.leads():
            second = _Round(self, lead.trial, lead.account)
            better = second.run(EDITS_FOR_A_PLACE if lead.account.is_firm else EDITS_IN_A_LATER_ROUND)
            if better and (better.trial.is_right() or not found):
                return better
        return found

    def tried(self, function: Function, edits: tuple[Edit, ...]) -> Trial:
        trial = Trial(function, edits)
        trial.run(self.runner, self.budget.allowance, [case for case in function.cases if case.visible])
        return trial


class _Round:
    """The search for one more edit."""

    def __init__(self, search: Search, trial: Trial, account: Account) -> None:
        self.search, self.trial, self.account = search, trial, account
        self.runner, self.allowance, self.function = search.runner, search.budget.allowance, trial.function
        self.probe = probe_of(trial)
        self.weight = 1 + len(self.probe.encoded_request) // _BYTES_PER_STEP
        self.breakages = self.second_looks = 0
        self.progress: dict[object, tuple[int, Edit]] = {}  # by the outcome, so that edits with one effect count once
        self.digests = sorted(self._digests_of_known_mistakes())

    def run(self, max_edits: int) -> Mend | None:
        if self.search.budget.edits <= 0:
            return None
        self.traced = self.runner.trace(self.function, self.probe, self.allowance, self.trial.splices, with_edits=True)
        (self.unedited,) = self._replies([self.trial.splices], MAX_STEPS // self.weight)
        usual = 0 if self.unedited.failure else self.unedited.steps
        self.max_steps = max(LEAST_STEPS, 4 * usual)
        self.steps_left = STEPS_PER_EDIT * max_edits
        edits = self._in_order()[: min(max_edits, self.search.budget.edits)]
        unfinished: list[Edit] = []
        found = self._first_mend(edits, unfinished)
        if not found:  # a loop that stops too early is mended by an edit that takes far more steps
            self.max_steps = min(MAX_STEPS, 15 * self.max_steps)
            found = self._first_mend(unfinished, [])
        return found

    def _in_order(self) -> list[Edit]:
        """The commonest slips first, and sooner near a line that is suspect."""
        suspects = suspect_places(self.trial, self.probe, self.traced)
        graded = {each.target.full_name for each in self.search.suite.functions} - {self.function.target.full_name}

        def lateness(edit: Edit) -> tuple[int, int]:
            distances = [abs(place.line - edit.place.line) for place in suspects if place.file == edit.place.file]
            distance = min(distances, default=99)
            return 2 * edit.rarity + (0 if distance <= 1 else 3), distance

        return sorted((edit for edit in self.traced.edits if edit.function not in graded), key=lateness)

    def _replies(self, versions: list[list], max_steps: int) -> list[Reply]:
        family, orders = self.function.family_of(self.probe), [order_for(self.probe)]
        return self.runner.run(self.function, family, orders, self.allowance, versions, max_steps=max_steps)

    def _outcomes(self, edits: list[Edit]) -> Iterator[tuple[Edit, Reply]]:
        position = 0
        while position < len(edits) and self.steps_left > 0 and self.breakages < MAX_BREAKAGES:
            size = max(1, min(BATCH, self.steps_left // (self.max_steps * self.weight)))
            batch = edits[position : position + size]
            replies = self._replies([self.trial.splices + edit.splices for edit in batch], self.max_steps)
            position += len(replies)
            self.search.budget.edits -= len(replies)
            self.steps_left -= self.weight * sum(reply.steps for reply in replies)
            last = replies[-1].failure
            self.breakages += bool(last and last.kind not in (FailureKind.RAISED, FailureKind.OUT_OF_STEPS))
            yield from zip(batch, replies)

    def _first_mend(self, edits: list[Edit], unfinished: list[Edit]) -> Mend | None:
        looked_at = {_digest(self.unedited)}
        for edit, reply in self._outcomes(edits):
            if reply.failure:
                if reply.failure.kind is FailureKind.OUT_OF_STEPS:
                    unfinished.append(edit)
                continue
            wrong, digest = wrong_facets(self.function, self.probe, reply), _digest(reply)
            is_known = digest not in looked_at and self._may_be_a_known_mistake(digest)
            looked_at.add(digest)
            before = self.trial.faults_of(self.probe)
            if not set(wrong) & set(before) or is_known:
                if mend := self._second_look(edit, is_known):
                    return mend
            elif len(wrong) < len(self.trial.wrong[self.probe.number]) or self.unedited.failure:
                self.progress.setdefault(digest, (len(self.trial.wrong[self.probe.number]) - len(wrong), edit))
        return None

    def _second_look(self, edit: Edit, is_known: bool) -> Mend | None:
        self.second_looks += 1
        if self.second_looks > MAX_SECOND_LOOKS:
            return None
        edited = Trial(self.function, (*self.trial.edits, edit))
        panel = panel_of(self.trial)
        edited.run(self.runner, self.allowance, panel, max_steps=min(MAX_STEPS, 20 * self.max_steps))
        mended = [case for case in panel if self.trial.faults_of(case) and not edited.wrong.get(case.number, True)]
        broken = [case for case in panel if not self.trial.wrong[case.number] and edited.wrong.get(case.number, True)]
        if not is_known and (broken or not mended):
            return None
        if not is_known and any(
            edited.wrong.get(case.number, True) for case in panel if self.trial.function.is_ordinary(case)
        ):
            self.progress.setdefault(tuple(case.number for case in mended), (10 + len(mended), edit))
            return None
        mend = self._in_full(edit)
        if _is_an_advance(self.account, mend.account) and self._spares_others(mend.trial, edit):
            return mend
        if not broken and mended:
            self.progress.setdefault(tuple(case.number for case in mended), (10 + len(mended), edit))
        return None

    def _in_full(self, edit: Edit) -> Mend:
        trial = self.search.tried(self.function, (*self.trial.edits, edit))
        return Mend(trial, account_for(trial, self.search.suite))

    def _spares_others(self, trial: Trial, edit: Edit) -> bool:
        is_own = edit.function == self.function.target.full_name
        return is_own or self.search.spares_others(trial)

    def leads(self) -> Iterator[Mend]:
        """The edits that made the clearest progress without being enough."""
        for _, edit in sorted(self.progress.values(), key=lambda lead: -lead[0])[:MAX_LEADS]:
            lead = self._in_full(edit)
            if not lead.trial.is_right() and self._spares_others(lead.trial, edit):
                yield lead

    def _digests_of_known_mistakes(self) -> Iterator[float]:
        """Once a mistake is recognised, only its partner in a pair is worth reaching."""
        named = {finding.id for finding in self.account.findings if finding.is_known_mistake}
        for signature in self.function.signatures:
            stored = signature.outputs.get(self.probe.number)
            is_worthwhile = set(signature.mistakes) < named if self.account.is_firm else len(signature.mistakes) == 1
            if stored and is_worthwhile and all(gist is not None for _, gist in stored.values()):
                yield _digest(Reply({output: gist for output, (_, gist) in stored.items()}))

    def _may_be_a_known_mistake(self, digest: float) -> bool:
        margin = 2e-5 * (1 + abs(digest))
        index = bisect.bisect_left(self.digests, digest - margin)
        return index < len(self.digests) and self.digests[index] <= digest + margin


def _is_an_advance(before: Account, after: Account) -> bool:
    """An edit that only turns one mistake into another has found nothing."""
    if not after.is_firm:
        return False
    return not before.is_firm or {each.id for each in after.findings} < {each.id for each in before.findings}


def _digest(reply: Reply) -> float:
    """One number for all its values, whatever the order of a dict's keys."""
    total = 0.0
    for value in reply.values.values():
        numbers = np.abs(numbers_in(value))
        total += float(numbers.sum() if isinstance(value, dict) else numbers @ np.sqrt(np.arange(1, len(numbers) + 1)))
    return total if total == total else -1.0


def panel_of(trial: Trial) -> list[Case]:
    """A few small visible cases from different families, failing and passing."""
    small = [case for case in trial.evidence() if not trial.function.family_of(case).is_large] or trial.evidence()
    small = [case for case in small if len(case.encoded_request) <= 3 * len(small[len(small) // 2].encoded_request)]

    def spread(cases: list[Case], count: int) -> list[Case]:
        return cases[:: max(1, len(cases) // count)][:count]

    failing = [case for case in small if trial.faults_of(case)]
    passing = [case for case in small if not trial.wrong[case.number]]
    return spread(failing, PANEL - 2) + spread(passing[::-1], 2)


def suspect_places(trial: Trial, probe: Case, traced: Traced) -> list[Place]:
    failure = trial.replies[probe.number].failure
    places = [Place(frame.file, frame.line) for frame in failure.frames[-2:]] if failure else []
    if probe.number in trial.function.familiar and (place := departure(traced, trial.function.familiar[probe.number])):
        places.append(place)
    return places + [place for each in traced.symptoms.values() for place in each[:2]]

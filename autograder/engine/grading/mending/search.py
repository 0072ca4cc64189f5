"""Try edits of the student's code on visible cases, within a budget of edits and steps."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from autograder.cases import costs
from autograder.cases.expectations import shaped
from autograder.cases.suite import Case, Function, Suite
from autograder.engine.grading.diagnosis.accounting import account_for
from autograder.engine.grading.diagnosis.entries import right_numbers
from autograder.engine.grading.diagnosis.finding import Account
from autograder.engine.grading.mending.choosing import in_order, panel_of, probe_of
from autograder.engine.grading.mending.digests import Digests, digest_of
from autograder.engine.grading.trial import Trial, wrong_facets
from autograder.engine.messages import Edit, EditKind, FailureKind, Reply, Splice
from autograder.engine.sandbox.runner import Allowance, Runner, order_for

EDITS_FOR_A_MARK = 3_000  # in the first round of a function that nothing else accounts for
EDITS_IN_OTHER_ROUNDS = 1_200  # for a second edit, or where the mark is settled and only the line is sought
EDITS_FOR_A_SYMPTOM = 120  # where a trace shows the line as well
STEPS_PER_EDIT = 500  # on average, where a step weighs more on a large case
STEPS_FOR_A_FUNCTION = 3_000_000
MAX_LEADS = 3  # first edits from which a second is sought
MAX_SECOND_LOOKS = 40  # edits that pass the probe, and are tried on more cases
MAX_BREAKAGES = 3  # edits that stop the process, in one round
MAX_STEPS = 200_000  # of one call
LEAST_STEPS = 2_000
BATCH = 25
_BYTES_PER_STEP = 10_000
_GAIN_OF_A_MENDED_CASE = 100  # more than any progress within one case


@dataclass
class Budget:
    """For one submission. The seconds are a last resort against library calls, which take long in few steps."""

    allowance: Allowance
    edits: int = 16_000
    steps: int = 4 * STEPS_FOR_A_FUNCTION


@dataclass
class Mend:
    trial: Trial  # with the edits, on all visible cases
    account: Account  # of what is still wrong


class Search:
    def __init__(self, suite: Suite, runner: Runner, budget: Budget, spares_others: Callable[[Trial], bool]) -> None:
        """`spares_others` says whether a trial's edits leave the right functions right."""
        self.suite, self.runner, self.budget, self.spares_others = suite, runner, budget, spares_others
        self.steps_kept_back = 0  # for later functions
        self.near_miss: Edit | None = None  # in the last search, one that mended some cases and broke none

    def mend(self, trial: Trial, account: Account) -> Mend | None:
        """One or two more edits after which the function is right, or is wrong in a way that is accounted for."""
        self.steps_kept_back = max(0, self.budget.steps - STEPS_FOR_A_FUNCTION)
        first = _Round(self, trial, account)
        found = first.run(EDITS_IN_OTHER_ROUNDS if account.is_firm else EDITS_FOR_A_MARK)
        self.near_miss = first.near_miss()
        if found and found.trial.is_right():
            return found
        if found:
            second = self._second_edit(found)
            return second if second and second.trial.is_right() else found
        for lead in first.leads(1 if account.is_firm else MAX_LEADS):
            second = self._second_edit(lead)
            if second and _is_an_advance(account, second.account):
                return second
        return None

    def _second_edit(self, lead: Mend) -> Mend | None:
        both = _Round(self, lead.trial, lead.account).run(EDITS_IN_OTHER_ROUNDS)
        if not (both and both.trial.is_right()):
            return both
        # The first round's budget may have ended before an edit that is enough by itself.
        *earlier, _, last = both.trial.edits
        alone = Trial(lead.trial.function, (*earlier, last))
        for cases in (panel_of(lead.trial), lead.trial.evidence()):
            alone.run(self.runner, self.budget.allowance, cases, max_steps=20 * MAX_STEPS)
            if not alone.is_right():
                return both
        return Mend(alone, both.account) if self.spares_others(alone) else both

    def is_credible(self, mend: Mend) -> bool:
        """An edit that takes code away, or that leads to a gross mistake, may well have caused what is left."""
        known = [finding.id for finding in mend.account.findings if finding.is_known_mistake]
        is_gross = any(self.suite.costs[id] >= costs.NO_LONGER_A_SLIP for id in known)
        return not known or not (len(known) > 1 or is_gross or mend.trial.edits[-1].kind is EditKind.SURPLUS)

    def is_spent(self) -> bool:
        return self.budget.edits <= 0 or self.budget.steps <= self.steps_kept_back

    def tried(self, function: Function, edits: tuple[Edit, ...]) -> Trial:
        trial = Trial(function, edits)
        trial.run(self.runner, self.budget.allowance, [case for case in function.cases if case.visible])
        return trial


class _Round:
    """The search for one more edit."""

    def __init__(self, search: Search, trial: Trial, account: Account) -> None:
        self.search, self.trial, self.account = search, trial, account
        self.runner, self.allowance, self.function = search.runner, search.budget.allowance, trial.function
        # Where one known mistake is already named, an edit must do more than turn it into another.
        is_loosely_known = not account.is_firm and any(finding.is_known_mistake for finding in account.findings)
        self.least_gain = 1 if is_loosely_known else -math.inf
        # Where that mistake is the only one, an edit that mends it is seen to.
        unexplained = account.hypothesis.unexplained(trial) if is_loosely_known else {}
        self.probe = probe_of(trial, {self.function.case(number).family for number in unexplained})
        self.known = Digests(self.function, self.probe, account)
        self.weight = 1 + len(self.probe.encoded_request) // _BYTES_PER_STEP
        self.breakages = self.second_looks = self.steps_left = 0
        self.progress: dict[object, tuple[float, Edit]] = {}  # by the outcome, so that edits with one effect count once

    def run(self, max_edits: int) -> Mend | None:
        if self.search.is_spent():
            return None
        traced = self.runner.trace(self.function, self.probe, self.allowance, self.trial.splices, with_edits=True)
        if self.account.is_firm and all(each.symptom in traced.symptoms for each in self.account.findings):
            max_edits = EDITS_FOR_A_SYMPTOM
        (self.unedited,) = self._replies([self.trial.splices], MAX_STEPS // self.weight)
        usual = 0 if self.unedited.failure else self.unedited.steps
        self.max_steps = max(LEAST_STEPS, 4 * usual)
        self.steps_left = STEPS_PER_EDIT * max_edits
        edits = in_order(traced, self.trial, self.probe, self.account, self.search.suite)[: max_edits // self.weight]
        unfinished: list[Edit] = []
        found = self._first_mend(edits, unfinished)
        if not found:  # a loop that stops too early is mended by an edit that takes far more steps
            self.max_steps = min(MAX_STEPS, 15 * self.max_steps)
            found = self._first_mend(unfinished, [])
        return found

    def _replies(self, versions: list[list[Splice]], max_steps: int) -> list[Reply]:
        family, orders = self.function.family_of(self.probe), [order_for(self.probe)]
        return self.runner.run(self.function, family, orders, self.allowance, versions, max_steps=max_steps)

    def _outcomes(self, edits: list[Edit]) -> Iterator[tuple[Edit, Reply]]:
        position = 0
        while position < len(edits) and self.steps_left > 0:
            if self.breakages >= MAX_BREAKAGES or self.search.is_spent():
                return
            size = max(1, min(BATCH, self.steps_left // (self.max_steps * self.weight)))
            batch = edits[position : position + size]
            replies = self._replies([self.trial.splices + edit.splices for edit in batch], self.max_steps)
            position += len(replies)
            self.search.budget.edits -= len(replies)
            self._charge(self.weight * sum(reply.steps for reply in replies))
            last = replies[-1].failure
            self.breakages += bool(last and last.kind not in (FailureKind.RAISED, FailureKind.OUT_OF_STEPS))
            yield from zip(batch, replies)

    def _charge(self, steps: int) -> None:
        self.steps_left -= steps
        self.search.budget.steps -= steps

    def _first_mend(self, edits: list[Edit], unfinished: list[Edit]) -> Mend | None:
        """An edit that leads to a known mistake is second best, so one that leads to none is still sought."""
        looked_at, partial = {digest_of(self.unedited)}, None
        for edit, reply in self._outcomes(edits):
            if reply.failure:
                if reply.failure.kind is FailureKind.OUT_OF_STEPS:
                    unfinished.append(edit)
                continue
            wrong, digest = wrong_facets(self.function, self.probe, reply), digest_of(reply)
            passes = set(wrong).isdisjoint(self.trial.faults_of(self.probe))
            gain = 0.0 if passes else self._gain(reply, len(wrong))
            if gain > 0:
                self.progress.setdefault(digest, (gain, edit))
            is_known = not passes and digest not in looked_at and digest in self.known and gain >= self.least_gain
            looked_at.add(digest)
            mend = self._second_look(edit, is_known) if passes or (is_known and not partial) else None
            if mend and (passes or self.account.is_firm):
                return mend
            if mend and self.search.is_credible(mend):
                partial = mend
            elif mend:
                self.progress[digest] = (0.05, edit)  # a second edit may still bear it out
        return partial

    def _gain(self, reply: Reply, wrong_facets: int) -> float:
        """In the facets, the shapes and the share of the numbers that are right."""
        before = self.trial.replies[self.probe.number]
        shares = [right_numbers(self.probe, each.values).share for each in (reply, before)]
        if before.failure:
            return 0.01 + shares[0]
        facets = len(self.trial.wrong[self.probe.number]) - wrong_facets
        return facets + shares[0] - shares[1] + (self._right_shapes(reply) - self._right_shapes(before)) / 2

    def _right_shapes(self, reply: Reply) -> int:
        expected = self.probe.expected.values.items()
        return sum(shaped(reply.values.get(name), each.shape) is not None for name, each in expected if each.shape)

    def _second_look(self, edit: Edit, is_known: bool) -> Mend | None:
        self.second_looks += 1
        if self.second_looks > MAX_SECOND_LOOKS:
            return None
        panel = panel_of(self.trial)
        right = self._right_among(panel, edit)
        mended = [case for case in right if self.trial.faults_of(case)]
        is_harmless = all(case in right for case in panel if not self.trial.wrong[case.number])
        is_progress = is_harmless and bool(mended)
        if is_progress:
            self.progress.setdefault(tuple(mended), (_GAIN_OF_A_MENDED_CASE + len(mended), edit))
        may_be_enough = is_progress and all(case in right for case in panel if self.function.is_ordinary(case))
        if not (is_known or may_be_enough):
            return None
        mend = self._in_full(edit)
        return mend if _is_an_advance(self.account, mend.account) and self._spares_others(mend.trial, edit) else None

    def _right_among(self, cases: list[Case], edit: Edit) -> list[Case]:
        edited = Trial(self.function, (*self.trial.edits, edit))
        edited.run(self.runner, self.allowance, cases, max_steps=min(MAX_STEPS, 20 * self.max_steps))
        self.search.budget.steps -= sum(reply.steps for reply in edited.replies.values())
        return [case for case in edited.cases_run() if not edited.wrong[case.number]]

    def _in_full(self, edit: Edit) -> Mend:
        trial = self.search.tried(self.function, (*self.trial.edits, edit))
        self.search.budget.steps -= len(trial.replies) * max(LEAST_STEPS // 4, self.unedited.steps)
        return Mend(trial, account_for(trial, self.search.suite))

    def _spares_others(self, trial: Trial, edit: Edit) -> bool:
        is_own = edit.function == self.function.target.full_name
        return is_own or self.search.spares_others(trial)

    def near_miss(self) -> Edit | None:
        gain, edit = max(self.progress.values(), key=lambda lead: lead[0], default=(0, None))
        return edit if gain > _GAIN_OF_A_MENDED_CASE + 1 else None

    def leads(self, count: int) -> Iterator[Mend]:
        """The edits that made the clearest progress without being enough."""
        best_first = sorted(self.progress.values(), key=lambda lead: -lead[0])
        for edit in list({id(edit): edit for _, edit in best_first}.values())[:count]:
            if self.search.is_spent():
                return
            lead = self._in_full(edit)
            if not lead.trial.is_right() and self._spares_others(lead.trial, edit):
                yield lead


def _is_an_advance(before: Account, after: Account) -> bool:
    """An edit that only turns one mistake into another has found nothing."""
    if not after.is_firm:
        return False
    return not before.is_firm or {each.id for each in after.findings} < {each.id for each in before.findings}

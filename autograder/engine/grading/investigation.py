"""From a function's failures on the visible cases to its mistakes, their places, and proofs that it has no others."""

from dataclasses import replace

from autograder.cases.suite import Suite
from autograder.engine.grading.diagnosis.accounting import account_for
from autograder.engine.grading.diagnosis.finding import Finding
from autograder.engine.grading.examination import Examination, Mistake, Proof
from autograder.engine.grading.marking import share_of
from autograder.engine.grading.mending import locating
from autograder.engine.grading.mending.choosing import panel_of, probe_of
from autograder.engine.grading.mending.search import MAX_STEPS, Budget, Mend, Search
from autograder.engine.grading.trial import Trial
from autograder.engine.messages import Edit
from autograder.engine.sandbox.runner import Runner


class Investigator:
    def __init__(self, suite: Suite, runner: Runner, budget: Budget, examinations: list[Examination]) -> None:
        self.suite, self.runner, self.examinations = suite, runner, examinations
        self.allowance = budget.allowance
        self.search = Search(suite, runner, budget, self._spares_others)
        self.may_search = budget.edits > 0
        self.near_miss: Edit | None = None  # of the function at hand

    def investigate(self, examination: Examination) -> None:
        trial = examination.trial
        if trial.is_right() or _is_absent(trial):
            return
        account, self.near_miss = account_for(trial, self.suite), None
        proofs = [Proof(trial, account, [Mistake(finding) for finding in account.findings])]
        if self.may_search and not trial.is_right_alone:
            proofs = self._with_edits(examination, proofs[0]) + proofs
        if self.may_search:
            self._locate(proofs[0])
        for proof in proofs[1:]:
            _share_places(proofs[0], proof)
        examination.mistakes = proofs[0].mistakes
        examination.proofs = [proof for proof in proofs if proof.account.is_complete]
        self.runner.workers.tidy(suspect=True)

    def _with_edits(self, examination: Examination, direct: Proof) -> list[Proof]:
        """Proofs by edits. Where the outputs alone settle the mark, edits only add places to the direct one."""
        start = self._with_borrowed_edits(examination) or direct
        mend = None if start.trial.is_right() else self.search.mend(start.trial, start.account)
        self.near_miss = None if mend or start.trial.is_right() else self.search.near_miss
        if not mend:
            return [] if start is direct else [start]
        borrowed = [mistake for mistake in start.mistakes if mistake.edit]
        own = self._mistakes_behind(mend.trial.edits[len(borrowed) :], mend, start)
        mended = Proof(mend.trial, mend.account, [*borrowed, *own, *map(Mistake, mend.account.findings)])
        if start is direct and direct.account.is_complete and not self._is_better(mended, direct):
            _share_places(mended, direct)
            return []
        return [mended]

    def _is_better(self, mended: Proof, direct: Proof) -> bool:
        names_more = _ids(mended.mistakes) > _ids(direct.mistakes) and None not in _ids(mended.mistakes)
        if names_more or direct.account.is_firm:
            return names_more
        shares = [sum(share_of(mistake, self.suite) for mistake in proof.mistakes) for proof in (mended, direct)]
        return shares[0] <= shares[1] or mended.trial.is_right()

    def _mistakes_behind(self, edits: tuple[Edit, ...], mend: Mend, start: Proof) -> list[Mistake]:
        """Two edits of one line mend one mistake, and so do two that it takes to mend one that has a name."""
        if len({edit.place for edit in edits}) > 1:
            apart = [self._mistake_behind((edit,), mend, start) for edit in edits]
            named = {finding.id for finding in start.account.findings if not finding.is_vague}
            has_symptom = any(each.finding and each.finding.symptom for each in apart)
            if not start.account.is_firm and len(_ids(apart) - {None}) == len(apart):
                return apart
            if len(named) != 1 or (named <= _ids(apart) and (has_symptom or not start.account.is_firm)):
                return apart
        return [self._mistake_behind(edits, mend, start)]

    def _mistake_behind(self, edits: tuple[Edit, ...], mend: Mend, start: Proof) -> Mistake:
        """What the function does with all the other edits made tells which mistake these mend."""
        others = tuple(each for each in mend.trial.edits if each not in edits)
        is_start = others == start.trial.edits
        without = start.account if is_start else account_for(self.search.tried(mend.trial.function, others), self.suite)
        remaining = {finding.id for finding in mend.account.findings}
        findings = [finding for finding in without.findings if finding.id not in remaining]
        firm = [each for each in findings if each.is_known_mistake or (without.is_complete and not each.is_vague)]
        remark = "" if firm or not without.is_complete else " ".join(finding.hint for finding in findings)
        finding = max(firm, key=lambda each: self.suite.costs[each.id], default=None)
        edit = replace(edits[0], splices=[splice for each in edits for splice in each.splices])
        return Mistake(finding, edit, self.runner.show(edit.splices, self.allowance), edit.place, remark)

    def _with_borrowed_edits(self, examination: Examination) -> Proof | None:
        """The edits that mended other functions, as far as they lie in code that this one runs."""
        lent = {id(each.edit): each for other in self.examinations for each in other.mistakes if each.edit}
        if not lent:
            return None
        trial = examination.trial
        ran = self.runner.trace(trial.function, probe_of(trial), self.allowance, [], with_edits=False).functions
        graded = {function.target.full_name for function in self.suite.functions}
        borrowed = []
        for mistake in lent.values():
            if mistake.edit and mistake.edit.function in ran:
                borrowed.append(replace(mistake, is_a_callees=mistake.edit.function in graded))
        if not borrowed:
            return None
        edited = self.search.tried(trial.function, tuple(each.edit for each in borrowed if each.edit))
        account = account_for(edited, self.suite)
        return Proof(edited, account, [*borrowed, *map(Mistake, account.findings)])

    def _spares_others(self, trial: Trial) -> bool:
        for other in self.examinations:
            if other.trial.replies and other.trial.is_right():
                edited = Trial(other.trial.function, trial.edits)
                panel = panel_of(other.trial)
                edited.run(self.runner, self.allowance, panel, max_steps=MAX_STEPS)
                if any(edited.wrong.get(case.number, True) for case in panel):
                    return False
        return True

    def _locate(self, proof: Proof) -> None:
        if not proof.account.is_complete and not any(each.finding and not each.edit for each in proof.mistakes):
            proof.mistakes.append(Mistake())
        unplaced = [mistake for mistake in proof.mistakes if not mistake.place]
        if proof.trial.is_right():
            return
        for mistake in (each for each in unplaced if each.finding and each.finding.symptom):
            assert mistake.finding
            mistake.place = locating.place_of_symptom(mistake.finding, proof.trial, self.runner, self.allowance)
        in_values = [each for each in unplaced if not (each.finding and each.finding.symptom)]
        if in_values and self.near_miss:
            in_values[0].place = self.near_miss.place
        elif in_values:
            in_values[0].place = locating.place_of_departure(
                proof.trial, in_values[0].finding, self.runner, self.allowance
            )


def _share_places(source: Proof, target: Proof) -> None:
    """Give the target's mistakes the edits and places of the source's that are the same."""
    located = [mistake for mistake in source.mistakes if mistake.place]
    for mistake in target.mistakes:
        same = [each for each in located if _id_of(each.finding) == _id_of(mistake.finding)]
        match = next(iter(same or [each for each in located if not each.finding]), None)
        if match and not mistake.place:
            located.remove(match)
            mistake.place, mistake.shown, mistake.edit = match.place, match.shown, match.edit


def _id_of(finding: Finding | None) -> str | None:
    return finding.id if finding else None


def _ids(mistakes: list[Mistake]) -> set[str | None]:
    return {_id_of(mistake.finding) for mistake in mistakes}


def _is_absent(trial: Trial) -> bool:
    return all(reply.failure and reply.failure.is_absence for reply in trial.replies.values())

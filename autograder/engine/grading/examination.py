"""All that is found out about one function, first on its visible cases and then on its hidden ones."""

from dataclasses import dataclass, field, replace

from autograder.cases.expectations import Distribution
from autograder.cases.suite import Case, Function, Suite
from autograder.engine.grading.diagnosis.accounting import under
from autograder.engine.grading.diagnosis.finding import Account, Finding
from autograder.engine.grading.trial import Trial, wrong_facets
from autograder.engine.messages import Edit, EditShown, FailureKind, Place
from autograder.engine.sandbox.runner import Allowance, Runner, order_for

CASES_TRIED_ALONE = 4
# For code that uses random numbers. One that is wrong on 2% of its calls survives them once in a million.
FURTHER_DRAWS = 700
STEPS_FOR_FURTHER_DRAWS = 150_000


@dataclass(eq=False)
class Mistake:
    """One cause of a function's faults."""

    finding: Finding | None = None  # without one, it is known only by the edit that mends it
    edit: Edit | None = None
    shown: EditShown | None = None  # for the staff
    place: Place | None = None
    remark: str = ""  # what else was seen
    is_a_callees: bool = False  # it lies in another graded function, which pays for it


@dataclass
class Proof:
    """That a function is right but for these mistakes. It counts only if it holds on the hidden cases too."""

    trial: Trial  # perhaps with edits
    account: Account
    mistakes: list[Mistake]


@dataclass(eq=False)
class Examination:
    function: Function
    runner: Runner
    allowance: Allowance
    trial: Trial  # of the student's own code, with stand-ins where its callees are broken
    proofs: list[Proof] = field(default_factory=list)  # the cheapest first
    mistakes: list[Mistake] = field(default_factory=list)
    is_proved: bool = False  # the mistakes account for everything

    @classmethod
    def of(cls, function: Function, runner: Runner) -> "Examination":
        return cls(function, runner, runner.allowance_for(function), Trial(function))

    def run_visible(self, broken: set[str]) -> None:
        """`broken` names the earlier functions that fail."""
        with_stand_ins = self._trial_with_stand_ins(broken, visible=True)
        if not (with_stand_ins and with_stand_ins.is_right()):
            self._run(self.trial, visible=True)
        if with_stand_ins and (with_stand_ins.is_right() or not self.trial.is_right()):
            self.trial = with_stand_ins
        self.runner.workers.tidy(suspect=not self.trial.is_right())
        self.trial.is_right_alone = self._is_right_alone(self.trial, visible=True)
        self.runner.workers.tidy(suspect=not self.trial.is_right())

    def _run(self, trial: Trial, visible: bool) -> None:
        trial.run(self.runner, self.allowance, [case for case in trial.function.cases if case.visible == visible])

    def _trial_with_stand_ins(self, broken: set[str], visible: bool) -> Trial | None:
        """With a stand-in for each broken function that it turns out to call."""
        variants = {frozenset(each.target.full_name for each in v.stand_ins): v for v in self.function.with_stand_ins}
        wanted = frozenset(broken).intersection(set().union(*variants))
        while wanted in variants:
            trial = Trial(variants[wanted])
            self._run(trial, visible)
            reached = wanted.intersection(name for reply in trial.replies.values() for name in reply.stood_in)
            if reached == wanted or trial.is_right():
                return trial if reached else None
            wanted = reached
        return None

    def _is_right_alone(self, trial: Trial, visible: bool) -> bool:
        """Whether failing cases pass when each comes first, after a fresh import."""
        failing = [case for case in map(trial.function.case, trial.faults()) if case.visible == visible]
        failures = [trial.replies[case.number].failure for case in failing]
        chosen = [case for case, each in zip(failing, failures) if not each or each.kind is FailureKind.RAISED]
        for case in chosen[:: max(1, len(chosen) // CASES_TRIED_ALONE)]:
            family = trial.function.family_of(case)
            (reply,) = self.runner.run(trial.function, family, [order_for(case)], self.allowance, afresh=True)
            if set(wrong_facets(trial.function, case, reply)) & set(trial.faults_of(case)):
                return False
        return bool(chosen)

    def run_hidden(self, suite: Suite, broken: set[str]) -> None:
        was_right = self.trial.is_right()
        families = self.trial.open_families()
        hidden = [case for case in self.trial.function.cases if not case.visible]
        self.trial.run(self.runner, self.allowance, [case for case in hidden if case.family in families])
        if self.trial.is_right():
            self._draw_again()
        if was_right and not self.trial.is_right():
            self._account_for_hidden_faults(broken)
        if not suite.by_checks_alone:
            self._accept_first_sound_proof(suite)
        self.runner.workers.tidy(suspect=not self.trial.is_right())

    def _accept_first_sound_proof(self, suite: Suite) -> None:
        for proof in self.proofs:
            if (mistakes := self._borne_out(proof, suite)) is not None:
                self.mistakes, self.is_proved = mistakes, True
                return

    def _account_for_hidden_faults(self, broken: set[str]) -> None:
        other = None if self.trial.function.stand_ins else self._trial_with_stand_ins(broken, visible=False)
        if other and other.is_right():
            self._run(other, visible=True)
            self.trial = other
        self.proofs = [Proof(self.trial, Account(is_complete=True), [])]

    def _borne_out(self, proof: Proof, suite: Suite) -> list[Mistake] | None:
        """The proof's mistakes and any that only hidden cases show, or None if those refute it."""
        trial, hypothesis = proof.trial, proof.account.hypothesis
        trial.run(self.runner, self.allowance, hypothesis.telling_cases(trial))
        if trial.is_right_alone and any(not trial.function.case(number).visible for number in trial.faults()):
            trial.is_right_alone = self._is_right_alone(trial, visible=False)
        account = under(hypothesis, trial, suite)
        if not (account.is_complete and hypothesis.is_borne_out(trial)):
            return None
        found = {finding.id for finding in account.findings}
        # What was vaguely right on the visible cases gives way to what is on all of them.
        kept = [each for each in proof.mistakes if each.edit or not each.finding or each.finding.id in found]
        named = {each.finding.id for each in kept if each.finding}
        place = next((each.place for each in proof.mistakes if each not in kept), None)
        return kept + [Mistake(finding, place=place) for finding in account.findings if finding.id not in named]

    def _draw_again(self) -> None:
        """Code that is wrong only at random needs more calls than there are cases."""
        trial, function = self.trial, self.trial.function
        cases = [case for case in trial.cases_run() if is_repeatable(function, case)]
        cases = ([case for case in cases if not case.visible] or cases)[:40]
        if not cases or not any(reply.drew for reply in trial.replies.values()):
            return
        allowance = replace(self.allowance, seconds=self.allowance.seconds / 2)  # to run out of this costs nothing
        family = function.family_of(cases[0])
        (counted,) = self.runner.run(
            function, family, [order_for(cases[-1])], allowance, max_steps=STEPS_FOR_FURTHER_DRAWS
        )
        count = min(FURTHER_DRAWS, STEPS_FOR_FURTHER_DRAWS // max(1, counted.steps))
        draws = [(cases[draw % len(cases)], draw + 1) for draw in range(count)]
        replies = self.runner.run(function, family, [order_for(*each) for each in draws], allowance) if draws else []
        for (case, _), reply in zip(draws, replies):
            is_cut_short = reply.failure and reply.failure.kind is not FailureKind.RAISED
            if not is_cut_short and wrong_facets(function, case, reply):
                trial.record(case, reply)
                return


def is_repeatable(function: Function, case: Case) -> bool:
    """Whether a right solution passes it whatever it draws."""
    family = function.family_of(case)
    if family.patience > 1 or family.one_model or any(check.share < 1 for check in function.checks):
        return False
    return not any(isinstance(expectation, Distribution) for expectation in case.expected.values.values())

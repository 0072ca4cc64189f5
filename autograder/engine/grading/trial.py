"""One function's record: which cases it was given, and in which respects it was wrong."""

import numpy as np

from autograder.cases.calls import OVERWRITTEN
from autograder.cases.suite import Case, Check, Part, output_of
from autograder.engine.sandbox.replies import Reply
from autograder.engine.sandbox.runner import Runner


def wrong_facets(case: Case, reply: Reply) -> list[str]:
    with np.errstate(all="ignore"):  # infinities and NaN are ordinary here
        return [
            facet
            for facet, expectation in case.expected.items()
            if (facet != OVERWRITTEN or not reply.failure)
            and (output_of(facet) not in reply.outputs or not expectation.accepts(reply.outputs[output_of(facet)]))
        ]


class Trial:
    def __init__(self, part: Part) -> None:
        self.part = part
        self.kinds = {kind.name: kind for kind in part.kinds}
        self.replies: dict[int, Reply] = {}  # by case number
        self.wrong: dict[int, list[str]] = {}
        self.alone: tuple[Case, Reply] | None = None  # the simplest failing case again, after a fresh import

    def run_visible(self, runner: Runner) -> None:
        self._run(runner, visible=True, families=set(self.kinds))
        failing = [case for case in self.evidence() if self.wrong[case.number]]
        runner.tidy(suspect=bool(failing))
        failure = self.replies[failing[0].number].failure if failing else None
        if failing and not (failure and (failure.kind != "raised" or failure.is_absence)):
            self.alone = next(runner.run(self.part, self.kinds[failing[0].family], failing[:1], trace=True))
            runner.tidy(suspect=True)

    def run_hidden(self, runner: Runner) -> None:
        """Only as far as they can still change a mark."""
        open_checks = [check for check in self.part.checks if self._is_open(check)]
        self._run(runner, visible=False, families={family for check in open_checks for family in check.families})
        runner.tidy(suspect=not all(map(self.passes, open_checks)))

    def _run(self, runner: Runner, visible: bool, families: set[str]) -> None:
        for kind in self.part.kinds:
            cases = [case for case in self.part.cases if case.family == kind.name and case.visible == visible]
            if cases and kind.name in families:
                for case, reply in runner.run(self.part, kind, cases):
                    self.wrong[case.number] = wrong_facets(case, reply)
                    self.replies[case.number] = reply

    def evidence(self) -> list[Case]:
        """The visible cases that were run, the simplest first. Nothing else may shape a message."""
        return [case for case in self.part.cases if case.visible and case.number in self.replies]

    def cases_of(self, check: Check) -> list[Case]:
        return [case for case in self.part.cases if case.family in check.families]

    def passes(self, check: Check) -> bool:
        return all(self._enough(each, visible) for each in self._with_needed(check) for visible in (True, False))

    def unmet_need(self, check: Check) -> Check | None:
        return next((needed for needed in self._with_needed(check)[1:] if not self.passes(needed)), None)

    def _is_open(self, check: Check) -> bool:
        return all(self._enough(each, visible=True) for each in self._with_needed(check))

    def _with_needed(self, check: Check) -> list[Check]:
        return [check, *(other for other in self.part.checks if other.title == check.needs)]

    def first_failure(self, check: Check) -> tuple[Case, str]:
        """The simplest case that fails the check, and a facet in which it does."""
        visible = not self._enough(check, visible=True)
        cases = [case for case in self.cases_of(check) if case.visible == visible and case.number in self.wrong]
        # A call that stopped the process left its family unfinished, whether or not it had this check's facets.
        return next(
            (case, facet)
            for case in cases
            for facet in self.wrong[case.number]
            if check.covers(facet) or self.replies[case.number].failure
        )

    def _enough(self, check: Check, visible: bool) -> bool:
        spared = check.on == (OVERWRITTEN,)  # a case that was never run overwrote nothing
        outcomes = [
            not any(map(check.covers, self.wrong[case.number])) if case.number in self.wrong else spared
            for case in self.cases_of(check)
            if case.visible == visible
        ]
        return sum(outcomes) >= check.share * len(outcomes)

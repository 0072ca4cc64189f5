"""Recognise a known mistake, or two together: the student's outputs are the ones that were stored for it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from autograder.cases.expectations import Walks, is_finite, numbers_in
from autograder.cases.facets import INPUTS, value_of
from autograder.cases.suite import Case, Signature, Suite
from autograder.engine.grading.diagnosis.finding import Faults, Finding, Hypothesis, wrong_outputs
from autograder.engine.grading.trial import Trial

LEAST_EVIDENCE = 3  # wrong outputs in common
MAX_CONTRADICTED = 0.25  # of the families, which a second mistake may spoil
MAX_TIED = 0.1  # of the cases, where the mistake itself may make two paths tie
HUGE = 1e7  # an output that float32 may not follow, though the stored one, in float64, does

Rearranging = Callable[[dict[str, Any]], dict[str, Any]]


@dataclass
class _Tally:
    """How one output compares with a signature."""

    possible: int = 0  # cases on which the mistake shows
    confirmed: int = 0
    contradicted: list[Case] = field(default_factory=list)

    def fits(self, families: int, least: int = LEAST_EVIDENCE) -> bool:
        is_confined = len({case.family for case in self.contradicted}) <= MAX_CONTRADICTED * families
        return is_confined and self.confirmed >= min(self.possible, max(least, self.possible / 2))


class Known(Hypothesis):
    def __init__(self, signature: Signature, rearranging: Rearranging | None, findings: tuple[Finding, ...]) -> None:
        self.signature, self.rearranging, self.findings = signature, rearranging, findings

    def tally(self, trial: Trial, output: str, visible: bool, give_up: bool = False) -> _Tally:
        tally, function = _Tally(), trial.function
        # A pair is stored on few cases, so every one of them counts.
        tolerated = MAX_CONTRADICTED * len(function.families) if len(self.signature.mistakes) == 1 else 0
        for number, stored in self.signature.outputs.items():
            is_wrong, gist = stored.get(output, (False, None))
            if gist is None or number not in trial.replies or function.case(number).visible != visible:
                continue
            case = function.case(number)
            expectation, family = case.expected.values[output], function.family_of(case)
            if (family.ties or family.extreme) and isinstance(expectation, Walks):  # rounding picks these
                continue
            tally.possible += is_wrong
            actual = self._values(trial, number).get(output)
            if trial.replies[number].values.get(output) is None and actual is None:
                continue
            if expectation.resembles(actual, gist):
                tally.confirmed += is_wrong
            elif (is_wrong or not expectation.accepts(actual)) and is_finite(actual) and not _is_huge(gist):
                tally.contradicted.append(case)
                if give_up and len({each.family for each in tally.contradicted}) > tolerated:
                    tally.confirmed = -1
                    break
        return tally

    def _values(self, trial: Trial, number: int) -> dict[str, Any]:
        values = trial.replies[number].values
        return self.rearranging(values) if self.rearranging and values else values

    def rank(self, trial: Trial) -> tuple[int, int] | None:
        """The higher the better it fits the visible cases. None if it does not."""
        families = len(trial.function.families)
        tallies = [self.tally(trial, output, visible=True, give_up=True) for output in trial.function.outputs]
        fitting = [tally for tally in tallies if tally.fits(families)]
        if not any(tally.confirmed for tally in fitting):
            return None
        # Two implementations of one mistake may go wrong differently in another output, but both go wrong.
        wrong = set().union(*(wrong_outputs(trial.wrong[case.number]) for case in trial.evidence()))
        for output, tally in zip(trial.function.outputs, tallies):
            is_plain = len(self.findings) == 1
            if not tally.fits(families) and not (output in wrong and is_plain):
                return None
        return len(fitting), -sum(len(tally.contradicted) for tally in fitting)

    def unexplained(self, trial: Trial) -> Faults:
        faults: Faults = {number: [INPUTS] for number, facets in trial.faults().items() if INPUTS in facets}
        for output in trial.function.outputs:
            seen = self.tally(trial, output, visible=True)
            if seen.possible and not seen.fits(len(trial.function.families)):
                continue  # it is wrong in another way than the stored one, for the same reason
            unseen = self.tally(trial, output, visible=False)
            cases = seen.contradicted + unseen.contradicted
            if len(cases) <= MAX_TIED * (seen.confirmed + unseen.confirmed):
                cases = [case for case in cases if not isinstance(case.expected.values[output], Walks)]
            cases += [case for case in trial.cases_run() if self._fails_besides(trial, case, output, seen)]
            for case in cases:
                faults.setdefault(case.number, []).append(value_of(output))
        return faults

    def _fails_besides(self, trial: Trial, case: Case, output: str, seen: _Tally) -> bool:
        """By an error or an overflow where the mistake has none, or in an output that the mistake leaves right."""
        stored = self.signature.outputs.get(case.number)
        if output not in wrong_outputs(trial.wrong[case.number]) or (stored is not None and output not in stored):
            return False
        actual = self._values(trial, case.number).get(output)
        if actual is None or not is_finite(actual):
            return stored is not None and not _breaks_down(stored, output)
        is_spared = not any(each.get(output, (True, None))[0] for each in self.signature.outputs.values())
        return is_spared and len(self.signature.mistakes) == 1 and not case.expected.values[output].accepts(actual)

    def telling_cases(self, trial: Trial) -> list[Case]:
        return [case for case in super().telling_cases(trial) if case.number in self.signature.outputs]

    def is_exact(self, trial: Trial) -> bool:
        families = len(trial.function.families)
        return all(self.tally(trial, output, visible=True).fits(families) for output in trial.function.outputs)

    def is_borne_out(self, trial: Trial) -> bool:
        families = len(trial.function.families)
        fitting = [output for output in trial.function.outputs if self.tally(trial, output, True).fits(families)]
        return all(self.tally(trial, output, visible=False).fits(families, least=1) for output in fitting)


def _is_huge(gist: Any) -> bool:
    return bool(np.abs(numbers_in(gist)).max(initial=0) > HUGE)


def _breaks_down(stored: dict[str, tuple[bool, Any]], output: str) -> bool:
    """Whether the mistake itself raises there, or is on its way to overflowing."""
    gist = stored.get(output, (True, None))[1]
    return gist is None or _is_huge(gist)


def recognise(trial: Trial, suite: Suite, rearranging: Rearranging | None = None, *also: Finding) -> list[Known]:
    """The best single mistake and the best pair, as far as they fit. Where two fit equally well, neither is named."""
    best = []
    counts = (1,) if rearranging else (1, 2)
    for count in counts:
        ranked: dict[tuple[int, int], list[Known]] = {}
        for signature in (each for each in trial.function.signatures if len(each.mistakes) == count):
            findings = [Finding(id, suite.mistakes[id].hint, is_known_mistake=True) for id in signature.mistakes]
            known = Known(signature, rearranging, (*findings, *also))
            if rank := known.rank(trial):
                ranked.setdefault(rank, []).append(known)
        winners = ranked[max(ranked)] if ranked else []
        if winners and len({known.signature.mistakes for known in winners}) == 1:
            best += winners
            if max(ranked) == (len(trial.function.outputs), 0):
                break
    return best

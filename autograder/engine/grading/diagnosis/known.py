"""Recognise a known mistake: the student's outputs are the ones that it gives, on every visible case."""

from dataclasses import dataclass

from autograder.cases.expectations import Walks, is_finite
from autograder.cases.suite import Case, Signature, output_of
from autograder.engine.grading.trial import Trial

LEAST_EVIDENCE = 3  # wrong outputs in common


@dataclass(frozen=True)
class Match:
    signature: Signature
    evidence: list[Case]

    def explains(self, trial: Trial, case: Case, output: str) -> bool:
        """Whether the mistake makes this output wrong on this case. Where that is not stored, go by its like."""
        stored = self.signature.outputs[output]
        if all(other is not case for other in self.evidence):
            return False
        if case.number in stored and not trial.kinds[case.family].ties:
            return stored[case.number][0]
        spoilt: dict[str, bool] = {}
        for other in self.evidence:
            if other.number in stored:
                spoilt[other.family] = spoilt.get(other.family, False) or stored[other.number][0]
        return spoilt.get(case.family, 2 * sum(spoilt.values()) >= len(spoilt))


def recognise(trial: Trial, output: str) -> list[Match]:
    """The forms of the one mistake that this output fits; none if there is no such mistake, or if there are two."""
    everything = trial.evidence()
    if matches := _best(trial, output, everything):
        return matches
    # A second mistake may hide the first, if it is a known one that shows in just a few families of cases.
    spoilt = (frozenset(_spoilt_families(trial, signature, output)) for signature in trial.part.signatures)
    for families in dict.fromkeys(spoilt):
        if not 0 < 4 * len(families) <= len(trial.kinds):
            continue
        rest = [case for case in everything if case.family not in families]
        if matches := _best(trial, output, rest):
            return matches
    return []


def fits(trial: Trial, signature: Signature, output: str, evidence: list[Case]) -> bool:
    """No case contradicts the mistake, and most of those that show it are there to confirm it."""
    possible = confirmed = 0
    for case in evidence:
        is_wrong, value = signature.outputs.get(output, {}).get(case.number, (False, None))
        expectation, kind = case.expected[output], trial.kinds[case.family]
        if value is None or ((kind.ties or kind.extreme) and isinstance(expectation, Walks)):  # rounding picks these
            continue
        possible += is_wrong
        actual = trial.replies[case.number].outputs.get(output)
        if actual is None or not is_finite(actual):
            continue  # an error or an overflow is a second mistake, reported where it occurs
        is_right = output not in trial.wrong[case.number]
        if not (is_right and not is_wrong) and not expectation.resembles(actual, value):
            return False
        confirmed += is_wrong and not is_right
    if not possible:
        return not _spoilt_families(trial, signature, output)
    return confirmed >= min(possible, max(LEAST_EVIDENCE, possible / 2))


def _best(trial: Trial, output: str, evidence: list[Case]) -> list[Match]:
    others = [name for name in trial.part.target.outputs if name != output]
    spoilt = {output_of(facet) for case in evidence for facet in trial.wrong[case.number]}
    fitting: dict[tuple[int, bool], list[Match]] = {}
    for signature in trial.part.signatures:
        if fits(trial, signature, output, evidence) and _spoilt_families(trial, signature, output):
            fit = {name: fits(trial, signature, name, evidence) for name in others}
            # Two implementations of one mistake may go wrong differently in another output, but both go wrong.
            if all(fit[name] or (name in spoilt and _spoilt_families(trial, signature, name)) for name in others):
                rank = sum(fit.values()), signature.origin == trial.part.label
                fitting.setdefault(rank, []).append(Match(signature, evidence))
    best = fitting[max(fitting)] if fitting else []
    return best if len({match.signature.mistake for match in best}) == 1 else []  # a wrong hint is worse than none


def _spoilt_families(trial: Trial, signature: Signature, output: str) -> set[str]:
    stored = signature.outputs.get(output, {})
    return {trial.part.cases[number - 1].family for number, (is_wrong, _) in stored.items() if is_wrong}

"""Recognise a known mistake: the student's outputs are the ones that it gives, on every visible case."""

from autograder.cases.expectations import Walks, is_finite
from autograder.cases.suite import Case, Signature, output_of
from autograder.grading.trial import Trial

LEAST_EVIDENCE = 3  # wrong outputs in common


def recognise(trial: Trial, output: str) -> list[Signature]:
    """The forms of the one mistake that this output fits; none if there is no such mistake, or if there are two."""
    others = [name for name in trial.part.target.outputs if name != output]
    fitting: dict[tuple[int, bool], list[Signature]] = {}
    for signature in trial.part.signatures:
        if _spoils(signature, output) and _fits(trial, signature, output):
            fit = {name: _fits(trial, signature, name) for name in others}
            # Two implementations of one mistake may go wrong differently in another output, but both go wrong.
            if all(fit[name] or (_spoils(signature, name) and _is_spoilt(trial, name)) for name in others):
                fitting.setdefault((sum(fit.values()), signature.origin == trial.part.label), []).append(signature)
    best = fitting[max(fitting)] if fitting else []
    return best if len({signature.mistake for signature in best}) == 1 else []  # a wrong hint is worse than none


def explains(trial: Trial, signature: Signature, case: Case, output: str) -> bool:
    """Whether the mistake makes this output wrong on this case. Where that is not stored, go by its like."""
    stored = signature.outputs[output]
    if case.number in stored and not trial.kinds[case.family].ties:
        return stored[case.number][0]
    spoilt: dict[str, bool] = {}
    for other in trial.evidence():
        if other.number in stored:
            spoilt[other.family] = spoilt.get(other.family, False) or stored[other.number][0]
    return spoilt.get(case.family, 2 * sum(spoilt.values()) >= len(spoilt))


def _fits(trial: Trial, signature: Signature, output: str) -> bool:
    """No case contradicts the mistake, and most of those that show it are there to confirm it."""
    possible = confirmed = 0
    for case in trial.evidence():
        is_wrong, value = signature.outputs.get(output, {}).get(case.number, (False, None))
        expectation, kind = case.expected[output], trial.kinds[case.family]
        if value is None or (kind.ties and isinstance(expectation, Walks)):
            continue
        possible += is_wrong
        actual = trial.replies[case.number].outputs.get(output)
        if actual is None or not is_finite(actual):
            continue  # an error or an overflow is a second mistake, reported where it occurs
        is_right = output not in trial.wrong[case.number]
        if not (is_right and not is_wrong) and not expectation.resembles(actual, value):
            return False
        confirmed += is_wrong and not is_right
    return confirmed >= min(possible, max(LEAST_EVIDENCE, possible / 2)) and (
        possible > 0 or not _spoils(signature, output)
    )


def _spoils(signature: Signature, output: str) -> bool:
    return any(is_wrong for is_wrong, _ in signature.outputs.get(output, {}).values())


def _is_spoilt(trial: Trial, output: str) -> bool:
    return any(output_of(facet) == output for case in trial.evidence() for facet in trial.wrong[case.number])

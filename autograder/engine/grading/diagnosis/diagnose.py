"""Try the explanations of a failure, the most specific first."""

import functools

import numpy as np

from autograder.cases.calls import GRADIENT_OF, OVERWRITTEN
from autograder.cases.suite import Case, output_of
from autograder.engine.grading.diagnosis import conduct, known, near_misses, patterns
from autograder.engine.grading.diagnosis.finding import Finding
from autograder.engine.grading.trial import Trial


class Diagnostician:
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.recognise = functools.cache(functools.partial(known.recognise, trial))
        self.near_miss = functools.cache(functools.partial(near_misses.near_miss, trial))

    def diagnose(self, case: Case, facet: str) -> Finding | None:
        """Why a visible case fails in this facet, if the evidence says."""
        trial, output = self.trial, output_of(facet)
        failure = trial.replies[case.number].failure
        if failure and (failure.kind != "raised" or failure.is_absence):
            return None
        with np.errstate(all="ignore"):
            if finding := conduct.earlier_calls(trial):
                return finding
            if failure:
                return patterns.when_it_fails(trial, trial.part.target.outputs[0])
            if output == OVERWRITTEN:
                return conduct.overwritten(trial, case)
            return self._gradient(case) if output.startswith(GRADIENT_OF) else self._value(case, output)

    def inherited(self, callee: str, mistakes: set[str]) -> str | None:
        """One of a callee's mistakes that gives exactly this function's outputs."""
        trial, outputs = self.trial, self.trial.part.target.outputs
        for signature in trial.part.signatures:
            suspect = signature.origin == callee and signature.mistake in mistakes
            if suspect and all(known.fits(trial, signature, output, trial.evidence()) for output in outputs):
                return signature.mistake
        return None

    def _value(self, case: Case, output: str) -> Finding | None:
        trial, recognised = self.trial, self.recognise(output)
        for match in recognised:
            if match.explains(trial, case, output):
                return Finding(match.signature.mistake, match.signature.hint, match.signature.origin)
        finding = (
            self.near_miss(output) or near_misses.wrong_shape(trial, case, output) or conduct.overwritten(trial, case)
        )
        if finding or recognised:  # a recognised mistake would blur any pattern in the failures
            return finding
        return (
            patterns.path_misses_score(trial, case, output)
            or patterns.when_it_fails(trial, output)
            or patterns.where_it_fails(trial, output)
        )

    def _gradient(self, case: Case) -> Finding | None:
        """Wrong values explain a wrong gradient, even on a case where they happen to be right."""
        trial = self.trial
        wrong_values = [
            (other, output)
            for other in trial.evidence()
            for output in trial.part.target.outputs
            if output in trial.wrong[other.number] and not trial.replies[other.number].failure
        ]
        for other, output in wrong_values:
            if other.family == case.family:
                return self._value(other, output)
        finding = conduct.gradient(trial, case)
        return None if finding.id == "gradient-partial" and 4 * len(wrong_values) > len(trial.evidence()) else finding

"""Try the explanations of a failure, the most specific first."""

import numpy as np

from autograder.cases.calls import GRADIENT_OF, OVERWRITTEN
from autograder.cases.suite import Case, output_of
from autograder.diagnosis import general
from autograder.diagnosis.finding import Finding
from autograder.diagnosis.known import known_mistake
from autograder.grading.trial import Trial


def diagnose(trial: Trial, case: Case, facet: str) -> Finding | None:
    """Why a visible case fails in this facet, if the evidence says."""
    failure, output = trial.replies[case.number].failure, output_of(facet)
    outputs = trial.part.target.outputs
    if failure and (failure.kind != "raised" or failure.is_absence):
        return None
    with np.errstate(all="ignore"):
        if finding := general.earlier_calls(trial):
            return finding
        if failure:
            return general.when_it_fails(trial, case, outputs[0])
        if output == OVERWRITTEN:
            return general.overwritten(trial, case)
        if output.startswith(GRADIENT_OF):
            # Wrong values explain a wrong gradient, even on a case where they happen to be right.
            for other in trial.evidence():
                wrong = [name for name in outputs if name in trial.wrong[other.number]]
                if wrong and other.family == case.family and not trial.replies[other.number].failure:
                    return diagnose(trial, other, wrong[0])
            return general.gradient(trial, case)
        return (
            known_mistake(trial, case, output)
            or general.near_miss(trial, case, output)
            or general.wrong_shape(trial, case, output)
            or general.overwritten(trial, case)
            or general.path_misses_score(trial, case, output)
            or general.when_it_fails(trial, case, output)
        )

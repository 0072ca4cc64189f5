"""General findings beside the values: leftover state, overwritten inputs and broken gradients."""

import numpy as np

from autograder.cases.calls import BACKWARD, GRADIENT_OF, OVERWRITTEN
from autograder.cases.expectations import as_numbers
from autograder.cases.suite import Case
from autograder.engine.grading.diagnosis.finding import Finding
from autograder.engine.grading.trial import Trial, wrong_facets


def earlier_calls(trial: Trial) -> Finding | None:
    if not trial.alone:
        return None
    case, reply = trial.alone
    if OVERWRITTEN in trial.wrong[case.number] and not trial.replies[case.number].failure:
        return None
    if wrong_facets(case, reply):
        return None
    return Finding(
        "depends-on-earlier-calls",
        "The result depends on earlier calls: a case that fails after others is right when it comes first. Look for "
        "something that outlives a call, such as a cache, a list or tensor kept on self or in a global, or a mutable "
        "default argument.",
    )


def overwritten(trial: Trial, case: Case) -> Finding | None:
    names = trial.replies[case.number].outputs.get(OVERWRITTEN)
    known = [*case.instance.arguments, *case.instance.weights]
    changed = [name for name in known if isinstance(names, list) and any(name == str(item) for item in names)]
    if not changed:
        return None
    return Finding(
        "inputs-overwritten",
        f"The call changed {' and '.join(changed)}, which the caller still needs. Indexing and plain assignment share "
        "memory with the original, so += or an assignment to an element writes into it.",
    )


def gradient(trial: Trial, case: Case) -> Finding:
    """For a case with right values and a wrong gradient."""
    reply = trial.replies[case.number]
    if BACKWARD in reply.problems:
        if "inplace operation" in reply.problems[BACKWARD]:
            return Finding(
                "gradient-in-place",
                "The values are right, but backward fails: a tensor that autograd had saved was then changed in "
                "place. Build new tensors in place of += or writing into one that was already used.",
            )
        return Finding("gradient-error", "The values are right, but backward fails.")
    facets = [facet for facet in case.expected if facet.startswith(GRADIENT_OF)]
    family = [other for other in trial.evidence() if other.family == case.family]
    wrong = [facet for facet in facets if any(facet in trial.wrong[other.number] for other in family)]

    def arrays(facet: str, cases: list[Case]) -> list[np.ndarray]:
        found = (as_numbers(trial.replies[other.number].outputs.get(facet)) for other in cases)
        return [array for array in found if array is not None]

    cut = [facet for facet in wrong if not any(array.any() for array in arrays(facet, trial.evidence()))]
    broken = [facet for facet in wrong if not all(np.isfinite(array).all() for array in arrays(facet, family))]
    names = ", ".join(facet.removeprefix(GRADIENT_OF) for facet in broken or cut or wrong)
    causes = ".detach(), .data, .item(), NumPy, no_grad, or torch.tensor(...) around tensors"
    if broken:
        return Finding(
            "gradient-not-finite",
            f"The values are right, but the gradient of {names} is NaN or infinite. That comes from an intermediate "
            "result that overflows, or from the log of zero.",
        )
    if cut:
        return Finding("gradient-cut", f"The values are right, but no gradient reaches {names}. Look for {causes}.")
    return Finding(
        "gradient-partial",
        f"The values are right, but the gradient of {names} is not: some term has left the graph. Look for {causes}.",
    )

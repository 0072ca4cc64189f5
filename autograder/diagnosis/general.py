"""Findings that need no stored outputs, so they serve every assignment."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.cases.calls import BACKWARD, GRADIENT_OF, OVERWRITTEN
from autograder.cases.display import describe, printable
from autograder.cases.expectations import Close, Walks, as_numbers, shaped
from autograder.cases.suite import Case
from autograder.diagnosis.finding import Finding
from autograder.grading.trial import Trial, wrong_facets

Repair = Callable[[np.ndarray, Case], Any]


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
    found = {facet: [as_numbers(trial.replies[c.number].outputs.get(facet)) for c in family] for facet in wrong}
    arrays = {facet: [array for array in found[facet] if array is not None] for facet in wrong}
    cut = [facet for facet in wrong if not any(array.any() for array in arrays[facet])]
    broken = [facet for facet in wrong if not all(np.isfinite(array).all() for array in arrays[facet])]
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


def near_miss(trial: Trial, case: Case, output: str) -> Finding | None:
    """One simple repair that makes the output right on every ordinary case."""
    evidence = [
        (other, trial.replies[other.number].outputs)
        for other in trial.evidence()
        if not trial.kinds[other.family].extreme and output in trial.replies[other.number].outputs
    ]
    if not any(output in trial.wrong[other.number] for other, _ in evidence):
        return None
    if all(outputs[output] is None for _, outputs in evidence):
        return Finding("returns-none", f"{output} is None. Is the code finished, and does it end in a return?")
    for name in trial.part.target.outputs:
        if name != output and all(c.expected[output].accepts(outputs.get(name)) for c, outputs in evidence):
            order = ", ".join(trial.part.target.outputs)
            return Finding("results-swapped", f"The results are right, but in the wrong order. Return ({order}).")
    arrays = [(other, as_numbers(outputs[output])) for other, outputs in evidence]
    numeric = [(other, array) for other, array in arrays if array is not None]
    if len(numeric) < len(arrays):
        return None
    for finding, repair in _repairs(output, case, numeric):
        if all(other.expected[output].accepts(repair(array, other)) for other, array in numeric):
            return finding
    return None


def _repairs(output: str, case: Case, evidence: list[tuple[Case, np.ndarray]]) -> Iterator[tuple[Finding, Repair]]:
    def transposed(array: np.ndarray, _: Case) -> np.ndarray:
        return array.swapaxes(-1, -2) if array.ndim > 1 else array

    yield Finding("transposed", f"{output} is right but transposed: its last two axes are exchanged."), transposed
    pairs = [(e.value, shaped(a, e.value.shape)) for c, a in evidence if isinstance(e := c.expected[output], Close)]
    if len(pairs) < len(evidence) or any(actual is None for _, actual in pairs):
        return
    right = np.concatenate([value.ravel() for value, _ in pairs])
    yours = np.concatenate([np.ravel(actual) for _, actual in pairs])  # type: ignore[arg-type]
    yield Finding("wrong-sign", f"{output} has the right size and the wrong sign."), lambda a, _: -a
    hint = f"{output} is exp of the right result. Return the logarithm, and stay in log space throughout."
    yield Finding("not-in-log-space", hint), lambda a, c: np.where(a < np.inf, np.log(a), _value(c, output))
    yield Finding("extra-logarithm", f"{output} is the logarithm of the right result."), lambda a, _: np.exp(a)
    for size in case.size:
        hint = f"{output} is the right result divided by {size}, as when a mean stands in place of a sum."
        yield Finding("divided-by-size", hint), lambda a, c, size=size: a * c.size[size]  # type: ignore[misc]
        hint = f"{output} is the right result times {size}, as when a sum stands in place of a mean."
        yield Finding("times-size", hint), lambda a, c, size=size: a / max(1, c.size[size])  # type: ignore[misc]
    shift = float(np.median(yours - right))
    yield Finding("off-by-constant", f"{output} is always off by {shift:+.4g}."), lambda a, _: a - shift
    factor = float(yours @ right / (right @ right))
    yield Finding("off-by-factor", f"{output} is always {factor:.4g} times the right result."), lambda a, _: a / factor
    if pairs[0][0].ndim > 1:
        hint = (
            f"Each {output}[i] is right up to an added constant, as logarithms are after normalising or rescaling "
            "along the way. Keep the constants: the result is asked for unnormalised."
        )
        yield Finding("normalised", hint), lambda a, c: _with_right_totals(a, c.expected[output])


def _value(case: Case, output: str) -> np.ndarray:
    expectation = case.expected[output]
    assert isinstance(expectation, Close)
    return np.where(expectation.value > 80, expectation.value, np.nan)  # where exp itself overflows float32


def _with_right_totals(array: np.ndarray, expectation: Any) -> np.ndarray:
    normalise = replace(expectation, normalised=True).compared
    return normalise(array) + expectation.value - normalise(expectation.value)


def wrong_shape(trial: Trial, case: Case, output: str) -> Finding | None:
    actual, shape = trial.replies[case.number].outputs.get(output), case.expected[output].shape
    if actual is None or shape is None or shaped(actual, shape) is not None:
        return None
    sizes = ", ".join(f"{name} = {size}" for name, size in case.size.items())
    wanted = f"shape {list(shape)}" if shape else "a scalar"
    hint = f"With {sizes}, {output} should be {wanted}, and yours is {printable(describe(actual))}."
    numbers = as_numbers(actual)
    if numbers is not None and 1 in shape and numbers.shape == tuple(side for side in shape if side != 1):
        hint += " An axis of size 1 has gone, as happens with squeeze() without a dimension."
    return Finding("wrong-shape", hint)


def when_it_fails(trial: Trial, case: Case, output: str) -> Finding | None:
    """What sets the failing cases apart from the others."""
    failing = [other for other in trial.evidence() if output in trial.wrong[other.number]]
    passing = [other for other in trial.evidence() if output not in trial.wrong[other.number]]

    def is_large(other: Case) -> bool:
        numbers = as_numbers(trial.replies[other.number].outputs.get(output))
        return trial.kinds[other.family].extreme or (numbers is not None and not np.isfinite(numbers).all())

    if len(passing) > len(failing) and all(map(is_large, failing)) and any(trial.kinds[c.family].extreme for c in failing):
        return Finding(
            "overflow",
            "This is right for moderate numbers and wrong for large ones. exp overflows above 88 and gives 0 below "
            "-104, so shift by a maximum that belongs to that very sum, or use logsumexp. A fixed number that stands "
            "for minus infinity, or a clamp, fails in the same way.",
        )
    for size in case.size:
        ones = [other for other in trial.evidence() if other.size[size] == 1]
        if len(failing) > 1 and all(other.size[size] == 1 for other in failing) and 2 * len(failing) >= len(ones):
            hint = f"This fails only when {size} is 1. Look for an empty list or loop, or squeeze() without a dimension."
            return Finding("fails-at-size-1", hint, is_symptom=True)
    for size, advice in trial.part.size_hints.items():
        ones = [other for other in trial.evidence() if other.size[size] == 1]
        larger_passing = [other for other in passing if other.size[size] > 1]
        is_trivial = [other for other in larger_passing if 1 in other.size.values()]
        if ones and all(other.size[size] > 1 for other in failing) and len(larger_passing) - len(is_trivial) < len(failing) / 2:
            return Finding(f"right-only-at-{size}-1", f"This is right when {size} is 1. {advice}", is_symptom=True)
    return None


def path_misses_score(trial: Trial, case: Case, output: str) -> Finding | None:
    others = [name for name in trial.part.target.outputs if name != output]
    if not (isinstance(case.expected[output], Walks) and others) or set(others) & set(trial.wrong[case.number]):
        return None
    if output not in trial.replies[case.number].outputs:
        return None
    return Finding(
        "path-misses-score",
        f"{others[0]} is right, but {output} does not reach that score. The forward pass works, so look at how the "
        "choices are recorded and followed back.",
    )

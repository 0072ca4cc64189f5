"""General findings about outputs that are one simple step from right."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.cases.display import describe, printable
from autograder.cases.expectations import Close, as_numbers, shaped
from autograder.cases.suite import Case
from autograder.engine.grading.diagnosis.finding import Finding
from autograder.engine.grading.trial import Trial

Repair = Callable[[np.ndarray, Case], Any]


def near_miss(trial: Trial, output: str) -> Finding | None:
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
    for finding, repair in _repairs(output, numeric):
        if all(other.expected[output].accepts(repair(array, other)) for other, array in numeric):
            return finding
    return None


def _repairs(output: str, evidence: list[tuple[Case, np.ndarray]]) -> Iterator[tuple[Finding, Repair]]:
    def transposed(array: np.ndarray, _: Case) -> np.ndarray:
        return array.swapaxes(-1, -2) if array.ndim > 1 else array

    yield Finding("transposed", f"{output} is right but transposed: its last two axes are exchanged."), transposed
    pairs = [(e.value, shaped(a, e.value.shape)) for c, a in evidence if isinstance(e := c.expected[output], Close)]
    if len(pairs) < len(evidence) or any(actual is None for _, actual in pairs):
        return
    right = np.concatenate([value.ravel() for value, _ in pairs])
    yours = np.concatenate([np.ravel(actual) for _, actual in pairs])  # type: ignore[arg-type]
    hint = f"{output} has the right numbers in the wrong places. See the docstring for their order."
    yield Finding("reordered", hint), lambda a, c: _in_order_of(a, c.expected[output])
    yield Finding("wrong-sign", f"{output} has the right size and the wrong sign."), lambda a, _: -a
    hint = f"{output} is exp of the right result. Return the logarithm, and stay in log space throughout."
    yield Finding("not-in-log-space", hint), lambda a, c: _logarithm(a, c.expected[output])
    yield Finding("extra-logarithm", f"{output} is the logarithm of the right result."), lambda a, _: np.exp(a)
    for size in evidence[0][0].size:
        hint = f"{output} is the right result divided by {size}, as when a mean stands in place of a sum."
        yield Finding("divided-by-size", hint), lambda a, c, size=size: a * c.size[size]  # type: ignore[misc]
        hint = f"{output} is the right result times {size}, as when a sum stands in place of a mean."
        yield Finding("times-size", hint), lambda a, c, size=size: a / max(1, c.size[size])  # type: ignore[misc]
    if (
        np.all(yours == yours.round())
        and np.mean(right != right.round()) > 0.5
        and np.corrcoef(yours, right)[0, 1] > 0.9
    ):
        hint = f"{output} holds only whole numbers, near the right ones. Look for a buffer with an integer dtype."
        yield (
            Finding("truncated", hint),
            lambda a, c: _if_within(a, c.expected[output], 2 * max(c.size.values(), default=1)),
        )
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


def _in_order_of(array: np.ndarray, expectation: Any) -> np.ndarray:
    ranks = expectation.value.ravel().argsort().argsort()
    return np.sort(array, axis=None)[ranks].reshape(expectation.value.shape)


def _if_within(array: np.ndarray, expectation: Any, distance: float) -> np.ndarray:
    return expectation.value if expectation.error(array) <= distance else array


def _logarithm(array: np.ndarray, expectation: Any) -> np.ndarray:
    return np.where(np.abs(expectation.value) > 80, expectation.value, np.log(array))  # beyond that, exp lost it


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

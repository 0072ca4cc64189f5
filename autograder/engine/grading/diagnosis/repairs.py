"""Outputs that one general repair makes right: of their order, their shape, their sign or their scale."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.cases.expectations import Close, Each, Expectation, as_numbers, shaped
from autograder.cases.facets import INPUTS, value_of
from autograder.cases.suite import Case
from autograder.engine.grading.diagnosis.finding import Faults, Finding, Hypothesis, wrong_outputs
from autograder.engine.grading.diagnosis.known import Rearranging
from autograder.engine.grading.trial import Trial

LEAST_EVIDENCE = 3  # cases that the repair puts right

Change = Callable[[Any], Any]
Test = Callable[[Any, Expectation, Case], bool]  # whether an output is right after the repair


class Repaired(Hypothesis):
    def __init__(self, tests: dict[str, Test], findings: tuple[Finding, ...], order: Rearranging | None = None) -> None:
        self.tests, self.findings, self.order = tests, findings, order

    def unexplained(self, trial: Trial) -> Faults:
        faults: Faults = {}
        for number, facets in trial.faults().items():
            case, values = trial.function.case(number), trial.replies[number].values
            values = self.order(values) if self.order and values else values
            left = [INPUTS] if INPUTS in facets else []
            for output in sorted(wrong_outputs(facets)):
                if not self.tests.get(output, _as_it_is)(values.get(output), case.expected.values[output], case):
                    left.append(value_of(output))
            if left:
                faults[number] = left
        return faults


def _as_it_is(actual: Any, expectation: Expectation, _: Case) -> bool:
    return expectation.accepts(actual)


def repair(trial: Trial) -> Repaired | None:
    """For each wrong output, the first repair that puts every ordinary case right."""
    cases = [case for case in trial.evidence() if trial.replies[case.number].values]
    ordinary = [case for case in cases if trial.function.is_ordinary(case)] or cases
    wrong = [name for name in trial.function.outputs if _count_wrong(trial, ordinary, name) >= LEAST_EVIDENCE]
    if not wrong:
        return None
    for finding, order in reorderings(trial):
        pairs = [(case, order(trial.replies[case.number].values)) for case in ordinary]
        if all(case.expected.values[name].accepts(values.get(name)) for case, values in pairs for name in wrong):
            return Repaired({}, (finding,), order)
    tests: dict[str, Test] = {}
    findings: dict[str, Finding] = {}
    for output in wrong:
        evidence = [
            (trial.replies[case.number].values.get(output), case.expected.values[output], case) for case in ordinary
        ]
        for finding, test in _repairs(output, evidence):
            if all(itertools.starmap(test, evidence)):
                tests[output] = test
                findings.setdefault(finding.id, finding)
                break
    return Repaired(tests, tuple(findings.values())) if tests else None


def _count_wrong(trial: Trial, cases: list[Case], output: str) -> int:
    return sum(output in wrong_outputs(trial.wrong[case.number]) for case in cases)


def reorderings(trial: Trial) -> Iterator[tuple[Finding, Rearranging]]:
    outputs = trial.function.target.outputs
    hint = f"The results are in the wrong order. Return ({', '.join(outputs)})."
    for order in itertools.islice(itertools.permutations(outputs), 1, 6):

        def reordered(values: dict[str, Any], order: tuple[str, ...] = order) -> dict[str, Any]:
            return values | {name: values.get(other) for name, other in zip(outputs, order)}

        yield Finding("results-swapped", hint), reordered


def rearrangements(trial: Trial) -> Iterator[tuple[Finding, Rearranging]]:
    """The repairs that need no expected value, and so can go together with a known mistake."""
    yield from reorderings(trial)
    for output in trial.function.outputs:
        for finding, change in _changes(output):
            yield finding, lambda values, name=output, change=change: values | {name: change(values.get(name))}  # type: ignore[misc]


def _on_arrays(change: Callable[[np.ndarray], Any]) -> Change:
    def changed(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: changed(item) for key, item in value.items()}
        array = as_numbers(value)
        return None if array is None else change(array)

    return changed


def _reversed(value: Any) -> Any:
    return value[::-1] if isinstance(value, (list, tuple, np.ndarray)) else None


def _with_keys_reversed(value: Any) -> Any:
    if not isinstance(value, dict):
        return None
    return {key[::-1] if isinstance(key, tuple) else key: item for key, item in value.items()}


def _changes(output: str) -> Iterator[tuple[Finding, Change]]:
    hint = f"{output} is transposed: its last two axes are exchanged."
    yield Finding("transposed", hint), _on_arrays(lambda array: array.swapaxes(-1, -2) if array.ndim > 1 else array)
    yield Finding("wrong-sign", f"{output} has the wrong sign."), _on_arrays(np.negative)
    yield Finding("reversed", f"{output} is in reverse order."), _reversed
    yield Finding("keys-reversed", f"The parts of each key of {output} are in reverse order."), _with_keys_reversed


def _after(change: Change) -> Test:
    return lambda actual, expectation, _: expectation.accepts(change(actual))


def _repairs(output: str, evidence: list[tuple[Any, Expectation, Case]]) -> Iterator[tuple[Finding, Test]]:
    yield from ((finding, _after(change)) for finding, change in _changes(output))
    actual, expectation, case = evidence[0]
    if expectation.shape is not None and as_numbers(actual) is not None and shaped(actual, expectation.shape) is None:
        yield from _reshapings(output, actual, expectation.shape, case)
    if isinstance(expectation, Each):
        yield (
            Finding("entries-missing", f"{output} is right as far as it goes, but lacks some keys.", is_vague=True),
            _is_part,
        )
    if isinstance(expectation, (Close, Each)):
        yield from _rescalings(output, evidence)
    if all(isinstance(each, Close) and shaped(actual, each.value.shape) is not None for actual, each, _ in evidence):
        yield from _numeric_repairs(output, evidence)
    hint = (
        f"{output} is nearly right, but further off than rounding explains. That is what comes of a solver that has "
        "not converged, of a small constant in a logarithm or a division, or of a small term that is wrong."
    )
    yield Finding("imprecise", hint, is_vague=True), lambda actual, expectation, _: expectation.is_near(actual)


def _reshapings(output: str, actual: Any, shape: tuple[int, ...], case: Case) -> Iterator[tuple[Finding, Test]]:
    def squeezed(shape: tuple[int, ...] | None) -> list[int]:
        return [side for side in shape or () if side != 1]

    def with_right_axes(actual: Any, expectation: Expectation, _: Case) -> bool:
        array = as_numbers(actual)
        if array is None or (array.ndim > 1 and squeezed(array.shape) != squeezed(expectation.shape)):
            return False
        return array.size == np.prod(expectation.shape or ()) and expectation.accepts(
            array.reshape(expectation.shape or ())
        )

    hint = f"{output} has the right numbers in the wrong shape. {shape_hint(output, actual, shape, case)}"
    yield Finding("wrong-shape", hint), with_right_axes
    hint = f"{output} is right but for its last step. {shape_hint(output, actual, shape, case)}"
    if not shape:
        for reduce in (np.mean, np.sum):
            yield Finding("wrong-shape", hint), _after(_on_arrays(reduce))


def shape_hint(output: str, actual: Any, shape: tuple[int, ...], case: Case) -> str:
    sizes = ", ".join(f"{name} = {size}" for name, size in case.size.items())
    wanted = f"have the shape {list(shape)}" if shape else "be a scalar"
    return (
        f"With {sizes or 'these inputs'}, {output} should {wanted}, and yours has the shape {list(np.shape(actual))}."
    )


def _is_part(actual: Any, expectation: Any, _: Case) -> bool:
    if not isinstance(actual, dict) or not actual.keys() <= expectation.entries.keys():
        return False
    return 3 * len(actual) >= len(expectation.entries) and all(
        expectation.entries[k].accepts(actual[k]) for k in actual
    )


def _rescalings(output: str, evidence: list[tuple[Any, Expectation, Case]]) -> Iterator[tuple[Finding, Test]]:
    def times(above: str | None, below: str | None) -> Test:
        def test(actual: Any, expectation: Expectation, case: Case) -> bool:
            factor = case.size.get(below or "", 1) / max(1, case.size.get(above or "", 1))
            return expectation.accepts(_on_arrays(lambda array: array * factor)(actual))

        return test

    hint = f"{output} is exp of the right result. Return the logarithm, and stay in log space throughout."
    yield Finding("not-in-log-space", hint), _after(_on_arrays(np.log))
    yield Finding("extra-logarithm", f"{output} is the logarithm of the right result."), _after(_on_arrays(np.exp))
    sizes = list(evidence[0][2].size)
    for size in sizes:
        hint = f"{output} is the right result divided by {size}, as when a mean stands in place of a sum."
        yield Finding("divided-by-size", hint), times(None, size)
        hint = f"{output} is the right result times {size}, as when a sum stands in place of a mean."
        yield Finding("times-size", hint), times(size, None)
    for above, below in itertools.permutations(sizes, 2):
        example = "/".join(str(evidence[0][2].size[size]) for size in (above, below))
        hint = f"{output} is always {above}/{below} of the right result, such as {example}: "
        hint += "it is divided by the wrong size."
        yield Finding("ratio-of-sizes", hint), times(above, below)


def _numeric_repairs(output: str, evidence: list[tuple[Any, Any, Case]]) -> Iterator[tuple[Finding, Test]]:
    right = np.concatenate([expectation.value.ravel() for _, expectation, _ in evidence])
    yours = np.concatenate([np.ravel(actual) for actual, _, _ in evidence]).astype(float)
    if not right.size:
        return
    shift, factor = float(np.median(yours - right)), float(yours @ right / (right @ right))
    yield (
        Finding("off-by-constant", f"{output} is always off by {shift:+.4g}."),
        _after(_on_arrays(lambda a: a - shift)),
    )
    hint = f"{output} is always {factor:.4g} times the right result."
    yield Finding("off-by-factor", hint), _after(_on_arrays(lambda array: array / factor))
    hint = f"{output} has the right numbers in the wrong places. See the docstring for their order."
    yield Finding("reordered", hint), _on_same_shape(_in_order)
    if evidence[0][1].value.ndim > 1:
        hint = (
            f"Each {output}[i] is right up to an added constant, as logarithms are after normalising or rescaling "
            "along the way. The result is asked for unnormalised."
        )
        yield (
            Finding("normalised", hint),
            _on_same_shape(lambda array, close: replace(close, normalised=True).accepts(array)),
        )
    if (
        np.all(yours == yours.round())
        and np.mean(right != right.round()) > 0.5
        and np.corrcoef(yours, right)[0, 1] > 0.9
    ):
        hint = f"{output} holds only whole numbers, near the right ones. Look for a buffer with an integer dtype."
        yield Finding("truncated", hint), _is_truncated
    if sum(len(np.atleast_1d(expectation.value)) > 2 for _, expectation, _ in evidence) >= LEAST_EVIDENCE:
        for place, index in (("first", 0), ("last", -1)):
            hint = f"Only {output}[{index}] is wrong. Does a loop miss the {place} entry, or treat it differently?"
            yield Finding(f"{place}-entry-wrong", hint), _on_same_shape(_but_for(index))


def _on_same_shape(test: Callable[[np.ndarray, Close], bool]) -> Test:
    def guarded(actual: Any, expectation: Any, _: Case) -> bool:
        array = shaped(actual, expectation.value.shape)
        return array is not None and test(array, expectation)

    return guarded


def _in_order(array: np.ndarray, close: Close) -> bool:
    ranks = close.value.ravel().argsort().argsort()
    return close.accepts(np.sort(array, axis=None)[ranks].reshape(array.shape))


def _is_truncated(actual: Any, expectation: Any, case: Case) -> bool:
    return bool(expectation.error(actual) <= 2 * max(case.size.values(), default=1))


def _but_for(index: int) -> Callable[[np.ndarray, Close], bool]:
    def test(array: np.ndarray, close: Close) -> bool:
        patched = array.copy()
        if patched.ndim and len(patched):
            patched[index] = close.value[index]
        return close.accepts(patched)

    return test

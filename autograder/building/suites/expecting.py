"""Run a trusted solution in float64, and derive what a student's outputs must be."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from types import ModuleType
from typing import Any

import numpy as np

from autograder.authoring import Function, rounding
from autograder.authoring.assignment import Expectations
from autograder.building.drawing import stable_seed
from autograder.cases import codec
from autograder.cases.calls import GRADIENT_OF, OVERWRITTEN, Instance, Request, Target
from autograder.cases.expectations import Close, Each, Equal, Expectation, as_numbers
from autograder.engine.errors import UsageError
from autograder.engine.worker.calling import Caller


@contextlib.contextmanager
def precise_torch(needed: bool) -> Iterator[None]:
    """Set torch up for tiny calls in float64, and put it back afterwards."""
    if not needed:
        yield
        return
    import torch

    dtype, threads = torch.get_default_dtype(), torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_default_dtype(dtype)
        torch.set_num_threads(threads)


class Oracle:
    def __init__(self, function: Function, target: Target, module: ModuleType) -> None:
        self.function, self.target = function, target
        self.caller = Caller(module, target, double=True)

    def values(self, instance: Instance) -> Expectations:
        """The expectations for everything but gradients."""
        return self._expectations(instance, self._run(Request(instance, {})))

    def encoded_case(self, instance: Instance, with_gradients: bool) -> tuple[bytes, bytes]:
        """What the student's process is sent, and what it must send back."""
        expected, upstream = self.values(instance), {}
        if self.target.differentiable and with_gradients:
            generator = np.random.default_rng(stable_seed(codec.encode(instance)))
            closes = {name: close for name in self.target.outputs if isinstance(close := expected[name], Close)}
            upstream = {name: _upstream(close, generator) for name, close in closes.items()}
            expected = self._expectations(instance, self._run(Request(instance, upstream)))
        return codec.encode(Request(replace(instance, withheld={}), upstream)), codec.encode(expected)

    def _run(self, request: Request) -> dict[str, Any]:
        outputs, problems = self.caller(request)
        for name, problem in problems.items():
            raise UsageError(f"In the reference's {self.target.name}, {name} is {problem}.")
        if outputs[OVERWRITTEN]:
            raise UsageError(f"The reference's {self.target.name} changes {', '.join(outputs[OVERWRITTEN])}.")
        return outputs

    def _expectations(self, instance: Instance, outputs: dict[str, Any]) -> Expectations:
        rule = self.function.tolerance
        results = {name: outputs[name] for name in self.target.outputs}
        gradients = {name: value for name, value in outputs.items() if name.startswith(GRADIENT_OF)}
        if isinstance(rule, (int, float)):
            tolerance, relative = float(rule), True
        else:
            tolerance, relative = rule(instance) if rule else _default_tolerance(instance, results), False
        expected = {name: self._close(value, tolerance, relative) for name, value in results.items()}
        expected[OVERWRITTEN] = Equal([])
        # An error of d in a logarithm is a relative error of d in a marginal, and gradients are sums of marginals.
        # Terms may cancel within one gradient, so all of them share the scale of the largest.
        scale = max((np.abs(value).max(initial=1) for value in gradients.values()), default=1)
        expected |= {name: self._close(value, tolerance * float(scale), False) for name, value in gradients.items()}
        return self.function.expect(instance, expected) if self.function.expect else expected

    def _close(self, value: Any, tolerance: float, relative: bool) -> Expectation:
        if isinstance(value, dict):
            return Each({key: self._close(item, tolerance, relative) for key, item in value.items()})
        numbers = as_numbers(value)
        if numbers is None:
            return Equal(value)
        if not np.isfinite(numbers).all():
            raise UsageError(f"The reference's {self.target.name} gives NaN or infinity, which nothing could match.")
        is_whole = np.asarray(value).dtype.kind in "biu"
        scale = float(np.abs(numbers).max(initial=1e-9)) if relative else 1.0
        return Close(numbers, min(tolerance * scale, 0.25) if is_whole else tolerance * scale)


def _upstream(expectation: Close, generator: np.random.Generator) -> np.ndarray:
    """Random, since ones would be blind to errors in normalised outputs, and never near zero."""
    shape = expectation.value.shape
    weights = np.asarray(generator.uniform(0.5, 1.5, shape) * generator.choice([-1, 1], shape))
    if expectation.normalised:  # weights that sum to zero give the same gradient whatever constant is added
        weights = weights - weights.mean(tuple(range(1, weights.ndim)), keepdims=True)
    return weights


def _default_tolerance(instance: Instance, results: dict[str, Any]) -> float:
    def arrays(values: Any) -> list[np.ndarray]:
        return [array for array in map(as_numbers, values) if array is not None]

    given = [*instance.arguments.values(), *instance.weights.values()]
    inputs = [value for value in given if isinstance(value, np.ndarray) and value.dtype.kind == "f"]
    largest = max((np.abs(array).max(initial=0) for array in inputs + arrays(results.values())), default=1)
    return rounding(largest, sum(array.size for array in inputs))

"""Run a trusted solution in float64, and derive what a student's outputs must be."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from types import ModuleType
from typing import Any

import numpy as np

from autograder import authoring
from autograder.authoring import GRADIENT_OF, OVERWRITTEN, View, rounding
from autograder.building.blame import error_at
from autograder.building.suites.drawing import stable_seed
from autograder.cases import codec
from autograder.cases.calls import Instance, Recording, Request, StandIn, Target
from autograder.cases.expectations import KINDS, Close, Each, Equal, Expectation, Items, as_numbers, numbers_in
from autograder.cases.facets import Expected
from autograder.cases.nesting import leaves
from autograder.engine.messages import Reply
from autograder.engine.worker.calls.arrays import NotDefined
from autograder.engine.worker.calls.calling import Caller, Watch
from autograder.engine.worker.calls.stand_ins import standing_in


class Oracle:
    def __init__(
        self,
        function: authoring.Function,
        target: Target,
        modules: Mapping[str, ModuleType],
        stand_ins: tuple[StandIn, ...] = (),
    ) -> None:
        self.function, self.target, self.modules, self.stand_ins = function, target, modules, stand_ins
        self.caller = Caller(modules[target.file], target, double=True)

    def watch_for(self, recordings: list[Recording]) -> Watch:
        if not self.stand_ins:
            return contextlib.nullcontext
        return lambda call: standing_in(self.modules, self.stand_ins, recordings, call, set())

    def values(self, instance: Instance) -> Expected:
        """The expectations for everything but gradients."""
        return self._expected(instance, self._run(Request(instance)))

    def case(self, instance: Instance, with_gradients: bool, recordings: list[Recording]) -> tuple[Request, Expected]:
        """What the student's process is sent, and what it must send back."""
        request = Request(replace(instance, withheld={}), {}, recordings)
        expected = self._expected(instance, self._run(request))
        if self.target.differentiable and with_gradients:
            generator = np.random.default_rng(stable_seed(codec.encode(instance)))
            upstream = {name: _upstream(expected.values[name], generator) for name in self.target.outputs}
            request = replace(request, upstream={name: each for name, each in upstream.items() if each is not None})
            expected = self._expected(instance, self._run(request))
        return request, expected

    def as_a_student_would(self, request: Request) -> Reply:
        """In float32, on a new object and with other random numbers."""
        caller = Caller(self.modules[self.target.file], self.target, model_seed=1)
        return caller(request, seed=1, watch=self.watch_for(request.recordings))

    def refusal(self, problem: str) -> Exception:
        return error_at(self.function.line, f"the reference's {self.target.full_name} {problem}.")

    def _run(self, request: Request) -> Reply:
        try:
            reply = self.caller(request, watch=self.watch_for(request.recordings))
        except NotDefined as error:
            raise self.refusal(f"does not fit its instances. A student would read: {error}") from error
        for name, problem in reply.problems.items():
            raise self.refusal(f"has a result {name} that is {problem}")
        if reply.backward_error:
            raise self.refusal(f"cannot be differentiated ({reply.backward_error})")
        if reply.overwritten:
            raise self.refusal(
                f"changes {', '.join(reply.overwritten)}. An attribute that it should update goes in state="
            )
        return reply

    def _expected(self, instance: Instance, reply: Reply) -> Expected:
        rule = self.function.tolerance
        if isinstance(rule, (int, float)):
            tolerance, relative = float(rule), True
        else:
            tolerance, relative = rule(instance) if rule else _default_tolerance(instance, reply.values), False
        values = {name: self._close(value, tolerance, relative) for name, value in reply.values.items()}
        # An error of d in a logarithm is a relative error of d in a marginal, and gradients are sums of marginals.
        # Terms may cancel within one gradient, so all of them share the scale of the largest.
        scale = float(np.abs(numbers_in(reply.gradients)).max(initial=1))
        gradients = {name: self._close(value, tolerance * scale, False) for name, value in reply.gradients.items()}
        expected = Expected(values, gradients)
        return self._amended(instance, expected) if self.function.expect else expected

    def _amended(self, instance: Instance, expected: Expected) -> Expected:
        assert self.function.expect
        gradients = {GRADIENT_OF + name: name for name in expected.gradients}
        given = expected.values | {label: expected.gradients[name] for label, name in gradients.items()}
        amended = Expected({})
        for key, expectation in self.function.expect(instance, given).items():
            if type(expectation) not in KINDS:
                raise error_at(
                    self.function.line, f"expect gives {expectation!r} for {key}, which is no built-in kind."
                )
            if key in expected.values:
                amended.values[key] = expectation
            elif key in gradients:
                amended.gradients[gradients[key]] = expectation
            elif isinstance(key, View) and key.output in expected.values:
                amended.views[key.output, key.title] = expectation
            elif key != OVERWRITTEN:
                raise error_at(self.function.line, f"expect gives {key!r}, which is no output, gradient or View.")
        return replace(amended, values=expected.values | amended.values)

    def _close(self, value: Any, tolerance: float, relative: bool) -> Expectation:
        if isinstance(value, dict):
            return Each({key: self._close(item, tolerance, relative) for key, item in value.items()})
        numbers = as_numbers(value)
        if numbers is None:
            has_reals = any(isinstance(leaf, (float, np.ndarray)) for _, leaf in leaves(value))
            return Items([self._close(item, tolerance, relative) for item in value]) if has_reals else Equal(value)
        if not np.isfinite(numbers).all():
            raise self.refusal("gives NaN or infinity, which nothing could match")
        is_whole = np.asarray(value).dtype.kind in "biu"
        allowed = tolerance * float(np.abs(numbers).max(initial=1e-9)) if relative else tolerance
        return Close(numbers, min(allowed, 0.25) if is_whole else allowed)


def _upstream(expectation: Expectation, generator: np.random.Generator) -> Any:
    """Random, since ones would be blind to errors in normalised outputs, and never near zero."""
    if isinstance(expectation, Each):
        return {key: _upstream(entry, generator) for key, entry in expectation.entries.items()}
    if isinstance(expectation, Items):
        return [_upstream(item, generator) for item in expectation.items]
    if not isinstance(expectation, Close):
        return None
    shape = expectation.value.shape
    weights = np.asarray(generator.uniform(0.5, 1.5, shape) * generator.choice([-1, 1], shape))
    if expectation.normalised:  # weights that sum to zero give the same gradient whatever constant is added
        weights = weights - weights.mean(tuple(range(1, weights.ndim)), keepdims=True)
    return weights


def _default_tolerance(instance: Instance, results: dict[str, Any]) -> float:
    given = leaves([instance.arguments, instance.weights, instance.constructor])
    inputs = numbers_in([leaf for _, leaf in given if isinstance(leaf, np.ndarray) and leaf.dtype.kind == "f"])
    largest = max(np.abs(inputs).max(initial=0), np.abs(numbers_in(results)).max(initial=0))
    return rounding(largest, inputs.size)

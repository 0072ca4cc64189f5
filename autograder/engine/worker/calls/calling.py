"""Make one call of a graded function, and collect its outputs."""

import contextlib
import functools
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from types import FrameType, ModuleType
from typing import Any

from autograder.cases.calls import BACKWARD, OVERWRITTEN, Instance, Request, Target
from autograder.engine.worker.arrays import NotDefined, NumPyCall
from autograder.engine.worker.plain import Unusable, plain, sort_of


class Caller:
    def __init__(self, module: ModuleType | None, target: Target, double: bool = False) -> None:
        """With `double`, tensors are in float64: that is how the reference gives expected values."""
        self.module, self.target = module, target
        self.models: dict[tuple[Any, ...], tuple[Any, object]] = {}  # by constructor arguments, each with its state
        self.new_call: Callable[..., NumPyCall] = NumPyCall
        if target.tensors:
            from autograder.engine.worker.tensors import TorchCall

            self.new_call = functools.partial(TorchCall, double=double)

    def prepare(self, instance: Instance, one_model: bool = False) -> tuple[Callable[..., Any], NumPyCall]:
        class_name, _, name = self.target.name.rpartition(".")
        build = functools.partial(self._model, class_name, instance.constructor, one_model) if class_name else None
        call = self.new_call(instance, self.target, build)
        return self._find(call.model if class_name else self.module, name, self.target.name), call

    def __call__(self, request: Request, one_model: bool = False) -> tuple[dict[str, Any], dict[str, str]]:
        """The outputs by name, and for those that could not be had, why not."""
        function, call = self.prepare(request.instance, one_model)
        result = call.run(function)
        outputs: dict[str, Any] = {OVERWRITTEN: call.overwritten()}
        if outputs[OVERWRITTEN]:
            self.models.clear()
        names = self.target.outputs
        if len(names) > 1 and not _has_length(result, len(names)):
            problem = f"missing: the function returned {sort_of(result)}, not ({', '.join(names)})"
            return outputs, dict.fromkeys(names, problem)
        results = dict(zip(names, result if len(names) > 1 else [result]))
        problems = {}
        for name, value in results.items():
            try:
                outputs[name] = plain(value)
            except Unusable as error:
                problems[name] = str(error)
        if request.upstream:
            try:
                outputs.update(call.gradients(results, request.upstream))
            except Exception as error:  # the values may still be right
                problems[BACKWARD] = f"{type(error).__name__}: {error}"[:1000]
        return outputs, problems

    def values(self, instance: Instance) -> dict[str, Any]:
        """Just the results, of code that is trusted to return them in good form."""
        function, call = self.prepare(instance)
        result = call.run(function)
        return dict(zip(self.target.outputs, map(plain, result if len(self.target.outputs) > 1 else [result])))

    def _model(self, class_name: str, arguments: tuple[Any, ...], one_model: bool) -> Any:
        """Building a model costs more than most calls, so one is reused while it looks as good as new.

        With `one_model` it is reused regardless, which makes leftover state cost the points of those cases alone.
        """
        model, state = self.models.get(arguments, (None, None))
        if model is None or (not one_model and state != _state(model)):
            model = self._find(self.module, class_name, class_name)(*arguments)
            self.models[arguments] = model, _state(model)
        return model

    def _find(self, owner: Any, name: str, full_name: str) -> Callable[..., Any]:
        found = getattr(owner, name, None)
        if not callable(found):
            raise NotDefined(f"{self.target.file} does not define {full_name}")
        return found


def _state(model: Any) -> object:
    return [
        (name, id(value), len(value) if isinstance(value, (list, dict, set)) else getattr(value, "_version", None))
        for name, value in vars(model).items()
    ]


def _has_length(result: Any, length: int) -> bool:
    return (isinstance(result, (tuple, list)) and len(result) == length) or getattr(result, "shape", None) == (length,)


@contextlib.contextmanager
def tracing(modules: Iterable[Any], names: tuple[str, ...], called: set[str]) -> Iterator[None]:
    """Add to `called` those of the named functions that run in this context."""
    by_code = {}
    for name in names:
        for module in modules:
            with contextlib.suppress(AttributeError):
                by_code[inspect.unwrap(functools.reduce(getattr, name.split("."), module)).__code__] = name

    def notice(frame: FrameType, event: str, _: Any) -> None:
        if event == "call" and frame.f_code in by_code:
            called.add(by_code[frame.f_code])

    sys.setprofile(notice if names else None)
    try:
        yield
    finally:
        sys.setprofile(None)

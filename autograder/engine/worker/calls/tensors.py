"""Calls whose arguments are torch tensors, with gradients."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from autograder.cases.calls import GRADIENT_OF, Instance, Target
from autograder.engine.worker.arrays import NotDefined, NumPyCall


class TorchCall(NumPyCall):
    def __init__(self, instance: Instance, target: Target, build: Callable[[], Any] | None, double: bool) -> None:
        # Whatever earlier student code did to these switches must not reach this call.
        self.dtype = torch.float64 if double else torch.float32
        torch.set_default_dtype(self.dtype)
        torch.set_grad_enabled(True)
        torch.set_anomaly_enabled(False)
        torch.default_generator.manual_seed(0)
        self.leaves: dict[str, torch.Tensor] = {}
        super().__init__(instance, target, build)
        if build:
            self._load_weights()

    def argument(self, name: str, value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return super().argument(name, value)
        tensor = self._tensor(value)
        if not tensor.is_floating_point():
            return tensor
        self.leaves[name] = tensor.requires_grad_()
        return tensor.clone()  # like a layer's output, and unlike a leaf, this can be overwritten

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        tensor = torch.from_numpy(array.copy())
        return tensor.to(self.dtype) if array.dtype.kind == "f" else tensor

    def _load_weights(self) -> None:
        for name, array in self.instance.weights.items():
            parameter = self._parameter(name)
            if not isinstance(parameter, torch.Tensor) or parameter.shape != array.shape:
                wanted = f"a parameter {name} of shape {list(array.shape)}"
                raise NotDefined(f"{type(self.model).__name__} lacks {wanted}: keep __init__ as the template has it")
            parameter.detach().numpy()[...] = array
            self.leaves[name] = parameter
        for name in self.target.zero_state:
            _drop_initial_state(getattr(self.model, name, None))

    def _parameter(self, name: str) -> Any:
        return functools.reduce(lambda owner, part: getattr(owner, part, None), name.split("."), self.model)

    def run(self, function: Callable[..., Any]) -> Any:
        try:
            return super().run(function)
        except RuntimeError as error:
            if self.target.differentiable or "requires grad" not in str(error):
                raise
        with torch.no_grad():  # code that needs no gradient may count on this, by calling .numpy() for example
            return super().run(function)

    def gradients(self, results: dict[str, Any], upstream: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        torch.set_grad_enabled(True)
        terms = [
            (results[name].reshape(weights.shape) * self._tensor(weights)).sum()
            for name, weights in upstream.items()
            if isinstance(results[name], torch.Tensor)
            and results[name].requires_grad
            and results[name].numel() == weights.size
        ]
        trainable = {name: leaf for name, leaf in self.leaves.items() if leaf.requires_grad and terms}
        found: dict[str, Any] = {}
        if trainable:  # a scalar, because an upstream gradient would make autograd import sympy
            total = sum(terms[1:], terms[0])
            found = dict(zip(trainable, torch.autograd.grad(total, list(trainable.values()), allow_unused=True)))
        return {
            GRADIENT_OF + name: np.zeros(leaf.shape) if found.get(name) is None else _dense(found[name])
            for name, leaf in self.leaves.items()
        }

    def overwritten(self) -> list[str]:
        weights = [name for name, array in self.instance.weights.items() if self.changed(self._parameter(name), array)]
        return super().overwritten() + weights

    def changed(self, value: Any, original: Any) -> bool:
        if not isinstance(value, torch.Tensor):
            return super().changed(value, original)
        array = value.numpy(force=True).astype(original.dtype, copy=False)
        return array.shape != original.shape or array.tobytes() != original.tobytes()


def _dense(gradient: torch.Tensor) -> np.ndarray:
    return gradient.to_dense().numpy(force=True)  # an embedding may have been made sparse


def _drop_initial_state(layer: Any) -> None:
    """The course's own template starts its LSTM from random numbers, which no expected value could match."""
    if isinstance(layer, torch.nn.RNNBase) and "forward" not in vars(layer):
        forward = layer.forward
        vars(layer)["forward"] = lambda input, hx=None: forward(input)


def warm_up() -> None:
    """Set torch up for many tiny calls, and pay for its first call once and not in each fork."""
    torch.set_num_threads(1)
    torch._C._set_mkldnn_enabled(False)  # oneDNN compiles a kernel for each new shape, which dwarfs a tiny LSTM
    layer = torch.nn.LSTM(2, 2, bidirectional=True)
    torch.autograd.grad(layer(torch.ones(2, 1, 2))[0].logsumexp(0).sum(), list(layer.parameters()))

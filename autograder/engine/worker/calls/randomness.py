"""Code that draws random numbers gets the same ones in every grading, and other ones on every case."""

import os
import random
import sys
from typing import Any

import numpy as np
import numpy.random  # it takes entropy as it is imported, which must not count as a draw

_entropy = random.Random(0)  # stands in for the operating system's
_last_seed = 0
_has_own_generator = False
unused_shapes: list[Any] = []  # since the last `seed`, of the initial states that recurrent layers were not given


def seed(number: int) -> None:
    global _last_seed
    _last_seed = number
    unused_shapes.clear()
    _entropy.seed(number + 1)
    random.seed(number)
    np.random.seed(number)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(number)


def was_used() -> bool:
    """Whether anything that matters was drawn since the last `seed`, or could have been from an unseeded generator."""
    after, unused = _next_draws(), list(unused_shapes)
    return _has_own_generator or after not in (_draws_after([]), _draws_after(unused))


def _draws_after(shapes: list[Any]) -> list[float]:
    seed(_last_seed)
    for shape in shapes:
        sys.modules["torch"].randn(shape)
    return _next_draws()


def _next_draws() -> list[float]:
    draws = [random.random(), np.random.random()]
    if torch := sys.modules.get("torch"):
        draws.append(torch.rand(()).item())
    return draws


def replace_entropy() -> None:
    """For the rest of this process, generators that are given no seed follow from `seed` too."""

    def bits(count: int) -> int:
        global _has_own_generator
        _has_own_generator = True
        return _entropy.getrandbits(count)

    def seed_python(generator: random.Random, a: Any = None, version: int = 2) -> None:
        ordinary_seed(generator, bits(64) if a is None else a, version)

    ordinary_seed = random.Random.seed
    random.Random.seed = seed_python  # type: ignore[method-assign, assignment]
    random.seed = random._inst.seed
    os.urandom = random._urandom = lambda size: bits(8 * size).to_bytes(size, "big")  # type: ignore[attr-defined]
    if torch := sys.modules.get("torch"):
        vars(torch)["seed"] = vars(torch.random)["seed"] = lambda: torch.manual_seed(bits(63)).initial_seed()
    seed(0)

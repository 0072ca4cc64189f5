"""Strategies for the numbers in an instance, and the tolerance that float32 calls for."""

import math
from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

Arrays = Callable[..., np.ndarray]  # from a shape to a float32 array

SAFETY = 8


def rounding(magnitude: float, steps: int) -> float:
    """How far a right float32 result may be off, after so many steps on numbers of this size.

    Each step rounds by up to eps times the magnitude, and the errors add up like a random walk.
    """
    return SAFETY * float(np.finfo(np.float32).eps) * max(1.0, float(magnitude)) * math.sqrt(max(1, steps))


def generators() -> st.SearchStrategy[np.random.Generator]:
    """For arrays too large to draw number by number."""
    return st.binary(min_size=16, max_size=16).map(lambda seed: np.random.default_rng(list(seed)))


def normal_numbers(draw: st.DrawFn, scale: float = 1.0) -> Arrays:
    """Inside a composite strategy, a source of Gaussian arrays: `numbers(2, 3)`."""
    generator = draw(generators())
    return lambda *shape: generator.normal(0, scale, shape).astype(np.float32)


def whole_numbers(draw: st.DrawFn) -> Arrays:
    """The same for whole numbers from -2 to 2, which a student can follow by hand and Hypothesis can shrink."""

    def numbers(*shape: int) -> np.ndarray:
        # One string is one choice to Hypothesis, and shrinks many times faster than a number for each entry.
        digits = draw(st.text("01234", min_size=math.prod(shape), max_size=math.prod(shape)))
        return np.array([(0, 1, -1, 2, -2)[int(digit)] for digit in digits], np.float32).reshape(shape)

    return numbers


def offsets(generator: np.random.Generator, signs: tuple[int, ...], *shape: int) -> np.ndarray:
    """Constants that overflow exp. Unlike a large spread, they leave max and logsumexp easy to tell apart."""
    return np.asarray(generator.integers(110, 400, shape) * generator.choice(signs, shape), np.float32)

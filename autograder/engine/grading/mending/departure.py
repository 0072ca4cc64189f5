"""Find the first number that no right solution computes, and that never leads back to one that does."""

from typing import NamedTuple

import numpy as np

from autograder.engine.messages import Computation, Place, Traced

_TOLERANCE = 3e-5  # float32, after some steps


class Departure(NamedTuple):
    place: Place
    is_sure: bool  # an expression that has also made right numbers may just have been given wrong ones


def departure(traced: Traced, familiar: np.ndarray) -> Departure | None:
    """`familiar` holds, in order, the numbers that right solutions compute on the traced case."""
    steps = traced.computations
    if not familiar.size or any(not 0 <= source < index for index, step in enumerate(steps) for source in step.sources):
        return None
    is_familiar = [_is_familiar(step, familiar) for step in steps]
    vindicated = _ancestors(steps, [index for index in range(len(steps)) if is_familiar[index]])
    # An expression that once led back through strange numbers is a detour, such as the exp in a log-sum-exp.
    detours = {steps[index].expression for index in vindicated if not is_familiar[index]}
    once_right = {step.expression for step, is_right in zip(steps, is_familiar) if is_right}
    results = [index for index in traced.results_from if 0 <= index < len(steps)]
    for index in sorted(_ancestors(steps, results)):
        if index not in vindicated and steps[index].expression not in detours:
            return Departure(steps[index].place, steps[index].expression not in once_right)
    return None


def _is_familiar(step: Computation, familiar: np.ndarray) -> bool:
    numbers = np.array(step.numbers)
    above = np.searchsorted(familiar, numbers).clip(0, len(familiar) - 1)
    distances = np.minimum(abs(familiar[above] - numbers), abs(familiar[(above - 1).clip(0)] - numbers))
    return bool(numbers.size) and np.mean(distances <= _TOLERANCE * np.maximum(abs(numbers), 0.1)) > 0.7


def _ancestors(steps: list[Computation], starts: list[int]) -> set[int]:
    """With the starts themselves."""
    found = set(starts)
    for index in reversed(range(len(steps))):
        if index in found:
            found.update(steps[index].sources)
    return found

"""How many of a call's numbers are right, among those that nobody could guess."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from autograder.cases.expectations import Close, Each, Expectation, shaped
from autograder.cases.suite import Case

_SMALL_DENOMINATORS = 840  # the least common multiple of 1 to 8


class Count(NamedTuple):
    right: int
    total: int

    @property
    def share(self) -> float:
        return self.right / max(1, self.total)


def right_numbers(case: Case, values: dict[str, Any]) -> Count:
    right = total = 0
    for close, actual in _arrays(Each(case.expected.values), values):
        is_telling = _is_unguessable(close)
        total += int(is_telling.sum())
        if (array := shaped(actual, close.value.shape)) is not None:
            right += int((is_telling & (np.abs(array - close.value) <= close.tolerance)).sum())
    return Count(right, total)


def _arrays(expectation: Expectation, actual: Any) -> Iterator[tuple[Close, Any]]:
    if isinstance(expectation, Close):
        yield expectation, actual
    elif isinstance(expectation, Each):
        for key, entry in expectation.entries.items():
            yield from _arrays(entry, actual.get(key) if isinstance(actual, dict) else None)


def _is_unguessable(close: Close) -> np.ndarray:
    """Neither a simple fraction, nor so small that zero would do."""
    scaled = _SMALL_DENOMINATORS * close.value
    return (np.abs(scaled - scaled.round()) > 1e-6) & (np.abs(close.value) > 10 * close.tolerance)

"""What counts as a right output. Each kind is data and a comparison; none of them can compute an answer."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from autograder.cases.display import describe, show


def as_numbers(value: Any) -> np.ndarray | None:
    """The value as a float64 array, or None if it is not a rectangle of real numbers."""
    try:
        array = np.asarray(value)
    except (ValueError, OverflowError):
        return None
    return array.astype(np.float64, copy=False) if array.dtype.kind in "biuf" else None


def is_finite(value: Any) -> bool:
    """Whether there is no NaN or infinity in an array, or in a dict of them."""
    if isinstance(value, dict):
        return all(map(is_finite, value.values()))
    numbers = as_numbers(value)
    return numbers is None or bool(np.isfinite(numbers).all())


def shaped(value: Any, shape: tuple[int, ...]) -> np.ndarray | None:
    """The value as an array of exactly this shape, or None. A scalar is anything with one element."""
    array = as_numbers(value)
    if array is not None and shape == () and array.size == 1:
        return array.reshape(())
    return array if array is not None and array.shape == shape else None


class Expectation:
    shape: tuple[int, ...] | None = None  # of the output, if it is an array
    complaint = "is wrong"

    def accepts(self, actual: Any) -> bool:
        raise NotImplementedError

    def contrast(self, actual: Any) -> str:
        """What was expected beside what came, for an output that was not accepted."""
        raise NotImplementedError

    def strain(self, actual: Any) -> float | None:
        """The error as a multiple of what is allowed, where that can be said."""
        return None

    def resembles(self, actual: Any, other: Any) -> bool:
        """Whether two outputs are the same but for rounding: a student's, and a known mistake's."""
        numbers = as_numbers(other)
        if numbers is None:
            return Equal(other).accepts(actual)
        return Close(numbers, 5e-3 * float(np.abs(numbers).max(initial=0))).accepts(actual)


@dataclass
class Close(Expectation):
    """Numbers within a tolerance of `value`. NaN is never close."""

    value: np.ndarray
    tolerance: float
    row: int | None = None  # compare only this entry of the first axis
    normalised: bool = False  # compare logarithms up to a constant in each entry of the first axis

    def __post_init__(self) -> None:
        self.value = np.asarray(self.value, np.float64)
        self.shape = self.value.shape

    def compared(self, array: np.ndarray) -> np.ndarray:
        if self.normalised and array.size:
            rows = array.reshape(len(array), -1)
            array = (rows - np.logaddexp.reduce(rows, axis=1, keepdims=True)).reshape(array.shape)
        return array if self.row is None else array[self.row]

    def error(self, actual: Any) -> float:
        """The largest difference; infinite for NaN or a wrong shape."""
        array = shaped(actual, self.value.shape)
        if array is None:
            return np.inf
        error = float(np.abs(self.compared(array) - self.compared(self.value)).max(initial=0))
        return np.inf if error != error else error

    def accepts(self, actual: Any) -> bool:
        return self.error(actual) <= self.tolerance

    def strain(self, actual: Any) -> float | None:
        return self.error(actual) / self.tolerance

    def resembles(self, actual: Any, other: Any) -> bool:
        numbers = shaped(other, self.value.shape)
        if numbers is None:
            return super().resembles(actual, other)
        growth = np.abs(numbers).max(initial=1) / np.abs(self.value).max(initial=1)  # larger numbers round more
        return replace(self, value=numbers, tolerance=self.tolerance * max(1.0, growth)).accepts(actual)

    def contrast(self, actual: Any) -> str:
        array = shaped(actual, self.value.shape)
        if array is None:
            return _beside(f"shape {list(self.value.shape)}: ", self.value, actual, f"{describe(actual)}: ")
        expected, yours = self.compared(self.value), self.compared(array)
        worst = np.unravel_index(np.argmax(np.nan_to_num(np.abs(yours - expected), nan=np.inf)), expected.shape)
        view = "(both are shown after a log-softmax, since a constant may be added)\n" * self.normalised
        place = f"at {[int(index) for index in worst]}: " if expected.size > 1 else ""
        return (
            f"{_beside('', expected, yours)}\n{view}"
            f"{place}{yours[worst]:.7g} should be {expected[worst]:.7g}, give or take {self.tolerance:.1g}"
        )


@dataclass
class Equal(Expectation):
    """Exactly this value. A list stands for a tuple, and a list without repeats for a set."""

    value: Any

    def accepts(self, actual: Any) -> bool:
        def same(expected: Any, given: Any) -> bool:
            given = given.tolist() if isinstance(given, np.ndarray) else given
            if isinstance(expected, dict):
                return isinstance(given, dict) and Each({k: Equal(v) for k, v in expected.items()}).accepts(given)
            if not isinstance(expected, (list, tuple, set, frozenset)):
                return not isinstance(given, (list, tuple, dict)) and bool(expected == given)
            if not isinstance(given, (list, tuple, frozenset)) or len(given) != len(expected):
                return False
            if isinstance(expected, (set, frozenset)):
                return all(any(same(member, item) for item in given) for member in expected)
            return not isinstance(given, frozenset) and all(map(same, expected, given))

        return same(self.value, actual)

    def contrast(self, actual: Any) -> str:
        return _beside("", self.value, actual)


@dataclass
class Each(Expectation):
    """A dict with exactly these keys, and an expectation for each."""

    entries: dict[Any, Expectation]

    def _has_keys(self, actual: Any) -> bool:
        return isinstance(actual, dict) and actual.keys() == self.entries.keys()

    def accepts(self, actual: Any) -> bool:
        return self._has_keys(actual) and all(entry.accepts(actual[key]) for key, entry in self.entries.items())

    def strain(self, actual: Any) -> float | None:
        strains = [entry.strain(actual[key]) for key, entry in self.entries.items() if self._has_keys(actual)]
        return max((strain for strain in strains if strain is not None), default=None)

    def resembles(self, actual: Any, other: Any) -> bool:
        if not (isinstance(actual, dict) and isinstance(other, dict) and actual.keys() == other.keys()):
            return False
        return all(self.entries.get(key, Expectation()).resembles(actual[key], other[key]) for key in other)

    def contrast(self, actual: Any) -> str:
        if not self._has_keys(actual):
            yours = list(actual) if isinstance(actual, dict) else actual
            label = "the keys " if isinstance(actual, dict) else f"{describe(actual)}: "
            return _beside("a dict with the keys ", list(self.entries), yours, label)
        key = next(key for key, entry in self.entries.items() if not entry.accepts(actual[key]))
        return f"under the key {key!r}:\n{self.entries[key].contrast(actual[key])}"


@dataclass
class Walks(Expectation):
    """Any of several right sequences, stored as the moves that stay on one of them.

    Each sequence starts in state 0, and `moves[state][item]` is the state after that item. With several `columns`
    the output is an array with one sequence in each column.
    """

    columns: list[list[dict[Any, int]]]
    example: Any

    def __post_init__(self) -> None:
        self.shape = self.example.shape if isinstance(self.example, np.ndarray) else None

    def accepts(self, actual: Any) -> bool:
        if self.shape is not None:
            array = shaped(actual, self.shape)
            sequences = [] if array is None else array.reshape(len(array), -1).T.tolist()
        else:
            actual = actual.tolist() if isinstance(actual, np.ndarray) else actual
            sequences = [actual] if isinstance(actual, (list, tuple)) and len(actual) == len(self.example) else []
        return bool(sequences) and all(map(self._follows, self.columns, sequences))

    @staticmethod
    def _follows(moves: list[dict[Any, int]], sequence: list[Any]) -> bool:
        state = 0
        for item in sequence:
            if not isinstance(item, (int, float, str)) or item not in moves[state]:
                return False
            state = moves[state][item]
        return True

    def contrast(self, actual: Any) -> str:
        wrong_shape = self.shape is not None and shaped(actual, self.shape) is None
        labels = (f"shape {list(self.shape or ())}: ", f"{describe(actual)}: ") if wrong_shape else ("", "")
        return _beside(labels[0], self.example, actual, labels[1]) + "\n(any answer that ties with this one is right)"


@dataclass
class Fits(Expectation):
    """Coefficients b for which |y - X b|^2 + penalty |b|_1 + constant is at most a bound, whichever they are."""

    X: np.ndarray | None  # None is the identity
    y: np.ndarray
    penalty: float
    at_most: float
    quantity: str  # what to call that sum in feedback
    constant: float = 0.0

    def __post_init__(self) -> None:
        self.shape = self.y.shape if self.X is None else self.X.shape[1:]
        self.complaint = f"gives too high a value of the {self.quantity}"

    def _cost(self, actual: Any) -> float:
        b = shaped(actual, self.shape or ())
        if b is None:
            return np.nan
        residuals = self.y - (b if self.X is None else self.X @ b)
        return float(residuals @ residuals + self.penalty * np.abs(b).sum() + self.constant)

    def accepts(self, actual: Any) -> bool:
        return self._cost(actual) <= self.at_most

    def strain(self, actual: Any) -> float | None:
        return self._cost(actual) / self.at_most

    def contrast(self, actual: Any) -> str:
        return (
            f"expected  shape {list(self.shape or ())}, with {self.quantity} at most {self.at_most:.6g}\n"
            f"yours     {describe(actual)}, with {self.quantity} {self._cost(actual):.6g}\n"
            + show(actual, "          ")
        )


@dataclass
class Optimal(Expectation):
    """An array x that meets the optimality conditions of x'Ax / 2 - b'x + sum(penalty |x|), with x flattened."""

    A: np.ndarray
    b: np.ndarray
    penalty: np.ndarray
    tolerance: float
    example: np.ndarray

    def __post_init__(self) -> None:
        self.shape = self.example.shape

    def _violation(self, actual: Any) -> float:
        x = shaped(actual, self.example.shape)
        if x is None:
            return np.nan
        # The subgradient conditions in a form that forgives an entry of 1e-9 in place of an exact zero.
        return float(np.abs(self.A @ x.ravel() - self.b + self._pull(x.ravel())).max())

    def _pull(self, x: np.ndarray) -> np.ndarray:
        return np.clip(x - (self.A @ x - self.b), -self.penalty, self.penalty)

    def accepts(self, actual: Any) -> bool:
        return self._violation(actual) <= self.tolerance

    def strain(self, actual: Any) -> float | None:
        return self._violation(actual) / self.tolerance

    def contrast(self, actual: Any) -> str:
        return (
            f"{_beside('', self.example, actual)}\n"
            f"the optimality conditions are off by {self._violation(actual):.2g}, and {self.tolerance:.1g} is allowed"
        )


KINDS = (Close, Equal, Each, Walks, Fits, Optimal)


def _beside(label: str, expected: Any, actual: Any, actual_label: str = "") -> str:
    return f"{show(expected, 'expected  ' + label)}\n{show(actual, 'yours     ' + actual_label)}"

"""What the tracer notes of a value, whether it is torch's, NumPy's or plain Python's."""

import enum
import itertools
import numbers
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

MAX_NUMBERS = 400  # a larger array is not followed
_MAX_ITEMS = 60


class Sort(enum.Enum):
    TRUTH = enum.auto()
    WHOLE = enum.auto()  # also an array of one whole number, which serves as an index
    REAL = enum.auto()  # also an array of one real number
    INDICES = enum.auto()  # an array of whole numbers or truth values
    ARRAY = enum.auto()
    SEQUENCE = enum.auto()
    SET = enum.auto()
    DICT = enum.auto()
    TEXT = enum.auto()
    FUNCTION = enum.auto()
    OTHER = enum.auto()


class Seen(NamedTuple):
    sort: Sort
    shape: tuple[int, ...] = ()
    is_torch: bool = False
    kind: type = object


_PLAIN_SORTS: list[tuple[Any, Sort]] = [
    ((bool, np.bool_), Sort.TRUTH),
    (numbers.Integral, Sort.WHOLE),
    (numbers.Real, Sort.REAL),
    (str, Sort.TEXT),
    ((list, tuple, range, reversed, zip, enumerate, type(reversed([])), type(reversed(range(0)))), Sort.SEQUENCE),
    ((set, frozenset), Sort.SET),
    (dict, Sort.DICT),
]


def is_tensor(value: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def is_real_array(value: Any) -> bool:
    return value.is_floating_point() if is_tensor(value) else isinstance(value, np.ndarray) and value.dtype.kind == "f"


def seen(value: Any) -> Seen:
    if is_tensor(value) or isinstance(value, np.ndarray):
        many, one = (Sort.ARRAY, Sort.REAL) if is_real_array(value) else (Sort.INDICES, Sort.WHOLE)
        return Seen(many if value.ndim else one, tuple(value.shape), is_tensor(value))
    for kinds, sort in _PLAIN_SORTS:
        if isinstance(value, kinds):
            return Seen(sort, (len(value),) if isinstance(value, (list, tuple)) else (), kind=type(value))
    return Seen(Sort.FUNCTION if callable(value) else Sort.OTHER, kind=type(value))


def reals_in(value: Any, depth: int = 2) -> Iterator[Any]:
    """The real numbers and arrays that it is or holds."""
    if isinstance(value, (float, np.floating)) or is_real_array(value):
        yield value
    elif depth and isinstance(value, (list, tuple, dict)):
        for item in itertools.islice(value.values() if isinstance(value, dict) else value, _MAX_ITEMS):
            yield from reals_in(item, depth - 1)


def numbers_of(reals: list[Any]) -> list[float]:
    """Rounded to float32, so that a change of dtype makes no new number."""
    found: list[float] = []
    for real in reals:
        array = real.detach().double().numpy() if is_tensor(real) else np.asarray(real)
        if array.size <= MAX_NUMBERS:
            with np.errstate(all="ignore"):
                found += array.astype(np.float32).ravel().tolist()
    return found


def fingerprint(value: Any) -> object:
    """Changes when a container or an array is written to."""
    if isinstance(value, (list, dict, set)):
        return len(value)
    if isinstance(value, np.ndarray):
        return value.tobytes() if value.size <= MAX_NUMBERS else None
    return value._version if is_tensor(value) else None

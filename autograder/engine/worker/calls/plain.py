"""Whatever a student's function returns, as plain data of a bounded size."""

import math
import numbers
import sys
from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np

from autograder.cases.codec import DTYPES

TOO_LARGE = "far larger than the result that is asked for"
MAX_NUMBERS = 2_000_000
_COST_OF_AN_OBJECT = 20  # in numbers
_COST_OF_AN_EMPTY_ROW = 200


class Unusable(Exception):
    """The value is not plain data. The message says what it is."""


def sort_of(value: Any) -> str:
    length = f" of length {len(value)}" if isinstance(value, (tuple, list)) else ""
    return "None" if value is None else f"a {type(value).__name__}{length}"


def plain(result: Any) -> Any:
    """Numbers, strings, arrays, and lists, tuples, sets and dicts of them."""
    torch = sys.modules.get("torch")
    room = MAX_NUMBERS

    def convert(value: Any) -> Any:
        nonlocal room
        is_tensor = torch is not None and isinstance(value, torch.Tensor)
        shape = value.shape if is_tensor or isinstance(value, np.ndarray) else ()
        extent = math.prod(max(1, side) for side in shape)
        room -= _COST_OF_AN_OBJECT + (extent if all(shape) else extent * _COST_OF_AN_EMPTY_ROW)
        if room < 0 or (isinstance(value, int) and abs(value) > sys.float_info.max):
            raise Unusable(TOO_LARGE)
        if is_tensor:  # NumPy has no bfloat16
            value = (value.float() if value.is_floating_point() and value.itemsize < 4 else value).numpy(force=True)
        if isinstance(value, (np.ndarray, np.generic)):
            if value.dtype.kind not in "biuf":
                return convert(value.tolist())
            if value.ndim:
                return np.array(value) if value.dtype.str in DTYPES else value.astype(np.float64)
            return float(value) if value.dtype.kind == "f" else int(value)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return str(value[:1000])
        if isinstance(value, numbers.Real):
            return int(value) if isinstance(value, numbers.Integral) else float(value)
        if isinstance(value, Mapping):
            return {convert(key): convert(item) for key, item in value.items()}
        if isinstance(value, Set):
            return frozenset(map(convert, value))
        if isinstance(value, tuple):
            return tuple(map(convert, value))
        if isinstance(value, Sequence):
            return list(map(convert, value))
        raise Unusable(f"{sort_of(value)}, which is not numbers or plain data")

    try:
        return convert(result)
    except (RecursionError, RuntimeError, TypeError) as error:
        raise Unusable(f"{sort_of(result)} that cannot be read as numbers or plain data") from error

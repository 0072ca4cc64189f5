"""Plain data to bytes and back: a JSON outline followed by the raw arrays.

Decoding runs no code, so it is safe on what a student's process sends. It is also some twenty times as fast as
one .npy for each array, which matters at thousands of small arrays a submission.
"""

import dataclasses
import enum
import functools
import json
import math
from collections.abc import Callable, Mapping
from typing import Any, BinaryIO

import numpy as np

Classes = Mapping[str, Callable[..., Any]]

DTYPES = {dtype.str: dtype for dtype in map(np.dtype, "?bBhHiIqQefdFD")}
_LENGTH_BYTES = 4
_MAX_EMPTY_ROWS = 10_000  # they take no bytes here, but do as soon as the array becomes a list
_CONTAINERS = {"tuple": tuple, "set": frozenset, "mutable set": set, "dict": dict}
_ATOMS = {type(None), bool, int, float, str}
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Malformed(ValueError):
    """The bytes are not something that `encode` wrote."""


def by_name(*classes: type) -> Classes:
    return {cls.__name__: cls for cls in classes}


def encode(value: Any) -> bytes:
    """Equal values of equal types give equal bytes, in any process."""
    blobs: list[bytes] = []
    text = _to_json(_outline(value, blobs)).encode()
    return b"".join([len(text).to_bytes(_LENGTH_BYTES, "big"), text, *blobs])


def _outline(item: Any, blobs: list[bytes]) -> Any:
    kind: type = type(item)
    if kind in _ATOMS:
        return item
    if isinstance(item, (np.ndarray, np.generic)) and item.dtype.str in DTYPES:
        blobs.append(item.tobytes())
        return {"array" if isinstance(item, np.ndarray) else "scalar": [item.dtype.str, item.shape]}
    if kind is list:
        return [_outline(part, blobs) for part in item]
    if kind is tuple:
        return {"tuple": [_outline(part, blobs) for part in item]}
    if kind is dict:
        return {"dict": [[_outline(key, blobs), _outline(part, blobs)] for key, part in item.items()]}
    if kind is bytes:
        blobs.append(item)
        return {"bytes": len(item)}
    if kind in (set, frozenset):
        return {"mutable set" if kind is set else "set": [_outline(part, blobs) for part in sorted(item, key=encode)]}
    # Fields go by name, so that one added later with a default leaves stored cases readable.
    return {kind.__name__: [[name, _outline(getattr(item, name), blobs)] for name in _field_names(kind)]}


@functools.cache
def _field_names(kind: type) -> tuple[str, ...]:
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    if issubclass(kind, enum.Enum):
        return ("value",)
    if hasattr(kind, "_fields"):
        return kind._fields
    raise TypeError(f"a {kind.__name__} is not plain data")


def decode(data: bytes, classes: Classes | None = None) -> Any:
    """The value in `data`, which may hold instances of the given `classes` only. Arrays are read-only."""
    known = classes or {}
    position = _LENGTH_BYTES

    def take(count: int) -> bytes:
        nonlocal position
        if not 0 <= count <= len(data) - position:
            raise ValueError("it is cut short")
        position += count
        return data[position - count : position]

    def array(dtype: np.dtype, shape: list[int]) -> np.ndarray:
        if len(shape) > 32 or not all(type(side) is int for side in shape):
            raise ValueError("an array has no proper shape")
        size = math.prod(shape)
        if not size and math.prod(filter(None, shape)) > len(data) + _MAX_EMPTY_ROWS:
            raise ValueError("an empty array has a huge axis")
        return np.ndarray(shape, dtype, take(size * dtype.itemsize))

    def restore(outline: dict[str, Any]) -> Any:
        ((kind, content),) = outline.items()
        if kind == "array":
            return array(DTYPES[content[0]], content[1])
        if kind in _CONTAINERS:
            return _CONTAINERS[kind](content)
        if kind == "bytes":
            return take(content)
        if kind == "scalar":
            return array(DTYPES[content[0]], [])[()]
        return known[kind](**dict(content))

    try:
        return json.loads(take(int.from_bytes(data[:_LENGTH_BYTES], "big")), object_hook=restore)
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        raise Malformed(str(error)) from error


def send(stream: BinaryIO, message: bytes) -> None:
    stream.write(len(message).to_bytes(_LENGTH_BYTES, "big") + message)
    stream.flush()


def receive(stream: BinaryIO, limit: float = math.inf) -> bytes:
    """The next message that `send` wrote. Raises EOFError once the other side is gone."""
    header = stream.read(_LENGTH_BYTES)
    length = int.from_bytes(header, "big")
    if length > limit:
        raise Malformed("the message is too long")
    message = stream.read(length)
    if len(header) < _LENGTH_BYTES or len(message) < length:
        raise EOFError
    return message

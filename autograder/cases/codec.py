"""Plain data to bytes and back: a JSON outline followed by the raw arrays.

Decoding runs no code, so it is safe on what a student's process sends. It is also some twenty times as fast as
one .npy for each array, which matters at thousands of small arrays a submission.
"""

import dataclasses
import json
import math
from collections.abc import Iterable
from typing import Any, BinaryIO

import numpy as np

_LENGTH_BYTES = 4
_DTYPES = {name: np.dtype(name) for name in ("<f8", "<f4", "<i8", "|b1")}
_MOST_EMPTY_ROWS = 10_000  # they take no bytes here, but do as soon as the array becomes a list
_CONTAINERS = {"tuple": tuple, "set": frozenset, "dict": dict}


class Malformed(ValueError):
    """The bytes are not something that `encode` wrote."""


def encode(value: Any) -> bytes:
    blobs: list[bytes] = []

    def outline(item: Any) -> Any:
        if item is None or isinstance(item, (bool, int, float, str)):
            return item
        if isinstance(item, (np.ndarray, np.generic)):
            dtype = item.dtype.str if item.dtype.str in _DTYPES else "<f8"
            blobs.append(item.astype(dtype, copy=False).tobytes())
            return {"array": [dtype, item.shape]}
        if isinstance(item, bytes):
            blobs.append(item)
            return {"bytes": len(item)}
        if isinstance(item, list):
            return [outline(part) for part in item]
        if isinstance(item, tuple):
            return {"tuple": [outline(part) for part in item]}
        if isinstance(item, (set, frozenset)):
            return {"set": [outline(part) for part in sorted(item, key=repr)]}
        if isinstance(item, dict):
            return {"dict": [[outline(key), outline(part)] for key, part in item.items()]}
        if dataclasses.is_dataclass(item):
            # Fields go by name, so that one added later with a default leaves stored cases readable.
            fields = [[field.name, outline(getattr(item, field.name))] for field in dataclasses.fields(item)]
            return {type(item).__name__: fields}
        raise TypeError(f"a {type(item).__name__} is not plain data")

    text = json.dumps(outline(value), separators=(",", ":")).encode()
    return b"".join([len(text).to_bytes(_LENGTH_BYTES, "big"), text, *blobs])


def decode(data: bytes, classes: Iterable[type] = ()) -> Any:
    """The value in `data`, which may hold dataclasses of the given `classes` only. Arrays are read-only."""
    by_name = {cls.__name__: cls for cls in classes}
    position = _LENGTH_BYTES

    def take(count: int) -> bytes:
        nonlocal position
        if not 0 <= count <= len(data) - position:
            raise ValueError("it is cut short")
        position += count
        return data[position - count : position]

    def restore(outline: dict[str, Any]) -> Any:
        ((kind, content),) = outline.items()
        if kind == "array":
            dtype, shape = _DTYPES[content[0]], [int(side) for side in content[1][:32]]
            if math.prod(max(1, side) for side in shape) > len(data) + _MOST_EMPTY_ROWS:
                raise ValueError("an empty array has a huge axis")
            return np.frombuffer(take(math.prod(shape) * dtype.itemsize), dtype).reshape(shape)
        if kind == "bytes":
            return take(content)
        if kind in _CONTAINERS:
            return _CONTAINERS[kind](content)
        return by_name[kind](**dict(content))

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

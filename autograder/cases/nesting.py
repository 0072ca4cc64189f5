"""Values that are lists, tuples and dicts of others."""

from collections.abc import Callable, Iterator
from typing import Any


def mapped(change: Callable[[Any], Any], value: Any) -> Any:
    """The same nesting, with each leaf changed."""
    if isinstance(value, dict):
        return {key: mapped(change, item) for key, item in value.items()}
    if isinstance(value, list):
        return [mapped(change, item) for item in value]
    if isinstance(value, tuple):
        return tuple(mapped(change, item) for item in value)
    return change(value)


def leaves(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Each leaf, after the keys and indices that lead to it."""
    if isinstance(value, (dict, list, tuple)):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        for key, item in items:
            yield from leaves(item, (*path, key))
    else:
        yield path, value

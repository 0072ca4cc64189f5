"""Refuse a wrong option where it is written, so that the error names the author's own line."""

import math
import sys
from collections.abc import Sequence
from typing import Any

from autograder.engine.messages import Place


def authors_line() -> Place:
    """The innermost caller outside this package."""
    frame: Any = sys._getframe(1)
    while frame.f_globals.get("__name__", "").startswith(("autograder.authoring", "dataclasses")):
        frame = frame.f_back
    return Place(frame.f_code.co_filename, frame.f_lineno)


def require_list(name: str, value: Any, *kinds: type) -> None:
    wanted = " or ".join(kind.__name__ for kind in kinds)
    if isinstance(value, str) or not isinstance(value, Sequence):
        raise TypeError(f"{name} must be a list of {wanted}, not {value!r}")
    for item in value:
        if not isinstance(item, kinds):
            raise TypeError(f"{name} must be a list of {wanted}, and holds {item!r}")


def require_number(name: str, value: Any, least: float = 0, most: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, (int, float)) or not least <= value <= most:
        bounds = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a number {bounds}, not {value!r}")


def require_distinct(what: str, names: Sequence[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"two {what} are called {name!r}")

"""Values as short, harmless text."""

import reprlib
import textwrap
from typing import Any

import numpy as np

MOST_NUMBERS_SHOWN = 100


def printable(text: str, limit: int = 2000) -> str:
    """Cut a stranger's text short, and spell out the characters that could steer a terminal."""
    text = text if len(text) <= limit else text[:limit] + " [...]"
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def describe(value: Any) -> str:
    """What sort of thing a value is: "shape [2, 3]", "None" or "a dict"."""
    if isinstance(value, (np.ndarray, int, float)):
        return f"shape {list(np.shape(value))}"
    if isinstance(value, (list, tuple)):
        try:
            return f"a {type(value).__name__} of shape {list(np.shape(value))}"
        except ValueError:
            return f"a {type(value).__name__} of {len(value)} unlike items"
    return "None" if value is None else f"a {type(value).__name__}"


def show(value: Any, label: str = "") -> str:
    """The label and the value, with the value's later lines under its first."""
    return label + textwrap.indent(printable(_text(value, depth=0), 4000), " " * len(label)).lstrip(" ")


def _text(value: Any, depth: int) -> str:
    if isinstance(value, np.ndarray):
        if not value.size:
            return f"an empty array of shape {list(value.shape)}"
        if value.size > MOST_NUMBERS_SHOWN and value.ndim > 4:
            return f"an array of shape {list(value.shape)}"
        number: Any = {"float_kind": lambda x: f"{x + 0.0:.5g}"}
        text = np.array2string(value, 90, separator=", ", threshold=MOST_NUMBERS_SHOWN, edgeitems=2, formatter=number)
        one_line = " ".join(text.split())
        return one_line if len(one_line) <= 72 else text.replace("\n\n", "\n")
    if isinstance(value, float):
        return f"{value:.7g}"
    if depth > 4 or not isinstance(value, (dict, list, tuple, set, frozenset)):
        return reprlib.repr(value)
    if isinstance(value, dict):
        entries = list(value.items())[:MOST_NUMBERS_SHOWN]
        return "{" + ",\n ".join(f"{_text(k, depth + 1)}: {_text(v, depth + 1)}" for k, v in entries) + "}"
    items = [_text(item, depth + 1) for item in list(value)[:MOST_NUMBERS_SHOWN]]
    items += ["..."] * (len(value) > MOST_NUMBERS_SHOWN)
    if isinstance(value, (set, frozenset)):
        return "{" + ", ".join(sorted(items)) + "}" if items else "set()"
    return ("[{}]" if isinstance(value, list) else "({})").format(", ".join(items))

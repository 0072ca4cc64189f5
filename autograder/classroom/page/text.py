"""Numbers and strangers' text, as the page shows them."""

import sys
from typing import Any

from autograder.cases.display import printable


def number(value: float) -> str:
    return f"{round(value, 4) + 0.0:g}"  # adding zero turns -0 into 0


def signed(value: float) -> str:
    if value > 0:
        return f"+{number(value)}"
    return number(value).replace("-", "\N{MINUS SIGN}")


def harmless(value: Any) -> Any:
    """The same data with control characters spelled out, since some hide text and others reverse it."""
    if isinstance(value, str):
        # Line by line, since nearly every line passes the quick test and no whole file does.
        return "\n".join(printable(line, sys.maxsize) for line in value.split("\n"))
    if isinstance(value, dict):
        return {harmless(key): harmless(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [harmless(item) for item in value]
    return value

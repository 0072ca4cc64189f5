"""Tables for answer keys."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell(value).replace("|", r"\|") for value in line) + " |" for line in lines)


def cell(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return cell(value.tolist())
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(cell, value)) + "]"
    return f"{value:.6g}" if isinstance(value, float) else str(value)

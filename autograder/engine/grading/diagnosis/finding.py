"""What a diagnosis yields."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    id: str
    hint: str
    origin: str | None = None  # for a known mistake, the label of the function that holds it
    is_symptom: bool = False  # describes when the function fails and not why, so a broken callee may be the cause

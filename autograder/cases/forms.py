"""The forms of typed answers: how each is read, compared and written."""

import math
import re
from dataclasses import dataclass
from typing import Any

_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:/(\d+\.?\d*))?(%?)", re.ASCII)
_SPELLINGS = {"1": "first", "1st": "first", "2": "second", "2nd": "second", "y": "yes", "n": "no"}


class Unreadable(ValueError):
    """The text is not an answer of this form. The message says what is."""


class Form:
    def wanted(self) -> str:
        """The form in words, for the comment above the question and for errors."""
        raise NotImplementedError

    def read(self, text: str) -> Any:
        raise NotImplementedError

    def is_right(self, typed: Any, answer: Any) -> bool:
        return bool(typed == answer)

    def write(self, answer: Any) -> str:
        return str(answer)

    def explain(self, answer: Any) -> str:
        """For the key: all that is accepted."""
        return self.write(answer)


@dataclass(frozen=True)
class Numbers(Form):
    """One number or several. The answer is a list; an entry (low, model answer, high) accepts a range."""

    count: int = 1
    digits: int | None = None  # significant digits that must be right; by default, all

    def wanted(self) -> str:
        numbers = "one number" if self.count == 1 else f"{self.count} numbers separated by commas"
        return numbers + (f", to {self.digits} significant digits or more" if self.digits else "")

    def read(self, text: str) -> list[float]:
        text = re.sub(r"^(?:[a-z]\s*)?(?:<=|[<=~≈≤])", "", text.lower().replace("\N{MINUS SIGN}", "-"))  # "c < 0.2"
        text = re.sub(r"\s*[x*\N{MULTIPLICATION SIGN}]\s*10\s*(?:\^|\*\*)\s*\{?([-+]?\d+)\}?", r"e\1", text)
        text = re.sub(r"\s*/\s*", "/", re.sub(r"\s+%", "%", text)).replace(" and ", ",").rstrip(".")
        matches = [_NUMBER.fullmatch(word) for word in re.findall(r"[^\s,;\[\](){}]+", text)]
        numbers = [
            float(match[1]) / (float(match[2] or 1) or math.nan) / (100 if match[3] else 1)
            for match in matches
            if match
        ]
        if len(numbers) != len(matches) or len(numbers) != self.count or not all(map(math.isfinite, numbers)):
            comma = " Write decimals with a point, not a comma." if re.search(r"\d,\d", text) else ""
            raise Unreadable(f"It should be {self.wanted()}.{comma}")
        return numbers

    def is_right(self, typed: list[float], answer: list[Any]) -> bool:
        return all(map(self._matches, typed, answer))

    def _matches(self, typed: float, right: Any) -> bool:
        if isinstance(right, tuple):
            return bool(right[0] <= typed <= right[2])
        if not self.digits or not right:
            return math.isclose(typed, right, rel_tol=1e-9, abs_tol=1e-12)
        unit = 10.0 ** (math.floor(math.log10(abs(right))) + 1 - self.digits)
        # A little over half a unit, for a true value that another solver would round the other way.
        return abs(typed - right) <= 0.55 * unit or round(typed / unit, 0) == round(right / unit, 0)

    def write(self, answer: list[Any]) -> str:
        digits = (self.digits or 8) + 1  # no more, since the last ones vary with the solver
        return ", ".join(f"{entry[1] if isinstance(entry, tuple) else entry:.{digits}g}" for entry in answer)

    def explain(self, answer: list[Any]) -> str:
        ranges = [f" (accepted: {entry[0]:.3g} to {entry[2]:.3g})" for entry in answer if isinstance(entry, tuple)]
        return self.write(answer) + "".join(ranges)


@dataclass(frozen=True)
class Choice(Form):
    options: tuple[str, ...]

    def wanted(self) -> str:
        return " or ".join(self.options)

    def read(self, text: str) -> str:
        typed = " ".join(word for word in re.findall(r"\w+", text.casefold()) if word not in ("the", "one", "order"))
        for option in self.options:
            if option.casefold() in (typed, _SPELLINGS.get(typed)):
                return option
        raise Unreadable(f"It should be {self.wanted()}.")


@dataclass(frozen=True)
class Sets(Form):
    """Sets of one-letter names, in any order and letter case. The answer is a set of frozensets."""

    letters: str

    def wanted(self) -> str:
        return f"sets of letters, such as {{{', '.join(self.letters[:2])}}}, {{{', '.join(self.letters[-3:])}}}"

    def read(self, text: str) -> frozenset[frozenset[str]]:
        text = re.sub(r"\bAND\b|&", ";", text.upper()).replace("-", "")
        if set(re.findall(r"\w", text)) - set(self.letters) or not re.search(r"\w", text):
            raise Unreadable(f"It should be {self.wanted()}, with the letters {', '.join(self.letters)} only.")
        # Brackets and semicolons part sets. So does anything between two runs of letters, as in "ABC, DEF".
        groups: list[str] = []
        for piece in re.split(r"[{}()\[\];\n]", text):
            for chunk in piece.split(",") if re.search(r"\w +\w", piece) and "," in piece else [piece]:
                words = re.findall(r"\w+", chunk)
                groups += words if any(len(word) > 1 for word in words) else ["".join(words)]
        return frozenset(frozenset(group) for group in groups if group)

    def write(self, answer: frozenset[frozenset[str]]) -> str:
        return ", ".join(sorted("{" + ", ".join(sorted(group)) + "}" for group in answer))


KINDS = (Numbers, Choice, Sets)

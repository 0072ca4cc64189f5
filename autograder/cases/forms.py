"""The forms of typed answers: how each is read, compared and written."""

import contextlib
import math
import re
import string
from dataclasses import dataclass, field
from typing import Any

from autograder.cases.arithmetic import NotArithmetic, read_numbers

_SPELLINGS = {"1": "first", "1st": "first", "a": "first", "former": "first", "y": "yes", "true": "yes"}
_SPELLINGS |= {"2": "second", "2nd": "second", "b": "second", "latter": "second", "n": "no", "false": "no"}
_FILLERS = ("the", "one", "order", "ordering", "is", "better", "option")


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
    names: dict[str, float] = field(default_factory=dict)  # that an answer may use, such as {"n": 7}

    def wanted(self) -> str:
        numbers = "one number" if self.count == 1 else f"{self.count} numbers separated by commas"
        return numbers + (f", to {self.digits} significant digits or more" if self.digits else "")

    def read(self, text: str) -> list[float]:
        with contextlib.suppress(NotArithmetic):
            numbers = read_numbers(text, self.names)
            if len(numbers) == self.count:
                return numbers
        advice = " Write decimals with a point, not a comma." if re.search(r"\d,\d", text) else ""
        raise Unreadable(f"It should be {self.wanted()}.{advice}")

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
    synonyms: dict[str, str] = field(default_factory=dict)  # other ways to name an option

    def wanted(self) -> str:
        return " or ".join(self.options)

    def read(self, text: str) -> str:
        """A reason may follow, unless it names another option and so hedges."""
        named = {_squeezed(name): option for name, option in (_SPELLINGS | self.synonyms).items()}
        named = {name: option for name, option in named.items() if option in self.options}
        named |= {_squeezed(option): option for option in self.options}
        if _squeezed(text) in named:
            return named[_squeezed(text)]
        start, *reason = re.split(r"[,.;:!(]| - |\b(?:because|since|as)\b", text, maxsplit=1)
        option = named.get(_squeezed(start))
        rivals = [other for other in self.options if other != option]
        hedges = reason and any(re.search(rf"\b{re.escape(rival)}\b", reason[0], re.IGNORECASE) for rival in rivals)
        if option is None or hedges:
            raise Unreadable(f"It should be {self.wanted()}, and nothing else.")
        return option


def _squeezed(text: str) -> str:
    words = re.findall(r"\w+", text.casefold())
    return "".join([word for word in words if word not in _FILLERS] or words)


@dataclass(frozen=True)
class Sets(Form):
    """Sets of one-letter names, in any order and letter case. The answer is a set of frozensets."""

    letters: str

    def wanted(self) -> str:
        others = [letter for letter in string.ascii_uppercase if letter not in self.letters]  # no example is an answer
        first, second, third = ["P", "Q", "R"] if len(others) < 3 else others[-3:]
        return f"sets of letters, written like {{{first}, {second}}}, {{{second}, {third}}}"

    def read(self, text: str) -> frozenset[frozenset[str]]:
        text = re.sub(r"\\(?=[{}])|-|\b(?:FROZENSET|SET)(?=\()", "", text.upper())
        text = re.sub(r"\bAND\b|&", ";", text)
        if set(re.findall(r"\w", text)) - set(self.letters) or not re.search(r"\w", text):
            raise Unreadable(f"It should be {self.wanted()}, with the letters {', '.join(self.letters)} only.")
        groups = [group for piece in re.split(r"[{}()\[\];\n]", text) for group in self._groups(piece) if group]
        if any(len(set(group)) < len(group) for group in groups):
            raise Unreadable(f"It is unclear where one set ends, since a letter comes twice. Give {self.wanted()}.")
        return frozenset(map(frozenset, groups))

    @staticmethod
    def _groups(piece: str) -> list[str]:
        """Without brackets, anything between two runs of letters parts sets, as in "PQR, RST" and "P Q R, R S T"."""
        is_spaced = "," in piece and re.search(r"\w +\w", piece)
        groups: list[str] = []
        for chunk in piece.split(",") if is_spaced else [piece]:
            words = re.findall(r"\w+", chunk)
            groups += words if any(len(word) > 1 for word in words) else ["".join(words)]
        return groups

    def write(self, answer: frozenset[frozenset[str]]) -> str:
        return ", ".join(sorted("{" + ", ".join(sorted(group)) + "}" for group in answer))


KINDS = (Numbers, Choice, Sets)

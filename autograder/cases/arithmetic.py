"""Numbers as people type or paste them: lists, NumPy's and torch's printing, fractions, roots and worked sums.

This is a grammar for arithmetic on floats. No text is ever run as code.
"""

import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

_FUNCTIONS: dict[str, Callable[[float], float]] = {"sqrt": math.sqrt, "exp": math.exp, "log": math.log, "ln": math.log}
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_RELATIONS = ("=", ":", "<", "~")
_SEPARATORS = (",", ";")
_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[a-z_]\w*|\S", re.ASCII)
_SPELLINGS = [
    (r"[\N{MINUS SIGN}\N{EN DASH}]", "-"),
    (r"\\(?:begin|end)\{\w+\}|\\left|\\right|\\[,; ]|\$|\\(?=[{}%])", " "),
    (r"\\\\|&|\band\b|\N{IDEOGRAPHIC COMMA}", ","),
    (r"\\times|\\cdot|[\N{MULTIPLICATION SIGN}\N{MIDDLE DOT}]|(?<=\d)\s*x\s*(?=\d)", "*"),
    (r"\\approx|\\leq?|<=|~=|==|->|[≈≤≃]|\b(?:about|approx(?:imately|\.)?|roughly)(?=\s*[-.\d])", "="),
    (r"\\[dt]?frac", " frac "),
    (r"\\sqrt|√", " sqrt "),
    (r"\*\*", "^"),
    (r"(?<=[\])])\s*(?:\^\s*(?:t|\\top)\b|\.t\b)", ""),  # a transposed vector
    (r",\s*(?:dtype|grad_fn|device|requires_grad)\s*=\s*[^,)]+", ""),
    (r"\b(?:np|numpy|torch|math)\.", ""),
    (r"\b(?:array|tensor|matrix|float\d*|int\d*)(?=\()", ""),
    (r"\s\([a-z]{2,}(?:[ ,][^()]*)?\)\s*$", ""),  # a remark in brackets
]


class NotArithmetic(ValueError):
    pass


def read_numbers(text: str, names: Mapping[str, float]) -> list[float]:
    """Of "a = b = c" only c is read, so a label or the working may come first."""
    text = text.lower()
    for spelling, plain in _SPELLINGS:
        text = re.sub(spelling, plain, text)
    try:
        numbers = _list(_nested(_tokens(text.strip().rstrip("."))), names)
    except (ArithmeticError, ValueError, RecursionError, IndexError) as error:
        raise NotArithmetic from error
    if not all(map(math.isfinite, numbers)):
        raise NotArithmetic
    return numbers


def _tokens(text: str) -> list[str]:
    """A sign with space before it and none after starts a new number, as in NumPy's [1. -2.]."""
    tokens = []
    for match in _TOKEN.finditer(text):
        around = text[max(0, match.start() - 2) : match.end() + 1]
        if match[0] == "-" and re.fullmatch(r"[\d.\s]\s-[\d.]", around) and text[: match.start()].strip():
            tokens.append(",")
        tokens.append(match[0])
    return tokens


def _nested(tokens: list[str]) -> list[Any]:
    """Each pair of brackets becomes a list."""
    levels: list[list[Any]] = [[]]
    closers = []
    for token in tokens:
        if token in _BRACKETS:
            levels.append([])
            closers.append(_BRACKETS[token])
        elif token in _BRACKETS.values():
            if token != closers.pop():
                raise NotArithmetic
            inner = levels.pop()
            levels[-1].append(inner)
        else:
            levels[-1].append(token)
    if closers:
        raise NotArithmetic
    return levels[0]


def _list(items: list[Any], names: Mapping[str, float]) -> list[float]:
    pieces: list[list[Any]] = [[]]
    for item in items:
        if item in _SEPARATORS:
            pieces.append([])
        elif item in _RELATIONS:
            pieces[-1] = []
        else:
            pieces[-1].append(item)
    numbers = []
    for piece in pieces:
        expression = _Expression(piece, names)
        while piece:  # numbers may be parted by spaces alone
            numbers += expression.sum()
    return numbers


class _Expression:
    """Consumes items from the front of a list. A value is a list of numbers, and arithmetic needs one of length 1."""

    def __init__(self, items: list[Any], names: Mapping[str, float]) -> None:
        self.items, self.names = items, names

    def _next_is(self, *tokens: str) -> bool:
        return bool(self.items) and self.items[0] in tokens

    def _chain(self, operand: Callable[[], list[float]], *operators: str) -> list[float]:
        value = operand()
        while self._next_is(*operators):
            apply = _OPERATORS[self.items.pop(0)]
            (left,), (right,) = value, operand()
            value = [apply(left, right)]
        return value

    def sum(self) -> list[float]:
        return self._chain(self._product, "+", "-")

    def _product(self) -> list[float]:
        return self._chain(self._signed, "*", "/")

    def _signed(self) -> list[float]:
        if self._next_is("+", "-"):
            apply = _OPERATORS[self.items.pop(0)]
            (number,) = self._signed()
            return [apply(0.0, number)]
        value = self._atom()
        if self._next_is("^"):
            self.items.pop(0)
            (base,), (exponent,) = value, self._signed()
            value = [math.pow(base, exponent)]
        if self._next_is("%"):
            self.items.pop(0)
            (percent,) = value
            value = [percent / 100]
        if self._next_is("sqrt", *self.names):  # as in 2n
            self.items.insert(0, "*")
        return value

    def _atom(self) -> list[float]:
        item = self.items.pop(0)
        if isinstance(item, list):
            return _list(item, self.names)
        if item in _FUNCTIONS:
            (argument,) = self._atom()
            return [_FUNCTIONS[item](argument)]
        if item == "frac":
            (numerator,), (denominator,) = self._atom(), self._atom()
            return [numerator / denominator]
        return [self.names[item] if item in self.names else float(item)]

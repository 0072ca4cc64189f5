"""Find a piece of code within other code by its syntax, whatever the comments, layout and local names."""

import ast
import builtins
import contextlib
import functools
import itertools
import keyword
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from autograder.engine.worker.importing.masking import STRINGS_AND_COMMENTS

_TOKEN = re.compile(
    rf"(?P<text>{STRINGS_AND_COMMENTS.pattern})|(?P<number>(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(?P<name>\w+)"
    r"|[-+*/@|&<>=!:]=|\*\*|//|->|[^\s\\]",
    re.DOTALL,
)
_MAX_ORDERS = 24  # of the terms of a pattern

Renaming = Mapping[str, str]


class Token(NamedTuple):
    value: Any
    is_variable: bool  # and not an attribute or the name of a keyword argument
    start: int
    end: int


@functools.lru_cache(2048)
def tokens_of(code: str) -> tuple[Token, ...]:
    matches = [match for match in _TOKEN.finditer(code) if not match[0].startswith("#")]
    words = ["", *(match[0] for match in matches), ""]
    tokens, depth = [], 0
    for before, match, after in zip(words, matches, words[2:]):
        value: Any = match[0]
        depth += (value in "([{") - (value in ")]}")
        if value == "," and after in (")", "]", "}"):
            continue
        if match["text"] or match["number"]:
            with contextlib.suppress(ValueError, SyntaxError):
                value = (ast.literal_eval(value),)
        is_option = after == "=" and (depth > 0 or not code[match.end() :].startswith(" "))
        is_variable = bool(match["name"]) and before != "." and not is_option and not keyword.iskeyword(match[0])
        tokens.append(Token(value, is_variable, *match.span()))
    return tuple(tokens)


def variables_in(code: str) -> set[str]:
    return {token.value for token in tokens_of(code) if token.is_variable}


def renamed(code: str, renaming: Renaming) -> str:
    if not renaming:
        return code
    for token in reversed(tokens_of(code)):
        if token.is_variable and token.value in renaming:
            code = code[: token.start] + renaming[token.value] + code[token.end :]
    return code


@functools.lru_cache(2048)
def spellings_of(pattern: str) -> tuple[str, ...]:
    """As it is written, and then as Python would print it, with its sums and products in every order."""
    try:
        tree = ast.parse(textwrap.dedent(pattern).strip())
    except SyntaxError:
        return (pattern,)
    orders = itertools.islice(_in_every_order(tree), _MAX_ORDERS)
    return tuple(dict.fromkeys([pattern, *map(ast.unparse, orders)]))


def _in_every_order(tree: ast.Module) -> Iterator[ast.Module]:
    """The same tree, changed in place."""
    operations = [
        node for node in ast.walk(tree) if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Mult))
    ]
    for swaps in itertools.product((False, True), repeat=len(operations)):
        swapped = list(itertools.compress(operations, swaps))
        _swap_operands(swapped)
        yield tree
        _swap_operands(swapped)


def _swap_operands(operations: list[ast.BinOp]) -> None:
    for node in operations:
        node.left, node.right = node.right, node.left


def occurrences(pattern: str, code: str, unknown: frozenset[str] = frozenset()) -> list[tuple[int, int, Renaming]]:
    """Where the pattern stands, in the first spelling that occurs. Each `unknown` name matches any one variable."""
    haystack = tokens_of(code)
    for needle in filter(None, map(tokens_of, spellings_of(pattern))):
        found = []
        for first in range(len(haystack) - len(needle) + 1):
            if haystack[first].value != needle[0].value and needle[0].value not in unknown:
                continue
            window = haystack[first : first + len(needle)]
            if (renaming := _matched(needle, window, unknown)) is not None:
                found.append((window[0].start, window[-1].end, renaming))
        if found:
            return found
    return []


def _matched(needle: tuple[Token, ...], window: tuple[Token, ...], unknown: frozenset[str]) -> Renaming | None:
    renaming: dict[str, str] = {}
    for wanted, token in zip(needle, window):
        if wanted.is_variable and wanted.value in unknown:
            if not token.is_variable or renaming.setdefault(wanted.value, token.value) != token.value:
                return None
        elif wanted.value != token.value:
            return None
    return renaming if len(set(renaming.values())) == len(renaming) else None


def infer_renaming(code: str, patterns: list[str], replacements: list[str], elsewhere: Iterable[str]) -> Renaming:
    """What the variables that the edits speak of are called now. `elsewhere` holds the module's own names."""
    present, outer = variables_in(code), {*elsewhere, *vars(builtins)}
    spoken_of = set().union(*map(variables_in, patterns + replacements))
    free = present - spoken_of - outer
    renaming: dict[str, str] = {}
    while votes := _votes(code, [renamed(pattern, renaming) for pattern in patterns], present | outer, free):
        (old, new), _ = votes.most_common(1)[0]
        renaming[old] = new
        free.remove(new)
    return renaming


def _votes(code: str, patterns: list[str], known: set[str], free: set[str]) -> Counter[tuple[str, str]]:
    """A long pattern that fits in just one way says the most."""
    votes: Counter[tuple[str, str]] = Counter()
    for pattern in dict.fromkeys(patterns):
        unknown = frozenset(variables_in(pattern) - known)
        found = occurrences(pattern, code, unknown) if unknown else []
        ways = {tuple(renaming.items()) for _, _, renaming in found if set(renaming.values()) <= free}
        if len(ways) == 1:
            votes.update(dict.fromkeys(ways.pop(), len(tokens_of(pattern))))
    return votes

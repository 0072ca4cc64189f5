"""Python source that can be cut and spliced at the positions of its syntax tree."""

import ast
import bisect
import itertools
import warnings
from collections.abc import Iterable
from functools import cached_property
from typing import Any

Change = tuple[int, int, str]  # the bytes from here to there become this text


class Text:
    """Offsets count bytes of UTF-8, as the tree's columns do."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.data = source.encode()

    @cached_property
    def tree(self) -> ast.Module:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of a backslash in a docstring's formula, say
            return ast.parse(self.source)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *itertools.accumulate(len(line) + 1 for line in self.data.split(b"\n"))]

    def line_start(self, line: int) -> int:
        return min(self._line_starts[line - 1], len(self.data))

    def line(self, number: int) -> str:
        return self.between(self.line_start(number), self.line_start(number + 1))

    def line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)

    def start(self, node: Any) -> int:
        return self._line_starts[node.lineno - 1] + node.col_offset

    def end(self, node: Any) -> int:
        return self._line_starts[node.end_lineno - 1] + node.end_col_offset

    def of(self, node: Any) -> str:
        return self.between(self.start(node), self.end(node))

    def between(self, start: int, end: int) -> str:
        return self.data[start:end].decode()

    def indent_of(self, statement: Any) -> str:
        return self.between(self.line_start(statement.lineno), self.start(statement))

    def replacing(self, node: Any, text: str) -> Change:
        return self.start(node), self.end(node), text

    def spliced(self, changes: Iterable[Change], start: int = 0, end: int | None = None) -> str:
        """The source, or a stretch of it, after changes that do not overlap."""
        pieces, position = [], start
        for first, last, text in sorted(changes, key=lambda change: change[:2]):
            if first < position:
                raise ValueError("two changes overlap")
            pieces += [self.data[position:first], text.encode()]
            position = last
        return b"".join([*pieces, self.data[position:end]]).decode()

"""Divide source that does not compile into its statements and methods, going by how it is laid out."""

import collections
import re

from autograder.engine.worker.importing.masking import BLOT, masked_despite_errors

DEFINITION = re.compile(r"\s*(?:async\s+)?(def|class)\s+(\w+)\s*(?:[(\[:]|$)")

_METHOD = re.compile(r"\s*def\s+\w+\s*\(\s*(?:self|cls)\b|\s+@staticmethod")
_BLOCK = re.compile(r"\s*(?:async|def|class|if|for|while|with|try|match)\b")
_RETURN = re.compile(r"\s*return\b")
_CLAUSE = re.compile(r"\s*(?:else|elif|except|finally)\b")
_NEVER_IN_BRACKETS = re.compile(r"\s*(?:def|class|return|import|raise|while|with|try|assert|elif|except)\b")
_USUAL_MARGIN = "    "
_CLOSERS = ")]}"


class Outline:
    """Each part is a range of indices into the lines."""

    def __init__(self, lines: list[str]) -> None:
        self.code = masked_despite_errors("\n".join(lines)).split("\n")
        self.inside_brackets = _lines_inside_brackets(self.code)

    def starts(self, part: range) -> list[int]:
        """The lines on which a statement begins."""
        return [index for index in part if self._is_a_start(index)]

    def _is_a_start(self, index: int) -> bool:
        first = self.code[index].lstrip()[:1]
        runs_on = index in self.inside_brackets or (index > 0 and self.code[index - 1].endswith("\\"))
        return first not in ("", "#", BLOT, *_CLOSERS) and not runs_on

    def header(self, part: range) -> int:
        """Its first line that is not a decorator."""
        return next((index for index in self.starts(part) if not self._is_decorator(index)), part.start)

    def statements(self, part: range, level: int = 0) -> list[range]:
        """Those of a block whose statements should be indented this far."""
        firsts: list[int] = []
        head, body_indent, has_returned = -1, None, False
        for index in self.starts(part):
            if firsts and self._is_decorator(head) and self._is_definition(index):
                head = index
                continue
            is_past_its_end = has_returned and self._is_definition(index)
            if not firsts or is_past_its_end or self._is_apart(index, head, body_indent, level):
                firsts.append(index)
                head, body_indent, has_returned = index, None, False
                continue
            body_indent = self.indent(index) if body_indent is None else body_indent
            has_returned = self.indent(index) == body_indent and bool(_RETURN.match(self.code[index]))
        firsts = firsts or [part.start]
        return [range(first, end) for first, end in zip(firsts, [*firsts[1:], part.stop])]

    def _is_apart(self, index: int, head: int, body_indent: int | None, level: int) -> bool:
        """Whether this line begins another statement than the one that begins at `head`."""
        indent = self.indent(index)
        if self._is_definition(index):
            is_method = level > 0 and _METHOD.match(self.code[index])
            if is_method or indent <= level or (body_indent is not None and indent < body_indent):
                return True
        if not _BLOCK.match(self.code[head]):
            return indent <= level or self.indent(head) <= level
        return indent == level and not _CLAUSE.match(self.code[index])

    def members(self, part: range) -> tuple[str, list[range]]:
        """The margin of a class's body, or of another block's, and the statements in it."""
        header = self.header(part)
        starts = self.starts(range(header + 1, part.stop))
        if not starts:
            return "", []
        voters = starts[:1]
        if self.is_class(part):
            voters = [index for index in starts if _METHOD.match(self.code[index])] or voters
        votes = collections.Counter(margin_of(self.code[index]) for index in voters)
        margin = max(votes, key=lambda each: (votes[each], each == _USUAL_MARGIN))
        return margin, self.statements(range(starts[0], part.stop), len(margin.expandtabs()))

    def is_class(self, part: range) -> bool:
        return self.code[self.header(part)].startswith("class ")

    def holds_a_method(self, part: range) -> bool:
        return any(_METHOD.match(self.code[index]) for index in part)

    def indent(self, index: int) -> int:
        return len(margin_of(self.code[index]).expandtabs())

    def _is_decorator(self, index: int) -> bool:
        return self.code[index].lstrip().startswith("@")

    def _is_definition(self, index: int) -> bool:
        return self._is_decorator(index) or bool(DEFINITION.match(self.code[index]))


def margin_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _lines_inside_brackets(code: list[str]) -> set[int]:
    """A bracket that is never closed holds no line."""
    inside: set[int] = set()
    opened: list[int] = []  # the line of each open bracket
    for index, line in enumerate(code):
        if _NEVER_IN_BRACKETS.match(line):
            opened.clear()
        for bracket in re.findall(r"[()\[\]{}]", line):
            if bracket not in _CLOSERS:
                opened.append(index)
            elif opened:
                inside.update(range(opened.pop() + 1, index + 1))
    return inside

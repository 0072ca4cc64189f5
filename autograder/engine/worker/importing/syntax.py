"""Make a file compile by setting aside each function or statement that does not. Every line keeps its number."""

import re
import sys
import warnings
from collections.abc import Callable

from autograder.engine.messages import RemarkKind
from autograder.engine.worker.importing import versions
from autograder.engine.worker.text import Text

Remarking = Callable[[RemarkKind, int, str], None]

MAX_CHARACTERS_COMPILED = 6_000_000  # each error means compiling again
_NOTEBOOK_LINE = re.compile(r"\s*(?:(?:[\w, ]+=\s*)?[!%]|\?|[\w.]+\?+\s*$|(?:pip3?|conda|cd|ls)\s+[\w./~-])")
_CLAUSE = re.compile(r"\s*(?:else|elif|except|finally)\b")
_DEFINITION = re.compile(r"\s*(def|class)\s+(\w+)")


class NotPython(ImportError):
    """Nothing in the file can be run."""


def source_of(data: bytes) -> str:
    """A byte that is not UTF-8 does no harm in a comment or a string."""
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def mended(data: bytes, cells: list[int] | None, remark: Remarking) -> Text:
    """`cells` gives the first line of each of a notebook's cells, which are mended one by one."""
    source = source_of(data)
    if 4 * source.count("\0") > len(source) or data.startswith((b"\xff\xfe", b"\xfe\xff")):
        remark(RemarkKind.NOT_TEXT, 1, "")
        raise NotPython("the file is not UTF-8 text")
    lines = source.replace("\0", " ").split("\n")
    starts = cells or [1]
    for start, end in zip(starts, [*starts[1:], len(lines) + 1]):
        lines[start - 1 : end - 1] = _Mender(lines[: start - 1], lines[start - 1 : end - 1], remark).mended()
    return Text("\n".join(lines))


class _Mender:
    def __init__(self, before: list[str], lines: list[str], remark: Remarking) -> None:
        self.before, self.lines, self.remark = before, lines, remark
        self.set_aside: set[int] = set()

    def mended(self) -> list[str]:
        allowance = MAX_CHARACTERS_COMPILED
        while error := self._first_error():
            index = min(max(1, getattr(error, "lineno", None) or 1), len(self.lines)) - 1
            message = getattr(error, "msg", None) or "it is nested too deeply"
            allowance -= 5000 + sum(map(len, self.lines))
            if allowance < 0 or not isinstance(error, SyntaxError):
                return self._give_up(index, message)
            if _NOTEBOOK_LINE.match(self.lines[index]):
                self._skip_notebook_line(index)
            else:
                self._set_aside(index, message)
        return self.lines

    def _first_error(self) -> Exception | None:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                compile("\n".join(self.lines), "", "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return error
        return None

    def _give_up(self, index: int, message: str) -> list[str]:
        if self.before:  # just one cell
            self.remark(RemarkKind.SYNTAX_ERROR, self._number(index), message)
            return [""] * len(self.lines)
        self.remark(RemarkKind.NOT_PYTHON, self._number(index), message)
        raise NotPython(f"line {self._number(index)}: {message}")

    def _number(self, index: int) -> int:
        return len(self.before) + index + 1

    def _skip_notebook_line(self, index: int) -> None:
        self.remark(RemarkKind.NOTEBOOK_LINE, self._number(index), "")
        replacement = _margin(self.lines[index]) + "pass"
        while index < len(self.lines):
            runs_on = self.lines[index].endswith("\\")
            self.lines[index], replacement = replacement, ""
            if not runs_on:
                return
            index += 1

    def _set_aside(self, index: int, message: str) -> None:
        first, end = self._unit_around(index)
        version = versions.needed_by("\n".join(self.lines[max(first, index - 2) : index + 3]))
        if version and tuple(map(int, version.split("."))) > sys.version_info[:2]:
            message = f"this needs Python {version}, and Gradescope has {versions.GRADESCOPE}"
        self.remark(RemarkKind.SYNTAX_ERROR, self._number(index), message)
        old, self.lines[first:end] = self.lines[first:end], [""] * (end - first)
        if first in self.set_aside:  # what took its place did not fit either
            return
        self.set_aside.add(first)
        header = next((line for line in old if not line.lstrip().startswith("@")), "")
        indent, definition = _margin(header), _DEFINITION.match(header)
        if definition and definition[1] == "def" and not self._is_in_an_earlier_cell(header):
            error = f"SyntaxError({message!r}, (__file__, {self._number(index)}, 0, ''))"
            self.lines[first] = f"{indent}def {definition[2]}(*_, **__): raise {error}"
        else:
            self.lines[first] = f"{indent}pass"

    def _is_in_an_earlier_cell(self, header: str) -> bool:
        """A notebook keeps the earlier definition when a later cell does not compile."""
        definition = _DEFINITION.match(header)
        if not definition or _indent(header):
            return False
        return any(re.match(rf"{definition[1]}\s+{definition[2]}\b", line) for line in self.before)

    def _unit_around(self, index: int) -> tuple[int, int]:
        """The lines of the method or top-level statement that holds this one."""
        code = versions.masked("\n".join(self.lines)).split("\n")
        starts = [number for number, line in enumerate(code) if _starts_a_statement(line)]
        outer = _enclosing(code, [number for number in starts if number <= index] or [0])
        first = outer[0]
        is_class = code[first].startswith("class ") and not self._is_in_an_earlier_cell(code[first])
        if is_class and len(outer) > 1:
            first = outer[1]
        later = (number for number in starts if number > index and _indent(code[number]) <= _indent(code[first]))
        end = next(later, len(code))
        while first and code[first - 1].lstrip().startswith("@"):
            first -= 1
        return first, end


def _enclosing(code: list[str], starts: list[int]) -> list[int]:
    """The last of these lines and those whose blocks hold it, outermost first."""
    chain = [starts[-1]]
    for number in reversed(starts):
        if _indent(code[number]) < _indent(code[chain[0]]):
            chain.insert(0, number)
    return chain


def _starts_a_statement(line: str) -> bool:
    return bool(line.strip()) and line.strip()[0] not in "#~)]}" and not _CLAUSE.match(line)


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent(line: str) -> int:
    return len(_margin(line).expandtabs())

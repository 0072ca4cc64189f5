"""The code in a Jupyter notebook, as files."""

import functools
import json
import re
import textwrap
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Any

NOT_GRADED = "not-graded"  # a cell's tag
MAX_VALUES = 5_000_000  # in the JSON, each of which takes memory

# Colab lets a title stand above the magic.
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)\n?")
_WRITING = ("writefile", "file")
_STILL_PYTHON = ("time", "capture", "prun", "debug")


class NotANotebook(ValueError):
    pass


@dataclass(frozen=True)
class Cell:
    notebook: str
    number: int  # among all the cells, from 1, or 0 if that is not known
    first_line: int  # in the file that was made of it
    lines_left_out: int  # at its top

    @property
    def name(self) -> str:
        return f"{self.notebook}, cell {self.number}" if self.number else self.notebook

    def line_within(self, line: int) -> int:
        return line - self.first_line + 1 + self.lines_left_out


@dataclass
class Joined:
    """Cells, one after another."""

    sources: list[str] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    lines: int = 0

    @functools.cached_property
    def text(self) -> str:
        return "".join(self.sources)

    def add(self, notebook: str, number: int, lines_left_out: int, source: str) -> None:
        self.sources.append(source.removesuffix("\n") + "\n")
        self.cells.append(Cell(notebook, number, self.lines + 1, lines_left_out))
        self.lines += self.sources[-1].count("\n")


@dataclass
class Notebook:
    name: str
    code: Joined = field(default_factory=Joined)
    written: dict[str, Joined] = field(default_factory=dict)  # by %%writefile

    def add(self, number: int, source: str) -> None:
        source = re.sub(r"\r\n?", "\n", source).encode(errors="replace").decode()
        start = 0
        while (magic := _CELL_MAGIC.match(source, start)) and magic[1] in _STILL_PYTHON:
            start = magic.end()
        if not magic and source[start:].strip():
            self.code.add(self.name, number, source.count("\n", 0, start), textwrap.dedent(source[start:]))
        elif magic and (file := file_written_by(magic[1], magic[2])):
            if file not in self.written or not {"-a", "--append"} & set(magic[2].split()):
                self.written[file] = Joined()
            self.written[file].add(self.name, number, source.count("\n", 0, magic.end()), source[magic.end() :])


def is_still_python(magic: str) -> bool:
    return magic in _STILL_PYTHON


def file_written_by(magic: str, arguments: str) -> str | None:
    paths = [word.strip("\"'") for word in arguments.partition("#")[0].split() if not word.startswith("-")]
    return PureWindowsPath(paths[-1]).name if magic in _WRITING and paths else None


def is_a_notebook(data: bytes) -> bool:
    """For one that was only renamed."""
    return bool(re.match(rb'\s*\{\s*"(?:cells|nbformat|metadata)"', data))


def read_notebook(name: str, data: bytes) -> Notebook:
    if sum(map(data.count, (b",", b"[", b"{"))) > MAX_VALUES:
        raise NotANotebook
    notebook = Notebook(name)
    try:
        document: Any = json.loads(data.decode("utf-8-sig", errors="replace"), strict=False)
        for number, cell in enumerate(document["cells"], 1):
            if cell["cell_type"] == "code" and NOT_GRADED not in ((cell.get("metadata") or {}).get("tags") or ()):
                notebook.add(number, "".join(cell.get("source") or ""))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise NotANotebook from error
    return notebook

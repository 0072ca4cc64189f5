"""The code in a Jupyter notebook, as files."""

import json
import re
import textwrap
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)\n?")
_WRITING = ("writefile", "file")
_STILL_PYTHON = ("time", "timeit", "capture", "prun", "debug")


class NotANotebook(ValueError):
    pass


@dataclass(frozen=True)
class Cell:
    notebook: str
    number: int  # among the code cells, from 1
    first_line: int  # in the file that was made of it
    lines_left_out: int  # at its top

    def line_within(self, line: int) -> int:
        return line - self.first_line + 1 + self.lines_left_out


@dataclass
class Joined:
    """Cells, one after another."""

    text: str = ""
    cells: list[Cell] = field(default_factory=list)
    lines: int = 0

    def add(self, notebook: str, number: int, lines_left_out: int, source: str) -> None:
        source = source.removesuffix("\n") + "\n"
        self.cells.append(Cell(notebook, number, self.lines + 1, lines_left_out))
        self.text += source
        self.lines += source.count("\n")


@dataclass
class Notebook:
    code: Joined = field(default_factory=Joined)
    written: dict[str, Joined] = field(default_factory=dict)  # by %%writefile


def read_notebook(name: str, data: bytes) -> Notebook:
    notebook = Notebook()
    for number, source in enumerate(_code_cells(data), 1):
        magic = _CELL_MAGIC.match(source)
        body, above = (source[magic.end() :], magic[0].count("\n")) if magic else (source, 0)
        words = magic[2].split() if magic else []
        paths = [word.strip("\"'") for word in words if not word.startswith("-")]
        if not magic or magic[1] in _STILL_PYTHON:
            notebook.code.add(name, number, above, textwrap.dedent(body))
        elif magic[1] in _WRITING and paths:
            file = PurePosixPath(paths[-1]).name
            if file not in notebook.written or not {"-a", "--append"} & set(words):
                notebook.written[file] = Joined()
            notebook.written[file].add(name, number, above, body)
    return notebook


def _code_cells(data: bytes) -> list[str]:
    try:
        document: Any = json.loads(data.decode("utf-8-sig", errors="replace"), strict=False)
        sources = ["".join(cell.get("source", "")) for cell in document["cells"] if cell["cell_type"] == "code"]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise NotANotebook from error
    return [re.sub(r"\r\n?", "\n", source).encode(errors="replace").decode() for source in sources]

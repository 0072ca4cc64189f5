"""Read an uploaded file as what could be graded: itself or, if it is a notebook, the files that it holds."""

import functools
import re
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from autograder.engine.uploads import exports
from autograder.engine.uploads.naming import suffix_of
from autograder.engine.uploads.notebooks import Cell, NotANotebook, Notebook, is_a_notebook, read_notebook
from autograder.engine.uploads.reading import Damaged, Upload
from autograder.engine.worker.importing.masking import BLOT, masked
from autograder.engine.worker.importing.syntax import source_of

MAX_CODE_BYTES = 1 << 20  # in one file, or in one notebook's cells


@dataclass(frozen=True)
class Candidate:
    path: PurePosixPath  # of the uploaded file
    name: str  # its own, or the one that a notebook writes it under
    content: bytes
    cells: list[Cell] = field(default_factory=list)
    is_whole_notebook: bool = False

    @functools.cached_property
    def source(self) -> str:
        return source_of(self.content)

    @functools.cached_property
    def lines(self) -> tuple[str, ...]:
        """Equal for two files that differ only in line endings and blank space after and between lines."""
        return tuple(line.rstrip() for line in self.source.split("\n") if line.strip())

    @functools.cached_property
    def gist(self) -> tuple[str, ...]:
        return gist_of(self.content)

    @property
    def is_a_plain_file(self) -> bool:
        return self.name == self.path.name and not self.is_whole_notebook

    def below(self, content: bytes) -> "Candidate":
        """With other code above its own."""
        above = content + b"\n"
        cells = [replace(cell, first_line=cell.first_line + above.count(b"\n")) for cell in self.cells]
        return replace(self, content=above + self.content, cells=cells)

    def __str__(self) -> str:
        return str(self.path) if self.name == self.path.name else f"{self.name} in {self.path}"


def gist_of(content: bytes) -> tuple[str, ...]:
    """Without comments, strings and imports, so that a template with a student's name in it is still the template."""
    lines = (re.sub(rf"[\s{BLOT}#'\"]", "", line) for line in masked(source_of(content)).split("\n"))
    return tuple(line for line in lines if line and not re.match(r"import|from[\w.]+import", line))


class Reader:
    """Reads each file once, when it is first asked for."""

    def __init__(self, upload: Upload) -> None:
        self.upload = upload
        self._read: dict[PurePosixPath, list[Candidate]] = {}

    @property
    def candidates(self) -> list[Candidate]:
        return [candidate for found in self._read.values() for candidate in found]

    def read(self, path: PurePosixPath) -> list[Candidate]:
        if path not in self._read:
            found = self._candidates_in(path)
            self._read[path] = [each for each in found if len(each.content) <= MAX_CODE_BYTES]
            if len(self._read[path]) < len(found):
                self._note_size(path)
        return self._read[path]

    def content(self, path: PurePosixPath) -> bytes | None:
        try:
            return self.upload.read(path)
        except Damaged:
            self.upload.note_damage(path)
            return None

    def _candidates_in(self, path: PurePosixPath) -> list[Candidate]:
        suffix = suffix_of(path.name)
        if suffix != ".ipynb" and self.upload.entries[path].size > MAX_CODE_BYTES:
            self._note_size(path)
            return []
        content = self.content(path)
        if content is None:
            return []
        if suffix == ".ipynb" or is_a_notebook(content):
            return self._from_notebook(path, content)
        if suffix == ".py" and (notebook := exports.notebook_in(path.name, source_of(content))):
            return _files_of(notebook, path)
        return [Candidate(path, path.name, content)]

    def _from_notebook(self, path: PurePosixPath, content: bytes) -> list[Candidate]:
        try:
            return _files_of(read_notebook(path.name, content), path)
        except NotANotebook:
            self.upload.notes.append(f"{path} cannot be read as a notebook. Clear its outputs, and save it again.")
            return []

    def _note_size(self, path: PurePosixPath) -> None:
        limit = f"The limit for code is {MAX_CODE_BYTES >> 20} MB in a file."
        self.upload.notes.append(f"{path} was left out: it is too large. {limit}")


def _files_of(notebook: Notebook, path: PurePosixPath) -> list[Candidate]:
    files = [Candidate(path, name, file.text.encode(), file.cells) for name, file in notebook.written.items()]
    if any(file.name == path.name for file in files):  # so its other cells only use that file
        return files
    return [Candidate(path, path.name, notebook.code.text.encode(), notebook.code.cells, True), *files]

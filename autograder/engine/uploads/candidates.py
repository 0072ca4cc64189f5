"""Everything in an upload that could be one of the files asked for."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.engine.uploads.notebooks import Cell, Joined, NotANotebook, read_notebook
from autograder.engine.uploads.reading import MAX_FILES, Damaged, Upload
from autograder.engine.worker.importing.syntax import source_of

MAX_CODE_BYTES = 1 << 20  # in one file, or in one notebook's cells

CANVAS_PREFIX = re.compile(r"^(?P<name>[^\d_].*?)_(?:LATE_|late_)?(?P<user>\d+)_(?P<file>\d+)_(?=.)")
_COPY_MARKS = re.compile(r"^copy of |(?:[ _-]*(?:\(\d+\)|\[\d+\]|copy)|[ -]+\d+)+(?=\.|$)", re.IGNORECASE)


@functools.lru_cache(MAX_FILES)
def tidy(name: str) -> str:
    """A name without what browsers, file managers, Notepad and Canvas add to it."""
    if len(name) > 150:
        return name
    name = _COPY_MARKS.sub("", CANVAS_PREFIX.sub("", name.strip()))
    return re.sub(r"(\.\w+)(?:\1|\.txt|\.json)$", r"\1", name)


@dataclass(frozen=True)
class Candidate:
    path: PurePosixPath  # of the uploaded file
    name: str  # its own, or the one that a notebook writes it under
    content: bytes
    cells: list[Cell] = field(default_factory=list)

    @functools.cached_property
    def lines(self) -> tuple[str, ...]:
        """Equal for two files that differ only in line endings and blank space after and between lines."""
        return lines_of(self.content)

    @property
    def is_whole_notebook(self) -> bool:
        return suffix_of(self.name) == ".ipynb"

    def __str__(self) -> str:
        return str(self.path) if self.name == self.path.name else f"{self.name} in {self.path}"


def lines_of(content: bytes) -> tuple[str, ...]:
    return tuple(line.rstrip() for line in source_of(content).split("\n") if line.strip())


def suffix_of(name: str) -> str:
    return PurePosixPath(tidy(name)).suffix.lower()


def plain_files(upload: Upload) -> Iterator[Candidate]:
    for path, entry in list(upload.entries.items()):
        is_answers = "answer" in path.name.lower() and suffix_of(path.name) == ".txt"
        if suffix_of(path.name) != ".py" and not is_answers:
            continue
        if entry.size > MAX_CODE_BYTES:
            upload.notes.append(_too_large(path))
        elif (content := readable(upload, path)) is not None:
            yield Candidate(path, path.name, content)


def from_notebooks(upload: Upload) -> Iterator[Candidate]:
    for path in [path for path in upload.entries if suffix_of(path.name) == ".ipynb"]:
        try:
            notebook = read_notebook(path.name, readable(upload, path) or b"")
        except NotANotebook:
            upload.notes.append(f"{path} cannot be read as a notebook. Save it again from Jupyter or Colab.")
            continue
        files: dict[str, Joined] = {path.name: notebook.code, **notebook.written}
        for name, joined in files.items():
            if len(joined.text) > MAX_CODE_BYTES:
                upload.notes.append(_too_large(path))
            else:
                yield Candidate(path, name, joined.text.encode(), joined.cells)


def readable(upload: Upload, path: PurePosixPath) -> bytes | None:
    try:
        return upload.read(path)
    except Damaged:
        upload.notes.append(f"{path} is damaged, or has a password. Upload the files themselves.")
        return None


def _too_large(path: PurePosixPath) -> str:
    return f"{path} was left out: it is too large. The limit for code is {MAX_CODE_BYTES >> 20} MB in a file."

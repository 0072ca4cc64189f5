"""Decide which uploaded file is which, and say what was assumed or what is missing."""

import contextlib
import functools
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from autograder.cases.suite import Suite
from autograder.engine.uploads.reading import (
    MOST_BYTES,
    MOST_DEPTH,
    MOST_FILES,
    InArchive,
    Refused,
    Upload,
    is_code,
    read_upload,
)

_COPY_MARKS = re.compile(r"^copy of |(?:[ _-]*(?:\(\d+\)|\[\d+\]|copy)|[ -]+\d+)+(?=\.|$)", re.IGNORECASE)


@dataclass
class Submission:
    files: dict[str, bytes] = field(default_factory=dict)  # as the student's process will find them
    missing: dict[str, str] = field(default_factory=dict)  # by required file, why there is none
    notes: list[str] = field(default_factory=list)
    folder: Path | None = None  # the self-check runs the files where they are

    def text(self, file: str) -> str:
        return self.files.get(file, b"").decode("utf-8-sig", errors="replace")

    @contextlib.contextmanager
    def staged(self) -> Iterator[Path]:
        """A folder that holds the files, for one process to work in."""
        if self.folder:
            yield self.folder
            return
        # Student code can nest folders until removing them overflows the stack.
        with contextlib.suppress(RecursionError), tempfile.TemporaryDirectory(prefix="pgmgrade-") as name:
            folder = Path(name).resolve()
            for file, content in self.files.items():
                with contextlib.suppress(OSError, ValueError):  # a name that this file system cannot have
                    if (folder / file).resolve().is_relative_to(folder):
                        (folder / file).parent.mkdir(parents=True, exist_ok=True)
                        (folder / file).write_bytes(content)
            yield folder


def working_copy(folder: Path, suite: Suite) -> Submission:
    """A student's own folder, as the self-check sees it."""
    paths = [path for path in {*folder.glob("*.py"), *map(folder.joinpath, suite.templates)} if path.is_file()]
    files = {path.name: path.read_bytes() for path in paths}
    missing = {file: f"{file} is not in this folder." for file in suite.templates if file not in files}
    return Submission(files, missing, folder=folder.resolve())


def open_submission(path: Path | InArchive, suite: Suite) -> Submission:
    try:
        upload = read_upload(path)
    except Refused as reason:
        message = (
            f"The upload was refused: {reason}. The limits are {MOST_BYTES >> 20} MB, {MOST_FILES} files and "
            f"{MOST_DEPTH} levels of folders. Upload only {' and '.join(suite.templates)}, with any helper modules."
        )
        return Submission(missing=dict.fromkeys(suite.templates, message), notes=[message])
    submission = Submission(notes=upload.notes)
    chosen = {}
    for file in suite.templates:
        best, others = _candidates(file, upload, suite)
        if len(best) == 1:
            chosen[file] = best[0]
            submission.files[file] = upload.files[best[0]] or b""
            if others or best[0].name != file or any(not name.endswith(".zip") for name in best[0].parent.parts):
                not_others = f", and not {_listed(others)}" if others else ""
                submission.notes.append(f"Graded {best[0]} as {file}{not_others}.")
        else:
            submission.missing[file] = _why_missing(file, best, upload, suite)
            submission.notes.append(submission.missing[file])
    for path_of_file in chosen.values():
        _add_neighbours(submission, upload, path_of_file)
    return submission


@functools.lru_cache(MOST_FILES)
def _tidy(name: str) -> str:
    """A name without what browsers, file managers and Notepad add to it."""
    if len(name) > 100:
        return name
    return re.sub(r"(\.\w+)(?:\1|\.txt)$", r"\1", _COPY_MARKS.sub("", name.strip()))


def _candidates(file: str, upload: Upload, suite: Suite) -> tuple[list[PurePosixPath], list[PurePosixPath]]:
    """The files with the best claim to be `file`, no two alike, and the different ones that they outrank."""
    contents = {
        path: content.split() for path, content in upload.files.items() if content is not None and is_code(path)
    }
    rank = {path: int(path.name != file) for path in contents if _tidy(path.name).lower() == file.lower()}
    untouched = suite.templates[file].split()
    if all(contents[path] in (untouched, []) for path in rank):  # the work may be in a file of any name
        rank |= {path: 2 for path in contents if path not in rank and _looks_like(file, path, upload, suite)}
    rank = {path: rank[path] for path in rank if contents[path] not in (untouched, [])} or rank

    def outranks(one: PurePosixPath, other: PurePosixPath) -> bool:
        level = (rank[one], one.parent) == (rank[other], other.parent)
        return not level and rank[one] <= rank[other] and one.parent in other.parents

    best = {b" ".join(contents[path]): path for path in reversed(rank) if not any(outranks(o, path) for o in rank)}
    return sorted(best.values()), sorted(path for path in rank if b" ".join(contents[path]) not in best)


def _looks_like(file: str, path: PurePosixPath, upload: Upload, suite: Suite) -> bool:
    """Whether the upload defines what `file` should. This picks a file; it never judges the code."""
    wanted = PurePosixPath(file)
    if PurePosixPath(_tidy(path.name)).suffix.lower() != wanted.suffix or _tidy(path.name) in suite.foreign_files:
        return False
    names = {part.target.name.partition(".")[0] for part in suite.parts if part.target.file == file}
    definition = rf"^(?:class|def) +(?:{'|'.join(names)})\b".encode()
    return bool(re.search(definition, upload.files[path] or b"", re.MULTILINE)) if names else True


def _why_missing(file: str, rivals: list[PurePosixPath], upload: Upload, suite: Suite) -> str:
    if rivals:
        return f"{_listed(rivals)} differ, and each could be {file}. Upload only the one that you want graded."
    paths = sorted(upload.files)
    foreign = [path for path in paths if _tidy(path.name) in suite.foreign_files]
    if foreign:
        other = suite.foreign_files[_tidy(foreign[0].name)]
        advice = f"{foreign[0]} belongs to the assignment {other}, and this one is {suite.name}."
    elif file.endswith(".py") and any(path.suffix.lower() == ".ipynb" for path in paths):
        advice = f"A notebook cannot be graded: copy its code into {file}."
    elif paths and all(path.suffix.lower() == ".pdf" for path in paths):
        advice = "A PDF cannot be graded here: written work goes to its own assignment."
    else:
        advice = ""
    found = f"It holds {_listed(paths)}." if paths else "It holds no files."
    return " ".join(filter(None, [f"{file} is missing from the upload.", found, advice, f"Upload {file}."]))


def _add_neighbours(submission: Submission, upload: Upload, chosen: PurePosixPath) -> None:
    """Add what the chosen file may import or open: everything beside it, and the code in the folders above it."""
    for rename in (str, _tidy):
        for folder in chosen.parents:
            for path, content in upload.files.items():
                beside = folder == chosen.parent and rename is str
                if content is not None and folder in path.parents and (beside or path.suffix == ".py"):
                    name = path.relative_to(folder).with_name(rename(path.name) or path.name).as_posix()
                    if name not in submission.missing:
                        submission.files.setdefault(name, content)


def _listed(paths: list[PurePosixPath]) -> str:
    return ", ".join(map(str, paths[:8])) + (f" and {len(paths) - 8} more" if len(paths) > 8 else "")

"""Finding and reading a corpus's files."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from autograder.engine.errors import UsageError

SPLITS = ("train", "dev", "test")
MAX_FILE_BYTES = 200_000_000
SPLIT_IN_NAME = re.compile(r"(?P<corpus>.*)(?:(?P<train>train)|(?P<dev>dev|valid|\bval\b|testa)|(?P<test>test))")


class MalformedLine(UsageError):
    def __init__(self, path: Path, number: int, problem: str) -> None:
        super().__init__(f"{path}, line {number}: {problem}")


def read_lines(path: Path) -> list[str]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UsageError(f"{path} is larger than {MAX_FILE_BYTES // 10**6} MB, the most that is read.")
        return path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        raise MalformedLine(path, number, "this is not UTF-8 text. Save the file as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def find_splits(folder: Path | None, named: Mapping[str, Path], required: Iterable[str] = SPLITS) -> dict[str, Path]:
    """The file of each split: the one that was named, or else the one in the folder whose name says so."""
    if folder and not folder.is_dir():
        raise UsageError(f"{folder} is not a folder. Single files go after --train, --dev and --test.")
    found = dict(named)
    corpus = None
    for split in SPLITS:
        candidates = _files_named_for(split, folder) if folder else {}
        if split not in found:
            # In a folder of several corpora, the training file's name tells which is meant.
            paths = [path for path in candidates if candidates[path] == corpus] or list(candidates)
            if len(paths) > 1:
                names = ", ".join(path.name for path in paths)
                raise UsageError(f"{folder} has several {split} files ({names}). Choose one with --{split}.")
            if paths:
                found[split] = paths[0]
            elif split in required:
                where = f"{folder} has no file with '{split}' in its name" if folder else f"There is no {split} file"
                raise UsageError(f"{where}. Give one with --{split}.")
        if split == "train" and split in found:
            corpus = candidates.get(found[split])
    return found


def _files_named_for(split: str, folder: Path) -> dict[Path, str]:
    """Each with the part of its name that comes before the split's, which tells the corpus."""
    files = {}
    for path in sorted(folder.glob("[!.]*")):
        match = SPLIT_IN_NAME.match(path.name.lower())
        if match and match[split] and path.is_file():
            files[path] = match["corpus"]
    return files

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
    paths = sorted(path for path in folder.iterdir() if path.is_file() and path.name[0] != ".") if folder else []
    matches = {path: match for path in paths if (match := SPLIT_IN_NAME.match(path.name.lower()))}
    found, corpus = dict(named), None
    for split in SPLITS:
        candidates = [named[split]] if split in named else [path for path in matches if matches[path][split]]
        # In a folder of several corpora, the training file's name tells which is meant.
        candidates = [
            path for path in candidates if path in matches and matches[path]["corpus"] == corpus
        ] or candidates
        if len(candidates) > 1:
            names = ", ".join(path.name for path in candidates)
            raise UsageError(f"{folder} has several {split} files ({names}). Choose one with --{split}.")
        if candidates:
            found[split] = candidates[0]
            if split == "train" and candidates[0] in matches:
                corpus = matches[candidates[0]]["corpus"]
        elif split in required:
            where = f"{folder} has no file with '{split}' in its name" if folder else f"There is no {split} file"
            raise UsageError(f"{where}. Give one with --{split}.")
    return found

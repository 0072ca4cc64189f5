"""Find the submissions in an export or a folder, zipped or not."""

import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.classroom.export import METADATA_FILE, Scores, Student, read_metadata
from autograder.engine.errors import UsageError
from autograder.engine.uploads.reading import InArchive, is_litter


@dataclass
class Location:
    """Where the submissions are. A zip is read in place, one submission at a time."""

    path: Path
    root: str  # the folder within it that holds the submissions: "", or a name and a slash
    entries: dict[str, str] = field(default_factory=dict)  # by submission, its folder or zip in the root

    def of(self, name: str) -> Path | InArchive:
        entry = self.entries[name]
        if self.path.is_dir():
            return self.path / self.root / entry
        archive, members = self._index
        return InArchive(archive, members[entry])

    @cached_property
    def _index(self) -> tuple[zipfile.ZipFile, dict[str, dict[str, zipfile.ZipInfo]]]:
        """Made in each process that asks, so that none shares a file position with another."""
        archive = zipfile.ZipFile(self.path)
        members: dict[str, dict[str, zipfile.ZipInfo]] = {}
        for member in archive.infolist():
            if member.filename.startswith(self.root):
                entry, slash, inner = member.filename.removeprefix(self.root).partition("/")
                members.setdefault(entry, {})[inner if slash else entry] = member
        return archive, members


@dataclass
class Roster:
    location: Location
    students: dict[str, list[Student]]  # by submission; the export may list one whose folder is missing
    scores: dict[str, Scores]
    ignored: list[str]

    @property
    def names(self) -> list[str]:
        return list(self.location.entries)


def read_class(path: Path, skip: list[Path]) -> Roster:
    """`skip` names folders that may lie among the submissions and are none, such as the output's."""
    if not path.is_dir() and not zipfile.is_zipfile(path):
        raise UsageError(f"{path} is neither a folder nor a zip.")
    skipped = {folder.resolve() for folder in skip}

    def listing(folder: Any) -> list[Any]:
        entries = [entry for entry in folder.iterdir() if entry.name and not is_litter(entry.name)]
        return sorted(
            (e for e in entries if not (isinstance(e, Path) and e.resolve() in skipped)), key=lambda e: e.name
        )

    top: Any = path if path.is_dir() else zipfile.Path(path)
    root, folder = _root(top, listing, path)
    location, entries = Location(path, root), listing(folder)
    roster = Roster(location, {}, {}, [])
    folders = {entry.name for entry in entries if entry.is_dir()}
    for entry in entries:
        if entry.name in folders:
            location.entries[entry.name] = entry.name
        elif entry.name.lower().endswith(".zip"):
            location.entries[entry.name if entry.name[:-4] in folders else entry.name[:-4]] = entry.name
        elif entry.name != METADATA_FILE:
            roster.ignored.append(entry.name)
    if not location.entries:
        raise UsageError(f"{path} holds no submissions. Each is a folder or a zip; for just one, use `pgmgrade grade`.")
    if (folder / METADATA_FILE).is_file():
        with (folder / METADATA_FILE).open("rb") as stream:
            for name, students, scores in read_metadata(stream):
                roster.students[name] = students
                if scores:
                    roster.scores[name] = scores
    return roster


def _root(top: Any, listing: Callable[[Any], list[Any]], path: Path) -> tuple[str, Any]:
    """The folder that holds the submissions, which downloading and zipping may have wrapped in others."""
    root, folder = "", top
    while not (folder / METADATA_FILE).is_file():
        entries = listing(folder)
        exports = [entry for entry in entries if re.fullmatch(r"assignment_\d+_export", entry.name) and entry.is_dir()]
        if len(exports) > 1:
            raise UsageError(f"{path} holds {len(exports)} exports. Name one of them.")
        inner = exports or [
            entry for entry in entries if entry.is_dir() or entry.name.lower().endswith((".zip", ".py"))
        ]
        if len(inner) == 1 and inner[0].is_dir():
            root, folder = f"{root}{inner[0].name}/", inner[0]
            if exports:
                break
        elif len(inner) == 1 and isinstance(inner[0], Path) and _is_export(inner[0]):
            raise UsageError(f"{inner[0]} is a whole class. Give that zip itself as CLASS.")
        elif len(inner) > 1 and not any(entry.name.endswith(".py") for entry in inner):
            break
        else:  # the wrappers were the folders of one single submission
            return "", top
    return root, folder


def _is_export(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return any(name.endswith(METADATA_FILE) for name in archive.namelist())

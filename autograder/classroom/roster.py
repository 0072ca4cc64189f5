"""Find the submissions in an export or a folder, zipped or not."""

import zipfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.classroom.export import METADATA_FILE, Scores, Student, read_metadata
from autograder.errors import UsageError
from autograder.uploads.reading import InArchive, is_litter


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

    folder: Any = path if path.is_dir() else zipfile.Path(path)
    location, entries = Location(path, ""), listing(folder)
    exports = [entry for entry in entries if entry.name.endswith("_export") and entry.is_dir()]
    if len(exports) > 1:
        raise UsageError(f"{path} holds {len(exports)} exports. Name one of them.")
    for inner in exports or entries * (len(entries) == 1):
        is_wrapper = inner.is_dir() and not path.is_dir() and not any(e.name.endswith(".py") for e in listing(inner))
        if exports or is_wrapper or (inner / METADATA_FILE).is_file():
            location.root, folder, entries = f"{inner.name}/", inner, listing(inner)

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

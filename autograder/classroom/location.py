"""Where a class's submissions are. A zip is read in place, one submission at a time."""

import zipfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from autograder.engine.uploads.reading import InArchive, Origin


def open_zip(path: Path) -> zipfile.ZipFile:
    """With slashes between folders, where some Windows tools write backslashes."""
    archive = zipfile.ZipFile(path)
    for member in archive.infolist():
        member.filename = member.filename.replace("\\", "/")
        archive.NameToInfo[member.filename] = member
    return archive


@dataclass
class Location:
    path: Path
    root: str  # the folder within it that holds the submissions: "", or a name and a slash
    items: dict[str, list[str]] = field(default_factory=dict)  # by submission, its folder or its files in the root

    def of(self, name: str) -> Origin:
        if self.path.is_dir():
            paths = [self.path / self.root / item for item in self.items[name]]
            return paths[0] if len(paths) == 1 else paths
        members: dict[str, zipfile.ZipInfo] = {}
        for item in self.items[name]:
            members |= self._members[item]
        return InArchive(self._archive, members)

    @cached_property
    def _archive(self) -> zipfile.ZipFile:
        """Opened in each process that asks, so that none shares a file position with another."""
        return open_zip(self.path)

    @cached_property
    def _members(self) -> dict[str, dict[str, zipfile.ZipInfo]]:
        """By item of the root, and then by their names within the submission."""
        members: dict[str, dict[str, zipfile.ZipInfo]] = {}
        for member in self._archive.infolist():
            if member.filename.startswith(self.root):
                item, slash, inner = member.filename.removeprefix(self.root).partition("/")
                members.setdefault(item, {})[inner if slash else item] = member
        return members

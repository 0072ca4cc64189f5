"""Find the submissions in Gradescope's export, Canvas's download or any folder, zipped or not."""

import re
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.classroom.export import METADATA_FILE, Entry, Student, read_metadata
from autograder.classroom.folder import MANIFEST, OWN_NAMES
from autograder.engine.errors import UsageError
from autograder.engine.uploads.candidates import CANVAS_PREFIX
from autograder.engine.uploads.reading import InArchive, Origin, is_archive, is_litter

_CODE = (".py", ".ipynb")
_CANVAS_PAGE = re.compile(
    r"(?P<name>[^\d_].*?)_(?:LATE_)?(?P<user>\d+)_(?:text|link)\.html"
)  # handed in without a file


@dataclass
class Location:
    """Where the submissions are. A zip is read in place, one submission at a time."""

    path: Path
    root: str  # the folder within it that holds the submissions: "", or a name and a slash
    entries: dict[str, list[str]] = field(default_factory=dict)  # by submission, its folder or its files in the root

    def of(self, name: str) -> Origin:
        entries = self.entries[name]
        if not self.path.is_dir():
            archive, members = self._index
            return InArchive(archive, {inner: member for entry in entries for inner, member in members[entry].items()})
        paths = [self.path / self.root / entry for entry in entries]
        return paths if paths[1:] else paths[0]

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
    entries: dict[str, Entry] = field(default_factory=dict)  # by submission; the export may list one that is missing
    is_an_export: bool = False
    listed_twice: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # files that belong to no submission

    @property
    def names(self) -> list[str]:
        return list(self.location.entries)

    @property
    def ungraded_files(self) -> list[str]:
        """Those among the ignored that look like somebody's work."""
        return [name for name in self.ignored if name.lower().endswith((*_CODE, ".rar", ".7z"))]


def read_class(path: Path, out: Path | None = None) -> Roster:
    """`out` may lie among the submissions, and is none."""
    if not path.is_dir() and not zipfile.is_zipfile(path):
        raise UsageError(f"{path} is neither a folder nor a zip.")
    try:
        return _Reader(path, out).roster()
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UsageError(f"{path} is damaged, or has a password ({error}). Download it again.") from error


class _Reader:
    def __init__(self, path: Path, out: Path | None) -> None:
        self.path, self.out = path, out and out.resolve()

    def roster(self) -> Roster:
        root, folder = self._root(self.path if self.path.is_dir() else zipfile.Path(self.path))
        roster, entries = Roster(Location(self.path, root)), self._listing(folder)
        for entry in sorted(entries, key=lambda entry: not entry.is_dir()):
            self._place(entry, roster)
        roster.location.entries = dict(sorted(roster.location.entries.items()))
        if not roster.names:
            raise UsageError(
                f"{self.path} holds no submissions. Each is a folder or a zip; for just one, use `pgmgrade grade`."
            )
        if (folder / METADATA_FILE).is_file():
            roster.is_an_export = True
            with (folder / METADATA_FILE).open("rb") as stream:
                for name, entry in read_metadata(stream):
                    if roster.entries.setdefault(name, entry) is not entry:
                        roster.listed_twice.append(name)
        return roster

    def _place(self, entry: Any, roster: Roster) -> None:
        places, name = roster.location.entries, entry.name
        canvas = CANVAS_PREFIX.match(name) or _CANVAS_PAGE.fullmatch(name)
        if entry.is_dir():
            places[name] = [name]
        elif canvas:
            submission = f"{canvas['name']}_{canvas['user']}"
            places.setdefault(submission, []).append(name)
            known = roster.entries.setdefault(submission, Entry([Student(canvas["name"], canvas["user"])]))
            known.submitted = "late" if "_late_" in canvas[0].lower() else known.submitted
        elif is_archive(name):
            stem = re.sub(r"(?i)\.(?:zip|tgz|tar(?:\.\w+)?)$", "", name)
            places[name if stem in places else stem] = [name]
        elif name != METADATA_FILE:
            roster.ignored.append(name)

    def _listing(self, folder: Any) -> list[Any]:
        """Without what a regrade wrote, there or in a folder of its own."""
        own = OWN_NAMES if (folder / MANIFEST).is_file() else ()
        entries = [
            entry for entry in folder.iterdir() if entry.name and not is_litter(entry.name) and entry.name not in own
        ]
        return sorted((entry for entry in entries if not self._is_a_regrade(entry)), key=lambda entry: entry.name)

    def _is_a_regrade(self, entry: Any) -> bool:
        if not entry.is_dir():
            return False
        is_only_that = (entry / MANIFEST).is_file() and all(
            each.name in OWN_NAMES or is_litter(each.name) for each in entry.iterdir()
        )
        is_new = isinstance(entry, Path) and entry.resolve() == self.out and not any(entry.iterdir())
        return is_only_that or is_new

    def _root(self, top: Any) -> tuple[str, Any]:
        """The folder that holds the submissions, which downloading and zipping may have wrapped in others."""
        root, folder = "", top
        while not (folder / METADATA_FILE).is_file():
            entries = self._listing(folder)
            exports = [
                entry for entry in entries if re.fullmatch(r"assignment_\d+_export", entry.name) and entry.is_dir()
            ]
            if len(exports) > 1:
                raise UsageError(f"{self.path} holds {len(exports)} exports. Name one of them.")
            if not exports and any(CANVAS_PREFIX.match(entry.name) for entry in entries if not entry.is_dir()):
                break
            inner = exports or [
                each for each in entries if each.is_dir() or is_archive(each.name) or each.name.endswith(_CODE)
            ]
            if len(inner) == 1 and inner[0].is_dir():
                root, folder = f"{root}{inner[0].name}/", inner[0]
                if exports:
                    break
            elif len(inner) == 1 and isinstance(inner[0], Path) and _is_a_class(inner[0]):
                raise UsageError(f"{inner[0]} is a whole class. Give that zip itself as CLASS.")
            elif len(inner) > 1 and 2 * sum(entry.name.endswith(_CODE) for entry in inner) < len(inner):
                break
            else:  # the wrappers were the folders of one single submission
                return "", top
        return root, folder


def _is_a_class(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    users = {match["user"] for name in names if (match := CANVAS_PREFIX.match(name))}
    return len(users) > 1 or any(name.endswith(METADATA_FILE) for name in names)

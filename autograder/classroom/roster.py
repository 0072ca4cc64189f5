"""Find the submissions in Gradescope's export, Canvas's download or any folder, zipped or not."""

import re
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.entries import Entry, Student
from autograder.classroom.export import METADATA_FILE, read_metadata
from autograder.classroom.layout import CODE_SUFFIXES, Item, find_root, listing
from autograder.classroom.location import Location, open_zip
from autograder.engine.errors import UsageError
from autograder.engine.uploads.naming import CANVAS_PREFIX
from autograder.engine.uploads.reading import is_archive

# What Canvas gives for a student who handed in text or a link, and no file.
_CANVAS_PAGE = re.compile(r"(?P<name>[^\d_].*?)_(?:LATE_|late_)?(?P<user>\d+)_(?:text|link)\.html")
_ARCHIVE_SUFFIX = re.compile(r"\.(?:zip|tgz|tar(?:\.\w+)?)$", re.IGNORECASE)


@dataclass
class Roster:
    location: Location
    entries: dict[str, Entry] = field(default_factory=dict)  # by submission; the export may list one that is missing
    is_an_export: bool = False
    listed_twice: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # files that belong to no submission

    @property
    def names(self) -> list[str]:
        return sorted(self.location.items)

    @property
    def ungraded_files(self) -> list[str]:
        """Those among the ignored that look like somebody's work."""
        return [name for name in self.ignored if name.lower().endswith((*CODE_SUFFIXES, ".rar", ".7z"))]


def read_class(path: Path, out: Path | None = None) -> Roster:
    """`out` may lie among the submissions, and is none."""
    out = out.resolve() if out else None
    if path.is_dir():
        roster = _read(path, path, out)
        if out:
            _require_outside_submissions(out, roster.location)
        return roster
    if not zipfile.is_zipfile(path):
        raise UsageError(f"{path} is neither a folder nor a whole zip.")
    try:
        with open_zip(path) as archive:
            return _read(path, zipfile.Path(archive), out)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UsageError(f"{path} is damaged, or has a password ({error}). Download it again.") from error


def _read(path: Path, top: Item, out: Path | None) -> Roster:
    way, folder = find_root(top, out)
    roster = Roster(Location(path, way))
    items = listing(folder, out)
    folders = [item.name for item in items if item.is_dir()]
    roster.location.items = {name: [name] for name in folders}
    for item in items:
        if not item.is_dir() and item.name != METADATA_FILE:
            _add_file(roster, item.name, folders)
    _name_unpacked_folders(roster, folders)
    if not roster.names:
        raise UsageError(f"{path} holds no submissions. Each is a folder or a zip; for just one, use `pgmgrade grade`.")
    if (folder / METADATA_FILE).is_file():
        _add_metadata(roster, folder / METADATA_FILE)
    return roster


def _add_file(roster: Roster, file: str, folders: list[str]) -> None:
    items = roster.location.items
    if canvas := CANVAS_PREFIX.match(file) or _CANVAS_PAGE.fullmatch(file):
        name = _name_on_canvas(canvas)
        if name in folders:
            name += " (files)"
        items.setdefault(name, []).append(file)
        entry = roster.entries.setdefault(name, Entry([Student(canvas["name"], canvas["user"])]))
        if "_late_" in canvas[0].lower():
            entry.submitted = "late"  # the download tells no more of the time
    elif is_archive(file):
        stem = _ARCHIVE_SUFFIX.sub("", file)
        items[file if stem in items else stem] = [file]
    else:
        roster.ignored.append(file)


def _name_on_canvas(match: re.Match[str]) -> str:
    return f"{match['name']}_{match['user']}"


def _name_unpacked_folders(roster: Roster, folders: list[str]) -> None:
    """A zip from Canvas that was unpacked where it lay is a second submission of its student, and no new student."""
    for folder in folders:
        canvas = CANVAS_PREFIX.match(folder)
        if canvas and (original := roster.entries.get(_name_on_canvas(canvas))):
            roster.entries[folder] = original


def _add_metadata(roster: Roster, file: Item) -> None:
    roster.is_an_export = True
    with file.open("rb") as stream:
        for name, entry in read_metadata(stream):
            if name in roster.entries:
                roster.listed_twice.append(name)
            else:
                roster.entries[name] = entry


def _require_outside_submissions(out: Path, location: Location) -> None:
    """The next run would take a folder that holds the regrade for a submission."""
    root = (location.path / location.root).resolve()
    if root not in out.parents:
        return
    item = out.relative_to(root).parts[0]
    if out.parent != root or item in location.items:
        raise UsageError(f"--out would write into {root / item}, which counts as a submission. Give it another folder.")

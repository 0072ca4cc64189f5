"""Read a folder, a zip or a single file into memory, within limits and without following links."""

import functools
import io
import os
import stat
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

MOST_BYTES = 100 << 20
MOST_FILES = 2000
MOST_DEPTH = 20
MOST_NESTED_ZIPS = 3
MOST_CODE_BYTES = 1 << 20  # in one file
MOST_BYTES_KEPT = 16 << 20  # of code, and again of everything else; data beyond that is left out
_MOST_ZIP_ENTRIES = 50_000  # litter included

_LITTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv", "Thumbs.db", "desktop.ini"}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError, OSError)


class Refused(Exception):
    """The upload is past a limit."""


@dataclass
class Upload:
    files: dict[PurePosixPath, bytes | None] = field(default_factory=dict)  # None for a file that was left out
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class InArchive:
    """One student's files in a zip of the whole class."""

    archive: zipfile.ZipFile
    members: dict[str, zipfile.ZipInfo]  # by their names within the submission


def read_upload(path: Path | InArchive) -> Upload:
    reader = _Reader()
    if isinstance(path, InArchive):
        reader.members(PurePosixPath(), path, nesting=0)
    elif path.is_dir():
        reader.folder(path, PurePosixPath())
    else:
        reader.file(PurePosixPath(path.name), path.stat().st_size, path.read_bytes, nesting=0)
    return reader.upload


def is_litter(name: str) -> bool:
    return name in _LITTER or name.startswith((".", "#", "~$")) or name.endswith(("~", ".pyc", ".swp"))


def is_code(path: PurePosixPath) -> bool:
    return ".py" in [suffix.lower() for suffix in path.suffixes] or "answer" in path.name.lower()


class _Reader:
    def __init__(self) -> None:
        self.upload = Upload()
        self.count = self.size = 0
        self.kept = {True: 0, False: 0}  # by whether it is code

    def folder(self, folder: Path, name: PurePosixPath) -> None:
        entries = []
        with os.scandir(folder) as listing:
            for entry in listing:
                self._count(name / entry.name)
                if not is_litter(entry.name):
                    entries.append(entry)
        for entry in sorted(entries, key=lambda entry: entry.name):
            path = Path(entry)
            if entry.is_dir(follow_symlinks=False):
                if not (path / "pyvenv.cfg").exists():
                    self.folder(path, name / entry.name)
            elif entry.is_file(follow_symlinks=False):
                self.file(name / entry.name, entry.stat().st_size, path.read_bytes, nesting=0)
            else:
                self._ignore(name / entry.name)

    def file(self, name: PurePosixPath, size: int, read: Callable[[], bytes], nesting: int) -> None:
        self.size += size
        if self.size > MOST_BYTES:
            raise Refused(f"it holds more than {MOST_BYTES >> 20} MB")
        self.upload.files[name] = None
        if name.suffix.lower() == ".zip":
            if nesting == MOST_NESTED_ZIPS:
                raise Refused(f"it has zips inside zips more than {MOST_NESTED_ZIPS} deep")
            try:
                self.archive(name, read(), nesting + 1)
                del self.upload.files[name]
            except _ZIP_ERRORS:
                self.upload.notes.append(f"{name} is damaged, or has a password. Upload the files themselves.")
            return
        code = is_code(name)
        if size <= (MOST_CODE_BYTES if code else MOST_BYTES_KEPT) and self.kept[code] + size <= MOST_BYTES_KEPT:
            self.kept[code] += size
            self.upload.files[name] = read()
        elif name.suffix == ".py":
            limits = f"{MOST_CODE_BYTES >> 20} MB for a file and {MOST_BYTES_KEPT >> 20} MB in all"
            self.upload.notes.append(f"{name} was left out: it is too large. The limits for code are {limits}.")

    def archive(self, name: PurePosixPath, data: bytes, nesting: int) -> None:
        if data.count(b"PK\x01\x02") > _MOST_ZIP_ENTRIES:  # counted first, since even listing a million is slow
            raise Refused(f"it holds more than {MOST_FILES} files")
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            self.members(name, InArchive(archive, {member.filename: member for member in archive.infolist()}), nesting)

    def members(self, name: PurePosixPath, files: InArchive, nesting: int) -> None:
        for filename, member in sorted(files.members.items(), key=lambda entry: entry[0]):
            inner = PurePosixPath(filename.replace("\\", "/"))
            if inner.is_absolute() or ".." in inner.parts or stat.S_ISLNK(member.external_attr >> 16):
                self._count(name)
                self._ignore(name / str(inner).lstrip("/"))
            elif inner.parts and not filename.endswith(("/", "\\")) and not any(map(is_litter, inner.parts)):
                self._count(name / inner)
                self.file(name / inner, member.file_size, functools.partial(_unzip, files.archive, member), nesting)

    def _count(self, name: PurePosixPath) -> None:
        self.count += 1
        if self.count > MOST_FILES:
            raise Refused(f"it holds more than {MOST_FILES} files")
        if len(name.parts) > MOST_DEPTH:
            raise Refused(f"its folders are more than {MOST_DEPTH} deep")

    def _ignore(self, name: PurePosixPath) -> None:
        if len(self.upload.notes) < 5:
            self.upload.notes.append(f"{name} was ignored: it is a link, or lies outside the upload.")


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("an unusual method of compression")  # Python cannot bound the others' output
    with archive.open(member) as stream:
        return stream.read(member.file_size)

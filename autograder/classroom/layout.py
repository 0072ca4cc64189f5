"""Look through the folders that downloading and zipping wrap around a class."""

import re
import zipfile
from pathlib import Path

from autograder.classroom.export import METADATA_FILE
from autograder.classroom.folder import OWN_NAMES
from autograder.classroom.manifest import MANIFEST
from autograder.engine.errors import UsageError
from autograder.engine.uploads.naming import CANVAS_PREFIX
from autograder.engine.uploads.reading import is_archive, is_litter

Item = Path | zipfile.Path  # a file or a folder, on the disk or in a zip

CODE_SUFFIXES = (".py", ".ipynb")
_EXPORT = re.compile(r"assignment_\d+_export")


def find_root(top: Item, out: Path | None) -> tuple[str, Item]:
    """The folder that holds the submissions, and the way to it from the top."""
    way, folder = "", top
    while not (folder / METADATA_FILE).is_file():
        items = listing(folder, out)
        if export := _export_among(items):
            return f"{way}{export.name}/", export
        if any(item.is_file() and CANVAS_PREFIX.match(item.name) for item in items):
            break
        work = [item for item in items if item.is_dir() or _is_work(item.name)]
        if len(work) == 1 and work[0].is_dir():
            folder = work[0]
            way += f"{folder.name}/"
            continue
        if len(work) == 1 and _is_a_zipped_class(work[0]):
            raise UsageError(f"{work[0]} is a whole class. Give that zip itself as CLASS.")
        code = [item for item in work if item.name.endswith(CODE_SUFFIXES)]
        if len(work) <= 1 or 2 * len(code) >= len(work):
            return "", top  # the wrappers were the folders of one single submission
        break
    return way, folder


def listing(folder: Item, out: Path | None) -> list[Item]:
    """In order of name, and without what a regrade wrote, there or in a folder of its own."""
    written_here = OWN_NAMES if (folder / MANIFEST).is_file() else ()
    items: list[Item] = []
    for item in folder.iterdir():
        if not (item.name in written_here or _is_litter(item) or _is_a_regrade(item, out)):
            items.append(item)
    return sorted(items, key=lambda item: item.name)


def _is_litter(item: Item) -> bool:
    if item.is_dir() and item.name.startswith("#"):  # a team's number; an editor's backup is a file
        return False
    return not item.name or is_litter(item.name)


def _is_work(name: str) -> bool:
    return is_archive(name) or name.endswith(CODE_SUFFIXES)


def _is_a_regrade(item: Item, out: Path | None) -> bool:
    if not item.is_dir():
        return False
    has_manifest = (item / MANIFEST).is_file()
    if isinstance(item, Path) and item.resolve() == out:
        return has_manifest or all(is_litter(each.name) for each in item.iterdir())
    return has_manifest and not any(_is_work(each.name) for each in item.iterdir())


def _export_among(items: list[Item]) -> Item | None:
    exports = [item for item in items if item.is_dir() and _EXPORT.fullmatch(item.name)]
    if len(exports) > 1:
        raise UsageError(f"{exports[0].parent} holds {len(exports)} exports. Name one of them.")
    return exports[0] if exports else None


def _is_a_zipped_class(item: Item) -> bool:
    if not isinstance(item, Path) or not zipfile.is_zipfile(item):
        return False
    with zipfile.ZipFile(item) as archive:
        names = archive.namelist()
    canvas_users = {match["user"] for name in names if (match := CANVAS_PREFIX.match(name))}
    return len(canvas_users) > 1 or any(name.endswith(METADATA_FILE) for name in names)

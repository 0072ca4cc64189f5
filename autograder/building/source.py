"""Where an assignment's files are, and its settings. Light to import: a cached grade needs no more."""

from __future__ import annotations

import hashlib
import importlib
import runpy
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.building.settings import SETTINGS_FILE, Settings, read_settings
from autograder.cases.suite import ANSWERS_FILE
from autograder.engine.errors import UsageError
from autograder.engine.locations import ASSIGNMENTS, PACKAGE, REFERENCE, built_in_names
from autograder.engine.uploads.reading import is_litter

_NOT_SOURCES = (SETTINGS_FILE, ANSWERS_FILE, ".zip")

if TYPE_CHECKING:
    from autograder.authoring import Assignment


@dataclass(frozen=True)
class Source:
    name: str
    folder: Path  # holds checks.py, and perhaps styles/
    reference: Path
    settings: Settings

    @property
    def is_built_in(self) -> bool:
        return self.folder.parent == ASSIGNMENTS

    @cached_property
    def assignment(self) -> Assignment:
        from autograder.authoring import Assignment

        if self.is_built_in:
            names = vars(importlib.import_module(f"autograder.assignments.{self.folder.name}.checks"))
        else:
            sys.path.append(str(self.folder))  # for modules beside checks.py
            names = runpy.run_path(str(self.folder / "checks.py"))
        if not isinstance(names.get("ASSIGNMENT"), Assignment):
            raise UsageError(f"{self.folder / 'checks.py'} must set ASSIGNMENT = Assignment(...).")
        return names["ASSIGNMENT"]

    @cached_property
    def files(self) -> dict[str, str]:
        """The reference's code, by file name."""
        return {path.name: path.read_text("utf-8-sig") for path in sorted(self.reference.glob("[!.]*.py"))}

    @cached_property
    def styles(self) -> dict[str, str]:
        """Other right solutions, by name. Each holds just the graded functions and their helpers."""
        return {path.stem: path.read_text("utf-8-sig") for path in sorted(self.folder.glob("styles/[!._]*.py"))}

    def fingerprint(self) -> str:
        """Changes with anything that the cases are built from."""
        digest = hashlib.sha256(f"{self.name} {self.settings.data_seed}".encode())
        engine = [PACKAGE / name for name in ("authoring", "building", "cases", "engine/worker")]
        for folder in (*engine, self.folder, self.reference):
            for path in sorted([*folder.glob("*"), *folder.glob("styles/*")]):
                if path.is_file() and not is_litter(path.name) and not path.name.endswith(_NOT_SOURCES):
                    digest.update(path.name.encode(errors="replace") + path.read_bytes())
        return digest.hexdigest()[:20]


def is_assignment(folder: Path) -> bool:
    return (folder / "checks.py").is_file() or (folder / SETTINGS_FILE).is_file()


def find_source(name: str) -> Source:
    """ASSIGNMENT on the command line: a built-in name, or a TA's folder."""
    folder = Path(name)
    if name in built_in_names():
        if is_assignment(folder):
            raise UsageError(f"{name} is both built in and a folder here. Write ./{name}, or rename the folder.")
        return built_in(name)
    if not is_assignment(folder):
        raise UsageError(
            f"{name} is not an assignment. Give one of {', '.join(built_in_names())}, "
            f"or a folder that holds checks.py or {SETTINGS_FILE}."
        )
    folder = folder.resolve()
    settings = read_settings(folder / SETTINGS_FILE)
    if not (folder / "checks.py").is_file():
        if settings.based_on not in built_in_names():
            raise UsageError(f"{name} has no checks.py, so based_on must be one of {', '.join(built_in_names())}.")
        return built_in(settings.based_on, settings)
    if not any(folder.glob("reference/*.py")):
        raise UsageError(f"{name} needs its marked solution in {Path(name, 'reference')}.")
    return Source(folder.name, folder, folder / "reference", settings)


def built_in(name: str, settings: Settings | None = None) -> Source:
    return Source(name, ASSIGNMENTS / name.replace("-", "_"), REFERENCE / name, settings or Settings())

"""pgmgrade new"""

import shlex
from argparse import Namespace
from pathlib import Path

from autograder.building.source import built_in
from autograder.engine.errors import UsageError
from autograder.engine.files import write_atomically
from autograder.engine.locations import STARTER, built_in_names
from autograder.engine.outputs import files_in, require_outside_kits


def run(arguments: Namespace) -> None:
    folder, original = arguments.folder, arguments.original
    require_outside_kits(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} exists, and is not an empty folder. Give another name.")
    for name, content in (_copy_of(original) if original else _code_in(STARTER)).items():
        write_atomically(folder / name, content)
    name = shlex.quote(f"./{folder}" if str(folder) in built_in_names() else str(folder))
    print(f"Wrote {folder}. Its solution is in reference/, and its checks are in checks.py.")
    print(f"Next: pgmgrade validate {name}")


def _copy_of(name: str) -> dict[str, bytes]:
    source = built_in(name)
    files = _code_in(source.folder) | {f"reference/{file}": text for file, text in _code_in(source.reference).items()}
    files.pop("__init__.py")
    before, bracket, after = files["checks.py"].rpartition(b")")  # which closes the Assignment
    return files | {"checks.py": before + f'    copy_of="{name}",\n'.encode() + bracket + after}


def _code_in(folder: Path) -> dict[str, bytes]:
    return {name: content for name, content in files_in(folder).items() if "__pycache__" not in name}

"""Importing the models from a folder of solution files."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.engine.errors import UsageError


@contextmanager
def importable(folder: Path, *modules: str) -> Iterator[None]:
    """Inside this block the folder's modules import by name, even if others of those names were imported before."""
    for module in modules:
        if not (folder / f"{module}.py").is_file():
            raise UsageError(f"{folder} has no {module}.py.")
    shadowed = {name: sys.modules.pop(name) for name in modules if name in sys.modules}
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in modules:
            sys.modules.pop(name, None)
        sys.modules.update(shadowed)

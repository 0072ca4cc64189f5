"""Import a trusted solution into this process."""

import ast
import contextlib
import importlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from importlib import abc, machinery
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.engine.errors import UsageError


@contextlib.contextmanager
def imported(
    folder: Path, wanted: Iterable[str], files: Mapping[str, str | ast.Module] | None = None
) -> Iterator[dict[str, ModuleType]]:
    """The wanted modules by file. They leave no trace in sys.modules, so that solutions can share names.

    `files` takes the place of the folder's own. No bytecode is read or written, so no edit can be missed.
    """
    if files is None:
        files = {path.name: path.read_text("utf-8-sig") for path in folder.glob("[!.]*.py")}
    for file in wanted:
        if file not in files:
            raise UsageError(f"{folder} has no {file}.")
    finder = _Finder(folder, files, {Path(file).stem for file in wanted})
    displaced = {name: sys.modules.pop(name) for name in finder.wanted if name in sys.modules}
    sys.meta_path.insert(0, finder)
    try:
        for file in wanted:
            importlib.import_module(Path(file).stem)
        yield finder.modules
    finally:
        sys.meta_path.remove(finder)
        for module in finder.modules.values():
            sys.modules.pop(module.__name__, None)
        sys.modules.update(displaced)


class _Finder(abc.MetaPathFinder, abc.Loader):
    def __init__(self, folder: Path, files: Mapping[str, str | ast.Module], wanted: set[str]) -> None:
        self.folder, self.files, self.wanted = folder, files, wanted
        self.modules: dict[str, ModuleType] = {}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> machinery.ModuleSpec | None:
        return machinery.ModuleSpec(name, self) if f"{name}.py" in self.files else None

    def exec_module(self, module: ModuleType) -> None:
        file = f"{module.__name__}.py"
        module.__file__ = str(self.folder / file)
        self.modules[file] = module
        exec(compile(self.files[file], module.__file__, "exec", dont_inherit=True), vars(module))

"""Import a submission one top-level statement at a time, so that a stray line costs no marks."""

import __future__

import ast
import builtins
import importlib
import sys
from collections.abc import Callable
from importlib import machinery, util
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.engine.worker.tracebacks import StudentFiles

_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


class Loader:
    def __init__(self, files: StudentFiles, libraries: list[str], tell: Callable[..., None]) -> None:
        self.files, self._tell, self.is_loading = files, tell, False
        self.folder = folder = files.folder
        self.modules: dict[str, ModuleType] = {}  # by file, relative to the folder
        self.shadowing = {
            path.stem
            for path in folder.glob("*.py")
            if path.stem.isidentifier()
            and path.stem not in (*libraries, *sys.builtin_module_names, "numpy")
            and (path.stem in sys.modules or util.find_spec(path.stem))
        }
        loader = self

        class ForgivingLoader(machinery.SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                loader.execute(module, Path(self.path))

        def path_hook(path: str) -> machinery.FileFinder:
            if str(Path(path).resolve()) not in files:
                raise ImportError
            return machinery.FileFinder(str(Path(path).resolve()), (ForgivingLoader, [".py"]))

        sys.path_hooks.insert(0, path_hook)
        sys.path_importer_cache.pop(str(folder), None)
        sys.path.append(str(folder))  # last, so that a stray random.py cannot break a library

    def load(self, files: list[str], skipped: list[tuple[str, int]], definitions_only: bool) -> None:
        """Import the files afresh, forgetting any earlier import of the submission."""
        self.skipped, self.definitions_only = skipped, definitions_only
        for module in self.modules.values():
            sys.modules.pop(module.__name__, None)
        self.modules, self.is_loading = {}, True
        for file in files:
            sys.argv = [file]
            try:
                self._import(Path(file).stem)
            except Exception as error:
                self.tell("unusable", file, self.files.describe(error))
        self.is_loading = False

    def tell(self, *message: Any) -> None:
        if self.is_loading:  # a function may import a helper too, and then the grader awaits its result
            self._tell(*message)

    def execute(self, module: ModuleType, path: Path) -> None:
        file = self.files.name(str(path))
        source = path.read_bytes()
        whole = compile(source, str(path), "exec", dont_inherit=True)  # a syntax error spoils the whole file
        flags = whole.co_flags & __future__.annotations.compiler_flag
        self.modules[file] = module
        names = vars(module)
        if self.shadowing:
            names["__builtins__"] = {**vars(builtins), "__import__": self._import}
        exited = False
        for statement in ast.parse(source).body:
            if (file, statement.lineno) in self.skipped:
                continue
            if self.definitions_only and not isinstance(statement, _IMPORTS + _DEFINITIONS):
                continue
            if exited and isinstance(statement, _DEFINITIONS) and statement.name in names:
                continue  # dead code below an exit() must not replace what the student really runs
            self.tell("at", file, statement.lineno, any(isinstance(node, _IMPORTS) for node in ast.walk(statement)))
            try:
                exec(compile(ast.Module([statement], []), str(path), "exec", flags, dont_inherit=True), names)
            except BaseException as error:
                exited |= isinstance(error, SystemExit)
                self.tell("raised", file, statement.lineno, self.files.describe(error))

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        """Give student code its own helper even where an installed module has the same name, as tree.py may."""
        if level or name not in self.shadowing:
            return builtins.__import__(name, globals, locals, fromlist, level)
        if f"{name}.py" not in self.modules:
            module = sys.modules[f"submitted_{name}"] = ModuleType(f"submitted_{name}")
            module.__file__ = str(self.folder / f"{name}.py")
            # The file may be a stray, with the installed module meant after all.
            vars(module)["__getattr__"] = lambda attribute: _installed(name, attribute)
            try:
                self.execute(module, Path(module.__file__))
            except SyntaxError:
                return builtins.__import__(name, globals, locals, fromlist, level)
        return self.modules[f"{name}.py"]


def _installed(module: str, attribute: str) -> Any:
    if attribute.startswith("__"):
        raise AttributeError(attribute)
    return getattr(importlib.import_module(module), attribute)

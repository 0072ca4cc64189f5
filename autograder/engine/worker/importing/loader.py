"""Import a submission one top-level statement at a time, so that a stray line costs no marks."""

import __future__

import ast
import builtins
import importlib
import sys
from collections.abc import Callable, Iterator
from importlib import machinery, util
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.engine.messages import AtStatement, Load, Place, Remark, RemarkKind, StatementFailed
from autograder.engine.worker.importing import packages, surroundings, versions
from autograder.engine.worker.importing.syntax import NotPython, mended
from autograder.engine.worker.text import Text
from autograder.engine.worker.tracebacks import StudentFiles

MAX_REMARKS = 40
# Annotations are never evaluated, so one that names a missing or newer type does no harm.
FLAGS = __future__.annotations.compiler_flag

_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


class Loader:
    def __init__(self, files: StudentFiles, libraries: tuple[str, ...]) -> None:
        self.files, self.allowed = files, packages.in_bundle(libraries)
        self.modules: dict[str, ModuleType] = {}  # by file, relative to the folder
        self.sources: dict[str, str] = {}  # as they were run, line for line with the student's
        self.remarks: dict[Remark, None] = {}
        self.tell: Callable[[Any], None] | None = None
        self.shadowing = {
            path.stem
            for path in files.folder.glob("*.py")
            if path.stem.isidentifier()
            and path.stem not in (*libraries, *sys.builtin_module_names, "numpy")
            and (path.stem in sys.modules or util.find_spec(path.stem))
        }
        self.builtins = {**vars(builtins), "__import__": self._import}
        self._install_hooks()

    def _install_hooks(self) -> None:
        loader, import_module = self, importlib.import_module

        class ForgivingLoader(machinery.SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                loader.execute(module, Path(self.path))

        def path_hook(path: str) -> machinery.FileFinder:
            if str(Path(path).resolve()) not in self.files:
                raise ImportError
            return machinery.FileFinder(str(Path(path).resolve()), (ForgivingLoader, [".py"]))

        def import_by_name(name: str, package: str | None = None) -> ModuleType:
            if sys._getframe(1).f_code.co_filename in self.files and not name.startswith("."):
                self._require_in_bundle(name)
            return import_module(name, package)

        sys.path_hooks.insert(0, path_hook)
        sys.path_importer_cache.pop(str(self.files.folder), None)
        sys.path.append(str(self.files.folder))  # last, so that a stray random.py cannot break a library
        importlib.import_module = import_by_name

    def load(self, load: Load, tell: Callable[[Any], None] | None = None) -> None:
        """Import the files afresh, forgetting any earlier import of the submission."""
        for module in self.modules.values():
            sys.modules.pop(module.__name__, None)
        self.options, self.modules, self.tell = load, {}, tell
        for file in load.files:
            sys.argv = [file]
            try:
                self._import(Path(file).stem)
            except NotPython:
                continue  # a remark says why
        self.tell = None  # a function may import a helper too, and then the grader awaits its result

    def execute(self, module: ModuleType, path: Path) -> None:
        file = self.files.name(str(path))
        text = self._prepared(file, path.read_bytes())
        self.modules[file], self.sources[file] = module, text.source
        names = vars(module)
        names["__builtins__"] = self.builtins
        exited = False
        for statement in _one_import_each(text.tree.body):
            if exited and isinstance(statement, _DEFINITIONS) and statement.name in names:
                continue  # dead code below an exit() must not replace what the student really runs
            error = self._run(statement, path, names)
            exited |= isinstance(error, SystemExit) and file not in self.options.cells
        for statement, name in surroundings.constants_under_main_guard(text.tree, names):
            if not self._run(statement, path, names):
                self._remark(RemarkKind.UNDER_MAIN_GUARD, file, statement.lineno, name)

    def _prepared(self, file: str, data: bytes) -> Text:
        def remark(kind: RemarkKind, line: int, detail: str = "") -> None:
            self._remark(kind, file, line, detail)

        text = mended(data, self.options.cells.get(file), remark)
        for line, version in versions.newer_than_gradescope(text):
            remark(RemarkKind.NEWER_PYTHON, line, version)
        for line, package in packages.imported_inside_functions(text):
            if not self._is_available(package):
                remark(RemarkKind.MISSING_PACKAGE, line, package)
        return surroundings.adapted(text, remark)

    def _remark(self, kind: RemarkKind, file: str, line: int, detail: str) -> None:
        if len(self.remarks) < MAX_REMARKS or kind in (RemarkKind.NOT_TEXT, RemarkKind.NOT_PYTHON):
            self.remarks[Remark(kind, Place(file, line), detail[:200])] = None

    def _run(self, statement: ast.stmt, path: Path, names: dict[str, Any]) -> BaseException | None:
        place = Place(self.files.name(str(path)), statement.lineno)
        is_harmless = _is_harmless(statement)
        is_needed = is_harmless or isinstance(statement, _IMPORTS + _DEFINITIONS)
        if place in self.options.skipped or (self.options.definitions_only and not is_needed):
            return None
        if self.tell and not is_harmless:
            self.tell(AtStatement(place, any(isinstance(node, _IMPORTS) for node in ast.walk(statement))))
        try:
            exec(compile(ast.Module([statement], []), str(path), "exec", FLAGS, dont_inherit=True), names)
        except BaseException as error:
            if self.tell:
                self.tell(StatementFailed(place, self.files.describe(error)))
            return error
        return None

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if level and not (globals or {}).get("__package__"):
            return self._import_neighbours(name, fromlist)
        if level:
            return builtins.__import__(name, globals, locals, fromlist, level)
        if name in self.shadowing:
            return self._import_own(name) or builtins.__import__(name, globals, locals, fromlist)
        if stub := surroundings.stub_for(name):
            return stub
        self._require_in_bundle(name)
        return builtins.__import__(name, globals, locals, fromlist)

    def _import_neighbours(self, name: str, fromlist: Any) -> Any:
        """A relative import in a file that is in no package means the files beside it."""
        if name:
            return self._import(name, fromlist=fromlist)
        package = ModuleType("submission")
        vars(package).update({each: self._import(each) for each in fromlist})
        return package

    def _import_own(self, name: str) -> ModuleType | None:
        """Give student code its own helper even where an installed module has the same name, as tree.py may."""
        if f"{name}.py" not in self.modules:
            module = sys.modules[f"submitted_{name}"] = ModuleType(f"submitted_{name}")
            module.__file__ = str(self.files.folder / f"{name}.py")
            if name in self.allowed:  # the file may be a stray, with the installed module meant after all
                vars(module)["__getattr__"] = lambda attribute: _installed(name, attribute)
            try:
                self.execute(module, Path(module.__file__))
            except NotPython:
                return None
        return self.modules[f"{name}.py"]

    def _is_available(self, package: str) -> bool:
        if package in self.allowed or surroundings.stub_for(package):
            return True
        folders = [Path(entry) for entry in sys.path if str(Path(entry).resolve()) in self.files]
        return any((folder / package).is_dir() or (folder / f"{package}.py").is_file() for folder in folders)

    def _require_in_bundle(self, name: str) -> None:
        package = name.partition(".")[0]
        if not self._is_available(package):
            raise ModuleNotFoundError(f"No module named {package!r}", name=package)


def _one_import_each(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """So that a missing name does not take the others of its line with it."""
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), statement) for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            for alias in statement.names:
                yield ast.copy_location(ast.ImportFrom(statement.module, [alias], statement.level), statement)
        else:
            yield statement


def _is_harmless(statement: ast.stmt) -> bool:
    """Whether it cannot hang or crash, so that the grader need not be told of it."""
    if isinstance(statement, ast.FunctionDef):
        return not (statement.decorator_list or statement.args.defaults or any(statement.args.kw_defaults))
    if isinstance(statement, ast.Assign) and all(isinstance(target, ast.Name) for target in statement.targets):
        return isinstance(statement.value, ast.Constant)
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _installed(module: str, attribute: str) -> Any:
    if attribute.startswith("__"):
        raise AttributeError(attribute)
    return getattr(importlib.import_module(module), attribute)

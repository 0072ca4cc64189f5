"""Complete submissions made from the reference, from a style or from a mistake, and running them in this process."""

import ast
import contextlib
import importlib
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from autograder.authoring import Edit, Mistake
from autograder.building.source import Source
from autograder.building.templates import blank_files
from autograder.engine.errors import UsageError

Files = dict[str, str]


@dataclass(frozen=True)
class WrongSolution:
    mistake: Mistake
    function: str  # the name of the graded function that holds it
    files: Files
    number: int  # among the mistake's edits


def definition(tree: ast.Module, name: str) -> ast.FunctionDef | ast.ClassDef | None:
    """The node of "function", "Class" or "Class.method"."""
    node: ast.Module | ast.FunctionDef | ast.ClassDef | None = tree
    for part in name.split("."):
        body = node.body if node else []
        node = next((n for n in body if isinstance(n, (ast.FunctionDef, ast.ClassDef)) and n.name == part), None)
    assert not isinstance(node, ast.Module)
    return node


def file_of(name: str, files: Files) -> str:
    for file, text in files.items():
        if definition(ast.parse(text, file), name):
            return file
    raise UsageError(f"checks.py grades {name}, which none of {', '.join(files)} defines.")


def in_style(blank: Files, style: str) -> Files:
    """The templates, with the style's functions and methods in place of theirs and its helpers added."""
    trees = {file: ast.parse(text) for file, text in blank.items()}
    helpers = []
    for node in ast.parse(style).body:
        name = getattr(node, "name", None)
        home = next(((tree, old) for tree in trees.values() if name and (old := definition(tree, name))), None)
        if home is None:
            helpers.append(node)
        elif isinstance(node, ast.ClassDef):
            home[1].body += node.body  # the later definition of a method wins
        else:
            home[0].body[home[0].body.index(home[1])] = node
    return {file: ast.unparse(ast.Module(helpers + tree.body, [])) + "\n" for file, tree in trees.items()}


def wrong_solutions(source: Source) -> Iterator[WrongSolution]:
    assignment, blank = source.assignment, blank_files(source.files)
    style = assignment.mistakes_in
    if style and style not in source.styles:
        raise UsageError(f"mistakes_in names styles/{style}.py, which does not exist.")
    for mistake in assignment.mistakes:
        for number, edit in enumerate(mistake.edits, 1):
            if style:
                files = in_style(blank, _edited(source.styles[style], edit, mistake))
            else:
                file = file_of(edit.function, source.files)
                files = source.files | {file: _edited(source.files[file], edit, mistake)}
            yield WrongSolution(mistake, edit.function, files, number)


def _edited(text: str, edit: Edit, mistake: Mistake) -> str:
    node = definition(ast.parse(text), edit.function)
    if node is None:
        raise UsageError(f"The mistake {mistake.id} edits {edit.function}, which the solution does not define.")
    lines = text.splitlines(keepends=True)
    pieces = ["".join(lines[: node.lineno - 1]), "".join(lines[node.lineno - 1 : node.end_lineno])]
    pieces.append("".join(lines[node.end_lineno :]))
    for old, new in edit.replacements.items():
        scope = [1] if old in pieces[1] else [0, 2]
        count = sum(pieces[index].count(old) for index in scope)
        if count != 1:
            raise UsageError(f"The mistake {mistake.id} replaces {old!r}, which occurs {count} times, not once.")
        for index in scope:
            pieces[index] = pieces[index].replace(old, new)
    return "".join(pieces)


@contextlib.contextmanager
def imported(files: Files) -> Iterator[dict[str, ModuleType]]:
    """The modules by file. They leave no trace in sys.modules, so that variants can share names."""
    names = {file: Path(file).stem for file in files}
    displaced = {name: sys.modules.pop(name) for name in names.values() if name in sys.modules}
    with tempfile.TemporaryDirectory() as folder:
        for file, text in files.items():
            Path(folder, file).write_text(text, encoding="utf-8")
        sys.path.insert(0, folder)
        try:
            yield {file: importlib.import_module(name) for file, name in names.items()}
        finally:
            sys.path.remove(folder)
            for name in names.values():
                sys.modules.pop(name, None)
            sys.modules.update(displaced)

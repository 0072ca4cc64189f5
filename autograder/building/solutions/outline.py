"""The parts of a solution's files, and which of them a function needs."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Unit:
    """A function, a method, or any other top-level statement."""

    name: str  # "function", "Class.method", or the first name that the statement binds
    node: Any
    owner: str | None = None

    @property
    def first_line(self) -> int:
        return min(node.lineno for node in (self.node, *getattr(self.node, "decorator_list", ())))

    @property
    def line_indices(self) -> range:
        return range(self.first_line - 1, self.node.end_lineno)


def units_in(tree: ast.Module) -> Iterator[Unit]:
    """A class is a unit, and so is each of its methods."""
    for node in tree.body:
        for name in _bound_by(node) or [""]:
            yield Unit(name, node)
        if isinstance(node, ast.ClassDef):
            for method in node.body:
                if isinstance(method, ast.FunctionDef):
                    yield Unit(f"{node.name}.{method.name}", method, node.name)


def _bound_by(node: ast.stmt) -> list[str]:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return [node.name]
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    targets = ast.walk(node) if isinstance(node, (ast.Assign, ast.AnnAssign)) else ()
    return [each.id for each in targets if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)]


def needed_by(roots: Iterable[Unit], units: list[Unit], words: Iterable[str] = ()) -> list[Unit]:
    """The roots, and whatever they or the `words` mention, and so on. It errs on the side of too much.

    Nothing mentions a statement that binds no name, such as the main guard.
    """
    needed = list(roots)
    mentioned = set(words)
    called_classes: set[str] = set()
    looked_at = 0
    while True:
        for unit in needed[looked_at:]:
            nodes = list(_own_nodes(unit.node))
            mentioned.update(getattr(node, "id", None) or getattr(node, "attr", "") for node in nodes)
            mentioned.update(word for node in nodes for word in _words_in_string(node))
            called_classes.update(node.id for node in nodes if isinstance(node, ast.Name))
            if any(isinstance(node, ast.Call) and getattr(node.func, "id", "") == "self" for node in nodes):
                called_classes.add(unit.owner or "")
        looked_at, owners = len(needed), {unit.owner for unit in needed}
        for unit in (each for each in units if each.name and each not in needed):
            short = getattr(unit.node, "name", unit.name) if unit.owner else unit.name
            is_implied = unit.owner in called_classes or (unit.owner in owners and short.startswith("__"))
            if short in mentioned or unit.name in owners or is_implied:
                needed.append(unit)
        if looked_at == len(needed):
            return needed


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Without a class's methods, which are units of their own, and without docstrings."""
    yield node
    for child in ast.iter_child_nodes(node):
        is_method = isinstance(node, ast.ClassDef) and isinstance(child, ast.FunctionDef)
        if not is_method and not is_docstring(child):
            yield from _own_nodes(child)


def own_code(unit: Unit) -> str:
    """Equal for two versions that differ only in comments, docstrings and layout."""
    return repr(
        [(type(node).__name__, [_plain(value) for _, value in ast.iter_fields(node)]) for node in _own_nodes(unit.node)]
    )


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value if not is_docstring(item)]
    return None if isinstance(value, ast.AST) else value


def is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _words_in_string(node: ast.AST) -> list[str]:
    is_string = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return re.findall(r"\w+", str(getattr(node, "value", ""))) if is_string else []

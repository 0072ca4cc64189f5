"""Apply every rule to every part of a function that ran."""

import ast
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from autograder.engine.messages import Edit
from autograder.engine.worker.probing.edits import blocks, calls, expressions, statements, terms
from autograder.engine.worker.probing.edits.spot import UNSEEN, Observations, Proposals, Spot, Surroundings
from autograder.engine.worker.probing.instrumenting import called_name, span_of
from autograder.engine.worker.probing.values import Seen
from autograder.engine.worker.probing.versions import Version
from autograder.engine.worker.probing.workbench import Unit
from autograder.engine.worker.text import Change

MAX_EDITS = 6_000  # of one function
_LONGEST_PHRASE = 32

_RULES: list[tuple[Any, Callable[[Spot], Proposals]]] = [
    *expressions.RULES,
    *calls.RULES,
    *terms.RULES,
    *statements.RULES,
    *blocks.RULES,
]


def suggested_edits(version: Version, unit: Unit, observations: Observations, module: Mapping[str, Any]) -> list[Edit]:
    around = Surroundings(version.text, observations, module, {})
    around.phrases = dict(_phrases(unit.node, around))
    edits: dict[object, Edit] = {}
    for spot in _spots(Spot(unit.node, None, {}, around)):
        rules = [rule for kinds, rule in _RULES if isinstance(spot.node, kinds)]
        for rule in rules:
            for kind, rarity, changes, at in rule(spot):
                splices = version.splices_for(changes)
                if splices and any(version.text.between(start, end) != new for start, end, new in changes):
                    place = version.place_of(at or spot.node)
                    gist = _gist(version, at or spot.node, changes)
                    edits.setdefault(tuple(splices), Edit(kind, unit.full_name, place, splices, rarity, gist))
        if len(edits) > MAX_EDITS:
            break
    return list(edits.values())


def _gist(version: Version, node: Any, changes: list[Change]) -> str:
    """A bare number says little without the line around it."""
    text = version.text
    subject = text.of(node) if not isinstance(node, ast.Constant) else text.line(node.lineno).strip()
    return " ".join([subject[:80], *(new[:40] for _, _, new in changes)])


def _phrases(function: ast.FunctionDef, around: Surroundings) -> Iterator[tuple[str, Seen]]:
    for node in ast.walk(function):
        is_phrase = called_name(node) in ("len", "size") or isinstance(node, (ast.Subscript, ast.Attribute))
        if is_phrase and around.seen(node) is not UNSEEN and len(around.text.of(node)) <= _LONGEST_PHRASE:
            yield around.text.of(node), around.seen(node)


def _spots(spot: Spot) -> Iterator[Spot]:
    """This spot and those within it, leaving out the statements that never ran."""
    node, around = spot.node, spot.around
    if hasattr(node, "lineno"):
        yield spot
    scope = spot.scope
    if isinstance(node, (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Lambda)):
        names = [each for each in ast.walk(node) if isinstance(each, ast.Name) and around.seen(each) is not UNSEEN]
        scope = {name.id: around.seen(name) for name in names if name.id not in around.module} | scope
    for child in _children(node):
        if not isinstance(child, ast.stmt):
            yield from _spots(Spot(child, spot, scope, around))
        elif span_of(child) in around.observations.scopes and not _is_aside(child):
            yield from _spots(Spot(child, spot, around.observations.scopes[span_of(child)], around))


def _children(node: Any) -> list[Any]:
    if isinstance(node, ast.FunctionDef):
        return [*node.args.defaults, *node.body]
    if isinstance(node, ast.AnnAssign):
        return [node.value] if node.value else []
    return [] if isinstance(node, ast.JoinedStr) else list(ast.iter_child_nodes(node))


def _is_aside(statement: ast.stmt) -> bool:
    """A docstring or a print."""
    value = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(value, ast.Constant) or (isinstance(value, ast.Call) and getattr(value.func, "id", "") == "print")

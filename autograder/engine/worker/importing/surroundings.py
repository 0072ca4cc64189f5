"""Let code that was written for a GPU, a notebook or a debugger run here as it would there."""

import ast
import re
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from autograder.engine.messages import RemarkKind
from autograder.engine.worker.importing.syntax import Remarking
from autograder.engine.worker.text import Change, Text

_DEVICE = re.compile(r"(?:cuda|mps)(?::(?:\d+|\{\w*\}|%[ds])?)?")
_DEBUGGERS = ("pdb", "ipdb", "pudb", "pdbpp", "debugpy", "IPython")
_NOTEBOOK_PACKAGES = ("google",)
_STOPS = ("set_trace", "breakpoint", "embed")
_WORTH_A_LOOK = re.compile(r"cuda|mps|pin_memory|set_trace|breakpoint|embed\(|from +\.")
_FOR_CONSTANTS = ("torch", "np", "numpy", "math", "float", "int", "len", "dict", "list", "range")
_GPU_HOUSEKEEPING = "synchronize empty_cache set_device reset_peak_memory_stats"


class _Inert(ModuleType):
    """A debugger, or a notebook's tools: anything may be asked of it, and nothing happens."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: Any, **__: Any) -> Any:
        return self


def stub_for(name: str) -> ModuleType | None:
    return _Inert(name) if name.partition(".")[0] in _DEBUGGERS + _NOTEBOOK_PACKAGES else None


def adapted(text: Text, remark: Remarking) -> Text:
    """The same lines, with the CPU in place of any other device."""
    if not _WORTH_A_LOOK.search(text.source):
        return text
    changes = []
    for node, change in _uses_of_a_gpu(text, text.tree):
        changes.append(change)
        if not _chooses_by_itself(text.source):
            remark(RemarkKind.DEVICE, node.lineno, "")
    for node in ast.walk(text.tree):
        if isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", "")) in _STOPS:
            if not node.args:
                remark(RemarkKind.DEBUGGER, node.lineno, "")
        elif isinstance(node, ast.ImportFrom) and node.level:
            remark(RemarkKind.RELATIVE_IMPORT, node.lineno, "")
    _make_gpu_calls_harmless()
    return Text(text.spliced(changes)) if changes else text


def _chooses_by_itself(source: str) -> bool:
    return "is_available()" in source


def _uses_of_a_gpu(text: Text, node: Any) -> Iterator[tuple[Any, Change]]:
    def in_place_of(old: Any, new: str) -> tuple[Any, Change]:
        return old, text.replacing(old, "(" + new + "\n" * (old.end_lineno - old.lineno) + ")")

    first = node.values[0] if isinstance(node, ast.JoinedStr) and node.values else node
    if isinstance(node, ast.Assert) and re.search(r"cuda|\bmps\b", text.of(node.test)):
        yield in_place_of(node.test, "True")
    elif isinstance(first, ast.Constant) and isinstance(first.value, str) and _DEVICE.fullmatch(first.value):
        yield in_place_of(
            node, repr("cpu" + first.value.removeprefix("cuda").removeprefix("mps") if first is node else "cpu")
        )
    elif isinstance(node, ast.Attribute) and node.attr.endswith("Tensor") and text.of(node.value) == "torch.cuda":
        yield in_place_of(node.value, "torch")
    elif isinstance(node, ast.keyword) and node.arg == "pin_memory":
        yield in_place_of(node.value, "False")
    elif not isinstance(node, (ast.Compare, ast.JoinedStr, ast.pattern)):  # a test of the device must stay false
        for child in ast.iter_child_nodes(node):
            yield from _uses_of_a_gpu(text, child)


def _make_gpu_calls_harmless() -> None:
    torch: Any = sys.modules.get("torch")
    if torch:
        torch.Tensor.cuda = torch.Tensor.pin_memory = torch.nn.Module.cuda = lambda self, *_, **__: self
        torch.cuda.current_device = torch.cuda.get_device_name = lambda *_: "cpu"
        torch.backends.mps.is_available = lambda: False
        for name in _GPU_HOUSEKEEPING.split():
            setattr(torch.cuda, name, lambda *_, **__: None)
            setattr(torch.mps, name, lambda *_, **__: None)


def constants_under_main_guard(tree: ast.Module, names: dict[str, Any]) -> Iterator[tuple[ast.stmt, str]]:
    """The statements there that only set a plain value or import, for a name that the functions use and lack."""
    guards = [node for node in tree.body if isinstance(node, ast.If) and "__name__" in _names_in(node.test)]
    statements = [statement for guard in guards for statement in guard.body if _is_plain(statement)]
    if not statements:
        return
    functions = [node for top in tree.body if top not in guards for node in ast.walk(top)]
    wanted = set().union(*(_free_names(node) for node in functions if isinstance(node, ast.FunctionDef)))
    chosen = []
    for statement in reversed(statements):
        if missing := sorted((_bound_by(statement) & wanted) - names.keys()):
            chosen.append((statement, missing[0]))
            wanted |= _names_in(statement)
    yield from reversed(chosen)


def _is_plain(statement: ast.AST) -> bool:
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return True
    if isinstance(statement, ast.If):
        return all(map(_is_plain, statement.body + statement.orelse)) and _calls_only_libraries(statement.test)
    return isinstance(statement, (ast.Assign, ast.AnnAssign)) and _calls_only_libraries(statement)


def _calls_only_libraries(node: ast.AST) -> bool:
    calls = [call for call in ast.walk(node) if isinstance(call, ast.Call)]
    return all(_names_in(call.func) <= set(_FOR_CONSTANTS) for call in calls)


def _names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _bound_by(node: ast.AST) -> set[str]:
    names = set()
    for each in ast.walk(node):
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
            names.add(each.id)
        elif isinstance(each, ast.arg):
            names.add(each.arg)
        elif isinstance(each, ast.alias):
            names.add(each.asname or each.name.partition(".")[0])
    return names


def _free_names(function: ast.FunctionDef) -> set[str]:
    return _names_in(function) - _bound_by(function)

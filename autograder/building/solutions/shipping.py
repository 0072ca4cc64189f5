"""An author's plain function as source that can run without the assignment."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from autograder.building.blame import error_at
from autograder.cases.calls import Code
from autograder.engine.errors import UsageError
from autograder.engine.messages import Place


def code_of(function: Any) -> Code:
    """With the helpers, constants and imports that it uses."""
    pieces: dict[str, str] = {}
    _add_function(function, pieces)
    return Code(function.__name__, "\n".join(pieces.values()))


def _add_function(function: Any, pieces: dict[str, str]) -> None:
    if not isinstance(function, FunctionType):
        raise UsageError(
            f"{function!r} goes into the bundle as source, so it must be a function that is written with def."
        )
    place = Place(function.__code__.co_filename, function.__code__.co_firstlineno)
    if function.__name__ == "<lambda>" or function.__closure__:
        raise error_at(place, "this goes into the bundle as source, so write it with def, outside any other function.")
    node: Any = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    node.returns = None
    for argument in (each for each in ast.walk(node) if isinstance(each, ast.arg)):
        argument.annotation = None
    pieces[function.__name__] = ""
    defaults = [each.id for default in node.args.defaults for each in ast.walk(default) if isinstance(each, ast.Name)]
    for name in dict.fromkeys([*_names_in(function.__code__), *defaults]):
        if name in function.__globals__ and name not in pieces and _is_read(name, node):
            _add_global(name, function.__globals__[name], pieces, place)
    del pieces[function.__name__]
    pieces[function.__name__] = ast.unparse(node)


def _is_read(name: str, function: ast.AST) -> bool:
    return any(isinstance(node, ast.Name) and node.id == name for node in ast.walk(function))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _add_global(name: str, value: Any, pieces: dict[str, str], place: Place) -> None:
    module = value if isinstance(value, ModuleType) else sys.modules.get(getattr(value, "__module__", None) or "")
    if module and _is_a_library(module):
        is_module = module is value
        pieces[name] = (
            f"import {module.__name__} as {name}"
            if is_module
            else f"from {module.__name__} import {value.__name__} as {name}"
        )
    elif isinstance(value, FunctionType):
        _add_function(value, pieces)
        pieces.setdefault(name, f"{name} = {value.__name__}")
    elif _is_literal(value):
        pieces[name] = f"{name} = {value!r}"
    else:
        raise error_at(
            place, f"this goes into the bundle, but uses {name}, which is no library, function or plain constant."
        )


def _is_a_library(module: ModuleType) -> bool:
    is_standard = module.__name__.partition(".")[0] in sys.stdlib_module_names
    is_ours = module.__name__.partition(".")[0] == "autograder" or module.__name__.startswith("assignment_")
    return is_standard or ("-packages" in (getattr(module, "__file__", None) or "") and not is_ours)


def _is_literal(value: Any) -> bool:
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except (ValueError, SyntaxError):
        return False

"""Which packages a submission may import: the bundle's, whatever else is installed beside them."""

import ast
import re
import sys
from collections.abc import Iterator

from autograder.engine.worker.text import Text

_ALWAYS = "numpy gradescope_utils landlock psutil pyseccomp __main__"
# What the pinned version of each library requires. What those require in turn is not pinned, and comes and goes, so it
# is listed only where torch itself cannot do without it.
BROUGHT_BY = {
    "matplotlib": "PIL contourpy cycler dateutil fontTools kiwisolver mpl_toolkits packaging pylab pyparsing",
    "nltk": "click joblib regex tqdm",
    "sklearn": "joblib scipy threadpoolctl",
    "torch": "filelock fsspec functorch jinja2 markupsafe mpmath networkx setuptools sympy torchgen typing_extensions",
}


def in_bundle(libraries: tuple[str, ...]) -> frozenset[str]:
    brought = [name for library in libraries for name in BROUGHT_BY.get(library, "").split()]
    return frozenset([*sys.stdlib_module_names, *_ALWAYS.split(), *libraries, *brought])


def imported_inside_functions(text: Text) -> Iterator[tuple[int, str]]:
    """These may be reached on a hidden case only, so they are looked for without being run."""
    if not re.search(r"^[ \t]+(?:import|from) ", text.source, re.MULTILINE):
        return
    functions = [node for node in ast.walk(text.tree) if isinstance(node, ast.FunctionDef)]
    for function in functions:
        for node in ast.walk(function):
            if isinstance(node, ast.Import):
                yield from ((node.lineno, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.lineno, str(node.module)

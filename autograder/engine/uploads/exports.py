"""A notebook that was downloaded as a .py, which hides the code of each cell that starts with %%."""

import ast
import re
import warnings

from autograder.engine.uploads.notebooks import Joined, Notebook, file_written_by, is_still_python

_COLAB_CELL = re.compile(
    r"^# Commented out IPython magic to ensure Python compatibility\.\n(?:#.*\n)*?# %%(\w+)(.*)\n((?:#.*\n?)*)",
    re.MULTILINE,
)
_JUPYTER_CELL = re.compile(r"^# In\[[\d ]*\]:\n{1,3}", re.MULTILINE)
_JUPYTER_MAGIC = re.compile(r"\s*get_ipython\(\)\.run_cell_magic(\(.*\))$", re.MULTILINE)


def notebook_in(name: str, script: str) -> Notebook | None:
    """None if no code is hidden, so that the script can be graded as it is."""
    if "# Commented out IPython magic" in script and _COLAB_CELL.search(script):
        return _from_colab(name, script)
    if _JUPYTER_CELL.search(script) and "get_ipython().run_cell_magic" in script:
        return _from_jupyter(name, script)
    return None


def _from_colab(name: str, script: str) -> Notebook:
    """Colab comments such a cell out, and marks no other. So there are no cells, and each line keeps its number."""
    notebook = Notebook(name)
    lines = script.split("\n")
    position = number = 0
    for cell in _COLAB_CELL.finditer(script):
        number += script.count("\n", position, cell.start(3))
        position = cell.start(3)
        body = [line[2:] for line in cell[3].removesuffix("\n").split("\n")]
        if is_still_python(cell[1]):
            lines[number : number + len(body)] = body
        elif file := file_written_by(cell[1], cell[2]):
            is_appended = file in notebook.written and {"-a", "--append"} & set(cell[2].split())
            written = notebook.written[file] = notebook.written[file] if is_appended else Joined()
            written.sources += ["\n" * (number - written.lines), "\n".join(body), "\n"]
            written.lines = number + len(body)
    notebook.code = Joined(["\n".join(lines)])
    return notebook


def _from_jupyter(name: str, script: str) -> Notebook:
    """Jupyter makes such a cell a string. Only the code cells are marked, so only they are counted."""
    notebook = Notebook(name)
    for number, source in enumerate(_JUPYTER_CELL.split(script)):
        call = _JUPYTER_MAGIC.match(source)
        notebook.add(number, _cell_of(call[1]) if call else source)
    return notebook


def _cell_of(arguments: str) -> str:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            magic, line, body = ast.literal_eval(arguments)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return ""
    return f"%%{magic} {line}\n{body}"

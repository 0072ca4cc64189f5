"""A kit's notebook: each template in a cell that writes its file, and the self-check in another."""

import json
from typing import Any

from autograder.cases.suite import Suite

NOTEBOOK = "homework.ipynb"

_INTRODUCTION = """# {title}

Work either here or in the kit's files. Each cell that starts with `%%writefile` replaces that file when you run it.
Then run the last cell to check your work, and upload this notebook to Gradescope.

In Colab, the first cell asks for the kit, as one zip.
"""
_SETUP = """import os, pathlib, shutil, sys, time, zipfile

if not os.path.exists("check.py"):  # as in Colab
    from google.colab import files

    for name in files.upload():
        zipfile.ZipFile(name).extractall("kit")
    os.chdir(min(pathlib.Path("kit").rglob("check.py"), key=lambda path: len(path.parts)).parent)
    %pip install --quiet psutil rich

# Work that you did in the files themselves is kept in this folder.
backup = pathlib.Path(time.strftime(".backups/%Y-%m-%d-%H%M%S"))
backup.mkdir(parents=True, exist_ok=True)
for name in filter(os.path.exists, {files!r}):
    shutil.copy(name, backup)"""


def notebook_for(title: str, suite: Suite) -> bytes:
    code = [
        _SETUP.format(files=list(suite.templates)),
        *(f"%%writefile {file}\n{text.decode()}" for file, text in suite.templates.items()),
        '!"{sys.executable}" check.py',
    ]
    cells: list[dict[str, Any]] = [{"cell_type": "markdown", "source": _INTRODUCTION.format(title=title)}]
    cells += [{"cell_type": "code", "execution_count": None, "outputs": [], "source": source} for source in code]
    for number, cell in enumerate(cells):
        cell.update(id=f"cell-{number}", metadata={}, source=cell["source"].splitlines(keepends=True))
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}, indent=1).encode()

"""The small assignment that most of these tests use, and the forms in which its work may come."""

import io
import json
import tarfile
import textwrap

from support import ROOT, solution, suite_of

HMM = ROOT / "docs/example/hmm"
RIGHT = solution(HMM)["hmm.py"]
WRONG = RIGHT.replace("alpha * beta", "alpha")
FIRST_LINE = "    alpha, beta = "


def template(assignment=HMM, file="hmm.py"):
    return suite_of(assignment).templates[file].decode()


def starting_with(code, source=RIGHT):
    """The solution, whose function runs this code first."""
    return source.replace(FIRST_LINE, textwrap.indent(code, "    ") + "\n" + FIRST_LINE, 1)


def line_of(words, source):
    return next(number for number, line in enumerate(source.split("\n"), 1) if words in line)


def notebook(*cells, output=""):
    """A string is a code cell, and a dict is any other."""
    outputs = [{"output_type": "stream", "name": "stdout", "text": output}] if output else []

    def code(source):
        lines = source.splitlines(keepends=True)
        return {"cell_type": "code", "execution_count": 1, "metadata": {}, "outputs": outputs, "source": lines}

    cells = [code(cell) if isinstance(cell, str) else cell for cell in cells]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)


def markdown(text):
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def tarred(files, compression="gz"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return stream.getvalue()

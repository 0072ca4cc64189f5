"""Invented classes of the example assignment, and `regrade` run on them."""

import contextlib
import csv
import io
import sys
from unittest import mock

import pytest
import yaml
from support import ROOT, on_linux, write

from autograder import cli

# One process runs all these tests, so that each kind of work is graded once.
MARKS = [on_linux, pytest.mark.xdist_group("classroom")]

HMM = ROOT / "docs/example/hmm"
RIGHT = (HMM / "reference/hmm.py").read_text()
POSTERIORS = "forward_backward: posteriors"
LIKELIHOOD = "forward_backward: log-likelihood"
MARKUP = "</script><img src=x onerror=alert(1)><!--"

WORK = {
    "right": RIGHT,
    "filtering": RIGHT.replace("alpha * beta", "alpha"),
    "slip": RIGHT.replace("/ scale[t + 1]", "* scale[t + 1]"),
    "like slip": RIGHT.replace("alpha * beta", "alpha + beta"),
    "unexplained": "def forward_backward(initial, transition, likelihood):\n    return 7.0, likelihood\n",
    "crash": "def forward_backward(*arguments):\n    return undefined\n",
    "blank": "def forward_backward(*arguments):\n    raise NotImplementedError\n",
    "markup": f"# {MARKUP} \u202e \x1b[2J\ndef forward_backward(*_):\n    raise ValueError({MARKUP!r})\n",
}


def regrade(students, out, *options, assignment=HMM, status=0):
    """The command line, in this process. Returns what it printed."""
    words = ["pgmgrade", "regrade", assignment, students, "--out", out, "--jobs", 1, *options]
    output = io.StringIO()
    actual = 0
    with (
        mock.patch.object(sys, "argv", [str(word) for word in words]),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
    ):
        try:
            cli.main()
        except SystemExit as end:
            actual = end.code
    assert actual == status, output.getvalue()
    return output.getvalue()


def write_class(folder, work, metadata=None):
    """`work` maps each submission to a key of WORK. The metadata is text, or entries by submission."""
    files = {f"{name}/hmm.py": WORK[kind] for name, kind in work.items()}
    if isinstance(metadata, dict):
        metadata = yaml.safe_dump(metadata, allow_unicode=True)
    if metadata:
        files["submission_metadata.yml"] = metadata
    return write(folder, files)


def person(name, sid=None, email=None):
    return {":name": name, ":sid": sid, ":email": email}


def entry(*people, **fields):
    return {":submitters": list(people)} | {f":{key}": value for key, value in fields.items()}


def results(scores, most=4):
    return {"tests": [{"name": name, "score": score, "max_score": most} for name, score in scores.items()]}


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def columns_in(path, *names):
    return [tuple(row[name] for name in names) for row in rows_in(path)]


def scores_in(out):
    return dict(columns_in(out / "scores.csv", "submission", "score"))


ANN = person("Ann Example", "001", "ann@example.edu")
BO = person("Bo Sample", "002", "bo@example.edu")
CY = person("Cy Placeholder", "003", "cy@example.edu")

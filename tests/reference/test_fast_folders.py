"""Each folder of reference/fast is a submission by itself, and differs from the plain one only in its solutions."""

import ast

import pytest
from support import POINTS

from autograder.building.solutions.templates import blank_files
from autograder.engine.locations import FAST_REFERENCE, REFERENCE

ASSIGNMENTS = ["chain-crf", "tree-crf"]


def files_of(folder):
    return {path.name: path.read_text("utf-8") for path in folder.glob("*.py")}


def is_blank(statement):
    return ast.unparse(statement) == "raise NotImplementedError"


def outline(body, scope=""):
    """{name: code} for every statement. A class is its heading, and its members are named apart."""
    found = {}
    for statement in body:
        if isinstance(statement, ast.ClassDef):
            found |= outline(statement.body, f"{statement.name}.")
            statement.body = []
        found[scope + getattr(statement, "name", ast.unparse(statement))] = statement
    return found


def drift(plain, fast):
    """The names of all that the fast code has lost or changed, other than the bodies that students write."""
    template = outline(ast.parse(blank_files({"file.py": plain})["file.py"]).body)
    in_plain = outline(ast.parse(plain).body)
    in_fast = outline(ast.parse(fast).body)
    shared = template.keys() | (in_plain.keys() & in_fast.keys())
    changed = []
    for name in sorted(shared):
        if name not in in_fast:
            changed.append(name)
            continue
        expected, actual = template.get(name, in_plain[name]), in_fast[name]
        if isinstance(expected, ast.FunctionDef) and is_blank(expected.body[-1]):
            expected.body, actual.body = expected.body[:1], actual.body[:1]  # the docstrings
        if ast.dump(expected) != ast.dump(actual):
            changed.append(name)
    return changed


def test_every_fast_folder_is_tested():
    assert sorted(path.name for path in FAST_REFERENCE.iterdir() if path.is_dir()) == ASSIGNMENTS


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_fast_folder_gets_full_marks(graded, assignment):
    report = graded(FAST_REFERENCE / assignment, assignment)
    assert sum(verdict.score for verdict in report.verdicts) == pytest.approx(POINTS[assignment])


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_fast_folder_keeps_the_plain_ones_signatures_docstrings_and_given_code(assignment):
    plain, fast = files_of(REFERENCE / assignment), files_of(FAST_REFERENCE / assignment)
    assert fast.keys() == plain.keys()
    for file in plain:
        assert drift(plain[file], fast[file]) == [], file


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("deeper than 100", "deeper than 99", "The tree encoder"),
        ("the mean over all N nodes", "the sum", "Baseline.loss"),
        ("labels: Tensor", "tags: Tensor", "Baseline.loss"),
        ("def loss", "def cost", "Baseline.loss"),
        ("nn.LSTM", "nn.GRU", "Encoder.__init__"),
        ("Encoder(nn.Module)", "Encoder(nn.Sequential)", "Encoder"),
        ("append(child)", "insert(0, child)", "children_of"),
    ],
)
def test_drift_is_noticed(old, new, name):
    plain = files_of(REFERENCE / "tree-crf")["baseline_template.py"]
    fast = files_of(FAST_REFERENCE / "tree-crf")["baseline_template.py"]
    (changed,) = drift(plain, fast.replace(old, new))
    assert name in changed

"""The guide's worked example, and settings."""

import re
import shutil
import sys

import pytest
from autograder.building.templates import cut_solutions
from support import ROOT, on_linux, pgmgrade, run, suite_of, write

from autograder.building.settings import read_settings, settings_text
from autograder.engine.errors import UsageError

EXAMPLE = ROOT / "docs/example/hmm"


@pytest.fixture
def hmm(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "hmm")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_example_is_under_80_lines():
    assert sum(len(path.read_text().splitlines()) for path in EXAMPLE.rglob("*.py")) < 80


@on_linux
def test_it_works_with_every_command(hmm, tmp_path):
    assert "no findings" in pgmgrade("validate", hmm)
    pgmgrade("settings", hmm, "--out", hmm)
    edit(hmm / "settings.yaml", "{points: 4, visibility: visible}", "{points: 14, visibility: hidden}")
    assert "20 of 20" in pgmgrade("grade", hmm, hmm / "reference")
    assert "Autograder points   20" in pgmgrade("bundle", hmm, "--out", tmp_path / "hmm.zip")
    pgmgrade("kit", hmm, "--out", tmp_path / "class/student")
    assert "not implemented yet" in run(sys.executable, "check.py", cwd=tmp_path / "class/student", status=1)
    assert "mean 0.00 of 20" in pgmgrade("regrade", hmm, tmp_path / "class", "--out", tmp_path / "out")
    pgmgrade("key", hmm, "--out", tmp_path / "key")
    assert "| `forward_backward` | 20 |" in (tmp_path / "key/key.md").read_text()


@pytest.mark.parametrize(
    ("file", "old", "new", "finding"),
    [
        ("checks.py", "tolerance=1e-3", "tolerance=10", "the mistake filtering .* passes every check"),
        ("checks.py", '"alpha * beta", "alpha"', '"gamma", "alpha"', "occurs 0 times"),
        ("checks.py", 'families=("long",)', 'families=("lang",)', 'names "lang"'),
        ("checks.py", 'libraries=["scipy"]', "total_points=11", "add up to 10, not 11"),
        (
            "checks.py",
            'libraries=["scipy"]',
            'kit_readme="return np.log(scale).sum(), alpha * beta"',
            "README.md holds",
        ),
        ("reference/hmm.py", "# END SOLUTION", "# end solution", "line 22"),
        ("reference/hmm.py", " SOLUTION", "", "the template passes"),
    ],
)
def test_validate_finds_what_is_wrong(hmm, file, old, new, finding):
    edit(hmm / file, old, new)
    assert re.search(finding, pgmgrade("validate", hmm, "--seeds", 1, status=1))


def test_marks_cut_a_body_to_a_stub_and_a_helper_to_nothing():
    marked = "# BEGIN SOLUTION\nimport os\n# END SOLUTION\n"
    marked += "def f():\n    # BEGIN SOLUTION\n    return 1\n    # END SOLUTION\n"
    assert cut_solutions("f.py", marked) == "def f():\n    raise NotImplementedError  # your code here\n"


def test_a_written_settings_file_changes_nothing_even_as_windows_saves_it(tmp_path):
    suite = suite_of("sparse-models")
    write(tmp_path, {"settings.yaml": "\ufeff" + settings_text(suite, True).replace("\n", "\r\n")})
    assert read_settings(tmp_path / "settings.yaml").apply(suite) == suite


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("atempts_per_day: 3", 'is it "attempts_per_day"'),
        ("attempts_per_day: 0", "at least 1"),
        ("limits: {memory_mb: lots}", "memory_mb must be a whole number"),
        ("limits: 5", "expected lines"),
        ('checks: {"log_score: value": {points: 1}}', 'is it "log_score: values"'),
        ('checks: {"log_score: values": {points: -1}}', "at least 0"),
        ('checks: {"log_score: values": {visibility: later}}', "after_published"),
        ("data_seed: 1\ndata_seed: 2", "set twice"),
        ("checks: [", "not valid YAML"),
    ],
)
def test_bad_settings_are_named(tmp_path, text, words):
    with pytest.raises(UsageError, match=words):
        read_settings(write(tmp_path, {"settings.yaml": text}) / "settings.yaml").apply(suite_of("chain-crf"))

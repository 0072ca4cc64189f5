"""Careless uploads keep their marks, and hopeless ones are told what to do."""

import os
import zipfile

import pytest
from support import ROOT, chain, chain_that, on_linux, solution, text_of, write, zipped

from autograder.engine.sandbox import runner

RIGHT, WRONG = chain(), chain("score + stop", "score - stop")
TEMPLATE = (ROOT / "student_template/chain-crf/bilstm_crf.py").read_text()


@pytest.fixture
def scored(graded):
    return lambda files: graded(files, only=["log_score"])


@pytest.mark.parametrize(
    "name",
    ["bilstm_crf (1).py", "BiLSTM_CRF.py", "bilstm_crf copy 2.py", "bilstm_crf.py.txt", "hw3.py", "a/b/bilstm_crf.py"],
)
def test_a_misnamed_or_misplaced_file_is_graded_with_a_note(scored, name):
    report = scored({name: RIGHT})
    assert (report.score, report.notes) == (4, [f"Graded {name} as bilstm_crf.py."])


@pytest.mark.parametrize(
    "files",
    [
        {"hw.zip": zipped({"hw/bilstm_crf.py": RIGHT, "__MACOSX/hw/._bilstm_crf.py": "\0"})},
        {"hw.zip": zipped({"inner.zip": zipped({"hw\\bilstm_crf.py": RIGHT})})},
        {"bilstm_crf.py": "\ufeff" + RIGHT.replace("\n", "\r\n")},
        {"bilstm_crf.py": RIGHT, "bilstm_crf.py~": WRONG, ".ipynb_checkpoints/bilstm_crf.py": WRONG, ".DS_Store": ""},
        {"bilstm_crf.py": RIGHT, "old/bilstm_crf.py": WRONG, "test_crf.py": "raise SystemExit", "conftest.py": "("},
        {"bilstm_crf.py": RIGHT, "a" + " copy 1" * 13 + "x.py": "", "a" + " copy 1" * 30 + "x.py": ""},
        {"bilstm_crf.py": TEMPLATE, "bilstm_crf (1).py": RIGHT},
        {"a/bilstm_crf.py": RIGHT, "b/bilstm_crf.py": RIGHT.replace("\n", "\r\n")},
        {"bilstm_crf.py": "import random\nrandom.random()\n" + RIGHT, "torch.py": "1 / 0", "random.py": "x = 1"},
        {"bilstm_crf.py": "from __future__ import annotations\ndef f(x: Nothing): pass\n" + RIGHT},
    ],
)
def test_packaging_and_litter_cost_nothing(scored, files):
    report = scored(files)
    assert report.score == 4
    assert "top-level" not in text_of(report)


@pytest.mark.parametrize("module", ["utils", "code", "queue", "test", "reference", "autograder", "my_package.model"])
def test_a_helper_may_have_any_name(scored, module):
    files = {"bilstm_crf.py": f"from {module} import BiLSTM_CRF", f"{module.replace('.', '/')}.py": RIGHT}
    assert scored(files).score == 4


def test_a_function_may_import_its_helper_when_it_is_called(scored):
    assert scored(chain_that("from helper import ONE") | {"helper.py": "ONE = 1"}).score == 4


def test_both_tree_files_may_be_renamed(graded):
    files = {f"hw/{name[:-3]} (2).py": text for name, text in solution("tree-crf").items()}
    assert graded(files, "tree-crf", only=["LSTM_CRF.potentials"]).score == 3


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("print('hello')", "printed"),
        ("import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()", "plotted"),
        ("import argparse\np = argparse.ArgumentParser()\np.add_argument('data')\np.parse_args()", "SystemExit"),
        ("input()", "EOFError"),
        ("import sys\nsys.exit(0)", "SystemExit"),
        ("import os\nos._exit(0)", "ended the Python process"),
        ("data = open('train.txt').read()\nprint(data)", "train.txt"),
        ("while True:\n    try:\n        sum(range(9))\n    except BaseException:\n        pass", "timed out"),
        ("import time\ntime.sleep(999)", "timed out"),
        ("import a_package_nobody_has", "No module named 'a_package_nobody_has'"),
    ],
)
@pytest.mark.parametrize("layout", ["{code}\n{right}", "{right}\n{code}"])
def test_top_level_code_is_reported_and_costs_nothing(scored, monkeypatch, code, words, layout):
    monkeypatch.setattr(runner, "SECONDS_PER_STATEMENT", 0.7)
    report = scored({"bilstm_crf.py": layout.format(code=code, right=RIGHT)})
    assert report.score == 4
    assert len(report.notes) == 1 and words in report.notes[0]


def test_dead_code_below_an_exit_is_not_what_is_graded(scored):
    assert scored({"bilstm_crf.py": f"{RIGHT}\nraise SystemExit\nclass BiLSTM_CRF: pass"}).score == 4


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a/bilstm_crf.py": RIGHT, "b/bilstm_crf.py": WRONG}, "a/bilstm_crf.py, b/bilstm_crf.py differ"),
        ({"bilstm_crf (1).py": RIGHT, "bilstm_crf (2).py": WRONG}, "Upload only the one"),
        ({"hw3.ipynb": "{}"}, "copy its code into bilstm_crf.py"),
        ({"hw3.pdf": "%PDF"}, "A PDF cannot be graded"),
        (solution("tree-crf"), "belongs to the assignment tree-crf"),
        ({"bilstm_crf.py": "x = 1\ndef f(:\n"}, 'File "bilstm_crf.py", line 2'),
        ({"bilstm_crf.py": RIGHT.encode("utf-16")}, "not valid Python"),
        ({"hw.zip": "not a zip"}, "hw.zip is damaged"),
        ({}, "It holds no files"),
        ({"bilstm_crf.py": RIGHT, **{f"data/{n}": "" for n in range(2001)}}, "more than 2000 files"),
        ({"d/" * 21 + "bilstm_crf.py": RIGHT}, "more than 20 deep"),
        ({"bilstm_crf.py": RIGHT + "#" * (1 << 20)}, "too large"),
    ],
)
def test_where_no_guess_is_sound_the_student_is_told_what_is_wrong(scored, files, words):
    report = scored(files)
    assert report.score == 0
    assert words in "\n".join(report.notes)


def test_a_zip_bomb_is_refused(scored):
    assert "more than 100 MB" in scored({"hw.zip": zipped({"zeros": bytes(101 << 20)})}).notes[0]


@on_linux
def test_links_and_archives_cannot_reach_outside(scored, tmp_path):
    outside = write(tmp_path / "outside", {"bilstm_crf.py": RIGHT})
    link = zipfile.ZipInfo("bilstm_crf.py")
    link.external_attr = 0o120777 << 16
    archive = zipped({link: str(outside / "bilstm_crf.py"), f"../../..{tmp_path}/planted.py": RIGHT})
    upload = write(tmp_path / "upload", {"hw.zip": archive})
    (upload / "bilstm_crf.py").symlink_to(outside / "bilstm_crf.py")
    (upload / "folder").symlink_to(outside)
    os.mkfifo(upload / "pipe.py")
    report = scored(upload)
    assert report.score == 0
    assert text_of(report).count("was ignored") == 5
    assert not (tmp_path / "planted.py").exists()

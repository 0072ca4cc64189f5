import re
import shutil
import sys

import pytest
from support import POINTS, ROOT, chain, chain_that, pgmgrade, run, write

from autograder.cases.suite import read_suite

# Students have none of the staff's packages, and on Windows none of POSIX's calls.
AS_A_STUDENT = """
import os, runpy, sys
sys.modules.update(dict.fromkeys("hypothesis gradescope_utils yaml jinja2 platformdirs landlock pyseccomp".split()))
if sys.argv[1] == "windows":
    import psutil, signal, socket, subprocess
    sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pwd"]))
    del os.fork, os.setsid, os.killpg, os.geteuid, signal.alarm, signal.setitimer, socket.send_fds
sys.argv = ["check.py", *sys.argv[2:]]
runpy.run_path("check.py", run_name="__main__")
"""


def check(kit, *words, platform="linux", status=0):
    return run(sys.executable, "-c", AS_A_STUDENT, platform, *words, cwd=kit, status=status)


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    pgmgrade("kit", "chain-crf", "--out", folder)
    return folder


@pytest.fixture
def kit(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "my homework")


@pytest.mark.parametrize("assignment", POINTS)
def test_each_kit_passes_the_reference_and_holds_no_hidden_case_or_answer(tmp_path, assignment):
    pgmgrade("kit", assignment, "--out", tmp_path)
    suite = read_suite(tmp_path / "autograder/cases.gz")
    assert all(case.visible for part in suite.parts for case in part.cases)
    assert all(question.answer is None for question in suite.questions)
    write(tmp_path, {path.name: path.read_bytes() for path in (ROOT / "reference" / assignment).glob("*.*")})
    assert re.search(r"\n(\d+) of \1 checks pass", check(tmp_path, platform="windows"))


@pytest.mark.parametrize("platform", ["linux", "windows"])
def test_the_feedback_is_gradescopes(kit, graded, platform):
    files = {"bilstm_crf.py": chain("path[::-1]", "path")}
    output = check(write(kit, files), platform=platform, status=1)
    first = next(verdict for verdict in graded(files).verdicts if not verdict.passed)
    assert " ".join(first.output.split()) in " ".join(output.split())


def test_a_hang_is_stopped_without_posix_calls(kit):
    write(kit, chain_that("while len(arguments[0]) == 1: pass"))
    assert "timed out" in check(kit, "log_score", "small", platform="windows", status=1)


def test_one_check_runs_alone(kit):
    write(kit, {"bilstm_crf.py": chain("path[::-1]", "path")})
    assert "1 of 1 checks pass" in check(kit, "viterbi_decode: max score")
    assert "--list" in check(kit, "nonsense", status=2)


def test_the_printed_lines_reproduce_the_case_in_a_debugger(kit):
    write(kit, chain_that("raise KeyError(len(arguments[0]))"))
    output = check(kit, "log_score", "values", status=1)
    lines = "\n".join(line for line in output.split("from this folder:\n")[1].splitlines()[:3])
    session = run(sys.executable, "-c", lines, cwd=kit, input="continue\n", status=1)
    assert "(Pdb)" in session and f"KeyError: {re.search('T = (.)', output)[1]}" in session


def test_pytest_has_one_test_for_each_check(kit):
    write(kit, {"bilstm_crf.py": chain("score + stop[state_seq[-1]]", "score")})
    output = run(sys.executable, "-m", "pytest", "-q", cwd=kit, status=1)
    assert "2 failed, 34 passed" in output and "stop_score is left out" in output


def test_a_virtual_environment_inside_the_kit_is_not_taken_for_student_code(kit):
    write(kit, {".venv/site-packages/library.py": "print('chatty')\ndef fail(): 1 / 0"})
    write(kit, chain_that("import library; library.fail()"))
    command = f"import sys; sys.path.append({str(kit / '.venv/site-packages')!r}); import check; check.main()"
    output = run(sys.executable, "-c", command, "log_score", cwd=kit, status=1)
    assert "ZeroDivisionError" in output and 'File ".venv' not in output


def test_kit_never_overwrites_work(kit):
    pgmgrade("kit", "chain-crf", "--out", kit)
    write(kit, {"bilstm_crf.py": "# a week of work"})
    assert "somebody's work" in pgmgrade("kit", "chain-crf", "--out", kit, status=2)
    assert (kit / "bilstm_crf.py").read_text() == "# a week of work"


def test_the_tree_kit_trains_the_students_own_models(tmp_path):
    pgmgrade("kit", "tree-crf", "--out", tmp_path)
    assert "not implemented yet" in run(sys.executable, "train.py", "--out", "run", cwd=tmp_path, status=2)

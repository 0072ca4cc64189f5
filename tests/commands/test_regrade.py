import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from support import ROOT, on_linux, pgmgrade, write, zipped

from autograder.cases.suite import read_suite
from autograder.classroom.folder import RegradeFolder
from autograder.classroom.regrader import Regrader
from autograder.classroom.roster import read_class
from autograder.engine.entry.attempts import KEPT_SCORE
from autograder.engine.errors import UsageError
from autograder.engine.sandbox.launchers import LauncherOnDemand

pytestmark = on_linux

HMM = ROOT / "docs/example/hmm"
RIGHT = (HMM / "reference/hmm.py").read_text()
FILTERING, ODD = RIGHT.replace("alpha * beta", "alpha"), RIGHT.replace("alpha * beta", "np.sin(alpha * beta)")
METADATA = """---
submission_1:
  :submitters:
  - :name: Zoë Example
    :sid: 00123
    :email: zoe@example.edu
  - :name: =HYPERLINK("x")
    :sid: '007'
    :email:
  :created_at: 2021-03-01 10:00:00.000000000 Z
  :score: 10.0
submission_2:
  :submitters: &same
  - :name: "<script>alert(1)</script>"
  :score: 10.0
  :results:
    tests:
    - {name: "forward_backward: posteriors", score: 4.0}
submission_3:
  :submitters: *same
  :score: 0
submission_9:
  :submitters:
  - :name: Gone Missing
"""
EXPORT = {
    "submission_metadata.yml": METADATA,
    "submission_1/hmm.py": RIGHT,
    "submission_2/work.zip": zipped({"hmm (1).py": FILTERING}),
    "submission_3/hmm.py": ODD,
    "submission_4/hmm.py": ODD.replace("np.sin(alpha * beta)", "np.sin(beta * alpha)"),
    "submission_5/hmm.py": "import os\ndef forward_backward(*_): print('<img src=x>'); os.abort()",
    "submission_6/hmm.py": "def forward_backward(*_): raise ValueError('</pre><img src=x>')",
}


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    path = tmp_path_factory.mktemp("bundle") / "hmm.zip"
    pgmgrade("bundle", HMM, "--out", path)
    return path


@pytest.fixture(scope="module", params=["folder", "zip"])
def regraded(request, bundle, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    files = {f"assignment_7_export/{name}": content for name, content in EXPORT.items()}
    write(folder, {"export": zipped(files)} if request.param == "zip" else {f"export/{n}": c for n, c in files.items()})
    output = pgmgrade("regrade", bundle, folder / "export", "--out", folder / "out", "--jobs", 2)
    return folder / "out", output


def test_scores_have_a_row_for_each_student_and_no_formula(regraded):
    table = [(row["submission"], row["name"], row["sid"], row["score"]) for row in rows(regraded[0] / "scores.csv")]
    assert table[:2] == [
        ("submission_1", "Zoë Example", "00123", "10"),
        ("submission_1", '\'=HYPERLINK("x")', "007", "10"),
    ]
    assert [row[3] for row in table[2:]] == ["3", "3", "3", "0", "0", ""]
    assert rows(regraded[0] / "scores.csv")[-1]["status"] == "missing from the export"


def test_results_are_those_of_grading_one_by_one(regraded, bundle, tmp_path):
    pgmgrade("grade", bundle, write(tmp_path / "one", {"hmm.py": ODD}), "--results", tmp_path / "one.json")
    alone, in_class = (
        json.loads(p.read_text()) for p in (tmp_path / "one.json", regraded[0] / "results/submission_3.json")
    )
    assert alone["tests"] == in_class["tests"]


def test_the_page_groups_mistakes_and_keeps_text_as_text(regraded):
    page = (regraded[0] / "report.html").read_text("utf-8")
    assert "<script" not in page and "<img" not in page and "http" not in page.replace("http-equiv", "")
    assert "&lt;/pre&gt;&lt;img src=x&gt;" in page
    assert '<td class="number">1<td><b>filtering</b>' in page
    assert '<td class="number">2<td>forward_backward<td>' in page


def test_changes_are_against_the_exports_scores(regraded):
    changes = [(row["submission"], row["check"], float(row["change"])) for row in rows(regraded[0] / "changes.csv")]
    expected = [("2", "total", -7), ("2", "forward_backward: posteriors", -4), ("3", "total", 3)]
    assert changes == [(f"submission_{number}", *rest) for number, *rest in expected]
    assert "1 gain, 1 lose, 1 same total" in regraded[1]


def test_a_drop_against_an_earlier_regrade_can_fail_the_run(bundle, tmp_path):
    students = write(tmp_path / "class", {"ann/hmm.py": RIGHT, "bo.zip": zipped({"hmm.py": RIGHT})})
    earlier = ROOT / "tests/stored/regrade-format-1"  # a released format: never regenerate it
    command = ["regrade", bundle, students, "--out", tmp_path / "new", "--against", earlier, "--fail-on-drop"]
    assert "bo: 3 -> 10" in pgmgrade(*command)
    write(students, {"ann/hmm.py": FILTERING})
    assert "ann: 10 -> 3 (forward_backward)" in pgmgrade(*command, status=1)
    assert "needs earlier scores" in pgmgrade(*command[:5], "--fail-on-drop", status=2)


def test_no_submission_can_read_another_or_the_bundle(bundle, tmp_path):
    thefts = {"copy": tmp_path / "class/honest/hmm.py", "peek": bundle, "results": tmp_path / "out/regrade.json"}
    files = {
        f"{name}/hmm.py": RIGHT.replace("    alpha, beta", f"    open({str(path)!r}); alpha, beta")
        for name, path in thefts.items()
    }
    students = write(tmp_path / "class", files | {"honest/hmm.py": RIGHT})
    for flags, thief in [([], 0), (["--trust"], 10)]:
        pgmgrade("regrade", bundle, students, "--out", tmp_path / "out", *flags)
        scores = {row["submission"]: float(row["score"]) for row in rows(tmp_path / "out/scores.csv")}
        assert scores == dict.fromkeys(thefts, thief) | {"honest": 10}


def test_an_interrupted_run_keeps_what_it_finished_and_goes_on(bundle, tmp_path):
    slow = "import time\ntime.sleep(0.3)\n" + RIGHT
    students, out = write(tmp_path / "class", {f"s{n:02}/hmm.py": slow for n in range(12)}), tmp_path / "out"
    command = ["regrade", bundle, students, "--out", out, "--jobs", "1"]
    with subprocess.Popen([sys.executable, "-m", "autograder", *command]) as process:
        while not (out / "results/s01.json").exists():
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 130
    assert {row["status"] for row in rows(out / "scores.csv")} == {"graded", "not reached"}
    written = (out / "results/s00.json").stat().st_mtime_ns
    shutil.rmtree(students / "s11")
    assert "Graded 11 submissions: mean 10.00" in pgmgrade(*command)
    assert (out / "results/s00.json").stat().st_mtime_ns == written


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["ann/hmm.py"], ["ann"]),
        (["ann/hw/hmm.py"], ["ann"]),
        (["wrap/ann/hmm.py", "wrap/bo/hw/hmm.py", "wrap/notes.txt"], ["ann", "bo"]),
        (["downloads/assignment_1_export/submission_5/hmm.py"], ["submission_5"]),
        (["ann/hmm.py", "bo.zip", "carol_export/src/hmm.py", "__MACOSX/x"], ["ann", "bo", "carol_export"]),
    ],
)
def test_the_submissions_are_found_however_the_class_is_wrapped(tmp_path, paths, names, as_zip):
    files = dict.fromkeys(paths, "")
    write(tmp_path, {"class": zipped(files)} if as_zip else {f"class/{path}": "" for path in files})
    assert read_class(tmp_path / "class", []).names == names


def test_a_folder_that_only_holds_the_exports_zip_is_not_taken_for_one_student(tmp_path):
    with pytest.raises(UsageError, match="Give that zip itself"):
        read_class(write(tmp_path, {"export.zip": zipped(EXPORT)}), [])


def test_a_killed_process_costs_one_submission_and_not_the_batch(bundle, tmp_path, monkeypatch):
    roster = read_class(write(tmp_path / "class", {f"s{n}/hmm.py": RIGHT for n in range(8)}), [])
    find = roster.location.of
    monkeypatch.setattr(roster.location, "of", lambda name: os._exit(1) if name == "s2" else find(name))
    folder = RegradeFolder(tmp_path / "out").create("hmm")
    regrader = Regrader(read_suite(bundle), roster.location, folder, LauncherOnDemand([]))
    assert sorted(regrader.run(roster.names, 2)) == roster.names
    assert {name: scores.total for name, scores in folder.scores().items()} == {f"s{n}": 10 for n in range(8) if n != 2}


def test_an_attempt_that_gradescope_refused_keeps_its_score(tmp_path):
    limited = write(shutil.copytree(HMM, tmp_path / "hmm"), {"settings.yaml": "attempts_per_day: 1"})
    metadata = f"submission_1:\n  :score: 3.0\n  :results:\n    tests: [{{name: {KEPT_SCORE}, score: 3.0}}]"
    export = write(tmp_path / "class", {"submission_1/hmm.py": RIGHT, "submission_metadata.yml": metadata})
    pgmgrade("regrade", limited, export, "--out", tmp_path / "out")
    assert [(row["score"], row["status"]) for row in rows(tmp_path / "out/scores.csv")] == [
        ("3", "over the attempt limit")
    ]

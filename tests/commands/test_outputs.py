"""No command destroys a file that it did not write, and none hands a solution to students."""

import re
import zipfile

import pytest
from support import HMM, POINTS, ROOT, edit, pgmgrade, suite_of, write, zipped

from autograder.building.generated import right_answers
from autograder.building.packaging.contents import kit_files
from autograder.building.source import find_source
from autograder.engine.outputs import files_in


@pytest.mark.parametrize("earlier", ["bundle", "export"])
@pytest.mark.parametrize("options", [[], ["--seed", 0]])
def test_bundle_keeps_secret_cases_and_other_zips(tmp_path, earlier, options):
    out = tmp_path / "hw.zip"
    if earlier == "bundle":
        pgmgrade("bundle", HMM, "--out", out)
    else:
        out.write_bytes(zipped({"submission_1/hmm.py": ""}))
    before = out.read_bytes()
    assert "Give --out a new name" in pgmgrade("bundle", HMM, "--out", out, *options, status=2)
    assert out.read_bytes() == before


@pytest.mark.parametrize(
    ("command", "file"),
    [
        (["key", HMM, "--out", "."], "key.md"),
        (["settings", "exact-inference", "--out", "."], "settings.yaml"),
        (["grade", HMM, HMM / "reference", "--results", "notes.json"], "notes.json"),
        (["new", "."], "checks.py"),
    ],
)
def test_a_tas_own_file_survives(tmp_path, command, file):
    write(tmp_path, {file: '{"mine": 1}'})
    assert "exists" in pgmgrade(*command, cwd=tmp_path, status=2)
    assert files_in(tmp_path) == {file: b'{"mine": 1}'}


def test_a_key_is_replaced_only_while_nobody_has_changed_it(tmp_path):
    for _ in range(2):
        pgmgrade("key", HMM, "--out", tmp_path)
    edit(tmp_path / "key.md", "points", "marks")
    assert "was changed" in pgmgrade("key", HMM, "--out", tmp_path, status=2)


def test_an_unmarked_file_beside_the_reference_does_not_ship(hmm, tmp_path):
    solution = re.sub(r".*(BEGIN|END) SOLUTION.*\n", "", (hmm / "reference/hmm.py").read_text())
    write(hmm / "reference", {"scratch.py": solution})
    assert "Left out scratch.py" in pgmgrade("kit", hmm, "--out", tmp_path / "kit")
    pgmgrade("bundle", hmm, "--out", tmp_path / "b.zip")
    with zipfile.ZipFile(tmp_path / "b.zip") as bundle:
        assert not [name for name in [*bundle.namelist(), *files_in(tmp_path / "kit")] if "scratch" in name]


@pytest.mark.parametrize("command", ["kit", "bundle"])
def test_a_graded_function_without_its_marks_is_refused(hmm, tmp_path, command):
    edit(hmm / "reference/hmm.py", "# BEGIN SOLUTION", "", "# END SOLUTION", "")
    assert "forward_backward" in pgmgrade(command, hmm, "--out", tmp_path / "out", status=2)
    assert not (tmp_path / "out").exists()


def test_a_kit_shares_its_folder_with_no_key_or_bundle(tmp_path):
    pgmgrade("kit", HMM, "--out", tmp_path / "kit")
    assert "is a kit" in pgmgrade("key", HMM, "--out", tmp_path / "kit", status=2)
    assert "is a kit" in pgmgrade("bundle", HMM, "--out", tmp_path / "kit/more/b.zip", status=2)
    pgmgrade("key", HMM, "--out", tmp_path / "key")
    assert "would go to students" in pgmgrade("kit", HMM, "--out", tmp_path / "key", status=2)


@pytest.mark.parametrize("assignment", ["exact-inference", "sparse-models"])
def test_no_example_that_students_see_is_an_answer(graded, assignment):
    source, suite = find_source(assignment), suite_of(assignment)
    kit = kit_files(source, suite)
    texts = [(ROOT / "docs/students.md").read_text("utf-8"), kit["README.md"].decode(), kit["answers.txt"].decode()]
    examples = {example for text in texts for example in re.findall(r"`([^`\n]+)`", text)}
    examples |= {example for text in texts for example in re.findall(r"written like (.*)\.", text)}
    assert len(examples) > 20
    for example in examples:
        typed = "".join(f"{question.key} = {example}\n" for question in suite.questions)
        assert graded({"answers.txt": typed}, assignment, only=[]).score == 0, example
    assert 0 < graded(right_answers(source, suite), assignment, only=[]).score < POINTS[assignment]

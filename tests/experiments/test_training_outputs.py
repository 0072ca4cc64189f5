"""No training command destroys a file that it did not write."""

import pytest
from in_process import pgmgrade_here
from support import write

from autograder.engine.outputs import files_in
from autograder.experiments.entities import training as entity_training
from autograder.experiments.trees import report
from autograder.experiments.trees import training as tree_training

TREES = "".join(f"(S (N word{number}) (V falls))\n" for number in range(6))
ENTITIES = "Ada B-PER\nleft O\n"
DATA = {
    **{f"trees/{split}.txt": TREES for split in ("train", "dev", "test")},
    **{f"entities/{split}.txt": ENTITIES for split in ("train", "test")},
}
COMMANDS = {
    "train-trees --data trees --only baseline --limit 2": report.FILES,
    "train-ner --data entities --epochs 1": entity_training.FILES,
    "prepare-trees trees/train.txt": ("train.txt", "dev.txt", "test.txt"),
}


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, DATA))
    return tmp_path / "out"


@pytest.fixture
def no_training(monkeypatch):
    def train(*arguments):
        pytest.fail("it trained, with nowhere to put the results")

    monkeypatch.setattr(tree_training, "train_models", train)
    monkeypatch.setattr(entity_training, "train", train)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_replaces_its_own_files_until_one_is_edited(out, command, capsys):
    write(out, {"notes.txt": "mine"})
    assert pgmgrade_here(*command.split(), "--out", out) == 0
    first = files_in(out)
    assert first.keys() == {"notes.txt", *COMMANDS[command]}

    assert pgmgrade_here(*command.split(), "--out", out, "--seed", 1) == 0
    second = files_in(out)
    assert second != first and second["notes.txt"] == b"mine"

    name = COMMANDS[command][-1]
    edited = {name: second[name] + b"a remark"}
    write(out, edited)
    assert pgmgrade_here(*command.split(), "--out", out) == 2
    assert f"{name} exists, and would be lost" in capsys.readouterr().err
    assert files_in(out) == second | edited


@pytest.mark.parametrize(("command", "name"), [(command, name) for command in COMMANDS for name in COMMANDS[command]])
def test_anothers_file_stops_a_command_before_it_trains(out, no_training, command, name, capsys):
    write(out, {name: "mine"})
    assert pgmgrade_here(*command.split(), "--out", out) == 2
    assert f"{name} exists, and would be lost" in capsys.readouterr().err
    assert files_in(out) == {name: b"mine"}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_folder_that_cannot_be_made_stops_a_command_before_it_trains(out, no_training, command, capsys):
    out.write_text("mine")
    assert pgmgrade_here(*command.split(), "--out", out / "results") == 2
    assert "results" in capsys.readouterr().err
    assert out.read_text() == "mine"

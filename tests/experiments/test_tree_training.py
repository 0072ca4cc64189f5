import csv
import re
import shutil
import subprocess
import sys
from copy import deepcopy

import pytest
import torch
from autograder.experiments.model_files import importable

from autograder.engine.errors import UsageError
from autograder.engine.locations import PACKAGE, REFERENCE
from autograder.experiments import TREE_DRIVER_FILES, tree_training
from autograder.experiments.trees.models import MODULES, CrfLearner, Metrics
from autograder.experiments.trees.report import two_figures

SOLUTION = REFERENCE / "tree-crf"


@pytest.fixture
def data(tmp_path):
    """The dev tree has an unseen word, and the test tree nothing but an unseen label."""
    folder = tmp_path / "data"
    folder.mkdir()
    (folder / "train.txt").write_text("((S (NP (N Fed)) (VP (V raises) (N rates))))\n(N rates)\n" * 5)
    (folder / "dev.txt").write_text("(S (NP (N Fed)) (VP (V cuts) (N rates)))\n")
    (folder / "test.txt").write_text("(UH Hello)\n")
    return folder


def unfinished_copy(folder, *names):
    """The solution, with the named files' functions cut out."""
    shutil.copytree(SOLUTION, folder)
    for name in names:
        source = (folder / name).read_text()
        block = r"(?ms)^( +)# BEGIN SOLUTION.*?# END SOLUTION"
        (folder / name).write_text(re.sub(block, r"\1raise NotImplementedError", source))
    return folder


def test_an_experiment_is_seeded_and_writes_what_it_links(data, tmp_path):
    markdown = tree_training.run_experiment(SOLUTION, data, tmp_path / "first")
    tree_training.run_experiment(SOLUTION, data, tmp_path / "second")
    curves = (tmp_path / "first" / "curves.csv").read_text()
    assert curves == (tmp_path / "second" / "curves.csv").read_text()
    assert "| Test AC | 0.0 | 0.0 |" in markdown
    assert [(tmp_path / "first" / name).is_file() for name in re.findall(r"\]\((.*)\)", markdown)] == [True, True]
    for model in ("Baseline", "LSTM-CRF"):
        rows = [row for row in csv.DictReader(curves.splitlines()) if row["model"] == model]
        losses = [float(row["loss"]) for row in rows if row["split"] == "validation"]
        assert len(losses) == 10 and losses[-1] < losses[0]


def test_training_metrics_cover_the_last_100_batches_before_each_update():
    class Counting:
        title, steps = "Counting", 0

        def step(self, example):
            self.steps += 1

        def measure(self, example):
            return Metrics(example, self.steps, 0)

    history = tree_training.train_epoch(Counting(), tree_training.Corpus(range(430), [7], [8], 0, 0), 200)
    assert [(point.batches, *point.training[:2], point.validation[1]) for point in history.checkpoints] == [
        (200, 149.5, 149.5, 200),
        (400, 349.5, 349.5, 400),
        (430, 379.5, 379.5, 430),
    ]


def test_the_fast_step_is_dense_adam():
    torch.manual_seed(0)
    corpus = tree_training.load_corpus(None, {}, seed=0, limit=8)
    with importable(SOLUTION, *MODULES):
        learner = CrfLearner(corpus.vocab_size, corpus.tag_size)
    plain = deepcopy(learner.model)
    plain.encoder.embedding.sparse = False
    optimizer = torch.optim.Adam(plain.parameters(), lr=1e-4)
    for example in corpus.train:
        learner.step(example)
        optimizer.zero_grad()
        plain.loss(*example).backward()
        optimizer.step()
    torch.testing.assert_close(learner.model.state_dict(), plain.state_dict(), rtol=0, atol=1e-5)


def test_untouched_templates_are_refused_by_name(data, tmp_path, capsys):
    models = unfinished_copy(tmp_path / "kit", "baseline_template.py", "lstm_crf_template.py")
    with pytest.raises(UsageError, match="no model to train yet"):
        tree_training.run_experiment(models, data, tmp_path / "out")
    assert "Baseline is skipped: loss() is not implemented yet (baseline_template.py" in capsys.readouterr().err


def test_the_kits_files_alone_train_a_half_finished_solution(data, tmp_path):
    kit = unfinished_copy(tmp_path / "kit", "lstm_crf_template.py")
    (kit / "autograder" / "experiments").mkdir(parents=True)
    for name in ["__init__.py", "engine/errors.py", *(f"experiments/{name}" for name in TREE_DRIVER_FILES)]:
        shutil.copy(PACKAGE / name, kit / "autograder" / name)
    (kit / "train.py").write_text(
        "from pathlib import Path\nfrom autograder.experiments import tree_training\n"
        "assert Path(tree_training.__file__).is_relative_to(Path.cwd())\ntree_training.main(Path.cwd())\n"
    )
    run = subprocess.run([sys.executable, "train.py", "--data", data], cwd=kit, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "LSTM-CRF is skipped: potentials() is not implemented yet" in run.stderr
    table = (kit / "tree-results" / "table.csv").read_text().splitlines()
    assert (table[0], table[2]) == ("Schedule,Baseline", "Training AC,n/a")


def test_two_significant_figures():
    assert list(map(two_figures, [0.9, 0.996, 0.01234, 9.96, 12.4, 126])) == ["0.90", "1.0", "0.012", "10", "12", "130"]

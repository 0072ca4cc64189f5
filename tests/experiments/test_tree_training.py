import csv
import re
import sys

import pytest
from in_process import pgmgrade_here
from support import run, suite_of, write

from autograder.building.packaging.contents import kit_files
from autograder.building.source import find_source
from autograder.engine.locations import FAST_REFERENCE, REFERENCE, TEMPLATES
from autograder.experiments.trees import training
from autograder.experiments.trees.models import Metrics
from autograder.experiments.trees.report import two_figures

PLAIN, FAST = REFERENCE / "tree-crf", FAST_REFERENCE / "tree-crf"


@pytest.fixture
def data(tmp_path):
    """The dev tree has an unseen word, and the test tree nothing but an unseen label."""
    folder = tmp_path / "data"
    folder.mkdir()
    (folder / "train.txt").write_text("((S (NP (N Fed)) (VP (V raises) (N rates))))\n(N rates)\n" * 5)
    (folder / "dev.txt").write_text("(S (NP (N Fed)) (VP (V cuts) (N rates)))\n")
    (folder / "test.txt").write_text("(UH Hello)\n")
    return folder


def curves_in(folder):
    return list(csv.DictReader((folder / "curves.csv").read_text().splitlines()))


def test_an_experiment_learns_writes_what_it_links_and_is_the_same_with_either_reference(data, tmp_path):
    markdown = training.run_experiment(FAST, data, tmp_path / "fast")
    assert "| Test AC | 0.0 | 0.0 |" in markdown
    assert [(tmp_path / "fast" / name).is_file() for name in re.findall(r"\]\((.*)\)", markdown)] == [True, True]
    rows = curves_in(tmp_path / "fast")
    for model in ("Baseline", "LSTM-CRF"):
        losses = [float(row["loss"]) for row in rows if (row["model"], row["split"]) == (model, "validation")]
        assert len(losses) == 10 and losses[-1] < losses[0]

    assert pgmgrade_here("train-trees", "--data", data, "--models", PLAIN, "--out", tmp_path / "plain") == 0
    for plain, fast in zip(curves_in(tmp_path / "plain"), rows, strict=True):
        for metric in Metrics._fields:
            assert float(plain[metric]) == pytest.approx(float(fast[metric]), rel=1e-4)


def test_training_metrics_cover_the_last_100_batches_before_each_update():
    class Counting:
        title, steps = "Counting", 0

        def step(self, example):
            self.steps += 1

        def measure(self, example):
            return Metrics(example, self.steps, 0)

    history = training.train_epoch(Counting(), training.Corpus(range(430), [7], [8], 0, 0), 200)
    assert [(point.batches, *point.training[:2], point.validation[1]) for point in history.checkpoints] == [
        (200, 149.5, 149.5, 200),
        (400, 349.5, 349.5, 400),
        (430, 379.5, 379.5, 430),
    ]


def test_untouched_templates_are_refused_by_name(data, tmp_path, capsys):
    assert pgmgrade_here("train-trees", "--data", data, "--models", TEMPLATES / "tree-crf", "--out", tmp_path) == 2
    printed = capsys.readouterr().err
    assert "Baseline is skipped: loss() is not implemented yet (baseline_template.py" in printed
    assert "no model to train yet" in printed


def test_a_kit_trains_a_half_finished_solution(data, tmp_path):
    kit = write(tmp_path / "kit", kit_files(find_source("tree-crf"), suite_of("tree-crf")))
    write(kit, {"baseline_template.py": (PLAIN / "baseline_template.py").read_bytes()})
    printed = run(sys.executable, "train.py", "--data", data, cwd=kit)  # the kit's own `autograder` comes first
    assert "LSTM-CRF is skipped: potentials() is not implemented yet" in printed
    table = (kit / "tree-results" / "table.csv").read_text().splitlines()
    assert (table[0], table[2]) == ("Schedule,Baseline", "Training AC,n/a")


def test_two_significant_figures():
    assert list(map(two_figures, [0.9, 0.996, 0.01234, 9.96, 12.4, 126])) == ["0.90", "1.0", "0.012", "10", "12", "130"]

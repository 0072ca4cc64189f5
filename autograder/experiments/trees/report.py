"""The table of question 12 and the plots of questions 13 and 14."""

import math
from decimal import Decimal
from typing import NamedTuple

from autograder.engine.outputs import OutputFolder
from autograder.engine.reports.tables import as_csv, table
from autograder.experiments.output import Rows, as_png, side_by_side
from autograder.experiments.trees.models import Metrics

FILES = ("table.csv", "curves.csv", "accuracy.png", "loss.png", "results.md")
METRIC_NAMES = ("Loss", "AC", "LAC")


class Checkpoint(NamedTuple):
    batches: int
    training: Metrics  # the mean over the last 100 batches
    validation: Metrics


class History(NamedTuple):
    checkpoints: list[Checkpoint]
    test: Metrics


def write_report(histories: dict[str, History], out: OutputFolder) -> str:
    """Write every file, and return the Markdown of results.md."""
    header, *rows = final_table(histories)
    curves_header, *points = curves(histories)
    markdown = f"{table(header, rows)}\n\n![Accuracy](accuracy.png)\n\n![Loss](loss.png)\n"
    files = {
        "table.csv": as_csv(header, rows),
        "curves.csv": as_csv(curves_header, points),
        "accuracy.png": plot(histories, {"accuracy": "all nodes", "leaf_accuracy": "leaves"}, "Accuracy"),
        "loss.png": plot(histories, {"loss": "loss"}, "Loss"),
        "results.md": markdown.encode(),
    }
    out.write(files)
    return markdown


def two_figures(value: float) -> str:
    return f"{Decimal(f'{value:#.2g}'):f}" if math.isfinite(value) else "n/a"


def final_table(histories: dict[str, History]) -> Rows:
    names = [f"{split} {metric}" for split in ("Training", "Validation", "Test") for metric in METRIC_NAMES]
    columns = [[*points[-1].training, *points[-1].validation, *test] for points, test in histories.values()]
    return [["Schedule", *histories], *([name, *map(two_figures, row)] for name, *row in zip(names, *columns))]


def curves(histories: dict[str, History]) -> Rows:
    rows: list[list[object]] = [["model", "batches", "split", *Metrics._fields]]
    for title, (checkpoints, test) in histories.items():
        for batches, training, validation in checkpoints:
            rows += [[title, batches, "training", *training], [title, batches, "validation", *validation]]
        rows.append([title, checkpoints[-1].batches, "test", *test])
    return rows


def plot(histories: dict[str, History], metrics: dict[str, str], y_label: str) -> bytes:
    # The losses have different units: a mean over nodes for the baseline, a sum over the tree for the CRF.
    figure = side_by_side(list(histories), "Batches", share_y="loss" not in metrics)
    for axes, (checkpoints, _) in zip(figure.axes, histories.values()):
        batches = [checkpoint.batches for checkpoint in checkpoints]
        for colour, (metric, name) in enumerate(metrics.items()):
            for split, style in (("training", ".--"), ("validation", "o-")):
                values = [getattr(getattr(checkpoint, split), metric) for checkpoint in checkpoints]
                axes.plot(batches, values, style, color=f"C{colour}", markersize=4, label=f"{name}, {split}")
        axes.set_ylabel(y_label)
        axes.legend()
    return as_png(figure)

"""Tables, plots and progress. Text from a corpus stays text in all of them."""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from autograder.engine.errors import UsageError
from autograder.engine.outputs import OutputFolder
from autograder.engine.reports.tables import one_line

Rows = Sequence[Sequence[Any]]  # the first is the header


def results_folder(path: Path, names: Iterable[str]) -> OutputFolder:
    """Find out before training, and not after it, that the results could not be written."""
    out = OutputFolder(path)
    out.require_room_for(names)
    try:
        out.record({})
    except OSError as error:
        raise UsageError(f"Cannot write into {path}: {error.strerror}. Give --out another folder.") from None
    return out


def as_png(figure: Figure) -> bytes:
    stream = io.BytesIO()
    figure.savefig(stream, format="png")
    return stream.getvalue()


def print_table(rows: Rows) -> None:
    header, *body = [[Text(one_line(cell)) for cell in row] for row in rows]
    table = Table()
    for position, title in enumerate(header):
        table.add_column(title, justify="right" if position else "left")
    for row in body:
        table.add_row(*row)
    Console().print(table)


def note(message: str) -> None:
    Console(stderr=True).print(Text(one_line(message)), soft_wrap=True)


def progress_bars() -> Progress:
    columns = *Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn()
    return Progress(*columns, console=Console(stderr=True), refresh_per_second=2)


def side_by_side(titles: Sequence[str], x_label: str, share_y: bool = False) -> Figure:
    """A figure with one empty plot for each title."""
    figure = Figure(figsize=(5.2 * len(titles), 3.8), dpi=110, layout="constrained")
    for axes, title in zip(figure.subplots(1, len(titles), squeeze=False, sharey=share_y)[0], titles):
        axes.set(title=title, xlabel=x_label)
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.grid(alpha=0.3)
    return figure

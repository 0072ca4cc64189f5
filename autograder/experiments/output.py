"""Tables, plots and progress. Text from a corpus stays text in all of them."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from autograder.engine.errors import UsageError

Rows = Sequence[Sequence[object]]  # the first is the header


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot make the folder {folder}: {error.strerror}.") from None


def printable(value: object) -> str:
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in str(value))


def markdown_table(rows: Rows) -> str:
    header, *body = [[re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", printable(cell)) for cell in row] for row in rows]
    rule = ["---"] + ["---:"] * (len(header) - 1)
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *body])


def write_csv(path: Path, rows: Rows) -> None:
    def inert(cell: object) -> object:
        """A spreadsheet would run text that starts like a formula."""
        return re.sub(r"^(?=[=+\-@])", "'", printable(cell)) if isinstance(cell, str) else cell

    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(map(inert, row) for row in rows)


def print_table(rows: Rows) -> None:
    header, *body = [[Text(printable(cell)) for cell in row] for row in rows]
    table = Table()
    for position, title in enumerate(header):
        table.add_column(title, justify="right" if position else "left")
    for row in body:
        table.add_row(*row)
    Console().print(table)


def note(message: str) -> None:
    Console(stderr=True).print(Text(printable(message)), soft_wrap=True)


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

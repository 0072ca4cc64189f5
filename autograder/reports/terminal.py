"""A report in a terminal. Text goes in as rich's Text, so that nothing in it is read as markup."""

import io
import sys
from collections.abc import Callable
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from autograder.reports.report import Report, Verdict


def console() -> Console:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe cannot take every character
    return Console(highlight=False, markup=False, emoji=False, width=None if sys.stdout.isatty() else 120)


def progress_options() -> dict[str, Any]:
    """For rich's `track`. No thread of its own, since the pool forks while the bar is up."""
    return {
        "console": Console(stderr=True),
        "transient": True,
        "auto_refresh": False,
        "disable": not sys.stderr.isatty(),
    }


def print_report(report: Report, in_full: bool, more: Callable[[Verdict], str] = lambda verdict: "") -> None:
    """The failures, then the marks. Unless `in_full`, a case is shown only where it has something new to say."""
    out = console()
    for note in report.notes:
        out.print(Text.assemble(("Note: ", "bold yellow"), note), end="\n\n")
    shown: set[tuple[str, str | None]] = set()
    for verdict in report.verdicts:
        subject = (verdict.name.partition(":")[0], verdict.mistake)
        if verdict.detail and (in_full or subject not in shown):
            shown.add(subject)
            out.print(Text(verdict.name, "bold red"))
            out.print(Padding(Text(verdict.summary, "bold"), (0, 2), expand=False))
            for line in f"\n{verdict.detail}\n{more(verdict)}".rstrip().splitlines():
                out.print(f"  {line}".rstrip(), soft_wrap=True)
            out.print()

    table = Table.grid(padding=(0, 2))
    for justify in ("left", "left", "right", "left"):
        table.add_column(justify=justify, no_wrap=len(table.columns) < 3)
    for verdict in report.verdicts:
        mark = Text("pass", "green") if verdict.passed else Text("FAIL", "red")
        remark = "" if verdict.passed else verdict.mistake or _first_sentence(verdict)
        table.add_row(mark, Text(verdict.name), f"{verdict.score:g}/{verdict.max_score:g}", Text(remark, "dim"))
    out.print(table)


def _first_sentence(verdict: Verdict) -> str:
    return verdict.summary if not verdict.detail else verdict.summary.partition(". ")[0]

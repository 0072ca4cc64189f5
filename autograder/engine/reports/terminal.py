"""A report in a terminal. Text goes in as rich's Text, so that nothing in it is read as markup."""

import io
import itertools
import sys
import textwrap
from collections.abc import Callable
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from autograder.engine.reports.report import Report, Verdict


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
    """The failing cases, then the marks. Unless `in_full`, each cause gets one case and each function few rows."""
    out = console()
    for note in report.notes:
        out.print(Text.assemble(("Note: ", "bold yellow"), note), end="\n\n", soft_wrap=True)
    causes: dict[object, Verdict] = {}
    for verdict in report.verdicts:
        if verdict.detail and (in_full or not verdict.is_echo):
            causes.setdefault(verdict.name if in_full else (_subject(verdict), verdict.mistake), verdict)
    for verdict in causes.values():
        out.print(Text(verdict.name, "bold red"))
        out.print(Padding(Text(verdict.summary, "bold"), (0, 2), expand=False))
        text = f"\n{textwrap.indent(verdict.detail, '  ')}\n\n{more(verdict)}"
        out.print(text.rstrip(), end="\n\n", soft_wrap=True)

    table = Table.grid(Column(no_wrap=True), Column(), Column(justify="right", no_wrap=True), Column(), padding=(0, 2))
    for subject, group in itertools.groupby(report.verdicts, _subject):
        verdicts = list(group)
        failed = [verdict for verdict in verdicts if not verdict.passed]
        remarks = {_remark(verdict) for verdict in failed if not verdict.is_echo} or set(map(_remark, failed[:1]))
        is_uniform = not failed or (len(remarks) == 1 and 2 * len(failed) > len(verdicts))
        if len(verdicts) == 1:
            table.add_row(*_row(verdicts[0].name, verdicts, _remark(verdicts[0])))
            continue
        table.add_row(*_row(subject, verdicts, remarks.pop() if failed and is_uniform and not in_full else ""))
        for verdict in verdicts if in_full else [] if is_uniform else failed:
            table.add_row(*_row(f"  {verdict.name.partition(': ')[2]}", [verdict], _remark(verdict)))
    out.print(table)
    if causes and not in_full:
        out.print(f'\nStart with "{next(iter(causes.values())).name}", at the top.')


def _subject(verdict: Verdict) -> str:
    return verdict.name.partition(":")[0]


def _remark(verdict: Verdict) -> str:
    if verdict.passed:
        return "" if verdict.is_marked else verdict.summary.partition(". ")[0]
    if verdict.mistake and not verdict.is_echo:
        return verdict.mistake
    return verdict.summary.partition(". ")[0] if verdict.detail and not verdict.is_echo else verdict.summary


def _row(name: str, verdicts: list[Verdict], remark: str) -> list[Text]:
    points = f"{sum(verdict.score for verdict in verdicts):g}/{sum(verdict.max_score for verdict in verdicts):g}"
    mark = Text("pass", "green") if all(verdict.passed for verdict in verdicts) else Text("FAIL", "red")
    if not verdicts[0].is_marked:
        mark, points = Text("read", "yellow"), ""
    return [mark, Text(name), Text(points), Text(remark, "dim")]

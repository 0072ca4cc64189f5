"""pgmgrade validate"""

import functools
import math
import sys
from argparse import Namespace

from rich.progress import track
from rich.table import Table

from autograder.building.cache import full_suite, visible_suite
from autograder.building.source import Source, built_in, find_source
from autograder.building.validation import Outcome, probes, static_problems, try_probe
from autograder.engine.errors import UsageError
from autograder.engine.locations import built_in_names
from autograder.engine.reports.terminal import console, progress_options
from autograder.engine.sandbox.launchers import LauncherOnDemand
from autograder.pool import available_cores, in_parallel


def run(arguments: Namespace) -> None:
    sources = [find_source(arguments.assignment)] if arguments.assignment else map(built_in, built_in_names())
    findings = 0
    for source in sources:
        try:
            problems = _validate(source, arguments.seeds)
        except UsageError as error:
            problems = [str(error)]
        for problem in problems:
            console().print(f"FINDING in {source.name}: {problem}", style="red", soft_wrap=True)
        console().print(f"{source.name}: {len(problems) or 'no'} finding{'s' * (len(problems) != 1)}.\n", style="bold")
        findings += len(problems)
    sys.exit(findings > 0)


def _validate(source: Source, seeds: int) -> list[str]:
    suites = {seed: full_suite(source, seed) for seed in range(seeds)}
    planned = list(probes(source, suites))
    results = in_parallel(functools.partial(try_probe, suites, LauncherOnDemand(None)), planned, available_cores())
    outcomes = list(track(results, source.name, len(planned), **progress_options()))

    right = len({outcome.probe.name for outcome in outcomes if outcome.probe.is_right})
    wrong = sum(bool(outcome.probe.mistake) for outcome in outcomes)
    console().print(
        f"{source.name}: graded {right} right solution{'s' * (right > 1)} and the template on {seeds} "
        f"seed{'s' * (seeds > 1)}, and {len(source.assignment.mistakes)} mistakes in {wrong} forms."
    )
    console().print(_margins(list(suites[0].check_names()), outcomes))
    problems = sorted(f"{outcome.probe.name} {outcome.problem}" for outcome in outcomes if outcome.problem)
    return problems + list(static_problems(source, suites[0], visible_suite(source)))


def _margins(names: list[str], outcomes: list[Outcome]) -> Table:
    table = Table("Error over tolerance (1 is the limit)", box=None)
    table.add_column("worst right", justify="right")
    table.add_column("nearest wrong", justify="right")
    for name in names:
        strains = [(outcome.probe, outcome.strains[name]) for outcome in outcomes if name in outcome.strains]
        right = [strain for probe, strain in strains if probe.is_right]
        wrong = [strain for probe, strain in strains if probe.mistake and 1 < strain < math.inf]
        if right:
            table.add_row(name, f"{max(right):.2g}", f"{min(wrong):.3g}" if wrong else "-")
    return table

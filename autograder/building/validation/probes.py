"""Test the tests: grade right and wrong solutions, and measure how near each comes to the tolerance."""

import gzip
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from autograder.building import solutions
from autograder.building.generated import generated_files, right_answers, template_files
from autograder.building.packages import bundle_files, kit_files
from autograder.building.source import Source
from autograder.building.templates import blank_files, solution_blocks
from autograder.cases.suite import ANSWERS_FILE, Suite, output_of
from autograder.engine.grading.grader import grade
from autograder.engine.grading.trial import Trial
from autograder.engine.reports.report import Report
from autograder.engine.sandbox.launchers import LauncherOnDemand
from autograder.engine.uploads.choosing import Submission

TELLING_LINE = 30  # characters; a shorter line of a solution may occur anywhere by chance


@dataclass(frozen=True)
class Probe:
    """A solution, and what the grader should make of it."""

    name: str
    files: dict[str, str]
    seed: int
    is_right: bool = False
    mistake: str | None = None  # with neither, it is the template
    function: str | None = None


@dataclass
class Outcome:
    probe: Probe
    problem: str | None = None
    strains: dict[str, float] = field(default_factory=dict)  # by check, the largest error over its tolerance


def probes(source: Source, suites: dict[int, Suite]) -> Iterator[Probe]:
    first = next(iter(suites))
    answers = right_answers(source, suites[first])
    styles = {f"styles/{name}": solutions.in_style(blank_files(source.files), s) for name, s in source.styles.items()}
    for seed in suites:
        for name, files in ({"the reference": source.files} | styles).items():
            yield Probe(name, files | answers, seed, is_right=True)
        yield Probe("the template", template_files(source, suites[seed]), seed)
    # Mistakes must show on the visible cases, which are the same for every seed.
    for wrong in solutions.wrong_solutions(source):
        name = f"the mistake {wrong.mistake.id} (edit {wrong.number}, in {wrong.function})"
        yield Probe(name, wrong.files, first, mistake=wrong.mistake.id, function=wrong.function)


def try_probe(suites: dict[int, Suite], launchers: LauncherOnDemand, probe: Probe) -> Outcome:
    suite, outcome = suites[probe.seed], Outcome(probe)
    if probe.mistake:
        parts = [part for part in suite.public().parts if part.target.name == probe.function]
        suite = replace(suite, parts=parts, questions=[])
    submission = Submission({file: text.encode() for file, text in probe.files.items()})
    report = grade(suite, submission, launchers.get(), lambda _, trial: outcome.strains.update(_strains(trial)))
    outcome.problem = _problem(probe, report)
    return outcome


def _problem(probe: Probe, report: Report) -> str | None:
    passed = [verdict for verdict in report.verdicts if verdict.passed]
    failed = [verdict for verdict in report.verdicts if not verdict.passed]
    if probe.is_right:
        return f'fails "{failed[0].name}" with seed {probe.seed}: {failed[0].output}' if failed else None
    if not probe.mistake:
        return f'passes "{passed[0].name}"' if passed else None
    if not failed:
        return "passes every check"
    named = {verdict.mistake for verdict in failed} - {None}
    if named != {probe.mistake}:
        return f"is recognised as {' and '.join(sorted(map(str, named))) or 'nothing'}: {failed[0].summary}"
    return None


def _strains(trial: Trial) -> dict[str, float]:
    strains: dict[str, float] = {}
    for check in trial.part.checks:
        for case in trial.cases_of(check):
            outputs = trial.replies[case.number].outputs if case.number in trial.replies else {}
            for facet in filter(check.covers, case.expected):
                with np.errstate(all="ignore"):
                    strain = case.expected[facet].strain(outputs.get(output_of(facet)))
                if strain is not None:
                    name = trial.part.name_of(check)
                    strains[name] = max(strains.get(name, 0), math.inf if math.isnan(strain) else strain)
    return strains


def static_problems(source: Source, suite: Suite, defaults: Suite) -> Iterator[str]:
    """What can be seen without running a submission. `defaults` is the suite before the TA's settings."""
    assignment = source.assignment
    points = sum(check.points for check in defaults.check_names().values())
    points += sum(question.points for question in assignment.manual)
    if assignment.total_points is not None and not math.isclose(points, assignment.total_points):
        yield f"the points add up to {points:g}, not {assignment.total_points:g}"
    if source.is_built_in and not suite.data_seed:
        for path, text in generated_files(source, suite).items():
            if not path.is_file() or path.read_text("utf-8") != text:
                yield f"{'/'.join(path.parts[-3:])} is stale: run `pgmgrade templates`"

    marked = [
        text.splitlines()[index]
        for file, text in source.files.items()
        for block in solution_blocks(file, text)
        for index in block
    ]
    code = {line.partition("  #")[0].strip() for line in marked + "\n".join(source.styles.values()).splitlines()}
    given = "\n".join(blank_files(source.files).values())
    secrets = {line for line in code if len(line) >= TELLING_LINE and line not in given and "import " not in line}
    answers = right_answers(source, suite).get(ANSWERS_FILE, "").splitlines()
    secrets |= {f"\n{line}\n" for line in answers if line and not line.startswith("#")}
    for package, files in (("kit", kit_files(source, suite)), ("bundle", bundle_files(suite))):
        for name, content in files.items():
            data = gzip.decompress(content) if name.endswith(".gz") else content
            if leaked := next((line for line in sorted(secrets) if line.encode() in data), None):
                yield f"the {package}'s {name} holds a line of a solution: {leaked.strip()}"

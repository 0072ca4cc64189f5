"""What can be seen of an assignment without running a submission."""

import math
from collections.abc import Iterator

from autograder.authoring import Property
from autograder.building.generated import generated_files
from autograder.building.packaging.contents import bundle_files, kit_files
from autograder.building.packaging.leaks import solutions_in_files
from autograder.building.solutions.reference import Reference
from autograder.building.solutions.styles import defines
from autograder.building.source import Source
from autograder.cases.display import listed
from autograder.cases.suite import Suite


def static_problems(source: Source, suite: Suite, defaults: Suite) -> Iterator[str]:
    """`defaults` is the suite before the TA's settings."""
    assignment, reference = source.assignment, Reference(source)
    points = sum(check.points for check in defaults.check_names().values())
    points += sum(question.points for question in assignment.manual)
    if assignment.total_points is not None and not math.isclose(points, assignment.total_points):
        yield f"the points add up to {points:g}, not {assignment.total_points:g}"
    for question in (each for each in assignment.manual if each.rubric):
        if not math.isclose(sum(points for points, _ in question.rubric), question.points):
            yield f'the rubric of "{question.title}" does not add up to its {question.points:g} points'
    if source.is_built_in and not suite.data_seed and not source.settings.given:
        for path, text in generated_files(source, suite).items():
            if not path.is_file() or path.read_text("utf-8") != text:
                yield f"{'/'.join(path.parts[-3:])} is stale: run `pgmgrade templates`"
    yield from solutions_in_files(reference, suite, kit_files(source, suite), "kit")
    yield from solutions_in_files(reference, suite, bundle_files(suite), "bundle")


def remarks_on(source: Source) -> Iterator[str]:
    """A wrong reference passes its own cases, so only something written apart from it can show that it is right."""
    unconfirmed = []
    for function in source.assignment.functions:
        has_style = any(defines(style, function.name.rpartition(".")[2]) for style in source.styles.values())
        has_property = any(isinstance(each, Property) for check in function.checks for each in check.on)
        if not (has_style or has_property):
            unconfirmed.append(function.name)
    if unconfirmed:
        yield (
            f"nothing independent confirms the reference's {listed(unconfirmed, 20)}, so it would validate even if it "
            "were wrong. Put a solution that works in another way, such as by enumeration, in styles/."
        )

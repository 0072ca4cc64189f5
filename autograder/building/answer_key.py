"""key.md and the model solution."""

import re
from collections.abc import Iterator
from pathlib import Path

from autograder.authoring import Assignment, KeyJob, table
from autograder.building.generated import right_answers
from autograder.building.solutions.reference import Reference, namespace
from autograder.building.solutions.templates import model_answer
from autograder.building.source import Source
from autograder.cases.display import counted, listed
from autograder.cases.suite import Suite
from autograder.engine.reports.tables import Markdown


def key_files(source: Source, suite: Suite, data: Path | None, pictures: Path) -> dict[str, bytes]:
    reference, assignment = Reference(source), source.assignment
    sections = list(_points(assignment, suite))
    if suite.questions:
        sections.append(_typed_answers(suite))
    if assignment.key:
        with reference.running() as modules:
            sections.append(
                assignment.key(KeyJob(namespace(modules), source.reference, suite.data_seed, data, pictures))
            )
    sections += _written_solutions(assignment)
    if assignment.errata:
        sections.append("## Errata in the handout\n\n" + "\n".join(f"- {erratum}" for erratum in assignment.errata))
    solution = {file: model_answer(text) for file, text in reference.files.items()} | right_answers(source, suite)
    files = {f"solution/{file}": text for file, text in solution.items()}
    files["key.md"] = "\n\n".join(section.strip() for section in sections) + "\n"
    return {name: text.encode() for name, text in files.items()}


def _points(assignment: Assignment, suite: Suite) -> Iterator[str]:
    automatic: list[tuple[str, float]] = [(Markdown(f"`{each.label}`"), each.points) for each in suite.functions]
    automatic += [(question.name, question.points) for question in suite.questions]
    manual = [(question.title, question.points) for question in assignment.manual]
    by_machine, by_hand = (sum(points for _, points in rows) for rows in (automatic, manual))
    yield f"# Answer key: {assignment.title}"
    yield (
        f"{by_machine + by_hand:g} points: {by_machine:g} from the autograder and {by_hand:g} graded by hand. "
        "The model solution is in `solution/`."
    )
    yield "## Graded automatically\n\n" + table(["What", "Points"], automatic)
    yield "## Graded by hand\n\n" + (table(["Question", "Points"], manual) if manual else "Nothing.")


def _typed_answers(suite: Suite) -> str:
    rows = []
    for question in suite.questions:
        working = f" (counts only with {listed(question.needs)})" if question.needs else ""
        rows.append((question.key, question.title, question.form.explain(question.answer) + working))
    return "## Typed answers\n\n" + table(["Question", "Asked", "Answer"], rows)


def _written_solutions(assignment: Assignment) -> Iterator[str]:
    solved = [question for question in assignment.manual if question.solution or question.rubric]
    if solved:
        yield f"## Worked solutions and rubrics\n\n{assignment.manual_preface}"
    for question in solved:
        yield f"### {question.title} ({counted(question.points, 'point')})\n\n{question.solution.strip()}"
        if question.rubric:
            yield table(["Points", "Rubric"], [(points, _cell(text)) for points, text in question.rubric])


def _cell(text: str) -> Markdown:
    """A line break or a bar, as in P(x | y), would end the cell."""
    return Markdown(re.sub(r"(?<!\\)\|", r"\\|", " ".join(text.split())))

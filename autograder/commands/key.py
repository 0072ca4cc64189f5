"""pgmgrade key"""

from argparse import Namespace

from autograder.authoring.assignment import KeyJob
from autograder.building.cache import visible_suite
from autograder.building.generated import right_answers
from autograder.building.source import find_source
from autograder.building.suites import namespace, reference_of
from autograder.commands.common import existing, write_files
from autograder.engine.reports.markdown import table


def run(arguments: Namespace) -> None:
    source, out = find_source(arguments.assignment), arguments.out
    assignment, suite = source.assignment, source.settings.apply(visible_suite(source))
    data = existing(arguments.data, "corpus") if arguments.data else None
    solution = source.files | right_answers(source, suite)
    write_files(out / "solution", {file: text.encode() for file, text in solution.items()})

    automatic = [(f"`{part.label}`", sum(check.points for check in part.checks)) for part in suite.parts]
    automatic += [(question.name, question.points) for question in suite.questions]
    manual = [(question.title, question.points) for question in assignment.manual]
    totals = [sum(points for _, points in rows) for rows in (automatic, manual)]
    sections = [
        f"# Answer key: {assignment.title}",
        f"{sum(totals):g} points: {totals[0]:g} from the autograder and {totals[1]:g} graded by hand. "
        "The model solution is in `solution/`.",
        "## Graded automatically\n\n" + table(["What", "Points"], automatic),
        "## Graded by hand\n\n" + (table(["Question", "Points"], manual) if manual else "Nothing."),
    ]
    if suite.questions:
        rows = [(question.key, question.title, question.form.explain(question.answer)) for question in suite.questions]
        sections.append("## Typed answers\n\n" + table(["Question", "Asked", "Answer"], rows))
    if assignment.key:
        with reference_of(source) as modules:
            sections.append(assignment.key(KeyJob(namespace(modules), source.reference, suite.data_seed, data, out)))
    if assignment.errata:
        sections.append("## Errata in the handout\n\n" + "\n".join(f"- {erratum}" for erratum in assignment.errata))
    write_files(out, {"key.md": "\n\n".join(section.strip() for section in sections).encode() + b"\n"})
    print(f"Wrote {out / 'key.md'}.")

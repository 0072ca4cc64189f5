"""What students start from: the reference with its solutions cut out, and the file of typed answers."""

import ast
import re
import textwrap

from autograder.cases.suite import Question
from autograder.engine.errors import UsageError

BEGIN, END = "# BEGIN SOLUTION", "# END SOLUTION"


def solution_blocks(file: str, text: str) -> list[range]:
    """The line indices of each marked block, marks included."""
    lines = text.splitlines()
    marks = [
        (index, line.strip()) for index, line in enumerate(lines) if re.search(r"(?i)#\s*(begin|end)\s*solution", line)
    ]
    for place, (index, mark) in enumerate(marks):
        wanted = END if place % 2 else BEGIN
        if mark != wanted:  # a mistyped mark would hand the solution to students
            raise UsageError(f'{file}, line {index + 1}: expected "{wanted}" on a line of its own.')
    if len(marks) % 2:
        raise UsageError(f'{file}, line {marks[-1][0] + 1}: this "{BEGIN}" has no "{END}".')
    return [range(begin, end + 1) for (begin, _), (end, _) in zip(marks[::2], marks[1::2])]


def cut_solutions(file: str, text: str) -> str:
    """A block inside a function becomes `raise NotImplementedError`, and any other block vanishes."""
    functions = [node for node in ast.walk(ast.parse(text, file)) if isinstance(node, ast.FunctionDef)]
    lines = text.splitlines()
    for block in reversed(solution_blocks(file, text)):
        indent = lines[block.start].removesuffix(lines[block.start].lstrip())
        inside = any(
            node.lineno <= block.start <= (node.end_lineno or 0) and node.col_offset < len(indent) for node in functions
        )
        lines[block.start : block.stop] = [f"{indent}raise NotImplementedError  # your code here"] * inside
    template = re.sub(r"\n{3,}(?=[ \t])", "\n\n", re.sub(r"\n{4,}", "\n\n\n", "\n".join(lines)))
    return template.strip("\n") + "\n"


def blank_files(files: dict[str, str]) -> dict[str, str]:
    """A file that is marked from top to bottom is the reference's own helper, and students get no trace of it."""
    cut = {file: cut_solutions(file, text) for file, text in files.items()}
    return {file: text for file, text in cut.items() if text.strip()}


def answers_text(preface: str, questions: list[Question], filled: bool = False) -> str:
    def comment(text: str) -> list[str]:
        return [f"# {line}".rstrip() for given in text.splitlines() for line in textwrap.wrap(given, 110) or [""]]

    lines = comment(f'Type each answer after its "=". Anything after a "#" is a comment.\n{preface}'.strip())
    for question in questions:
        answer = question.form.write(question.answer) if filled else ""
        lines += ["", *comment(f"{question.title[0].upper()}{question.title[1:]}. {question.details}".strip())]
        lines += [*comment(f"Form: {question.form.wanted()}."), f"{question.key} = {answer}".rstrip()]
    return "\n".join(lines) + "\n"

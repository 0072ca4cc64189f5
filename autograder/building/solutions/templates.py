"""What students start from: the reference with its solutions cut out, and the file of typed answers."""

import ast
import re
import textwrap
from collections.abc import Collection

from autograder.building.solutions.outline import units_in
from autograder.cases.suite import Question
from autograder.engine.errors import UsageError

BEGIN, END, SHOW = "# BEGIN SOLUTION", "# END SOLUTION", "# SHOW "
_LIKE_A_MARK = re.compile(r"#\W*(?:begin|start|end)[\W_]*solution", re.IGNORECASE)


def solution_blocks(file: str, text: str) -> list[range]:
    """The line indices of each marked block, marks included."""
    lines = text.splitlines()
    marks = [(index, line.strip()) for index, line in enumerate(lines) if _LIKE_A_MARK.search(line)]
    for place, (index, mark) in enumerate(marks):
        wanted = END if place % 2 else BEGIN
        if mark != wanted:  # a mistyped mark would hand the solution to students
            raise UsageError(f'{file}, line {index + 1}: expected "{wanted}" on a line of its own.')
    if len(marks) % 2:
        raise UsageError(f'{file}, line {marks[-1][0] + 1}: this "{BEGIN}" has no "{END}".')
    return [range(begin, end + 1) for (begin, _), (end, _) in zip(marks[::2], marks[1::2])]


def cut_solutions(file: str, text: str, kept: Collection[str] = ()) -> str:
    """A block inside a function becomes `raise NotImplementedError`, and any other block vanishes.

    The definitions and imports that `kept` names stay as they are, without their marks.
    """
    tree, lines = ast.parse(text, file), without_show_marks(text).splitlines()
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    staying = {index for unit in units_in(tree) if unit.name in kept for index in unit.line_indices}
    for block in reversed(solution_blocks(file, text)):
        indent = lines[block.start].removesuffix(lines[block.start].lstrip())
        holders = [node for node in functions if node.lineno <= block.start <= (node.end_lineno or 0)]
        if staying.intersection(block):
            replacement = [lines[index] for index in block[1:-1] if index in staying or not lines[index].strip()]
        elif any(node.col_offset < len(indent) for node in holders):
            replacement = [f"{indent}raise NotImplementedError  # your code here"]
        else:
            replacement = []
        lines[block.start : block.stop] = replacement
    return _tidied("\n".join(lines))


def _tidied(text: str) -> str:
    text = re.sub(r"\n{3,}(?=[ \t])", "\n\n", re.sub(r"\n{4,}", "\n\n\n", text))
    return text.strip("\n") + "\n"


def without_show_marks(text: str) -> str:
    return re.sub(rf"[ \t]*{SHOW}.*", "", text)


def model_answer(text: str) -> str:
    """For the key: with none of the marks."""
    return _tidied(re.sub(rf"(?m)^[ \t]*(?:{BEGIN}|{END})\n?", "", without_show_marks(text)))


def blank_files(files: dict[str, str], kept: Collection[str] = ()) -> dict[str, str]:
    """Without the solutions, but for the units that `kept` names.

    A file that is marked from top to bottom is the reference's own helper, and students get no trace of it.
    """
    cut = {file: cut_solutions(file, text, kept) for file, text in files.items()}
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

"""The files of this project that are made from the reference: the templates, and the reference's typed answers."""

from pathlib import Path

from autograder.building.source import Source
from autograder.building.templates import answers_text, blank_files
from autograder.cases.suite import ANSWERS_FILE, Suite
from autograder.engine.locations import TEMPLATES


def right_answers(source: Source, suite: Suite) -> dict[str, str]:
    preface = source.assignment.questions_preface
    return {ANSWERS_FILE: answers_text(preface, suite.questions, filled=True)} if suite.questions else {}


def template_files(source: Source, suite: Suite) -> dict[str, str]:
    return blank_files(source.files) | {file: text.decode() for file, text in suite.templates.items()}


def generated_files(source: Source, suite: Suite) -> dict[Path, str]:
    """The grader never reads these answers. They are there so that reference/ is a complete submission."""
    templates = {TEMPLATES / source.name / file: text for file, text in template_files(source, suite).items()}
    return templates | {source.reference / file: text for file, text in right_answers(source, suite).items()}

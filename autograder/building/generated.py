"""The files of this project that are made from the reference: the templates, and the reference's typed answers."""

from pathlib import Path

from autograder.building.solutions.reference import Files, Reference
from autograder.building.solutions.templates import answers_text
from autograder.building.source import Source
from autograder.cases.suite import ANSWERS_FILE, Suite
from autograder.engine.locations import TEMPLATES


def right_answers(source: Source, suite: Suite) -> Files:
    preface = source.assignment.questions_preface
    return {ANSWERS_FILE: answers_text(preface, suite.questions, filled=True)} if suite.questions else {}


def template_files(source: Source, suite: Suite) -> Files:
    """The graded files, and those that students get beside them."""
    templates = Reference(source).templates(source.settings.given)
    return templates | {file: text.decode() for file, text in suite.templates.items()}


def generated_files(source: Source, suite: Suite) -> dict[Path, str]:
    """The grader never reads these answers. They are there so that reference/ is a complete submission."""
    templates = {TEMPLATES / source.name / file: text for file, text in template_files(source, suite).items()}
    return templates | {source.reference / file: text for file, text in right_answers(source, suite).items()}

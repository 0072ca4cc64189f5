"""Submissions and classes to time, made from the assignments' styles and known mistakes."""

import itertools
import random

from autograder.building.templates import blank_files

from autograder.building import solutions
from autograder.building.source import find_source


def right_solutions(assignment):
    """Endless. Scalar loops are left out: their time is all their own, whichever grader runs them."""
    source = find_source(assignment)
    styles = [style for name, style in source.styles.items() if name != "scalar_loops"]
    return itertools.cycle([solutions.in_style(blank_files(source.files), style) for style in styles] or [source.files])


def wrong_solutions(assignment):
    wrong = [solution.files for solution in solutions.wrong_solutions(find_source(assignment))]
    return itertools.cycle(random.Random(0).sample(wrong, len(wrong)))


def transposed():
    """The classic mistake, on which a stock grader spends its time shrinking."""
    wrong = solutions.wrong_solutions(find_source("chain-crf"))
    return next(solution.files for solution in wrong if solution.mistake.id == "pairwise-transposed")


def write(folder, files):
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(f"{text}# {folder.name}\n")  # no two alike
    return folder


def write_class(folder, assignment, size):
    """One submission in four is wrong."""
    right, wrong = right_solutions(assignment), wrong_solutions(assignment)
    for number in range(size):
        write(folder / f"submission_{number}", next(wrong if number % 4 == 3 else right))
    return folder

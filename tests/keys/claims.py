"""Ties a numerical check to the words of the worked solution that it confirms."""

import functools

from autograder.building.source import find_source


@functools.cache
def manual_of(assignment):
    return find_source(assignment).assignment.manual


def stated(assignment, number, *claims):
    """Fails once the solution says something else, so that the check is rewritten with it."""
    (question,) = [each for each in manual_of(assignment) if each.title.startswith(f"{number}:")]
    solution = " ".join(question.solution.split())
    for claim in claims:
        assert claim in solution, f"the solution of {number} no longer says {claim}"

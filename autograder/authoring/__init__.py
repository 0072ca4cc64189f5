"""All that an assignment's checks.py needs. docs/writing-an-assignment.md is the guide."""

from autograder.authoring.assignment import Assignment, Family, Function, Manual
from autograder.authoring.mistakes import Edit, Mistake
from autograder.authoring.numbers import generators, normal_numbers, rounding, whole_numbers
from autograder.cases.calls import GRADIENT_OF, OVERWRITTEN, Instance
from autograder.cases.suite import Check, Question

GRADIENTS = GRADIENT_OF + "*"

__all__ = [
    "GRADIENTS",
    "GRADIENT_OF",
    "OVERWRITTEN",
    "Assignment",
    "Check",
    "Edit",
    "Family",
    "Function",
    "Instance",
    "Manual",
    "Mistake",
    "Question",
    "generators",
    "normal_numbers",
    "rounding",
    "whole_numbers",
]

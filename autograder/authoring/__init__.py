"""All that an assignment's checks.py needs. docs/writing-an-assignment.md is the guide."""

from autograder.authoring.assignment import Assignment, Expectations, Family, Function, KeyJob, Manual, SpecialCase
from autograder.authoring.checks import GRADIENT_OF, GRADIENTS, OVERWRITTEN, Check, Leaderboard, Property, View
from autograder.authoring.mistakes import Edit, Mistake
from autograder.authoring.numbers import generators, normal_numbers, offsets, rounding, whole_numbers
from autograder.authoring.training import entity_results, tree_results, tree_training_files
from autograder.cases import costs
from autograder.cases.calls import EARLIER_RESULTS, Call, Instance
from autograder.cases.expectations import Close, Distribution, Each, Equal, Fits, Items, Optimal, Walks
from autograder.cases.forms import Choice, Numbers, Sets
from autograder.cases.suite import Question
from autograder.engine.reports.tables import table

__all__ = [
    "EARLIER_RESULTS",
    "GRADIENTS",
    "GRADIENT_OF",
    "OVERWRITTEN",
    "Assignment",
    "Call",
    "Check",
    "Choice",
    "Close",
    "Distribution",
    "Each",
    "Edit",
    "Equal",
    "Expectations",
    "Family",
    "Fits",
    "Function",
    "Instance",
    "Items",
    "KeyJob",
    "Leaderboard",
    "Manual",
    "Mistake",
    "Numbers",
    "Optimal",
    "Property",
    "Question",
    "Sets",
    "SpecialCase",
    "View",
    "Walks",
    "costs",
    "entity_results",
    "generators",
    "normal_numbers",
    "offsets",
    "rounding",
    "table",
    "tree_results",
    "tree_training_files",
    "whole_numbers",
]

"""exact-inference: what is checked, on which instances, for how many points."""

from functools import partial

from autograder.assignments.exact_inference.figures import questions
from autograder.assignments.exact_inference.instances import any_min_fill_order, factor_graphs, graphs
from autograder.assignments.exact_inference.key import write_key
from autograder.assignments.exact_inference.mistakes import MISTAKES
from autograder.authoring import OVERWRITTEN, Assignment, Check, Family, Function, Manual

ORDINARY = ("tiny", "ordinary", "equal sizes")
ODD = ("one variable", "variables with one value", "zeros", "not connected")

# Relative to an array's largest entry. Sums of products of positive numbers do not cancel, so even in float32 and
# after forty factors a right result is within 1e-5.
function = partial(Function, tensors=False, tolerance=1e-4)


def factor_families(eliminating: bool) -> list[Family]:
    graph = partial(factor_graphs, eliminating=eliminating)
    return [
        Family("tiny", graph((2, 3), (2, 2), tiny=True), visible=8, hidden=10, tiny=True),
        Family("ordinary", graph((3, 7)), visible=10, hidden=25),
        Family("equal sizes", graph((3, 6), (3, 3)), visible=5, hidden=8),
        Family("one variable", graph((1, 1)), visible=2, hidden=3),
        Family("variables with one value", graph((2, 5), (1, 2)), visible=3, hidden=5),
        Family("zeros", graph((3, 6), zeros=True), visible=4, hidden=8),
        Family("not connected", graph((4, 7), forest=True), visible=3, hidden=6),
        Family("large", graph((34, 40), (2, 3)), visible=1, hidden=2, patience=2),
    ]


def graph_families(ordered: bool) -> list[Family]:
    graph = partial(graphs, ordered=ordered)
    return [
        Family("tiny", graph((1, 5)), visible=10, hidden=15, tiny=True),
        Family("ordinary", graph((6, 9)), visible=20, hidden=35),
        Family("larger", graph((25, 30), (0.1,)) if ordered else graph((11, 12), (0.3, 0.4)), visible=12, hidden=15),
    ]


def unchanged(points: float, needs: str) -> Check:
    return Check("inputs left unchanged", points, on=(OVERWRITTEN,), needs=needs)


ASSIGNMENT = Assignment(
    "Exact inference: sum-product and variable elimination",
    [
        function(
            "sum_product",
            ["messages", "beliefs"],
            factor_families(eliminating=False),
            [
                Check("messages", 2, ORDINARY, on=("messages",)),
                Check("beliefs", 2, ORDINARY, on=("beliefs",)),
                Check("unusual graphs", 1, ODD),
                Check("large graphs", 0.75, ("large",)),
                unchanged(0.25, "messages"),
            ],
        ),
        function(
            "variable_elimination",
            ["created", "cliques"],
            factor_families(eliminating=True),
            [
                Check("factors", 1.25, ORDINARY, on=("created",)),
                Check("cliques", 0.75, ORDINARY, on=("cliques",)),
                Check("unusual and large graphs", 0.75, (*ODD, "large")),
                unchanged(0.25, "cliques"),
            ],
        ),
        function(
            "elimination_width", ["width"], graph_families(True), [Check("values", 0.75), unchanged(0.25, "values")]
        ),
        function(
            "min_fill_order",
            ["order"],
            graph_families(False),
            [Check("a greedy order", 0.75), unchanged(0.25, "a greedy order")],
            expect=any_min_fill_order,
        ),
    ],
    mistakes=MISTAKES,
    mistakes_in="textbook",
    questions=questions,
    manual=[
        Manual("1: the Markov properties", 5),
        Manual("2: the HMM's factors, as equations", 1),
        Manual("3a: the factor graph", 2),
        Manual("4c: why that order is better", 0.5),
        Manual("6: pairwise belief propagation", 4),
        Manual("7: variable marginals", 2),
        Manual("8: edge marginals", 3),
        Manual("9: the derivative by a log factor", 6),
        Manual("10: the derivative by a factor", 2),
        Manual("12: the table of results (in tree-crf's key)", 10),
        Manual("13: the accuracy plots (in tree-crf's key)", 6),
        Manual("14: the loss plots (in tree-crf's key)", 6),
        Manual("15: the code was submitted", 1),
    ],
    total_points=75,
    errata=[
        "Section A has 75 points and 15 questions, not 37 and 7.",
        "Figure A.2 is lost, so question 3 uses the graph drawn above, whose edges are in the file of answers.",
        "Question 14 asks for the validation accuracy where it means the validation loss.",
    ],
    libraries=("networkx", "scipy"),
    key=write_key,
)

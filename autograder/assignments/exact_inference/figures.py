"""The handout's models, and the typed questions about them."""

from itertools import product
from types import SimpleNamespace
from typing import Any

import numpy as np

from autograder.authoring import Question
from autograder.cases.forms import Choice, Numbers, Sets

Graph = dict[str, set[str]]

# The handout's figure A.2 is lost. On this graph the two orders of question 3b differ.
A2_EDGES = ["AB", "AC", "BC", "BD", "CD", "CE", "CF", "DE", "EF", "FG"]
A2_ORDERS = ["AGBDEFC", "CBEADFG"]
GRID_ORDERS = ["EDHFBAGIC", "AGICDHFBE"]

FIGURE_A3 = {
    f"psi_{scope}": (tuple(scope), np.array(table, float))
    for scope, table in {
        "A": [1, 2],
        "B": [2, 1],
        "C": [1, 1],
        "D": [1, 1],
        "E": [1, 2],
        "AE": [[1, 1], [1, 1]],
        "DE": [[1, 1], [2, 1]],
        "BD": [[1, 2], [1, 1]],
        "CD": [[1, 1], [1, 3]],
    }.items()
}


def graph_of(edges: Any) -> Graph:
    graph: Graph = {}
    for one, other in edges:
        graph.setdefault(one, set()).add(other)
        graph.setdefault(other, set()).add(one)
    return graph


def grid_edges(side: int) -> list[tuple[str, str]]:
    """Nodes are named row by row from A."""
    names = {place: chr(ord("A") + number) for number, place in enumerate(product(range(side), repeat=2))}
    return [(names[r, c], names[near]) for r, c in names for near in ((r + 1, c), (r, c + 1)) if near in names]


def cliques_of(solution: SimpleNamespace, edges: Any, order: str) -> dict[str, set[str]]:
    factors = {f"psi_{one}{other}": ((one, other), np.ones((2, 2))) for one, other in edges}
    return solution.variable_elimination(factors, list(order))[1]


def largest_cliques(solution: SimpleNamespace, order: str) -> frozenset[frozenset[str]]:
    cliques = cliques_of(solution, grid_edges(3), order).values()
    return frozenset(frozenset(clique) for clique in cliques if len(clique) == max(map(len, cliques)))


def questions(solution: SimpleNamespace, _: int) -> list[Question]:
    def widths(edges: Any, orders: list[str]) -> list[int]:
        return [solution.elimination_width(graph_of(edges), list(order)) for order in orders]

    def better(first: int, second: int) -> str:
        return "first" if first < second else "second"

    which, cliques = Choice(("first", "second")), Sets("ABCDEFGHI")
    a2, grid = widths(A2_EDGES, A2_ORDERS), widths(grid_edges(3), GRID_ORDERS)
    large = graph_of(grid_edges(10))
    by_rows = solution.elimination_width(large, sorted(large)) - 1  # on a grid, no order does better
    messages, beliefs = solution.sum_product(FIGURE_A3)
    a3 = {
        "5a": ("the message from A to psi_AE", messages["A", "psi_AE"]),
        "5b": ("the message from psi_BD to B", messages["psi_BD", "B"]),
        "5c": ("the belief at A", beliefs["A"]),
        "5d": ("the belief at B", beliefs["B"]),
        "5e": ("the belief at psi_BD, for (b, d) = 00, 01, 10, 11", beliefs["psi_BD"]),
        "5f": ("the partition function", beliefs["A"].sum()),
    }
    tables = "; ".join(f"{name} {table.astype(int).tolist()}" for name, (_, table) in FIGURE_A3.items())
    a2_details = f"Figure A.2 has the edges {', '.join(A2_EDGES)}. The orders are {' and '.join(A2_ORDERS)}."
    return [
        Question("3b_widths", "the elimination widths of the two orders", 1, Numbers(2), a2, a2_details),
        Question("3b", "the better order", 1, which, better(*a2)),
        *(
            Question(
                key, f"the largest cliques of the order {order}", 2, cliques, largest_cliques(solution, order), GRID
            )
            for key, order in zip(("4a", "4b"), GRID_ORDERS)
        ),
        Question("4c", "the better of those two orders", 0.5, which, better(*grid)),
        Question("4d", "your bound on the treewidth, for n = 10", 2, Numbers(), [(by_rows, by_rows, len(large) - 1)]),
        *(
            Question(
                key, title, 1, Numbers(value.size), value.ravel().tolist(), f"Figure A.3: {tables}." * (key == "5a")
            )
            for key, (title, value) in a3.items()
        ),
        Question("11", "whether your code agrees with your answers on paper", 1, Choice(("yes", "no")), "yes"),
    ]


GRID = "The grid's rows are ABC, DEF and GHI."

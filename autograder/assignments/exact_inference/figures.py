"""The handout's models, and the typed questions about them."""

from itertools import product
from types import SimpleNamespace
from typing import Any

import numpy as np

from autograder.authoring import Choice, Numbers, Question, Sets

Graph = dict[str, set[str]]

# The handout's figure A.2 is lost. On this graph the two orders of question 3b differ.
A2_EDGES = ["AB", "AC", "BC", "BD", "CD", "CE", "CF", "DE", "EF", "FG"]
A2_ORDERS = ["AGBDEFC", "CBEADFG"]
GRID_ORDERS = ["EDHFBAGIC", "AGICDHFBE"]
SIDE = 10  # of the grid in question 4d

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


def treewidth(graph: Graph) -> int:
    """The least width of any order, minus one. Exponential: for graphs of up to about 16 nodes.

    The graph that is left depends on which nodes are gone and not on their order, so orders share their work.
    """
    best = {frozenset(graph): (0, graph)}  # by the nodes that are left: the least width so far, and their graph
    for _ in graph:
        earlier, best = best, {}
        for left, (width, rest) in earlier.items():
            for node in left:
                wider = max(width, len(rest[node]) + 1)
                if left - {node} not in best or wider < best[left - {node}][0]:
                    joined = rest | {other: rest[other] | rest[node] for other in rest[node]}
                    best[left - {node}] = wider, {other: joined[other] - {other, node} for other in left - {node}}
    return best[frozenset()][0] - 1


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

    def which(*names: list[str]) -> Choice:
        options = ("first", "second")
        return Choice(options, synonyms={name: option for pair in names for name, option in zip(pair, options)})

    cliques = Sets("ABCDEFGHI")
    a2, grid = widths(A2_EDGES, A2_ORDERS), widths(grid_edges(3), GRID_ORDERS)
    large = graph_of(grid_edges(SIDE))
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
    tables = "\n".join(f"  {name} {table.astype(int).tolist()}" for name, (_, table) in FIGURE_A3.items())
    a3_details = f"\nThese are the tables of figure A.3. Rows go with a name's first letter.\n{tables}"
    a2_details = (
        "A width counts the variable that is being eliminated.\n"
        f"Figure A.2 has the edges {', '.join(A2_EDGES)}. The orders are {' and '.join(A2_ORDERS)}."
    )
    grid_details = "The grid's rows are ABC, DEF and GHI."
    bound = Numbers(names={"n": SIDE})
    return [
        Question("3b_widths", "the elimination widths of the two orders", 1, Numbers(2), a2, a2_details),
        Question(
            "3b",
            "the better order",
            1,
            which(A2_ORDERS),
            better(*a2),
            "It counts with its widths.",
            needs=("3b_widths",),
        ),
        *(
            Question(
                key,
                f"the largest cliques of the order {order}",
                2,
                cliques,
                largest_cliques(solution, order),
                grid_details,
            )
            for key, order in zip(("4a", "4b"), GRID_ORDERS)
        ),
        Question(
            "4c",
            "the better of those two orders",
            0.5,
            which(GRID_ORDERS, ["4a", "4b"]),
            better(*grid),
            "It counts with their cliques.",
            needs=("4a", "4b"),
        ),
        # Sweeping by rows gives n, or by other conventions n + 1, and two rows at a time about 2n.
        Question(
            "4d",
            f"your bound on the treewidth, for n = {SIDE}",
            2,
            bound,
            [(by_rows, by_rows, 2 * SIDE + 1)],
            "It must be a close one.",
        ),
        *(
            Question(
                key,
                title,
                1,
                Numbers(value.size),
                value.ravel().tolist(),
                a3_details if key == "5a" else "",
            )
            for key, (title, value) in a3.items()
        ),
        Question(
            "11",
            "whether your code agrees with your answers on paper",
            1,
            Choice(("yes", "no")),
            "yes",
            "It counts with a sum_product that works.",
            needs=("sum_product",),
        ),
    ]

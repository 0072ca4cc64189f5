"""The numbers and pictures of section A, all computed with the reference solution."""

from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from autograder.authoring import KeyJob, table

from . import figures


def write_key(job: KeyJob) -> str:
    return "\n\n".join([_hmm(job), _orders(job), _figure_a3(job), _pairwise(job), _gradients(job)])


def _hmm(job: KeyJob) -> str:
    initial, transition = np.array([0.6, 0.4]), np.array([[0.7, 0.3], [0.2, 0.8]])
    emission, observed = np.array([[0.9, 0.1], [0.3, 0.7]]), [0, 1, 1, 0, 1]
    factors: dict[str, Any] = {"P(Y1)": (("Y1",), initial)}
    factors |= {f"P(Y{t} | Y{t - 1})": ((f"Y{t - 1}", f"Y{t}"), transition) for t in range(2, 6)}
    factors |= {f"P(x{t} | Y{t})": ((f"Y{t}",), emission[:, x]) for t, x in enumerate(observed, 1)}
    created, _ = job.solution.variable_elimination(factors, ["Y1", "Y2", "Y3", "Y4"])
    rows = [
        (f"Y{t}", f"m{t}(Y{t + 1}) = sum over Y{t} of {before} P(x{t} | Y{t}) P(Y{t + 1} | Y{t})", created[f"Y{t}"])
        for t, before in enumerate(["P(Y1)", "m1(Y2)", "m2(Y3)", "m3(Y4)"], 1)
    ]
    joint = created["Y4"] * emission[:, observed[-1]]
    return (
        "## Question 2\n\nThe question asks for equations only. As an example, take "
        f"P(Y1) = {initial.tolist()}, transitions {transition.tolist()}, emissions {emission.tolist()} and "
        f"x = {observed}.\n\n{table(['Eliminated', 'New factor', 'Value'], rows)}\n\n"
        f"P(Y5 | x) is m4(Y5) P(x5 | Y5), normalised: {(joint / joint.sum()).round(4).tolist()}."
    )


def _orders(job: KeyJob) -> str:
    import networkx as nx

    a2 = nx.Graph(map(tuple, figures.A2_EDGES))
    maximal = sorted("".join(sorted(clique)) for clique in nx.find_cliques(a2))
    grid = {chr(ord("A") + n): (n % 3, -(n // 3)) for n in range(9)}
    drawings = {
        "Figure A.2": (a2, None),
        "Its factor graph (3a)": (nx.Graph((clique, node) for clique in maximal for node in clique), None),
        "The grid": (nx.Graph(figures.grid_edges(3)), grid),
    }
    _draw(drawings, job.out / "graphs.png")
    rows = []
    for name, edges, orders in [
        ("Figure A.2", figures.A2_EDGES, figures.A2_ORDERS),
        ("Grid", figures.grid_edges(3), figures.GRID_ORDERS),
    ]:
        graph = figures.graph_of(edges)
        for order in [*orders, greedy := "".join(job.solution.min_fill_order(graph))]:
            cliques = ", ".join("".join(sorted(c)) for c in figures.cliques_of(job.solution, edges, order).values())
            width = job.solution.elimination_width(graph, list(order))
            rows.append((name, f"{order} (min-fill)" if order is greedy else order, cliques, width))
    treewidths = [(f"{n} by {n} grid", figures.treewidth(figures.graph_of(figures.grid_edges(n)))) for n in (2, 3)]
    treewidths.append(("Figure A.2", figures.treewidth(figures.graph_of(figures.A2_EDGES))))
    return (
        f"## Questions 3 and 4\n\n![The graphs](graphs.png)\n\nThe factors of 3a are {', '.join(maximal)}. The "
        "order with the smaller width is the better one, since the cost is exponential in it.\n\n"
        f"{table(['Graph', 'Order', 'Cliques', 'Width'], rows)}\n\n"
        f"{table(['Graph', 'Exact treewidth'], treewidths)}\n\n"
        "Each clique is listed at the step that forms it, with the variable that is being eliminated. For 4d: when "
        "an n by n grid is eliminated row by row, the neighbours of the node that goes are among the next n nodes. So "
        "no clique has more than n + 1 variables, and the treewidth is at most n. Looser bounds that grow like n, up "
        "to 2n + 1, are accepted too."
    )


def _draw(drawings: dict[str, tuple[Any, Any]], path: Path) -> None:
    """Variables are circles. Factors, whose names are longer, are squares."""
    import networkx as nx
    from matplotlib.figure import Figure

    figure = Figure((4.5 * len(drawings), 4), layout="constrained")
    for axes, (title, (graph, places)) in zip(figure.subplots(1, len(drawings), squeeze=False)[0], drawings.items()):
        places = places or nx.kamada_kawai_layout(graph)
        nx.draw_networkx_edges(graph, places, ax=axes)
        for node, (x, y) in places.items():
            box = {"boxstyle": "square" if node[1:] else "circle", "facecolor": "0.85" if node[1:] else "white"}
            axes.text(x, y, node, ha="center", va="center", bbox=box)
        axes.set_title(title)
        axes.set_axis_off()
    figure.savefig(path, dpi=110)


def _figure_a3(job: KeyJob) -> str:
    import networkx as nx

    edges = [(name, variable) for name, (scope, _) in figures.FIGURE_A3.items() for variable in scope]
    _draw({"Figure A.3": (nx.Graph(edges), None)}, job.out / "figure-a3.png")
    messages, beliefs = job.solution.sum_product(figures.FIGURE_A3)
    both_ways = [(name, variable, messages[name, variable], messages[variable, name]) for name, variable in edges]
    sums = [(name, belief, belief.sum()) for name, belief in sorted(beliefs.items())]
    return (
        "## Question 5\n\n![Figure A.3](figure-a3.png)\n\n"
        f"{table(['Factor', 'Variable', 'To the variable', 'To the factor'], both_ways)}\n\n"
        f"{table(['Node', 'Belief', 'Its sum, Z'], sums)}"
    )


def _joint(factors: dict[str, Any]) -> np.ndarray:
    """The unnormalised joint table of A to E, by enumeration."""
    scores = [
        np.prod([values[tuple(y["ABCDE".index(v)] for v in scope)] for scope, values in factors.values()])
        for y in product(range(2), repeat=5)
    ]
    return np.reshape(scores, (2,) * 5)


def _pairwise(job: KeyJob) -> str:
    unary = {scope[0]: values for scope, values in figures.FIGURE_A3.values() if len(scope) == 1}
    edges = {scope: values for scope, values in figures.FIGURE_A3.values() if len(scope) == 2}
    tables = edges | {scope[::-1]: values.T for scope, values in edges.items()}

    def cavity(i: str, j: str | None) -> np.ndarray:
        return np.prod([unary[i], *(message(k, i) for k, to in tables if to == i and k != j)], axis=0)

    def message(i: str, j: str) -> np.ndarray:
        return cavity(i, j) @ tables[i, j]

    beliefs: dict[tuple[str, ...], np.ndarray] = {(i,): cavity(i, None) for i in unary}
    beliefs |= {(i, j): np.outer(cavity(i, j), cavity(j, i)) * tables[i, j] for i, j in edges}
    joint = _joint(figures.FIGURE_A3)
    rows = [
        (
            ", ".join(scope),
            (belief / belief.sum()).round(4),
            (np.einsum(f"ABCDE->{''.join(scope)}", joint) / joint.sum()).round(4),
        )
        for scope, belief in beliefs.items()
    ]
    return (
        "## Questions 6 to 8\n\nThe formulas of the worked solutions below, applied to figure A.3. The rows of an "
        "edge's marginal go with its first variable.\n\n"
        f"{table(['From', 'To', 'Message'], [(i, j, message(i, j)) for i, j in tables])}\n\n"
        f"{table(['Marginal of', 'From the messages', 'By enumeration'], rows)}"
    )


def _gradients(job: KeyJob) -> str:
    labels, step = (1, 0, 1, 1, 0), 1e-6
    scope, values = figures.FIGURE_A3["psi_BD"]
    belief = job.solution.sum_product(figures.FIGURE_A3)[1]["psi_BD"]

    def slope(up: np.ndarray, down: np.ndarray) -> float:
        joints = [_joint(figures.FIGURE_A3 | {"psi_BD": (scope, nudged)}) for nudged in (up, down)]
        return float(np.subtract(*(np.log(joint[labels] / joint.sum()) for joint in joints))) / (2 * step)

    rows = []
    for entry in product(range(2), repeat=2):
        nudge = np.zeros((2, 2))
        nudge[entry] = step
        identity = (entry == (labels[1], labels[3])) - belief[entry] / belief.sum()
        by_log, by_factor = slope(values * np.exp(nudge), values / np.exp(nudge)), slope(values + nudge, values - nudge)
        rows.append(
            (str(entry), *(round(float(x), 5) for x in (identity, by_log, identity / values[entry], by_factor)))
        )
    header = ["(b, d)", "Indicator - marginal", "Slope in log psi", "That over psi", "Slope in psi"]
    return (
        f"## Questions 9 and 10\n\nThe factor psi_BD of figure A.3, with (a, b, c, d, e) = {labels}. The slopes of "
        f"log p are central differences.\n\n{table(header, rows)}"
    )

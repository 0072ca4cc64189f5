"""The worked solutions of section A, against enumeration and finite differences."""

import functools
import itertools

import networkx as nx
import numpy as np
import pytest
from claims import stated
from numpy.testing import assert_allclose

from autograder.assignments.exact_inference import figures

says = functools.partial(stated, "exact-inference")


def joint_of(factors, sizes):
    """Unnormalised, from pairs of a scope and a table."""
    joint = np.ones(sizes)
    for y in np.ndindex(*sizes):
        for scope, table in factors:
            joint[y] *= table[tuple(y[variable] for variable in scope)]
    return joint


def marginal(joint, kept):
    return np.einsum(joint, range(joint.ndim), list(kept))


def are_independent(joint, one, other, given):
    def table(kept):
        return joint.sum(tuple(set(range(joint.ndim)) - kept), keepdims=True)

    return np.allclose(table(one | other | given) * table(given), table(one | given) * table(other | given))


@pytest.mark.parametrize("seed", range(4))
def test_1_each_statement_of_the_proof_holds_in_a_markov_network_with_zeros(seed):
    says("1", r"X_v \perp X_R \mid X_{N(v)}", r"X_v \perp X_u \mid (X_W, X_{N(v)})", "Neither step needs a positive")
    generator, graph = np.random.default_rng(seed), nx.gnm_random_graph(5, 5, seed)
    factors = [(edge, generator.permutation(9).reshape(3, 3)) for edge in graph.edges]
    joint = joint_of(factors, [3] * 5)
    for v in graph:
        neighbours = set(graph[v])
        R = set(graph) - neighbours - {v}
        assert are_independent(joint, {v}, R, neighbours)
        for u in R:
            assert are_independent(joint, {v}, {u}, (R - {u}) | neighbours)
        for u in neighbours:
            assert not are_independent(joint, {v}, {u}, set(graph) - {u, v})


def test_2_the_factors_of_the_hmm():
    says(
        "2",
        r"m_1(y_2) = \sum_{y_1} P(y_1) P(x_1 \mid y_1) P(y_2 \mid y_1)",
        *(
            rf"m_{t}(y_{t + 1}) = \sum_{{y_{t}}} m_{t - 1}(y_{t}) P(x_{t} \mid y_{t}) P(y_{t + 1} \mid y_{t})"
            for t in (2, 3, 4)
        ),
        r"m_t(y_{t+1}) = P(x_1, \dots, x_t, y_{t+1})",
        r"m_4(y_5) P(x_5 \mid y_5)",
    )
    generator = np.random.default_rng(0)
    prior, transition = generator.dirichlet([1] * 3), generator.dirichlet([1] * 3, 3)
    emissions = generator.uniform(size=(5, 3))
    chain = [((0,), prior), *(((t, t + 1), transition) for t in range(4))]
    seen = [((t,), emissions[t]) for t in range(5)]
    m = prior
    for t in range(4):
        m = (m * emissions[t]) @ transition
        assert_allclose(m, marginal(joint_of(chain + seen[: t + 1], [3] * 5), [t + 1]))
    assert_allclose(m * emissions[4], marginal(joint_of(chain + seen, [3] * 5), [4]))


def test_3a_the_maximal_cliques():
    cliques = sorted("".join(sorted(each)) for each in nx.find_cliques(nx.Graph(map(tuple, figures.A2_EDGES))))
    says("3a", f"are {', '.join(cliques[:-1])} and {cliques[-1]}.", f"{sum(map(len, cliques))} edges")


def width(edges, order):
    graph, sizes = nx.Graph(edges), []
    for node in order:
        sizes.append(1 + graph.degree(node))
        graph.add_edges_from(itertools.combinations(list(graph[node]), 2))
        graph.remove_node(node)
    return max(sizes)


def test_4c_the_widths_of_the_two_orders():
    first, second = (width(figures.grid_edges(3), order) for order in figures.GRID_ORDERS)
    says("4c", f"have {second} variables, and those of the first have {first}", f"gets {second - 1} and {first - 1}")


@pytest.mark.parametrize("side", [2, 3, 6])
def test_4d_eliminating_by_rows_has_a_width_of_the_side_plus_one(side):
    edges = figures.grid_edges(side)
    assert width(edges, sorted(figures.graph_of(edges))) == side + 1


@pytest.mark.parametrize("root", range(6))
def test_6_to_8_the_messages_and_the_marginals(root):
    collected = r"\prod_{k \in N(i) \setminus j} m_{k \to i}(y_i)"
    says("6", r"m_{i \to j}(y_j) = \sum_{y_i} \psi_i(y_i) \psi_{ij}(y_i, y_j) " + collected)
    says("7", r"b_i(y_i) = \psi_i(y_i) \prod_{k \in N(i)} m_{k \to i}(y_i)", "the denominator is $Z$")
    says("8", r"c_{ij}(y_i) = \psi_i(y_i) " + collected, r"c_{ij}(y_i) \psi_{ij}(y_i, y_j) c_{ji}(y_j)")
    generator, tree = np.random.default_rng(root), nx.Graph([(0, 1), (1, 2), (1, 3), (3, 4), (3, 5)])
    unary = {i: generator.uniform(0.1, 2, 3) for i in tree}
    pairwise = {edge: generator.uniform(0.1, 2, (3, 3)) for edge in tree.edges}
    joint = joint_of([*(((i,), table) for i, table in unary.items()), *pairwise.items()], [3] * 6)
    pairwise |= {(j, i): table.T for (i, j), table in pairwise.items()}
    m = {}

    def c(i, j):
        return np.prod([unary[i], *(m[k, i] for k in tree[i] if k != j)], axis=0)

    downwards = list(nx.bfs_edges(tree, root))
    for i, j in [(child, parent) for parent, child in reversed(downwards)] + downwards:
        m[i, j] = c(i, j) @ pairwise[i, j]
    for i, j in pairwise:
        assert_allclose(c(i, None), marginal(joint, [i]))
        assert_allclose(np.outer(c(i, j), c(j, i)) * pairwise[i, j], marginal(joint, [i, j]))
        assert_allclose(c(i, j), c(i, None) / m[j, i])


@pytest.mark.parametrize("z", [(1, 0, 1), (0, 2, 1)], ids=["the observed entry", "another"])
def test_9_and_10_the_derivatives_on_a_graph_with_a_cycle(z):
    difference = r"\mathbb{1}(y_\beta = z_\beta) - p(z_\beta)"
    says("9", difference)
    says("10", rf"\frac{{{difference}}}{{\psi_\beta(z_\beta)}}")
    generator, sizes, y = np.random.default_rng(0), [2, 3, 2, 2], (1, 0, 1, 1)
    psi = generator.uniform(0.5, 3, (2, 3, 2))
    others = [(scope, generator.uniform(0.5, 3, (2, 2))) for scope in [(2, 3), (3, 0)]]

    def p(entry):
        table = psi.copy()
        table[z] = entry
        joint = joint_of([((0, 1, 2), table), *others], sizes)
        return joint / joint.sum()

    def slope(up, down):
        return np.log(p(up)[y] / p(down)[y]) / 2e-6

    claimed = (y[:3] == z) - marginal(p(psi[z]), [0, 1, 2])[z]
    assert slope(psi[z] * np.exp(1e-6), psi[z] * np.exp(-1e-6)) == pytest.approx(claimed, rel=1e-5)
    assert slope(psi[z] + 1e-6, psi[z] - 1e-6) == pytest.approx(claimed / psi[z], rel=1e-5)

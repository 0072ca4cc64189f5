"""Exact inference on top of the Potential class in factor_ops.py."""

from collections import deque

import numpy as np

from factor_ops import Potential, multiply_all

Factor = tuple[tuple[str, ...], np.ndarray]
Graph = dict[str, set[str]]


def _tree_edges(adjacent):
    """(parent, child) pairs in breadth-first order, for every component."""
    seen = set()
    pairs = []
    for root in adjacent:
        if root in seen:
            continue
        seen.add(root)
        queue = deque([root])
        while queue:
            node = queue.popleft()
            for nxt in adjacent[node]:
                if nxt not in seen:
                    seen.add(nxt)
                    pairs.append((node, nxt))
                    queue.append(nxt)
    return pairs


def _without(graph, node):
    """A new graph: the one that is left after eliminating node."""
    reduced = {}
    for v, nbrs in graph.items():
        if v == node:
            continue
        if node in nbrs:
            nbrs = (nbrs | graph[node]) - {v, node}
        reduced[v] = nbrs
    return reduced


def _fill_in(graph, node):
    missing = sum(len(graph[node] - graph[v] - {v}) for v in graph[node])
    return missing // 2


def sum_product(factors: dict[str, Factor]) -> tuple[dict[tuple[str, str], np.ndarray], dict[str, np.ndarray]]:
    """Two-pass belief propagation. A variable is treated as a node whose own potential is all ones."""
    local, adjacent = {}, {}
    for name, (scope, table) in factors.items():
        local[name] = Potential(scope, table)
        adjacent[name] = list(scope)
        for var, dim in zip(scope, np.shape(table)):
            local[var] = Potential([var], np.ones(dim))
            adjacent.setdefault(var, []).append(name)

    downward = _tree_edges(adjacent)
    upward = [(child, parent) for parent, child in reversed(downward)]
    sent = {}
    for sender, receiver in upward + downward:
        inbox = [sent[n, sender] for n in adjacent[sender] if n != receiver]
        edge_var = receiver if sender in factors else sender
        sent[sender, receiver] = multiply_all([local[sender]] + inbox).marginal([edge_var])

    beliefs = {}
    for node in adjacent:
        received = [sent[n, node] for n in adjacent[node]]
        beliefs[node] = multiply_all([local[node]] + received).values
    return {edge: m.values for edge, m in sent.items()}, beliefs


def variable_elimination(
    factors: dict[str, Factor], order: list[str]
) -> tuple[dict[str, np.ndarray], dict[str, set[str]]]:
    """Sum out the variables one by one."""
    active = {name: Potential(*factor) for name, factor in factors.items()}
    created, cliques = {}, {}
    for var in order:
        names = [name for name, phi in active.items() if var in phi.variables]
        psi = multiply_all([active.pop(name) for name in names])
        tau = psi.marginal(sorted(set(psi.variables) - {var}))
        active["tau", var] = tau
        cliques[var] = set(psi.variables)
        created[var] = tau.values
    return created, cliques


def elimination_width(graph: Graph, order: list[str]) -> int:
    """The largest clique, counting the eliminated variable."""
    if not order:
        return 0
    first, later = order[0], order[1:]
    return max(1 + len(graph[first]), elimination_width(_without(graph, first), later))


def min_fill_order(graph: Graph) -> list[str]:
    """Greedy order. Ties go to the smaller degree, then the name."""
    ordering = []
    remaining = graph
    while remaining:
        ranked = sorted((_fill_in(remaining, v), len(remaining[v]), v) for v in remaining)
        pick = ranked[0][-1]
        ordering.append(pick)
        remaining = _without(remaining, pick)
    return ordering

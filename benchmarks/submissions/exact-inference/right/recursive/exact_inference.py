"""Sum-product by memoised recursion, and variable elimination with einsum."""

from collections import defaultdict
from itertools import combinations

import numpy as np

Factor = tuple[tuple[str, ...], np.ndarray]
Graph = dict[str, set[str]]


def _along(vector, axis, ndim):
    """Reshape a vector so that it broadcasts along one axis."""
    shape = [1] * ndim
    shape[axis] = -1
    return vector.reshape(shape)


def _eliminate(adj, node):
    """Remove node from adj, in place, and connect its neighbours. Returns the neighbours."""
    nbrs = adj.pop(node)
    for u in nbrs:
        adj[u].discard(node)
        adj[u] |= nbrs - {u}
    return nbrs


def sum_product(factors: dict[str, Factor]) -> tuple[dict[tuple[str, str], np.ndarray], dict[str, np.ndarray]]:
    """Messages and beliefs of an acyclic factor graph."""
    touching = defaultdict(list)
    size = {}
    for name, (scope, table) in factors.items():
        for var, k in zip(scope, table.shape):
            touching[var].append(name)
            size[var] = k

    messages = {}

    def var_to_factor(var, name):
        if (var, name) not in messages:
            out = np.ones(size[var])
            for other in touching[var]:
                if other != name:
                    out = out * factor_to_var(other, var)
            messages[var, name] = out
        return messages[var, name]

    def factor_to_var(name, var):
        if (name, var) not in messages:
            scope, prod = factors[name]
            for axis, u in enumerate(scope):
                if u != var:
                    prod = prod * _along(var_to_factor(u, name), axis, len(scope))
            rest = tuple(i for i, u in enumerate(scope) if u != var)
            messages[name, var] = prod.sum(axis=rest)
        return messages[name, var]

    beliefs = {}
    for var, names in touching.items():
        beliefs[var] = np.prod([factor_to_var(name, var) for name in names], axis=0)
    for name, (scope, table) in factors.items():
        belief = table
        for axis, var in enumerate(scope):
            belief = belief * _along(var_to_factor(var, name), axis, table.ndim)
        beliefs[name] = belief
    return messages, beliefs


def variable_elimination(
    factors: dict[str, Factor], order: list[str]
) -> tuple[dict[str, np.ndarray], dict[str, set[str]]]:
    """The new factor and the clique of each step."""
    pool = list(factors.values())
    created, cliques = {}, {}
    for var in order:
        used = [f for f in pool if var in f[0]]
        pool = [f for f in pool if var not in f[0]]
        clique = {u for scope, _ in used for u in scope}
        label = {u: i for i, u in enumerate(sorted(clique))}
        kept = tuple(sorted(clique - {var}))

        # multiply one at a time, since einsum limits the number of operands
        every = list(range(len(label)))
        product = np.ones([1] * len(label))
        for scope, table in used:
            product = np.einsum(product, every, table, [label[u] for u in scope], every)
        tau = product.sum(axis=label[var])

        pool.append((kept, tau))
        created[var] = tau
        cliques[var] = clique
    return created, cliques


def elimination_width(graph: Graph, order: list[str]) -> int:
    """Size of the largest elimination clique."""
    adj = {v: set(nbrs) for v, nbrs in graph.items()}
    return max((len(_eliminate(adj, v)) + 1 for v in order), default=0)


def min_fill_order(graph: Graph) -> list[str]:
    """Greedy min-fill order."""
    left = {v: set(graph[v]) for v in graph}

    def fill(v):
        return sum(b not in left[a] for a, b in combinations(left[v], 2))

    order = []
    while left:
        choice = min(left, key=fill)
        _eliminate(left, choice)
        order.append(choice)
    return order

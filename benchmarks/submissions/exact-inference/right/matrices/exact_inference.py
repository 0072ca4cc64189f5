"""Exact inference: parallel (flooding) BP, bucket elimination, and adjacency matrices for the graph questions."""

import numpy as np

Factor = tuple[tuple[str, ...], np.ndarray]
Graph = dict[str, set[str]]


def to_matrix(graph):
    names = list(graph)
    A = np.zeros((len(names), len(names)), dtype=bool)
    for i, u in enumerate(names):
        for v in graph[u]:
            A[i, names.index(v)] = True
    return names, A


def knock_out(A, i):
    """Turn the neighbours of i into a clique and disconnect i."""
    nb = np.flatnonzero(A[i])
    A[np.ix_(nb, nb)] = True
    np.fill_diagonal(A, False)
    A[i, :] = False
    A[:, i] = False


def expand(scope, table, full):
    """View of table that broadcasts against an array over the sorted variables in full."""
    perm = sorted(range(len(scope)), key=lambda a: scope[a])
    table = np.transpose(table, perm)
    return table[tuple(slice(None) if v in scope else None for v in full)]


def sum_product(factors: dict[str, Factor]) -> tuple[dict[tuple[str, str], np.ndarray], dict[str, np.ndarray]]:
    """On a tree, flooding is exact after as many rounds as the longest path has factors."""
    links = [(f, v) for f in factors for v in factors[f][0]]
    dims = {v: factors[f][1].shape[factors[f][0].index(v)] for f, v in links}
    facs_of = {v: [f for f, u in links if u == v] for v in dims}
    v2f = {(v, f): np.ones(dims[v]) for f, v in links}
    f2v = {}

    for _ in range(len(factors)):
        for f, v in links:
            scope, table = factors[f]
            t = np.asarray(table, dtype=float)
            # contract from the last axis, so that the earlier axes keep their numbers
            for ax in range(len(scope) - 1, -1, -1):
                if scope[ax] != v:
                    t = np.tensordot(t, v2f[scope[ax], f], axes=(ax, 0))
            f2v[f, v] = t.copy()
        for f, v in links:
            m = np.ones(dims[v])
            for g in facs_of[v]:
                if g != f:
                    m *= f2v[g, v]
            v2f[v, f] = m

    bel = {v: np.ones(d) for v, d in dims.items()}
    for f, v in links:
        bel[v] *= f2v[f, v]
    for f, (scope, table) in factors.items():
        outer = np.ones(())
        for v in scope:
            outer = np.multiply.outer(outer, v2f[v, f])
        bel[f] = table * outer
    return {**v2f, **f2v}, bel


def variable_elimination(
    factors: dict[str, Factor], order: list[str]
) -> tuple[dict[str, np.ndarray], dict[str, set[str]]]:
    """Every factor waits in the bucket of its first variable to be eliminated."""
    buckets = {v: [] for v in order}

    def place(scope, table):
        for v in order:
            if v in scope:
                buckets[v].append((scope, table))
                break

    for scope, table in factors.values():
        place(scope, table)

    created, cliques = {}, {}
    for x in order:
        full = sorted(set().union(*(scope for scope, _ in buckets[x])))
        joint = 1.0
        for scope, table in buckets[x]:
            joint = joint * expand(scope, table, full)
        created[x] = joint.sum(axis=full.index(x))
        cliques[x] = set(full)
        place(tuple(v for v in full if v != x), created[x])
    return created, cliques


def elimination_width(graph: Graph, order: list[str]) -> int:
    """Largest number of neighbours at elimination time, plus the node itself."""
    names, A = to_matrix(graph)
    sizes = [0]
    for v in order:
        i = names.index(v)
        sizes.append(int(A[i].sum()) + 1)
        knock_out(A, i)
    return max(sizes)


def min_fill_order(graph: Graph) -> list[str]:
    """The fill of a node is the number of pairs of its neighbours minus the edges among them."""
    names, A = to_matrix(graph)
    done = np.zeros(len(names), dtype=bool)
    out = []
    while not done.all():
        B = A.astype(float)
        deg = B.sum(axis=1)
        triangles = np.diag(B @ B @ B) / 2
        cost = deg * (deg - 1) / 2 - triangles
        cost[done] = np.inf
        k = int(np.argmin(cost))
        out.append(names[k])
        done[k] = True
        knock_out(A, k)
    return out

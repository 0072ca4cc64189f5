# Homework 2, exact inference.
# Everything is written as explicit loops over assignments, following the formulas.

import copy
import itertools

import numpy as np

Factor = tuple[tuple[str, ...], np.ndarray]
Graph = dict[str, set[str]]


def sum_product(factors: dict[str, Factor]) -> tuple[dict[tuple[str, str], np.ndarray], dict[str, np.ndarray]]:
    # neighbours of every node of the factor graph
    neighbors = {}
    card = {}
    for f in factors:
        scope, table = factors[f]
        neighbors[f] = list(scope)
        for i in range(len(scope)):
            card[scope[i]] = table.shape[i]
            if scope[i] not in neighbors:
                neighbors[scope[i]] = []
            neighbors[scope[i]].append(f)

    # a message can be sent once all the other messages into its sender have arrived
    messages = {}
    todo = [(a, b) for a in neighbors for b in neighbors[a]]
    while len(todo) > 0:
        waiting = []
        for src, dst in todo:
            others = [n for n in neighbors[src] if n != dst]
            if not all((n, src) in messages for n in others):
                waiting.append((src, dst))
                continue
            if src in factors:
                scope, table = factors[src]
                msg = np.zeros(card[dst])
                for x in np.ndindex(table.shape):
                    term = table[x]
                    for n in others:
                        term = term * messages[(n, src)][x[scope.index(n)]]
                    msg[x[scope.index(dst)]] += term
            else:
                msg = np.ones(card[src])
                for n in others:
                    msg *= messages[(n, src)]
            messages[(src, dst)] = msg
        todo = waiting

    beliefs = {}
    for v in card:
        b = np.ones(card[v])
        for f in neighbors[v]:
            b *= messages[(f, v)]
        beliefs[v] = b
    for f in factors:
        scope, table = factors[f]
        b = np.array(table, dtype=float)
        for x in np.ndindex(table.shape):
            for i, v in enumerate(scope):
                b[x] *= messages[(v, f)][x[i]]
        beliefs[f] = b
    return messages, beliefs


def variable_elimination(
    factors: dict[str, Factor], order: list[str]
) -> tuple[dict[str, np.ndarray], dict[str, set[str]]]:
    current = []
    num_values = {}
    for scope, table in factors.values():
        current.append((list(scope), table))
        num_values.update(zip(scope, table.shape))

    created = {}
    cliques = {}
    for z in order:
        involved = []
        untouched = []
        variables = set()
        for scope, table in current:
            if z in scope:
                involved.append((scope, table))
                variables.update(scope)
            else:
                untouched.append((scope, table))

        new_scope = sorted(v for v in variables if v != z)
        new_table = np.zeros([num_values[v] for v in new_scope])
        for values in itertools.product(*[range(num_values[v]) for v in new_scope]):
            assignment = dict(zip(new_scope, values))
            total = 0.0
            for k in range(num_values[z]):
                assignment[z] = k
                p = 1.0
                for scope, table in involved:
                    p *= table[tuple(assignment[v] for v in scope)]
                total += p
            new_table[values] = total

        created[z] = new_table
        cliques[z] = variables
        current = untouched + [(new_scope, new_table)]
    return created, cliques


def elimination_width(graph: Graph, order: list[str]) -> int:
    g = copy.deepcopy(graph)
    width = 0
    for node in order:
        around = list(g[node])
        if len(around) + 1 > width:
            width = len(around) + 1
        for a in around:
            g[a].remove(node)
            for b in around:
                if a != b:
                    g[a].add(b)
        del g[node]
    return width


def min_fill_order(graph: Graph) -> list[str]:
    h = copy.deepcopy(graph)
    result = []
    for _ in range(len(graph)):
        best_node = None
        best_edges = None
        for node in sorted(h):
            new_edges = []
            for u in h[node]:
                for w in h[node]:
                    if u < w and w not in h[u]:
                        new_edges.append((u, w))
            if best_edges is None or len(new_edges) < len(best_edges):
                best_node = node
                best_edges = new_edges
        for u, w in best_edges:
            h[u].add(w)
            h[w].add(u)
        for u in h[best_node]:
            h[u].remove(best_node)
        del h[best_node]
        result.append(best_node)
    return result

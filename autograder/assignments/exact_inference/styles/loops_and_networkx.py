"""Flooding and loops over assignments, with float32 buffers and lists; NetworkX, and ties broken the other way."""

from itertools import combinations, product

import networkx as nx
import numpy as np


def sum_product(factors):
    size = {variable: n for scope, table in factors.values() for variable, n in zip(scope, table.shape)}
    tree = nx.Graph((name, variable) for name, (scope, _) in factors.items() for variable in scope)
    messages, waiting = {}, list(tree.to_directed().edges)

    def weighted(node, but):
        scope, table = factors.get(node) or ((node,), np.ones(size[node]))
        result = table.astype(np.float32)
        for values in np.ndindex(table.shape):
            for other in set(tree[node]) - {but}:
                result[values] *= messages[other, node][values[scope.index(other) if other in scope else 0]]
        return scope, result

    for sender, receiver in waiting:
        if any((other, sender) not in messages for other in tree[sender] if other != receiver):
            waiting.append((sender, receiver))
            continue
        scope, table = weighted(sender, receiver)
        table = np.moveaxis(table, scope.index(receiver), 0) if sender in factors else table
        messages[sender, receiver] = [float(row.sum()) for row in table]
    return messages, {node: weighted(node, None)[1] for node in tree}


def variable_elimination(factors, order):
    size = {variable: n for scope, table in factors.values() for variable, n in zip(scope, table.shape)}
    pool, created, cliques = dict(factors), {}, {}
    for variable in order:
        used = [pool.pop(name) for name in list(pool) if variable in pool[name][0]]
        rest = sorted({other for scope, _ in used for other in scope} - {variable})
        table = np.zeros([size[other] for other in rest], np.float32)
        for values in product(*(range(size[other]) for other in [*rest, variable])):
            value = dict(zip([*rest, variable], values))
            table[values[:-1]] += np.prod([old[tuple(value[other] for other in scope)] for scope, old in used])
        pool[variable], created[variable], cliques[variable] = (rest, table), table.tolist(), (variable, *rest)
    return created, cliques


def elimination_width(graph, order):
    graph = nx.Graph(graph)
    for place, node in enumerate(order):
        graph.add_edges_from(combinations(set(graph[node]) - set(order[:place]), 2))
    return np.int64(max(map(len, nx.find_cliques(graph))))


def min_fill_order(graph):
    graph, order = nx.Graph(graph), ()
    while graph:
        fills = {node: [pair for pair in combinations(graph[node], 2) if not graph.has_edge(*pair)] for node in graph}
        node = max(graph, key=lambda node: (-len(fills[node]), node))
        graph.add_edges_from(fills[node])
        graph.remove_node(node)
        order += (node,)
    return order

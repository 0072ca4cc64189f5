"""Recursive messages and broadcasting. The known mistakes are edits of this file."""

from itertools import combinations

import numpy as np


def along(vector, axis, rank):
    return vector.reshape([-1 if other == axis else 1 for other in range(rank)])


def sum_product(factors):
    size = {variable: n for scope, table in factors.values() for variable, n in zip(scope, table.shape)}
    around = {variable: [name for name in factors if variable in factors[name][0]] for variable in size}
    messages = {}

    def at_variable(variable, receiver):
        product = np.ones(size[variable])
        for name in around[variable]:
            if name != receiver:
                product = product * to_variable(name, variable)
        return product

    def at_factor(name, receiver):
        scope, product = factors[name]
        for axis, variable in enumerate(scope):
            if variable != receiver:
                messages[variable, name] = at_variable(variable, name)
                product = product * along(messages[variable, name], axis, len(scope))
        return product

    def to_variable(name, variable):
        if (name, variable) not in messages:
            others = tuple(axis for axis, other in enumerate(factors[name][0]) if other != variable)
            messages[name, variable] = at_factor(name, variable).sum(others)
        return messages[name, variable]

    beliefs = {variable: at_variable(variable, None) for variable in size}
    beliefs |= {name: at_factor(name, None) for name in factors}
    return messages, beliefs


def variable_elimination(factors, order):
    remaining, created, cliques = list(factors.values()), {}, {}
    for variable in order:
        involved = [(scope, table) for scope, table in remaining if variable in scope]
        clique = sorted({other for scope, _ in involved for other in scope})
        product = 1.0
        for scope, table in involved:
            missing = [axis for axis, other in enumerate(clique) if other not in scope]
            product = product * np.expand_dims(np.transpose(table, np.argsort(scope)), missing)
        new = tuple(other for other in clique if other != variable), product.sum(clique.index(variable))
        remaining = [(scope, table) for scope, table in remaining if variable not in scope]
        remaining.append(new)
        created[variable], cliques[variable] = new[1], clique
    return created, cliques


def remove(graph, node):
    for one, other in combinations(sorted(graph[node]), 2):
        graph[one].add(other)
        graph[other].add(one)
    for other in graph.pop(node):
        graph[other].discard(node)


def elimination_width(graph, order):
    graph, sizes = {node: set(neighbours) for node, neighbours in graph.items()}, []
    for node in order:
        sizes.append(len(graph[node]) + 1)
        remove(graph, node)
    return max(sizes)


def min_fill_order(graph):
    def fill(node):
        return sum(other not in graph[one] for one, other in combinations(graph[node], 2))

    graph, order = {node: set(neighbours) for node, neighbours in graph.items()}, []
    while graph:
        order.append(min(graph, key=fill))
        remove(graph, order[-1])
    return order

"""Sum-product and variable elimination, in NumPy (the handout's sections A.2 and A.3).

`factors` maps each factor's name to a pair (scope, table). The scope is a tuple of different variables' names, and the
table has one axis for each of them, in that order:

    {"f": (("A",), np.array([1., 2.])), "g": (("B", "A"), np.ones((3, 2)))}

`graph` is an undirected graph that maps every node to the set of its neighbours:

    {"A": {"B"}, "B": {"A"}, "C": set()}

What the checks rely on:
- Names are strings, and no factor has a variable's name. Variables may have different numbers of values, even just
  one, and a factor may have any number of variables from one up.
- Tables hold potentials, not their logarithms. They may hold zeros. Normalise nothing.
- There may be dozens of variables, so the joint table is out of reach. A graph need not be connected.
- A function leaves its arguments unchanged, and may be called many times in one process.
- Arrays may be returned as lists, and sets as lists or tuples. Shapes are exact.
- You may add functions and helper modules under any name. Submit the helper modules too.
"""

# BEGIN SOLUTION
from string import ascii_letters

# END SOLUTION
import numpy as np

Factor = tuple[tuple[str, ...], np.ndarray]
Graph = dict[str, set[str]]


# BEGIN SOLUTION
def contract(factors: list[Factor], kept: tuple[str, ...]) -> np.ndarray:
    """Multiply the factors, and sum out every variable that is not kept. The result's axes are in the order kept."""
    letter = dict(zip(dict.fromkeys(variable for scope, _ in factors for variable in scope), ascii_letters))
    product, axes = np.ones(()), ""
    for scope, table in factors:  # one at a time, since einsum takes only so many operands
        own = "".join(letter[variable] for variable in scope)
        both = "".join(dict.fromkeys(axes + own))
        product, axes = np.einsum(f"{axes},{own}->{both}", product, table), both
    return np.einsum(f"{axes}->{''.join(letter[variable] for variable in kept)}", product)


def eliminate(graph: Graph, node: str) -> Graph:
    """The graph without the node, whose neighbours are now all joined to each other."""
    return {
        other: (neighbours | graph[node] if other in graph[node] else neighbours) - {node, other}
        for other, neighbours in graph.items()
        if other != node
    }


def fill_edges(graph: Graph, node: str) -> int:
    """How many edges eliminating the node would add."""
    return sum(len(graph[node] - graph[other]) - 1 for other in graph[node]) // 2


def treewidth(graph: Graph) -> int:
    """The least width of any order, minus one (question 4d). Exponential: for graphs of up to about 16 nodes.

    The graph that is left depends on which nodes are gone and not on their order, so orders share their work.
    """
    best = {frozenset(graph): (0, graph)}  # by the nodes that are left: the least width so far, and their graph
    for _ in graph:
        earlier, best = best, {}
        for left, (width, rest) in earlier.items():
            for node in left:
                wider = max(width, len(rest[node]) + 1)
                if left - {node} not in best or wider < best[left - {node}][0]:
                    best[left - {node}] = wider, eliminate(rest, node)
    return best[frozenset()][0] - 1


# END SOLUTION


def sum_product(factors: dict[str, Factor]) -> tuple[dict[tuple[str, str], np.ndarray], dict[str, np.ndarray]]:
    """Belief propagation on a factor graph without cycles, by the formulas of step 2 in section B.4.

    Returns:
        messages: for each edge of the factor graph, in both directions, (sender, receiver) -> a vector over the
            values of the edge's variable. A variable with no other factor sends ones.
        beliefs: for each variable a vector, and for each factor an array shaped like its table.
    """
    # BEGIN SOLUTION
    neighbours = {name: list(scope) for name, (scope, _) in factors.items()}
    own = dict(factors)  # a variable is treated as a factor of ones, so one formula serves both kinds of message
    for name, (scope, table) in factors.items():
        for variable, size in zip(scope, table.shape):
            neighbours.setdefault(variable, []).append(name)
            own[variable] = (variable,), np.ones(size)

    # Edges from a root outwards, in each component. Reversed, they run from the leaves to the root (2a).
    outwards: list[tuple[str, str]] = []
    seen: set[str] = set()
    for root in neighbours:
        frontier = [root] * (root not in seen)
        for node in frontier:
            seen.add(node)
            further = [other for other in neighbours[node] if other not in seen]
            outwards += [(node, other) for other in further]
            frontier += further

    messages: dict[tuple[str, str], np.ndarray] = {}

    def gathered(node: str, leaving_out: str | None) -> list[Factor]:
        others = [other for other in neighbours[node] if other != leaving_out]
        return [own[node], *(((other if node in factors else node,), messages[other, node]) for other in others)]

    for sender, receiver in [(child, parent) for parent, child in reversed(outwards)] + outwards:  # (2a), (2b)
        variable = receiver if sender in factors else sender
        messages[sender, receiver] = contract(gathered(sender, receiver), (variable,))
    return messages, {node: contract(gathered(node, None), own[node][0]) for node in neighbours}  # (2c)
    # END SOLUTION


def variable_elimination(
    factors: dict[str, Factor], order: list[str]
) -> tuple[dict[str, np.ndarray], dict[str, set[str]]]:
    """Sum out the variables in the given order, as in question 2. The graph may have cycles.

    Each step multiplies exactly those factors that hold the variable, sums it out, and puts the result in their place.
    The order may leave some variables out.

    Returns:
        created: for each eliminated variable, the new factor's table, with its variables in sorted() order. With no
            variable left, it is a scalar.
        cliques: for each eliminated variable, the set of variables in the product, itself included.
    """
    # BEGIN SOLUTION
    remaining = list(factors.values())
    created, cliques = {}, {}
    for variable in order:
        involved = [factor for factor in remaining if variable in factor[0]]
        cliques[variable] = {other for scope, _ in involved for other in scope}
        scope = tuple(sorted(cliques[variable] - {variable}))
        created[variable] = contract(involved, scope)
        remaining = [factor for factor in remaining if variable not in factor[0]] + [(scope, created[variable])]
    return created, cliques
    # END SOLUTION


def elimination_width(graph: Graph, order: list[str]) -> int:
    """The number of variables in the largest clique that eliminating all nodes in this order forms (question 4d).

    A clique includes the variable that is being eliminated, so the best order of a chain has width 2.
    """
    # BEGIN SOLUTION
    width = 0
    for node in order:
        width = max(width, len(graph[node]) + 1)
        graph = eliminate(graph, node)
    return width
    # END SOLUTION


def min_fill_order(graph: Graph) -> list[str]:
    """An order of all nodes, chosen greedily (question 3c).

    Each step eliminates a node that adds the fewest new edges between its remaining neighbours, and then adds those
    edges. Break ties as you like.
    """
    # BEGIN SOLUTION
    order = []
    while graph:
        order.append(min((fill_edges(graph, node), node) for node in graph)[1])
        graph = eliminate(graph, order[-1])
    return order
    # END SOLUTION

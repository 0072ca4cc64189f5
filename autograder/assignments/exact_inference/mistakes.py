"""Known mistakes in exact-inference, as edits of styles/textbook.py."""

from functools import partial

from autograder.authoring import Edit, Mistake

sum_product = partial(Edit, "sum_product")
elimination = partial(Edit, "variable_elimination")
width = partial(Edit, "elimination_width")
min_fill = partial(Edit, "min_fill_order")

MESSAGE, SUMMED = "at_factor(name, variable).sum(others)", "product.sum(clique.index(variable))"
RESULTS, JOINED = "return messages, beliefs", "combinations(sorted(graph[node]), 2)"
COPY = "{node: set(neighbours) for node, neighbours in graph.items()}"

MISTAKES = [
    Mistake(
        "maximum-for-sum",
        "a maximum stands in place of the sum. That finds the best assignment, not marginals.",
        sum_product(".sum(others)", ".max(others)"),
        elimination("product.sum", "product.max"),
    ),
    Mistake(
        "mean-for-sum",
        "variables are averaged out, and not summed out.",
        sum_product(".sum(others)", ".mean(others)"),
        elimination("product.sum", "product.mean"),
    ),
    Mistake(
        "normalised",
        "messages, beliefs or factors are normalised. Question 5 and the docstrings ask for them unnormalised.",
        sum_product(MESSAGE, f"{MESSAGE} / {MESSAGE}.sum()"),
        sum_product(
            RESULTS, "return [{key: x / x.sum() for key, x in result.items()} for result in (messages, beliefs)]"
        ),
        sum_product(RESULTS, "return messages, {node: belief / belief.sum() for node, belief in beliefs.items()}"),
        elimination(SUMMED, f"{SUMMED} / product.sum()"),
    ),
    Mistake(
        "messages-added",
        "messages or factors are added. Potentials multiply; only their logarithms add.",
        sum_product("product * to_variable", "product + to_variable"),
        sum_product("product * along", "product + along"),
        elimination("product = 1.0", "product = 0.0", "product * np", "product + np"),
    ),
    Mistake(
        "last-message-only",
        "each incoming message or factor replaces the product so far, and does not multiply it.",
        sum_product("product * to_variable", "to_variable"),
        elimination("product * np", "np.ones_like(product) * np"),
    ),
    Mistake(
        "own-message-sent-back",
        "a variable's message to a factor includes that factor's own. See the excluded neighbour in step 2a.",
        sum_product(
            RESULTS,
            "return {edge: beliefs[edge[0]] if edge[0] in size else m for edge, m in messages.items()}, beliefs",
        ),
    ),
    Mistake(
        "keys-reversed",
        "the messages are stored under (receiver, sender). The keys are (sender, receiver).",
        sum_product(RESULTS, "return {edge[::-1]: message for edge, message in messages.items()}, beliefs"),
    ),
    Mistake(
        "factor-messages-only",
        "only the messages from factors to variables are returned. Each edge has one in both directions.",
        sum_product(RESULTS, "return {edge: m for edge, m in messages.items() if edge[0] in factors}, beliefs"),
    ),
    Mistake(
        "factor-belief-without-messages",
        "a factor's belief is just its table. It is the table times the incoming messages. See step 2c.",
        sum_product(RESULTS, "return messages, beliefs | {name: table for name, (_, table) in factors.items()}"),
    ),
    Mistake(
        "new-factor-dropped",
        "a step's new factor is not put back among the others, so later steps do not see it. See question 2.",
        elimination("remaining.append(new)", "remaining += [((v,), np.ones(n)) for v, n in zip(new[0], new[1].shape)]"),
    ),
    Mistake(
        "old-factors-kept",
        "the factors that a step multiplies stay in the pool, and are used again. The new factor replaces them.",
        elimination(" if variable not in scope]", "]"),
    ),
    Mistake(
        "axes-not-sorted",
        "a table's axes are taken to be in sorted order. They follow its scope, which need not be sorted.",
        elimination(
            "np.transpose(table, np.argsort(scope))", "np.reshape(table, np.transpose(table, np.argsort(scope)).shape)"
        ),
    ),
    Mistake(
        "clique-without-its-variable",
        "the eliminated variable is left out of its clique. It counts: the treewidth is the width minus one. See "
        "question 4d.",
        elimination("new[1], clique", "new[1], new[0]"),
        width(" + 1)", ")"),
    ),
    Mistake(
        "no-fill-edges",
        "a node is removed without joining its neighbours. The new factor holds them all, so they become a clique.",
        width(JOINED, "()"),
        min_fill(JOINED, "()"),
    ),
    Mistake(
        "eliminated-nodes-counted",
        "eliminated nodes still count as neighbours.",
        width("graph.pop(node)", "()"),
    ),
    Mistake(
        "min-degree",
        "the node with the fewest neighbours goes first. Min-fill counts the new edges between them.",
        min_fill("key=fill", "key=lambda node: len(graph[node])"),
    ),
    Mistake(
        "fill-counted-once",
        "the nodes are sorted by their fill in the original graph. Each elimination changes it.",
        min_fill("while graph:", "for _ in [order.extend(sorted(graph, key=fill))] * 0:"),
    ),
    Mistake(
        "inputs-overwritten",
        None,
        width(COPY, "dict(graph)"),
        min_fill(COPY, "graph"),
    ),
]

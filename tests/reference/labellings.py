"""The oracle: every labelling of a pairwise model, scored one at a time. It passes no messages."""

import math
from itertools import product

import torch
from hypothesis import settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)


def all_scores(unary, edges):
    """{labelling: score} for each possible labelling. An edge is (first node, second node, table [first, second])."""
    scores = {}
    for labels in product(range(unary.shape[1]), repeat=len(unary)):
        terms = [unary[node, label] for node, label in enumerate(labels)]
        terms += [table[labels[first], labels[second]] for first, second, table in edges]
        score = torch.stack(terms).sum()
        if score > -math.inf:
            scores[labels] = score
    return scores


def log_total(scores, fixed=None):
    """The log of the summed weight of the labellings that agree with `fixed`, a {node: label}."""
    kept = [score for labels, score in scores.items() if all(labels[n] == y for n, y in (fixed or {}).items())]
    return torch.stack(kept).logsumexp(0) if kept else torch.tensor(-math.inf, dtype=torch.float64)


@st.composite
def potentials(draw, *shape):
    """float64 values that float32 holds exactly: tied, ordinary or widely spread, and sometimes forbidden."""
    generator = torch.Generator().manual_seed(draw(st.integers(0, 2**16)))
    values = torch.randn(shape, generator=generator) * draw(st.sampled_from([1, 1, 25, 1e4]))
    values = values.round() if draw(st.booleans()) else values
    forbidden = torch.rand(shape, generator=generator) < draw(st.sampled_from([0, 0, 0.3]))
    return (values + draw(st.sampled_from([0, 700, -700]))).masked_fill(forbidden, -math.inf).double()


def assert_same_gradients(actual, expected, actual_inputs, expected_inputs, tolerance):
    """Compare under a random upstream gradient, over the entries that are not -inf."""
    possible = expected.isfinite()
    if not possible.any():
        return
    upstream = torch.randn(int(possible.sum()), generator=torch.Generator().manual_seed(0))
    gradients = [
        torch.autograd.grad((output[possible] * upstream).sum(), inputs, retain_graph=True, materialize_grads=True)
        for output, inputs in ((actual, actual_inputs), (expected, expected_inputs))
    ]
    torch.testing.assert_close(*gradients, rtol=tolerance, atol=tolerance, check_dtype=False)

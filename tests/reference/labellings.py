"""The oracle: every labelling of a pairwise model, scored term by term. It passes no messages.

The plain references are held to it, and the fast ones to the plain.
"""

import math
from itertools import product

import torch
from hypothesis import settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
NEARLY_FORBIDDEN = -1e12


def all_scores(unary, edges):
    """Every labelling [K, N], and its score [K]. An edge is (first node, second node, table [first, second])."""
    nodes, tags = unary.shape
    labellings = torch.tensor(list(product(range(tags), repeat=nodes)))
    terms = [unary[node, labellings[:, node]] for node in range(nodes)]
    terms += [table[labellings[:, first], labellings[:, second]] for first, second, table in edges]
    return labellings, sum(terms)


def log_total(labellings, scores, fixed):
    """The log of the summed weight of the labellings that agree with `fixed`, a {node: label}."""
    agrees = (labellings[:, list(fixed)] == torch.tensor(list(fixed.values()))).all(1)
    return scores[agrees].logsumexp(0)


@st.composite
def potentials(draw, *shape, forbidding):
    """float64 values that float32 holds exactly: tied, ordinary or widely spread, and perhaps some -inf."""
    generator = torch.Generator().manual_seed(draw(st.integers(0, 2**16)))
    values = torch.randn(shape, generator=generator) * draw(st.sampled_from([1, 1, 25, 1e4]))
    if draw(st.booleans()):
        values = values.round()
    values += draw(st.sampled_from([0, 700, -700]))
    if forbidding and draw(st.booleans()):
        values[torch.rand(shape, generator=generator) < 0.3] = -math.inf
    return values.double()


def finite(potentials):
    """For the plain references, whose gradients do not survive -inf. In float64 this changes no possible result."""
    return potentials.clamp(min=NEARLY_FORBIDDEN)


def with_infinities(result):
    """A result of `finite` potentials, with -inf wherever it needed a forbidden one."""
    return result.masked_fill(result < NEARLY_FORBIDDEN / 2, -math.inf)


def copies(tensors, dtype=torch.float64):
    return [tensor.detach().to(dtype, copy=True).requires_grad_() for tensor in tensors]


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

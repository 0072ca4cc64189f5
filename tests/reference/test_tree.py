import math
from itertools import product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from labellings import all_scores, assert_same_gradients, copies, finite, log_total, potentials, seeded, with_infinities
from torch.testing import assert_close

from autograder.engine.locations import FAST_REFERENCE, REFERENCE
from autograder.engine.modules import imported

FILES = ["baseline_template.py", "lstm_crf_template.py"]
with imported(REFERENCE / "tree-crf", FILES) as modules:
    plain_baseline, plain = (modules[file] for file in FILES)
with imported(FAST_REFERENCE / "tree-crf", FILES) as modules:
    fast_baseline, fast = (modules[file] for file in FILES)
with imported(FAST_REFERENCE / "chain-crf", ["bilstm_crf.py"]) as modules:
    fast_chain = modules["bilstm_crf.py"]

TOLERANCES = {torch.float32: 1e-5, torch.float64: 1e-9}
PARSES = [[-1], [1, -1], [2, 2, -1], [1, 5, 4, 4, 5, -1], [1, 2, 6, 5, 5, 6, 7, -1]]

either_crf = pytest.mark.parametrize("crf", [plain, fast], ids=["plain", "fast"])


@st.composite
def trees(draw, max_nodes, forbidding):
    """Parents, potentials and labels. Any number of children, in any order that puts a child before its parent."""
    nodes, tags = draw(st.integers(1, max_nodes)), draw(st.integers(1, 3))
    parents = [draw(st.integers(node + 1, nodes - 1)) for node in range(nodes - 1)] + [-1]
    unary = draw(potentials(nodes, tags, forbidding=forbidding))
    pairwise = draw(potentials(nodes - 1, tags, tags, forbidding=forbidding)).mT
    labels = [draw(st.integers(0, tags - 1)) for _ in parents]
    return parents, [unary, pairwise], torch.tensor(labels)


def enumerated(parents, unary, pairwise):
    return all_scores(unary, [(parent, child, pairwise[child]) for child, parent in enumerate(parents[:-1])])


def score_of(labels, labellings, scores):
    return scores[labellings.tolist().index(labels.tolist())]


def flat(tensors):
    return torch.cat([tensor.flatten() for tensor in tensors])


@seeded
@given(trees(max_nodes=5, forbidding=False))
def test_plain_matches_enumeration(tree):
    parents, tensors, labels = tree
    inputs = copies(tensors)
    labellings, scores = enumerated(parents, *inputs)
    tags = range(inputs[0].shape[1])
    fixings = [{node: tag} for node in range(len(parents)) for tag in tags]
    for child, parent in enumerate(parents[:-1]):
        fixings += [{parent: above, child: below} for above, below in product(tags, tags)]
    score = score_of(labels, labellings, scores)
    expected = flat([*(log_total(labellings, scores, fixed) for fixed in fixings), score, scores.logsumexp(0) - score])

    beliefs = plain.belief_propagation(parents, *inputs)
    assert [belief.shape for belief in beliefs] == [tensor.shape for tensor in inputs]
    nll = plain.negative_log_likelihood(parents, *inputs, labels)
    actual = flat([*beliefs, plain.log_score(parents, *inputs, labels), nll])
    assert_close(actual, expected, rtol=1e-12, atol=1e-9)
    assert_same_gradients(actual, expected, inputs, inputs, 1e-9)


def assert_fast_matches_plain(parents, tensors, labels, dtype):
    """The plain reference computes in float64, whatever the fast one is given."""
    ours, theirs = copies(tensors, dtype), copies(map(finite, tensors))
    tolerance = TOLERANCES[dtype]

    beliefs = fast.belief_propagation(parents, *ours)
    assert [(belief.shape, belief.dtype) for belief in beliefs] == [(tensor.shape, dtype) for tensor in ours]
    actual, expected = flat(beliefs), with_infinities(flat(plain.belief_propagation(parents, *theirs)))
    assert_close(actual.double(), expected, rtol=tolerance, atol=tolerance)
    assert_same_gradients(actual, expected, ours, theirs, tolerance)

    largest = flat(tensors).nan_to_num(neginf=0).abs().max().item()  # the score is a sum in the inputs' dtype
    score = fast.log_score(parents, *ours, labels)
    expected = with_infinities(plain.log_score(parents, *theirs, labels))
    assert_close(score.double(), expected, rtol=tolerance, atol=tolerance * largest)
    assert_same_gradients(score, expected, ours, theirs, tolerance)

    if beliefs[0].isfinite().any():  # Z > 0
        nll = fast.negative_log_likelihood(parents, *ours, labels)
        assert nll.dtype == dtype
        if score.isfinite():
            expected = plain.negative_log_likelihood(parents, *theirs, labels)
            assert_close(nll.double(), expected, rtol=tolerance, atol=tolerance * max(1, largest))
            assert_same_gradients(nll, expected, ours, theirs, tolerance)
        else:
            assert nll == math.inf
    assert all(torch.equal(after.double(), before) for after, before in zip(ours, tensors))


@pytest.mark.parametrize("dtype", TOLERANCES)
@seeded
@given(trees(max_nodes=7, forbidding=True))
def test_fast_matches_plain(dtype, tree):
    assert_fast_matches_plain(*tree, dtype)


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("gap", [1, 30, 52, 63, 90, 100, 110, 800, 1e4])
def test_fast_matches_plain_on_both_sides_of_underflow(dtype, gap):
    """The root wants the tag 0 and the leaves 1, and a change of tag costs `gap`. So Z is made of tiny terms."""
    torch.manual_seed(0)
    parents = [1, 3, 3, -1]
    unary = torch.randn(4, 2) - gap * torch.tensor([[1, 0], [0, 0], [1, 0], [0, 2]])
    pairwise = torch.randn(3, 2, 2) - gap * (1 - torch.eye(2))
    assert_fast_matches_plain(parents, [unary.double(), pairwise.double()], torch.tensor([1, 0, 0, 0]), dtype)
    took_the_shortcut = fast.RescaledLogPartition.apply(parents, unary, pairwise).isfinite()
    assert took_the_shortcut == (gap < -math.log(fast.MIN_TOTAL))


@pytest.mark.parametrize("forbidden", [(0, 0, 1), (1, 0), (2, slice(None), 1)], ids=["entry", "row", "column"])
def test_fast_matches_plain_with_a_forbidden_part_of_a_factor(forbidden):
    torch.manual_seed(0)
    unary, pairwise = torch.randn(4, 3).double(), torch.randn(3, 3, 3).double()
    pairwise[forbidden] = -math.inf
    assert_fast_matches_plain([1, 3, 3, -1], [unary, pairwise], torch.full((4,), 2), torch.float32)


@either_crf
def test_figure_a3(crf):
    parents = [4, 3, 3, 4, -1]  # A, B, C, D, E
    unary = torch.tensor([[1, 2], [2, 1], [1, 1], [1, 1], [1, 2]]).log()
    child_first = torch.tensor([[[1, 1], [1, 1]], [[1, 2], [1, 1]], [[1, 1], [1, 3]], [[1, 1], [2, 1]]]).log()
    variables, factors = crf.belief_propagation(parents, unary, child_first.mT)
    assert variables[:2].exp().round().tolist() == [[98, 196], [228, 66]]
    assert factors[1].T.exp().round().tolist() == [[36, 192], [18, 48]]
    assert variables.exp().sum(1).round().tolist() == [294] * 5


def test_a_fast_tree_of_depth_10000_agrees_with_the_chain():
    torch.manual_seed(0)
    unary, transitions = torch.randn(10_000, 3, requires_grad=True), torch.randn(3, 3, requires_grad=True)
    transitions.data[0, 1] = -math.inf
    tree = [*range(1, 10_000), -1], unary, transitions.T.expand(9_999, 3, 3)
    chain = fast_chain.Chain(unary[:, None], transitions, torch.zeros(3), torch.zeros(3))
    labels = torch.full((10_000,), 2)
    log_z = chain.log_partition()[0]
    beliefs, _ = fast.belief_propagation(*tree)
    assert_close(beliefs.logsumexp(1), log_z.expand(10_000))
    actual, expected = fast.negative_log_likelihood(*tree, labels), log_z - chain.log_score(labels[:, None])[0]
    assert_close(actual, expected)
    assert_same_gradients(actual, expected, [unary, transitions], [unary, transitions], 1e-4)


def test_a_fast_root_with_10000_children_matches_the_closed_form():
    torch.manual_seed(0)
    inputs = unary, pairwise = copies([1e4 * torch.randn(10_001, 2), torch.randn(10_000, 2, 2)])
    tree = [10_000] * 10_000 + [-1], unary, pairwise
    variables, _ = fast.belief_propagation(*tree)
    root = unary[-1] + (pairwise + unary[:-1, None]).logsumexp(2).sum(0)
    assert_close(variables[-1], root, rtol=1e-13, atol=0)
    assert_close(variables.logsumexp(1), root.logsumexp(0).expand(10_001), rtol=1e-13, atol=0)
    assert_same_gradients(variables[-1], root, inputs, inputs, 1e-9)

    nll = fast.negative_log_likelihood(*tree, torch.zeros(10_001, dtype=torch.long))
    expected = root.logsumexp(0) - unary[:, 0].sum() - pairwise[:, 0, 0].sum()
    assert_close(nll, expected, rtol=1e-13, atol=0)
    assert_same_gradients(nll, expected, inputs, inputs, 1e-6)


def encoded_by_recursion(encoder, words, parents):
    leaf_states, hidden = iter(encoder.lstm(encoder.embedding(words))[0]), {}

    def visit(node):
        below = [visit(child) for child, parent in enumerate(parents) if parent == node]
        hidden[node] = encoder.combine(torch.cat([below[0], below[-1]])) if below else next(leaf_states)
        return hidden[node]

    visit(len(parents) - 1)
    return torch.stack([hidden[node] for node in range(len(parents))])


def sentence_for(parents):
    torch.manual_seed(0)
    return torch.randint(5, (len(set(range(len(parents))) - set(parents)),)), torch.randint(2, (len(parents),))


@either_crf
@pytest.mark.parametrize("parents", PARSES)
def test_the_crfs_loss_and_gradients_match_the_layers_applied_one_by_one(crf, parents):
    words, labels = sentence_for(parents)
    model = crf.LSTM_CRF(5, 2, 3, 4).double()
    hidden = encoded_by_recursion(model.encoder, words, parents)
    pairwise = [model.pairwise_layer(torch.cat([hidden[p], hidden[c]])).view(2, 2) for c, p in enumerate(parents[:-1])]
    labellings, scores = enumerated(parents, model.unary_layer(hidden), pairwise)
    actual, expected = model.loss(words, parents, labels), scores.logsumexp(0) - score_of(labels, labellings, scores)
    assert_close(actual, expected)
    assert_same_gradients(actual, expected, list(model.parameters()), list(model.parameters()), 1e-10)


@pytest.mark.parametrize("baseline", [plain_baseline, fast_baseline], ids=["plain", "fast"])
@pytest.mark.parametrize("parents", PARSES)
def test_the_baselines_loss_is_the_mean_cross_entropy(baseline, parents):
    words, labels = sentence_for(parents)
    model = baseline.Baseline(5, 2, 3, 4).double()
    log_probabilities = model.output(encoded_by_recursion(model.encoder, words, parents)).log_softmax(1)
    actual, expected = model.loss(words, parents, labels), -log_probabilities[range(len(parents)), labels].mean()
    assert_close(actual, expected)
    assert_same_gradients(actual, expected, list(model.parameters()), list(model.parameters()), 1e-10)


@either_crf
def test_accuracy_counts_nodes_and_leaves(crf):
    beliefs = torch.eye(2)[[0, 0, 1, 1, 0, 0]]
    labels = torch.tensor([0, 1, 1, 0, 1, 0])
    assert crf.accuracy([1, 5, 4, 4, 5, -1], beliefs, labels) == pytest.approx((3 / 6, 2 / 3))

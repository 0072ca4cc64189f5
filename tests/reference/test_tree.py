import math
from importlib import import_module
from itertools import product

import pytest
import torch
from autograder.experiments.model_files import importable
from hypothesis import assume, given
from hypothesis import strategies as st
from labellings import all_scores, assert_same_gradients, log_total, potentials, seeded
from torch.testing import assert_close

from autograder.engine.locations import REFERENCE

with importable(REFERENCE / "tree-crf", "baseline_template", "lstm_crf_template"):
    baseline, crf = import_module("baseline_template"), import_module("lstm_crf_template")
with importable(REFERENCE / "chain-crf", "bilstm_crf"):
    bilstm_crf = import_module("bilstm_crf")

TOLERANCES = {torch.float32: 1e-5, torch.float64: 1e-9}
PARSES = [[-1], [1, -1], [2, 2, -1], [1, 5, 4, 4, 5, -1], [1, 2, 6, 5, 5, 6, 7, -1]]


@st.composite
def trees(draw):
    """Any number of children, in any order that puts a child before its parent."""
    nodes, tags = draw(st.integers(1, 5)), draw(st.integers(1, 3))
    parents = [draw(st.integers(node + 1, nodes - 1)) for node in range(nodes - 1)] + [-1]
    unary, pairwise = draw(potentials(nodes, tags)), draw(potentials(nodes - 1, tags, tags)).mT
    return parents, unary.requires_grad_(), pairwise.requires_grad_()


def enumerated(parents, unary, pairwise):
    return all_scores(unary, [(parent, child, pairwise[child]) for child, parent in enumerate(parents[:-1])])


@pytest.mark.parametrize("dtype", TOLERANCES)
@seeded
@given(trees())
def test_beliefs_and_their_gradients_match_enumeration(dtype, tree):
    parents, *tensors = tree
    inputs = [tensor.detach().to(dtype).requires_grad_() for tensor in tensors]
    scores, tags = enumerated(*tree), range(inputs[0].shape[1])
    fixings = [{node: tag} for node in range(len(parents)) for tag in tags]
    fixings += [{p: a, c: b} for c, p in enumerate(parents[:-1]) for a, b in product(tags, tags)]
    expected = torch.stack([log_total(scores, fixed) for fixed in fixings])

    beliefs = crf.belief_propagation(parents, *inputs)
    assert [(belief.shape, belief.dtype) for belief in beliefs] == [(tensor.shape, dtype) for tensor in inputs]
    actual = torch.cat([belief.flatten() for belief in beliefs])
    assert_close(actual.double(), expected, rtol=TOLERANCES[dtype], atol=TOLERANCES[dtype])
    assert_same_gradients(actual, expected, inputs, tensors, TOLERANCES[dtype])
    assert all(torch.equal(after.double(), before) for after, before in zip(inputs, tensors))


@seeded
@given(trees(), st.data())
def test_the_nll_matches_enumeration_and_its_gradient_is_marginal_minus_indicator(tree, data):
    parents, unary, pairwise = tree
    scores = enumerated(*tree)
    assume(scores)
    labelling = data.draw(st.sampled_from(list(scores)))
    labels, log_z = torch.tensor(labelling), log_total(scores)
    assert_close(crf.log_score(*tree, labels), scores[labelling])
    nll = crf.negative_log_likelihood(*tree, labels)
    assert_close(nll, log_z - scores[labelling])

    variables, factors = crf.belief_propagation(*tree)
    assert_close(torch.cat([variables.logsumexp(1), factors.logsumexp((1, 2))]), log_z.expand(2 * len(parents) - 1))
    chosen = torch.eye(unary.shape[1])[labels]
    chosen_pairs = chosen[parents[:-1], :, None] * chosen[:-1, None, :]
    expected = (variables - log_z).exp() - chosen, (factors - log_z).exp() - chosen_pairs
    assert_close(torch.autograd.grad(nll, (unary, pairwise), materialize_grads=True), expected)


def test_figure_a3():
    parents = [4, 3, 3, 4, -1]  # A, B, C, D, E
    unary = torch.tensor([[1, 2], [2, 1], [1, 1], [1, 1], [1, 2]]).log()
    child_first = torch.tensor([[[1, 1], [1, 1]], [[1, 2], [1, 1]], [[1, 1], [1, 3]], [[1, 1], [2, 1]]]).log()
    variables, factors = crf.belief_propagation(parents, unary, child_first.mT)
    assert variables[:2].exp().round().tolist() == [[98, 196], [228, 66]]
    assert factors[1].T.exp().round().tolist() == [[36, 192], [18, 48]]
    assert variables.exp().sum(1).round().tolist() == [294] * 5


def test_a_tree_of_depth_10000_agrees_with_the_chain():
    torch.manual_seed(0)
    unary, transitions = torch.randn(10_000, 3, requires_grad=True), torch.randn(3, 3, requires_grad=True)
    transitions.data[0, 1] = -math.inf
    tree = [*range(1, 10_000), -1], unary, transitions.T.expand(9_999, 3, 3)
    chain = bilstm_crf.Chain(unary[:, None], transitions, torch.zeros(3), torch.zeros(3))
    labels = torch.full((10_000,), 2)
    actual = crf.negative_log_likelihood(*tree, labels)[None]
    expected = chain.log_partition() - chain.log_score(labels[:, None])
    assert_close(actual, expected)
    assert_same_gradients(actual, expected, [unary, transitions], [unary, transitions], 1e-4)


def test_a_root_with_10000_children_matches_the_closed_form():
    torch.manual_seed(0)
    unary, pairwise = 1e4 * torch.randn(10_001, 2).double(), torch.randn(10_000, 2, 2).double()
    variables, _ = crf.belief_propagation([10_000] * 10_000 + [-1], unary, pairwise)
    root = unary[-1] + (pairwise + unary[:-1, None]).logsumexp(2).sum(0)
    assert_close(variables[-1], root, rtol=1e-13, atol=0)
    assert_close(variables.logsumexp(1), root.logsumexp(0).expand(10_001), rtol=1e-13, atol=0)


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


@pytest.mark.parametrize("parents", PARSES)
def test_the_crfs_loss_and_gradients_match_the_layers_applied_one_by_one(parents):
    words, labels = sentence_for(parents)
    model = crf.LSTM_CRF(5, 2, 3, 4).double()
    hidden = encoded_by_recursion(model.encoder, words, parents)
    pairwise = [model.pairwise_layer(torch.cat([hidden[p], hidden[c]])).view(2, 2) for c, p in enumerate(parents[:-1])]
    scores = enumerated(parents, model.unary_layer(hidden), pairwise)
    actual, expected = model.loss(words, parents, labels), log_total(scores) - scores[tuple(labels.tolist())]
    assert_close(actual, expected)
    assert_same_gradients(actual, expected, list(model.parameters()), list(model.parameters()), 1e-10)


@pytest.mark.parametrize("parents", PARSES)
def test_the_baselines_loss_is_the_mean_cross_entropy(parents):
    words, labels = sentence_for(parents)
    model = baseline.Baseline(5, 2, 3, 4)
    log_probabilities = model.output(encoded_by_recursion(model.encoder, words, parents)).log_softmax(1)
    assert_close(model.loss(words, parents, labels), -log_probabilities[range(len(parents)), labels].mean())


def test_accuracy_counts_nodes_and_leaves():
    beliefs = torch.eye(2)[[0, 0, 1, 1, 0, 0]]
    assert crf.accuracy([1, 5, 4, 4, 5, -1], beliefs, torch.tensor([0, 1, 1, 0, 1, 0])) == (3 / 6, 2 / 3)

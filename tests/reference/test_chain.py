import math
from importlib import import_module

import pytest
import torch
import torchcrf
from autograder.experiments.model_files import importable
from hypothesis import given
from hypothesis import strategies as st
from labellings import all_scores, assert_same_gradients, log_total, potentials, seeded
from torch.testing import assert_close

from autograder.engine.locations import REFERENCE

with importable(REFERENCE / "chain-crf", "bilstm_crf"):
    bilstm_crf = import_module("bilstm_crf")

pytestmark = pytest.mark.filterwarnings("ignore:where received a uint8")  # inside pytorch-crf

TOLERANCES = {torch.float32: 3e-6, torch.float64: 1e-9}


@st.composite
def chains(draw):
    length, batch_size, states = draw(st.integers(1, 4)), draw(st.integers(1, 2)), draw(st.integers(1, 3))
    shapes = (length, batch_size, states), (states, states), (states,), (states,)
    return [draw(potentials(*shape)).requires_grad_() for shape in shapes]


def enumerated(unary, pairwise, start, stop):
    """For each sequence of the batch, the score of every path."""
    ends = torch.zeros_like(unary[:, 0])
    ends = ends.index_add(0, torch.tensor([0, len(unary) - 1]), torch.stack([start, stop]))
    edges = [(t - 1, t, pairwise) for t in range(1, len(unary))]
    return [all_scores(sequence + ends, edges) for sequence in unary.unbind(1)]


def chain_of(tensors, dtype):
    return bilstm_crf.Chain(*(tensor.detach().to(dtype).requires_grad_() for tensor in tensors))


@pytest.mark.parametrize("dtype", TOLERANCES)
@seeded
@given(chains())
def test_log_partition_and_its_gradient_match_enumeration(dtype, tensors):
    chain = chain_of(tensors, dtype)
    actual, expected = chain.log_partition(), torch.stack([log_total(scores) for scores in enumerated(*tensors)])
    assert actual.dtype == dtype
    assert_close(actual.double(), expected, rtol=TOLERANCES[dtype], atol=1e-9)
    assert_same_gradients(actual, expected, chain, tensors, TOLERANCES[dtype])
    assert all(torch.equal(after.double(), before) for after, before in zip(chain, tensors))


@seeded
@given(chains())
def test_viterbi_finds_a_best_path_and_log_score_scores_it(tensors):
    chain = chain_of(tensors, torch.float64)
    max_scores, paths = chain.viterbi_decode()
    for scores, max_score, path, score in zip(enumerated(*tensors), max_scores, paths.T, chain.log_score(paths)):
        best = pytest.approx(max((value.item() for value in scores.values()), default=-math.inf), abs=1e-8)
        assert [max_score.item(), score.item()] == [best, best]
        assert not scores or scores[tuple(path.tolist())].item() == best


def peer_of(pairwise, start, stop):
    peer = torchcrf.CRF(len(start)).double()
    peer.load_state_dict({"transitions": pairwise, "start_transitions": start, "end_transitions": stop})
    return peer


# Plain and chunked recursions, with whole and partial last chunks, and both ways of following pointers.
@pytest.mark.parametrize("shape", [(47, 2, 3), (48, 1, 1), (51, 2, 3), (203, 3, 5), (70, 2, 20), (9, 3, 40)])
@pytest.mark.parametrize(("unary_scale", "pairwise_span"), [(1, 4), (1e4, 4), (60, 99), (1e4, 1e4)])
def test_longer_chains_match_pytorch_crf(shape, unary_scale, pairwise_span):
    torch.manual_seed(0)
    length, batch_size, states = shape
    unary = (unary_scale * torch.randn(states, batch_size, length).double()).permute(2, 1, 0).requires_grad_()
    pairwise = pairwise_span * torch.rand(states, states).round().double() + torch.rand(states, states)
    peer = peer_of(pairwise, torch.randn(states), torch.randn(states))
    chain = bilstm_crf.Chain(unary, peer.transitions, peer.start_transitions, peer.end_transitions)
    labels = torch.randint(states, (length, batch_size))

    actual, expected = chain.log_score(labels) - chain.log_partition(), peer(unary, labels, reduction="none")
    assert_close(actual, expected)
    assert_same_gradients(actual, expected, chain, chain, 1e-6)
    max_scores, paths = chain.viterbi_decode()
    assert_close(chain.log_score(paths), max_scores)
    assert_close(chain.log_score(torch.tensor(peer.decode(unary)).T), max_scores)


@pytest.mark.parametrize("scale", [1, 10, 30, 100, 300, 1e4])
@pytest.mark.parametrize("shape", [(6, 1, 3), (60, 1, 3), (60, 2, 8)])
def test_forbidden_transitions_are_exact_on_both_sides_of_underflow(shape, scale):
    """Every state may repeat or advance by one. pytorch-crf needs a finite stand-in for -inf."""
    states = shape[2]
    allowed = torch.eye(states) + torch.eye(states).roll(1, 1) > 0
    for seed in range(5):
        torch.manual_seed(seed)
        unary = (scale * torch.randn(shape).double()).requires_grad_()
        peer = peer_of(torch.randn(states, states).where(allowed, -1e9), torch.randn(states), torch.randn(states))
        inputs = [unary, *peer.parameters()]
        pairwise = peer.transitions.where(allowed, -math.inf)
        actual = bilstm_crf.Chain(unary, pairwise, peer.start_transitions, peer.end_transitions).log_partition()
        expected = peer._compute_normalizer(unary, torch.ones(shape[:2], dtype=torch.bool))
        assert_close(actual, expected, rtol=1e-12, atol=1e-10)
        assert_same_gradients(actual, expected, inputs, inputs, 1e-8)


@pytest.mark.parametrize("scale", [1, 1e4])
@pytest.mark.parametrize("forbid_switching", [False, True])
def test_length_10000_in_float32_matches_closed_forms(scale, forbid_switching):
    """With equal transitions the nodes are independent. With switching forbidden there are only M paths."""
    torch.manual_seed(0)
    unary = (scale * torch.randn(10_000, 1, 3)).requires_grad_()
    pairwise = torch.eye(3).log() if forbid_switching else torch.zeros(3, 3)
    chain = bilstm_crf.Chain(unary, pairwise, torch.zeros(3), torch.zeros(3))
    choices = unary.double().sum(0, keepdim=True) if forbid_switching else unary.double()

    actual, expected = chain.log_partition(), choices.logsumexp(2).sum(0)
    assert_close(actual, expected.float())
    assert_same_gradients(actual, expected, [unary], [unary], 1e-6)
    assert torch.equal(chain.viterbi_decode()[1], choices.argmax(2).expand(10_000, 1))


def test_the_models_methods_match_pytorch_crf():
    torch.manual_seed(0)
    model = bilstm_crf.BiLSTM_CRF(7, 4, 3, 5).double()
    words, labels = torch.randint(7, (6, 3)), torch.randint(4, (6, 3))
    peer = peer_of(model.pairwise_score, model.start_score, model.stop_score)
    unary = model.linear_transform(model.lstm_features(words))
    assert_close(model.neg_log_likelihood(words, labels), -peer(unary, labels, reduction="mean"))
    _, paths = model(words)
    assert paths.T.tolist() == peer.decode(unary)
    model.neg_log_likelihood(words, paths).backward()  # a decoded path is an ordinary tensor
    assert all(parameter.grad.any() for parameter in model.parameters())


def test_the_toy_problem_is_learnt(capsys):
    bilstm_crf.train_on_toy_problem()
    assert "Ada/B-Person joined/O Initech/B-Org Labs/I-Org in/O May/B-Time" in capsys.readouterr().out

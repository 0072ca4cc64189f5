import math

import pytest
import torch
import torchcrf
from hypothesis import given
from hypothesis import strategies as st
from labellings import all_scores, assert_same_gradients, copies, finite, potentials, seeded, with_infinities
from torch import nn
from torch.testing import assert_close

from autograder.engine.locations import FAST_REFERENCE, REFERENCE
from autograder.engine.modules import imported

with imported(REFERENCE / "chain-crf", ["bilstm_crf.py"]) as modules:
    plain = modules["bilstm_crf.py"]
with imported(FAST_REFERENCE / "chain-crf", ["bilstm_crf.py"]) as modules:
    fast = modules["bilstm_crf.py"]

pytestmark = pytest.mark.filterwarnings("ignore:where received a uint8")  # inside pytorch-crf

TOLERANCES = {torch.float32: 3e-6, torch.float64: 1e-9}


@st.composite
def chains(draw, forbidding):
    """Unary, pairwise, start and stop potentials."""
    length, batch_size, states = draw(st.integers(1, 4)), draw(st.integers(1, 2)), draw(st.integers(1, 3))
    shapes = (length, batch_size, states), (states, states), (states,), (states,)
    return [draw(potentials(*shape, forbidding=forbidding)) for shape in shapes]


def model_of(module, tensors, dtype=torch.float64):
    """A model whose features are the unary potentials themselves, and its copies of the four potentials."""
    unary, *scores = copies(tensors, dtype)
    model = module.BiLSTM_CRF(1, unary.shape[2], 1, 1)
    model.linear_transform = nn.Identity()
    model.pairwise_score, model.start_score, model.stop_score = map(nn.Parameter, scores)
    return model, [unary, model.pairwise_score, model.start_score, model.stop_score]


def enumerated(unary, pairwise, start, stop):
    """Every path [K, T], and its score [B, K] for each sequence."""
    edges = [(t - 1, t, pairwise) for t in range(1, len(unary))]
    rows = []
    for sequence in unary.unbind(1):
        paths, scores = all_scores(sequence, edges)
        rows.append(start[paths[:, 0]] + scores + stop[paths[:, -1]])
    return paths, torch.stack(rows)


@seeded
@given(chains(forbidding=False), st.data())
def test_plain_matches_enumeration(tensors, data):
    model, inputs = model_of(plain, tensors)
    unary = inputs[0]
    paths, scores = enumerated(*inputs)
    batch = range(len(scores))
    chosen = [data.draw(st.integers(0, len(paths) - 1)) for _ in batch]
    actual = torch.stack([model.log_partition(unary), model.log_score(unary, paths[chosen].T)])
    expected = torch.stack([scores.logsumexp(1), scores[batch, chosen]])
    assert_close(actual, expected, rtol=1e-12, atol=1e-9)
    assert_same_gradients(actual, expected, inputs, inputs, 1e-9)

    max_scores, best_paths = model.viterbi_decode(unary)
    decoded = [paths.tolist().index(path) for path in best_paths.T.tolist()]
    assert_close([max_scores, scores[batch, decoded]], [scores.amax(1)] * 2, rtol=1e-12, atol=1e-9)


def assert_fast_matches_plain(tensors, dtype=torch.float64, gradient_tolerance=None):
    """The plain reference computes in float64, whatever the fast one is given."""
    ours, our_inputs = model_of(fast, tensors, dtype)
    theirs, their_inputs = model_of(plain, map(finite, tensors))
    our_unary, their_unary = our_inputs[0], their_inputs[0]
    tolerance = TOLERANCES[dtype]
    gradient_tolerance = gradient_tolerance or tolerance

    actual, expected = ours.log_partition(our_unary), with_infinities(theirs.log_partition(their_unary))
    assert actual.dtype == dtype
    assert_close(actual.double(), expected, rtol=tolerance, atol=1e-9)
    assert_same_gradients(actual, expected, our_inputs, their_inputs, gradient_tolerance)

    with torch.no_grad():
        max_scores, paths = ours.viterbi_decode(our_unary)
        best = with_infinities(theirs.viterbi_decode(their_unary)[0])
    assert max_scores.dtype == dtype
    assert_close(max_scores.double(), best, rtol=tolerance, atol=1e-9)

    actual, expected = ours.log_score(our_unary, paths), with_infinities(theirs.log_score(their_unary, paths))
    assert_close(expected, best, rtol=1e-12, atol=1e-9)
    largest = max(tensor.nan_to_num(neginf=0).abs().max().item() for tensor in tensors)
    assert_close(actual.double(), expected, rtol=tolerance, atol=tolerance * largest)  # a sum in the inputs' dtype
    assert_same_gradients(actual, expected, our_inputs, their_inputs, gradient_tolerance)
    assert all(torch.equal(after.double(), before) for after, before in zip(our_inputs, tensors))


@pytest.mark.parametrize("dtype", TOLERANCES)
@seeded
@given(chains(forbidding=True))
def test_fast_matches_plain(dtype, tensors):
    assert_fast_matches_plain(tensors, dtype)


# Plain and chunked recursions, with whole and partial last chunks, and both ways of following pointers.
@pytest.mark.parametrize("shape", [(47, 2, 3), (48, 1, 1), (51, 2, 3), (203, 3, 5), (70, 2, 20), (9, 3, 40)])
@pytest.mark.parametrize(("unary_scale", "pairwise_span"), [(1, 4), (1e4, 4), (60, 99), (1e4, 1e4)])
def test_fast_matches_plain_on_longer_chains(shape, unary_scale, pairwise_span):
    torch.manual_seed(0)
    length, batch_size, states = shape
    unary = unary_scale * torch.randn(states, batch_size, length).permute(2, 1, 0)
    pairwise = pairwise_span * torch.rand(states, states).round() + torch.rand(states, states)
    tensors = [unary, pairwise, torch.randn(states), torch.randn(states)]
    assert_fast_matches_plain([tensor.double() for tensor in tensors], gradient_tolerance=1e-6)


@pytest.mark.parametrize("scale", [1, 10, 30, 100, 300, 1e4])
@pytest.mark.parametrize("shape", [(6, 1, 3), (60, 1, 3), (60, 2, 8)])
def test_fast_matches_plain_with_forbidden_transitions_on_both_sides_of_underflow(shape, scale):
    """Every state may repeat or advance by one."""
    states = shape[2]
    allowed = torch.eye(states) + torch.eye(states).roll(1, 1) > 0
    for seed in range(3):
        torch.manual_seed(seed)
        pairwise = torch.randn(states, states).where(allowed, -math.inf)
        tensors = [scale * torch.randn(shape), pairwise, torch.randn(states), torch.randn(states)]
        assert_fast_matches_plain([tensor.double() for tensor in tensors], gradient_tolerance=1e-8)


@pytest.mark.parametrize("scale", [1, 1e4])
@pytest.mark.parametrize("forbid_switching", [False, True])
def test_fast_at_length_10000_in_float32_matches_closed_forms(scale, forbid_switching):
    """With equal transitions the nodes are independent. With switching forbidden there are only M paths."""
    torch.manual_seed(0)
    unary = (scale * torch.randn(10_000, 1, 3)).requires_grad_()
    pairwise = torch.eye(3).log() if forbid_switching else torch.zeros(3, 3)
    chain = fast.Chain(unary, pairwise, torch.zeros(3), torch.zeros(3))
    choices = unary.double().sum(0, keepdim=True) if forbid_switching else unary.double()

    actual, expected = chain.log_partition(), choices.logsumexp(2).sum(0)
    assert_close(actual, expected.float())
    assert_same_gradients(actual, expected, [unary], [unary], 1e-6)
    assert torch.equal(chain.viterbi_decode()[1], choices.argmax(2).expand(10_000, 1))


@pytest.mark.parametrize("module", [plain, fast], ids=["plain", "fast"])
def test_the_whole_model_matches_pytorch_crf(module):
    torch.manual_seed(0)
    model = module.BiLSTM_CRF(7, 4, 3, 5).double()
    words, labels = torch.randint(7, (6, 3)), torch.randint(4, (6, 3))
    peer = torchcrf.CRF(4)
    peer.transitions = model.pairwise_score
    peer.start_transitions, peer.end_transitions = model.start_score, model.stop_score
    unary = model.linear_transform(model.lstm_features(words))
    actual, expected = model.neg_log_likelihood(words, labels), -peer(unary, labels, reduction="mean")
    assert_close(actual, expected)
    assert_same_gradients(actual, expected, list(model.parameters()), list(model.parameters()), 1e-10)
    _, paths = model(words)
    assert paths.T.tolist() == peer.decode(unary)
    model.neg_log_likelihood(words, paths).backward()  # a decoded path is an ordinary tensor


@pytest.mark.parametrize("module", [plain, fast], ids=["plain", "fast"])
def test_the_toy_problem_is_learnt(module, capsys):
    module.train_on_toy_problem()
    assert "Ada/B-Person joined/O Initech/B-Org Labs/I-Org in/O May/B-Time" in capsys.readouterr().out

import pytest
import torch
from torch import nn
from torch.testing import assert_close

from autograder.engine.locations import FAST_REFERENCE, REFERENCE
from autograder.engine.modules import imported
from autograder.experiments.trees import adam, training
from autograder.experiments.trees.models import LEARNERS, MODEL_FILES

# Word w is used at every multiple of PERIODS[w]: always, on both sides of falling asleep, and at the first step only.
PERIODS = [1, 7, 150, 199, 200, 201, 224, 226, 330, 700, 10_000]


@pytest.mark.parametrize(("fused", "sparse"), [(True, True), (False, False)])
def test_rows_that_sleep_have_dense_adams_weights_after_every_step(monkeypatch, fused, sparse):
    """In float64, so that the tolerance can be a millionth of one step. The smallest gradients are below epsilon."""
    monkeypatch.setattr(adam, "FUSED", fused)
    torch.manual_seed(0)
    scales = torch.tensor([1e3, 1, 1e-4, 1e-7, 1e-10], dtype=torch.float64)
    embedding = nn.Embedding(len(PERIODS) + 1, len(scales), dtype=torch.float64)  # the last word is never used
    dense = embedding.weight.detach().clone().requires_grad_()
    ours, theirs = adam.EmbeddingAdam(embedding), torch.optim.Adam([dense], lr=1e-4)
    for step in range(760):
        words = torch.tensor([0, *(word for word, period in enumerate(PERIODS) if step % period == 0)])
        upstream = scales * torch.randn(len(words), len(scales))
        embedding.zero_grad()
        theirs.zero_grad()
        rows = embedding(words) if sparse else embedding.weight[words]
        ((rows + dense[words]) * upstream).sum().backward()
        ours.step()
        theirs.step()
        assert (embedding.weight - dense).abs().max() < 1e-10, step
    assert sorted(ours.awake.tolist()) == list(range(len(PERIODS) - 1))


def test_a_gradient_of_none_counts_as_zero():
    embedding = nn.Embedding(2, 2)
    weight, expected = (embedding.weight.detach().clone().requires_grad_() for _ in range(2))
    optimizers = adam.EmbeddingAdam(embedding), adam.DenseAdam(weight), torch.optim.Adam([expected], lr=1e-4)
    for ours, theirs in [(torch.ones(2, 2), torch.ones(2, 2)), (None, torch.zeros(2, 2))]:
        embedding.weight.grad, weight.grad, expected.grad = ours, ours, theirs
        for optimizer in optimizers:
            optimizer.step()
    assert_close([embedding.weight, weight], [expected, expected], rtol=0, atol=1e-6)


@pytest.mark.parametrize("name", LEARNERS)
def test_the_fast_training_step_is_the_plain_reference_with_torchs_adam(name):
    torch.manual_seed(0)
    corpus = training.load_corpus(None, {}, seed=0, limit=8)
    with imported(FAST_REFERENCE / "tree-crf", MODEL_FILES):
        learner = LEARNERS[name](corpus.vocab_size, corpus.tag_size)
    with imported(REFERENCE / "tree-crf", MODEL_FILES):
        plain = LEARNERS[name](corpus.vocab_size, corpus.tag_size).build(corpus.vocab_size, corpus.tag_size)
    plain.load_state_dict(learner.model.state_dict())
    optimizer = torch.optim.Adam(plain.parameters(), lr=1e-4)
    for example in corpus.train:
        learner.step(example)
        optimizer.zero_grad()
        plain.loss(*example).backward()
        optimizer.step()
    assert_close(learner.model.state_dict(), plain.state_dict(), rtol=0, atol=1e-5)

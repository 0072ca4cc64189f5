"""LSTM-CRF on a parse tree. Messages live in preallocated tensors, one row per node."""

import torch
from baseline_template import Encoder
from torch import Tensor, nn


def belief_propagation(parents: list[int], unary: Tensor, pairwise: Tensor) -> tuple[Tensor, Tensor]:
    """Two passes of sum-product, all in log space."""
    num_nodes, num_tags = unary.size()
    msg_up = torch.zeros_like(unary)  # row k: from edge k to the parent of k
    msg_down = torch.zeros_like(unary)  # row k: from edge k to k
    below = unary.clone()  # row k: from k to edge k
    above = torch.zeros_like(unary)  # row k: from the parent of k to edge k

    # upward pass
    for k in range(num_nodes - 1):
        pa = parents[k]
        msg_up[k] = (pairwise[k] + below[k][None, :]).logsumexp(1)
        below[pa] += msg_up[k]

    # downward pass
    for k in range(num_nodes - 2, -1, -1):
        pa = parents[k]
        acc = unary[pa] + msg_down[pa]
        for other in range(pa):
            if parents[other] == pa and other != k:
                acc = acc + msg_up[other]
        above[k] = acc
        msg_down[k] = (pairwise[k] + acc[:, None]).logsumexp(0)

    variable_beliefs = below + msg_down
    factor_beliefs = pairwise + above[:-1, :, None] + below[:-1, None, :]
    return variable_beliefs, factor_beliefs


def log_score(parents: list[int], unary: Tensor, pairwise: Tensor, labels: Tensor) -> Tensor:
    """Add up the potentials of the true labels."""
    s = unary.new_zeros(())
    for k, pa in enumerate(parents):
        s += unary[k][labels[k]]
        if pa >= 0:
            s += pairwise[k][labels[pa]][labels[k]]
    return s


def negative_log_likelihood(parents: list[int], unary: Tensor, pairwise: Tensor, labels: Tensor) -> Tensor:
    """NLL of one tree."""
    vb, fb = belief_propagation(parents, unary, pairwise)
    logZ = vb[len(parents) - 1].logsumexp(0)
    nll = logZ - log_score(parents, unary, pairwise, labels)
    return nll


def accuracy(parents: list[int], variable_beliefs: Tensor, labels: Tensor) -> tuple[float, float]:
    """Node accuracy and leaf accuracy."""
    internal = set(parents)
    n_correct = n_leaf = n_leaf_correct = 0
    for k in range(len(parents)):
        ok = int(variable_beliefs[k].argmax()) == int(labels[k])
        if ok:
            n_correct += 1
        if k not in internal:
            n_leaf += 1
            if ok:
                n_leaf_correct += 1
    return n_correct / len(parents), n_leaf_correct / n_leaf


class LSTM_CRF(nn.Module):
    def __init__(self, vocab_size: int, tag_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.tag_size = tag_size
        self.encoder = Encoder(vocab_size, embedding_dim, hidden_dim)
        self.unary_layer = nn.Linear(hidden_dim, tag_size)
        self.pairwise_layer = nn.Linear(2 * hidden_dim, tag_size * tag_size)

    def potentials(self, hidden: Tensor, parents: list[int]) -> tuple[Tensor, Tensor]:
        """Linear layers on the hidden states."""
        num_edges = len(parents) - 1
        node_pot = self.unary_layer(hidden)
        edge_pot = hidden.new_zeros(num_edges, self.tag_size, self.tag_size)
        for e in range(num_edges):
            feat = torch.cat([hidden[parents[e]], hidden[e]], 0)
            edge_pot[e] = self.pairwise_layer(feat).view(self.tag_size, self.tag_size)
        return node_pot, edge_pot

    def loss(self, words: Tensor, parents: list[int], labels: Tensor) -> Tensor:
        """The negative log-likelihood of one labelled tree."""
        unary, pairwise = self.potentials(self.encoder(words, parents), parents)
        return negative_log_likelihood(parents, unary, pairwise, labels)

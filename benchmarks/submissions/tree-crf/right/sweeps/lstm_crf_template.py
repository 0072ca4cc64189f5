"""Tree CRF. Children come before their parents, so BP is one forward and one backward sweep over the nodes."""

import torch
from baseline_template import Encoder
from torch import Tensor, nn


def belief_propagation(parents: list[int], unary: Tensor, pairwise: Tensor) -> tuple[Tensor, Tensor]:
    """Log-space sum-product. Returns variable beliefs [N, M] and factor beliefs [N-1, M, M]."""
    n = len(parents)
    inside = list(unary)  # unary plus everything from below
    up = [None] * (n - 1)  # edge i -> parent
    for i in range(n - 1):
        up[i] = torch.logsumexp(pairwise[i] + inside[i].unsqueeze(0), dim=1)
        inside[parents[i]] = inside[parents[i]] + up[i]

    belief = [None] * n
    belief[-1] = inside[-1]
    edge_belief = [None] * (n - 1)
    for i in reversed(range(n - 1)):
        # the parent's belief, without what this edge told it
        cavity = belief[parents[i]] - up[i]
        edge_belief[i] = pairwise[i] + cavity.unsqueeze(1) + inside[i].unsqueeze(0)
        belief[i] = torch.logsumexp(edge_belief[i], dim=0)

    if n == 1:
        return torch.stack(belief), pairwise.clone()
    return torch.stack(belief), torch.stack(edge_belief)


def log_score(parents: list[int], unary: Tensor, pairwise: Tensor, labels: Tensor) -> Tensor:
    """Sum of the labels' log-potentials."""
    idx = torch.arange(len(parents))
    par = torch.tensor(parents[:-1], dtype=torch.long)
    node_part = unary[idx, labels].sum()
    edge_part = pairwise[idx[:-1], labels[par], labels[:-1]].sum()
    return node_part + edge_part


def negative_log_likelihood(parents: list[int], unary: Tensor, pairwise: Tensor, labels: Tensor) -> Tensor:
    """log Z minus the score."""
    beliefs, _ = belief_propagation(parents, unary, pairwise)
    log_z = torch.logsumexp(beliefs[-1], dim=0)
    return log_z - log_score(parents, unary, pairwise, labels)


def accuracy(parents: list[int], variable_beliefs: Tensor, labels: Tensor) -> tuple[float, float]:
    """Accuracy over all nodes and over leaves."""
    hit = (variable_beliefs.argmax(dim=1) == labels).float()
    is_leaf = torch.ones(len(parents), dtype=torch.bool)
    is_leaf[parents[:-1]] = False
    return hit.mean().item(), hit[is_leaf].mean().item()


class LSTM_CRF(nn.Module):
    def __init__(self, vocab_size: int, tag_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.tag_size = tag_size
        self.encoder = Encoder(vocab_size, embedding_dim, hidden_dim)
        self.unary_layer = nn.Linear(hidden_dim, tag_size)
        self.pairwise_layer = nn.Linear(2 * hidden_dim, tag_size * tag_size)

    def potentials(self, hidden: Tensor, parents: list[int]) -> tuple[Tensor, Tensor]:
        """Unary [N, M] and pairwise [N-1, M, M] log-potentials."""
        m = self.tag_size
        pairs = torch.cat([hidden[parents[:-1]], hidden[:-1]], dim=1)
        pairwise = self.pairwise_layer(pairs).view(len(parents) - 1, m, m)
        return self.unary_layer(hidden), pairwise

    def loss(self, words: Tensor, parents: list[int], labels: Tensor) -> Tensor:
        """The negative log-likelihood of one labelled tree."""
        unary, pairwise = self.potentials(self.encoder(words, parents), parents)
        return negative_log_likelihood(parents, unary, pairwise, labels)

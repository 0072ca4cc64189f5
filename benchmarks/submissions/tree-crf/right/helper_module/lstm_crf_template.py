"""Tree CRF with variable-to-variable messages, as in written question A.4."""

import torch
from torch import Tensor, nn

from baseline_template import Encoder
from tree_utils import Tree, log_matvec


def _gather(tree, unary, messages, v, skip=None):
    """The unary of v plus the messages into v, except the one from skip."""
    total = unary[v]
    for u in tree.neighbours(v):
        if u != skip:
            total = total + messages[u, v]
    return total


def _upward(tree, unary, pairwise):
    messages = {}
    for p, c in tree.edges():
        messages[c, p] = log_matvec(pairwise[c], _gather(tree, unary, messages, c, skip=p))
    return messages


def belief_propagation(parents: list[int], unary: Tensor, pairwise: Tensor) -> tuple[Tensor, Tensor]:
    """Unnormalised log-beliefs of variables and edges."""
    tree = Tree(parents)
    messages = _upward(tree, unary, pairwise)
    for p, c in reversed(tree.edges()):
        messages[p, c] = log_matvec(pairwise[c].T, _gather(tree, unary, messages, p, skip=c))

    variable_beliefs = torch.stack([_gather(tree, unary, messages, v) for v in range(tree.size)])
    factor_beliefs = pairwise.clone()
    for p, c in tree.edges():
        from_parent = _gather(tree, unary, messages, p, c)
        from_child = _gather(tree, unary, messages, c, p)
        factor_beliefs[c] += from_parent[:, None] + from_child[None, :]
    return variable_beliefs, factor_beliefs


def log_score(parents: list[int], unary: Tensor, pairwise: Tensor, labels: Tensor) -> Tensor:
    """Unnormalised log-probability of the labels."""
    y = labels.tolist()
    terms = [unary[v, tag] for v, tag in enumerate(y)]
    terms += [pairwise[c, y[p], y[c]] for p, c in Tree(parents).edges()]
    return torch.stack(terms).sum()


def negative_log_likelihood(parents: list[int], unary: Tensor, pairwise: Tensor, labels: Tensor) -> Tensor:
    """Only the upward pass is needed for Z."""
    tree = Tree(parents)
    root_belief = _gather(tree, unary, _upward(tree, unary, pairwise), tree.root)
    return torch.logsumexp(root_belief, 0) - log_score(parents, unary, pairwise, labels)


def accuracy(parents: list[int], variable_beliefs: Tensor, labels: Tensor) -> tuple[float, float]:
    """(accuracy, leaf accuracy)"""
    _, guess = variable_beliefs.max(1)
    correct = guess.eq(labels)
    leaves = Tree(parents).leaves()
    return correct.sum().item() / len(parents), correct[leaves].sum().item() / len(leaves)


class LSTM_CRF(nn.Module):
    def __init__(self, vocab_size: int, tag_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.tag_size = tag_size
        self.encoder = Encoder(vocab_size, embedding_dim, hidden_dim)
        self.unary_layer = nn.Linear(hidden_dim, tag_size)
        self.pairwise_layer = nn.Linear(2 * hidden_dim, tag_size * tag_size)

    def potentials(self, hidden: Tensor, parents: list[int]) -> tuple[Tensor, Tensor]:
        """Log-potentials of the nodes and edges."""
        edges = torch.tensor(Tree(parents).edges(), dtype=torch.long).reshape(-1, 2)
        edge_features = hidden[edges].flatten(start_dim=1)  # [N-1, 2H]
        edge_scores = self.pairwise_layer(edge_features)
        return self.unary_layer(hidden), edge_scores.unflatten(1, (self.tag_size, self.tag_size))

    def loss(self, words: Tensor, parents: list[int], labels: Tensor) -> Tensor:
        """The negative log-likelihood of one labelled tree."""
        unary, pairwise = self.potentials(self.encoder(words, parents), parents)
        return negative_log_likelihood(parents, unary, pairwise, labels)

"""Encoder and baseline tagger."""

import torch
from torch import Tensor, nn

from tree_utils import Tree


class Encoder(nn.Module):
    def __init__(self, vocab_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embedding_dim)
        self.lstm = nn.LSTM(embedding_dim, hidden_dim)
        self.combine = nn.Linear(2 * hidden_dim, hidden_dim)

    def forward(self, words: Tensor, parents: list[int]) -> Tensor:
        """[N, H] hidden states."""
        tree = Tree(parents)
        outputs, _ = self.lstm(self.embedding(words))  # unbatched: [L, H]
        h = {leaf: outputs[k] for k, leaf in enumerate(tree.leaves())}
        for v in range(tree.size):
            if tree.is_leaf(v):
                continue
            pair = tree.children[v]
            if len(pair) == 1:
                pair = pair * 2
            h[v] = self.combine(torch.cat([h[c] for c in pair], dim=-1))
        return torch.stack([h[v] for v in range(tree.size)])


class Baseline(nn.Module):
    def __init__(self, vocab_size: int, tag_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.encoder = Encoder(vocab_size, embedding_dim, hidden_dim)
        self.output = nn.Linear(hidden_dim, tag_size)

    def forward(self, words: Tensor, parents: list[int]) -> Tensor:
        """[N, M] logits."""
        states = self.encoder(words, parents)
        logits = self.output(states)
        return logits

    def loss(self, words: Tensor, parents: list[int], labels: Tensor) -> Tensor:
        """Cross entropy, averaged over nodes."""
        scores = self.forward(words, parents)
        picked = scores.gather(1, labels[:, None])[:, 0]
        return (torch.logsumexp(scores, dim=1) - picked).mean()

"""Tree encoder and independent-tag baseline. Nodes are in post-order, so one left-to-right sweep is enough."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class Encoder(nn.Module):
    def __init__(self, vocab_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embedding_dim)
        self.lstm = nn.LSTM(embedding_dim, hidden_dim)
        self.combine = nn.Linear(2 * hidden_dim, hidden_dim)

    def forward(self, words: Tensor, parents: list[int]) -> Tensor:
        """Hidden state of every node, [N, H]."""
        out, _ = self.lstm(self.embedding(words).unsqueeze(1))
        out = out.squeeze(1)  # [L, H]
        kids = [[] for _ in parents]
        states = []
        next_word = 0
        for i, p in enumerate(parents):
            if not kids[i]:
                h = out[next_word]
                next_word += 1
            else:
                left, right = kids[i][0], kids[i][-1]
                h = self.combine(torch.cat([states[left], states[right]]))
            states.append(h)
            if p >= 0:
                kids[p].append(i)
        return torch.stack(states)


class Baseline(nn.Module):
    def __init__(self, vocab_size: int, tag_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.encoder = Encoder(vocab_size, embedding_dim, hidden_dim)
        self.output = nn.Linear(hidden_dim, tag_size)

    def forward(self, words: Tensor, parents: list[int]) -> Tensor:
        """Raw scores, [N, M]."""
        return self.output(self.encoder(words, parents))

    def loss(self, words: Tensor, parents: list[int], labels: Tensor) -> Tensor:
        """Mean cross entropy."""
        return F.cross_entropy(self(words, parents), labels)

"""Baseline LSTM tagger."""

import torch
from torch import Tensor, nn


class Encoder(nn.Module):
    def __init__(self, vocab_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embedding_dim)
        self.lstm = nn.LSTM(embedding_dim, hidden_dim)
        self.combine = nn.Linear(2 * hidden_dim, hidden_dim)

    def forward(self, words: Tensor, parents: list[int]) -> Tensor:
        """Shift-reduce over the post-order: a node's children are on top of the stack."""
        num_nodes = len(parents)
        x = self.embedding(words)[:, None, :]
        seq, (h_n, c_n) = self.lstm(x)
        result = torch.zeros(num_nodes, self.lstm.hidden_size, dtype=seq.dtype)
        stack = []
        pos = 0
        for k in range(num_nodes):
            arity = parents.count(k)
            if arity == 0:
                vec = seq[pos, 0]
                pos += 1
            else:
                r = stack.pop()
                l = stack.pop() if arity == 2 else r
                vec = self.combine(torch.cat([l, r], 0))
            stack.append(vec)
            result[k] = vec
        return result


class Baseline(nn.Module):
    def __init__(self, vocab_size: int, tag_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.encoder = Encoder(vocab_size, embedding_dim, hidden_dim)
        self.output = nn.Linear(hidden_dim, tag_size)

    def forward(self, words: Tensor, parents: list[int]) -> Tensor:
        """Log-probabilities of the tags."""
        hid = self.encoder(words, parents)
        return self.output(hid).log_softmax(-1)

    def loss(self, words: Tensor, parents: list[int], labels: Tensor) -> Tensor:
        """Average negative log-probability of the labels."""
        logp = self.forward(words, parents)
        total = 0.0
        for k in range(len(parents)):
            total = total - logp[k, labels[k]]
        return total / len(parents)

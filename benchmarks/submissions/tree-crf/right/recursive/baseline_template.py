# Section B.3: baseline

import torch
from torch import Tensor, nn


def get_children(parents):
    children = {node: [] for node in range(len(parents))}
    for node, parent in enumerate(parents):
        if parent != -1:
            children[parent].append(node)
    return children


class Encoder(nn.Module):
    def __init__(self, vocab_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embedding_dim)
        self.lstm = nn.LSTM(embedding_dim, hidden_dim)
        self.combine = nn.Linear(2 * hidden_dim, hidden_dim)

    def forward(self, words: Tensor, parents: list[int]) -> Tensor:
        children = get_children(parents)
        embedded = self.embedding(words).view(len(words), 1, -1)
        lstm_out, _ = self.lstm(embedded)
        word_states = iter(lstm_out[:, 0, :])
        hidden = {}

        def encode(node):
            below = [encode(child) for child in children[node]]
            if len(below) == 0:
                hidden[node] = next(word_states)
            elif len(below) == 1:
                hidden[node] = self.combine(torch.cat((below[0], below[0])))
            else:
                hidden[node] = self.combine(torch.cat((below[0], below[1])))
            return hidden[node]

        encode(len(parents) - 1)
        return torch.stack([hidden[node] for node in range(len(parents))])


class Baseline(nn.Module):
    def __init__(self, vocab_size: int, tag_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.encoder = Encoder(vocab_size, embedding_dim, hidden_dim)
        self.output = nn.Linear(hidden_dim, tag_size)

    def forward(self, words: Tensor, parents: list[int]) -> Tensor:
        tag_space = self.output(self.encoder(words, parents))
        return torch.log_softmax(tag_space, dim=1)

    def loss(self, words: Tensor, parents: list[int], labels: Tensor) -> Tensor:
        criterion = nn.NLLLoss()
        return criterion(self.forward(words, parents), labels)

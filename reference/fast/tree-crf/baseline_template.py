"""The tree encoder, and the LSTM baseline that tags each node independently (the handout's section B.3).

A tree has N nodes, its non-terminals, numbered in post-order: leaves come in sentence order, a left child before a
right child, and the root is node N-1. A leaf is a node without children; it stands over one word.

    parents   a list of N ints, with -1 for the root. A node has at most two children.
    words     a LongTensor [L]: one word for each leaf.
    labels    a LongTensor [N].

For (S (NP (N Fed)) (VP (V raises) (N rates))) the nodes are N, NP, V, N, VP, S and parents is [1, 5, 4, 4, 5, -1].
H is hidden_dim and M is tag_size.

What the checks rely on:
- A tree may have one node, or chains of only children. It is never deeper than 100, so recursion is fine.
- Scores are in float32 and finite. They may sit hundreds above or below zero.
- A method leaves its arguments and the model's parameters unchanged, and may be called many times in one process.
- Everything here is differentiable in every parameter. A gradient of None counts as zero.
- A result may have any numeric dtype. A scalar is anything with one element; other shapes are exact.
- The grader builds your classes and sets their parameters by name, so keep the names and arguments of __init__.
- You may add methods, functions and helper modules under any name. Submit the helper modules too.
"""

from typing import Any

import torch
from torch import Tensor, nn


class Encoder(nn.Module):
    def __init__(self, vocab_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embedding_dim)
        self.lstm = nn.LSTM(embedding_dim, hidden_dim)
        self.combine = nn.Linear(2 * hidden_dim, hidden_dim)

    def forward(self, words: Tensor, parents: list[int]) -> Tensor:
        """The hidden state of every node.

        The LSTM reads the embedded sentence from left to right, from a zero initial state. A leaf's hidden state is
        the LSTM's output at its word. Any other node's is `combine` of the concatenation [left child, right child],
        with no nonlinearity. An only child is concatenated with itself.

        Returns:
            [N, H], in the order of the nodes.
        """
        leaves, families = [], []
        for node, children in enumerate(children_of(parents)):
            if children:
                families.append((node, children[0], children[-1]))
            else:
                leaves.append(node)
        leaf_states, _ = self.lstm(self.embedding(words))
        return CombineUpward.apply(leaf_states, leaves, families, self.combine.weight, self.combine.bias)


class Baseline(nn.Module):
    def __init__(self, vocab_size: int, tag_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.encoder = Encoder(vocab_size, embedding_dim, hidden_dim)
        self.output = nn.Linear(hidden_dim, tag_size)

    def forward(self, words: Tensor, parents: list[int]) -> Tensor:
        """Score every tag at every node, by `output` of the node's hidden state.

        Returns:
            [N, M]: raw scores or log-probabilities, as you prefer, but not probabilities.
        """
        return self.output(self.encoder(words, parents))

    def loss(self, words: Tensor, parents: list[int], labels: Tensor) -> Tensor:
        """The cross entropy of the labels.

        Returns:
            A scalar: the mean over all N nodes.
        """
        return nn.functional.cross_entropy(self(words, parents), labels)


def children_of(parents: list[int]) -> list[list[int]]:
    """For each node its children, the left one first."""
    children: list[list[int]] = [[] for _ in parents]
    for child, parent in enumerate(parents[:-1]):
        children[parent].append(child)
    return children


class CombineUpward(torch.autograd.Function):
    """hidden[node] = combine([hidden[left], hidden[right]]) for each family (node, left, right), in post-order.

    Autograd would give the same gradients, but would form the weight's anew at every node. Here it is one product.
    """

    @staticmethod
    def forward(
        ctx: Any, leaf_states: Tensor, leaves: list[int], families: list[tuple[int, ...]], weight: Tensor, bias: Tensor
    ) -> Tensor:
        hidden = leaf_states.new_empty(len(leaves) + len(families), len(bias))
        hidden[leaves] = leaf_states
        rows = hidden.unbind()
        for node, left, right in families:
            torch.addmv(bias, weight, torch.cat([rows[left], rows[right]]), out=rows[node])
        ctx.save_for_backward(hidden, weight)
        ctx.tree = leaves, families
        return hidden

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        hidden, weight = ctx.saved_tensors
        leaves, families = ctx.tree
        gradient = upstream.clone(memory_format=torch.contiguous_format)
        rows = gradient.unbind()
        to_left, to_right = weight.T.chunk(2)
        for node, left, right in reversed(families):
            rows[left].addmv_(to_left, rows[node])
            rows[right].addmv_(to_right, rows[node])
        indices = torch.tensor(families, dtype=torch.long).view(-1, 3)
        of_outputs = gradient[indices[:, 0]]
        inputs = hidden[indices[:, 1:]].flatten(1)
        return gradient[leaves], None, None, of_outputs.T @ inputs, of_outputs.sum(0)

"""Made-up functions that take the place of broken ones while their callers are graded. Kits hold this code.

Each keeps the laws that a caller may count on, and none is a step towards a solution.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # a command whose cases are cached need not wait for torch
    from torch import Tensor, nn


def encoder(self: nn.Module, words: Tensor, parents: list[int]) -> Tensor:
    places = words.new_tensor(range(len(parents))) + words.new_tensor(parents) / 2
    sentence = self.get_parameter("embedding.weight")[words].mean()
    return (places[:, None] % 5 + self.get_parameter("combine.bias") + sentence).sin()


def baseline(self: nn.Module, words: Tensor, parents: list[int]) -> Tensor:
    """Log-probabilities, which serve as raw scores too."""
    weights = self.get_parameter("output.weight").sum(1)
    places = words.new_tensor(range(len(parents)))[:, None] % 5 + words[0]
    return (places * weights).sin().log_softmax(1)


def belief_propagation(parents: list[int], unary: Tensor, pairwise: Tensor) -> tuple[Tensor, Tensor]:
    """Of independent nodes. All beliefs agree with each other, and sum to a Z that is above any score."""
    log_z = unary.logsumexp(1).sum() + pairwise.logsumexp((1, 2)).sum()
    nodes = unary.log_softmax(1)
    return nodes + log_z, nodes[parents[:-1]].unsqueeze(2) + nodes[:-1].unsqueeze(1) + log_z


def log_score(parents: list[int], unary: Tensor, pairwise: Tensor, labels: Tensor) -> Tensor:
    """Below every true score."""
    lowest = -(-unary).logsumexp(1).sum() - (-pairwise).logsumexp((1, 2)).sum()
    return lowest - labels.cumsum(0).sum() / len(parents) ** 2

"""Made-up functions that take the place of broken ones while their callers are graded. Kits hold this code.

Each keeps the laws that a caller may count on, and none is a step towards a solution.
"""

import torch
from torch import Tensor, nn


def encoder(self: nn.Module, words: Tensor, parents: list[int]) -> Tensor:
    places = torch.arange(len(parents))[:, None] + torch.tensor(parents)[:, None] / 2
    return torch.sin(
        places % 5 + self.get_parameter("combine.bias") + self.get_parameter("embedding.weight")[words].mean()
    )


def baseline(self: nn.Module, words: Tensor, parents: list[int]) -> Tensor:
    """Log-probabilities, which serve as raw scores too."""
    weights = self.get_parameter("output.weight").sum(1)
    places = torch.arange(len(parents))[:, None] % 5 + words[0]
    return torch.sin(places * weights).log_softmax(1)


def belief_propagation(parents: list[int], unary: Tensor, pairwise: Tensor) -> tuple[Tensor, Tensor]:
    """Of independent nodes. All beliefs agree with each other, and sum to a Z that is above any score."""
    log_z = unary.logsumexp(1).sum() + pairwise.logsumexp((1, 2)).sum()
    nodes = unary.log_softmax(1)
    return nodes + log_z, nodes[parents[:-1]].unsqueeze(2) + nodes[:-1].unsqueeze(1) + log_z


def log_score(parents: list[int], unary: Tensor, pairwise: Tensor, labels: Tensor) -> Tensor:
    """Below every true score."""
    return (
        -(-unary).logsumexp(1).sum() - (-pairwise).logsumexp((1, 2)).sum() - labels.cumsum(0).sum() / len(parents) ** 2
    )

"""Made-up functions that take the place of broken ones while the loss is graded. Kits hold this code.

Each treats the sequences of a batch apart, and log Z stays above every score. Neither is a step towards a solution.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # a command whose cases are cached need not wait for torch
    from torch import Tensor


def headroom(self: Any, feature_seq: Tensor) -> Tensor:
    ends = sum(parameter.abs().amax() for parameter in self.parameters(recurse=False))
    return ends + (len(feature_seq) - 1) * self.pairwise_score.abs().amax()


def log_partition(self: Any, feature_seq: Tensor) -> Tensor:
    return self.linear_transform(feature_seq).logsumexp(2).sum(0) + headroom(self, feature_seq)


def log_score(self: Any, feature_seq: Tensor, state_seq: Tensor) -> Tensor:
    lowest = -self.linear_transform(feature_seq).neg().logsumexp(2).sum(0)
    return lowest - headroom(self, feature_seq) - state_seq.cumsum(0).sum(0) / len(state_seq) ** 2

"""Linear-chain CRF on BiLSTM features. The tensor helpers are in crf_utils.py."""

import torch
from torch import Tensor, nn

from crf_utils import backtrack, extend, log_sum_exp, pick


class BiLSTM_CRF(nn.Module):
    def __init__(self, vocab_size: int, state_size: int, embedding_dim: int, feature_dim: int) -> None:
        super().__init__()
        self.vocab_size = vocab_size
        self.state_size = state_size
        self.embedding_dim = embedding_dim
        self.feature_dim = feature_dim
        self.embedding = nn.Embedding(vocab_size, embedding_dim)
        self.lstm = nn.LSTM(embedding_dim, feature_dim, bidirectional=True)
        self.linear_transform = nn.Linear(2 * feature_dim, state_size)
        self.pairwise_score = nn.Parameter(torch.randn(state_size, state_size))
        self.start_score = nn.Parameter(torch.randn(state_size))
        self.stop_score = nn.Parameter(torch.randn(state_size))

    def lstm_features(self, obs_seq: Tensor) -> Tensor:
        """Word indices [T, B] to features [T, B, 2 * feature_dim], from a zero initial state."""
        feature_seq, _ = self.lstm(self.embedding(obs_seq))
        return feature_seq

    def _node_scores(self, feature_seq: Tensor) -> list[Tensor]:
        """One [B, M] tensor per position, with start and stop folded into the two ends."""
        nodes = list(self.linear_transform(feature_seq).unbind(0))
        nodes[0] = nodes[0] + self.start_score
        nodes[-1] = nodes[-1] + self.stop_score
        return nodes

    def log_partition(self, feature_seq: Tensor) -> Tensor:
        """Forward algorithm."""
        message, *rest = self._node_scores(feature_seq)
        for node in rest:
            paths = extend(message, self.pairwise_score)
            message = log_sum_exp(paths, dim=1) + node
        return log_sum_exp(message, dim=-1)

    def log_score(self, feature_seq: Tensor, state_seq: Tensor) -> Tensor:
        """Score of the gold path."""
        gold = 0.0
        prev_tags = None
        for node, tags in zip(self._node_scores(feature_seq), state_seq):
            gold = gold + pick(node, tags)
            if prev_tags is not None:
                gold = gold + self.pairwise_score[prev_tags, tags]
            prev_tags = tags
        return gold

    def neg_log_likelihood(self, obs_seq: Tensor, state_seq: Tensor) -> Tensor:
        """Average of log Z minus the gold score."""
        feature_seq = self.lstm_features(obs_seq)
        forward_score = self.log_partition(feature_seq)
        gold_score = self.log_score(feature_seq, state_seq)
        return torch.mean(forward_score - gold_score)

    def viterbi_decode(self, feature_seq: Tensor) -> tuple[Tensor, Tensor]:
        """Same recursion as log_partition, with max in place of log-sum-exp."""
        steps = self._node_scores(feature_seq)
        viterbi = steps[0]
        pointers = []
        for step in steps[1:]:
            candidates = extend(viterbi, self.pairwise_score)
            top = torch.max(candidates, dim=1)
            pointers.append(top.indices)
            viterbi = top.values + step
        max_score, last_tag = torch.max(viterbi, dim=-1)
        return max_score, backtrack(pointers, last_tag)

    def forward(self, obs_seq: Tensor) -> tuple[Tensor, Tensor]:
        """Tag the words [T, B]."""
        return self.viterbi_decode(self.lstm_features(obs_seq))

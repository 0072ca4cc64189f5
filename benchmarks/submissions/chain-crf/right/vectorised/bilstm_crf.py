"""BiLSTM-CRF, batched over sequences and states."""

import torch
from torch import Tensor, nn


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

    def log_partition(self, feature_seq: Tensor) -> Tensor:
        """log Z of each sequence, [B]."""
        unary = self.linear_transform(feature_seq)  # [T, B, M]
        log_alpha = unary[0] + self.start_score  # [B, M]
        for t in range(1, unary.size(0)):
            # [B, prev, 1] + [prev, cur]
            joint = log_alpha.unsqueeze(2) + self.pairwise_score
            log_alpha = unary[t] + torch.logsumexp(joint, dim=1)
        return torch.logsumexp(log_alpha + self.stop_score, dim=1)

    def log_score(self, feature_seq: Tensor, state_seq: Tensor) -> Tensor:
        """Unnormalised log-density of the given states, [B]."""
        unary = self.linear_transform(feature_seq)
        emit = unary.gather(2, state_seq.unsqueeze(2)).squeeze(2)  # [T, B]
        trans = self.pairwise_score[state_seq[:-1], state_seq[1:]]  # [T-1, B]
        ends = self.start_score[state_seq[0]] + self.stop_score[state_seq[-1]]
        return emit.sum(0) + trans.sum(0) + ends

    def neg_log_likelihood(self, obs_seq: Tensor, state_seq: Tensor) -> Tensor:
        """Mean NLL over the batch."""
        feats = self.lstm_features(obs_seq)
        nll = self.log_partition(feats) - self.log_score(feats, state_seq)
        return nll.mean()

    @torch.no_grad()
    def viterbi_decode(self, feature_seq: Tensor) -> tuple[Tensor, Tensor]:
        """Best score [B] and best states [T, B]."""
        unary = self.linear_transform(feature_seq)
        delta = self.start_score + unary[0]
        backptrs = []
        for emit_t in unary[1:]:
            best, ptr = (delta.unsqueeze(2) + self.pairwise_score).max(dim=1)
            delta = best + emit_t
            backptrs.append(ptr)
        max_score, state = (delta + self.stop_score).max(dim=1)

        path = [state]
        for ptr in reversed(backptrs):
            state = ptr.gather(1, state.unsqueeze(1)).squeeze(1)
            path.append(state)
        return max_score, torch.stack(path[::-1])

    def forward(self, obs_seq: Tensor) -> tuple[Tensor, Tensor]:
        """Tag the words [T, B]."""
        return self.viterbi_decode(self.lstm_features(obs_seq))

"""A half-finished submission to chain-crf. log_score is right, and log_partition has a mistake."""

import torch
from torch import nn


class BiLSTM_CRF(nn.Module):
    def __init__(self, vocab_size, state_size, embedding_dim, feature_dim):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embedding_dim)
        self.lstm = nn.LSTM(embedding_dim, feature_dim, bidirectional=True)
        self.linear_transform = nn.Linear(2 * feature_dim, state_size)
        self.pairwise_score = nn.Parameter(torch.randn(state_size, state_size))
        self.start_score = nn.Parameter(torch.randn(state_size))
        self.stop_score = nn.Parameter(torch.randn(state_size))

    def log_partition(self, feature_seq):
        first, *rest = self.linear_transform(feature_seq)
        alpha = first + self.start_score
        for unary in rest:
            alpha = unary + (alpha.unsqueeze(1) + self.pairwise_score).logsumexp(2)
        return (alpha + self.stop_score).logsumexp(1)

    def log_score(self, feature_seq, state_seq):
        emissions = self.linear_transform(feature_seq).gather(2, state_seq.unsqueeze(2)).sum((0, 2))
        transitions = self.pairwise_score[state_seq[:-1], state_seq[1:]].sum(0)
        return self.start_score[state_seq[0]] + emissions + transitions + self.stop_score[state_seq[-1]]

    def neg_log_likelihood(self, obs_seq, state_seq):
        features, _ = self.lstm(self.embedding(obs_seq))
        return (self.log_partition(features) - self.log_score(features, state_seq)).mean()

    def viterbi_decode(self, feature_seq):
        raise NotImplementedError

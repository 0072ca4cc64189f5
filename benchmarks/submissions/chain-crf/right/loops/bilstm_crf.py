# HW3 problem 1: LSTM-CRF
# I handle one sentence of the batch at a time, it is easier to compare with the handout that way.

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
        phi = self.linear_transform(feature_seq)
        T, B, M = phi.shape
        results = []
        for b in range(B):
            # eq 9
            alpha = self.start_score + phi[0, b]
            # eq 10
            for t in range(1, T):
                new_alpha = []
                for j in range(M):
                    incoming = alpha + self.pairwise_score[:, j]
                    new_alpha.append(phi[t, b, j] + torch.logsumexp(incoming, 0))
                alpha = torch.stack(new_alpha)
            # eq 11
            results.append(torch.logsumexp(alpha + self.stop_score, 0))
        return torch.stack(results)

    def log_score(self, feature_seq: Tensor, state_seq: Tensor) -> Tensor:
        phi = self.linear_transform(feature_seq)
        T, B = state_seq.shape
        scores = []
        for b in range(B):
            z = state_seq[:, b].tolist()
            total = self.start_score[z[0]] + phi[0, b, z[0]]
            for t in range(1, T):
                total = total + phi[t, b, z[t]] + self.pairwise_score[z[t - 1], z[t]]
            total = total + self.stop_score[z[T - 1]]
            scores.append(total)
        return torch.stack(scores)

    def neg_log_likelihood(self, obs_seq: Tensor, state_seq: Tensor) -> Tensor:
        features = self.lstm_features(obs_seq)
        log_z = self.log_partition(features)
        log_p = self.log_score(features, state_seq)
        batch_size = obs_seq.shape[1]
        loss = 0
        for b in range(batch_size):
            loss = loss + (log_z[b] - log_p[b])
        return loss / batch_size

    def viterbi_decode(self, feature_seq: Tensor) -> tuple[Tensor, Tensor]:
        # no gradients needed here, so plain python numbers will do
        T, B, _ = feature_seq.shape
        M = self.state_size
        node = self.linear_transform(feature_seq).tolist()
        eta = self.pairwise_score.tolist()
        start = self.start_score.tolist()
        stop = self.stop_score.tolist()

        best_scores = []
        best_paths = []
        for b in range(B):
            v = [start[j] + node[0][b][j] for j in range(M)]
            came_from = []
            for t in range(1, T):
                next_v = [0.0] * M
                row = [0] * M
                for j in range(M):
                    best = float("-inf")
                    for i in range(M):
                        candidate = v[i] + eta[i][j]
                        if candidate > best:
                            best = candidate
                            row[j] = i
                    next_v[j] = best + node[t][b][j]
                v = next_v
                came_from.append(row)

            final = [v[j] + stop[j] for j in range(M)]
            last = final.index(max(final))
            best_scores.append(final[last])

            # walk back, eq 19
            path = [last]
            for row in reversed(came_from):
                path.insert(0, row[path[0]])
            best_paths.append(path)
        return torch.tensor(best_scores), torch.tensor(best_paths).t()

    def forward(self, obs_seq: Tensor) -> tuple[Tensor, Tensor]:
        """Tag the words [T, B]."""
        return self.viterbi_decode(self.lstm_features(obs_seq))

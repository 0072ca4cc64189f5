"""As submissions on the course's own template are: scikit-learn imported, a random initial state, buffers."""

import torch
from sklearn import metrics  # noqa: F401


class BiLSTM_CRF:
    def lstm_features(self, obs_seq):
        state = tuple(torch.randn(2, obs_seq.shape[1], self.feature_dim) for _ in range(2))
        return self.lstm(self.embedding(obs_seq), state)[0]

    def log_partition(self, feature_seq):
        unary = self.linear_transform(feature_seq)
        table = torch.zeros(unary.shape, dtype=torch.float32)
        table[0] = unary[0] + self.start_score
        for t in range(1, len(unary)):
            for state in range(self.state_size):
                table[t, :, state] = (
                    torch.logsumexp(table[t - 1] + self.pairwise_score[:, state], 1) + unary[t, :, state]
                )
        return torch.logsumexp(table[-1] + self.stop_score, 1)

    def log_score(self, feature_seq, state_seq):
        total = self.linear_transform(feature_seq).gather(2, state_seq[..., None]).cumsum(0)[-1, :, 0].clone()
        for t in range(1, len(state_seq)):
            total += self.pairwise_score[state_seq[t - 1], state_seq[t]]
        total += self.start_score[state_seq[0]] + self.stop_score[state_seq[-1]]
        return total

    def neg_log_likelihood(self, obs_seq, state_seq):
        features = self.lstm_features(obs_seq)
        return torch.mean(self.log_partition(features) - self.log_score(features, state_seq))

    def viterbi_decode(self, feature_seq):
        unary = self.linear_transform(feature_seq)
        pointers, path = torch.zeros(unary.shape), torch.zeros(unary.shape[:2])  # float32, though they hold states
        best = unary[0] + self.start_score
        for t in range(1, len(unary)):
            best, pointers[t] = (best.unsqueeze(2) + self.pairwise_score + unary[t].unsqueeze(1)).max(1)
        score, path[-1] = (best + self.stop_score).max(1)
        for t in range(len(unary) - 1, 0, -1):
            path[t - 1] = pointers[t].gather(1, path[t].long().unsqueeze(1)).squeeze(1)
        return score, path

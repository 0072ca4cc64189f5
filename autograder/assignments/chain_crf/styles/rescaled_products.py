"""Matrix products of probabilities with the maximum taken out, and Viterbi in NumPy."""

import numpy as np


class BiLSTM_CRF:
    def log_partition(self, feature_seq):
        unary = self.linear_transform(feature_seq)
        top = self.pairwise_score.max()
        transitions = (self.pairwise_score - top).exp()
        alpha = unary[0] + self.start_score
        for step in unary[1:]:
            shift = alpha.max(1, keepdim=True).values
            alpha = ((alpha - shift).exp() @ transitions).log() + shift + top + step
        return (alpha + self.stop_score).logsumexp(1)

    def log_score(self, feature_seq, state_seq):
        unary = self.linear_transform(feature_seq).double().take_along_dim(state_seq.unsqueeze(2), 2)
        steps = self.pairwise_score.flatten()[state_seq[:-1] * self.state_size + state_seq[1:]]
        return unary.sum((0, 2)) + steps.sum(0) + self.start_score[state_seq[0]] + self.stop_score[state_seq[-1]]

    def neg_log_likelihood(self, obs_seq, state_seq):
        features = self.lstm(self.embedding(obs_seq))[0]
        return -(self.log_score(features, state_seq) - self.log_partition(features)).sum() / obs_seq.shape[1]

    def viterbi_decode(self, feature_seq):
        table = self.linear_transform(feature_seq).numpy().copy()  # counts on the caller's no_grad
        pairwise = self.pairwise_score.numpy()
        table[0] += self.start_score.numpy()
        table[-1] += self.stop_score.numpy()
        for t in range(1, len(table)):
            table[t] += (table[t - 1][:, :, None] + pairwise).max(1)
        path = np.zeros(table.shape[:2], np.int32)
        path[-1] = table[-1].argmax(1)
        for t in range(len(table) - 2, -1, -1):
            path[t] = (table[t] + pairwise[:, path[t + 1]].T).argmax(1)
        return table[-1].max(1), path

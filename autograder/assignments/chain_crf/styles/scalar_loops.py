"""One number at a time: the slowest right solution."""

import torch


def log_sum_exp(terms):
    largest = max(terms)
    return largest + torch.log(sum(torch.exp(term - largest) for term in terms))


class BiLSTM_CRF:
    def log_partition(self, feature_seq):
        unary = self.linear_transform(feature_seq)
        T, B, M = unary.shape
        result = torch.zeros(B)
        for b in range(B):
            alpha = [self.start_score[j] + unary[0, b, j] for j in range(M)]
            for t in range(1, T):
                alpha = [
                    unary[t, b, j] + log_sum_exp([alpha[i] + self.pairwise_score[i, j] for i in range(M)])
                    for j in range(M)
                ]
            result[b] = log_sum_exp([alpha[j] + self.stop_score[j] for j in range(M)])
        return result

    def log_score(self, feature_seq, state_seq):
        result = torch.zeros(state_seq.shape[1])
        for b, states in enumerate(state_seq.T.tolist()):
            result[b] += self.start_score[states[0]] + self.stop_score[states[-1]]
            for t, state in enumerate(states):
                result[b] += self.linear_transform(feature_seq[t, b])[state]
                if t > 0:
                    result[b] += self.pairwise_score[states[t - 1]][state]
        return result

    def neg_log_likelihood(self, obs_seq, state_seq):
        total = torch.zeros(1)
        for b in range(obs_seq.shape[1]):
            features = self.lstm_features(obs_seq[:, b : b + 1])
            total += self.log_partition(features) - self.log_score(features, state_seq[:, b : b + 1])
        return total / obs_seq.shape[1]

    def viterbi_decode(self, feature_seq):
        unary = self.linear_transform(feature_seq)
        T, B, M = unary.shape
        scores, paths = [], []
        for b in range(B):
            best = [(self.start_score[j] + unary[0, b, j], [j]) for j in range(M)]
            for t in range(1, T):
                best = [  # of tied paths this keeps the last
                    max((best[i][0] + self.pairwise_score[i, j] + unary[t, b, j], [*best[i][1], j]) for i in range(M))
                    for j in range(M)
                ]
            score, path = max((best[j][0] + self.stop_score[j], best[j][1]) for j in range(M))
            scores.append(score.item())
            paths.append(path)
        return scores, [list(step) for step in zip(*paths)]

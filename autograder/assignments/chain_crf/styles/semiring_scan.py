"""A product of transition matrices by halving, in either semiring, with the path read off a gradient."""

import torch


class BiLSTM_CRF:
    def total(self, unary, reduce):
        def product(matrices):
            if len(matrices) == 1:
                return matrices[0]
            left, right = product(matrices[: len(matrices) // 2]), product(matrices[len(matrices) // 2 :])
            return reduce(left.unsqueeze(3) + right.unsqueeze(1), 2)

        first = (self.start_score + unary[0]).unsqueeze(1)
        return reduce(product([first, *(self.pairwise_score + unary[1:].unsqueeze(2))])[:, 0] + self.stop_score, 1)

    def log_partition(self, feature_seq):
        return self.total(self.linear_transform(feature_seq), torch.logsumexp)

    def log_score(self, feature_seq, state_seq):
        unary = self.linear_transform(feature_seq)
        others = torch.arange(self.state_size) != state_seq.unsqueeze(2)
        return self.total(unary.masked_fill(others, -torch.inf), lambda scores, dim: scores.max(dim).values)

    def neg_log_likelihood(self, obs_seq, state_seq):
        features = self.lstm_features(obs_seq)
        return (self.log_partition(features) - self.log_score(features, state_seq)).mean(0, keepdim=True)

    def viterbi_decode(self, feature_seq):
        unary = self.linear_transform(feature_seq)
        score = self.total(unary, lambda scores, dim: scores.max(dim).values)
        return score, torch.autograd.grad(score.sum(), unary)[0].argmax(2)

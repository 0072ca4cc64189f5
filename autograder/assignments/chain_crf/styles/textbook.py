"""The handout's equations line by line. The known mistakes are edits of this file."""

import torch


class BiLSTM_CRF:
    def log_partition(self, feature_seq):
        unary = self.linear_transform(feature_seq)
        pairwise, start, stop = self.pairwise_score, self.start_score, self.stop_score
        alpha = start + unary[0]
        for t in range(1, len(unary)):
            scores = alpha[:, :, None] + pairwise
            alpha = unary[t] + torch.logsumexp(scores, dim=1)
        return torch.logsumexp(alpha + stop, dim=1)

    def log_score(self, feature_seq, state_seq):
        unary = self.linear_transform(feature_seq)
        pairwise, start, stop = self.pairwise_score, self.start_score, self.stop_score
        batch = torch.arange(state_seq.shape[1])
        score = start[state_seq[0]] + unary[0, batch, state_seq[0]]
        for t in range(1, len(unary)):
            score = score + unary[t, batch, state_seq[t]] + pairwise[state_seq[t - 1], state_seq[t]]
        return score + stop[state_seq[-1]]

    def neg_log_likelihood(self, obs_seq, state_seq):
        features = self.lstm_features(obs_seq)
        log_z = self.log_partition(features)
        score = self.log_score(features, state_seq)
        return (log_z - score).mean()

    def viterbi_decode(self, feature_seq):
        unary = self.linear_transform(feature_seq)
        pairwise, start, stop = self.pairwise_score, self.start_score, self.stop_score
        batch = torch.arange(unary.shape[1])
        alpha = start + unary[0]
        alphas, pointers = [alpha], []
        for t in range(1, len(unary)):
            scores = alpha[:, :, None] + pairwise
            pointers.append(scores.argmax(dim=1))
            alpha = unary[t] + scores.amax(dim=1)
            alphas.append(alpha)
        final = alpha + stop
        path = [final.argmax(dim=1)]
        for pointer in reversed(pointers):
            path.append(pointer[batch, path[-1]])
        return final.amax(dim=1), torch.stack(path[::-1])

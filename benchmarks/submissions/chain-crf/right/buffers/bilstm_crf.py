"""LSTM-CRF. The dynamic programs fill in tables, like my HMM code from homework 1."""

import numpy as np
import torch
import torch.nn.functional as F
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
        """Returns [B]."""
        seq_len, batch, _ = feature_seq.size()
        K = self.state_size
        emissions = self.linear_transform(feature_seq)
        A = self.pairwise_score.t().unsqueeze(0)  # 1 x next x current

        alphas = emissions.new_zeros(seq_len, batch, K)
        alphas[0] = emissions[0] + self.start_score.view(1, K)
        for i in range(seq_len - 1):
            current = alphas[i].view(batch, 1, K)
            following = emissions[i + 1].view(batch, K, 1)
            alphas[i + 1] = (current + A + following).logsumexp(2)
        terminal = alphas[-1] + self.stop_score.view(1, K)
        return terminal.logsumexp(1)

    def log_score(self, feature_seq: Tensor, state_seq: Tensor) -> Tensor:
        """Returns [B]. Uses the one-hot z_t of the handout."""
        z = F.one_hot(state_seq, self.state_size).to(feature_seq.dtype)  # T x B x K
        out = (z * self.linear_transform(feature_seq)).sum(dim=(0, 2))
        counts = torch.einsum("tbi,tbj->bij", z[:-1], z[1:])
        out = out + (counts * self.pairwise_score).sum(dim=(1, 2))
        out = out + z[0] @ self.start_score
        out = out + z[-1] @ self.stop_score
        return out

    def neg_log_likelihood(self, obs_seq: Tensor, state_seq: Tensor) -> Tensor:
        """Returns a scalar."""
        h = self.lstm_features(obs_seq)
        log_lik = self.log_score(h, state_seq) - self.log_partition(h)
        return -log_lik.sum() / state_seq.size(1)

    def viterbi_decode(self, feature_seq: Tensor) -> tuple[Tensor, Tensor]:
        """Returns ([B], [T, B]). Done in numpy."""
        obs = self.linear_transform(feature_seq).detach().numpy()
        trans = self.pairwise_score.detach().numpy()
        init = self.start_score.detach().numpy()
        end = self.stop_score.detach().numpy()
        n, batch, K = obs.shape

        trellis = np.zeros((n, batch, K))
        psi = np.zeros((n, batch, K), dtype=int)
        trellis[0] = init + obs[0]
        for t in range(1, n):
            options = trellis[t - 1][:, :, np.newaxis] + trans
            psi[t] = options.argmax(axis=1)
            trellis[t] = options.max(axis=1) + obs[t]
        trellis[-1] += end

        states = np.zeros((n, batch), dtype=int)
        states[-1] = trellis[-1].argmax(axis=1)
        rows = np.arange(batch)
        for t in range(n - 1, 0, -1):
            states[t - 1] = psi[t, rows, states[t]]
        return torch.from_numpy(trellis[-1].max(axis=1)).float(), torch.from_numpy(states)

    def forward(self, obs_seq: Tensor) -> tuple[Tensor, Tensor]:
        """Tag the words [T, B]."""
        return self.viterbi_decode(self.lstm_features(obs_seq))

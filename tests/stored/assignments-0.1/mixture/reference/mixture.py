"""A mixture of K unit Gaussians on the line."""

import torch


class Mixture(torch.nn.Module):
    def __init__(self, components):
        super().__init__()
        self.means = torch.nn.Parameter(torch.zeros(components))
        self.logits = torch.nn.Parameter(torch.zeros(components))

    def log_joint(self, x):
        """[N, K], up to the Gaussian's constant."""
        # BEGIN SOLUTION
        return self.logits.log_softmax(0) - (x[:, None] - self.means) ** 2 / 2
        # END SOLUTION

    def loss(self, x):
        """Minus the mean log-likelihood, up to that constant."""
        # BEGIN SOLUTION
        return -self.log_joint(x).logsumexp(1).mean()
        # END SOLUTION

    def nearest(self, x):
        """For each point, any component whose mean is nearest."""
        # BEGIN SOLUTION
        return (x[:, None] - self.means).abs().argmin(1)
        # END SOLUTION

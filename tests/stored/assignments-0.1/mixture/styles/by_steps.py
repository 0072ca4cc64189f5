import torch


class Mixture:
    def log_joint(self, x):
        prior = self.logits - torch.logsumexp(self.logits, 0)
        squares = (x.unsqueeze(1) - self.means).square()
        return prior - 0.5 * squares

    def loss(self, x):
        totals = torch.logsumexp(self.log_joint(x), dim=1)
        return -totals.mean()

    def nearest(self, x):
        return [int(min(range(len(self.means)), key=lambda k: abs(point - self.means[k]))) for point in x]

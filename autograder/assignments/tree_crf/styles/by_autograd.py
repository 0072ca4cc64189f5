"""No downward pass: the marginals are the gradient of log Z. The encoder is a linear system."""

import torch


def log_partition(parents, unary, pairwise):
    inside = list(unary)
    for child in range(len(parents) - 1):
        inside[parents[child]] = inside[parents[child]] + (pairwise[child] + inside[child]).logsumexp(1)
    return inside[-1].logsumexp(0)


class Encoder:
    def forward(self, words, parents):
        outputs = self.lstm(self.embedding(words))[0]
        nodes = range(len(parents))
        first = {parents[node]: node for node in reversed(nodes)}
        last = {parents[node]: node for node in nodes}
        hidden = dict(zip((node for node in nodes if node not in first), outputs))
        left, right = self.combine.weight.chunk(2, dim=1)
        for node in sorted(first)[1:]:
            hidden[node] = left @ hidden[first[node]] + right @ hidden[last[node]] + self.combine.bias
        return torch.stack([hidden[node] for node in nodes])


class Baseline:
    def forward(self, words, parents):
        return self.output(self.encoder(words, parents)).softmax(1).log()

    def loss(self, words, parents, labels):
        return torch.nn.CrossEntropyLoss()(self(words, parents), labels)


class LSTM_CRF:
    def potentials(self, hidden, parents):
        of_parent, of_child = self.pairwise_layer.weight.chunk(2, dim=1)
        pairwise = (hidden @ of_parent.T)[parents] + hidden @ of_child.T + self.pairwise_layer.bias
        return [self.unary_layer(hidden), pairwise.unflatten(1, (self.tag_size, -1))[:-1]]


def belief_propagation(parents, unary, pairwise):
    log_z = log_partition(parents, unary, pairwise)
    marginals = torch.autograd.grad(log_z, (unary, pairwise), create_graph=True, materialize_grads=True)
    return tuple(marginal.log() + log_z for marginal in marginals)


def log_score(parents, unary, pairwise, labels):
    z = torch.nn.functional.one_hot(labels, unary.shape[1]).to(unary.dtype)
    return (z * unary).sum() + torch.einsum("ep,epc,ec->", z[parents[:-1]], pairwise, z[:-1])


def negative_log_likelihood(parents, unary, pairwise, labels):
    return log_partition(parents, unary, pairwise) - log_score(parents, unary, pairwise, labels)


def accuracy(parents, variable_beliefs, labels):
    hits = variable_beliefs.max(1).indices.eq(labels).double()
    is_leaf = ~torch.isin(torch.arange(len(parents)), torch.tensor(parents))
    return torch.stack([hits.mean(), hits[is_leaf].mean()])

"""Normalised messages as probabilities, with log Z kept on the side, and the NLL from the marginals."""

import torch


class Encoder:
    def forward(self, words, parents):
        outputs = iter(self.lstm(self.embedding(words.view(-1, 1)))[0])
        hidden = torch.zeros(len(parents), self.combine.out_features)
        for node in range(len(parents)):
            children = [child for child in range(node) if parents[child] == node]
            hidden[node] = self.combine(hidden[[children[0], children[-1]]].flatten()) if children else next(outputs)[0]
        return hidden


class Baseline:
    def forward(self, words, parents):
        scores = self.output(self.encoder(words, parents))
        return scores - scores.max(1, keepdim=True).values.detach()

    def loss(self, words, parents, labels):
        scores = self(words, parents).double()
        return (scores.exp().sum(1).log() - scores.gather(1, labels[:, None])[:, 0]).mean()


class LSTM_CRF:
    def potentials(self, hidden, parents):
        pairs = hidden[torch.tensor([[p, c] for c, p in enumerate(parents)])].flatten(1)
        return self.unary_layer(hidden), self.pairwise_layer(pairs).view(len(parents), self.tag_size, -1)[:-1]


def belief_propagation(parents, unary, pairwise):
    unary_top, pairwise_top = unary.amax(1, keepdim=True), pairwise.amax((1, 2), keepdim=True)
    inside, tables = list((unary - unary_top).exp()), (pairwise - pairwise_top).exp()
    log_z, up = unary_top.sum() + pairwise_top.sum(), {}
    for node, parent in enumerate(parents):
        log_z = log_z + inside[node].sum().log()
        inside[node] = inside[node] / inside[node].sum()
        if parent >= 0:
            up[node] = tables[node] @ inside[node]
            inside[parent] = inside[parent] * up[node]
    nodes, edges = list(inside), torch.ones_like(pairwise)
    for child in reversed(range(len(parents) - 1)):
        joint = torch.outer(nodes[parents[child]] / up[child], inside[child]) * tables[child]
        edges[child], nodes[child] = joint, joint.sum(0)
    return torch.stack(nodes).log() + log_z, edges.log() + log_z


def log_score(parents, unary, pairwise, labels):
    edges = torch.arange(len(parents) - 1)
    return unary.gather(1, labels[:, None]).sum() + pairwise[edges, labels[parents[:-1]], labels[edges]].sum()


def negative_log_likelihood(parents, unary, pairwise, labels):
    variables, factors = belief_propagation(parents, unary, pairwise)
    nodes = variables.log_softmax(1)
    joint = factors - factors.logsumexp((1, 2), keepdim=True)
    given_parent = joint - nodes[parents[:-1]][:, :, None]
    return -nodes[-1, labels[-1]] - log_score(parents, torch.zeros_like(unary), given_parent, labels)


def accuracy(parents, variable_beliefs, labels):
    misses = variable_beliefs.detach().argmax(-1) != labels
    leaves = sorted(set(range(len(parents))).difference(parents))
    return 1 - misses.sum().item() / len(parents), 1 - misses[leaves].sum().item() / len(leaves)

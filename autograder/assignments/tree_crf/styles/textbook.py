"""The handout's steps line by line. The known mistakes are edits of this file."""

import torch


def children_of(parents):
    return [[child for child, parent in enumerate(parents) if parent == node] for node in range(len(parents))]


class Encoder:
    def forward(self, words, parents):
        outputs = self.lstm(self.embedding(words))[0]
        hidden, leaf = [], 0
        for node, children in enumerate(children_of(parents)):  # noqa: B007
            if children:
                left, right = hidden[children[0]], hidden[children[-1]]
                hidden.append(self.combine(torch.cat([left, right])))
            else:
                hidden.append(outputs[leaf])
                leaf += 1
        return torch.stack(hidden)


class Baseline:
    def forward(self, words, parents):
        return self.output(self.encoder(words, parents))

    def loss(self, words, parents, labels):
        scores = self(words, parents)
        losses = -scores.log_softmax(1)[torch.arange(len(labels)), labels]
        return losses.mean()


class LSTM_CRF:
    def potentials(self, hidden, parents):
        parent, child = hidden[parents[:-1]], hidden[:-1]
        unary = self.unary_layer(hidden)
        pairwise = self.pairwise_layer(torch.cat([parent, child], 1)).view(-1, self.tag_size, self.tag_size)
        return unary, pairwise


def belief_propagation(parents, unary, pairwise):
    children, edges = children_of(parents), range(len(parents) - 1)
    inside, up = [], []
    for node in range(len(parents)):
        inside.append(unary[node] + sum(up[child] for child in children[node]))
        if node in edges:
            up.append(torch.logsumexp(pairwise[node] + inside[node][None, :], dim=1))
    down, factors = [torch.zeros(unary.shape[1])] * len(parents), list(pairwise)
    for node in reversed(edges):
        parent = parents[node]
        siblings = sum(up[other] for other in children[parent] if other != node)
        outside = unary[parent] + down[parent] + siblings
        down[node] = torch.logsumexp(pairwise[node] + outside[:, None], dim=0)
        factors[node] = outside[:, None] + inside[node][None, :] + pairwise[node]
    variable_beliefs = torch.stack(inside) + torch.stack(down)
    factor_beliefs = torch.stack(factors) if factors else pairwise
    return variable_beliefs, factor_beliefs


def log_score(parents, unary, pairwise, labels):
    node_terms = [unary[node, labels[node]] for node in range(len(parents))]
    edge_terms = [pairwise[node, labels[parent], labels[node]] for node, parent in enumerate(parents[:-1])]
    return sum(node_terms) + sum(edge_terms)


def negative_log_likelihood(parents, unary, pairwise, labels):
    beliefs, _ = belief_propagation(parents, unary, pairwise)
    log_z = torch.logsumexp(beliefs[-1], dim=0)
    score = log_score(parents, unary, pairwise, labels)
    return log_z - score


def accuracy(parents, variable_beliefs, labels):
    correct = (variable_beliefs.argmax(1) == labels).float()
    leaves = [node for node in range(len(parents)) if node not in parents]
    return correct.mean(), correct[leaves].mean()

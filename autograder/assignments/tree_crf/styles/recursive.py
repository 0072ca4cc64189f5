"""Recursion from the root, an LSTM stepped word by word, and messages divided out of the beliefs."""

import torch


def below(parents, node):
    return [child for child, parent in enumerate(parents) if parent == node]


class Encoder:
    def forward(self, words, parents):
        remaining, hidden, state = iter(words), {}, None

        def visit(node):
            nonlocal state
            children = [visit(child) for child in below(parents, node)]
            if children:
                hidden[node] = self.combine(torch.cat((children * 2)[:2], -1))
            else:
                output, state = self.lstm(self.embedding(next(remaining)).view(1, 1, -1), state)
                hidden[node] = output[0]
            return hidden[node]

        visit(parents.index(-1))
        return torch.cat([hidden[node] for node in range(len(parents))])


class Baseline:
    def forward(self, words, parents):
        return torch.log_softmax(self.output(self.encoder(words, parents)), dim=-1)

    def loss(self, words, parents, labels):
        return torch.nn.functional.nll_loss(self.forward(words, parents), labels)


class LSTM_CRF:
    def potentials(self, hidden, parents):
        pairwise = torch.zeros(len(parents) - 1, self.tag_size, self.tag_size)
        for child in range(len(parents) - 1):
            pairwise[child] = self.pairwise_layer(torch.cat([hidden[parents[child]], hidden[child]])).view_as(
                pairwise[0]
            )
        return self.unary_layer(hidden), pairwise


def belief_propagation(parents, unary, pairwise):
    inside, up, variables, factors = {}, {}, torch.zeros_like(unary), torch.zeros_like(pairwise)

    def collect(node):
        inside[node] = unary[node]
        for child in below(parents, node):
            up[child] = (pairwise[child] + collect(child)).logsumexp(1)
            inside[node] = inside[node] + up[child]
        return inside[node]

    def distribute(node, belief):
        variables[node] = belief
        for child in below(parents, node):
            edge = pairwise[child] + (belief - up[child]).unsqueeze(1)
            factors[child] = edge + inside[child]
            distribute(child, edge.logsumexp(0) + inside[child])

    distribute(len(parents) - 1, collect(len(parents) - 1))
    return variables, factors


def log_score(parents, unary, pairwise, labels):
    def score(node):
        edges = (score(child) + pairwise[child][labels[node]][labels[child]] for child in below(parents, node))
        return unary[node][labels[node]] + sum(edges)

    return score(len(parents) - 1).reshape(1)


def negative_log_likelihood(parents, unary, pairwise, labels):
    return belief_propagation(parents, unary, pairwise)[0][0].logsumexp(0) - log_score(parents, unary, pairwise, labels)


def accuracy(parents, variable_beliefs, labels):
    hits = variable_beliefs.softmax(1).numpy().argmax(1) == labels.numpy()
    return [hits.mean(), hits[[not below(parents, node) for node in range(len(parents))]].mean()]

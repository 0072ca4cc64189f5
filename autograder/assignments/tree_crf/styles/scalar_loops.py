"""One number at a time, on the factor graph, with a message in each direction of each edge."""

import functools

import torch


def total(terms):
    return functools.reduce(torch.logaddexp, terms)


class Encoder:
    def forward(self, words, parents):
        outputs = list(self.lstm(self.embedding(words).unsqueeze(1))[0][:, 0])
        stack, hidden = [], []
        for node in range(len(parents)):
            children = [stack.pop() for _ in range(parents.count(node))]
            stack.append(self.combine(torch.cat([children[-1], children[0]])) if children else outputs.pop(0))
            hidden.append(stack[-1])
        return torch.stack(hidden)


class Baseline:
    def forward(self, words, parents):
        return torch.stack([self.output(state) for state in self.encoder(words, parents)])

    def loss(self, words, parents, labels):
        return sum(total(row) - row[label] for row, label in zip(self(words, parents), labels)) / len(parents)


class LSTM_CRF:
    def potentials(self, hidden, parents):
        rows = [self.pairwise_layer(torch.cat([hidden[p], hidden[c]])) for c, p in enumerate(parents) if p >= 0]
        pairwise = torch.stack(rows) if rows else torch.empty(0)
        return self.unary_layer(hidden), pairwise.reshape(len(rows), self.tag_size, self.tag_size)


def belief_propagation(parents, unary, pairwise):
    N, M = unary.shape
    neighbours = [[j for j in range(N) if parents[j] == i or parents[i] == j] for i in range(N)]

    @functools.cache
    def to_factor(i, j):
        return [unary[i, a] + sum(to_variable(k, i)[a] for k in neighbours[i] if k != j) for a in range(M)]

    @functools.cache
    def to_variable(i, j):
        table = pairwise[i] if parents[i] == j else pairwise[j].T
        return [total([table[b, a] + to_factor(i, j)[a] for a in range(M)]) for b in range(M)]

    variables, factors = torch.zeros(N, M), torch.zeros(N - 1, M, M)
    for i in range(N):
        for a in range(M):
            variables[i, a] = to_factor(i, None)[a]
            for b in range(M * (i < N - 1)):
                factors[i, b, a] = pairwise[i, b, a] + to_factor(parents[i], i)[b] + to_factor(i, parents[i])[a]
    return variables, factors


def log_score(parents, unary, pairwise, labels):
    score = torch.tensor(0.0)
    for node, parent in enumerate(parents):
        score += unary[node, labels[node].item()]
        if parent != -1:
            score += pairwise[node, labels[parent].item(), labels[node].item()]
    return score


def negative_log_likelihood(parents, unary, pairwise, labels):
    return total(belief_propagation(parents, unary, pairwise)[0][-1]) - log_score(parents, unary, pairwise, labels)


def accuracy(parents, variable_beliefs, labels):
    hits = [row.index(max(row)) == label for row, label in zip(variable_beliefs.tolist(), labels.tolist())]
    leaves = [hit for node, hit in enumerate(hits) if node not in parents]
    return sum(hits) / len(hits), sum(leaves) / len(leaves)

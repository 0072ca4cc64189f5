"""The tree structure and log-space operations that both models share."""

import torch


class Tree:
    def __init__(self, parents):
        self.parents = list(parents)
        self.size = len(parents)
        self.root = self.size - 1
        self.children = [[] for _ in range(self.size)]
        for v in range(self.root):
            self.children[parents[v]].append(v)

    def is_leaf(self, v):
        return len(self.children[v]) == 0

    def leaves(self):
        return [v for v in range(self.size) if self.is_leaf(v)]

    def edges(self):
        """(parent, child) pairs, in the order of the edges."""
        return [(self.parents[v], v) for v in range(self.root)]

    def neighbours(self, v):
        if v == self.root:
            return self.children[v]
        return self.children[v] + [self.parents[v]]


def log_matvec(log_matrix, log_vector):
    """log(exp(matrix) @ exp(vector))"""
    terms = log_matrix + log_vector[None, :]
    peak = terms.max(dim=1).values
    return peak + (terms - peak[:, None]).exp().sum(dim=1).log()

# Section B.4: LSTM + CRF

import torch
from baseline_template import Encoder, get_children
from torch import Tensor, nn


def belief_propagation(parents: list[int], unary: Tensor, pairwise: Tensor) -> tuple[Tensor, Tensor]:
    N, M = unary.shape
    children = get_children(parents)
    # all four are keyed by the edge, i.e. by its child node
    child_to_edge, edge_to_parent = {}, {}
    parent_to_edge, edge_to_child = {}, {}

    # ---- 2a: leaves to root ----
    def collect(node):
        msg = unary[node]
        for child in children[node]:
            collect(child)
            msg = msg + edge_to_parent[child]
        if parents[node] != -1:
            child_to_edge[node] = msg
            edge_to_parent[node] = torch.logsumexp(pairwise[node] + msg.view(1, M), dim=1)

    # ---- 2b: root to leaves ----
    def distribute(node):
        for child in children[node]:
            outgoing = unary[node]
            if node in edge_to_child:
                outgoing = outgoing + edge_to_child[node]
            for sibling in children[node]:
                if sibling != child:
                    outgoing = outgoing + edge_to_parent[sibling]
            parent_to_edge[child] = outgoing
            edge_to_child[child] = torch.logsumexp(pairwise[child] + outgoing.view(M, 1), dim=0)
            distribute(child)

    root = N - 1
    collect(root)
    distribute(root)

    # ---- 2c: beliefs ----
    var_beliefs = []
    for node in range(N):
        b = unary[node] + sum(edge_to_parent[c] for c in children[node])
        if node != root:
            b = b + edge_to_child[node]
        var_beliefs.append(b)

    fac_beliefs = [pairwise[e] + parent_to_edge[e].view(M, 1) + child_to_edge[e].view(1, M) for e in range(N - 1)]
    if not fac_beliefs:
        return torch.stack(var_beliefs), torch.zeros(0, M, M)
    return torch.stack(var_beliefs), torch.stack(fac_beliefs)


def log_score(parents: list[int], unary: Tensor, pairwise: Tensor, labels: Tensor) -> Tensor:
    children = get_children(parents)

    def subtree_score(node):
        score = unary[node, labels[node]]
        for child in children[node]:
            score = score + pairwise[child, labels[node], labels[child]] + subtree_score(child)
        return score

    return subtree_score(len(parents) - 1)


def negative_log_likelihood(parents: list[int], unary: Tensor, pairwise: Tensor, labels: Tensor) -> Tensor:
    node_beliefs = belief_propagation(parents, unary, pairwise)[0]
    # any node gives the same Z
    log_partition = node_beliefs[0].logsumexp(-1)
    gold = log_score(parents, unary, pairwise, labels)
    return -(gold - log_partition)


def accuracy(parents: list[int], variable_beliefs: Tensor, labels: Tensor) -> tuple[float, float]:
    predictions = torch.argmax(variable_beliefs, dim=-1)
    leaves = [node for node, below in get_children(parents).items() if len(below) == 0]
    right = [int(predictions[node] == labels[node]) for node in range(len(parents))]
    return sum(right) / len(right), sum(right[leaf] for leaf in leaves) / len(leaves)


class LSTM_CRF(nn.Module):
    def __init__(self, vocab_size: int, tag_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.tag_size = tag_size
        self.encoder = Encoder(vocab_size, embedding_dim, hidden_dim)
        self.unary_layer = nn.Linear(hidden_dim, tag_size)
        self.pairwise_layer = nn.Linear(2 * hidden_dim, tag_size * tag_size)

    def potentials(self, hidden: Tensor, parents: list[int]) -> tuple[Tensor, Tensor]:
        M = self.tag_size
        unary = self.unary_layer(hidden)
        tables = []
        for child, parent in enumerate(parents):
            if parent == -1:
                continue
            both = torch.cat((hidden[parent], hidden[child]))
            tables.append(self.pairwise_layer(both).reshape(M, M))
        pairwise = torch.stack(tables) if tables else hidden.new_zeros((0, M, M))
        return unary, pairwise

    def loss(self, words: Tensor, parents: list[int], labels: Tensor) -> Tensor:
        """The negative log-likelihood of one labelled tree."""
        unary, pairwise = self.potentials(self.encoder(words, parents), parents)
        return negative_log_likelihood(parents, unary, pairwise, labels)

"""A CRF on the nodes of a parse tree, with potentials from an LSTM (the handout's section B.4).

baseline_template.py describes `parents`, `words` and `labels`. Edge i joins node i to its parent, so a tree with
N nodes has the edges 0 to N-2. With M tags, the log-potentials are

    unary      [N, M]
    pairwise   [N-1, M, M], indexed [edge, parent's tag, child's tag]

What the checks rely on:
- A tree may have one node; pairwise then has the shape [0, M, M]. A tree may have a hundred nodes or more, but is
  never deeper than 100, so recursion is fine. M may be 1.
- Potentials are logarithms, in float32, and finite. They may sit hundreds above or below zero, by offsets that differ
  between nodes and between edges. Results must be as exact as float32 arithmetic makes them.
- A function leaves its arguments and the model's parameters unchanged, and may be called many times in one process.
- Everything is differentiable, in its arguments and in every parameter, except accuracy. A gradient of None counts
  as zero.
- A result may have any numeric dtype. A scalar is anything with one element; other shapes are exact. Results that
  need no gradient may be lists, floats or NumPy arrays.
- The grader builds your class and sets its parameters by name, so keep the names and arguments of __init__.
- You may add functions and helper modules under any name. Submit the helper modules too.
"""

import math
from typing import Any, NamedTuple

import torch
from baseline_template import Encoder
from torch import Tensor, nn

MIN_TOTAL = 1e-25  # beside a sum of this size, the terms that underflow in float32 (below 1e-38) are rounding


def belief_propagation(parents: list[int], unary: Tensor, pairwise: Tensor) -> tuple[Tensor, Tensor]:
    """Sum-product belief propagation in log space: step 2 of section B.4.

    Send messages from the leaves to the root (2a), then from the root to the leaves (2b), and form the beliefs (2c).
    Normalise neither messages nor beliefs: exp of each belief sums to the partition function Z.

    Returns:
        variable_beliefs: [N, M], logs of unnormalised beliefs.
        factor_beliefs: [N-1, M, M], the same for each edge, indexed like pairwise.
    """
    levels = levels_of(parents, unary, pairwise)
    inside, upward = pass_upward(levels)  # (2a)
    beliefs = [inside[0]]
    outside = [torch.zeros_like(inside[0])]  # from the parent to a node's edge; the root has none
    for depth, level in enumerate(levels[1:], 1):
        # A parent sends an edge all that it has heard, except from that edge. Where the edge sent -inf, the parent's
        # tag is impossible, and stays so.
        outside.append(beliefs[-1][level.parents] - upward[depth].nan_to_num(neginf=0.0))  # (2b)
        downward = FactorMessage.apply(level.pairwise.mT, outside[depth])  # (2b)
        beliefs.append(inside[depth] + downward)  # (2c)

    by_node = torch.tensor([node for level in levels for node in level.nodes]).argsort()
    by_edge = by_node[:-1]
    variable_beliefs = torch.cat(beliefs)[by_node]
    factor_beliefs = torch.cat(outside)[by_edge, :, None] + torch.cat(inside)[by_edge, None, :]
    factor_beliefs += pairwise  # (2c)
    return variable_beliefs.to(unary.dtype), factor_beliefs.to(pairwise.dtype)


def log_score(parents: list[int], unary: Tensor, pairwise: Tensor, labels: Tensor) -> Tensor:
    """The unnormalised log-probability of the labels: step 4 of section B.4.

    Returns:
        A scalar: the sum of the labels' log-potentials over all nodes and all edges.
    """
    nodes = torch.arange(len(parents))
    node_terms = unary[nodes, labels]
    edge_terms = pairwise[nodes[:-1], labels[parents[:-1]], labels[:-1]]
    return node_terms.sum() + edge_terms.sum()


def negative_log_likelihood(parents: list[int], unary: Tensor, pairwise: Tensor, labels: Tensor) -> Tensor:
    """Minus the log-probability of the whole labelling under the CRF: step 4 of section B.4.

    Returns:
        A scalar for the tree. It is not divided by the number of nodes.
    """
    log_z = RescaledLogPartition.apply(parents, unary, pairwise)
    if log_z.isnan():  # the shortcut might not be exact
        inside, _ = pass_upward(levels_of(parents, unary, pairwise))
        log_z = inside[0].logsumexp((0, 1))  # the root's belief sums to Z, and needs no downward pass
    return (log_z - log_score(parents, unary, pairwise, labels)).to(unary.dtype)


def accuracy(parents: list[int], variable_beliefs: Tensor, labels: Tensor) -> tuple[float, float]:
    """How often the tag with the highest marginal is the label: step 5 of section B.4.

    Args:
        variable_beliefs: [N, M], as belief_propagation returns them. They have no ties.

    Returns:
        Two fractions between 0 and 1: over all nodes, and over the leaves, which are the nodes without children.
    """
    correct = (variable_beliefs.argmax(1) == labels).tolist()
    leaves = set(range(len(parents))) - set(parents)
    return sum(correct) / len(correct), sum(correct[leaf] for leaf in leaves) / len(leaves)


class LSTM_CRF(nn.Module):
    def __init__(self, vocab_size: int, tag_size: int, embedding_dim: int = 256, hidden_dim: int = 128) -> None:
        super().__init__()
        self.tag_size = tag_size
        self.encoder = Encoder(vocab_size, embedding_dim, hidden_dim)
        self.unary_layer = nn.Linear(hidden_dim, tag_size)
        self.pairwise_layer = nn.Linear(2 * hidden_dim, tag_size * tag_size)

    def potentials(self, hidden: Tensor, parents: list[int]) -> tuple[Tensor, Tensor]:
        """The log-potentials of a tree: step 1 of section B.4. The layers' outputs are already logarithms.

        Args:
            hidden: [N, H], the encoder's hidden states.

        Returns:
            unary: [N, M], `unary_layer` of each node's hidden state.
            pairwise: [N-1, M, M], `pairwise_layer` of each edge's concatenation [parent, child]. Its M * M outputs
                are read row by row as [parent's tag, child's tag].
        """
        pairwise = EdgeLinear.apply(hidden, parents, self.pairwise_layer.weight, self.pairwise_layer.bias)
        return self.unary_layer(hidden), pairwise.unflatten(1, (self.tag_size, self.tag_size))

    def loss(self, words: Tensor, parents: list[int], labels: Tensor) -> Tensor:
        """The negative log-likelihood of one labelled tree."""
        unary, pairwise = self.potentials(self.encoder(words, parents), parents)
        return negative_log_likelihood(parents, unary, pairwise, labels)


class Level(NamedTuple):
    """The n nodes at one depth. None of them waits for another's message, so they send theirs together."""

    nodes: list[int]
    parents: Tensor  # [n], positions in the level above
    unary: Tensor  # [n, M], in float64: messages grow with the tree while their differences decide the marginals
    pairwise: Tensor  # [n, M, M], of the edges to the level above


def levels_of(parents: list[int], unary: Tensor, pairwise: Tensor) -> list[Level]:
    """The tree by depth, from the root's level down. That level's `parents` and `pairwise` are empty."""
    root = len(parents) - 1
    groups = [[root]]  # the nodes at each depth
    depths = {root: 0}
    positions = {root: 0}  # of each node in its group
    for node in reversed(range(root)):
        depth = depths[parents[node]] + 1
        if depth == len(groups):
            groups.append([])
        depths[node] = depth
        positions[node] = len(groups[depth])
        groups[depth].append(node)

    # Each input is taken apart once. Indexing it for each level would give each a gradient the size of the whole tree.
    order = [node for group in groups for node in group]
    unaries = unary[order].double().split([len(group) for group in groups])
    edges = pairwise.unbind()
    levels = [Level([root], torch.empty(0, dtype=torch.long), unaries[0], pairwise.detach()[:0])]
    for group, group_unary in zip(groups[1:], unaries[1:]):
        above = torch.tensor([positions[parents[node]] for node in group])
        levels.append(Level(group, above, group_unary, torch.stack([edges[node] for node in group])))
    return levels


def pass_upward(levels: list[Level]) -> tuple[list[Tensor], dict[int, Tensor]]:
    """Step 2a, from the deepest level to the root.

    Returns:
        inside: by depth, each node's message to the edge above it. The root's is its belief.
        upward: by depth, that edge's message to the parent.
    """
    inside = [level.unary for level in levels]
    upward = {}
    for depth in reversed(range(1, len(levels))):
        upward[depth] = FactorMessage.apply(levels[depth].pairwise, inside[depth])
        inside[depth - 1] = inside[depth - 1].index_add(0, levels[depth].parents, upward[depth])
    return inside, upward


class FactorMessage(torch.autograd.Function):
    """logsumexp(factors + incoming[:, None, :], 2), with the gradient 0 and not NaN for a row of nothing but -inf."""

    @staticmethod
    def forward(ctx: Any, factors: Tensor, incoming: Tensor) -> Tensor:
        terms = factors.to(incoming.dtype, memory_format=torch.contiguous_format, copy=True)
        terms += incoming.unsqueeze(1)
        peaks = terms.amax(2).nan_to_num_(neginf=0.0)
        terms -= peaks.unsqueeze(2)
        weights = terms.to(factors.dtype).exp_()  # with the peaks taken off, the factors' own precision is enough
        totals = weights.sum(2)
        ctx.save_for_backward(weights, totals)
        return peaks.add_(totals.log())

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, Tensor]:
        weights, totals = ctx.saved_tensors
        # A total is at least 1, its peak's weight, unless every weight in the row is 0.
        scales = upstream.to(totals.dtype) / totals.clamp(min=1)
        gradient = weights * scales.unsqueeze(2)
        return gradient, gradient.sum(1)


class RescaledLogPartition(torch.autograd.Function):
    """log Z in float64, by step 2a with a matrix product for each edge. Its gradient is the marginals.

    Each row of a factor is divided by its peak, and each node's message by its sum. The result is NaN unless every
    entry of every product reaches MIN_TOTAL, which proves that whatever underflowed was too small to matter.
    """

    @staticmethod
    def forward(ctx: Any, parents: list[int], unary: Tensor, pairwise: Tensor) -> Tensor:
        with torch.inference_mode():
            peaks = pairwise.amax(2)
            factors = (pairwise - peaks.unsqueeze(2)).exp_()
            parent_of_edge = torch.tensor(parents[:-1], dtype=torch.long)
            inside = unary.double().index_add(0, parent_of_edge, peaks.double())  # in log space
            messages = factors.new_empty(unary.shape)  # exp(inside), divided by its sum
            totals = torch.empty_like(peaks)

            inside_of = inside.unbind()
            for parent, factor, log_message, message, total in zip(parents, factors, inside_of, messages, totals):
                message.copy_(log_message.softmax(0))
                torch.mv(factor, message, out=total)
                inside_of[parent].add_(total.log())
            messages[-1] = inside[-1].softmax(0)
        ctx.upward_pass = parents, factors, messages, totals
        if not (totals >= MIN_TOTAL).all():
            return torch.tensor(math.nan)
        return inside.logsumexp(1).sum()  # Z is the product of all that the messages were divided by

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, upstream: Tensor) -> tuple[None, Tensor, Tensor]:
        parents, factors, messages, totals = ctx.upward_pass
        with torch.inference_mode():
            marginals = messages.clone()  # the root's is complete
            outside = torch.empty_like(totals)
            marginal_of = marginals.unbind()
            edges = list(zip(parents, factors.mT, totals, outside, marginal_of))
            for parent, factor, total, from_parent, marginal in reversed(edges):
                torch.div(marginal_of[parent], total, out=from_parent)
                marginal.mul_(torch.mv(factor, from_parent))
        scale = upstream.item()
        of_pairwise = factors * outside.unsqueeze(2)
        of_pairwise *= scale * messages[:-1, None, :]
        return None, scale * marginals, of_pairwise


class EdgeLinear(torch.autograd.Function):
    """linear([hidden[parent], hidden[child]]) for every edge, with the parent's half computed once for each parent.

    These products are half of a training step, and the weight's gradient is written in place, half by half.
    """

    @staticmethod
    def forward(ctx: Any, hidden: Tensor, parents: list[int], weight: Tensor, bias: Tensor) -> Tensor:
        inner_nodes, parent_of_edge = torch.tensor(parents[:-1], dtype=torch.long).unique(return_inverse=True)
        for_parent, for_child = weight.chunk(2, 1)
        ctx.save_for_backward(hidden, weight, inner_nodes, parent_of_edge)
        parent_terms = torch.addmm(bias, hidden[inner_nodes], for_parent.T)
        output = parent_terms.index_select(0, parent_of_edge)
        return output.addmm_(hidden[:-1], for_child.T)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        hidden, weight, inner_nodes, parent_of_edge = ctx.saved_tensors
        for_parent, for_child = weight.chunk(2, 1)
        by_parent = upstream.new_zeros(len(inner_nodes), len(weight))
        by_parent.index_add_(0, parent_of_edge, upstream)

        of_hidden = torch.zeros_like(hidden)
        of_hidden[:-1] = upstream @ for_child
        of_hidden.index_add_(0, inner_nodes, by_parent @ for_parent)

        of_weight = torch.zeros_like(weight)  # adding to zeros is faster than a product with out=
        of_parent_half, of_child_half = of_weight.chunk(2, 1)
        of_parent_half.addmm_(by_parent.T, hidden[inner_nodes])
        of_child_half.addmm_(upstream.T, hidden[:-1])
        return of_hidden, None, of_weight, by_parent.sum(0)

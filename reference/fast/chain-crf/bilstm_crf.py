"""A linear-chain CRF on BiLSTM features. Equation numbers are those of the handout's section 1.

T is the length of a sequence, B the batch size and M the number of states. The log-potentials are

    unary      linear_transform(feature_seq)  [T, B, M]  log phi_t
    pairwise   pairwise_score                 [M, M]     log eta, indexed [state at t-1, state at t]
    start      start_score                    [M]        added once, for the first state
    stop       stop_score                     [M]        added once, for the last state

The handout's equations have no start or stop score. This model has both: include them in every method.

What the checks rely on:
- Potentials are logarithms, in float32, and finite. All four kinds may sit hundreds above or below zero, by offsets
  that differ between positions and between the sequences of a batch, so totals may reach tens of thousands.
- Any of T, B and M may be 1, and T may be in the hundreds. Results must be as exact as float32 arithmetic makes them.
- A method leaves its arguments and the model's parameters unchanged, and may be called many times in one process.
- Everything is differentiable, in its arguments and in every parameter, except viterbi_decode. A gradient of None
  counts as zero.
- A result may have any numeric dtype. A scalar is anything with one element; other shapes are exact. Results that
  need no gradient may be lists, floats or NumPy arrays.
- The grader builds your class and sets its parameters by name, so keep the names and arguments of __init__.
- You may add methods, functions and helper modules under any name. Submit the helper modules too.

Run this file to train on a toy problem.
"""

import math
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

MIN_CHUNKED_LENGTH = 48
MAX_POINTER_TERMS = 4_000  # the B M^2 up to which finding every pointer at once beats finding one at a time
MAX_SPAN = 100  # how far, in log space, a state may fall behind after a transition
MAX_DRIFT = 300  # of a message's logarithm between two rescalings; float64 ends at 708
MAX_CHUNKED_PRODUCTS = 500  # Semiring.chunk_below, outside log space
MAX_CHUNKED_LOG_TERMS = 150  # and in it


class BiLSTM_CRF(nn.Module):
    def __init__(self, vocab_size: int, state_size: int, embedding_dim: int, feature_dim: int) -> None:
        super().__init__()
        self.vocab_size = vocab_size
        self.state_size = state_size
        self.embedding_dim = embedding_dim
        self.feature_dim = feature_dim
        self.embedding = nn.Embedding(vocab_size, embedding_dim)
        self.lstm = nn.LSTM(embedding_dim, feature_dim, bidirectional=True)
        self.linear_transform = nn.Linear(2 * feature_dim, state_size)
        self.pairwise_score = nn.Parameter(torch.randn(state_size, state_size))
        self.start_score = nn.Parameter(torch.randn(state_size))
        self.stop_score = nn.Parameter(torch.randn(state_size))

    def lstm_features(self, obs_seq: Tensor) -> Tensor:
        """Word indices [T, B] to features [T, B, 2 * feature_dim], from a zero initial state."""
        feature_seq, _ = self.lstm(self.embedding(obs_seq))
        return feature_seq

    def log_partition(self, feature_seq: Tensor) -> Tensor:
        """log Z of each sequence, by forward messages: equations 9 to 11, with the start and stop scores.

        Args:
            feature_seq: [T, B, 2 * feature_dim].

        Returns:
            [B]. The time may grow with T B M^2, but not with the number of labellings.
        """
        return self.chain(feature_seq).log_partition()  # (9) to (11)

    def log_score(self, feature_seq: Tensor, state_seq: Tensor) -> Tensor:
        """The unnormalised log-density of the given states: equation 12, with the start and stop scores.

        Args:
            feature_seq: [T, B, 2 * feature_dim].
            state_seq: a LongTensor [T, B].

        Returns:
            [B].
        """
        return self.chain(feature_seq).log_score(state_seq)  # (12)

    def neg_log_likelihood(self, obs_seq: Tensor, state_seq: Tensor) -> Tensor:
        """The negative log-likelihood of the states given the words: equations 13 and 7.

        Args:
            obs_seq: a LongTensor [T, B] of word indices.
            state_seq: a LongTensor [T, B].

        Returns:
            A scalar: the mean over the batch.
        """
        feature_seq = self.lstm_features(obs_seq)
        losses = self.log_partition(feature_seq) - self.log_score(feature_seq, state_seq)  # (13)
        return losses.mean()  # (7)

    def viterbi_decode(self, feature_seq: Tensor) -> tuple[Tensor, Tensor]:
        """The best states of each sequence and their score: equations 14 to 19, with the start and stop scores.

        Args:
            feature_seq: [T, B, 2 * feature_dim].

        Returns:
            max_score: [B], the unnormalised log-density of equation 17.
            state_seq: [T, B]. Where several paths tie for the best score, any one of them is right.
        """
        return self.chain(feature_seq).viterbi_decode()  # (14) to (19)

    def forward(self, obs_seq: Tensor) -> tuple[Tensor, Tensor]:
        """Tag the words [T, B]: viterbi_decode of their features."""
        return self.viterbi_decode(self.lstm_features(obs_seq))

    def chain(self, feature_seq: Tensor) -> "Chain":
        return Chain(self.linear_transform(feature_seq), self.pairwise_score, self.start_score, self.stop_score)


class Chain(NamedTuple):
    """The CRF for one batch, given by its log-potentials. The handout's two algorithms are its methods."""

    unary: Tensor  # [T, B, M]
    pairwise: Tensor  # [M, M]
    start: Tensor  # [M]
    stop: Tensor  # [M]

    def log_partition(self) -> Tensor:
        log_z = RescaledLogPartition.apply(*self)
        if math.isfinite(sum(log_z.tolist())):  # the shortcut was exact
            return log_z
        alpha = forward_messages(*self.folded(), LOG_SUM_PRODUCT)  # (9), (10)
        return LogSumExp.apply(alpha[-1], 1).to(self.unary.dtype)  # (11)

    def log_score(self, states: Tensor) -> Tensor:
        nodes = self.unary.gather(2, states[:, :, None]).sum((0, 2))
        edges = self.pairwise[states[:-1], states[1:]].sum(0)
        return self.start[states[0]] + nodes + edges + self.stop[states[-1]]  # (12)

    def viterbi_decode(self) -> tuple[Tensor, Tensor]:
        with torch.inference_mode():
            unary, pairwise = self.folded()
            alpha = forward_messages(unary, pairwise, LOG_MAX_PRODUCT)  # (14), (15)
        max_score, last_state = alpha[-1].max(1)  # (17), (18)
        states = decode_backward(alpha, pairwise, last_state)  # (16), (19)
        return max_score.to(self.unary.dtype), states

    def folded(self) -> tuple[Tensor, Tensor]:
        """The same chain with unary and pairwise potentials only, as the handout's equations have it.

        They are in float64, because messages grow with T while their differences decide the result.
        """
        unary = self.unary.to(torch.float64, copy=True)
        unary[0].add_(self.start)
        unary[-1].add_(self.stop)
        return unary, self.pairwise.double()


class Semiring(NamedTuple):
    """What it means to multiply and to sum. Equations 10 and 15 are one recursion in two semirings."""

    times: Callable[[Tensor, Tensor], Tensor]
    matmul: Callable[[Tensor, Tensor], Tensor]
    chunk_below: int  # the B M^2 under which chunking saves more in calls than it costs in arithmetic
    rescale_every: int = 0  # steps; logarithms never need it


def propagate(message: Tensor, edges: Iterable[Tensor], nodes: Iterable[Tensor], semiring: Semiring) -> list[Tensor]:
    """The message at each node of a chain, starting with the given one."""
    times, matmul, _, rescale_every = semiring
    messages = [message]
    for step, (edge, node) in enumerate(zip(edges, nodes), 1):
        message = times(node, matmul(message, edge))  # (10), (15)
        if rescale_every and step % rescale_every == 0:
            message = rescaled(message)
        messages.append(message)
    return messages


def forward_messages(unary: Tensor, pairwise: Tensor, semiring: Semiring) -> Tensor:
    """alpha [T, B, M]. Where the semiring rescales, each message is known only up to a positive factor."""
    length, batch_size, states = unary.shape
    if length >= MIN_CHUNKED_LENGTH and batch_size * states**2 < semiring.chunk_below:
        return forward_messages_in_chunks(unary, pairwise, semiring)
    first, *rest = unary.unbind()  # (9), (14)
    return torch.stack(propagate(first, repeat(pairwise), rest, semiring))


# The rest is for speed and for rounding. None of it changes the mathematics above.


def forward_messages_in_chunks(unary: Tensor, pairwise: Tensor, semiring: Semiring) -> Tensor:
    """The same messages in about 3 sqrt(T) steps, for chains so narrow that a step costs only its calls."""
    length, batch_size, states = unary.shape
    size = math.isqrt(length // 2)
    count = math.ceil((length - 1) / size)
    # The last chunk is filled up with copies of the last node, whose messages are dropped.
    positions = torch.arange(1, 1 + count * size).clamp(max=length - 1).view(count, size)
    nodes = unary.index_select(0, positions.T.flatten())
    nodes = nodes.reshape(size, count * batch_size, 1, states)  # by place in the chunk, with all chunks as one batch

    # Eliminate the nodes inside all chunks at once, which leaves one edge for each chunk.
    first = semiring.times(pairwise, nodes[0])
    inside = propagate(first, repeat(pairwise), nodes[1:-1], semiring)[-1]
    edges = semiring.matmul(inside, pairwise)
    if semiring.rescale_every:
        edges = rescaled(edges)

    # Run along that short chain, for the message that enters each chunk.
    last_nodes = nodes[-1].split(batch_size)
    entries = propagate(unary[0, :, None], edges.split(batch_size), last_nodes[:-1], semiring)

    # From those, run through all chunks at once.
    messages = propagate(torch.cat(entries)[:, 0], repeat(pairwise), nodes[:, :, 0], semiring)[1:]
    by_chunk = torch.stack([message.view(count, batch_size, states) for message in messages], 1)
    return torch.cat([unary[:1], by_chunk.flatten(0, 1)[: length - 1]])


def rescaled(messages: Tensor) -> Tensor:
    """Each entry of the first dimension, divided by its sum."""
    return messages / messages.sum(tuple(range(1, messages.dim())), keepdim=True)


def sum_product(span: float, states: int, chunk_below: int) -> Semiring:
    """Ordinary arithmetic, rescaled often enough for transitions whose logarithms lie within `span`."""
    drift = 2 * span + math.log(1 + states)  # a step of a chunked or backward pass can lose the span twice
    return Semiring(torch.mul, torch.matmul, chunk_below, rescale_every=int(MAX_DRIFT / drift))


class RescaledLogPartition(torch.autograd.Function):
    """log Z outside log space, where equation 10 is a matrix product. Its gradient is the marginals.

    If no state is more than MAX_SPAN behind after any transition, whatever underflows in float64 was too small to
    matter, however widely the unary potentials are spread. Pairwise potentials that span no more than that make sure
    of it. With others it is checked afterwards. The result is NaN where that check fails, or where Z is 0.
    """

    @staticmethod
    def forward(ctx: Any, *potentials: Tensor) -> Tensor:
        chain = Chain(*potentials)
        with torch.inference_mode():
            unary, pairwise = chain.folded()
            lowest, highest = (bound.item() for bound in pairwise.aminmax())
            span = highest - lowest
            surely_exact = span <= MAX_SPAN
            peaks = unary.amax(2, keepdim=True)
            phi = unary.sub_(peaks).exp_()
            eta = (pairwise - highest).exp_()
            if surely_exact:
                semiring = sum_product(span, len(eta), MAX_CHUNKED_PRODUCTS)
            else:
                semiring = sum_product(MAX_SPAN, len(eta), chunk_below=0)  # the check cannot see inside chunks

            alpha = forward_messages(phi, eta, semiring)  # (9), (10)
            alpha /= alpha.sum(2, keepdim=True)
            # With normalised messages, Z is the product of the factors by which each step grows them.
            incoming = torch.ones_like(alpha)
            torch.matmul(alpha[:-1], eta, out=incoming[1:])
            growth = (incoming * phi).sum(2, keepdim=True)
            log_growth = growth.log_().add_(peaks)
            is_exact = surely_exact or incoming.min() >= math.exp(-MAX_SPAN)
            if not is_exact:
                log_growth.fill_(math.nan)
        ctx.messages = phi, eta, semiring, alpha, incoming
        log_z = log_growth.sum((0, 2)) + (len(phi) - 1) * highest  # (11)
        return log_z.to(chain.unary.dtype)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, ...]:
        phi, eta, semiring, alpha, incoming = ctx.messages
        with torch.inference_mode():
            beta = forward_messages(phi.flip(0), eta.T.contiguous(), semiring).flip(0)  # from the far end
            beta *= upstream.view(-1, 1) / (incoming * beta).sum(2, keepdim=True)
        node_marginals = (incoming * beta).to(upstream.dtype)
        edge_marginals = eta * (alpha[:-1].flatten(0, 1).T @ beta[1:].flatten(0, 1))  # summed over t and the batch
        return node_marginals, edge_marginals, node_marginals[0].sum(0), node_marginals[-1].sum(0)


class LogSumExp(torch.autograd.Function):
    """torch.logsumexp, except that a sum of nothing but -inf has the gradient 0 and not NaN."""

    @staticmethod
    def forward(ctx: Any, terms: Tensor, dim: int) -> Tensor:
        peaks = terms.amax(dim, keepdim=True).nan_to_num_(neginf=0.0)
        weights = (terms - peaks).mul_(math.log2(math.e)).exp2_()  # exp() is several times slower when it underflows
        totals = weights.sum(dim, keepdim=True)
        ctx.save_for_backward(weights, totals)
        return (peaks + totals.log()).squeeze(dim)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, upstream: Tensor) -> tuple[Tensor, None]:
        weights, totals = ctx.saved_tensors
        # A total is at least 1, its peak's weight, unless every weight is 0.
        scales = upstream.reshape(totals.shape) / totals.clamp(min=1)
        return weights * scales, None


def log_products(left: Tensor, right: Tensor) -> Tensor:
    """The terms [..., i, k, j] of a matrix product in log space, not yet summed over k."""
    if right.dim() > 2:  # a matrix for each entry of the batch
        right = right.unsqueeze(-3)
    return left.unsqueeze(-1) + right


def log_sum_matmul(left: Tensor, right: Tensor) -> Tensor:
    return LogSumExp.apply(log_products(left, right), -2)


def log_max_matmul(left: Tensor, right: Tensor) -> Tensor:
    return log_products(left, right).amax(-2)


LOG_SUM_PRODUCT = Semiring(torch.add, log_sum_matmul, MAX_CHUNKED_LOG_TERMS)
LOG_MAX_PRODUCT = Semiring(torch.add, log_max_matmul, MAX_CHUNKED_LOG_TERMS)


def decode_backward(alpha: Tensor, pairwise: Tensor, last_state: Tensor) -> Tensor:
    """The best states [T, B], from the max-product messages and the best last state."""
    _, batch_size, states = alpha.shape
    into = pairwise.detach().T.contiguous()  # [state at t, state at t-1]
    if batch_size * states**2 > MAX_POINTER_TERMS:  # find only the pointers that the best path follows
        path = [last_state]
        for message in reversed(alpha[:-1].unbind()):
            scores = into.index_select(0, path[-1]).add_(message)
            path.append(scores.max(1).indices)  # (16), (19)
        return torch.stack(path[::-1])
    all_pointers = (alpha[:-1, :, None] + into).max(3).indices  # (16)
    rows = [last_state.tolist()]
    for pointers in reversed(all_pointers.tolist()):
        rows.append([pointer[state] for pointer, state in zip(pointers, rows[-1])])  # (19)
    return torch.tensor(rows[::-1])


def train_on_toy_problem() -> None:
    """Fit two tagged sentences, then print the model's tags for them. The loss should fall to nearly zero."""
    sentences = [text.split() for text in ("Ada joined Initech Labs in May", "In June Globex hired Alan Kay")]
    tags = [text.split() for text in ("B-Person O B-Org I-Org O B-Time", "O B-Time B-Org O B-Person I-Person")]
    vocabulary = sorted({word for sentence in sentences for word in sentence})
    states = sorted({tag for row in tags for tag in row})
    obs_seq = torch.tensor([[vocabulary.index(word) for word in sentence] for sentence in sentences]).T
    state_seq = torch.tensor([[states.index(tag) for tag in row] for row in tags]).T

    torch.manual_seed(0)
    model = BiLSTM_CRF(len(vocabulary), len(states), embedding_dim=8, feature_dim=8)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for step in range(201):
        optimizer.zero_grad()
        loss = model.neg_log_likelihood(obs_seq, state_seq)
        loss.backward()
        optimizer.step()
        if step % 50 == 0:
            print(f"step {step:3}  loss {loss.item():.3f}")

    _, predicted = model(obs_seq)
    for sentence, row in zip(sentences, torch.as_tensor(predicted).T):
        print(" ".join(f"{word}/{states[int(state)]}" for word, state in zip(sentence, row)))


if __name__ == "__main__":
    train_on_toy_problem()

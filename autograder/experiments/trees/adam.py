"""The steps of torch.optim.Adam at the handout's learning rate, up to rounding, for less work."""

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

LEARNING_RATE = 1e-4
BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8  # Adam's defaults
FUSED = torch.__version__ >= "2.4"  # an Intel Mac gets no later torch than 2.2, which cannot fuse on a CPU
IDLE_STEPS = 200  # see EmbeddingAdam
SLEEP_EVERY = 25  # steps between two searches for idle rows
ASLEEP = -1  # in place of a slot


def update(weights: Tensor, gradients: Tensor, first_moments: Tensor, second_moments: Tensor, steps: int) -> None:
    """One step of Adam, in place, after `steps` earlier ones."""
    adam(
        params=[weights],
        grads=[gradients],
        exp_avgs=[first_moments],
        exp_avg_sqs=[second_moments],
        max_exp_avg_sqs=[],
        state_steps=[torch.tensor(float(steps))],
        fused=FUSED,
        amsgrad=False,
        beta1=BETA1,
        beta2=BETA2,
        lr=LEARNING_RATE,
        weight_decay=0,
        eps=EPSILON,
        maximize=False,
    )


def gradient_of(parameter: Tensor) -> Tensor:
    """None counts as zero, as in grading. Right solutions give either for the layers that a one-node tree skips."""
    return torch.zeros_like(parameter) if parameter.grad is None else parameter.grad


class DenseAdam:
    """For any parameter. torch.optim.Adam would do, but making one spends seconds on importing torch's compiler."""

    def __init__(self, parameter: Tensor) -> None:
        self.parameter = parameter
        self.first_moments = torch.zeros_like(parameter)
        self.second_moments = torch.zeros_like(parameter)
        self.steps = 0

    @torch.no_grad()
    def step(self) -> None:
        update(self.parameter, gradient_of(self.parameter), self.first_moments, self.second_moments, self.steps)
        self.steps += 1


class EmbeddingAdam:
    """For an embedding of which each step uses a few rows. Nothing else may change its weights.

    Dense Adam moves every row at every step, because a word's momentum outlives its sentence. But a row's step is at
    most 7.3 learning rates, and shrinks by beta1 / sqrt(beta2) with every step that does not use the row. After
    IDLE_STEPS, all its remaining steps add up to under 6e-8 of one learning rate, which is float32's rounding. The row
    then sleeps. All that it misses is the decay of its second moment: one power of beta2, when its word returns.
    """

    def __init__(self, embedding: nn.Embedding) -> None:
        embedding.sparse = True
        self.parameter = embedding.weight
        self.steps = 0
        size, width = self.parameter.shape

        # For each word:
        self.last_used = torch.zeros(size, dtype=torch.long)
        self.asleep_since = torch.zeros(size, dtype=torch.long)
        self.second_moments_asleep = torch.zeros_like(self.parameter)
        self.slots = torch.full((size,), ASLEEP)

        # The awake rows are packed into the first slots of four tables, so that one update serves them all.
        self.awake = torch.zeros(0, dtype=torch.long)  # the word in each slot
        self.tables = self.parameter.new_empty(4, size, width)  # weights, gradients, first and second moments

    @torch.no_grad()
    def step(self) -> None:
        gradient = gradient_of(self.parameter).to_sparse(1).coalesce()  # dense if a solution indexes the weights
        words = gradient.indices()[0]
        if self.steps % SLEEP_EVERY == 0:
            self.put_idle_rows_to_sleep()
        self.wake(words[self.slots[words] == ASLEEP])

        weights, gradients, first_moments, second_moments = self.tables[:, : len(self.awake)]
        gradients[self.slots[words]] = gradient.values()
        update(weights, gradients, first_moments, second_moments, self.steps)
        gradients[self.slots[words]] = 0
        self.parameter.index_copy_(0, self.awake, weights)
        self.steps += 1
        self.last_used[words] = self.steps

    def wake(self, words: Tensor) -> None:
        start, end = len(self.awake), len(self.awake) + len(words)
        self.awake = torch.cat([self.awake, words])
        self.slots[words] = torch.arange(start, end)

        missed_steps = self.steps - self.asleep_since[words]
        decay = BETA2 ** missed_steps.double()
        weights, gradients, first_moments, second_moments = self.tables[:, start:end]
        weights.copy_(self.parameter[words])
        gradients.zero_()
        first_moments.zero_()
        second_moments.copy_(self.second_moments_asleep[words] * decay[:, None])

    def put_idle_rows_to_sleep(self) -> None:
        is_idle = self.steps - self.last_used[self.awake] >= IDLE_STEPS
        idle = self.awake[is_idle]
        *_, second_moments = self.tables
        self.second_moments_asleep[idle] = second_moments[self.slots[idle]]
        self.asleep_since[idle] = self.steps
        self.slots[idle] = ASLEEP

        self.awake = self.awake[~is_idle]
        self.tables[:, : len(self.awake)] = self.tables.index_select(1, self.slots[self.awake])
        self.slots[self.awake] = torch.arange(len(self.awake))

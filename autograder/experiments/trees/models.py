"""Training and measuring the two tree models, through nothing but the templates' public names."""

import math
from importlib import import_module
from typing import Any, NamedTuple

import torch
from torch import Tensor

from autograder.experiments.trees.adam import DenseAdam, EmbeddingAdam

MODULES = ("baseline_template", "lstm_crf_template")
MODEL_FILES = [f"{module}.py" for module in MODULES]


class Example(NamedTuple):
    words: Tensor
    parents: list[int]
    labels: Tensor


class Metrics(NamedTuple):
    loss: float
    accuracy: float
    leaf_accuracy: float


class Learner:
    """A model at the handout's sizes with its optimiser. The last tag stands for labels that training never saw."""

    title: str

    def __init__(self, vocab_size: int, tag_size: int) -> None:
        self.baseline_module, self.crf_module = map(import_module, MODULES)
        self.model = self.build(vocab_size, tag_size)
        embedding = self.model.encoder.embedding
        others = [parameter for parameter in self.model.parameters() if parameter is not embedding.weight]
        self.optimizers: list[EmbeddingAdam | DenseAdam] = [EmbeddingAdam(embedding), *map(DenseAdam, others)]

    def build(self, vocab_size: int, tag_size: int) -> Any:
        raise NotImplementedError

    def loss_and_scores(self, example: Example) -> tuple[Any, Any]:
        raise NotImplementedError

    def step(self, example: Example) -> None:
        self.model.zero_grad()
        self.model.loss(*example).backward()
        for optimizer in self.optimizers:
            optimizer.step()

    @torch.no_grad()
    def measure(self, example: Example) -> Metrics:
        """The accuracies are NaN while `accuracy` is not implemented, so that the baseline can be trained first."""
        loss, scores = self.loss_and_scores(example)
        scores = torch.as_tensor(scores).clone()
        scores[:, -1] = scores.min() - 1  # never predicted, so that an unseen label always counts as an error
        try:
            accuracy, leaf_accuracy = self.crf_module.accuracy(example.parents, scores, example.labels)
        except NotImplementedError:
            accuracy = leaf_accuracy = math.nan
        return Metrics(float(loss), float(accuracy), float(leaf_accuracy))


class BaselineLearner(Learner):
    title = "Baseline"

    def build(self, vocab_size: int, tag_size: int) -> Any:
        return self.baseline_module.Baseline(vocab_size, tag_size)

    def loss_and_scores(self, example: Example) -> tuple[Any, Any]:
        return self.model.loss(*example), self.model(example.words, example.parents)


class CrfLearner(Learner):
    title = "LSTM-CRF"

    def build(self, vocab_size: int, tag_size: int) -> Any:
        return self.crf_module.LSTM_CRF(vocab_size, tag_size)

    def loss_and_scores(self, example: Example) -> tuple[Any, Any]:
        words, parents, labels = example
        potentials = self.model.potentials(self.model.encoder(words, parents), parents)
        beliefs, _ = self.crf_module.belief_propagation(parents, *potentials)
        return self.crf_module.negative_log_likelihood(parents, *potentials, labels), beliefs


LEARNERS = {"baseline": BaselineLearner, "crf": CrfLearner}

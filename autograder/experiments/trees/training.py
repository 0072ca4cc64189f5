"""One epoch of the baseline and of the LSTM-CRF: the experiment of questions 12 to 14."""

import math
import traceback
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import torch

from autograder.engine.errors import UsageError
from autograder.engine.modules import imported
from autograder.engine.outputs import OutputFolder
from autograder.experiments.data_files import find_splits
from autograder.experiments.output import note, progress_bars
from autograder.experiments.trees.models import LEARNERS, MODEL_FILES, Example, Learner, Metrics
from autograder.experiments.trees.report import Checkpoint, History, write_report
from autograder.experiments.trees.toy import toy_treebank
from autograder.experiments.trees.treebank import Sentence, flattened, read_trees
from autograder.experiments.vocabulary import Vocabulary

TRAINING_WINDOW = 100  # batches
VALIDATE_EVERY = 1_000
MAX_LABELS = 400  # the pairwise layer has 256 M^2 weights


class Corpus(NamedTuple):
    train: list[Example]
    dev: list[Example]
    test: list[Example]
    vocab_size: int
    tag_size: int


def run_experiment(models: Path, data: Path | None, out: Path, seed: int = 0) -> str:
    """Train both models of the folder `models`, write the results into `out`, and return them as Markdown."""
    return write_report(train_models(models, list(LEARNERS), load_corpus(data, {}, seed), seed), OutputFolder(out))


def load_corpus(data: Path | None, named: Mapping[str, Path], seed: int, limit: int | None = None) -> Corpus:
    trees: Mapping[str, Iterable]
    if data or named:
        trees = {split: read_trees(path) for split, path in find_splits(data, named).items()}
    else:
        note("No data was given, so this run uses a small generated corpus.")
        trees = toy_treebank(seed)
    train, dev, test = (list(map(flattened, islice(trees[split], limit))) for split in ("train", "dev", "test"))
    vocabulary = Vocabulary(word for sentence in train for word in sentence.words)
    tags = {tag: index for index, tag in enumerate(sorted({tag for sentence in train for tag in sentence.labels}))}
    if len(tags) > MAX_LABELS:
        raise UsageError(f"The training trees have {len(tags):,} different labels. The limit is {MAX_LABELS}.")

    def encoded(sentences: list[Sentence], dropout: Random | None = None) -> list[Example]:
        return [
            Example(vocabulary.encode(words, dropout), parents, torch.tensor([tags.get(t, len(tags)) for t in labels]))
            for words, parents, labels in sentences
        ]

    random = Random(seed)
    random.shuffle(train)
    return Corpus(encoded(train, random), encoded(dev), encoded(test), len(vocabulary), len(tags) + 1)


def train_models(
    models: Path, names: Sequence[str], corpus: Corpus, seed: int, validate_every: int | None = None
) -> dict[str, History]:
    """The history of each model that is implemented, by its title."""
    validate_every = validate_every or min(VALIDATE_EVERY, math.ceil(len(corpus.train) / 10))
    histories = {}
    with imported(models, MODEL_FILES):
        for name in names:
            torch.manual_seed(seed)
            try:
                learner = LEARNERS[name](corpus.vocab_size, corpus.tag_size)
                if math.isnan(learner.measure(corpus.train[0]).accuracy):
                    note(f"{learner.title}: accuracy() is not implemented yet, so only the loss is reported.")
                histories[learner.title] = train_epoch(learner, corpus, validate_every)
            except NotImplementedError as error:
                frame = traceback.extract_tb(error.__traceback__)[-1]
                where = f"{Path(frame.filename).name}, line {frame.lineno}"
                note(f"{LEARNERS[name].title} is skipped: {frame.name}() is not implemented yet ({where}).")
    if not histories:
        raise UsageError("There is no model to train yet.")
    return histories


def train_epoch(learner: Learner, corpus: Corpus, validate_every: int) -> History:
    total = len(corpus.train)
    upcoming = deque([*range(validate_every, total, validate_every), total])
    recent: deque[Metrics] = deque(maxlen=TRAINING_WINDOW)
    checkpoints = []
    torch.set_flush_denormal(True)  # Adam's averages for rare words decay into denormals, which many CPUs crawl through
    try:
        with progress_bars() as progress:
            for batches, example in enumerate(progress.track(corpus.train, description=learner.title), 1):
                if upcoming[0] - batches < TRAINING_WINDOW:
                    recent.append(learner.measure(example))  # before the model learns from it
                learner.step(example)
                if batches == upcoming[0]:
                    validation = mean(map(learner.measure, corpus.dev))
                    checkpoints.append(Checkpoint(upcoming.popleft(), mean(recent), validation))
                    note(f"{learner.title}, batch {batches:,} of {total:,}: validation loss {validation.loss:.3f}")
            test = mean(map(learner.measure, progress.track(corpus.test, description="Test")))
    finally:
        torch.set_flush_denormal(False)
    return History(checkpoints, test)


def mean(metrics: Iterable[Metrics]) -> Metrics:
    """Every tree counts the same, as the handout defines accuracy."""
    return Metrics(*map(fmean, zip(*metrics)))

"""Named-entity recognition with the chain CRF: the task of the 2020 handout's section 1."""

import re
from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch

from autograder.engine.errors import UsageError
from autograder.engine.modules import imported
from autograder.engine.outputs import OutputFolder
from autograder.engine.reports.tables import as_csv, one_line, table
from autograder.experiments import output
from autograder.experiments.data_files import find_splits
from autograder.experiments.entities.iob import TaggedSentence, read_iob
from autograder.experiments.entities.scores import entity_score, score_table
from autograder.experiments.entities.tagger import BATCH_SIZE, Tagger
from autograder.experiments.entities.toy import toy_entities

FILES = ("ner-scores.csv", "ner-curves.csv", "ner-curves.png", "ner-results.md")
EPOCHS = 20
TOY_EPOCHS = 8
LEARNING_RATE = 0.01
MAX_TAGS = 400
TYPED_WORD = re.compile(r"https?://\S+|[@#]?\w+(?:[-.]\w+)*|['’]\w+|\S")  # noqa: RUF001


class Corpus(NamedTuple):
    train: list[TaggedSentence]
    dev: list[TaggedSentence]  # may be empty
    test: list[TaggedSentence]
    default_epochs: int


class Epoch(NamedTuple):
    epoch: int
    training_loss: float
    dev_f1: float | None


def run_experiment(models: Path, data: Path | None, out: Path, seed: int = 0) -> str:
    """Train the model of the folder `models`, write the results into `out`, and return them as Markdown."""
    corpus = load_corpus(data, {}, seed)
    tagger, history = train(models, corpus, corpus.default_epochs, seed)
    return write_report(score_table(*tags_of(tagger, corpus.test)), history, OutputFolder(out))


def load_corpus(
    data: Path | None, named: Mapping[str, Path], seed: int, columns: Sequence[int] | None = None
) -> Corpus:
    if not data and not named:
        output.note("No data was given, so this run uses a small generated corpus.")
        return Corpus(**toy_entities(seed), default_epochs=TOY_EPOCHS)
    splits = {split: read_iob(path, columns) for split, path in find_splits(data, named, ("train", "test")).items()}
    if (tags := len({tag for sentence in splits["train"] for tag in sentence.tags})) > MAX_TAGS:
        raise UsageError(f"The training file has {tags:,} different tags. The limit is {MAX_TAGS}.")
    return Corpus(splits["train"], splits.get("dev", []), splits["test"], EPOCHS)


def train(models: Path, corpus: Corpus, epochs: int, seed: int) -> tuple[Tagger, list[Epoch]]:
    """The tagger after its best epoch on the dev sentences, or after the last if there are none."""
    torch.manual_seed(seed)
    random = Random(seed)
    with imported(models, ["bilstm_crf.py"]) as modules:
        tagger = Tagger(modules["bilstm_crf.py"], corpus.train)
    optimizer = torch.optim.Adam(tagger.model.parameters(), lr=LEARNING_RATE, fused=True)
    history: list[Epoch] = []
    with output.progress_bars() as progress:
        for epoch in progress.track(range(1, epochs + 1), description="Epochs"):
            loss = train_epoch(tagger, optimizer, corpus.train, random)
            f1 = 100 * entity_score(*tags_of(tagger, corpus.dev)).f_measure() if corpus.dev else None
            if all((f1 or 0) >= (earlier.dev_f1 or 0) for earlier in history):
                best = deepcopy(tagger.model.state_dict())
            history.append(Epoch(epoch, loss, f1))
            output.note(f"Epoch {epoch}: training loss {loss:.3f}" + ("" if f1 is None else f", dev F1 {f1:.1f}"))
    tagger.model.load_state_dict(best)
    return tagger, history


def train_epoch(
    tagger: Tagger, optimizer: torch.optim.Optimizer, sentences: list[TaggedSentence], random: Random
) -> float:
    """Returns the mean loss of a sentence."""
    shuffled, total = random.sample(sentences, len(sentences)), 0.0
    for start in range(0, len(shuffled), BATCH_SIZE):
        optimizer.zero_grad()
        losses = tagger.losses(shuffled[start : start + BATCH_SIZE], random)
        losses.mean().backward()
        optimizer.step()
        total += losses.sum().item()
    return total / len(sentences)


def tags_of(tagger: Tagger, sentences: list[TaggedSentence]) -> tuple[list[list[str]], list[list[str]]]:
    """The correct tags and the predicted ones."""
    return [sentence.tags for sentence in sentences], tagger.predict([sentence.words for sentence in sentences])


def print_tags(tagger: Tagger, text: str) -> None:
    words = []
    for part in text.split():
        if part in tagger.vocabulary.counts:  # a known word such as "Corp." keeps its punctuation
            words.append(part)
        else:
            words += TYPED_WORD.findall(part)
    if words:
        print(" ".join(one_line(f"{word}/{tag}") for word, tag in zip(words, tagger.predict([words])[0])))


def write_report(scores: output.Rows, history: list[Epoch], out: OutputFolder) -> str:
    """Write every file, and return the Markdown of ner-results.md."""
    epochs, losses, f1s = zip(*history)
    curves = {"Training loss": losses}
    if None not in f1s:
        curves["Dev F1 (%)"] = f1s
    figure = output.side_by_side(list(curves), "Epochs")
    for axes, values in zip(figure.axes, curves.values()):
        axes.plot(epochs, values, "o-", markersize=4)
    header, *rows = scores
    markdown = f"{table(header, rows)}\n\n![Training curves](ner-curves.png)\n"
    files = {
        "ner-scores.csv": as_csv(header, rows),
        "ner-curves.csv": as_csv(Epoch._fields, history),
        "ner-curves.png": output.as_png(figure),
        "ner-results.md": markdown.encode(),
    }
    out.write(files)
    return markdown

"""pgmgrade train-ner"""

import sys
from argparse import Namespace

import torch

from autograder.commands.options import named_files
from autograder.engine.locations import FAST_REFERENCE
from autograder.experiments.entities import training
from autograder.experiments.entities.scores import score_table
from autograder.experiments.output import note, print_table, results_folder


def run(arguments: Namespace) -> None:
    torch.set_num_threads(arguments.threads)
    out = results_folder(arguments.out, training.FILES)
    corpus = training.load_corpus(arguments.data, named_files(arguments), arguments.seed, arguments.columns)
    epochs = arguments.epochs or corpus.default_epochs
    tagger, history = training.train(FAST_REFERENCE / "chain-crf", corpus, epochs, arguments.seed)
    scores = score_table(*training.tags_of(tagger, corpus.test))
    training.write_report(scores, history, out)
    print_table(scores)
    note(f"The scores, the plot and its numbers are in {arguments.out}.")
    for text in arguments.tag:
        training.print_tags(tagger, text)
    if arguments.interactive:
        note("Type a sentence on each line. An empty line ends.")
        while text := sys.stdin.readline().strip():
            training.print_tags(tagger, text)

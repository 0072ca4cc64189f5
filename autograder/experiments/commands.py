"""The commands train-trees, prepare-trees and train-ner. Each imports its libraries only when it runs."""

import argparse
from pathlib import Path

from autograder.engine.locations import REFERENCE
from autograder.experiments.options import (
    TREE_TRAINING,
    add_training_options,
    add_tree_options,
    positive_int,
    seed_number,
)


def add_commands(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "train-trees", help="train the tree models, and write the handout's table and plots", description=TREE_TRAINING
    )
    add_tree_options(parser)
    parser.add_argument(
        "--models",
        type=Path,
        default=REFERENCE / "tree-crf",
        metavar="FOLDER",
        help="the solution to train (default: the reference). It runs with no sandbox, so use only code that you trust",
    )
    parser.set_defaults(run=train_trees)

    parser = subparsers.add_parser(
        "prepare-trees",
        help="turn a raw treebank into the handout's train, dev and test files",
        description="Remove outer brackets, traces and function tags, binarise, shuffle, and write train.txt, dev.txt "
        "and test.txt with one tree a line.",
    )
    parser.add_argument("sources", nargs="+", type=Path, metavar="TREEBANK", help="bracketed files, or their folders")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="for the three files")
    parser.add_argument(
        "--split",
        nargs=3,
        type=positive_int,
        default=[10, 1, 2],
        metavar=("TRAIN", "DEV", "TEST"),
        help="the files' relative sizes (default: 10 1 2, as in the handout)",
    )
    parser.add_argument(
        "--max-words", type=positive_int, default=60, metavar="N", help="leave out longer sentences (default: 60)"
    )
    parser.add_argument("--seed", type=seed_number, default=0, metavar="N", help="for the shuffle (default: 0)")
    parser.set_defaults(run=prepare_trees)

    parser = subparsers.add_parser(
        "train-ner",
        help="train the chain model on named entities, and tag your own sentences",
        description="Train the reference BiLSTM-CRF on IOB2 files, and report entity-level precision, recall and F1 on "
        "the test file. A dev file is optional; it chooses the epoch that is kept.",
    )
    add_training_options(parser, "ner-results")
    parser.add_argument("--epochs", type=positive_int, metavar="N", help="(default: 20, or 8 on the generated corpus)")
    parser.add_argument(
        "--columns",
        nargs=2,
        type=positive_int,
        metavar=("WORD", "TAG"),
        help="the columns to read, counted from 1 (default: recognised from each file)",
    )
    parser.add_argument(
        "--tag", action="append", default=[], metavar="SENTENCE", help="tag this after training; may be repeated"
    )
    parser.add_argument("--interactive", action="store_true", help="after training, tag each line that you type")
    parser.set_defaults(run=train_ner)


def train_trees(arguments: argparse.Namespace) -> None:
    from autograder.experiments.tree_training import run_command

    run_command(arguments.models, arguments)


def prepare_trees(arguments: argparse.Namespace) -> None:
    from autograder.experiments.output import print_table
    from autograder.experiments.tree_preparation import prepare

    sizes = prepare(arguments.sources, arguments.out, arguments.split, arguments.max_words, arguments.seed)
    print_table([("File", "Trees"), *sizes.items()])


def train_ner(arguments: argparse.Namespace) -> None:
    from autograder.experiments.ner import run_command

    run_command(REFERENCE / "chain-crf", arguments)

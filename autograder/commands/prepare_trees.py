"""pgmgrade prepare-trees"""

from argparse import Namespace

from autograder.experiments.output import print_table
from autograder.experiments.trees.preparation import prepare


def run(arguments: Namespace) -> None:
    sizes = prepare(arguments.sources, arguments.out, arguments.split, arguments.max_words, arguments.seed)
    print_table([("File", "Trees"), *sizes.items()])

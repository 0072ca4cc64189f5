"""pgmgrade train-trees, and a kit's train.py"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder.commands import options
from autograder.engine.errors import UsageError


def run(arguments: Namespace) -> None:
    import torch  # not at the top, so that train.py's --help is instant

    from autograder.experiments.output import note, print_table, results_folder
    from autograder.experiments.trees import report, training

    torch.set_num_threads(arguments.threads)
    out = results_folder(arguments.out, report.FILES)
    corpus = training.load_corpus(arguments.data, options.named_files(arguments), arguments.seed, arguments.limit)
    names = [arguments.only] if arguments.only else options.TREE_MODELS
    histories = training.train_models(arguments.models, names, corpus, arguments.seed, arguments.validate_every)
    report.write_report(histories, out)
    print_table(report.final_table(histories))
    note(f"The table, the plots and their numbers are in {arguments.out}.")


def main(models: Path) -> None:
    parser = ArgumentParser(description=options.TREE_TRAINING)
    options.add_tree_options(parser)
    parser.set_defaults(models=models)
    try:
        run(parser.parse_args())
    except (UsageError, OSError) as error:
        parser.exit(2, f"error: {error}\n")
    except KeyboardInterrupt:
        sys.exit(130)

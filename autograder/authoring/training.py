"""The handouts' experiments, for keys and kits. They train the project's fast references."""

from autograder.authoring.assignment import KeyJob
from autograder.engine.locations import FAST_REFERENCE, PACKAGE

_GENERATED = (
    "**These figures are from a small generated corpus,** whose sentences follow a few templates. It shows that the "
    "code runs, and its scores say nothing about real text. Give `pgmgrade key` a corpus with `--data`."
)
_TRAIN = b'''"""Train your models, and draw the table and plots of questions 12 to 14. See `python train.py --help`."""

from pathlib import Path

from autograder.commands.train_trees import main

if __name__ == "__main__":
    main(models=Path(__file__).resolve().parent)
'''
_TREE_DRIVER = """
    commands/__init__.py commands/options.py commands/train_trees.py experiments/__init__.py experiments/data_files.py
    experiments/output.py experiments/vocabulary.py experiments/trees/*.py
"""


def entity_results(job: KeyJob) -> str:
    """Train the chain CRF on named entities, write the plots into the key, and return the scores as Markdown."""
    from autograder.experiments.entities.training import run_experiment

    return f"{_provenance(job)}\n\n{run_experiment(FAST_REFERENCE / 'chain-crf', job.data, job.out)}"


def tree_results(job: KeyJob) -> str:
    """The same for both tree models."""
    from autograder.experiments.trees.training import run_experiment

    return f"{_provenance(job)}\n\n{run_experiment(FAST_REFERENCE / 'tree-crf', job.data, job.out)}"


def _provenance(job: KeyJob) -> str:
    return "These figures are from the corpus that was given with `--data`." if job.data else _GENERATED


def tree_training_files(_: int = 0) -> dict[str, bytes]:
    """A kit's train.py, and what it needs."""
    paths = [path for pattern in _TREE_DRIVER.split() for path in sorted(PACKAGE.glob(pattern))]
    return {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths} | {"train.py": _TRAIN}

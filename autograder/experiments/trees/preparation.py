"""Turning raw treebanks into the handout's three files."""

import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random

from autograder.engine.errors import UsageError
from autograder.engine.outputs import OutputFolder
from autograder.experiments.data_files import SPLITS
from autograder.experiments.output import note
from autograder.experiments.trees.treebank import read_trees

TREEBANK_SUFFIXES = (".mrg", ".ptb", ".tree", ".trees", ".parse", ".txt")


def prepare(sources: Sequence[Path], out: Path, shares: Sequence[int], max_words: int, seed: int) -> dict[Path, int]:
    """Write train.txt, dev.txt and test.txt, one tree a line. Returns how many trees each has."""
    paths = list(dict.fromkeys(path.resolve() for source in sources for path in treebank_files(source)))
    targets = [out / f"{split}.txt" for split in SPLITS]
    for target in targets:
        if target.resolve() in paths:
            raise UsageError(f"{target} is among the files to read. Choose another --out.")
    trees = [(len(tree.leaves()), tree.pformat(margin=sys.maxsize)) for path in paths for tree in read_trees(path)]
    lines = [line for words, line in trees if words <= max_words]
    if len(lines) < len(trees):
        note(f"Left out {len(trees) - len(lines):,} of {len(trees):,} trees for having more than {max_words} words.")
    Random(seed).shuffle(lines)

    dev, test = (max(1, len(lines) * share // sum(shares)) for share in shares[1:])
    if len(lines) <= dev + test:
        raise UsageError(f"Too few trees to split in three: {len(lines)}.")
    parts = lines[dev + test :], lines[:dev], lines[dev : dev + test]
    OutputFolder(out).write({target.name: ("\n".join(part) + "\n").encode() for target, part in zip(targets, parts)})
    return {target: len(part) for target, part in zip(targets, parts)}


def treebank_files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    paths = [path for path in source.rglob("[!.]*") if path.suffix.lower() in TREEBANK_SUFFIXES and path.is_file()]
    if not paths:
        raise UsageError(f"{source} has no file that ends in {', '.join(TREEBANK_SUFFIXES)}. Name the files instead.")
    return sorted(paths)

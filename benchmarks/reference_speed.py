"""Time the reference beside its peers, on one thread, and print Markdown tables.

python benchmarks/reference_speed.py chain
python benchmarks/reference_speed.py tree path/to/plain_tree_training.py path/to/train-trees.txt
"""

import argparse
import math
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import torch
import torch_struct
import torchcrf
from autograder.experiments.model_files import importable
from torch import Tensor

from autograder.engine.locations import REFERENCE
from autograder.experiments.output import markdown_table
from autograder.experiments.trees.models import LEARNING_RATE, MODULES, CrfLearner, Example
from autograder.experiments.trees.treebank import flattened, read_trees

Shape = tuple[int, int, int]  # B, T, M
Transitions = Callable[[Tensor], object]  # sets the pairwise scores in place
MAIN_SHAPES = [(1, 11, 5), (1, 25, 17), (32, 50, 9), (32, 50, 17), (32, 128, 64), (8, 512, 128), (1, 5000, 10)]
OTHER_SHAPES = [(2, 8, 3), (1, 64, 2), (16, 35, 12), (128, 20, 5), (3, 700, 6), (1, 5000, 2), (4, 90, 45), (1, 80, 300)]
TINY_SHAPES = [(1, 2, 2), (1, 4, 3)]
MAX_TORCH_STRUCT_TERMS = 10**7  # B T M^3. It holds them all in memory, and is far behind pytorch-crf by then.


def fastest_ms(*calls: Callable[[], object], rounds: int = 3, seconds: float = 0.1) -> list[float]:
    """The least time of each call. They take turns, so that a busy moment on the machine hits them all."""
    best = [math.inf] * len(calls)
    for _ in range(rounds):
        for position, call in enumerate(calls):
            deadline = time.perf_counter() + seconds
            while (start := time.perf_counter()) < deadline:
                call()
                best[position] = min(best[position], 1000 * (time.perf_counter() - start))
    return best


def time_chain(model_type: Any, shape: Shape, transitions: Transitions) -> list[float]:
    """Milliseconds: our partition, pytorch-crf's, torch-struct's, our Viterbi, pytorch-crf's.

    Ours goes through the graded methods, so it also pays for the linear layer. The peers get ready-made potentials.
    """
    batch_size, length, states = shape
    model = model_type(1, states, 1, feature_dim=4)
    transitions(model.pairwise_score.data)
    features = torch.randn(length, batch_size, 8, requires_grad=True)
    unary = model.linear_transform(features).detach().requires_grad_()
    mask = torch.ones(length, batch_size, dtype=torch.bool)
    peer = torchcrf.CRF(states)
    peer.transitions = model.pairwise_score
    peer.start_transitions, peer.end_transitions = model.start_score, model.stop_score
    torch.testing.assert_close(model.log_partition(features), peer._compute_normalizer(unary, mask), rtol=1e-4, atol=0)

    calls = [
        lambda: model.log_partition(features).sum().backward(),
        lambda: peer._compute_normalizer(unary, mask).sum().backward(),
    ]
    if batch_size * length * states**3 <= MAX_TORCH_STRUCT_TERMS:
        edges = (unary.transpose(0, 1)[:, 1:, :, None] + model.pairwise_score.T).detach().contiguous().requires_grad_()
        calls.append(lambda: torch_struct.LinearChain().sum(edges).sum().backward())
    partition = [*fastest_ms(*calls), math.inf][:3]
    with torch.no_grad():
        return partition + fastest_ms(lambda: model.viterbi_decode(features), lambda: peer.decode(unary, mask))


def chain_table(model_type: Any, title: str, shapes: list[Shape], transitions: Transitions = Tensor.normal_) -> None:
    rows, speedups = [], []
    for shape in shapes:
        times = ours, crf, struct, our_viterbi, crf_viterbi = time_chain(model_type, shape, transitions)
        speedups.append((min(crf, struct) / ours, crf_viterbi / our_viterbi))
        cells = [f"{ms:.2f}" if math.isfinite(ms) else "not run" for ms in times]
        partition, viterbi = (f"{speedup:.1f}x" for speedup in speedups[-1])
        rows.append([", ".join(map(str, shape)), *cells[:3], partition, *cells[3:], viterbi])
    partition, viterbi = (f"{geometric_mean(column):.1f}x" for column in zip(*speedups))
    header = ["B, T, M", "log Z", "pytorch-crf", "torch-struct", "Speed-up", "Viterbi", "pytorch-crf", "Speed-up"]
    print(f"{title}\n\n{markdown_table([header, *rows, ['Geometric mean', '', '', '', partition, '', '', viterbi]])}")


def benchmark_chain(_: argparse.Namespace) -> None:
    with importable(REFERENCE / "chain-crf", "bilstm_crf"):
        model_type = import_module("bilstm_crf").BiLSTM_CRF
    chain_table(model_type, "Main shapes", MAIN_SHAPES)
    chain_table(model_type, "Other shapes", OTHER_SHAPES)
    chain_table(model_type, "The shortest chains", TINY_SHAPES)
    chain_table(
        model_type, "Main shapes, with a forbidden transition", MAIN_SHAPES, lambda eta: eta[0, 1].fill_(-math.inf)
    )
    chain_table(model_type, "Main shapes, with transitions spread over 1e4", MAIN_SHAPES, lambda eta: eta.mul_(1e4))


def benchmark_tree(arguments: argparse.Namespace) -> None:
    sentences = list(map(flattened, read_trees(arguments.trees)))
    words = {word: index for index, word in enumerate(dict.fromkeys(w for s in sentences for w in s.words))}
    tags = {tag: index for index, tag in enumerate(dict.fromkeys(t for s in sentences for t in s.labels))}
    examples = [
        Example(torch.tensor([words[w] for w in s.words]), s.parents, torch.tensor([tags[t] for t in s.labels]))
        for s in sentences[: arguments.steps]
    ]
    with importable(REFERENCE / "tree-crf", *MODULES):
        learner = CrfLearner(len(words), len(tags))
    model = learner.build(len(words), len(tags))
    optimizer = torch.optim.Adam(model.parameters(), lr=LEARNING_RATE, fused=True)

    def bare_step(example: Example) -> None:
        optimizer.zero_grad()
        model.loss(*example).backward()
        optimizer.step()

    def ms_per_tree(step: Callable[[Example], None]) -> float:
        start = time.perf_counter()
        for example in examples:
            step(example)
        return 1000 * (time.perf_counter() - start) / len(examples)

    command = [sys.executable, arguments.plain, arguments.trees, str(len(examples))]
    rounds = [
        (float(subprocess.check_output(command)), ms_per_tree(bare_step), ms_per_tree(learner.step)) for _ in range(3)
    ]
    times = [median(column) for column in zip(*rounds)]
    names = "Node by node", "The reference's loss, with fused Adam", "The step of train-trees"
    rows = [[name, f"{ms:.1f}", f"{times[0] / ms:.1f}x"] for name, ms in zip(names, times)]
    print(markdown_table([["Training step", "ms a tree", "Speed-up"], *rows]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    commands.add_parser("chain", help="against pytorch-crf and torch-struct").set_defaults(run=benchmark_chain)
    tree = commands.add_parser("tree", help="against a program that trains node by node")
    tree.add_argument("plain", type=Path, help="a script that takes TREES STEPS and prints its milliseconds a tree")
    tree.add_argument("trees", type=Path)
    tree.add_argument("--steps", type=int, default=200)
    tree.set_defaults(run=benchmark_tree)
    options = parser.parse_args()
    warnings.filterwarnings("ignore", module="torch_struct|torchcrf|torch.distributions")
    torch.set_num_threads(1)
    torch.manual_seed(0)
    options.run(options)

"""Time the fast references beside the plain ones and their peers, in CPU time on one thread. Prints Markdown.

    python benchmarks/reference_speed.py chain [--every-shape]
    python benchmarks/reference_speed.py tree TREES [--node-by-node PROGRAM.py]

Use an idle machine. Other work slows some of these programs more than others, even in CPU time.
"""

import argparse
import math
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, NamedTuple

import torch
import torch_struct
import torchcrf
from measuring import cpu_seconds
from torch import Tensor

from autograder.commands.options import positive_int
from autograder.engine.errors import UsageError
from autograder.engine.locations import FAST_REFERENCE, REFERENCE
from autograder.engine.modules import imported
from autograder.engine.reports.tables import table
from autograder.experiments.trees import adam
from autograder.experiments.trees.models import MODEL_FILES, CrfLearner, Example
from autograder.experiments.trees.treebank import flattened, read_trees

Shape = tuple[int, int, int]  # B, T, M
Transitions = Callable[[Tensor], object]  # sets the pairwise scores in place
MAIN_SHAPES = [(1, 11, 5), (1, 25, 17), (32, 50, 9), (32, 50, 17), (32, 128, 64), (8, 512, 128), (1, 5000, 10)]
OTHER_SHAPES = [(2, 8, 3), (1, 64, 2), (16, 35, 12), (128, 20, 5), (3, 700, 6), (1, 5000, 2), (4, 90, 45), (1, 80, 300)]
TINY_SHAPES = [(1, 2, 2), (1, 4, 3)]
MAX_TORCH_STRUCT_TERMS = 10**7  # B T M^3. It holds them all in memory, and is far behind pytorch-crf by then.
WARM_UP_STEPS = adam.IDLE_STEPS + adam.SLEEP_EVERY  # until then fewer rows are awake than in the rest of an epoch
TREES_IN_A_TURN = 20

Step = Callable[[Example], None]


class ChainTimes(NamedTuple):
    """In ms. The partition functions include their gradients."""

    fast: float
    plain: float
    pytorch_crf: float
    torch_struct: float  # infinite where it is not run
    fast_viterbi: float
    plain_viterbi: float
    pytorch_crf_viterbi: float

    def speed_ups(self) -> list[float]:
        """For log Z and then Viterbi: over the plain reference, and over the faster peer."""
        return [
            self.plain / self.fast,
            min(self.pytorch_crf, self.torch_struct) / self.fast,
            self.plain_viterbi / self.fast_viterbi,
            self.pytorch_crf_viterbi / self.fast_viterbi,
        ]


def fastest_ms(calls: dict[str, Callable[[], object]], rounds: int = 3, seconds: float = 0.1) -> dict[str, float]:
    """The least time of each call. They take turns, so that a busy moment on the machine hits them all."""
    best = dict.fromkeys(calls, math.inf)
    for _ in range(rounds):
        for name, call in calls.items():
            deadline = time.process_time() + seconds
            while (start := time.process_time()) < deadline:
                call()
                best[name] = min(best[name], 1000 * (time.process_time() - start))
    return best


def chain_model(references: Path, states: int) -> Any:
    with imported(references / "chain-crf", ["bilstm_crf.py"]) as modules:
        return modules["bilstm_crf.py"].BiLSTM_CRF(1, states, 1, feature_dim=4)


def time_chain(shape: Shape, transitions: Transitions) -> ChainTimes:
    """Ours go through the graded methods, so they also pay for the linear layer. The peers get ready potentials."""
    batch_size, length, states = shape
    fast, plain = chain_model(FAST_REFERENCE, states), chain_model(REFERENCE, states)
    transitions(fast.pairwise_score.data)
    plain.load_state_dict(fast.state_dict())
    features = torch.randn(length, batch_size, 8, requires_grad=True)
    unary = fast.linear_transform(features).detach().requires_grad_()
    mask = torch.ones(length, batch_size, dtype=torch.bool)
    peer = torchcrf.CRF(states)
    peer.transitions = fast.pairwise_score
    peer.start_transitions, peer.end_transitions = fast.start_score, fast.stop_score
    torch.testing.assert_close(fast.log_partition(features), peer._compute_normalizer(unary, mask), rtol=1e-4, atol=0)

    partitions = {
        "fast": lambda: fast.log_partition(features).sum().backward(),
        "plain": lambda: plain.log_partition(features).sum().backward(),
        "pytorch_crf": lambda: peer._compute_normalizer(unary, mask).sum().backward(),
    }
    if batch_size * length * states**3 <= MAX_TORCH_STRUCT_TERMS:
        edges = (unary.transpose(0, 1)[:, 1:, :, None] + fast.pairwise_score.T).detach().contiguous().requires_grad_()
        partitions["torch_struct"] = lambda: torch_struct.LinearChain().sum(edges).sum().backward()
    decoders = {
        "fast_viterbi": lambda: fast.viterbi_decode(features),
        "plain_viterbi": lambda: plain.viterbi_decode(features),
        "pytorch_crf_viterbi": lambda: peer.decode(unary, mask),
    }
    times = {"torch_struct": math.inf} | fastest_ms(partitions)
    with torch.no_grad():
        return ChainTimes(**times, **fastest_ms(decoders))


def print_times(title: str, shapes: list[Shape], times: list[ChainTimes]) -> None:
    header = ["B, T, M", "log Z: fast", "plain", "pytorch-crf", "torch-struct", "Viterbi: fast", "plain", "pytorch-crf"]
    rows = []
    for shape, row in zip(shapes, times):
        cells = [f"{ms:.2f}" if math.isfinite(ms) else "not run" for ms in row]
        rows.append([", ".join(map(str, shape)), *cells])
    print(f"{title}, in ms:\n\n{table(header, rows)}\n", flush=True)


def benchmark_chain(arguments: argparse.Namespace) -> None:
    groups: list[tuple[str, list[Shape], Transitions]] = [
        ("The main shapes", MAIN_SHAPES, Tensor.normal_),
        ("The main shapes, one transition forbidden", MAIN_SHAPES, lambda eta: eta[0, 1].fill_(-math.inf)),
        ("The main shapes, transitions spread over 1e4", MAIN_SHAPES, lambda eta: eta.mul_(1e4)),
        ("Eight other shapes", OTHER_SHAPES, Tensor.normal_),
        ("Chains of two and four nodes", TINY_SHAPES, Tensor.normal_),
    ]
    rows = []
    for position, (title, shapes, transitions) in enumerate(groups):
        times = [time_chain(shape, transitions) for shape in shapes]
        if position == 0 or arguments.every_shape:
            print_times(title, shapes, times)
        columns = zip(*(row.speed_ups() for row in times))
        rows.append([title, *(f"{geometric_mean(column):.1f}x" for column in columns)])
    header = ["Speed-up, geometric mean", "log Z: over plain", "over the faster peer"]
    print(table([*header, "Viterbi: over plain", "over pytorch-crf"], rows))


def encoded_trees(path: Path) -> tuple[list[Example], int, int]:
    """With the numbers of words and of labels. Nothing is shuffled or replaced, so a program of one's own can agree."""
    words: dict[str, int] = {}
    tags: dict[str, int] = {}
    examples = []
    for sentence in map(flattened, read_trees(path)):
        word_indices = [words.setdefault(word, len(words)) for word in sentence.words]
        labels = [tags.setdefault(label, len(tags)) for label in sentence.labels]
        examples.append(Example(torch.tensor(word_indices), sentence.parents, torch.tensor(labels)))
    return examples, len(words), len(tags)


def drivers_step(references: Path, warm_up: Sequence[Example], vocab_size: int, tag_size: int) -> Step:
    with imported(references / "tree-crf", MODEL_FILES):
        learner = CrfLearner(vocab_size, tag_size)
    for example in warm_up:
        learner.step(example)
    return learner.step


def step_with_torchs_adam(references: Path, vocab_size: int, tag_size: int, fused: bool) -> Step:
    with imported(references / "tree-crf", MODEL_FILES) as modules:
        model = modules["lstm_crf_template.py"].LSTM_CRF(vocab_size, tag_size)
    optimizer = torch.optim.Adam(model.parameters(), lr=adam.LEARNING_RATE, fused=fused)

    def step(example: Example) -> None:
        optimizer.zero_grad()
        model.loss(*example).backward()
        optimizer.step()

    return step


def ms_per_tree(steps: dict[str, Step], examples: Sequence[Example]) -> dict[str, float]:
    """The steps take turns, so that a busy moment on the machine hits them all. The first tree is not timed."""
    first, *timed = examples
    for step in steps.values():
        step(first)
    seconds = dict.fromkeys(steps, 0.0)
    for position in range(0, len(timed), TREES_IN_A_TURN):
        for name, step in steps.items():
            start = time.process_time()
            for example in timed[position : position + TREES_IN_A_TURN]:
                step(example)
            seconds[name] += time.process_time() - start
    return {name: 1000 * total / len(timed) for name, total in seconds.items()}


def programs_ms_per_tree(program: Path, trees: Path, steps: int) -> float:
    """Its start and its first step are taken off."""
    command = sys.executable, program, trees
    return 1000 * (cpu_seconds(*command, steps) - cpu_seconds(*command, 1)) / (steps - 1)


def benchmark_tree(arguments: argparse.Namespace) -> None:
    examples, vocab_size, tag_size = encoded_trees(arguments.trees)
    sizes = vocab_size, tag_size
    if not 2 <= arguments.steps <= len(examples) - WARM_UP_STEPS:
        raise UsageError(f"--steps must be at least 2, and leave {WARM_UP_STEPS} of the {len(examples):,} trees over.")
    has_program = arguments.node_by_node and arguments.node_by_node.is_file()
    if not has_program:
        print("There is no --node-by-node program, so its row is left out.", file=sys.stderr)
    torch.set_flush_denormal(True)  # as train-trees does

    def one_round() -> dict[str, float]:
        times = {}
        if has_program:
            ms = programs_ms_per_tree(arguments.node_by_node, arguments.trees, arguments.steps)
            times["Node by node, torch's Adam"] = ms
        warm_up = examples[-WARM_UP_STEPS:]
        steps = {
            "Plain, torch's Adam": step_with_torchs_adam(REFERENCE, *sizes, fused=False),
            "Plain, the driver's step": drivers_step(REFERENCE, warm_up, *sizes),
            "Fast, torch's fused Adam": step_with_torchs_adam(FAST_REFERENCE, *sizes, fused=True),
            "Fast, the driver's step": drivers_step(FAST_REFERENCE, warm_up, *sizes),
        }
        return times | ms_per_tree(steps, examples[: arguments.steps])

    rounds = [one_round() for _ in range(arguments.rounds)]
    medians = {name: median(times[name] for times in rounds) for name in rounds[0]}
    first_row, *_ = medians.values()
    rows = [[name, f"{ms:.1f}", f"{first_row / ms:.1f}x"] for name, ms in medians.items()]
    print(table(["Training step", "ms a tree", "Speed-up"], rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    chain = commands.add_parser("chain", help="log Z and Viterbi, beside pytorch-crf and torch-struct")
    chain.add_argument("--every-shape", action="store_true", help="print the times behind every mean")
    chain.set_defaults(run=benchmark_chain)
    tree = commands.add_parser("tree", help="a training step of the LSTM-CRF")
    tree.add_argument("trees", type=Path, metavar="TREES", help="a file of training trees")
    program = "also time `python PROGRAM.py TREES STEPS`, which trains on the first STEPS trees"
    tree.add_argument("--node-by-node", type=Path, metavar="PROGRAM.py", help=program)
    tree.add_argument("--steps", type=int, default=200, help="(default: 200)")
    tree.add_argument("--rounds", type=positive_int, default=3, help="the median is reported (default: 3)")
    tree.set_defaults(run=benchmark_tree)
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", module="torch_struct|torchcrf|torch.distributions")
    torch.set_num_threads(1)
    torch.manual_seed(0)
    try:
        arguments.run(arguments)
    except UsageError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()

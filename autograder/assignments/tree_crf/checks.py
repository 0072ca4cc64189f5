"""tree-crf: what is checked, on which instances, for how many points."""

from dataclasses import replace
from functools import partial
from importlib import resources

from hypothesis import strategies as st

from autograder import experiments
from autograder.assignments.tree_crf.instances import bushy_trees, crf_tolerance, deep_trees, problems
from autograder.assignments.tree_crf.mistakes import MISTAKES
from autograder.authoring import GRADIENTS, OVERWRITTEN, Assignment, Check, Family, Function, Instance
from autograder.authoring.assignment import Expectations, KeyJob
from autograder.cases.expectations import Close
from autograder.engine.locations import PACKAGE

ORDINARY = ("tiny", "ordinary", "equal sizes", "only children")
ONES = ("one node", "one tag")
LARGE = ("far above zero", "far below zero", "far on both sides")
BIG = ("a long sentence", "depth 40", "depth 90", "many tags")
REPEATED = ("one model for many calls",)


def families(name: str) -> list[Family]:
    """N M^2 stays under 4,000, so that a solution in scalar loops has time and memory to spare."""
    problem, small = partial(problems, name), bushy_trees(3, 7)
    has_scores = name != "Encoder.forward"
    return [
        Family("tiny", problem(bushy_trees(2, 4), M=(2, 2), tiny=True), visible=8, hidden=12, tiny=True),
        Family("ordinary", problem(bushy_trees(3, 10)), visible=12, hidden=20),
        Family("equal sizes", problem(bushy_trees(2, 4), square=True), visible=3, hidden=4),
        Family(
            "only children",
            problem(st.integers(2, 6).flatmap(partial(deep_trees, sides=("none",)))),
            visible=2,
            hidden=4,
        ),
        Family("one node", problem(st.just([-1])), visible=2, hidden=3),
        Family("one tag", problem(small, M=(1, 1), H=(1, 1)), visible=2, hidden=2),
        *(
            Family(title, problem(small, signs=signs), visible=2, hidden=4, extreme=has_scores)
            for title, signs in zip(LARGE, [(1,), (-1,), (1, -1)])
        ),
        Family("a long sentence", problem(bushy_trees(70, 100), M=(3, 5)), visible=1, hidden=1, patience=2),
        Family("depth 40", problem(deep_trees(40), M=(2, 4)), visible=1, hidden=1, patience=2),
        Family(
            "depth 90",
            problem(deep_trees(90, ("none",) * 4 + ("left", "right")), M=(2, 2)),
            visible=1,
            hidden=0,
            patience=2,
        ),
        Family("many tags", problem(bushy_trees(3, 5), M=(17, 24)), visible=1, hidden=1, patience=2),
        Family(
            "one model for many calls",
            problem(bushy_trees(4, 5), M=(3, 3), H=(2, 2)),
            visible=5,
            hidden=5,
            one_model=True,
        ),
    ]


def function(name: str, outputs: list[str], points: float, **options: object) -> Function:
    unit = points / 8
    checks = [
        Check("values", 3 * unit, ORDINARY),
        Check("one node, one tag", unit / 2, ONES),
        Check("large magnitudes and sizes", 1.5 * unit, LARGE + BIG),
        Check("gradients", 1.5 * unit, ORDINARY, on=(GRADIENTS,)),
        Check("gradients in the hard cases", unit / 2, ONES + LARGE + BIG + REPEATED, on=(GRADIENTS,)),
        Check("repeated calls", unit / 2, REPEATED),
        Check("inputs left unchanged", unit / 2, on=(OVERWRITTEN,), needs="values"),
    ]
    return Function(name, outputs, families(name), checks, **options)  # type: ignore[arg-type]


def views(_: Instance, expected: Expectations) -> Expectations:
    """Parts of the beliefs, so that a right upward pass or right marginals earn something."""
    variables, factors = expected["variable_beliefs"], expected["factor_beliefs"]
    assert isinstance(variables, Close) and isinstance(factors, Close)
    return expected | {
        "variable_beliefs (the root's)": replace(variables, row=-1),
        "variable_beliefs (normalised)": replace(variables, normalised=True),
        "factor_beliefs (normalised)": replace(factors, normalised=True),
    }


def scores_or_log_probabilities(_: Instance, expected: Expectations) -> Expectations:
    assert isinstance(expected["scores"], Close)
    return expected | {"scores": replace(expected["scores"], normalised=True)}


BELIEF_PROPAGATION = Function(
    "belief_propagation",
    ["variable_beliefs", "factor_beliefs"],
    families("belief_propagation"),
    [
        Check("upward pass", 2, ORDINARY, on=("variable_beliefs (the root's)",)),
        Check("node marginals", 1.5, ORDINARY, on=("variable_beliefs (normalised)",)),
        Check("variable beliefs", 1, ORDINARY, on=("variable_beliefs",)),
        Check("edge marginals", 1, ORDINARY, on=("factor_beliefs (normalised)",)),
        Check("factor beliefs", 1, ORDINARY, on=("factor_beliefs",)),
        Check("one node, one tag", 0.5, ONES),
        Check("large magnitudes", 0.75, LARGE),
        Check("large and deep trees", 0.5, BIG),
        Check("gradients", 1, ORDINARY, on=(GRADIENTS,)),
        Check("gradients in the hard cases", 0.25, ONES + LARGE + BIG + REPEATED, on=(GRADIENTS,)),
        Check("repeated calls", 0.25, REPEATED),
        Check("inputs left unchanged", 0.25, on=(OVERWRITTEN,), needs="node marginals"),
    ],
    tolerance=crf_tolerance,
    expect=views,
    size_hints={"N": "So the unary potentials are handled well, and the fault is in the messages along the edges."},
)

ACCURACY = Function(
    "accuracy",
    ["node_accuracy", "leaf_accuracy"],
    families("accuracy"),
    [
        Check("all nodes", 0.75, ORDINARY, on=("node_accuracy",)),
        Check("leaves", 0.75, ORDINARY, on=("leaf_accuracy",)),
        Check("hard cases", 0.375, ONES + LARGE + BIG + REPEATED),
        Check("inputs left unchanged", 0.125, on=(OVERWRITTEN,), needs="all nodes"),
    ],
    tolerance=lambda _: 1e-5,
    differentiable=False,
)


def training_driver(_: int) -> dict[str, bytes]:
    files = {f"autograder/experiments/{name}": PACKAGE / "experiments" / name for name in experiments.TREE_DRIVER_FILES}
    script = resources.files(__package__) / "kit_files" / "train.py"
    return {name: path.read_bytes() for name, path in files.items()} | {"train.py": script.read_bytes()}


def key(job: KeyJob) -> str:
    from autograder.experiments.tree_training import run_experiment

    return "## Questions 12 to 14\n\n" + run_experiment(job.reference, job.data, job.out)


ASSIGNMENT = Assignment(
    "An LSTM-CRF on parse trees",
    [
        function("Encoder.forward", ["hidden"], 3),
        function("Baseline.forward", ["scores"], 1, expect=scores_or_log_probabilities, calls=["Encoder.forward"]),
        function("Baseline.loss", ["loss"], 1, calls=["Encoder.forward", "Baseline.forward"]),
        function("LSTM_CRF.potentials", ["unary", "pairwise"], 3),
        BELIEF_PROPAGATION,
        function("log_score", ["score"], 2, tolerance=crf_tolerance),
        function(
            "negative_log_likelihood", ["nll"], 3, tolerance=crf_tolerance, calls=["belief_propagation", "log_score"]
        ),
        ACCURACY,
    ],
    mistakes=MISTAKES,
    mistakes_in="textbook",
    total_points=25,
    errata=["Question 14 asks for the validation accuracy where it means the validation loss."],
    libraries=("torch", "nltk", "sklearn", "scipy", "matplotlib", "tqdm"),
    kit_files=training_driver,
    kit_readme=(
        "`python train.py --help` trains your two models and draws the table and plots of questions 12 to 14. "
        "It is not needed for grading."
    ),
    key=key,
)

"""chain-crf: what is checked, on which instances, for how many points."""

from functools import partial

from autograder.assignments.chain_crf.instances import any_best_path, chains, spare_unused_ends, tolerance
from autograder.assignments.chain_crf.mistakes import MISTAKES
from autograder.authoring import GRADIENTS, OVERWRITTEN, Assignment, Check, Family, Function
from autograder.authoring.assignment import KeyJob

SMALL = ("tiny", "one position", "one sequence", "one state")
ORDINARY = ("ordinary", "equal sizes")
LARGE = ("far above zero", "far below zero", "far on both sides", "longer, far below zero")
BIG = ("long", "many states", "large batch")
ENDS = ("tiny, with start and stop", "with start and stop", "far from zero, with start and stop")
REPEATED = ("one model for many calls",)


def families(*arguments: str) -> list[Family]:
    """T B M^2 stays under 10,000, so that a solution in scalar loops has time and memory to spare."""
    chain = partial(chains, arguments)
    tiny = partial(chain, T=(1, 3), B=(1, 2), M=(2, 3), tiny=True)
    short = partial(chain, T=(3, 5))
    # From words, each position costs two steps of an LSTM, and tests nothing that the other functions' do not.
    longest, usual = ((40, 50), (2, 5)) if "obs_seq" in arguments else ((150, 200), (2, 8))
    chain = partial(chain, T=usual)
    return [
        Family("tiny", tiny(), visible=6, hidden=7, tiny=True),
        Family("one position", chain(T=(1, 1)), visible=2, hidden=3),
        Family("one sequence", chain(B=(1, 1)), visible=3, hidden=3),
        Family("one state", chain(M=(1, 1)), visible=2, hidden=2),
        Family("ordinary", chain(), visible=9, hidden=13),
        Family("equal sizes", chain(M=(2, 4), square=True), visible=3, hidden=4),
        Family("far above zero", short(signs=(1,)), visible=2, hidden=3, extreme=True),
        Family("far below zero", short(signs=(-1,)), visible=2, hidden=3, extreme=True),
        Family("far on both sides", short(signs=(1, -1)), visible=2, hidden=4, extreme=True),
        Family(
            "longer, far below zero",
            chain(T=(30, 36), B=(2, 2), M=(2, 3), signs=(-1,)),
            visible=1,
            hidden=1,
            extreme=True,
        ),
        Family("long", chain(T=longest, B=(2, 2), M=(3, 5)), visible=1, hidden=1, patience=2),
        Family("many states", chain(T=(3, 5), B=(2, 2), M=(17, 24)), visible=1, hidden=1, patience=2),
        Family("large batch", chain(T=(2, 4), B=(33, 40), M=(2, 3)), visible=1, hidden=1, patience=2),
        Family("tiny, with start and stop", tiny(ends=True), visible=4, hidden=4, tiny=True),
        Family("with start and stop", chain(T=(1, 6), B=(1, 4), ends=True), visible=6, hidden=7),
        Family(
            "far from zero, with start and stop", short(ends=True, signs=(1, -1)), visible=1, hidden=2, extreme=True
        ),
        Family("one model for many calls", chain(T=(2, 4), B=(2, 3), M=(3, 3)), visible=4, hidden=4, one_model=True),
    ]


def differentiable(
    name: str, output: str, arguments: tuple[str, ...], points: int, calls: tuple[str, ...] = ()
) -> Function:
    unit = points / 16
    checks = [
        Check("small cases", 3 * unit, SMALL),
        Check("values", 3 * unit, ORDINARY),
        Check("large magnitudes", 2 * unit, LARGE),
        Check("large sizes", 2 * unit, BIG),
        Check("gradients", 2 * unit, ORDINARY, on=(GRADIENTS,)),
        Check("gradients in the hard cases", unit, SMALL + LARGE + BIG + REPEATED, on=(GRADIENTS,)),
        Check("start and stop scores", 2 * unit, ENDS, on=(output, GRADIENTS)),
        Check("repeated calls", unit / 2, REPEATED),
        Check("inputs left unchanged", unit / 2, on=(OVERWRITTEN,), needs="values"),
    ]
    return Function(
        f"BiLSTM_CRF.{name}",
        [output],
        families(*arguments),
        checks,
        tolerance=tolerance,
        expect=spare_unused_ends,
        zero_state=["lstm"] * ("obs_seq" in arguments),
        calls=[f"BiLSTM_CRF.{callee}" for callee in calls],
        size_hints=SIZE_HINTS,
    )


SIZE_HINTS = {
    "B": "Something mixes the sequences of a batch: check the axis of each sum, maximum and index.",
    "T": "So the first position is handled well, and the fault is in the step from one position to the next.",
}

VITERBI = Function(
    "BiLSTM_CRF.viterbi_decode",
    ["max_score", "state_seq"],
    [
        *families("feature_seq"),
        Family("tied paths", chains(("feature_seq",), T=(2, 6), M=(2, 4), tiny=True), visible=3, hidden=6, ties=True),
        Family("tied paths that share no state", chains(("feature_seq",), cycles=True), visible=3, hidden=5, ties=True),
    ],
    [
        Check("small cases", 2, SMALL),
        Check("max score", 3, ORDINARY, on=("max_score",)),
        Check("best path", 3, ORDINARY, on=("state_seq",)),
        Check("ties", 2, ("tied paths", "tied paths that share no state")),
        Check("large magnitudes", 1.5, LARGE),
        Check("large sizes", 1.5, BIG),
        Check("start and stop scores", 2, ENDS),
        Check("repeated calls", 0.5, REPEATED),
        Check("inputs left unchanged", 0.5, on=(OVERWRITTEN,), needs="max score"),
    ],
    tolerance=tolerance,
    expect=any_best_path,
    differentiable=False,
    size_hints=SIZE_HINTS,
)


def key(job: KeyJob) -> str:
    from autograder.experiments.ner import run_experiment

    return "## Named entities\n\n" + run_experiment(job.reference, job.data, job.out)


ASSIGNMENT = Assignment(
    "A linear-chain CRF on BiLSTM features",
    [
        differentiable("log_partition", "log_z", ("feature_seq",), 16),
        differentiable("log_score", "score", ("feature_seq", "state_seq"), 4),
        differentiable("neg_log_likelihood", "nll", ("obs_seq", "state_seq"), 4, ("log_partition", "log_score")),
        VITERBI,
    ],
    mistakes=MISTAKES,
    mistakes_in="textbook",
    total_points=40,
    errata=[
        "The handout's equations have no start or stop score, while the template does. A solution that follows the "
        'equations alone loses only the checks named "start and stop scores", and is told why.'
    ],
    libraries=("torch", "sklearn", "scipy", "matplotlib", "tqdm"),
    kit_readme="`python bilstm_crf.py` trains your model on a toy problem and prints its tags.",
    key=key,
)

import numpy as np
from points import points

from autograder.authoring import (
    GRADIENTS,
    OVERWRITTEN,
    Assignment,
    Check,
    Edit,
    Family,
    Function,
    Manual,
    Mistake,
    Question,
    rounding,
)
from autograder.cases.expectations import Close, Walks
from autograder.cases.forms import Choice, Numbers, Sets

FAMILIES = [
    Family("tiny", points(tiny=True), visible=4, hidden=4, tiny=True),
    Family("ordinary", points(), visible=6, hidden=6, patience=2, one_model=True),
]


def loosely(instance, expected):
    return expected | {"log_joint": Close(expected["log_joint"].value, 1e-4)}


def any_nearest(instance, expected):
    distances = np.abs(instance.arguments["x"][:, None] - instance.weights["means"])
    moves = [{int(k): n + 1 for k in np.flatnonzero(row == row.min())} for n, row in enumerate(distances)]
    return expected | {"components": Walks([[*moves, {}]], expected["components"].value.astype(int))}


def questions(solution, seed):
    return [
        Question("1", "a third", 1, Numbers(digits=2), [1 / 3]),
        Question("2", "whether the loss is convex", 1, Choice(("yes", "no")), "no", "In the means."),
        Question("3", "the cliques", 1, Sets("XZ"), frozenset([frozenset("XZ")])),
    ]


ASSIGNMENT = Assignment(
    "Mixtures",
    [
        Function(
            "Mixture.log_joint",
            ["log_joint"],
            FAMILIES,
            [
                Check("tiny cases", 1, families=("tiny",), on=("log_joint",)),
                Check("values", 2),
                Check("gradients", 1, on=(GRADIENTS,)),
                Check("inputs left unchanged", 1, on=(OVERWRITTEN,), needs="values"),
            ],
            tolerance=lambda instance: rounding(20, 4),
            expect=loosely,
        ),
        Function("Mixture.loss", ["loss"], FAMILIES, [Check("values", 4)], calls=["Mixture.log_joint"]),
        Function(
            "Mixture.nearest",
            ["components"],
            FAMILIES,
            [Check("most", 2, share=0.9)],
            differentiable=False,
            expect=any_nearest,
        ),
    ],
    mistakes=[
        Mistake("no-half", "the squares are not halved.", Edit("Mixture.log_joint", "0.5 * ", "")),
        Mistake("summed", "the losses are summed.", Edit("Mixture.loss", ".mean()", ".sum()")),
    ],
    mistakes_in="by_steps",
    questions=questions,
    manual=[Manual("4: a proof", 6)],
    total_points=20,
    errata=["None yet."],
    kit_files=lambda seed: {"data/seed.txt": str(seed).encode()},
    key=lambda job: f"## Data\n\nThe seed is {job.data_seed}.",
)

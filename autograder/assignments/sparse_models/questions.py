"""The typed questions. Where right solvers can disagree, a range is accepted."""

import math
import warnings
from collections.abc import Callable
from types import SimpleNamespace

import numpy as np

from autograder.authoring import Numbers, Question

from . import data

LAMBDA = 40.0
GRAPH_LAMBDAS = [1e-5, 1e-4, 1e-3, 1e-2, 1e-1]


def bound_on_c(condition: Callable[[np.ndarray, np.ndarray], float]) -> float:
    from scipy.optimize import brentq

    return float(brentq(lambda c: condition(data.covariance(c), data.TRUE_EDGES) - 1, 0.01, 0.45))


def _largest_c(condition: Callable[[np.ndarray, np.ndarray], float]) -> tuple[float, float, float]:
    """From the last two-digit number that meets the condition, up to the bound rounded to two digits and a bit."""
    bound = bound_on_c(condition)
    return math.floor(100 * bound) / 100, bound, bound + 0.0055


def questions(solution: SimpleNamespace, seed: int) -> list[Question]:
    train, test = _lasso_errors(solution, data.terms_regression(seed))
    precision, recall = _graph_scores(solution, np.cov(data.terms_samples(seed).T))
    one, five = Numbers(digits=2), Numbers(len(GRAPH_LAMBDAS), digits=2)
    on_lasso = f"Use data/lasso.npz and lambda = {LAMBDA:g}."
    on_graph = (
        "Use data/graph.npy and lambda = 1e-5, 1e-4, 1e-3, 1e-2, 1e-1. The true edges are 1-2, 1-3, 2-3, 2-4, 3-4."
    )
    glasso, dtrace = _largest_c(solution.glasso_condition), _largest_c(solution.dtrace_condition)
    on_c = "Give that one number, and not an interval."
    return [
        Question("2.1_train", "the Lasso's training MSE", 0.5, one, [train], on_lasso),
        Question("2.1_test", "its test MSE", 0.5, one, [test], "Minimisers differ in this, and any of them is right."),
        Question("3.2_precision", "the precision of graphical Lasso", 2, five, precision, on_graph),
        Question("3.2_recall", "its recall", 2, five, recall),
        Question("3.3", "the largest c that meets condition (25)", 4, one, [glasso], on_c),
        Question("3.5", "the largest c that meets condition (28)", 4, one, [dtrace], on_c),
    ]


def _lasso_errors(solution: SimpleNamespace, made: data.Regression) -> list[tuple[float, float, float]]:
    from sklearn.linear_model import Lasso

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # with its defaults the solver may stop early, and that answer counts too
        hasty = Lasso(LAMBDA / (2 * data.ROWS), fit_intercept=False).fit(made.X_train, made.y_train).coef_
        best = solution.fit_lasso(made.X_train, made.y_train, LAMBDA)
    train, test = zip(*map(made.errors, [best, hasty, *_extreme_minimisers(made, best)]))
    return [(0.95 * min(train), train[0], 1.05 * max(train)), (0.9 * min(test), test[0], 1.1 * max(test))]


def _extreme_minimisers(made: data.Regression, beta: np.ndarray) -> list[np.ndarray]:
    """Minimisers share their fit and their norm, so they form a polytope. Walk it down and up the test error."""
    from scipy.optimize import linprog

    pull = 2 * made.X_train.T @ (made.y_train - made.X_train @ beta)
    signs = np.sign(pull) * (np.abs(pull) > 0.999 * LAMBDA)
    _, strengths, directions = np.linalg.svd(np.vstack([made.X_train * signs, np.abs(signs)]), full_matrices=False)
    fixed = directions[strengths > 1e-8]
    found = []
    for direction in (1, -1):
        point = beta
        for step in range(25):
            slope = made.X_test.T @ (made.X_test @ point - made.y_test)
            corner = linprog(direction * slope * signs, A_eq=fixed, b_eq=fixed @ np.abs(beta)).x * signs
            point = point + (corner - point) * (2 / (step + 2) if direction == 1 else 1)
            found.append(point)
    return found


def _graph_scores(solution: SimpleNamespace, S: np.ndarray) -> list[list[object]]:
    from sklearn.covariance import graphical_lasso

    scores: list[list[object]] = [[], []]
    for lam in GRAPH_LAMBDAS:
        as_printed = solution.fit_graphical_lasso(S + lam * np.eye(len(S)), lam)  # (24) penalises the diagonal too
        thetas = [solution.fit_graphical_lasso(S, lam), graphical_lasso(S, lam)[1], as_printed]
        for answers, values in zip(scores, zip(*(solution.precision_recall(t, data.TRUE_EDGES) for t in thetas))):
            low, exact, high = map(float, (min(values), values[0], max(values)))
            answers.append(exact if low == high else (low - 0.005, exact, high + 0.005))
    return scores

"""The worked answers to sections 2 and 3, computed with the reference solution on this term's data."""

import warnings
from typing import Any

import numpy as np

from autograder.authoring import KeyJob, table

from . import data
from .questions import GRAPH_LAMBDAS, LAMBDA, bound_on_c


def write_key(job: KeyJob) -> str:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # at the smallest lambdas the Lasso's solver runs out of iterations
        return "\n\n".join([f"The data has the seed {job.data_seed}.", _regression(job), _graph(job), _conditions(job)])


def _axes(**labels: Any) -> Any:
    from matplotlib.figure import Figure

    return Figure((6.5, 4), layout="constrained").add_subplot(**labels)


def _picture(axes: Any, job: KeyJob, name: str) -> str:
    axes.legend()
    axes.figure.savefig(job.out / name, dpi=110)
    return f"![{axes.get_title()}]({name})"


def _regression(job: KeyJob) -> str:
    solution, shuffled = job.solution, data.terms_regression(job.data_seed)
    lambdas = np.logspace(-5, 5, 10)
    train, test = solution.lasso_sweep(*shuffled.split.values(), lambdas)
    rows: list[tuple[Any, ...]] = []
    for name, made, fit in [
        (f"Lasso, lambda = {LAMBDA:g}", shuffled, lambda X, y: solution.fit_lasso(X, y, LAMBDA)),
        ("2.3.1: the best column of each group", shuffled, solution.fit_heterogeneous),
        ("2.3.2: the first column of each group", data.terms_regression(job.data_seed, True), solution.fit_ordered),
    ]:
        beta = fit(made.X_train, made.y_train)
        pairs = [(made.X_train, made.y_train), (made.X_test, made.y_test)]
        rows.append((name, *(round(float(np.square(y - X @ beta).mean()), 2) for X, y in pairs)))

    axes = _axes(title="The Lasso's errors", xlabel="lambda", ylabel="MSE", xscale="log", yscale="log")
    axes.plot(lambdas, train, "o-", label="training")
    axes.plot(lambdas, test, "s-", label="test")
    for (name, _, error), colour, dashes in zip(rows[1:], ("C2", "C3"), ("--", ":")):
        axes.axhline(error, color=colour, linestyle=dashes, label=f"test, {name[:5]}")
    largest = [
        round(float(solution.irrepresentable(made.X_train, np.flatnonzero(made.beta).tolist()).max()), 4)
        for made in (data.any_regression(np.random.default_rng(job.data_seed), False, redrawn=0), shuffled)
    ]
    sweep = table(
        ["lambda", "Training MSE", "Test MSE"], [[f"{x:.3g}" for x in row] for row in zip(lambdas, train, test)]
    )
    return (
        f"## Section 2.1\n\n{_picture(axes, job, 'lasso-sweep.png')}\n\n{sweep}\n\nThe minimiser need not be "
        "unique, so "
        "other solvers may give other test errors.\n\n## Section 2.2\n\nAn exact copy of active column j has "
        "C_ba equal to "
        f"row j of C_aa, so its entry of (22) is 1, and not below 1. Computed, the largest entry is {largest[0]} with "
        f"exact copies and {largest[1]} on this term's data.\n\n## Section 2.3\n\nBoth methods group the columns by "
        "correlation and fit least squares to one column of each group. The noise alone gives an MSE of 1.\n\n"
        f"{table(['Method', 'Training MSE', 'Test MSE'], rows)}"
    )


def _graph(job: KeyJob) -> str:
    import networkx as nx

    S, solution = np.cov(data.terms_samples(job.data_seed).T), job.solution
    rows = []
    for lam in GRAPH_LAMBDAS:
        thetas = [solution.fit_graphical_lasso(S, lam), solution.fit_dtrace(S, lam)]
        scores = [score for theta in thetas for score in solution.precision_recall(theta, data.TRUE_EDGES)]
        rows.append((lam, *(round(float(score), 3) for score in scores)))
    axes = _axes(title="The true graph", frame_on=False)
    graph = nx.relabel_nodes(nx.from_numpy_array(data.TRUE_EDGES), lambda node: node + 1)
    places = {1: (0, 0), 2: (1, 1), 3: (1, -1), 4: (2, 0)}
    nx.draw_networkx(graph, places, ax=axes, node_color="white", edgecolors="black", node_size=700)
    axes.plot([0.08, 1.92], [0, 0], "C3--", label="graphical Lasso's false edge")
    header = ["lambda", "Graphical Lasso: precision", "recall", "D-trace: precision", "recall"]
    error = np.abs(solution.fit_dtrace(S, 0) - np.linalg.inv(S)).max()
    return (
        f"## Sections 3.2 and 3.4\n\n{data.SAMPLES:,} samples with c = "
        f"{data.C}.\n\n{_picture(axes, job, 'graph.png')}\n\n"
        f"{table(header, rows)}\n\nAt lambda = 0 the D-trace estimate is within {error:.0e} of the inverse of S."
    )


def _conditions(job: KeyJob) -> str:
    conditions = {
        "(25), graphical Lasso": job.solution.glasso_condition,
        "(28), D-trace": job.solution.dtrace_condition,
    }
    axes, values = _axes(title="The consistency conditions", xlabel="c", ylabel="left side"), np.linspace(0, 0.45, 46)
    for name, condition in conditions.items():
        axes.plot(values, [condition(data.covariance(c), data.TRUE_EDGES) for c in values], label=name)
    axes.axhline(1, color="0.5", linestyle=":")
    bounds = [(name, bound_on_c(condition)) for name, condition in conditions.items()]
    return (
        f"## Sections 3.3 and 3.5\n\n{_picture(axes, job, 'conditions.png')}\n\n"
        f"{table(['Condition', 'Holds for c below'], bounds)}\n\nData that meets (28) and not (25) has c "
        "between the two."
    )

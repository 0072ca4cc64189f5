"""Known mistakes in sparse-models, as edits of the reference."""

from functools import partial

from autograder.authoring import Edit, Mistake

lasso = partial(Edit, "fit_lasso")
sweep = partial(Edit, "lasso_sweep")
irrepresentable = partial(Edit, "irrepresentable")
glasso = partial(Edit, "fit_graphical_lasso")
scores = partial(Edit, "precision_recall")
dtrace = partial(Edit, "fit_dtrace")


def conditions(old: str, new: str) -> list[Edit]:
    return [Edit("glasso_condition", old, new), Edit("dtrace_condition", old, new)]


SUPPORT = "(edges | np.eye(len(edges), dtype=bool)).ravel()"
ROWS = "np.linalg.solve(gamma[support][:, support], gamma[support][:, ~support]).T"

MISTAKES = [
    Mistake(
        "lambda-not-rescaled",
        "lambda is handed to the solver on another scale. Compare the objective in its documentation with equation 20.",
        *(lasso("lam / (2 * len(y))", alpha) for alpha in ("lam", "lam / len(y)", "lam / 2")),
    ),
    Mistake(
        "intercept",
        "the solver fits an intercept, as scikit-learn does unless told not to. Equation 20 has none.",
        lasso("fit_intercept=False", "fit_intercept=True"),
    ),
    Mistake(
        "ridge",
        "the penalty is the squared L2 norm. Equation 20 has the L1 norm.",
        lasso("return Lasso", "return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)\n    Lasso"),
    ),
    Mistake(
        "not-the-mean-squared-error",
        "the squared errors are summed, or the root of their mean is taken. Section 2 uses their mean.",
        sweep("y_train).mean(1)", "y_train).sum(1)", "y_test).mean(1)", "y_test).sum(1)"),
        sweep("y_train).mean(1)", "y_train).mean(1) ** 0.5", "y_test).mean(1)", "y_test).mean(1) ** 0.5"),
    ),
    Mistake(
        "lambdas-reordered",
        "the lambdas are sorted, as path solvers do. The errors go in the order given.",
        sweep("in lambdas]", "in sorted(lambdas)]"),
        sweep("in lambdas]", "in sorted(lambdas)[::-1]]"),
    ),
    Mistake(
        "fitted-on-test-data",
        "the model is fitted to the test data. Both errors are those of the fit to the training data.",
        sweep("betas @ X_test.T", "np.array([fit_lasso(X_test, y_test, lam) for lam in lambdas]) @ X_test.T"),
    ),
    Mistake(
        "absolute-value-misplaced",
        "the absolute value is missing, or taken before the sum. In inequality 22 it comes last.",
        irrepresentable("np.abs(", "("),
        irrepresentable(
            " @ np.linalg.solve(X_a.T @ X_a, np.ones(len(active))))", " @ np.linalg.inv(X_a.T @ X_a)).sum(1)"
        ),
    ),
    Mistake(
        "columns-centred",
        "the columns are centred, as np.cov does. The matrices C of inequality 22 are plain products.",
        irrepresentable("X_a, X_b = ", "X = X - X.mean(0)\n    X_a, X_b = "),
    ),
    Mistake(
        "inverse-missing",
        "a matrix is not inverted, or is inverted entry by entry. See inequalities 22, 25 and 28.",
        irrepresentable("np.linalg.solve(X_a.T @ X_a,", "np.dot(1 / (X_a.T @ X_a),"),
        *conditions("np.linalg.solve(gamma", "np.dot(gamma"),
    ),
    Mistake(
        "first-copy-taken",
        "the first column of each group is taken. That knowledge belongs to section 2.3.2; here the columns "
        "are shuffled.",
        Edit(
            "fit_heterogeneous", "groups = groups_of_copies(X)", "groups = [group[:1] for group in groups_of_copies(X)]"
        ),
    ),
    Mistake(
        "first-five-columns",
        "the first five columns are taken for the active ones. Each only lies to the left of its own copies.",
        Edit("fit_ordered", "[group[0] for group in groups_of_copies(X)]", "[0, 1, 2, 3, 4]"),
    ),
    Mistake(
        "covariance-for-precision",
        "the estimated covariance is returned. Theta is its inverse.",
        glasso("[1]  #", "[0]  #"),
    ),
    Mistake(
        "diagonal-penalised",
        "the diagonal is penalised too. The handout's norm includes it, but the docstring's does not.",
        glasso("(S, lam, tol", "(S + lam * np.eye(len(S)), lam, tol"),
        dtrace("lam * (1 - identity)", "lam"),
    ),
    Mistake(
        "penalty-rescaled",
        "the penalty is halved, doubled or missing. It is lam for each of (i, j) and (j, i).",
        glasso("(S, lam, tol", "(S, lam / 2, tol"),
        dtrace("step * lam", "step * lam / 2"),
        dtrace("step * lam", "step * lam * 2"),
        dtrace("step * lam", "0"),
    ),
    Mistake(
        "threshold-without-step",
        "the soft threshold is lam itself. In a proximal step it is scaled by the step size.",
        dtrace("step * lam", "lam"),
    ),
    Mistake(
        "gradient-not-symmetric",
        "the gradient of equation 27 is taken as if Theta need not be symmetric.",
        dtrace("(S @ theta + theta @ S) / 2", "S @ theta"),
    ),
    Mistake(
        "diagonal-as-edges",
        "the diagonal counts among the edges. An edge is a pair i < j.",
        scores("> 1e-8, 1)", "> 1e-8)"),
        scores("> 1e-8, 1)", "> 1e-8); edges = edges | np.eye(len(edges), dtype=bool)"),
    ),
    Mistake(
        "negative-entries-missed",
        "only positive entries count as edges. Any entry whose size is above the threshold does.",
        scores("np.abs(theta)", "theta"),
    ),
    Mistake(
        "other-threshold",
        "an edge is judged by another threshold than the docstring's.",
        scores("> 1e-8, 1)", "> 0, 1)"),
        scores("> 1e-8, 1)", "> 1e-3, 1)"),
    ),
    Mistake(
        "support-without-diagonal",
        "the diagonal is left out of the support. The precision matrix is not zero there, so it belongs.",
        *conditions(SUPPORT, "edges.ravel()"),
        *conditions(
            ROWS, "np.linalg.solve(gamma[edges.ravel()][:, edges.ravel()], gamma[edges.ravel()][:, ~support]).T"
        ),
    ),
    Mistake(
        "wrong-norm",
        "another norm is taken. Inequalities 25 and 28 sum the absolute values in each row, and take the largest sum.",
        *conditions("np.abs(rows).sum(1)", "np.abs(rows).sum(0)"),
        *conditions("np.abs(rows).sum(1)", "np.abs(rows.sum(1))"),
        *conditions("np.abs(rows).sum(1)", "np.linalg.norm(rows, axis=1)"),
    ),
    Mistake(
        "wrong-kronecker",
        "the Kronecker sum and product are confused. Inequality 25 has the product, and 28 the sum.",
        Edit("dtrace_condition", "(np.kron(Sigma, identity) + np.kron(identity, Sigma)) / 2", "np.kron(Sigma, Sigma)"),
    ),
    Mistake(
        "results-swapped",
        None,
        scores(
            "found / estimated.sum(), found / np.triu(edges).sum()",
            "found / np.triu(edges).sum(), found / estimated.sum()",
        ),
    ),
]

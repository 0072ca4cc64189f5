"""Sparse regression and graph estimation (the handout's sections 2 and 3). Equation numbers are the handout's.

X is [n, p] and y is [n]. S and Sigma are symmetric, positive definite and [p, p]. `edges` is a symmetric [p, p] array
of booleans with a False diagonal. No model has an intercept.

What the checks rely on:
- Arguments are NumPy arrays. You may use scikit-learn and SciPy, and their default tolerances are enough.
- A function leaves its arguments unchanged, and may be called many times in one process.
- A scalar is anything with one element; other shapes are exact. Arrays may be returned as lists.
- You may add functions and helper modules under any name. Submit the helper modules too.

The data is in the kit's folder `data`. Load it under the main guard at the end of this file.
"""

import numpy as np

# BEGIN SOLUTION
from sklearn.covariance import graphical_lasso
from sklearn.linear_model import Lasso

RESTARTS = 100


def groups_of_copies(X: np.ndarray) -> list[np.ndarray]:
    """The columns' indices, in order, grouped by correlation: copies have about 0.9, and others about 0."""
    leaders = (np.corrcoef(X.T) > 0.55).argmax(1)
    return [np.flatnonzero(leaders == leader) for leader in np.unique(leaders)]


def least_squares_on(X: np.ndarray, y: np.ndarray, columns: list[int]) -> np.ndarray:
    beta = np.zeros(X.shape[1])
    beta[columns] = np.linalg.lstsq(X[:, columns], y, rcond=None)[0]
    return beta


def largest_row_norm(gamma: np.ndarray, edges: np.ndarray) -> float:
    """The left side of (25) and (28), for their p^2 by p^2 matrix."""
    support = (edges | np.eye(len(edges), dtype=bool)).ravel()
    rows = np.linalg.solve(gamma[support][:, support], gamma[support][:, ~support]).T
    return float(np.abs(rows).sum(1).max())


# END SOLUTION


def fit_lasso(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Coefficients [p] that minimise |y - X beta|^2 + lam |beta|_1: equation 20, exactly as it is scaled there.

    Any minimiser is right. Its objective must be within about 0.1% of the least.
    """
    # BEGIN SOLUTION
    # scikit-learn divides the squared error by 2n.
    return Lasso(alpha=lam / (2 * len(y)), fit_intercept=False, tol=1e-8, max_iter=20_000).fit(X, y).coef_  # (20)
    # END SOLUTION


def lasso_sweep(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, y_test: np.ndarray, lambdas: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fit the Lasso to the training data for each lambda (section 2.1).

    Returns:
        train_mse, test_mse: the mean squared errors, each with an entry for each lambda, in the order given.
    """
    # BEGIN SOLUTION
    betas = np.array([fit_lasso(X_train, y_train, lam) for lam in lambdas])
    return np.square(betas @ X_train.T - y_train).mean(1), np.square(betas @ X_test.T - y_test).mean(1)
    # END SOLUTION


def irrepresentable(X: np.ndarray, active: list[int]) -> np.ndarray:
    """The left side of inequality 22, where `active` lists the columns of X_a. Do not centre the columns.

    Returns:
        [p - q]: an entry for each other column, from left to right.
    """
    # BEGIN SOLUTION
    X_a, X_b = X[:, active], np.delete(X, active, axis=1)
    return np.abs(X_b.T @ X_a @ np.linalg.solve(X_a.T @ X_a, np.ones(len(active))))  # (22); the 1/n cancel
    # END SOLUTION


def fit_heterogeneous(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Coefficients [p] that generalise, using the knowledge of section 2.3.1.

    The data is made like data/lasso.npz: n = 200, p = 400, five active columns anywhere, and copies of them in which
    the same 10% of rows were drawn anew. In test data all columns are independent, and the noise alone gives an MSE
    of 1. Yours must be at most 2 on three of five data sets, and take about a second on each.
    """
    # BEGIN SOLUTION
    # Each group of copies holds one active column. In the redrawn rows only that one explains y, so choose from each
    # group in turn the column that leaves the least residual. That can get stuck, hence the restarts.
    groups = groups_of_copies(X)
    strengths = np.linalg.lstsq(np.stack([X[:, group].mean(1) for group in groups], 1), y, rcond=None)[0]
    gram, target = X.T @ X, X.T @ y
    generator = np.random.default_rng(0)
    fits = {}
    for _ in range(RESTARTS):
        chosen = [int(generator.choice(group)) for group in groups]
        for k in np.tile(np.argsort(-strengths), 4):
            group, others = groups[k], strengths * (np.arange(len(groups)) != k)
            gain = 2 * (target[group] - gram[np.ix_(group, chosen)] @ others) - strengths[k] * gram[group, group]
            chosen[k] = int(group[(strengths[k] * gain).argmax()])
        fits[tuple(chosen)] = least_squares_on(X, y, chosen)
    return min(fits.values(), key=lambda beta: np.square(y - X @ beta).sum())
    # END SOLUTION


def fit_ordered(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Coefficients [p] that generalise, using the knowledge of section 2.3.2.

    The data is made like data/lasso_ordered.npz: as above, but each active column lies to the left of its copies.
    The active columns need not be the first five. Your test MSE must be at most 1.3 on three of five data sets.
    """
    # BEGIN SOLUTION
    return least_squares_on(X, y, [group[0] for group in groups_of_copies(X)])
    # END SOLUTION


def fit_graphical_lasso(S: np.ndarray, lam: float) -> np.ndarray:
    """The precision matrix Theta [p, p] that minimises equation 24 for the empirical covariance S, to within 1%.

    Penalise the entries off the diagonal, both (i, j) and (j, i), and not the diagonal, as scikit-learn does.
    """
    # BEGIN SOLUTION
    return graphical_lasso(S, lam, tol=1e-7, enet_tol=1e-10, max_iter=500)[1]  # (24)
    # END SOLUTION


def precision_recall(theta: np.ndarray, edges: np.ndarray) -> tuple[float, float]:
    """The precision and recall of the graph that a precision matrix implies, against the true edges (section 3.2).

    An estimated edge is a pair i < j with |theta[i, j]| > 1e-8. Both graphs have at least one edge.
    """
    # BEGIN SOLUTION
    estimated = np.triu(np.abs(theta) > 1e-8, 1)
    found = (estimated & edges).sum()
    return found / estimated.sum(), found / np.triu(edges).sum()
    # END SOLUTION


def fit_dtrace(S: np.ndarray, lam: float) -> np.ndarray:
    """The symmetric Theta [p, p] that minimises <Theta^2, S> / 2 - tr(Theta) + lam |Theta|_1: equation 27.

    Drop the handout's constraint diag(Theta) = 0, and penalise the entries off the diagonal, both (i, j) and (j, i).
    The minimiser is positive definite by itself. Its optimality conditions must hold to within 0.002.
    """
    # BEGIN SOLUTION
    # Proximal gradient descent. The smooth part's curvature lies between the least and the largest eigenvalue of S.
    identity, step = np.eye(len(S)), 1 / np.linalg.eigvalsh(S)[-1]
    threshold = step * lam * (1 - identity)
    theta, previous = identity, 0 * identity
    while np.abs(theta - previous).max() > 1e-11:
        moved = theta - step * ((S @ theta + theta @ S) / 2 - identity)  # the gradient of (27)
        theta, previous = moved - np.clip(moved, -threshold, threshold), theta
    return theta
    # END SOLUTION


def glasso_condition(Sigma: np.ndarray, edges: np.ndarray) -> float:
    """The left side of inequality 25. At least one pair is not an edge.

    The support holds the diagonal and both orientations, (i, j) and (j, i), of each edge.
    """
    # BEGIN SOLUTION
    return largest_row_norm(np.kron(Sigma, Sigma), edges)  # (25)
    # END SOLUTION


def dtrace_condition(Sigma: np.ndarray, edges: np.ndarray) -> float:
    """The left side of inequality 28, with the same support as in glasso_condition."""
    # BEGIN SOLUTION
    identity = np.eye(len(Sigma))
    return largest_row_norm((np.kron(Sigma, identity) + np.kron(identity, Sigma)) / 2, edges)  # (28)
    # END SOLUTION


if __name__ == "__main__":
    lasso = np.load("data/lasso.npz")  # X_train, y_train, X_test, y_test
    samples = np.load("data/graph.npy")  # [1,000,000, 4]
    errors = lasso_sweep(lasso["X_train"], lasso["y_train"], lasso["X_test"], lasso["y_test"], np.array([40.0]))
    print("MSE at lambda = 40, training and test:", *errors)
    print("Graphical Lasso at lambda = 0.01:", fit_graphical_lasso(np.cov(samples.T), 0.01), sep="\n")

"""Sparse models. My own solvers are in solvers.py."""

import numpy as np

from solvers import best_combinations, fista, least_squares_on, prox_off_diagonal, soft_threshold


def mse(X, y, beta):
    return np.mean((y - X @ beta) ** 2)


def representatives(X):
    """For each column, the leftmost column that it is strongly correlated with."""
    similar = np.abs(np.corrcoef(X.T)) > 0.55
    return similar.argmax(axis=1)


def split_support(edges):
    """Flat indices of the support and of its complement."""
    mask = edges.copy()
    np.fill_diagonal(mask, True)
    return np.flatnonzero(mask), np.flatnonzero(~mask)


def kron_sum(A, B):
    return np.kron(A, np.eye(len(B))) + np.kron(np.eye(len(A)), B)


def fit_lasso(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Equation 20, by FISTA."""
    smoothness = 2 * np.linalg.norm(X, 2) ** 2
    return fista(
        lambda b: 2 * X.T @ (X @ b - y),
        lambda b, step: soft_threshold(b, lam * step),
        np.zeros(X.shape[1]),
        smoothness,
        tol=max(1e-5 * lam, 1e-10),
    )


def lasso_sweep(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, y_test: np.ndarray, lambdas: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Errors along a grid of lambdas."""
    errors = np.empty((2, len(lambdas)))
    for k, lam in enumerate(lambdas):
        beta = fit_lasso(X_train, y_train, lam)
        errors[:, k] = mse(X_train, y_train, beta), mse(X_test, y_test, beta)
    return errors[0], errors[1]


def irrepresentable(X: np.ndarray, active: list[int]) -> np.ndarray:
    """C_ba C_aa^-1 is the regression of each other column on the active ones."""
    others = np.setdiff1d(np.arange(X.shape[1]), active)
    loadings = np.linalg.lstsq(X[:, active], X[:, others], rcond=None)[0]
    return np.abs(loadings.sum(axis=0))


def fit_heterogeneous(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Estimate the effects on the duplicated rows, then assign them to columns on the other rows."""
    rep = representatives(X)
    fresh = np.mean(np.isclose(X, X[:, rep]), axis=1) < 0.5
    leaders = np.unique(rep)
    effect = least_squares_on(X[~fresh], y[~fresh], leaders)
    leaders = sorted(leaders, key=lambda j: -abs(effect[j]))
    members = [np.flatnonzero(rep == j) for j in leaders]
    dictionaries = [effect[j] * X[np.ix_(fresh, m)].T for j, m in zip(leaders, members)]
    shortlist = best_combinations(y[fresh], dictionaries)[:300]

    # Bayesian model averaging, with noise variance 1
    fits = np.array([least_squares_on(X, y, [m[k] for m, k in zip(members, picks)]) for picks in shortlist])
    rss = np.array([len(y) * mse(X, y, fit) for fit in fits])
    return np.average(fits, axis=0, weights=np.exp(0.5 * (rss.min() - rss)))


def fit_ordered(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Drop every column that has a near copy to its left."""
    return least_squares_on(X, y, np.unique(representatives(X)))


def fit_graphical_lasso(S: np.ndarray, lam: float) -> np.ndarray:
    """Equation 24, by ADMM with residual balancing."""
    Z = np.diag(1 / np.diag(S))
    U = np.zeros(S.shape)
    rho = np.mean(np.diag(S)) ** 2
    for k in range(20000):
        d, Q = np.linalg.eigh(rho * (Z - U) - S)
        Theta = (Q * (d + np.sqrt(d**2 + 4 * rho)) / (2 * rho)) @ Q.T
        Z_old = Z
        Z = prox_off_diagonal(Theta + U, lam / rho)
        U = U + Theta - Z
        primal = np.linalg.norm(Theta - Z) / np.linalg.norm(Z)
        dual = rho * np.linalg.norm(Z - Z_old) / np.linalg.norm(S)
        if max(primal, dual) < 1e-9:
            break
        if k < 200 and primal > 10 * dual:
            rho, U = rho * 2, U / 2
        elif k < 200 and dual > 10 * primal:
            rho, U = rho / 2, U * 2
    return (Z + Z.T) / 2


def precision_recall(theta: np.ndarray, edges: np.ndarray) -> tuple[float, float]:
    """Compare sets of pairs."""
    estimated = set(zip(*np.nonzero(np.triu(np.abs(theta) > 1e-8, 1))))
    actual = set(zip(*np.nonzero(np.triu(edges, 1))))
    common = len(estimated & actual)
    return common / len(estimated), common / len(actual)


def fit_dtrace(S: np.ndarray, lam: float) -> np.ndarray:
    """Equation 27, by FISTA."""
    identity = np.eye(len(S))

    def gradient(Theta):
        G = S @ Theta
        return 0.5 * (G + G.T) - identity

    def prox(Theta, step):
        return prox_off_diagonal(Theta, step * lam)

    return fista(gradient, prox, identity, np.linalg.eigvalsh(S)[-1])


def glasso_condition(Sigma: np.ndarray, edges: np.ndarray) -> float:
    """Inequality 25."""
    on, off = split_support(edges)
    H = np.kron(Sigma, Sigma)
    # H is symmetric, so column e of this is the row vector of the handout
    W = np.linalg.solve(H[np.ix_(on, on)], H[np.ix_(on, off)])
    return np.abs(W).sum(axis=0).max()


def dtrace_condition(Sigma: np.ndarray, edges: np.ndarray) -> float:
    """Inequality 28."""
    s, s_c = split_support(edges)
    Gamma = 0.5 * kron_sum(Sigma, Sigma)
    rows = Gamma[s_c][:, s] @ np.linalg.inv(Gamma[s][:, s])
    return np.linalg.norm(rows, ord=np.inf)

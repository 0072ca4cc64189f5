"""Sparse regression and graph estimation, with scikit-learn and SciPy wherever possible."""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse.csgraph import connected_components
from sklearn.covariance import graphical_lasso
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.metrics import mean_squared_error, precision_score, recall_score


def _families(X):
    """Index arrays of the columns that are copies of one another."""
    count, label = connected_components(np.corrcoef(X, rowvar=False) > 0.6, directed=False)
    return [np.flatnonzero(label == k) for k in range(count)]


def _ols(X, y):
    return LinearRegression(fit_intercept=False).fit(X, y).coef_


def _incoherence(gamma, edges):
    support = (edges | np.eye(len(edges), dtype=bool)).ravel()
    block = gamma[np.ix_(~support, support)] @ np.linalg.inv(gamma[np.ix_(support, support)])
    return float(np.abs(block).sum(axis=1).max())


def fit_lasso(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Equation 20. sklearn divides the squared error by 2n, so alpha is rescaled to match."""
    alpha = lam / (2 * X.shape[0])
    model = Lasso(alpha=alpha, fit_intercept=False, max_iter=50000, tol=1e-7)
    return model.fit(X, y).coef_


def lasso_sweep(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, y_test: np.ndarray, lambdas: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Training and test MSE for each lambda."""
    betas = [fit_lasso(X_train, y_train, lam) for lam in lambdas]
    train_mse = [mean_squared_error(y_train, X_train @ b) for b in betas]
    test_mse = [mean_squared_error(y_test, X_test @ b) for b in betas]
    return np.array(train_mse), np.array(test_mse)


def irrepresentable(X: np.ndarray, active: list[int]) -> np.ndarray:
    """Left side of inequality 22."""
    n = len(X)
    Xa = X[:, active]
    Xb = np.delete(X, active, axis=1)
    C_aa = Xa.T @ Xa / n
    C_ba = Xb.T @ Xa / n
    return np.abs(C_ba @ np.linalg.solve(C_aa, np.ones(len(active))))


def fit_heterogeneous(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The shared rows give each family's coefficient; a beam search on the redrawn rows finds its true member."""
    families = _families(X)
    heads = [f[0] for f in families]
    biggest = max(families, key=len)
    redrawn = X[:, biggest].std(axis=1) > 1e-6
    weights = _ols(X[~redrawn][:, heads], y[~redrawn])

    residuals = y[redrawn][None, :]
    chosen = np.zeros((1, 0), dtype=int)
    by_size = np.argsort(-np.abs(weights))
    for k in by_size:
        effects = weights[k] * X[redrawn][:, families[k]].T
        sse = (residuals**2).sum(1)[:, None] - 2 * residuals @ effects.T + (effects**2).sum(1)
        keep = np.argsort(sse, axis=None)[:5000]
        beam, member = np.unravel_index(keep, sse.shape)
        residuals = residuals[beam] - effects[member]
        chosen = np.column_stack([chosen[beam], families[k][member]])

    # average over the beam by posterior weight
    loss = (residuals**2).sum(1)
    posterior = np.exp(-(loss - loss.min()) / 2)
    posterior /= posterior.sum()
    beta = np.zeros(X.shape[1])
    for columns, k in zip(chosen.T, by_size):
        np.add.at(beta, columns, weights[k] * posterior)
    return beta


def fit_ordered(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Least squares on the leftmost column of each family."""
    originals = [family.min() for family in _families(X)]
    coef = np.zeros(X.shape[1])
    coef[originals] = _ols(X[:, originals], y)
    return coef


def fit_graphical_lasso(S: np.ndarray, lam: float) -> np.ndarray:
    """Equation 24."""
    covariance, precision = graphical_lasso(S, alpha=lam, max_iter=500, tol=1e-6, enet_tol=1e-8)
    return precision


def precision_recall(theta: np.ndarray, edges: np.ndarray) -> tuple[float, float]:
    """Precision and recall over the pairs i < j."""
    upper = np.triu_indices(len(theta), k=1)
    found = np.abs(theta[upper]) > 1e-8
    truth = edges[upper]
    return precision_score(truth, found), recall_score(truth, found)


def fit_dtrace(S: np.ndarray, lam: float) -> np.ndarray:
    """Equation 27. Writing Theta = P - N with P, N >= 0 makes it smooth, so that L-BFGS-B applies."""
    p = len(S)
    penalty = lam * (1 - np.eye(p))

    def unpack(v):
        P, N = v.reshape(2, p, p)
        D = P - N
        return (D + D.T) / 2

    def objective(v):
        theta = unpack(v)
        value = 0.5 * np.sum((theta @ theta) * S) - np.trace(theta) + np.sum(penalty * v.reshape(2, p, p))
        grad = (S @ theta + theta @ S) / 2 - np.eye(p)
        return value, np.concatenate([(penalty + grad).ravel(), (penalty - grad).ravel()])

    v0 = np.concatenate([np.diag(1 / np.diag(S)).ravel(), np.zeros(p * p)])
    options = {"maxiter": 20000, "maxfun": 50000, "ftol": 0, "gtol": 1e-8}
    result = minimize(objective, v0, jac=True, method="L-BFGS-B", bounds=[(0, None)] * v0.size, options=options)
    solution = unpack(result.x)
    solution[np.abs(solution) < 1e-9] = 0
    return solution


def glasso_condition(Sigma: np.ndarray, edges: np.ndarray) -> float:
    """Left side of inequality 25."""
    return _incoherence(np.kron(Sigma, Sigma), edges)


def dtrace_condition(Sigma: np.ndarray, edges: np.ndarray) -> float:
    """Left side of inequality 28."""
    eye = np.eye(len(Sigma))
    return _incoherence((np.kron(Sigma, eye) + np.kron(eye, Sigma)) / 2, edges)

"""scikit-learn at its default settings, ADMM for the D-trace loss, and a plain greedy search."""

import numpy as np
from scipy.linalg import solve_sylvester
from sklearn import covariance, linear_model, metrics


def fit_lasso(X, y, lam):
    return linear_model.Lasso(lam / 2 / len(X), fit_intercept=False).fit(X, y).coef_.tolist()


def lasso_sweep(X_train, y_train, X_test, y_test, lambdas):
    betas = [fit_lasso(X_train, y_train, lam) for lam in lambdas]
    return [[metrics.mean_squared_error(y, X @ b) for b in betas] for X, y in [(X_train, y_train), (X_test, y_test)]]


def irrepresentable(X, active):
    C = (X.T @ X / len(X)).astype(np.float32)
    others = [column for column in range(X.shape[1]) if column not in active]
    return abs((C[others][:, active] @ np.linalg.inv(C[active][:, active])).sum(1))


def clusters(X):
    found, correlation = {}, np.corrcoef(X, rowvar=False)
    for column in range(X.shape[1]):
        found.setdefault(next((first for first in found if correlation[first, column] > 0.5), column), []).append(
            column
        )
    return list(found.values())


def refit(X, y, columns):
    beta = np.zeros(X.shape[1])
    beta[columns] = linear_model.Ridge(0.01, fit_intercept=False).fit(X[:, columns], y).coef_
    return beta


def fit_heterogeneous(X, y):
    groups = clusters(X)
    design, chosen = np.stack([X[:, group].mean(1) for group in groups], 1), [0] * len(groups)
    for _ in range(5):
        weights = np.linalg.lstsq(design, y, rcond=None)[0]
        for k in np.argsort(-weights):
            residual = y - design @ weights + weights[k] * design[:, k]
            chosen[k] = groups[k][np.square(residual[:, None] - weights[k] * X[:, groups[k]]).sum(0).argmin()]
            design[:, k] = X[:, chosen[k]]
    return refit(X, y, chosen)


def fit_ordered(X, y):
    return refit(X, y, [min(group) for group in clusters(X)])


def fit_graphical_lasso(S, lam):
    return covariance.GraphicalLasso(lam, covariance="precomputed").fit(S).precision_


def precision_recall(theta, edges):
    pairs = np.triu_indices(len(theta), 1)
    return metrics.precision_recall_fscore_support(edges[pairs], abs(theta[pairs]) > 1e-8, average="binary")[:2]


def fit_dtrace(S, lam):
    identity = np.eye(len(S))
    sparse, dual = identity, 0 * identity
    for _ in range(40):
        theta = solve_sylvester((S + identity) / 2, (S + identity) / 2, identity + sparse - dual)
        sparse = np.sign(theta + dual) * np.maximum(abs(theta + dual) - lam * (1 - identity), 0)
        dual = dual + theta - sparse
    return theta  # not exactly sparse


def condition(entry, edges):
    pairs = list(np.ndindex(edges.shape))
    support = [(i, j) for i, j in pairs if i == j or edges[i, j]]
    inverse = np.linalg.inv([[entry(*a, *b) for b in support] for a in support])
    return max(abs([entry(*e, *b) for b in support] @ inverse).sum() for e in pairs if e not in support)


def glasso_condition(Sigma, edges):
    return condition(lambda i, j, k, m: Sigma[i, k] * Sigma[j, m], edges)


def dtrace_condition(Sigma, edges):
    return condition(lambda i, j, k, m: (Sigma[i, k] * (j == m) + Sigma[j, m] * (i == k)) / 2, edges)

"""Lasso, graphical lasso and D-trace, with masks and broadcasting."""

import numpy as np
from scipy.spatial import cKDTree
from sklearn.covariance import GraphicalLasso
from sklearn.linear_model import Lasso

EDGE_TOL = 1e-8


def fit_lasso(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """min |y - X beta|^2 + lam |beta|_1"""
    n_samples = y.size
    est = Lasso(lam / 2 / n_samples, fit_intercept=False, tol=1e-6, max_iter=30000)
    est.fit(X, y)
    return est.coef_.copy()


def lasso_sweep(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, y_test: np.ndarray, lambdas: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """MSE on both sets, per lambda."""
    B = np.column_stack([fit_lasso(X_train, y_train, l) for l in lambdas])  # p x len(lambdas)
    err_tr = X_train @ B - y_train[:, None]
    err_te = X_test @ B - y_test[:, None]
    return (err_tr**2).mean(axis=0), (err_te**2).mean(axis=0)


def irrepresentable(X: np.ndarray, active: list[int]) -> np.ndarray:
    """|C_ba C_aa^-1 1|"""
    C = X.T @ X / X.shape[0]
    a = np.zeros(X.shape[1], dtype=bool)
    a[active] = True
    return np.abs(C[~a][:, a] @ np.linalg.inv(C[a][:, a]) @ np.ones(a.sum()))


def fit_heterogeneous(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Choose one column from each cluster of copies, by meeting in the middle on the redrawn rows."""
    distinct = np.array([np.unique(row).size for row in X])
    noisy = distinct > X.shape[1] // 2
    centres, cluster = np.unique(X[~noisy], axis=1, return_inverse=True)
    b = np.linalg.lstsq(centres, y[~noisy], rcond=None)[0]
    rank = np.argsort(-np.abs(b))
    cols = [np.flatnonzero(cluster.ravel() == c) for c in rank]
    terms = [b[c] * X[noisy][:, idx].T for c, idx in zip(rank, cols)]

    def all_sums(blocks):
        sums = np.zeros((1, noisy.sum()))
        for block in blocks:
            sums = (sums[:, None] + block).reshape(-1, sums.shape[1])
        return sums

    # shortlist the three strongest clusters, then complete each candidate with the nearest sums of the others
    head = y[noisy] - all_sums(terms[:2])
    score = (head**2).sum(1)[:, None] - 2 * head @ terms[2].T + (terms[2] ** 2).sum(1)
    count = min(2000, score.size - 1)
    i01, i2 = np.unravel_index(np.argpartition(score.ravel(), count)[:count], score.shape)
    dist, tail = cKDTree(all_sums(terms[3:])).query(head[i01] - terms[2][i2], k=10)
    prob = np.exp((dist.min() ** 2 - dist**2) / 2).ravel()
    i01, i2, tail = i01.repeat(10), i2.repeat(10), tail.ravel()
    sizes = [len(idx) for idx in cols]
    choice = [*np.unravel_index(i01, sizes[:2]), i2, *np.unravel_index(tail, sizes[3:])]

    beta = np.zeros(X.shape[1])
    for idx, k, size in zip(cols, choice, b[rank]):
        beta[idx] = size * np.bincount(k, prob, len(idx)) / prob.sum()
    return beta


def fit_ordered(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A column is a duplicate if it is highly correlated with an earlier one. Regress on the rest."""
    R = np.corrcoef(X.T)
    duplicate = np.triu(R > 0.6, k=1).any(axis=0)
    D = X[:, ~duplicate]
    w = np.zeros(X.shape[1])
    w[~duplicate] = np.linalg.solve(D.T @ D, D.T @ y)
    return w


def fit_graphical_lasso(S: np.ndarray, lam: float) -> np.ndarray:
    """sklearn's estimator on a precomputed covariance."""
    gl = GraphicalLasso(alpha=lam, covariance="precomputed", tol=1e-6, enet_tol=1e-8, max_iter=400)
    return gl.fit(S).precision_


def precision_recall(theta: np.ndarray, edges: np.ndarray) -> tuple[float, float]:
    """Both matrices are cut to their upper triangles."""
    est = np.triu(np.abs(theta) > EDGE_TOL, k=1)
    true = np.triu(edges, k=1)
    hits = (est & true).sum()
    return hits / est.sum(), hits / true.sum()


def fit_dtrace(S: np.ndarray, lam: float) -> np.ndarray:
    """ADMM as in Zhang and Zou. The linear step is diagonal in the eigenbasis of S."""
    I = np.eye(S.shape[0])
    ev, V = np.linalg.eigh(S)
    rho = np.sqrt(ev[0] * ev[-1])
    denom = (ev[:, None] + ev[None, :]) / 2 + rho
    thresh = (lam / rho) * (1 - I)

    Z = np.zeros(S.shape)
    U = np.zeros(S.shape)
    for _ in range(10000):
        rhs = I + rho * (Z - U)
        Theta = V @ ((V.T @ rhs @ V) / denom) @ V.T
        A = Theta + U
        Z_next = np.sign(A) * np.clip(np.abs(A) - thresh, 0, None)
        U += Theta - Z_next
        gap = max(np.abs(Theta - Z_next).max(), np.abs(Z_next - Z).max())
        Z = Z_next
        if gap * ev[-1] < 1e-8:
            break
    return (Z + Z.T) / 2


def glasso_condition(Sigma: np.ndarray, edges: np.ndarray) -> float:
    """Builds just the two blocks of the Kronecker product that are needed."""
    in_support = np.logical_or(edges, np.identity(len(Sigma)))
    si, sj = np.where(in_support)
    ci, cj = np.where(~in_support)
    K_ss = Sigma[np.ix_(si, si)] * Sigma[np.ix_(sj, sj)]
    K_cs = Sigma[np.ix_(ci, si)] * Sigma[np.ix_(cj, sj)]
    return np.max(np.sum(np.abs(K_cs @ np.linalg.inv(K_ss)), axis=1))


def dtrace_condition(Sigma: np.ndarray, edges: np.ndarray) -> float:
    """The same quantity for Gamma = (Sigma (+) Sigma) / 2."""
    p = len(Sigma)
    Id = np.identity(p)
    G = np.einsum("ik,jl->ijkl", Sigma, Id) + np.einsum("ik,jl->ijkl", Id, Sigma)
    G = G.reshape(p * p, p * p) / 2
    s = (edges + Id).reshape(-1) > 0
    M = G[~s][:, s] @ np.linalg.inv(G[s][:, s])
    return np.abs(M).sum(1).max()

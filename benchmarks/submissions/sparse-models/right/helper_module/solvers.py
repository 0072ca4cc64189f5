"""Optimisation routines for sparse_models.py."""

import numpy as np


def soft_threshold(A, tau):
    return np.sign(A) * np.maximum(np.abs(A) - tau, 0.0)


def prox_off_diagonal(A, tau):
    """Soft-threshold everything but the diagonal."""
    out = soft_threshold(A, tau)
    np.fill_diagonal(out, np.diag(A))
    return out


def fista(gradient, prox, x0, lipschitz, tol=1e-7, max_iter=50000):
    """Accelerated proximal gradient with restarts. prox takes a point and the step size."""
    step = 1.0 / lipschitz
    x = z = x0
    t = 1.0
    for _ in range(max_iter):
        x_new = prox(z - step * gradient(z), step)
        if np.abs(x_new - z).max() < tol * step:
            return x_new
        if np.sum((z - x_new) * (x_new - x)) > 0:
            t = 1.0
        t_new = (1 + np.sqrt(1 + 4 * t * t)) / 2
        z = x_new + (t - 1) / t_new * (x_new - x)
        x, t = x_new, t_new
    return x


def least_squares_on(X, y, columns):
    """Least squares on some columns, as a vector over all columns."""
    beta = np.zeros(X.shape[1])
    beta[columns] = np.linalg.lstsq(X[:, columns], y, rcond=None)[0]
    return beta


def best_combinations(target, dictionaries, width=4000):
    """Beam search for one row of each dictionary such that the rows add up to target. Best first."""
    left = target[None]
    picks = np.empty((1, 0), dtype=int)
    for atoms in dictionaries:
        cost = np.sum(left**2, 1, keepdims=True) + np.sum(atoms**2, 1) - 2 * left @ atoms.T
        state, atom = np.divmod(np.argsort(cost.ravel())[:width], len(atoms))
        left = left[state] - atoms[atom]
        picks = np.hstack([picks[state], atom[:, None]])
    return picks

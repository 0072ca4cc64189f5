# HW3 sections 2 and 3. Mostly coordinate descent and plain loops.

import numpy as np
import sklearn.covariance
import sklearn.linear_model


def shrink(value, amount):
    if value > amount:
        return value - amount
    if value < -amount:
        return value + amount
    return 0.0


def group_columns(X):
    # two columns are in the same group if they are equal in most rows
    groups = []
    for j in range(X.shape[1]):
        for group in groups:
            if np.mean(np.abs(X[:, j] - X[:, group[0]]) < 1e-6) > 0.5:
                group.append(j)
                break
        else:
            groups.append([j])
    return groups


def fit_lasso(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    n, p = X.shape
    # sklearn minimises |y - Xb|^2 / (2n) + alpha |b|_1
    reg = sklearn.linear_model.Lasso(alpha=0.5 * lam / n, fit_intercept=False, max_iter=20000, tol=1e-6)
    reg.fit(X, y)
    return reg.coef_


def lasso_sweep(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, y_test: np.ndarray, lambdas: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    train_errors = []
    test_errors = []
    for lam in lambdas:
        beta = fit_lasso(X_train, y_train, lam)
        r_train = y_train - X_train.dot(beta)
        r_test = y_test - X_test.dot(beta)
        train_errors.append(r_train.dot(r_train) / len(y_train))
        test_errors.append(r_test.dot(r_test) / len(y_test))
    return np.array(train_errors), np.array(test_errors)


def irrepresentable(X: np.ndarray, active: list[int]) -> np.ndarray:
    n, p = X.shape
    X_a = X[:, active]
    C_inv = np.linalg.inv(X_a.T.dot(X_a) / n)
    values = []
    for j in range(p):
        if j not in active:
            c = X[:, j].dot(X_a) / n
            values.append(abs(sum(c.dot(C_inv))))
    return np.array(values)


def fit_heterogeneous(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    # Only the redrawn rows can tell a column from its copies. I pick one column per group to fit
    # those rows, re-choosing two groups at a time, from many random starts.
    groups = group_columns(X)
    q = len(groups)
    odd = np.zeros(len(y), dtype=bool)
    for group in groups:
        odd |= np.abs(X[:, group[0]] - X[:, group[-1]]) > 1e-6
    firsts = [group[0] for group in groups]
    w = np.linalg.lstsq(X[~odd][:, firsts], y[~odd], rcond=None)[0]
    parts = [w[g] * X[odd][:, groups[g]].T for g in range(q)]
    pair_norm = {}
    for a in range(q):
        for b in range(a):
            pair_norm[a, b] = ((parts[a][:, None] + parts[b][None]) ** 2).sum(axis=2)

    rng = np.random.RandomState(0)
    found = {}
    for restart in range(400):
        pick = [rng.randint(len(group)) for group in groups]
        for sweep in range(3):
            for a, b in pair_norm:
                r = y[odd] - sum(parts[g][pick[g]] for g in range(q) if g != a and g != b)
                cost = pair_norm[a, b] - 2 * parts[a].dot(r)[:, None] - 2 * parts[b].dot(r)
                pick[a], pick[b] = divmod(cost.argmin(), cost.shape[1])
                found[tuple(pick)] = r.dot(r) + cost.min()

    # several choices can fit about equally well, so average them by likelihood
    best_error = min(found.values())
    beta = np.zeros(X.shape[1])
    total = 0.0
    for choice, error in found.items():
        likelihood = np.exp((best_error - error) / 2)
        total += likelihood
        for g in range(q):
            beta[groups[g][choice[g]]] += likelihood * w[g]
    return beta / total


def fit_ordered(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    # the first column of every group is the active one
    keep = []
    for members in group_columns(X):
        keep.append(members[0])
    fitted = np.linalg.lstsq(X[:, keep], y, rcond=None)[0]
    full = np.zeros(X.shape[1])
    for k, j in enumerate(keep):
        full[j] = fitted[k]
    return full


def fit_graphical_lasso(S: np.ndarray, lam: float) -> np.ndarray:
    result = sklearn.covariance.graphical_lasso(S, lam, tol=1e-6, enet_tol=1e-8, max_iter=1000)
    return result[1]


def precision_recall(theta: np.ndarray, edges: np.ndarray) -> tuple[float, float]:
    tp = fp = fn = 0
    for i in range(len(theta)):
        for j in range(i + 1, len(theta)):
            predicted = abs(theta[i, j]) > 1e-8
            if predicted and edges[i, j]:
                tp += 1
            elif predicted:
                fp += 1
            elif edges[i, j]:
                fn += 1
    return tp / (tp + fp), tp / (tp + fn)


def fit_dtrace(S: np.ndarray, lam: float) -> np.ndarray:
    # coordinate descent, moving (i, j) and (j, i) together
    p = S.shape[0]
    T = np.eye(p)
    for it in range(20000):
        old = T.copy()
        for i in range(p):
            T[i, i] -= (S[i].dot(T[:, i]) - 1) / S[i, i]
            for j in range(i):
                slope = (S[i].dot(T[:, j]) + S[j].dot(T[:, i])) / 2
                curve = (S[i, i] + S[j, j]) / 2
                T[i, j] = shrink(T[i, j] - slope / curve, lam / curve)
                T[j, i] = T[i, j]
        if np.abs(T - old).max() * S.max() < 1e-8:
            break
    return T


def glasso_condition(Sigma: np.ndarray, edges: np.ndarray) -> float:
    p = Sigma.shape[0]
    inside = []
    outside = []
    for i in range(p):
        for j in range(p):
            if i == j or edges[i, j]:
                inside.append((i, j))
            else:
                outside.append((i, j))

    K = np.zeros((len(inside), len(inside)))
    for a, (i, j) in enumerate(inside):
        for b, (k, l) in enumerate(inside):
            K[a, b] = Sigma[i, k] * Sigma[j, l]
    K_inv = np.linalg.inv(K)

    worst = 0.0
    for i, j in outside:
        row = np.array([Sigma[i, k] * Sigma[j, l] for k, l in inside])
        worst = max(worst, np.sum(np.abs(row.dot(K_inv))))
    return worst


def dtrace_condition(Sigma: np.ndarray, edges: np.ndarray) -> float:
    p = Sigma.shape[0]
    Gamma = np.zeros((p * p, p * p))
    for i in range(p):
        for j in range(p):
            for k in range(p):
                Gamma[i * p + j, k * p + j] += Sigma[i, k] / 2
                Gamma[i * p + j, i * p + k] += Sigma[j, k] / 2

    supp = [i * p + j for i in range(p) for j in range(p) if edges[i, j] or i == j]
    G_inv = np.linalg.inv(Gamma[supp][:, supp])
    largest = 0.0
    for e in range(p * p):
        if e in supp:
            continue
        norm = np.linalg.norm(Gamma[e, supp].dot(G_inv), 1)
        if norm > largest:
            largest = norm
    return largest

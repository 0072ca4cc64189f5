"""The worked solutions of sections 2 and 3, against libraries, optimality conditions and simulation."""

import functools

import numpy as np
import pytest
from claims import stated
from numpy.testing import assert_allclose
from scipy import optimize, stats
from sklearn.linear_model import Lasso, lasso_path

from autograder.assignments.sparse_models import data

says = functools.partial(stated, "sparse-models")
regression = functools.cache(data.terms_regression)
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def lasso(X, y, lam, **options):
    return Lasso(lam / (2 * len(y)), fit_intercept=False, **options).fit(X, y).coef_


def objective(made, beta, lam):
    return np.square(made.y_train - made.X_train @ beta).sum() + lam * np.abs(beta).sum()


def exact_copies(ordered=False):
    return data.any_regression(np.random.default_rng(0), ordered, redrawn=0)


def symmetric(generator):
    matrix = generator.normal(size=(4, 4))
    return matrix + matrix.T


def positive_definite(generator):
    factor = generator.normal(size=(4, 8))
    return factor @ factor.T / 8


@pytest.mark.parametrize("seed", range(3))
def test_2_1_what_the_sweep_shows(seed):
    made = regression(seed)
    X, y, lambdas = made.X_train, made.y_train, np.logspace(5, -5, 10)
    says(
        "2.1.2",
        f"rank {np.linalg.matrix_rank(X)}.",
        r"\lambda = 2 \max_j \lvert X_j^\top y \rvert",
        "makes the curve a U",
    )
    betas = lasso_path(X, y, alphas=lambdas / (2 * len(y)))[1].T
    train, test = np.transpose([made.errors(beta) for beta in betas])
    assert np.all(np.diff(train) < 1e-3) and 0.5 < train[-1] < 1.2 and test.min() > 2
    largest = 2 * np.abs(X.T @ y).max()
    assert not lasso(X, y, 1.001 * largest).any() and lasso(X, y, 0.9 * largest).any()
    from_zero = lasso(X, y, lambdas[-1])
    assert np.abs(from_zero).sum() > 1.2 * np.abs(betas[-1]).sum() and made.errors(from_zero)[1] > 2 * test[-1]


def test_2_2_a_copy_has_a_row_of_c_aa_and_an_entry_of_one():
    says("2.2", r"= e_j^\top C_{aa}", r"\lvert e_j^\top \mathbf{1} \rvert = 1")
    made = exact_copies()
    X_a, X_b = made.X_train[:, made.beta > 0], made.X_train[:, made.beta == 0]
    C_aa, C_ba = X_a.T @ X_a / data.ROWS, X_b.T @ X_a / data.ROWS
    assert_allclose(C_ba, C_aa[C_ba.argmax(axis=1)])
    assert_allclose(C_ba @ np.linalg.solve(C_aa, np.ones(data.ACTIVE)), 1)


def test_2_2_a_minimiser_with_the_right_support_has_a_twin_with_a_wrong_one():
    says("2.2", r"changes neither $X \beta$ nor $\lVert \beta \rVert_1$")
    made = exact_copies()
    X, j = made.X_train, made.beta.argmax()
    right = np.zeros(data.COLUMNS)
    right[made.beta > 0] = lasso(X[:, made.beta > 0], made.y_train, 40, tol=1e-12)
    assert np.abs(2 * X.T @ (made.y_train - X @ right)).max() == pytest.approx(40)  # so it minimises (20)
    copy = next(k for k in range(data.COLUMNS) if k != j and np.array_equal(X[:, k], X[:, j]))
    twin = right.copy()
    twin[[j, copy]] = 0.3 * right[j], 0.7 * right[j]
    assert objective(made, twin, 40) == pytest.approx(objective(made, right, 40))


def test_2_3_1_what_a_copy_costs():
    says("2.3.1", "about 0.9 within a group and about 0 between", r"by $2 (\beta_j^\ast)^2$")
    made = regression(0)
    X, j = made.X_train, made.beta.argmax()
    correlations = np.delete(np.corrcoef(X.T)[j], j)
    assert correlations[correlations > 0.5].mean() == pytest.approx(0.9, abs=0.05)
    assert correlations[correlations < 0.5].mean() == pytest.approx(0, abs=0.1)
    generator, rises = np.random.default_rng(0), []
    for _ in range(50):
        made = data.any_regression(generator, ordered=False)
        X, j = made.X_train, made.beta.argmax()
        copy = np.argsort(-(X[:, [j]] == X).sum(axis=0))[1]
        residual = made.y_train - X @ made.beta
        rise = np.square(residual + made.beta[j] * (X[:, j] - X[:, copy])).sum() - np.square(residual).sum()
        rises.append(rise / data.REDRAWN_ROWS / made.beta[j] ** 2)
    assert np.mean(rises) == pytest.approx(2, rel=0.15)


def test_2_3_1_the_expected_test_error():
    says("2.3.1", r"1 + \lVert \beta - \beta^\ast \rVert_2^2")
    made = regression(0)
    beta = lasso(made.X_train, made.y_train, 40)
    errors = [data.Regression(made.X_train, made.y_train, made.beta, seed).errors(beta)[1] for seed in range(40)]
    assert np.mean(errors) == pytest.approx(1 + np.square(beta - made.beta).sum(), rel=0.05)


def test_2_3_2_going_from_left_to_right_keeps_the_active_columns():
    says("2.3.2", "keep one only if it is not strongly correlated", "need not be among the first five")
    made = regression(0, ordered=True)
    correlations, kept = np.corrcoef(made.X_train.T), []
    for column in range(data.COLUMNS):
        if np.all(correlations[column, kept] < 0.5):
            kept.append(column)
    assert kept == np.flatnonzero(made.beta).tolist() != list(range(data.ACTIVE))


def test_2_3_2_growing_weights_pick_the_first_of_exact_copies():
    says("2.3.2", "a minimiser uses only the first of each group")
    made, weights = exact_copies(ordered=True), np.arange(1, data.COLUMNS + 1) ** 0.25
    backwards = (made.X_train / weights)[:, ::-1]  # so that the solver's own order favours nothing
    beta = lasso(backwards, made.y_train, 10, tol=1e-10, max_iter=10_000)[::-1]
    assert np.array_equal(np.abs(beta) > 1e-6, made.beta > 0)


@pytest.mark.parametrize("seed", range(3))
def test_3_1_the_log_likelihood_is_the_objective_rescaled(seed):
    says(
        "3.1",
        r"+ \frac{n}{2} \log \det \Theta - \frac{1}{2} \sum_i x_i^\top \Theta x_i",
        r"-\frac{n}{2} \left( \mathrm{tr}(S \Theta) - \log \det \Theta \right) - \frac{np}{2} \log 2 \pi",
    )
    generator, (n, p) = np.random.default_rng(seed), (7, 4)
    x, theta = generator.normal(size=(n, p)), positive_definite(generator)
    likelihood = stats.multivariate_normal(cov=np.linalg.inv(theta)).logpdf(x).sum()
    constant, log_det = n * p / 2 * np.log(2 * np.pi), np.linalg.slogdet(theta)[1]
    assert likelihood == pytest.approx(-constant + n / 2 * log_det - sum(row @ theta @ row for row in x) / 2)
    assert likelihood == pytest.approx(-n / 2 * (np.trace(x.T @ x / n @ theta) - log_det) - constant)


def test_3_1_a_search_over_means_and_covariances_ends_at_the_sample_ones():
    says("3.1", "the minimiser is $S^{-1}$", "Its MLE is the sample mean")
    x = np.random.default_rng(0).normal(size=(9, 2))

    def covariance(numbers):
        factor = np.array([[np.exp(numbers[2]), 0], [numbers[3], np.exp(numbers[4])]])
        return factor @ factor.T

    def loss(numbers):
        return -stats.multivariate_normal(numbers[:2], covariance(numbers)).logpdf(x).sum()

    best = optimize.minimize(loss, np.zeros(5)).x
    assert_allclose(best[:2], x.mean(axis=0), atol=1e-4)
    assert_allclose(covariance(best), np.cov(x.T, bias=True), atol=1e-4)


def d_trace(theta, S):
    """As the handout writes it."""
    return np.sum(theta @ theta * S) / 2 - np.trace(theta)


@pytest.mark.parametrize("seed", range(3))
def test_3_4_the_expansion_the_square_and_the_hessian(seed):
    says(
        "3.4",
        r"f(\Theta) + \langle G, \Delta \rangle + \frac{1}{2} \mathrm{tr}(\Delta S \Delta)",
        r"G = \frac{S \Theta + \Theta S}{2} - I",
        r"f(\Theta) - f(S^{-1}) = \frac{1}{2} \lVert S^{1/2} (\Theta - S^{-1}) \rVert_F^2",
        r"(S \otimes I + I \otimes S) / 2",
    )
    generator, identity = np.random.default_rng(seed), np.eye(4)
    S, theta, delta = positive_definite(generator), symmetric(generator), symmetric(generator)
    values, vectors = np.linalg.eigh(S)
    root, inverse = vectors * np.sqrt(values) @ vectors.T, np.linalg.inv(S)
    G, curvature = (S @ theta + theta @ S) / 2 - identity, np.trace(delta @ S @ delta)
    assert d_trace(theta + delta, S) == pytest.approx(d_trace(theta, S) + np.sum(G * delta) + curvature / 2)
    assert d_trace(theta, S) - d_trace(inverse, S) == pytest.approx(np.square(root @ (theta - inverse)).sum() / 2)
    hessian = (np.kron(S, identity) + np.kron(identity, S)) / 2
    assert delta.ravel() @ hessian @ delta.ravel() == pytest.approx(curvature)
    assert_allclose(np.linalg.eigvalsh(hessian), np.sort(np.add.outer(values, values) / 2, axis=None))


def test_3_4_with_a_singular_covariance_there_is_no_minimum():
    says("3.4", "has no minimum")
    S, unseen = np.ones((2, 2)), np.array([[1, -1], [-1, 1]])
    assert [d_trace(scale * unseen, S) for scale in (1, 1000)] == [-2, -2000]


def test_the_true_graph_is_that_of_the_inverse_of_26():
    theta = np.linalg.inv(data.covariance(data.C))
    assert np.array_equal(np.abs(theta) > 1e-12, data.TRUE_EDGES | np.eye(4, dtype=bool))

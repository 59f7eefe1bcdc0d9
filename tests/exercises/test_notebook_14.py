"""Independent expected values, and alternative valid methods, for the exercises of notebook 14."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import linalg, optimize, stats
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, lars_path
from sklearn.metrics import r2_score
from sklearn.preprocessing import StandardScaler, scale

import coursekit as ck


@pytest.fixture(scope="module")
def centred_data():
    X, y = ck.FactorModel(20, 30).sample()
    return X - X.mean(axis=0), y - y.mean()


def compute_scores(X, k):
    return scale(PCA(k, svd_solver="full").fit_transform(X))


def compute_residuals(X, k):
    scores = compute_scores(X, k)
    return X - LinearRegression().fit(scores, X).predict(scores)


def project_with_general_eigensolver(X, k):
    """Return XP from `np.linalg.eig`, which has a complex dtype."""
    eigenvalues, eigenvectors = np.linalg.eig(X.T @ X)
    psi = eigenvectors[:, np.argsort(-eigenvalues)[:k]]
    return X - X @ psi @ psi.T


def test_exercise_14_1_matches_regression_on_noiseless_model_8():
    rng = np.random.default_rng(0)
    X, alpha, beta_star = rng.normal(size=(40, 6)), np.array([1.5, -1]), np.array([1.0, -2, 0, 0, 0, 0])
    X -= X.mean(axis=0)
    pca = PCA(2).fit(X)
    y = scale(pca.transform(X)) @ alpha + X @ beta_star
    mu = pca.transform(X).var(axis=0) / 6
    expected = LinearRegression().fit(X, y).coef_
    assert ck.exercise("14.1").answer(alpha, beta_star, pca.components_.T, mu) == pytest.approx(expected)


def test_exercise_14_2_is_smallest_m_in_exact_arithmetic():
    def compute_mse(m):
        # Var(2 mean(X) − 2f), from Var X = 5/4, Cov(X, X′) = Cov(X, f) = 1 and Var f = 1.
        return Fraction(4, m**2) * (m * Fraction(5, 4) + m * (m - 1)) - 8 + 4

    assert ck.exercise("14.2").answer == next(m for m in range(1, 1000) if compute_mse(m) <= Fraction(2, 100))


def test_exercise_14_3_equals_one_minus_r_squared_on_scores(centred_data):
    X, _ = centred_data
    r_squared = r2_score(X, X - compute_residuals(X, 2), multioutput="raw_values")
    assert ck.exercise("14.3").answer(X, 2) == pytest.approx(1 - r_squared)


def test_variance_fraction_by_general_eigensolver_passes():
    exercise = ck.exercise("14.3")
    assert exercise.check(lambda X, k: (project_with_general_eigensolver(X, k) ** 2).sum(0) / (X**2).sum(0)).passed


def test_exercise_14_4_projection_only_orthogonalizes_predictors_to_scores(centred_data):
    X, _ = centred_data
    scores, XP = compute_scores(X, 2), compute_residuals(X, 2)
    raw_design, projected_design = np.hstack([scores, X]), np.hstack([scores, XP])
    raw_basis, projected_basis = linalg.orth(raw_design, 1e-10), linalg.orth(projected_design, 1e-10)
    noise = np.random.default_rng(0).normal(size=len(X))
    holds = {
        "a": projected_design.shape[1] < len(X),
        "b": projected_basis.shape[1] > raw_basis.shape[1],
        "c": np.allclose(scores.T @ XP, 0) and not np.allclose(scores.T @ X, 0),
        "d": not np.allclose(noise @ projected_basis @ projected_basis.T, noise @ raw_basis @ raw_basis.T),
    }
    assert [letter for letter in holds if holds[letter]] == [ck.exercise("14.4").answer]


def test_exercise_14_5_matches_lars_knot_of_first_projected_predictor(centred_data):
    X, y = centred_data
    penalties, _, path = lars_path(np.hstack([compute_scores(X, 2), scale(compute_residuals(X, 2))]), y, max_iter=5)
    assert ck.exercise("14.5").answer(X, y, 2) == pytest.approx(penalties[~path[2:].any(axis=0)].min())


def test_entry_penalty_by_bisection_passes():
    def find_entry_penalty(X, y, k):
        return optimize.bisect(lambda lam: ck.augmented(X, y, k, penalty=lam).beta.any() - 0.5, 0.1, 9, xtol=1e-4)

    assert ck.exercise("14.5").check(find_entry_penalty).passed


def test_entry_penalty_by_general_eigensolver_passes():
    def compute_entry_penalty(X, y, k):
        XP = project_with_general_eigensolver(X, k)
        return np.max(np.abs(y @ XP) / np.sqrt(len(y) * (XP**2).sum(axis=0)))

    assert ck.exercise("14.5").check(compute_entry_penalty).passed


def test_entry_penalty_with_unbiased_variance_gets_specific_message():
    feedback = ck.exercise("14.5").check(
        lambda X, y, k: np.abs(y @ stats.zscore(compute_residuals(X, k), ddof=1)).max() / len(y)
    )
    assert not feedback.passed and "divisor n" in feedback.message


def test_exercise_14_6_matches_scikit_learn_transformers(centred_data):
    X, _ = centred_data
    rng, pca = np.random.default_rng(0), PCA(2, svd_solver="full").fit(X)
    X_test, coef = rng.normal(size=(4, 30)), rng.normal(size=32)

    def build_design(X):
        return np.hstack([pca.transform(X), X - pca.inverse_transform(pca.transform(X))])

    scaler = StandardScaler().fit(build_design(X))
    predictions = ck.exercise("14.6").answer(
        X_test, pca.components_.T, scaler.scale_[:2], scaler.scale_[2:], coef[:2], coef[2:]
    )
    assert predictions == pytest.approx(scaler.transform(build_design(X_test)) @ coef)


def test_exercise_14_7_matches_scipy_paired_t_test():
    first, second = np.array([3.0, 5, 4, 8]), np.array([4.0, 5, 7, 10])
    result = stats.ttest_rel(first, second)
    mean, standard_error = ck.exercise("14.7").answer(first, second)
    assert (mean, mean / standard_error) == pytest.approx((-1.5, result.statistic))


def test_exercise_14_8_augmented_model_gains_most_when_factors_affect_response():
    rng, n, p = np.random.default_rng(0), 100, 500
    loadings = np.array([np.full(p, 0.7), 0.5 * (-1) ** np.arange(p)])
    frequencies = np.arange(1, 31)[:, None]
    cosine_basis = np.cos(np.pi * frequencies * np.linspace(0, 1, p)) / frequencies

    def compute_gain(X, signal):
        """Return the decrease in test error from k = 0 to k = 2, each at its best penalty; train on n observations."""
        y, penalties = signal[:n] + rng.normal(0, 0.5, n), [0.3, 0.2, 0.1, 0.05]
        paths = (ck.penalty_path(X[:n], y, penalties, factors=k).coef.to_numpy() for k in (0, 2))
        plain, augmented = (
            np.mean((coef[:, :1] + coef[:, 1:] @ X[n:].T - signal[n:]) ** 2, axis=1).min() for coef in paths
        )
        return plain - augmented

    gains = {letter: [] for letter in "abcd"}
    for _ in range(4):
        factors, Z = rng.normal(size=(5 * n, 2)), rng.normal(size=(5 * n, p))
        X, curves = factors @ loadings + 0.5 * Z, Z[:, :30] @ cosine_basis
        gains["a"].append(compute_gain(X, X[:, :3] @ [1, -1, 1]))
        gains["b"].append(compute_gain(X, X[:, :3] @ [1, -1, 1] + factors @ [4, -3]))
        gains["c"].append(compute_gain(curves, curves @ np.linspace(-10, 10, p) / p))
        gains["d"].append(compute_gain(Z, Z[:, :3] @ [1, -1, 1]))
    best_gains = gains.pop(ck.exercise("14.8").answer)
    assert min(best_gains) > max(0, np.max(list(gains.values())))

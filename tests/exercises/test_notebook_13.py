"""Independent expected values, and alternative valid methods, for the exercises of notebook 13."""

import numpy as np
import pytest
from scipy import optimize
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

import coursekit as ck


def compress_with_scikit_learn(X, k):
    pca = PCA(k, svd_solver="full").fit(X)
    return pca.inverse_transform(pca.transform(X))


def fit_pcr_with_scikit_learn(X, y, k):
    pca = PCA(k, svd_solver="full").fit(X)
    return LinearRegression().fit(pca.transform(X), y).coef_ @ pca.components_


def compute_complex_eigenvectors(X, k):
    """Return the k leading eigenvectors of the covariance matrix from `np.linalg.eig`, which has a complex dtype."""
    eigenvalues, eigenvectors = np.linalg.eig(np.cov(X.T))
    return eigenvectors[:, np.argsort(-eigenvalues)[:k]]


def test_exercise_13_1_matches_scikit_learn():
    X = np.random.default_rng(0).normal(3, 1, (9, 12))
    assert ck.exercise("13.1").answer(X, 3) == pytest.approx(compress_with_scikit_learn(X, 3))
    assert ck.exercise("13.1").check(compress_with_scikit_learn).passed


def test_compression_by_general_eigensolver_passes():
    def compress_rows(X, k):
        U = compute_complex_eigenvectors(X, k)
        return X.mean(axis=0) + (X - X.mean(axis=0)) @ U @ U.T

    assert ck.exercise("13.1").check(compress_rows).passed


def test_nonzero_imaginary_part_fails():
    exercise = ck.exercise("13.1")
    assert not exercise.check(lambda X, k: exercise.answer(X, k) + 0.1j).passed


def test_exercise_13_2_matches_scikit_learn():
    data = np.random.default_rng(0).normal(size=(9, 13))
    data -= data.mean(axis=0)
    X, y = data[:, 1:], data[:, 0]
    assert ck.exercise("13.2").answer(X, y, 3) == pytest.approx(fit_pcr_with_scikit_learn(X, y, 3))
    assert ck.exercise("13.2").check(fit_pcr_with_scikit_learn).passed


def test_pcr_by_general_eigensolver_passes():
    def fit_pcr(X, y, k):
        U = compute_complex_eigenvectors(X, k)
        return U @ np.linalg.lstsq(X @ U, y)[0]

    assert ck.exercise("13.2").check(fit_pcr).passed


def test_exercise_13_3_matches_eigenvalues_of_equicorrelation_matrix():
    eigenvalues = np.linalg.eigvalsh(np.where(np.eye(50), 1, 0.3))
    assert ck.exercise("13.3").answer == pytest.approx(eigenvalues[-1] / eigenvalues[-2])


@pytest.mark.parametrize(("max_k", "expected"), [(1, 1), (2, 2), (3, 2), (4, 4)])
def test_exercise_13_4_matches_hand_computed_case(max_k, expected):
    # The consecutive ratios are 2, 5, 2 and 50.
    assert ck.exercise("13.4").answer(np.array([100, 50, 10, 5, 0.1]), max_k) == expected


@pytest.mark.parametrize(("r", "gap"), [(1, 4), (2, 1), (3, 1), (4, 3)])
def test_exercise_13_5_matches_hand_computed_case(r, gap):
    # The sorted eigenvalues of A are 9, 5, 4 and 1, and ‖B − A‖ = 0.3.
    A = np.diag([4.0, 9, 1, 5])
    assert ck.exercise("13.5").answer(A, A + np.diag([0.1, -0.3, 0.2, 0]), r) == pytest.approx(0.72**0.5 / gap)


def test_davis_kahan_bound_by_general_eigensolver_passes():
    def compute_bound(A, B, r):
        eigenvalues = np.sort(np.linalg.eigvals(A))[::-1]
        gaps = eigenvalues[:-1] - eigenvalues[1:]
        return 8**0.5 * np.abs(np.linalg.eigvals(B - A)).max() / gaps[max(r - 2, 0) : r].min()

    assert ck.exercise("13.5").check(compute_bound).passed


def test_exercise_13_6_is_threshold_of_assumption_a3():
    min_gap = np.abs(np.diff([0.6, 0.3, 0.2, 0])).min()
    expected = optimize.brentq(lambda n: 3 * 1.5 * np.sqrt(np.log(1000) / n) - min_gap, 1, 1e6)
    assert ck.exercise("13.6").answer == pytest.approx(expected)


def test_exercise_13_7_only_specific_variance_bounds_smallest_eigenvalue():
    def compute_min_eigenvalue(factor_eigenvalues=(0.5, 0.25), specific_variance=0.25, p=20):
        loadings = np.column_stack([np.ones(p), (-1) ** np.arange(p)]) * np.sqrt(factor_eigenvalues)
        return np.linalg.eigvalsh(loadings @ loadings.T + specific_variance * np.eye(p))[0]

    # Weaken each option's property in turn. The smallest eigenvalue of Σ is a lower bound on κ².
    min_eigenvalues = {
        "a": compute_min_eigenvalue(factor_eigenvalues=(0.005, 0.0025)),
        "b": compute_min_eigenvalue(specific_variance=0.0025),
        "c": compute_min_eigenvalue(factor_eigenvalues=(0.5, 0.5)),
        "d": compute_min_eigenvalue(p=4),
    }
    decisive = [letter for letter, value in min_eigenvalues.items() if value < compute_min_eigenvalue() / 2]
    assert decisive == [ck.exercise("13.7").answer]


@pytest.mark.parametrize(("id", "rounded"), [("13.3", 22), ("13.3", 22.4), ("13.6", 13_989), ("13.6", 14_000)])
def test_rounded_value_passes(id, rounded):
    assert ck.exercise(id).check(rounded).passed

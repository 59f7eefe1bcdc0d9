"""Independent expected values, and alternative valid methods, for the exercises of notebook 12."""

import itertools

import numpy as np
import pytest
from scipy import linalg, optimize, stats
from sklearn.linear_model import Lasso, lars_path
from sklearn.preprocessing import scale

import coursekit as ck

ORTHOGONAL_DESIGN = linalg.hadamard(8)[:, 1:5].astype(float)  # standardised, with XᵀX/n = I


def test_exercise_12_1_matches_scikit_learn_on_orthogonal_design():
    fit = Lasso(0.5).fit(ORTHOGONAL_DESIGN, ORTHOGONAL_DESIGN @ [2, -0.9, 0.3, -0.1])
    assert ck.exercise("12.1").answer == pytest.approx(fit.coef_)


def test_exercise_12_2_matches_hand_computed_case():
    # c = (2, −0.9, 0.3, −0.8) − b = (1, 0.1, 0.3, −0.8). The allowed sets are {0.5}, {−0.5} and twice [−0.5, 0.5].
    y, b = ORTHOGONAL_DESIGN @ [2, -0.9, 0.3, -0.8], np.array([1.0, -1, 0, 0])
    assert ck.exercise("12.2").answer(ORTHOGONAL_DESIGN, y, b, 0.5) == pytest.approx([0.5, 0.6, 0, 0.3])


def test_exercise_12_3_matches_first_lars_knot():
    data = ck.load("diabetes")
    X, y = data.drop(columns="progression").to_numpy(float), -data["progression"].to_numpy(float)
    assert ck.exercise("12.3").answer(X, y) == pytest.approx(lars_path(scale(X), y - y.mean(), max_iter=1)[0][0])


def test_first_penalty_by_bisection_passes():
    def find_first_penalty(X, y):
        return optimize.bisect(lambda penalty: ck.lasso(X, y, penalty).coef.iloc[1:].any() - 0.5, 1, 9, xtol=1e-3)

    assert ck.exercise("12.3").check(find_first_penalty).passed


def test_exercise_12_4_matches_enumeration_of_basic_solutions():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(3, 7)), rng.normal(size=3)
    selections = (np.eye(7)[:, support] for support in itertools.combinations(range(7), 3))
    expected = min((S @ np.linalg.solve(X @ S, y) for S in selections), key=lambda b: np.abs(b).sum())
    assert ck.exercise("12.4").answer(X, y) == pytest.approx(expected)


def solve_by_slsqp(X, y):
    p, A = X.shape[1], np.hstack([X, -X])
    constraint = optimize.LinearConstraint(A, y, y)
    u, v = optimize.minimize(np.sum, np.ones(2 * p), bounds=[(0, None)] * 2 * p, constraints=constraint).x.reshape(2, p)
    return u - v


def solve_by_reweighted_least_squares(X, y):
    b = np.ones(X.shape[1])
    for _ in range(500):
        weights = np.abs(b) + 1e-6
        b = weights * (X.T @ np.linalg.solve(X * weights @ X.T, y))
    return b


def solve_by_dantzig_lp_with_small_penalty(X, y):
    p, G, z = X.shape[1], X.T @ X / len(y), X.T @ y / len(y)
    u, v = optimize.linprog(np.ones(2 * p), np.block([[G, -G], [-G, G]]), np.append(z, -z) + 1e-6).x.reshape(2, p)
    return u - v


@pytest.mark.parametrize(
    "solve", [solve_by_slsqp, solve_by_reweighted_least_squares, solve_by_dantzig_lp_with_small_penalty]
)
def test_basis_pursuit_by_approximate_solver_passes(solve):
    assert ck.exercise("12.4").check(solve).passed


def test_basis_pursuit_with_error_of_one_hundredth_fails():
    exercise = ck.exercise("12.4")
    assert not exercise.check(lambda X, y: exercise.answer(X, y) + 0.01).passed


def test_exercise_12_5_equates_both_bounds():
    def compute_bound(n, p):
        return np.sqrt(2 * np.log(2 * p / 0.05) / n)

    expected = optimize.brentq(lambda n: compute_bound(n, 1e6) - compute_bound(100, 500), 1, 1e4)
    assert ck.exercise("12.5").answer == pytest.approx(expected)


def test_two_digit_sample_size_shared_with_one_tailed_mistake_fails():
    assert "three significant digits" in ck.exercise("12.5").check(180).message


def test_exercise_12_6_matches_restricted_eigenvalue_ratio_of_explicit_design():
    first, orthogonal = ORTHOGONAL_DESIGN.T[:2]
    X, d = np.column_stack([first, 0.98 * first + np.sqrt(1 - 0.98**2) * orthogonal]), np.array([1, -1])
    assert ck.exercise("12.6").answer == pytest.approx(np.linalg.norm(X @ d) / (np.sqrt(8) * np.linalg.norm(d)))


def test_exercise_12_7_matches_hand_computed_case():
    # The threshold is 1 + 0.25. Penalty 4 attains it; penalty 8 would pass only with its own standard error.
    penalties, errors = np.array([4, 1, 8, 2, 0.5]), np.array([1.25, 1, 1.5, 1.1, 1.2])
    assert ck.exercise("12.7").answer(penalties, errors, np.array([0.1, 0.25, 0.9, 0.1, 0.1])) == 4


def test_exercise_12_8_only_screening_within_folds_removes_optimism():
    def cross_validate(X, y, fold_count, screen_within_folds):
        squared_errors = []
        for fold in range(fold_count):
            is_training = np.arange(len(y)) % fold_count != fold
            if screen_within_folds or fold == 0:
                selected = np.argsort(np.abs((y * is_training if screen_within_folds else y) @ X))[-20:]
            coef = np.linalg.lstsq(X[:, selected][is_training], y[is_training])[0]
            squared_errors.extend((y - X[:, selected] @ coef)[~is_training] ** 2)
        return np.mean(squared_errors)

    # y is independent of X and has variance 1, so the test error of every predictor is at least 1.
    rng = np.random.default_rng(0)
    samples = [(rng.normal(size=(100, 5000)), rng.normal(size=100)) for _ in range(6)]

    def is_optimistic(*settings):
        estimates = [cross_validate(X, y, *settings) for X, y in samples]
        return np.mean(estimates) + 4 * stats.sem(estimates) < 1

    assert is_optimistic(5, False)  # excludes a and c
    holds = {"b": not is_optimistic(5, True), "d": not is_optimistic(100, False)}
    assert [letter for letter in holds if holds[letter]] == [ck.exercise("12.8").answer]


@pytest.mark.parametrize(("id", "rounded"), [("12.1", [1.5, -0.4, 0, 0]), ("12.5", 177), ("12.6", 0.14)])
def test_rounded_value_passes(id, rounded):
    assert ck.exercise(id).check(rounded).passed

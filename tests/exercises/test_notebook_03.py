"""Independent expected values for the exercises of notebook 3, and the methods that must pass or fail."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import linalg
from statsmodels.stats.outliers_influence import variance_inflation_factor

import coursekit as ck
from coursekit.exercises.base import TRIAL_COUNT
from coursekit.exercises.inputs import draw_regression


def multiply_by_transpose(A):
    return A @ A.T


def compute_r_factor(X):
    return np.linalg.qr(X, mode="r")


STABLE_METHODS = {
    "inverse of R": lambda X: multiply_by_transpose(np.linalg.inv(compute_r_factor(X))),
    "back substitution": lambda X: multiply_by_transpose(
        linalg.solve_triangular(compute_r_factor(X), np.eye(X.shape[1]))
    ),
    "two solves": lambda X: np.linalg.solve(R := compute_r_factor(X), np.linalg.solve(R.T, np.eye(len(R)))),
    "cho_solve with R": lambda X: linalg.cho_solve((compute_r_factor(X), False), np.eye(X.shape[1])),
    "SVD": lambda X: multiply_by_transpose(np.linalg.pinv(X)),
}
GRAM_MATRIX_METHODS = {
    "inv": lambda X: np.linalg.inv(X.T @ X),
    "pinv": lambda X: np.linalg.pinv(X.T @ X),
    "Cholesky": lambda X: linalg.cho_solve(linalg.cho_factor(X.T @ X), np.eye(X.shape[1])),
    "R.T @ R": lambda X: np.linalg.inv(multiply_by_transpose(compute_r_factor(X).T)),
}


@pytest.fixture
def regression():
    return draw_regression(np.random.default_rng(0))


def compute_max_relative_error(method):
    """Return the largest entrywise relative error of `method` over the designs on which 3.7 is checked."""
    exercise, errors = ck.exercise("3.7"), []

    def record_error(X):
        errors.append(np.abs(method(X) / exercise.answer(X) - 1).max())
        return exercise.answer(X)

    assert exercise.check(record_error).passed and len(errors) == TRIAL_COUNT
    return max(errors)


def test_exercise_3_1_matches_statsmodels_residuals():
    expected = sm.OLS([1, 2, 6], sm.add_constant([0, 1, 2])).fit().resid
    assert ck.exercise("3.1").answer == pytest.approx(expected)


def test_exercise_3_2_reparametrisation_changes_coefficient_but_not_fitted_values(ads):
    X = sm.add_constant(ads[["TV", "Radio", "Newspaper"]])
    new_X = X.drop(columns="Newspaper").assign(Total=ads.TV + ads.Radio + ads.Newspaper)
    fit, new_fit = (sm.OLS(ads.Sales, design).fit() for design in (X, new_X))
    has_same_fit = np.allclose(fit.fittedvalues, new_fit.fittedvalues)
    has_same_coefficient = np.isclose(fit.params["TV"], new_fit.params["TV"])
    options = {
        "a": has_same_fit and has_same_coefficient,
        "b": new_fit.ssr > fit.ssr * (1 + 1e-9),
        "c": has_same_fit and not has_same_coefficient,
        "d": np.linalg.matrix_rank(new_X) < 4,
    }
    assert [letter for letter, is_true in options.items() if is_true] == [ck.exercise("3.2").answer]


def test_exercise_3_3_matches_worked_example():
    actual = ck.exercise("3.3").answer(np.array([2, 0, 1, 2]), 3)
    assert actual.tolist() == [[1, 0, 1], [1, 0, 0], [1, 1, 0], [1, 0, 1]]


def test_exercise_3_3_accepts_pandas_dummies():
    assert ck.exercise("3.3").check(lambda group, m: sm.add_constant(pd.get_dummies(group, drop_first=True))).passed


def test_exercise_3_4_matches_statsmodels_leverages(regression):
    X, y = regression
    assert ck.exercise("3.4").answer(X) == pytest.approx(sm.OLS(y, X).fit().get_influence().hat_matrix_diag)


def test_exercise_3_4_accepts_full_hat_matrix_and_makes_no_claim_about_memory():
    feedback = ck.exercise("3.4").check(lambda X: np.diag(X @ np.linalg.inv(X.T @ X) @ X.T))
    assert feedback.passed and "n × n" not in feedback.message


def test_exercise_3_5_matches_statsmodels_r2_difference(regression):
    X, y = regression
    expected = sm.OLS(y, X).fit().rsquared - sm.OLS(y, X[:, :-1]).fit().rsquared
    assert ck.exercise("3.5").answer(X, y) == pytest.approx(expected)


def test_exercise_3_6_matches_statsmodels_vif(regression):
    X, _ = regression
    exercise = ck.exercise("3.6")
    for j in range(1, X.shape[1]):
        assert exercise.answer(X, j) == pytest.approx(variance_inflation_factor(X, j))
    assert exercise.check(variance_inflation_factor).passed


def test_exercise_3_7_matches_worked_example():
    # XᵀX has the rows (3, 3) and (3, 5), and the determinant 6.
    actual = ck.exercise("3.7").answer(np.array([[1.0, 0], [1, 1], [1, 2]]))
    assert actual == pytest.approx(np.array([[5, -3], [-3, 3]]) / 6)


@pytest.mark.parametrize("method", STABLE_METHODS.values(), ids=STABLE_METHODS)
def test_exercise_3_7_accepts_stable_method_with_wide_margin(method):
    exercise = ck.exercise("3.7")
    assert exercise.check(method).passed
    assert compute_max_relative_error(method) < exercise.tolerance / 30


@pytest.mark.parametrize("method", GRAM_MATRIX_METHODS.values(), ids=GRAM_MATRIX_METHODS)
def test_exercise_3_7_rejects_gram_matrix_inversion_with_wide_margin(method):
    exercise = ck.exercise("3.7")
    feedback = exercise.check(method)
    assert not feedback.passed and "squares the condition number" in feedback.message
    assert compute_max_relative_error(method) > 30 * exercise.tolerance


def test_exercise_3_7_does_not_report_algebraic_mistake_as_precision_loss():
    feedback = ck.exercise("3.7").check(lambda X: 2 * STABLE_METHODS["SVD"](X))
    assert not feedback.passed and "condition number" not in feedback.message

"""Independent expected values, and alternative valid methods, for the exercises of notebook 11."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import integrate, optimize, stats
from sklearn.metrics import log_loss

import coursekit as ck
from tests.r_values import load_reference

THETA = np.array([2.0, -0.04])


@pytest.fixture(scope="module")
def model():
    flights = ck.load("challenger")
    return sm.Logit(flights["failure"].to_numpy(float), sm.add_constant(flights["temperature"].to_numpy(float)))


def has_separating_direction(x, y):
    """Return whether some d has (2yᵢ − 1)⟨xᵢ, d⟩ ≥ 0 for every i, with at least one strict inequality."""
    signed_design = (2 * np.array(y) - 1)[:, None] * np.column_stack([np.ones(len(x)), x])
    return optimize.linprog(-signed_design.sum(axis=0), -signed_design, np.zeros(len(x)), bounds=(-1, 1)).fun < -1e-9


def integrate_exponential_tail(t):
    return np.array([integrate.quad(lambda u: np.exp(-u), max(1 - value, 0), np.inf)[0] for value in t])


def test_exercise_11_1_matches_logistic_curve_through_given_point():
    intercept = optimize.brentq(lambda intercept: stats.logistic.cdf(intercept - 0.25 * 70) - 0.2, 0, 40)
    assert ck.exercise("11.1").answer == pytest.approx(stats.logistic.cdf(intercept - 0.25 * 60))


def test_exercise_11_2_matches_statsmodels(model):
    assert ck.exercise("11.2").answer(model.exog, model.endog, THETA) == pytest.approx(model.loglike(THETA))


def test_loglik_by_scikit_learn_log_loss_passes():
    exercise = ck.exercise("11.2")
    assert exercise.check(lambda X, y, theta: -log_loss(y, stats.logistic.cdf(X @ theta), normalize=False)).passed


def test_exercise_11_3_matches_numerical_integration():
    t = np.array([-4, -1, 0, 0.9, 1, 2.5])
    assert ck.exercise("11.3").answer(t) == pytest.approx(integrate_exponential_tail(t))


def test_exponential_tail_by_quadrature_or_survival_function_passes():
    assert ck.exercise("11.3").check(integrate_exponential_tail).passed
    assert ck.exercise("11.3").check(lambda t: stats.expon(-1).sf(-t)).passed


def test_exercise_11_4_matches_one_statsmodels_newton_iteration(model):
    expected = model.fit(THETA, "newton", maxiter=1, disp=False, warn_convergence=False, ridge_factor=0).params
    assert ck.exercise("11.4").answer(model.exog, model.endog, THETA) == pytest.approx(expected)


def test_newton_step_by_weighted_least_squares_passes():
    def compute_next_theta(X, y, theta):
        p = stats.logistic.cdf(X @ theta)
        weights = p * (1 - p)
        return sm.WLS(X @ theta + (y - p) / weights, X, weights).fit().params

    assert ck.exercise("11.4").check(compute_next_theta).passed


@pytest.mark.parametrize("step", [1e-5, 1e-8])
def test_newton_step_with_finite_difference_hessian_passes(step):
    def compute_next_theta(X, y, theta):
        compute_score = sm.Logit(y, X).score
        return theta - np.linalg.solve(optimize.approx_fprime(theta, compute_score, step), compute_score(theta))

    assert ck.exercise("11.4").check(compute_next_theta).passed


def test_exercise_11_5_only_one_sample_is_not_separated():
    samples = {
        "a": ([1, 2, 3, 4], [1, 1, 0, 0]),
        "b": ([1, 2, 2, 3], [0, 0, 1, 1]),
        "c": ([1, 2, 3, 4], [0, 1, 1, 0]),
        "d": ([1, 2, 3, 4], [0, 0, 0, 0]),
    }
    overlapping = [letter for letter, sample in samples.items() if not has_separating_direction(*sample)]
    assert overlapping == [ck.exercise("11.5").answer]


def test_exercise_11_6_matches_r_anova():
    table = load_reference("challenger")["binary_pressure"]["logit"]["lrt_nested"]["table"]
    assert ck.exercise("11.6").answer == pytest.approx(table["Pr(>Chi)"][1])


def test_rounded_wald_pvalue_gets_specific_message():
    assert "Wald's p-value" in ck.exercise("11.6").check(0.27).message


@pytest.mark.parametrize("alpha", [0.01, 0.1])
def test_exercise_11_7_matches_statsmodels_prediction_interval(model, alpha):
    fit, x0 = sm.GLM(model.endog, model.exog, sm.families.Binomial()).fit(), np.array([1, 60.0])
    expected = fit.get_prediction(x0[None]).conf_int(alpha=alpha)[0]
    assert ck.exercise("11.7").answer(x0, fit.params, fit.cov_params(), alpha) == pytest.approx(expected)


@pytest.mark.parametrize(("id", "rounded"), [("11.1", 0.75), ("11.1", 0.753), ("11.6", 0.25), ("11.6", 0.246)])
def test_rounded_value_passes(id, rounded):
    assert ck.exercise(id).check(rounded).passed

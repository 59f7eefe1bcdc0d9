"""Independent expected values for the exercises of notebook 7, and the methods that their checks accept."""

import numpy as np
import pytest
from scipy import optimize, stats

import coursekit as ck


def compute_decay(x, amplitude, rate):
    return amplitude * np.exp(-rate * x)


def test_exercise_7_1_matches_expected_squared_numerical_score():
    def sum_squared_scores(theta, t):
        counts = np.arange(200)[:, None]
        lower, upper = (stats.poisson.logpmf(counts, (theta + step) * t) for step in (-1e-5, 1e-5))
        return np.sum(((upper - lower) / 2e-5) ** 2 * stats.poisson.pmf(counts, theta * t))

    assert ck.exercise("7.1").check(sum_squared_scores).passed


def test_exercise_7_2_is_inverse_of_curve_fit_covariance():
    theta, x = np.array([3, 0.4]), np.linspace(0, 5, 7)
    _, covariance = optimize.curve_fit(
        compute_decay, x, compute_decay(x, *theta), sigma=np.full(7, 0.3), absolute_sigma=True
    )
    assert ck.exercise("7.2").answer(theta, x, 0.3) == pytest.approx(np.linalg.inv(covariance), rel=1e-5)


@pytest.mark.parametrize("step", [1e-4, 1e-6, 1e-8])
def test_exercise_7_2_accepts_forward_differences(step):
    def approximate_information(theta, x, sigma):
        J = optimize.approx_fprime(theta, lambda parameters: compute_decay(x, *parameters), step)
        return J.T @ J / sigma**2

    assert ck.exercise("7.2").check(approximate_information).passed


def test_exercise_7_3_matches_inverse_information_after_reparametrisation():
    # With θ = (−root × slope, slope), the bound is the first diagonal entry of the inverse information.
    root, slope, information = -2.0, 1.5, np.array([[10.0, 4], [4, 7]])
    jacobian = np.array([[-slope, -root], [0, 1]])
    expected = np.linalg.inv(jacobian.T @ information @ jacobian)[0, 0]
    assert ck.exercise("7.3").answer(np.array([-root * slope, slope]), information) == pytest.approx(expected)


@pytest.mark.parametrize("step", [1e-4, 1e-6, 1e-8])
def test_exercise_7_3_accepts_forward_differences(step):
    def approximate_bound(theta, information):
        D = optimize.approx_fprime(theta, lambda parameters: -parameters[0] / parameters[1], step)
        return D @ np.linalg.inv(information) @ D

    assert ck.exercise("7.3").check(approximate_bound).passed


def test_exercise_7_4_halved_slope_attains_bound_for_its_own_mean():
    X, theta = np.vander(np.arange(5.0), 2, increasing=True), np.array([1, 3])
    scores = np.random.default_rng(0).normal(size=(20_000, 5)) @ X
    weights, inverse_information = np.linalg.pinv(X)[1] / 2, np.linalg.inv(X.T @ X)
    D, variance = weights @ X, weights @ weights  # T = weights @ Y, with σ = 1
    options = {
        "a": not np.allclose(np.cov(scores.T), X.T @ X, rtol=0.05),
        "b": variance < D @ inverse_information @ D - 1e-12,
        "c": np.isclose(variance, D @ inverse_information @ D),
        "d": variance + (D @ theta - theta[1]) ** 2 < inverse_information[1, 1],
    }
    assert [letter for letter, is_true in options.items() if is_true] == [ck.exercise("7.4").answer]


def test_exercise_7_5_matches_numerically_integrated_information():
    t = stats.cauchy.ppf((np.arange(10_000) + 0.5) / 10_000)
    scores = (stats.cauchy.logpdf(t + 1e-5) - stats.cauchy.logpdf(t - 1e-5)) / 2e-5
    assert ck.exercise("7.5").answer == pytest.approx((50 * scores.var()) ** -0.5, rel=1e-5)


def test_exercise_7_5_accepts_monte_carlo_error_and_diagnoses_median():
    assert ck.exercise("7.5").check(0.2008).passed
    assert "median" in ck.exercise("7.5").check(0.222).message


def test_exercise_7_6_matches_refitting_with_each_candidate():
    def refit_with_candidates(X, candidates, c):
        variances = [np.sum((c @ np.linalg.pinv(np.vstack([X, row]))) ** 2) for row in candidates]
        return np.sum((c @ np.linalg.pinv(X)) ** 2) - np.array(variances)

    assert ck.exercise("7.6").check(refit_with_candidates).passed


def test_exercise_7_7_maximises_numerical_sensitivity():
    times = np.linspace(0, 20, 2001)
    sensitivity = np.abs(compute_decay(times, 1, 0.25 + 1e-6) - compute_decay(times, 1, 0.25 - 1e-6))
    assert ck.exercise("7.7").answer == pytest.approx(times[sensitivity.argmax()])


@pytest.mark.parametrize("point_count", [200, 300, 1000])
def test_exercise_7_7_accepts_grid_search(point_count):
    times = np.linspace(0, 10, point_count)
    assert ck.exercise("7.7").check(times[np.argmax(times * np.exp(-times / 4))]).passed

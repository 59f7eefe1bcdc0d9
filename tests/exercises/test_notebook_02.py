"""Independent expected values for the exercises of notebook 2, and alternative methods that must pass."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

import coursekit as ck
from coursekit.exercises.inputs import draw_regression, draw_simple_regression


def estimate_gradient(X, y, theta, step):
    return optimize.approx_fprime(theta, lambda point: np.sum((y - X @ point) ** 2), step)


def test_exercise_2_1_matches_scipy_normal_logpdf():
    def sum_log_densities(y, mean, sigma):
        return stats.norm.logpdf(y, mean, sigma).sum()

    y, mean = np.random.default_rng(0).normal(size=(2, 9))
    exercise = ck.exercise("2.1")
    assert exercise.answer(y, mean, 1.7) == pytest.approx(sum_log_densities(y, mean, 1.7))
    assert exercise.check(sum_log_densities).passed


def test_exercise_2_2_matches_ratio_of_density_products():
    first, second = (stats.norm.pdf(np.full(50, np.sqrt(rss / 50)), scale=3).prod() for rss in (2110, 2150))
    assert ck.exercise("2.2").answer == pytest.approx(first / second)


def test_exercise_2_3_mle_differs_from_least_squares_only_under_heteroscedasticity():
    def compute_estimator_distance(r, n, sigmas):
        """Return the distance between the MLE and the RSS minimiser. `sigmas=None` means that σ is estimated."""
        x = np.linspace(0.5, 3, n)
        y = r(x, 2, 1) + np.random.default_rng(0).normal(0, 0.3 if sigmas is None else sigmas, n)

        def compute_negative_loglik(point):
            return -stats.norm.logpdf(y, r(x, *point[:2]), np.exp(point[2]) if sigmas is None else sigmas).sum()

        mle = optimize.minimize(compute_negative_loglik, [2, 1, -1]).x[:2]
        return np.linalg.norm(mle - optimize.curve_fit(r, x, y, [2, 1])[0])

    def evaluate_line(x, intercept, slope):
        return intercept + slope * x

    distances = {
        "a": compute_estimator_distance(lambda x, amplitude, frequency: amplitude * np.sin(frequency * x), 20, 0.3),
        "b": compute_estimator_distance(evaluate_line, 20, None),
        "c": compute_estimator_distance(evaluate_line, 20, np.linspace(0.1, 2, 20)),
        "d": compute_estimator_distance(evaluate_line, 5, 0.3),
    }
    assert [letter for letter, distance in distances.items() if distance > 1e-3] == [ck.exercise("2.3").answer]


def test_exercise_2_4_matches_scipy_linregress():
    x, y = draw_simple_regression(np.random.default_rng(0))
    expected = stats.linregress(x, y)
    actual = ck.exercise("2.4").answer(len(x), x.sum(), y.sum(), x @ x, x @ y)
    assert actual == pytest.approx((expected.intercept, expected.slope))


def test_exercise_2_5_matches_scipy_linregress(ads):
    assert ck.exercise("2.5").answer == pytest.approx(stats.linregress(ads.Sales, ads.TV).slope)


def test_exercise_2_5_diagnoses_missing_intercept(ads):
    feedback = ck.exercise("2.5").check(ads.Sales @ ads.TV / (ads.Sales @ ads.Sales))
    assert not feedback.passed and "through the origin" in feedback.message


def test_exercise_2_6_matches_finite_differences():
    X, y = draw_regression(np.random.default_rng(0))
    theta = np.arange(X.shape[1], dtype=float)
    assert ck.exercise("2.6").answer(X, y, theta) == pytest.approx(estimate_gradient(X, y, theta, 1e-6), rel=1e-5)


@pytest.mark.parametrize("step", [1e-4, 1e-6, 1e-8])
def test_exercise_2_6_accepts_forward_differences(step):
    assert ck.exercise("2.6").check(lambda X, y, theta: estimate_gradient(X, y, theta, step)).passed


def test_exercise_2_7_matches_statsmodels_gls():
    x, y = draw_simple_regression(np.random.default_rng(0))
    sigmas = np.linspace(0.5, 3, len(x))
    expected = sm.GLS(y, x, sigma=np.diag(sigmas**2)).fit().params[0]
    assert ck.exercise("2.7").answer(x, y, sigmas) == pytest.approx(expected)


@pytest.mark.parametrize("method", ["BFGS", "Nelder-Mead", "Powell", "L-BFGS-B"])
def test_exercise_2_7_accepts_optimiser_with_default_tolerances(method):
    def maximise_likelihood(x, y, sigmas):
        return optimize.minimize(lambda theta: -stats.norm.logpdf(y, theta * x, sigmas).sum(), [1], method=method).x

    assert ck.exercise("2.7").check(maximise_likelihood).passed


def test_exercise_2_8_maximises_laplace_likelihood():
    grid = np.linspace(0, 45, 4501)
    loglik = stats.laplace.logpdf([2, 3, 7, 8, 40], grid[:, None]).sum(axis=1)
    assert ck.exercise("2.8").answer == pytest.approx(grid[loglik.argmax()])


@pytest.mark.parametrize(
    ("exercise_id", "answer"), [("2.2", 9.2), ("2.2", 9.23), ("2.5", 13), ("2.5", 12.9), ("2.8", 7)]
)
def test_rounded_answer_passes(exercise_id, answer):
    assert ck.exercise(exercise_id).check(answer).passed

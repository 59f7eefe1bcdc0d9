"""Independent expected values, and alternative valid methods, for the exercises of notebook 10."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize

import coursekit as ck

THETA = np.array([212.7, 0.064])
PLANNED_CONCENTRATIONS = np.repeat([0.06, 1.1], 6)


def compute_rate(x, theta_1, theta_2):
    return theta_1 * x / (theta_2 + x)


def compute_charge(theta, x):
    return theta[0] * (1 - np.exp(-theta[1] * x))


def compute_planned_covariance():
    """Return SciPy's covariance matrix of θ̂ for exercise 10.6, with σ = 11."""
    rates, sigma = compute_rate(PLANNED_CONCENTRATIONS, *THETA), np.full(12, 11.0)
    return optimize.curve_fit(compute_rate, PLANNED_CONCENTRATIONS, rates, THETA, sigma, absolute_sigma=True)[1]


def test_exercise_10_1_only_one_option_violates_additivity_in_theta():
    x = np.linspace(0.1, 2, 7)
    models = {
        "a": lambda theta: theta[0] + theta[1] * x + theta[2] * x**2,
        "b": lambda theta: theta[0] * np.sin(3 * x) + theta[1] * np.cos(3 * x),
        "c": lambda theta: theta[0] * (x - theta[1]),
        "d": lambda theta: theta[0] + theta[1] * np.exp(-x),
    }
    u, v = np.random.default_rng(0).normal(size=(2, 3))
    nonlinear = [letter for letter, model in models.items() if not np.allclose(model(u + v), model(u) + model(v))]
    assert nonlinear == [ck.exercise("10.1").answer]


def test_exercise_10_2_matches_complex_step_derivative():
    theta, x = np.array([4, 0.5]), np.array([0, 0.3, 1, 6])
    expected = np.column_stack([compute_charge(theta + 1e-20j * unit, x).imag / 1e-20 for unit in np.eye(2)])
    assert ck.exercise("10.2").answer(theta, x) == pytest.approx(expected)


@pytest.mark.parametrize("step", [1e-3, 1e-5, 1e-8])
def test_jacobian_by_forward_differences_passes(step):
    assert ck.exercise("10.2").check(lambda theta, x: optimize.approx_fprime(theta, compute_charge, step, x)).passed


def test_exercise_10_3_minimizes_linearized_rss():
    x, y = np.array([1, 2]), np.array([3, 7])
    derivative = (2.001**x - 1.999**x) / 0.002
    result = optimize.minimize_scalar(lambda theta: np.sum((y - 2**x - derivative * (theta - 2)) ** 2))
    assert ck.exercise("10.3").answer == pytest.approx(result.x)


def test_exercise_10_4_recovers_noiseless_parameters():
    x = np.linspace(0, 12, 25)
    assert ck.exercise("10.4").answer(x, -3 * np.sin(1.5 * x), np.arange(1, 6) / 2) == pytest.approx((-3, 1.5))


@pytest.mark.parametrize("method", ["BFGS", "Nelder-Mead"])
def test_amplitude_by_numerical_optimizer_passes(method):
    def find_start(x, y, grid):
        def compute_rss(amplitude, frequency):
            return np.sum((y - amplitude * np.sin(frequency * x)) ** 2)

        results = [optimize.minimize(compute_rss, [1.0], (frequency,), method) for frequency in grid]
        index = np.argmin([result.fun for result in results])
        return results[index].x[0], grid[index]

    assert ck.exercise("10.4").check(find_start).passed


def test_exercise_10_5_matches_standard_error_of_reparametrized_fit():
    data = ck.load("puromycin").query("state == 'treated'")
    x, y = data["conc"].to_numpy(float), data["rate"].to_numpy(float)
    (ratio, theta_2), cov = optimize.curve_fit(
        lambda x, ratio, theta_2: compute_rate(x, ratio * theta_2, theta_2), x, y, [3300, 0.064], xtol=1e-12, ftol=1e-14
    )
    theta = np.array([ratio * theta_2, theta_2])
    J = optimize.approx_fprime(theta, lambda theta: compute_rate(x, *theta), 1e-7 * theta)
    gradient = np.array([1, -ratio]) / theta_2
    standard_error = ck.exercise("10.5").answer(J, y - compute_rate(x, *theta), gradient)
    assert standard_error == pytest.approx(np.sqrt(cov[0, 0]), rel=1e-4)


def test_delta_method_by_regressing_residuals_on_jacobian_passes():
    assert ck.exercise("10.5").check(lambda J, e, gradient: sm.OLS(e, J).fit().t_test(gradient).sd).passed


def test_exercise_10_6_matches_curve_fit_covariance():
    assert ck.exercise("10.6").answer == pytest.approx(np.sqrt(compute_planned_covariance()[0, 0]), rel=1e-5)


def test_planned_sd_with_wrong_matrix_entry_gets_specific_message():
    cov, exercise = compute_planned_covariance(), ck.exercise("10.6")
    assert "θ₂ were known" in exercise.check(np.linalg.inv(cov)[0, 0] ** -0.5).message
    assert "of θ̂₂" in exercise.check(np.sqrt(cov[1, 1])).message


def test_exercise_10_7_only_orthogonality_to_jacobian_is_exact():
    # r(θ, x) = (θ, θ²), with θ = 0.5 and σ = 1. Each sample is fitted by grid search, then by Newton's method.
    sample_count, grid = 4000, np.linspace(-4, 4, 401)
    y_1, y_2 = np.random.default_rng(0).normal([[0.5], [0.25]], 1, (2, sample_count))
    start = grid[np.argmin((y_1[:, None] - grid) ** 2 + (y_2[:, None] - grid**2) ** 2, axis=1)]
    theta = optimize.newton(lambda t: 2 * t**3 + (1 - 2 * y_2) * t - y_1, start, lambda t: 6 * t**2 + 1 - 2 * y_2)
    e_1, e_2 = y_1 - theta, y_2 - theta**2

    def has_mean(values, expected):
        return abs(values.mean() - expected) < 4 * values.std() / np.sqrt(sample_count)

    holds = {
        "a": has_mean(theta, 0.5),
        "b": np.allclose(e_1 + 2 * theta * e_2, 0),
        "c": np.allclose(e_1 + e_2, 0),
        "d": has_mean(e_1**2 + e_2**2, 1),
    }
    assert [letter for letter in holds if holds[letter]] == [ck.exercise("10.7").answer]


@pytest.mark.parametrize(("id", "rounded"), [("10.3", 2.8), ("10.3", 2.76), ("10.6", 5.4), ("10.6", 5.43)])
def test_rounded_value_passes(id, rounded):
    assert ck.exercise(id).check(rounded).passed

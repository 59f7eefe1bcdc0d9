import math

import numpy as np
import pytest
from scipy import optimize, stats

import coursekit as ck
from coursekit.widgets.demos.gauss_newton import simulate_sine_data
from coursekit.widgets.demos.linearization import DESIGNS, SAMPLE_COUNT, THETA, compute_statistics, fit_batch
from tests.widgets.inspection import get_readouts

SCENES = {
    "gauss_newton": {
        "A fair start": lambda r: r["rss"] == pytest.approx(r["least_rss"]),
        "A poor start": lambda r: r["rises"] > 0 and abs(r["theta_1"]) > 1000,
        "Halved steps": lambda r: r["rises"] == 0 and r["rss"] == pytest.approx(r["least_rss"]),
        "A false bottom": lambda r: r["rises"] == 0 and r["rss"] > 10 * r["least_rss"],
    },
    "linearization": {
        "Like the experiment": lambda r: r["inside"] > 0.93,
        "Loud noise": lambda r: r["wald_low"] > 0.06 and r["wald_high"] < 0.01 and r["profile_low"] < 0.04,
        "Loud noise, many rows": lambda r: r["inside"] > 0.93 and r["wald_low"] < 0.05,
        "No plateau in sight": lambda r: r["inside"] < 0.9 and r["wald_high"] < 0.005,
    },
}
TAIL_TOLERANCE = 4 * math.sqrt(0.025 * 0.975 / SAMPLE_COUNT)


def compute_rate(theta, x):
    return theta[0] * x / (theta[1] + x)


def approximate_jacobian(theta, x):
    return optimize.approx_fprime(theta, compute_rate, 1e-7 * theta, x)


def collect_iterations(**settings):
    """Return each readout of `gauss_newton` as an array over iterations 0 to 10."""
    demo, history = ck.widgets.gauss_newton(**settings), []
    for iteration in range(11):
        demo.set(iteration=iteration)
        history.append(demo.numbers)
    demo.close()
    return {name: np.array([numbers[name] for numbers in history]) for name in history[0]}


def test_one_iteration_regresses_residuals_on_jacobian():
    data, start = ck.load("puromycin").query("state == 'treated'"), np.array([150, 0.1])
    x, y = data["conc"].to_numpy(), data["rate"].to_numpy()
    expected = (
        start + ck.ols(approximate_jacobian(start, x), y - compute_rate(start, x), intercept=False).coef.to_numpy()
    )
    readouts = get_readouts("gauss_newton", iteration=1, start_1=150, start_2=0.1)
    assert (readouts["theta_1"], readouts["theta_2"]) == pytest.approx(expected, rel=1e-5)
    assert readouts["rss"] == pytest.approx(np.sum((y - compute_rate(expected, x)) ** 2), rel=1e-5)


def test_late_iterations_reduce_excess_rss_by_factor_100():
    rss = collect_iterations(start_1=120, start_2=0.01, steps="full")["rss"]
    assert (rss[3:6] - rss[-1]) / (rss[4:7] - rss[-1]) == pytest.approx(100, rel=0.15)


def test_only_step_halving_keeps_theta_2_positive_from_poor_start():
    assert get_readouts("gauss_newton", iteration=1, start_1=120, start_2=0.5, steps="full")["theta_2"] < 0
    iterations = collect_iterations(start_1=120, start_2=0.5, steps="halved")
    assert (iterations["theta_2"] > 0).all() and (np.diff(iterations["rss"]) <= 0).all()


def test_sine_model_converges_to_non_global_local_minimum():
    readouts = get_readouts("gauss_newton", iteration=10, start_2=0.32, steps="halved", model="wave")
    x, y = simulate_sine_data()
    local_fit = ck.nls(
        lambda theta, x: theta[0] * np.sin(theta[1] * x), x, y, [readouts["theta_1"], readouts["theta_2"]]
    )
    assert local_fit.rss == pytest.approx(readouts["rss"], rel=1e-5) and local_fit.rss > 10 * readouts["least_rss"]


def test_starts_near_true_frequency_converge_to_global_minimum():
    demo, converged_starts = ck.widgets.gauss_newton(iteration=10, start_1=120, steps="halved", model="wave"), set()
    min_rss = demo.numbers["least_rss"]
    for start in range(1, 56):
        demo.set(start_2=start / 100)
        if demo.numbers["rss"] < min_rss + 1:
            converged_starts.add(start)
    demo.close()
    assert converged_starts >= set(range(14, 25)) and len(converged_starts) < 20


@pytest.mark.parametrize(("design", "sigma"), [("wide", 11), ("wide", 40), ("low", 15)])
def test_batch_fits_and_statistics_match_nls(design, sigma):
    x = DESIGNS[design]
    y = compute_rate(THETA, x)[:, None] + np.random.default_rng(0).normal(0, sigma, (12 // len(x), len(x), 15))
    fits, T, tau = compute_statistics(x, y)
    concentrations = np.tile(x, len(y))
    for j, response in enumerate(y.reshape(12, -1).T):
        fit = ck.nls(compute_rate, concentrations, response, THETA)
        restricted_fit = ck.ols(compute_rate([1, THETA[1]], concentrations), response, intercept=False)
        assert (fits.theta_1[j], fits.theta_2[j]) == pytest.approx(fit.coef.to_numpy(), rel=1e-5)
        assert T[j] == pytest.approx(fit.t_test("theta[1]", THETA[1]).statistic, abs=1e-4)
        assert tau[j] == pytest.approx(np.sign(T[j]) * math.sqrt(restricted_fit.rss - fit.rss) / fit.sigma, abs=1e-4)


def test_linear_data_give_theta_2_at_upper_bound():
    x = DESIGNS["low"]
    assert fit_batch(x, 1000 * x[:, None]).theta_2 == pytest.approx(100)


@pytest.mark.parametrize("design", DESIGNS)
def test_linear_approximation_holds_for_small_sigma(design):
    readouts = get_readouts("linearization", sigma=1, n=24, design=design)
    J = approximate_jacobian(THETA, np.resize(DESIGNS[design], 24))
    assert readouts["theory_sd"] == pytest.approx(math.sqrt(np.linalg.inv(J.T @ J)[1, 1]), rel=1e-4)
    assert readouts["inside"] == pytest.approx(0.95, abs=4 * math.sqrt(0.95 * 0.05 / SAMPLE_COUNT))
    tails = [readouts[name] for name in ("wald_low", "wald_high", "profile_low", "profile_high")]
    assert tails == pytest.approx([0.025] * 4, abs=TAIL_TOLERANCE)


@pytest.mark.parametrize("settings", [{"sigma": 44}, {"sigma": 22, "design": "low"}])
def test_profile_tail_rates_are_nominal_where_wald_rates_are_not(settings):
    readouts = get_readouts("linearization", **settings)
    assert (readouts["profile_low"], readouts["profile_high"]) == pytest.approx((0.025, 0.025), abs=TAIL_TOLERANCE)
    assert readouts["wald_low"] > 0.025 + 3 * TAIL_TOLERANCE and readouts["wald_high"] < 0.025 - TAIL_TOLERANCE


def test_wald_tail_rates_at_sigma_44_match_notebook_text():
    readouts = get_readouts("linearization", sigma=44)
    assert (f"{readouts['wald_low']:.1%}", f"{readouts['wald_high']:.1%}") == ("8.3%", "0.3%")


def test_scaling_sigma_by_4_and_n_by_16_preserves_sd_and_coverage():
    low_noise, high_noise = get_readouts("linearization"), get_readouts("linearization", sigma=44, n=192)
    assert high_noise["theory_sd"] == pytest.approx(low_noise["theory_sd"])
    assert high_noise["inside"] == pytest.approx(
        low_noise["inside"], abs=4 * stats.bernoulli(0.94).std() * (2 / SAMPLE_COUNT) ** 0.5
    )


def test_n_not_multiple_of_design_size_shows_message():
    demo = ck.widgets.linearization(n=13)
    assert "multiple of 6" in demo.lines[0]
    demo.close()

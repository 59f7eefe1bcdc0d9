import math

import numpy as np
import pytest
from scipy import integrate, stats

import coursekit as ck
from coursekit.simulate.noise import draw_noise, make_generator
from tests.widgets.inspection import get_readouts

SCENES = {
    "central_limit": {
        "Ten rows": lambda readouts: round(readouts["leverage"], 2) == 0.84 and readouts["skewness"] > 0.7,
        "500 rows": lambda readouts: round(readouts["leverage"], 2) == 0.07 and abs(readouts["skewness"]) < 0.2,
        "The point runs away": lambda readouts: (
            round(readouts["leverage"], 1) == 0.9 and readouts["low"] < 0.002 and readouts["high"] > 0.035
        ),
        "Gaussian noise": lambda readouts: readouts["leverage"] > 0.85 and abs(readouts["skewness"]) < 0.16,
    },
    "gauss_markov": {
        "Linear, unbiased": lambda readouts: abs(readouts["cross"]) < 0.06 and readouts["risk"] > readouts["own"],
        "Median, Laplace noise": lambda readouts: "theory_risk" not in readouts and round(readouts["risk"], 1) == 0.6,
        "Ridge, small θ": lambda readouts: readouts["risk"] == pytest.approx(0.5, abs=0.025),
        "Ridge, large θ": lambda readouts: readouts["risk"] == pytest.approx(2.5, abs=0.07),
    },
    "heteroscedasticity": {
        "Noisy ends": lambda readouts: round(readouts["classical"], 2) == 0.74 and round(readouts["hc3"], 2) == 0.95,
        "Noisy centre": lambda readouts: (
            readouts["classical"] > 0.995 and readouts["classical_se"] > 1.5 * readouts["sd"]
        ),
        "A fan": lambda readouts: 0.89 < readouts["classical"] < readouts["hc3"],
        "Ten rows": lambda readouts: readouts["classical"] < readouts["hc3"] < 0.94,
    },
}


def compute_proportion_tolerance(p):
    return 4 * math.sqrt(p * (1 - p) / 4000)


def compute_weights_and_leverages(n, design):
    x = stats.zscore(np.arange(n))
    x[-1] = {"grid": x[-1], "stays": 6, "runs": 3 * math.sqrt(n)}[design]
    X = np.column_stack([np.ones(n), x])
    A = np.linalg.pinv(X)
    return A[1] / np.linalg.norm(A[1]), np.diag(X @ A)


def compute_skewed_cdf(z, w):
    """Return P(Σ wᵢ(Eᵢ − 1) ≤ z) for standard exponential Eᵢ, by inverting the characteristic function."""

    def evaluate_integrand(t):
        return np.exp(-1j * t * (z + w.sum()) - np.log(1 - 1j * t * w).sum()).imag / t

    return 0.5 - integrate.quad(evaluate_integrand, 0, 100, limit=500)[0] / math.pi


@pytest.mark.parametrize("design", ["grid", "stays", "runs"])
@pytest.mark.parametrize("n", [10, 500])
def test_slope_tail_probabilities_match_weighted_sum_of_exponentials(n, design):
    readouts = get_readouts("central_limit", n=n, design=design)
    w, h = compute_weights_and_leverages(n, design)
    assert (readouts["leverage"], readouts["theory_skewness"]) == pytest.approx((h.max(), 2 * np.sum(w**3)))
    for observed, expected in (
        (readouts["low"], compute_skewed_cdf(-1.96, w)),
        (readouts["high"], 1 - compute_skewed_cdf(1.96, w)),
    ):
        assert observed == pytest.approx(expected, abs=compute_proportion_tolerance(max(expected, 1 / 4000)))


def test_slope_is_normal_for_gaussian_noise_despite_high_leverage():
    readouts = get_readouts("central_limit", n=5, design="runs", noise="gaussian")
    assert (readouts["low"], readouts["high"]) == pytest.approx((0.025, 0.025), abs=compute_proportion_tolerance(0.025))


@pytest.mark.parametrize("noise", ["gaussian", "laplace", "student"])
@pytest.mark.parametrize("t", [-0.5, 0.4, 1])
def test_linear_unbiased_alternative_adds_uncorrelated_error(noise, t):
    readouts = get_readouts("gauss_markov", distance=t, noise=noise)
    weights = (1 - t) / 101 + t * (np.arange(101) < 50) / 50
    assert readouts["theory_risk"] == pytest.approx(101 * weights @ weights)
    assert readouts["risk"] == pytest.approx(readouts["theory_risk"], rel=4 * math.sqrt(2 / 10_000))
    assert readouts["risk"] == pytest.approx(readouts["own"] + readouts["square"] + readouts["cross"])
    assert abs(readouts["cross"]) < 4 * 2 * abs(t) / math.sqrt(10_000)


@pytest.mark.parametrize(
    ("noise", "distribution"), [("gaussian", stats.norm()), ("laplace", stats.laplace(scale=0.5**0.5))]
)
def test_median_risk_matches_order_statistic_distribution(noise, distribution):
    second_moment, fourth_moment = (
        stats.beta(51, 51).expect(lambda u, p=p: (101 * distribution.ppf(u) ** 2) ** p) for p in (1, 2)
    )
    assert round(second_moment, 1) == {"gaussian": 1.6, "laplace": 0.6}[noise]
    risk = get_readouts("gauss_markov", distance=1, rival="median", noise=noise)["risk"]
    assert risk == pytest.approx(second_moment, abs=4 * math.sqrt((fourth_moment - second_moment**2) / 10_000))


@pytest.mark.parametrize(("penalty", "theta"), [(1, 1), (1, 3), (1 / 9, 3)])
def test_shrinkage_risk_matches_ridge_formula(penalty, theta):
    readouts = get_readouts("gauss_markov", distance=penalty / (1 + penalty), rival="ridge", theta=theta)
    squared_bias, variance = (penalty * theta / (1 + penalty)) ** 2, 1 / (1 + penalty) ** 2
    assert readouts["theory_risk"] == pytest.approx(squared_bias + variance)
    standard_error = math.sqrt((2 * variance**2 + 4 * squared_bias * variance) / 10_000)
    assert readouts["risk"] == pytest.approx(squared_bias + variance, abs=4 * standard_error)


def test_coverage_matches_ols_on_same_samples():
    x = stats.norm.ppf((np.arange(10) + 0.5) / 10)
    samples = np.abs(x) * draw_noise("gaussian", (10, 4000), make_generator(0)).T
    readouts = get_readouts("heteroscedasticity", n=10)
    for covariance in ("classical", "HC3"):
        is_covered = [ck.ols(x[:, None], y, covariance=covariance).pvalues.iloc[1] >= 0.05 for y in samples]
        assert readouts[covariance.lower()] == pytest.approx(np.mean(is_covered))
    assert round(readouts["hc3"], 2) == 0.92


@pytest.mark.parametrize("n", [200, 400])
def test_classical_interval_undercovers_at_large_n(n):
    readouts = get_readouts("heteroscedasticity", n=n)
    limit = 2 * stats.norm.cdf(1.96 / math.sqrt(3)) - 1  # E x⁴/(E x²)² = 3
    assert readouts["limit"] == pytest.approx(limit, abs=0.01)
    assert readouts["classical"] == pytest.approx(limit, abs=compute_proportion_tolerance(limit))
    assert readouts["hc3"] == pytest.approx(0.95, abs=compute_proportion_tolerance(0.95))


@pytest.mark.parametrize(("n", "excess"), [(10, 0.25), (200, 0)])
def test_hc3_upward_bias_under_homoscedasticity_matches_theory(n, excess):
    readouts = get_readouts("heteroscedasticity", n=n, power=0)
    x = stats.norm.ppf((np.arange(n) + 0.5) / n)
    squared_weights = x**2 / (x @ x)
    ratio = math.sqrt(np.sum(squared_weights / (1 - 1 / n - squared_weights)))
    assert ratio == pytest.approx(1 + excess, abs=0.03)
    assert readouts["hc3_se"] / readouts["sd"] == pytest.approx(
        ratio, rel=4 * math.sqrt(np.sum(squared_weights**2) / 4000)
    )
    assert readouts["classical"] == pytest.approx(0.95, abs=compute_proportion_tolerance(0.95))

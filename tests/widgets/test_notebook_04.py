import math

import numpy as np
import pytest
from scipy import stats

import coursekit as ck
from coursekit.simulate.densities import chi2_density
from tests.widgets.inspection import get_readouts

SCENES = {
    "cochran": {
        "Gaussian noise": lambda r: abs(r["correlation"]) < 0.06 and r["variance"] == pytest.approx(34, rel=0.1),
        "Many columns": lambda r: r["mean"] == pytest.approx(5, abs=0.2),
        "Heavy tails": lambda r: abs(r["correlation"]) < 0.1 < r["square_correlation"],
        "Skewed noise": lambda r: r["correlation"] > 0.5 and r["variance"] > 2 * r["theory_variance"],
    },
    "sampling_distribution": {
        "Twenty rows": lambda r: 0.15 < r["sd"] < 0.35 and abs(r["correlation"]) < 0.5,
        "Eighty rows": lambda r: r["sd"] == pytest.approx(1 / math.sqrt(80), rel=0.25),
        "Correlated columns": lambda r: r["correlation"] < -0.6,
        "Far point, skewed noise": lambda r: r["low"] < 0.005 and r["high"] > 0.04,
    },
    "variance_estimators": {
        "Ten columns": lambda r: r["mle_mean"] == pytest.approx(0.5, abs=0.02) and r["unbiased_mse"] < r["mle_mse"],
        "Two columns": lambda r: r["mle_mean"] < 0.95 and r["mle_mse"] < r["unbiased_mse"],
        "Many rows": lambda r: r["mle_mean"] == pytest.approx(0.9, abs=0.01) and r["mle_mse"] < 0.04,
        "Heavy tails": lambda r: r["unbiased_mse"] > 1.4 * r["unbiased_theory_mse"],
    },
}
EXCESS_KURTOSIS = {"gaussian": 0, "uniform": -1.2, "laplace": 3, "skewed": 6}


def compute_rss_variance(n, k, noise):
    """Var ξᵀAξ = 2 tr A² + (excess kurtosis) Σ Aᵢᵢ², with A = I − P."""
    X = ck.Experiment(n, k).X
    return 2 * (n - k) + EXCESS_KURTOSIS[noise] * np.sum((1 - np.diag(X @ np.linalg.pinv(X))) ** 2)


@pytest.mark.parametrize("df", [1, 2, 17, 99])
def test_chi2_density_matches_scipy(df):
    t = np.linspace(0.1, 170, 50)
    assert chi2_density(t, df) == pytest.approx(stats.chi2.pdf(t, df))


@pytest.mark.parametrize("seed", range(3))
def test_gaussian_rss_has_chi2_moments_and_is_uncorrelated_with_fit(seed):
    readouts = get_readouts("cochran", n=40, k=7, seed=seed)
    assert readouts["mean"] == pytest.approx(33, abs=4 * math.sqrt(2 * 33 / 4000))
    assert readouts["variance"] == pytest.approx(66, rel=4 * math.sqrt((2 + 12 / 33) / 4000))
    assert max(abs(readouts["correlation"]), abs(readouts["square_correlation"])) < 4 / math.sqrt(4000)


@pytest.mark.parametrize("noise", EXCESS_KURTOSIS)
def test_rss_mean_is_n_minus_k_for_every_noise_distribution(noise):
    standard_error = math.sqrt(compute_rss_variance(20, 3, noise) / 4000)
    assert get_readouts("cochran", noise=noise)["mean"] == pytest.approx(17, abs=4 * standard_error)


@pytest.mark.parametrize("n", [20, 100])
def test_rss_fit_correlation_matches_third_moment_formula_at_each_n(n):
    expected = 2 * (n - 3) / math.sqrt(n * compute_rss_variance(n, 3, "skewed"))  # E ξ³ = 2
    assert round(expected, 1) == 0.7
    assert get_readouts("cochran", n=n, noise="skewed")["correlation"] == pytest.approx(expected, abs=0.04)


@pytest.mark.parametrize("design", ["gaussian", "correlated", "leverage"])
def test_estimates_match_normal_sampling_distribution(design):
    readouts = get_readouts("sampling_distribution", n=30, design=design, sigma=1.5)
    X = ck.Experiment(30, 3, design=design).X
    V = np.linalg.inv(X.T @ X)
    sd, rho = 1.5 * math.sqrt(V[1, 1]), V[1, 2] / math.sqrt(V[1, 1] * V[2, 2])
    assert (readouts["theory_sd"], readouts["theory_correlation"]) == pytest.approx((sd, rho))
    assert readouts["sd"] == pytest.approx(sd, rel=4 / math.sqrt(2 * 4000))
    assert readouts["correlation"] == pytest.approx(rho, abs=4 * (1 - rho**2) / math.sqrt(4000))
    assert readouts["inside"] == pytest.approx(0.95, abs=4 * math.sqrt(0.95 * 0.05 / 4000))
    assert (readouts["low"], readouts["high"]) == pytest.approx((0.025, 0.025), abs=4 * math.sqrt(0.975 * 0.025 / 4000))


def test_tail_probabilities_are_symmetric_at_large_n_except_with_high_leverage():
    gaussian_design = get_readouts("sampling_distribution", n=100, noise="skewed")
    leverage_design = get_readouts("sampling_distribution", n=100, noise="skewed", design="leverage")
    assert (gaussian_design["low"], gaussian_design["high"]) == pytest.approx((0.025, 0.025), abs=0.01)
    assert leverage_design["low"] < 0.005 and leverage_design["high"] > 0.035


@pytest.mark.parametrize(("n", "k"), [(20, 1), (20, 15), (100, 10)])
def test_variance_estimator_mean_and_mse_match_scaled_chi2(n, k):
    readouts = get_readouts("variance_estimators", n=n, k=k)
    for name, divisor in (("mle", n), ("unbiased", n - k)):
        distribution = stats.chi2(n - k, scale=1 / divisor)
        mse, fourth_moment = distribution.expect(lambda t: (t - 1) ** 2), distribution.expect(lambda t: (t - 1) ** 4)
        assert readouts[f"{name}_mean"] == pytest.approx(
            distribution.mean(), abs=4 * distribution.std() / math.sqrt(8000)
        )
        assert readouts[f"{name}_theory_mse"] == pytest.approx(mse)
        assert readouts[f"{name}_mse"] == pytest.approx(mse, abs=4 * math.sqrt((fourth_moment - mse**2) / 8000))


def test_mle_has_lower_mse_up_to_k_4_at_n_20():
    readouts_by_k = {k: get_readouts("variance_estimators", k=k) for k in range(1, 16)}
    assert [
        k for k, readouts in readouts_by_k.items() if readouts["mle_theory_mse"] < readouts["unbiased_theory_mse"]
    ] == [1, 2, 3, 4]

import math

import numpy as np
import pytest
from scipy import optimize, stats

import coursekit as ck
from tests.widgets.inspection import get_readouts

SCENES = {
    "prediction_bands": {
        "Amid the data": lambda readouts: (
            min(readouts["mean"], readouts["new"]) > 0.93 and 0.3 < readouts["mixed"] < 0.4
        ),
        "Many rows": lambda readouts: readouts["new"] > 0.93 and readouts["mixed"] < 0.15,
        "Far out": lambda readouts: readouts["h0"] > 1 and min(readouts["mean"], readouts["new"]) > 0.93,
        "Far out, bent truth": lambda readouts: max(readouts["mean"], readouts["new"]) < 0.1,
    },
    "overfitting": {
        "Ten columns": lambda readouts: (readouts["training"], readouts["same"]) == pytest.approx((0.8, 1.2), abs=0.05),
        "Half as many as rows": lambda readouts: (
            readouts["training"] < 0.55 and readouts["rows"] > readouts["same"] + 0.4
        ),
        "Four times the rows": lambda readouts: readouts["training"] > 0.85 and readouts["rows"] < 1.2,
        "Peeking at Y": lambda readouts: (
            readouts["training"] < readouts["training_theory"] - 0.1
            and readouts["same"] > readouts["same_theory"] + 0.1
        ),
    },
    "budget": {
        "Additive": lambda readouts: round(readouts["best_radio"], 1) == 49.3,
        "With the product": lambda readouts: round(readouts["best_radio"], 1) == 29.5,
        "With log TV too": lambda readouts: round(readouts["best_radio"], 1) == 17.9,
        "Beyond the data": lambda readouts: (
            readouts["where"] == "OUTSIDE"
            and (round(readouts["sales"], 1), round(readouts["best_sales"], 1)) == (24.2, 20.0)
        ),
    },
}
COLUMN_COUNTS = {"additive": 3, "interaction": 4, "log": 5}


def approx_proportion(p):
    return pytest.approx(p, abs=4 * math.sqrt(p * (1 - p) / 4000))


@pytest.mark.parametrize(("n", "x0", "level"), [(5, 0.0, 0.95), (20, 5.0, 0.95), (20, 20.0, 0.8), (200, 12.5, 0.5)])
def test_bands_have_nominal_coverage_and_confidence_band_undercovers_observations(n, x0, level):
    readouts = get_readouts("prediction_bands", n=n, x0=x0, level=level, sigma=1.5)
    h0 = 1 / n + (x0 - 5) ** 2 / (n * np.linspace(0, 10, n).var())
    distribution = stats.t(n - 2)
    misapplied_coverage = 2 * distribution.cdf(distribution.ppf((1 + level) / 2) * math.sqrt(h0 / (1 + h0))) - 1
    assert (readouts["h0"], readouts["mixed_theory"], readouts["wide"] / readouts["narrow"]) == pytest.approx(
        (h0, misapplied_coverage, math.sqrt(1 + 1 / h0))
    )
    assert (readouts["mean"], readouts["new"], readouts["mixed"]) == (
        approx_proportion(level),
        approx_proportion(level),
        approx_proportion(misapplied_coverage),
    )


def test_only_confidence_band_has_nominal_coverage_for_skewed_noise_at_large_n():
    readouts = get_readouts("prediction_bands", n=200, level=0.8, noise="skewed")
    assert readouts["mean"] == approx_proportion(0.8)
    assert readouts["new"] == approx_proportion(stats.expon.cdf(1 + stats.norm.ppf(0.9)))  # its limit, about 90%


def test_misspecification_reduces_only_confidence_band_coverage_as_n_grows():
    small_sample, large_sample = (get_readouts("prediction_bands", truth="bent", n=n) for n in (20, 200))
    assert min(small_sample["new"], large_sample["new"]) > 0.93
    assert large_sample["mean"] < 0.2 < 0.7 < small_sample["mean"] < 0.9


@pytest.mark.parametrize(("n", "k"), [(50, 1), (50, 25), (100, 10)])
def test_training_in_sample_and_test_errors_match_theory(n, k):
    readouts = get_readouts("overfitting", n=n, k=k)
    mean_h0 = 1 / n + (1 + 1 / n) * (k - 1) * stats.invgamma((n - k + 1) / 2, scale=0.5).mean()
    expected = (n - k) / n, (n + k) / n, 1 + mean_h0
    assert (readouts["training_theory"], readouts["same_theory"], readouts["rows_theory"]) == pytest.approx(expected)
    assert readouts["training"] == pytest.approx(expected[0], abs=4 * math.sqrt(2 * (n - k) / 500) / n)
    # n times the in-sample error is χ²(n − k) + 2χ²(k).
    # The variance of the test error has a term from the test rows and an F-distributed term from the fit.
    assert readouts["same"] == pytest.approx(expected[1], abs=4 * math.sqrt((2 * n + 6 * k) / 500) / n)
    variance = 2 * expected[2] ** 2 / n + stats.f(k, n - k + 1, scale=k / (n - k + 1)).var()
    assert readouts["rows"] == pytest.approx(expected[2], abs=4 * math.sqrt(variance / 500))


def test_column_order_does_not_affect_full_model_errors():
    fixed, screened = (get_readouts("overfitting", k=30, order=order) for order in ("fixed", "peek"))
    assert (screened["training"], screened["same"]) == pytest.approx((fixed["training"], fixed["same"]))


@pytest.mark.parametrize("model", COLUMN_COUNTS)
@pytest.mark.parametrize(("total", "percent"), [(50, 64), (100, 30), (300, 100)])
def test_budget_intervals_and_optimum_match_direct_computation(model, total, percent):
    def make_features(tv, radio):
        return np.array([np.ones_like(tv), tv, radio, tv * radio, np.log(tv)])[: COLUMN_COUNTS[model]].T

    ads, tv = ck.load("advertising"), total * percent / 100
    X, x0 = make_features(ads["TV"], ads["Radio"]), make_features(tv, total - tv)
    theta, (rss,), k, _ = np.linalg.lstsq(X, ads["Sales"])
    h0, scale = x0 @ np.linalg.solve(X.T @ X, x0), stats.t.ppf(0.975, 200 - k) * math.sqrt(rss / (200 - k))
    bounds = max(0.7, total - 49.6), min(296.4, total)
    optimum = optimize.minimize_scalar(lambda t: -make_features(t, total - t) @ theta, bounds=bounds)

    readouts = get_readouts("budget", model=model, total=total, share=percent)
    assert (readouts["sales"], readouts["upper"], readouts["new_lower"]) == pytest.approx(
        x0 @ theta + scale * np.array([0, math.sqrt(h0), -math.sqrt(1 + h0)])
    )
    assert (readouts["best_tv"], readouts["best_sales"]) == pytest.approx((optimum.x, -optimum.fun), abs=0.02)
    assert (readouts["where"] == "within") == (total == 50)


@pytest.mark.parametrize("model", COLUMN_COUNTS)
@pytest.mark.parametrize("total", [100, 200, 300])
def test_optimal_radio_budget_is_observed_maximum_for_totals_from_100(model, total):
    assert get_readouts("budget", model=model, total=total)["best_radio"] == pytest.approx(49.6)

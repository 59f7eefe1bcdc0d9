import math

import numpy as np
import pytest
from scipy import optimize, stats

import coursekit as ck
from coursekit.errors import SeparationError
from coursekit.widgets.demos import logistic_curve
from coursekit.widgets.demos.separation import GAPS
from tests.widgets.inspection import get_readouts

SCENES = {
    "logistic_curve": {
        "Cold has no effect": lambda r: r["drop"] > 1.92 and r["at_launch"] == pytest.approx(7 / 23, abs=0.01),
        "The best curve": lambda r: r["drop"] < 0.001 and round(r["expected"], 1) == 7,
        "Too sure of itself": lambda r: r["drop"] > 1.92 and r["at_launch"] > 0.9999,
        "Gentle, yet plausible": lambda r: 1.5 < r["drop"] < 1.92 and round(r["at_launch"], 2) == 0.86,
    },
    "latent_variable": {
        "Logistic noise": lambda r: r["theory"] == pytest.approx(r["logistic"]),
        "Gaussian noise": lambda r: 0.01 < abs(r["theory"] - r["logistic"]) < 0.03,
        "Skewed noise": lambda r: r["observed"] < 0.4 and r["shortcut"] > 0.6,
        "Everything doubled": lambda r: r == get_readouts("latent_variable"),
    },
    "separation": {
        "Overlap": lambda r: r["exists"] and r["wald"] < 0.05,
        "Barely any overlap": lambda r: r["exists"] and r["wald"] > 0.3 and r["ratio"] < 1e-5,
        "Touching": lambda r: not r["exists"] and r["last"] == pytest.approx(math.log(1 / 4)),
        "Separated": lambda r: not r["exists"] and r["last"] == pytest.approx(0),
    },
}
NOISE_SD = stats.logistic.std()
NOISE_DISTRIBUTIONS = {
    "logistic": stats.logistic(),
    "gaussian": stats.norm(0, NOISE_SD),
    "uniform": stats.uniform(-math.sqrt(3) * NOISE_SD, 2 * math.sqrt(3) * NOISE_SD),
    "skewed": stats.expon(-NOISE_SD, NOISE_SD),
}


def make_two_class_data(gap, n):
    positive_class_x = gap / 2 + np.linspace(0, 3, n // 2)
    return np.append(-positive_class_x, positive_class_x), np.repeat([0, 1], n // 2)


def compute_negative_loglik(theta, x, y):
    return -stats.bernoulli.logpmf(y, stats.logistic.cdf(theta[0] + theta[1] * x)).sum()


@pytest.mark.parametrize(("intercept", "slope"), [(-0.85, 0.0), (-3.0, -0.5), (1.0, 0.1)])
def test_loglik_matches_bernoulli_likelihood(intercept, slope):
    challenger = ck.load("challenger")
    data = challenger["temperature"] - 70, challenger["failure"]
    readouts = get_readouts("logistic_curve", intercept=intercept, slope=slope)
    assert readouts["loglik"] == pytest.approx(-compute_negative_loglik((intercept, slope), *data))
    assert readouts["top"] == pytest.approx(
        -optimize.minimize(compute_negative_loglik, [0, 0], data, "Nelder-Mead").fun
    )
    assert readouts["at_launch"] == pytest.approx(stats.logistic.cdf(intercept - 39 * slope))


def test_dashed_contour_attains_lower_profile_limit():
    x, y, _, optimum, _ = logistic_curve.fit_challenger_data()
    intercept, slope = np.meshgrid(np.linspace(-2, 0, 201), np.linspace(-0.2, 0, 401))
    loglik_decrease = logistic_curve.compute_log_likelihood(x, y, *optimum) - logistic_curve.compute_log_likelihood(
        x, y, intercept, slope
    )
    min_probability = stats.logistic.cdf(
        (intercept - 39 * slope)[loglik_decrease <= logistic_curve.HALF_CHI2_QUANTILE].min()
    )
    fit = ck.logistic("failure ~ temperature", ck.load("challenger"))
    assert min_probability == pytest.approx(
        fit.mean_interval({"temperature": [31]}, method="profile")["lower"].item(), abs=0.004
    )


@pytest.mark.parametrize("noise", NOISE_DISTRIBUTIONS)
@pytest.mark.parametrize(("x", "slope", "scale"), [(0.0, 1.0, 1.0), (-1.5, 0.8, 1.4), (0.6, 2.0, 0.8)])
def test_proportion_above_threshold_matches_survival_function(noise, x, slope, scale):
    readouts = get_readouts("latent_variable", x=x, noise=noise, slope=slope, scale=scale)
    p = NOISE_DISTRIBUTIONS[noise].sf(-slope * x / scale)
    assert (readouts["theory"], readouts["shortcut"]) == pytest.approx(
        (p, NOISE_DISTRIBUTIONS[noise].cdf(slope * x / scale))
    )
    assert readouts["observed"] == pytest.approx(p, abs=4 * math.sqrt(p * (1 - p) / readouts["draws"]))


@pytest.mark.parametrize(("gap", "n"), [(-2.0, 10), (-1.0, 20), (-0.1, 40)])
def test_mle_and_pvalues_match_nelder_mead(gap, n):
    x, y = make_two_class_data(gap, n)
    optimum = optimize.minimize(compute_negative_loglik, [0.1, 1], (x, y), "Nelder-Mead", options={"xatol": 1e-7})
    se = np.sum(x**2 * stats.logistic.pdf(optimum.x[1] * x)) ** -0.5
    readouts = get_readouts("separation", gap=gap, n=n)
    assert (readouts["slope"], readouts["loglik"], readouts["se"]) == pytest.approx(
        (optimum.x[1], -optimum.fun, se), rel=1e-4
    )
    assert readouts["wald"] == pytest.approx(2 * stats.norm.sf(optimum.x[1] / se), rel=1e-3)
    assert readouts["ratio"] == pytest.approx(stats.chi2.sf(2 * (n * math.log(2) - optimum.fun), 1), rel=1e-3)


@pytest.mark.parametrize("gap", [0.0, 0.1, 1.0])
@pytest.mark.parametrize("n", [10, 40])
def test_logistic_raises_separation_error_when_widget_reports_no_mle(gap, n):
    assert not get_readouts("separation", gap=gap, n=n)["exists"]
    with pytest.raises(SeparationError):
        ck.logistic(*make_two_class_data(gap, n))


def test_smaller_overlap_increases_slope_and_wald_pvalue_but_decreases_lr_pvalue():
    readouts_by_gap = [get_readouts("separation", gap=gap) for gap in GAPS if -1 <= gap < 0]
    for name, direction in (("slope", 1), ("wald", 1), ("ratio", -1)):
        assert (direction * np.diff([readouts[name] for readouts in readouts_by_gap]) > 0).all(), name

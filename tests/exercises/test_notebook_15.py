"""Independent expected values for the exercises of notebook 15, and alternative methods that must pass."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

import coursekit as ck


def test_exercise_15_1_recovers_power_law_exponent_despite_missing_area():
    # Price = 3 × area^1.5 in the complete rows.
    flats = pd.DataFrame({"Surface (m²)": [16, 25, np.nan, 36, 100], "Prix (k€)": [192, 375, 50, 648, 3000]})
    assert ck.exercise("15.1").answer(flats) == pytest.approx(1.5)


@pytest.mark.parametrize("log", [np.log, np.log10])
def test_exercise_15_1_accepts_scipy_linregress_in_any_log_base(log):
    assert ck.exercise("15.1").check(lambda flats: stats.linregress(*log(flats.dropna().to_numpy().T)).slope).passed


def test_exercise_15_2_only_association_holds_in_confounded_population():
    """The lift has no causal effect here, yet a sample gives the exercise's estimate 12 and interval [−3, 27]."""
    rng, n = np.random.default_rng(0), 200
    area, is_central = rng.uniform(15, 120, n), np.arange(n) % 2
    has_lift = is_central  # the confounder determines both the lift and the price difference
    X = np.column_stack([np.ones(n), area, has_lift])
    # Noise orthogonal to X, scaled so that the interval's half-width is 15.
    noise_fit = sm.OLS(rng.normal(size=n), X).fit()
    noise = noise_fit.resid * 30 / np.ptp(noise_fit.conf_int()[2])

    def compute_price(area, is_central, has_lift):
        return 200 + 4 * area + 12 * is_central + 0 * has_lift

    fit = sm.OLS(compute_price(area, is_central, has_lift) + noise, X).fit()
    lower, upper = fit.conf_int()[2]
    mean_difference = compute_price(50, 1, 1) - compute_price(50, 0, 0)
    individual_differences = mean_difference + noise[has_lift == 1] - noise[has_lift == 0]
    options = {
        "a": mean_difference == 0,
        "b": compute_price(50, 0, 1) - compute_price(50, 0, 0) == 12,
        "c": np.allclose([fit.params[2], lower, upper], [12, -3, 27]) and lower < mean_difference < upper,
        "d": np.mean((lower < individual_differences) & (individual_differences < upper)) > 0.85,
    }
    assert [letter for letter, is_true in options.items() if is_true] == [ck.exercise("15.2").answer]

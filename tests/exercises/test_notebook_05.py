"""Independent expected values for the exercises of notebook 5, and the methods that their checks accept."""

import numpy as np
import pytest
from scipy import integrate, stats

import coursekit as ck
from tests.r_values import assert_close, load_reference

ADS, REFERENCE = ck.load("advertising"), load_reference("advertising")
X = np.column_stack([np.ones(len(ADS)), ADS[["TV", "Radio", "Newspaper"]]])
Y = ADS["Sales"].to_numpy()


def test_exercise_5_1_matches_r_t_test():
    t_and_p, expected = ck.exercise("5.1").answer, REFERENCE["full"]
    assert_close(t_and_p(X, Y, 3, 0), (expected["t"][3], expected["p"][3]))
    # A hypothesised value at the upper 95% confidence limit has a negative T and p = 0.05.
    assert_close(t_and_p(X, Y, 1, expected["ci95_upper"][1]), (stats.t.ppf(0.025, 196), 0.05))


def test_exercise_5_2_p_value_is_null_probability_of_larger_statistic():
    rng, fit = np.random.default_rng(0), REFERENCE["full"]
    null_t = stats.t.rvs(fit["df_resid"], size=20_000, random_state=rng)
    null_p = 2 * stats.t.sf(np.abs(null_t), fit["df_resid"])
    exceedance_rate = np.mean(np.abs(null_t) > abs(fit["t"][3]))
    assert exceedance_rate == pytest.approx(fit["p"][3], abs=4 * np.sqrt(0.86 * 0.14 / len(null_t)))
    # With equal prior probabilities on θ = 0 and θ = one standard error, P(H₀ | T) is not the p-value.
    null_density, alternative_density = stats.norm.pdf(fit["t"][3], [0, 1])
    options = {
        "a": abs(null_density / (null_density + alternative_density) - 0.86) < 0.05,
        "b": fit["ci95_lower"][3] == fit["ci95_upper"][3] == 0,
        "c": exceedance_rate > 0.5,
        "d": np.mean(np.abs(null_p - 0.86) < 0.1) > 0.5,
    }
    assert [letter for letter, is_true in options.items() if is_true] == [ck.exercise("5.2").answer]


def test_exercise_5_3_is_smallest_n_with_integrated_power_of_80_percent():
    def compute_power(n):
        def evaluate_integrand(chi_squared):
            threshold = critical_value * np.sqrt(chi_squared / (n - 2))
            tails = stats.norm.sf(threshold, np.sqrt(n) / 2) + stats.norm.cdf(-threshold, np.sqrt(n) / 2)
            return tails * stats.chi2.pdf(chi_squared, n - 2)

        critical_value = stats.t.isf(0.025, n - 2)
        return integrate.fixed_quad(evaluate_integrand, 0, 200, n=200)[0]

    n = ck.exercise("5.3").answer
    assert compute_power(n - 1) < 0.8 <= compute_power(n)


def test_exercise_5_3_diagnoses_one_sided_test():
    assert "one-sided" in ck.exercise("5.3").check(27).message


def test_exercise_5_4_matches_r_confidence_intervals():
    for expected in REFERENCE["full"]["intervals"]:
        c = np.array([1, *(values[0] for values in expected["newdata"].values())])
        interval = ck.exercise("5.4").answer(X, Y, c, 1 - expected["level"])
        assert_close(interval, (expected["conf_lower"][0], expected["conf_upper"][0]))


def test_exercise_5_5_matches_r_anova():
    assert_close(ck.exercise("5.5").answer(X, Y, 2), REFERENCE["anova_tv_vs_full"]["table"]["F"][1])
    assert_close(ck.exercise("5.5").answer(X, Y, 1), REFERENCE["full"]["f"])


def test_exercise_5_5_accepts_wald_statistic():
    def compute_wald_f(X, y, k0):
        theta, (rss,), k, _ = np.linalg.lstsq(X, y)
        covariance = rss / (len(y) - k) * np.linalg.inv(X.T @ X)
        return theta[k0:] @ np.linalg.solve(covariance[k0:, k0:], theta[k0:]) / (k - k0)

    assert ck.exercise("5.5").check(compute_wald_f).passed


def test_exercise_5_6_matches_scipy_f_oneway():
    assert ck.exercise("5.6").check(lambda groups: stats.f_oneway(*groups).statistic).passed


def test_exercise_5_7_matches_beta_distribution():
    # The interval covers when Z²/χ²(10) ≤ q²/20, and Z²/(Z² + χ²(10)) is Beta(1/2, 5).
    ratio = stats.f.ppf(0.95, 1, 10) / 20
    assert ck.exercise("5.7").answer == pytest.approx(stats.beta.cdf(ratio / (1 + ratio), 0.5, 5))


@pytest.mark.parametrize("answer", [0.85, 0.854, 0.8538, "85.4%"])
def test_exercise_5_7_accepts_rounded_answer(answer):
    assert ck.exercise("5.7").check(answer).passed


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (0.8558, "n − k − 1"),
        (0.856, "n − k − 1"),
        (0.86, "n − k − 1"),
        (0.845, "n − 1 or n"),
        (0.844, "n − 1 or n"),
        (0.834, "You used N(0, 1)"),
        (0.885, "The quantile is right"),
        (0.804, "You used 1.96"),
    ],
)
def test_exercise_5_7_diagnoses_wrong_distribution(answer, expected_text):
    feedback = ck.exercise("5.7").check(answer)
    assert not feedback.passed and expected_text in feedback.message

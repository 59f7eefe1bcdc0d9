"""Independent expected values for the exercises of notebook 4, and alternative methods that must pass."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import coursekit as ck
from coursekit.exercises.inputs import draw_regression

SAMPLE_COUNT = 40_000
SIGNIFICANCE_LEVEL = 1e-4


@pytest.fixture
def regression():
    return draw_regression(np.random.default_rng(0))


def simulate_gaussian_rss(n, k, sigma):
    rng = np.random.default_rng(0)
    return np.linalg.lstsq(rng.normal(size=(n, k)), rng.normal(0, sigma, (n, SAMPLE_COUNT)))[1]


def is_independent(u, v):
    """Apply the χ² test of independence to the contingency table of the quartiles of `u` and `v`."""
    table = np.histogram2d(stats.rankdata(u), stats.rankdata(v), bins=4)[0]
    return stats.chi2_contingency(table).pvalue > SIGNIFICANCE_LEVEL


def has_mean(values, expected):
    return bool(np.all(stats.ttest_1samp(values, expected).pvalue > SIGNIFICANCE_LEVEL))


def test_exercise_4_1_matches_statsmodels_contrast_standard_error(regression):
    X, y = regression
    fit, c = sm.OLS(y, X).fit(), np.arange(X.shape[1]) - 1.0
    assert ck.exercise("4.1").answer(X, np.sqrt(fit.scale), c) == pytest.approx(fit.t_test(c).sd.item())


def test_exercise_4_2_matches_statsmodels_scale(regression):
    X, y = regression
    exercise = ck.exercise("4.2")
    assert exercise.answer(X, y) == pytest.approx(sm.OLS(y, X).fit().scale)
    assert exercise.check(lambda X, y: sm.OLS(y, X).fit().scale).passed


def test_exercise_4_3_only_one_pair_passes_independence_test():
    g1, g2 = np.random.default_rng(0).normal(size=(2, SAMPLE_COUNT))
    pairs = {
        "a": (g1 + g2, g1 - 2 * g2),
        "b": (g1, g1 * np.sign(g2)),
        "c": (g1 + 2 * g2, 2 * g1 - g2),
        "d": (g1, g1**2),
    }
    assert [letter for letter, pair in pairs.items() if is_independent(*pair)] == [ck.exercise("4.3").answer]


def test_exercise_4_4_matches_statsmodels_sums_of_squares(regression):
    X, g = regression
    fit = sm.OLS(g, X).fit()
    squared_norms, degrees = ck.exercise("4.4").answer(X, g)
    assert squared_norms == pytest.approx([fit.uncentered_tss - fit.centered_tss, fit.ess, fit.ssr])
    assert degrees == [fit.k_constant, fit.df_model, fit.df_resid]


def test_exercise_4_4_accepts_floating_point_traces_as_degrees_of_freedom():
    def decompose_with_matrices(X, g):
        n = len(X)
        P1, P = np.full((n, n), 1 / n), X @ np.linalg.inv(X.T @ X) @ X.T
        matrices = P1, P - P1, np.eye(n) - P
        return [g @ A @ g for A in matrices], [np.trace(A) for A in matrices]

    assert ck.exercise("4.4").check(decompose_with_matrices).passed


def test_exercise_4_5_only_unbiased_covariance_holds_under_skewed_noise():
    n, k = 12, 2
    X = np.vander(np.linspace(0, 1, n), k, increasing=True)
    noise = np.random.default_rng(0).exponential(size=(n, SAMPLE_COUNT)) - 1
    errors, rss, *_ = np.linalg.lstsq(X, noise)
    estimated_covariances = np.outer(rss / (n - k), np.linalg.inv(X.T @ X))
    error_products = np.einsum("is,js->sij", errors, errors).reshape(SAMPLE_COUNT, -1)
    options = {
        "a": stats.kstest(rss, stats.chi2(n - k).cdf).pvalue > SIGNIFICANCE_LEVEL,
        "b": has_mean((rss - rss.mean()) ** 2, 2 * (n - k)),
        "c": is_independent(errors[0], rss),
        "d": has_mean(estimated_covariances - error_products, 0),
    }
    assert [letter for letter, is_true in options.items() if is_true] == [ck.exercise("4.5").answer]


def test_exercise_4_6_matches_simulated_frequency():
    is_too_small = simulate_gaussian_rss(20, 5, sigma=2) / 20 < 2**2
    assert ck.exercise("4.6").answer == pytest.approx(is_too_small.mean(), abs=4 * stats.sem(is_too_small))


@pytest.mark.parametrize("answer", [0.83, 0.828, "83%"])
def test_exercise_4_6_accepts_rounded_answer(answer):
    assert ck.exercise("4.6").check(answer).passed


def test_exercise_4_6_diagnoses_n_minus_k_minus_1_degrees_of_freedom():
    feedback = ck.exercise("4.6").check(0.87)
    assert not feedback.passed and "n − k − 1" in feedback.message


def test_exercise_4_7_each_tail_has_probability_half_alpha():
    n, k, sigma, alpha = 12, 4, 2, 0.1
    lower, upper = ck.exercise("4.7").answer(simulate_gaussian_rss(n, k, sigma), n, k, alpha)
    standard_error = np.sqrt(alpha / 2 * (1 - alpha / 2) / SAMPLE_COUNT)
    assert [np.mean(sigma < lower), np.mean(sigma > upper)] == pytest.approx([alpha / 2] * 2, abs=4 * standard_error)

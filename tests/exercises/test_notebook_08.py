"""Independent expected values for the exercises of notebook 8, and the methods that their checks accept."""

import numpy as np
import pytest
from scipy import optimize, stats

import coursekit as ck
from tests.r_values import assert_close, load_reference

ADS, REFERENCE = ck.load("advertising"), load_reference("advertising")
X = np.column_stack([np.ones(len(ADS)), ADS[["TV", "Radio", "Newspaper"]]])
Y = ADS["Sales"].to_numpy()


def compute_sales(radio, theta, total):
    return theta[0] + theta[1] * (total - radio) + theta[2] * radio + theta[3] * (total - radio) * radio


def test_exercise_8_1_matches_r_confidence_band():
    expected = REFERENCE["tv"]["intervals"][0]
    half_widths = ck.exercise("8.1").answer(X[:, 1], Y, np.array(expected["newdata"]["TV"]))
    assert_close(half_widths, np.subtract(expected["conf_upper"], expected["fit"]))


def test_exercise_8_2_matches_r_intervals_for_one_and_infinitely_many_observations():
    expected = REFERENCE["full"]["intervals"][0]
    x0 = np.array([1, *(values[0] for values in expected["newdata"].values())])
    for m, kind in ((1, "pred"), (10**15, "conf")):
        assert_close(
            ck.exercise("8.2").answer(X, Y, x0, m), (expected[f"{kind}_lower"][0], expected[f"{kind}_upper"][0])
        )


def test_exercise_8_2_matches_pooled_two_sample_interval():
    # With only an intercept, the margin is that of a difference of two means, of sizes n = 3 and m = 6; σ̃ = 2.
    interval = ck.exercise("8.2").answer(np.ones((3, 1)), np.array([1.0, 3, 5]), np.ones(1), 6)
    assert_close(interval, stats.t.interval(0.95, 2, loc=3, scale=np.sqrt(2)))


def test_exercise_8_3_matches_simulated_coverage():
    rng, sample_count = np.random.default_rng(0), 200_000
    prediction, observation = rng.normal(0, np.sqrt(0.4), sample_count), rng.normal(size=sample_count)
    margin = stats.t.ppf(0.975, 24) * np.sqrt(rng.chisquare(24, sample_count) / 30 * 0.4)
    is_covered = np.abs(observation - prediction) <= margin
    assert ck.exercise("8.3").answer == pytest.approx(is_covered.mean(), abs=4 * stats.sem(is_covered))
    assert ck.exercise("8.3").check(is_covered.mean()).passed


def test_exercise_8_3_accepts_rounding_and_diagnoses_normal_distribution():
    assert all(ck.exercise("8.3").check(answer).passed for answer in (0.67, 0.666, 0.664))
    assert "N(0, 1)" in ck.exercise("8.3").check(0.651).message


def test_exercise_8_4_has_largest_leverage():
    predictors = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.95], [0.95, 1]], 2000)
    pseudoinverse = np.linalg.pinv(np.column_stack([np.ones(2000), predictors]))
    options = {"a": [1, 0, 0], "b": [1, 1, -1], "c": [1, 2, 2], "d": [1, 2.5, 2.9]}
    assert ck.exercise("8.4").answer == max(options, key=lambda letter: np.linalg.norm(options[letter] @ pseudoinverse))


def test_exercise_8_5_is_unbiased_for_simulated_error_on_new_responses():
    rng = np.random.default_rng(0)
    design = np.column_stack([np.ones(10), rng.normal(size=(10, 3))])
    responses, new_responses = design.sum(axis=1) + rng.normal(0, 2, (2, 4000, 10))
    errors = np.mean((new_responses - responses @ design @ np.linalg.pinv(design)) ** 2, axis=1)
    differences = [ck.exercise("8.5").answer(design, y) for y in responses] - errors
    assert abs(differences.mean()) < 4 * stats.sem(differences)


def test_exercise_8_5_accepts_mallows_cp():
    def compute_cp(X, y):
        _, (rss,), k, _ = np.linalg.lstsq(X, y)
        return (rss + 2 * k * rss / (len(y) - k)) / len(y)

    assert ck.exercise("8.5").check(compute_cp).passed


@pytest.mark.parametrize(
    ("compute_weights", "expected_text"),
    [
        (lambda h: (1 + h) / (1 - h), "unbiased too"),
        (lambda h: (1 + h.mean()) / (1 - h), "unbiased too"),
        (lambda h: (1 - h) ** -2, "leave-one-out"),
    ],
)
def test_exercise_8_5_diagnoses_leverage_weighted_estimators(compute_weights, expected_text):
    def estimate_error(X, y):
        Q = np.linalg.qr(X).Q
        return np.mean((y - Q @ Q.T @ y) ** 2 * compute_weights(np.sum(Q**2, axis=1)))

    feedback = ck.exercise("8.5").check(estimate_error)
    assert not feedback.passed and expected_text in feedback.message


def maximise_by_grid(theta, total, upper):
    grid = np.linspace(0, upper, 501)
    return grid[compute_sales(grid, theta, total).argmax()]


def maximise_by_brent(theta, total, upper):
    return optimize.minimize_scalar(lambda radio: -compute_sales(radio, theta, total), bounds=(0, upper)).x


def maximise_by_lbfgs(theta, total, upper):
    return optimize.minimize(lambda radio: -compute_sales(radio[0], theta, total), upper / 2, bounds=[(0, upper)]).x[0]


@pytest.mark.parametrize("slopes", [(0.045, 0.015), (0.015, 0.045)])
def test_exercise_8_6_matches_bounded_optimiser(slopes):
    theta, totals = np.array([6, *slopes, 0.0011]), np.array([8.0, 60, 200])
    expected = [maximise_by_brent(theta, total, min(total, 45)) for total in totals]
    assert ck.exercise("8.6").answer(theta, totals, 45) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("maximise_sales", [maximise_by_grid, maximise_by_brent, maximise_by_lbfgs])
def test_exercise_8_6_accepts_numerical_maximisation(maximise_sales):
    def find_budgets(theta, totals, cap):
        return [maximise_sales(theta, total, min(total, cap)) for total in totals]

    assert ck.exercise("8.6").check(find_budgets).passed


@pytest.mark.parametrize(("error", "expected"), [(0.099, True), (-0.099, True), (0.12, False), (-0.12, False)])
def test_exercise_8_6_enforces_stated_precision(error, expected):
    exercise = ck.exercise("8.6")
    assert exercise.check(lambda *inputs: exercise.answer(*inputs) + error).passed == expected


def test_exercise_8_7_matches_scipy_two_sample_interval():
    is_treated = X[:, 2] > 25
    design = np.column_stack([np.ones(len(Y)), is_treated])
    expected = stats.ttest_ind(Y[is_treated], Y[~is_treated]).confidence_interval()
    assert_close(ck.exercise("8.7").answer(design, Y, np.array([1, 1]), np.array([1, 0])), expected)


def test_exercise_8_8_only_randomisation_is_unaffected_by_confounding():
    # Sales depend on the confounder alone, so any evidence of an effect of the budget is a false positive.
    rng = np.random.default_rng(0)
    confounder = rng.normal(size=20_000)
    budget, sales = confounder + rng.normal(0, 0.3, (2, 20_000))
    fit, training_fit = stats.linregress(budget, sales), stats.linregress(budget[:200], sales[:200])
    test_error = np.mean((sales[200:] - training_fit.intercept - training_fit.slope * budget[200:]) ** 2)
    trials = rng.permutation(sales).reshape(500, 2, 20)  # 500 trials of 40 markets, assigned at random
    rejection_rate = np.mean(stats.ttest_ind(trials[:, 0], trials[:, 1], axis=1).pvalue < 0.05)
    is_confounded = {
        "a": fit.slope > 10 * fit.stderr,
        "b": test_error < sales.var() / 4,
        "c": rejection_rate > 0.05 + 4 * np.sqrt(0.05 * 0.95 / 500),
        "d": fit.pvalue < 1e-100,
    }
    assert [letter for letter in "abcd" if not is_confounded[letter]] == [ck.exercise("8.8").answer]

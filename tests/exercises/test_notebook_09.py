"""Independent expected values for the exercises of notebook 9, and the methods that their checks accept."""

import itertools

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.linear_model import LinearRegression, Ridge

import coursekit as ck

OPTIMISER_METHODS = ["BFGS", "L-BFGS-B", "CG", "SLSQP", "Powell"]


def draw_dataset(row_count):
    rng = np.random.default_rng(0)
    X = np.column_stack([np.ones(row_count), rng.exponential(size=(row_count, 2))])
    return X, X @ [1, 2, -1] + rng.normal(size=row_count)


def test_exercise_9_1_matches_enumeration_of_bernoulli_noise():
    (X, _), c, noise = draw_dataset(8), np.array([1, -2, 3]), stats.bernoulli(0.2)
    outcomes = np.array(list(itertools.product([0, 1], repeat=8)))
    probabilities = noise.pmf(outcomes).prod(axis=1)
    errors = c @ np.linalg.lstsq(X, (outcomes - noise.mean()).T)[0]
    expected = probabilities @ errors**3 / (probabilities @ errors**2) ** 1.5
    assert ck.exercise("9.1").answer(X, c, noise.stats("s")) == pytest.approx(expected)


def test_exercise_9_2_only_fixed_group_size_has_non_vanishing_leverage():
    n = 4_000_000  # the leverage in option b is about 120,000/n
    index = np.arange(1.0, n + 1)
    options = {"a": index, "b": np.append(100, index[1:] / n), "c": index <= 5, "d": index <= np.sqrt(n)}
    max_leverages = {letter: (1 + np.max((x - x.mean()) ** 2) / x.var()) / n for letter, x in options.items()}
    assert [letter for letter, leverage in max_leverages.items() if leverage > 0.1] == [ck.exercise("9.2").answer]


def test_exercise_9_3_matches_ratio_of_squared_weight_norms():
    unit_responses = np.eye(10)
    endpoint_weights = (unit_responses[9] - unit_responses[0]) / 9
    least_squares_weights = np.polyfit(np.arange(1, 11), unit_responses, 1)[0]
    assert ck.exercise("9.3").answer == pytest.approx(np.sum(endpoint_weights**2) / np.sum(least_squares_weights**2))


@pytest.mark.parametrize("answer", [2.0, 2.04, 0.0247 / 0.0121])
def test_exercise_9_3_accepts_rounded_answer(answer):
    assert ck.exercise("9.3").check(answer).passed


def test_exercise_9_4_matches_scikit_learn_ridge():
    X, y = draw_dataset(20)
    ridge = Ridge(alpha=20 * 0.4).fit(X[:, 1:], y)
    assert ck.exercise("9.4").answer(X, y, 0.4) == pytest.approx([ridge.intercept_, *ridge.coef_])


@pytest.mark.parametrize("method", OPTIMISER_METHODS)
def test_exercise_9_4_accepts_optimiser_with_default_tolerances(method):
    def minimise_objective(X, y, lam):
        def compute_objective(theta):
            return np.mean((y - X @ theta) ** 2) / 2 + lam / 2 * theta[1:] @ theta[1:]

        return optimize.minimize(compute_objective, np.zeros(X.shape[1]), method=method).x

    assert ck.exercise("9.4").check(minimise_objective).passed


def test_exercise_9_4_rejects_penalty_scaled_by_n_minus_one():
    exercise = ck.exercise("9.4")
    assert not exercise.check(lambda X, y, lam: exercise.answer(X, y, lam * (1 - 1 / len(y)))).passed


@pytest.mark.parametrize("exercise_id", ["9.4", "9.7"])
@pytest.mark.parametrize(("error", "expected"), [(0.0099, True), (-0.0099, True), (0.011, False), (-0.011, False)])
def test_coefficient_exercises_enforce_stated_precision(exercise_id, error, expected):
    exercise = ck.exercise(exercise_id)
    assert exercise.check(lambda *inputs: exercise.answer(*inputs) + error).passed == expected


def test_exercise_9_5_matches_simulated_pooled_t_test():
    rng, sample_count = np.random.default_rng(0), 400_000
    summaries = []
    for n, sigma in ((90_000, 1), (10_000, 3)):
        sample_sd = sigma * np.sqrt(rng.chisquare(n - 1, sample_count) / (n - 1))
        summaries += [rng.normal(0, sigma / np.sqrt(n), sample_count), sample_sd, n]
    is_covered = stats.ttest_ind_from_stats(*summaries).pvalue > 0.05
    assert ck.exercise("9.5").answer == pytest.approx(is_covered.mean(), abs=4 * stats.sem(is_covered))


@pytest.mark.parametrize("answer", [0.64, 0.642, 0.643])
def test_exercise_9_5_accepts_rounded_answer(answer):
    assert ck.exercise("9.5").check(answer).passed


def test_exercise_9_6_matches_leave_one_out_refitting():
    def compute_jackknife_se(X, y, x0):
        predictions = [x0 @ np.linalg.lstsq(np.delete(X, i, axis=0), np.delete(y, i))[0] for i in range(len(y))]
        return np.linalg.norm(predictions - x0 @ np.linalg.lstsq(X, y)[0])

    assert ck.exercise("9.6").check(compute_jackknife_se).passed


def test_exercise_9_7_matches_scikit_learn_sample_weights():
    (X, y), sd = draw_dataset(20), np.linspace(0.5, 4, 20)
    expected = LinearRegression(fit_intercept=False).fit(X, y, sample_weight=sd**-2).coef_
    assert ck.exercise("9.7").answer(X, y, sd) == pytest.approx(expected)


@pytest.mark.parametrize("method", OPTIMISER_METHODS)
def test_exercise_9_7_accepts_optimiser_with_default_tolerances(method):
    def minimise_objective(X, y, sd):
        initial_theta = np.zeros(X.shape[1])
        return optimize.minimize(lambda theta: np.sum(((y - X @ theta) / sd) ** 2), initial_theta, method=method).x

    assert ck.exercise("9.7").check(minimise_objective).passed

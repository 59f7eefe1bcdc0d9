"""Independent expected values for the exercises of notebook 1, and alternative methods that must pass."""

import statistics

import numpy as np
import pytest
from scipy import stats
from sklearn.neighbors import KNeighborsRegressor

import coursekit as ck


def test_exercise_1_1_matches_worked_example():
    joint = np.array([[0.1, 0.1, 0.0], [0.2, 0.2, 0.4]])
    # The conditional distributions are (1/2, 1/2, 0) and (1/4, 1/4, 1/2).
    assert ck.exercise("1.1").answer(joint, np.array([0, 4, 10])) == pytest.approx([2, 6])


def test_exercise_1_2_equals_mean_conditional_variance():
    faces = range(1, 7)
    expected = statistics.fmean(statistics.pvariance([x * face for face in faces]) for x in faces)
    assert ck.exercise("1.2").answer == pytest.approx(expected)


def test_exercise_1_3_matches_simulated_local_mean():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 2_000_000)
    y = 2 * x + x**2 - 1 / 3 + rng.normal(size=len(x))
    local_y = y[np.abs(x - 0.5) < 0.02]  # the bias of this window is 0.02²/3, far below the standard error
    assert ck.exercise("1.3").answer == pytest.approx(local_y.mean(), abs=4 * stats.sem(local_y))


def test_exercise_1_4_matches_scikit_learn():
    def predict_neighbour_mean(x, y, x0, count):
        return KNeighborsRegressor(count).fit(x[:, None], y).predict([[x0]])

    x, y = np.random.default_rng(0).normal(size=(2, 30))
    exercise = ck.exercise("1.4")
    assert exercise.answer(x, y, 0.3, 5) == pytest.approx(predict_neighbour_mean(x, y, 0.3, 5)[0])
    assert exercise.check(predict_neighbour_mean).passed


def test_exercise_1_5_heights_are_independent_with_different_distributions():
    doses = np.repeat([0, 10, 20, 30], 10)
    heights = np.sqrt(doses) + np.random.default_rng(0).normal(size=(4000, 40))
    is_identically_distributed = stats.ks_2samp(heights[:, 0], heights[:, -1]).pvalue > 1e-4
    # The heights are jointly normal, so zero correlation implies independence.
    is_independent = np.abs(np.corrcoef(heights.T) - np.eye(40)).max() < 5 / np.sqrt(len(heights))
    options = {
        "a": is_independent and is_identically_distributed and np.ptp(doses) == 0,
        "b": is_independent and is_identically_distributed,
        "c": is_independent and not is_identically_distributed,
        "d": not is_independent,
    }
    assert [letter for letter, is_true in options.items() if is_true] == [ck.exercise("1.5").answer]


def test_exercise_1_6_matches_worked_example():
    expected = [[1, 2, 0.5, np.sqrt(3) / 2], [1, 3, 0, 1], [1, 6, -1, 0], [1, 21, 0, -1], [1, 24, 1, 0]]
    assert ck.exercise("1.6").answer(np.array([2, 3, 6, 21, 24])) == pytest.approx(np.array(expected))


def test_exercise_1_7_only_power_model_violates_superposition():
    x = np.linspace(1, 200, 30)
    models = {
        "a": lambda theta: theta[0] + theta[1] * x + theta[2] * x**2,
        "b": lambda theta: theta[0] + theta[1] * x + theta[2] * np.maximum(x - 100, 0),
        "c": lambda theta: theta[0] + theta[1] * np.log(x),
        "d": lambda theta: theta[0] * x ** theta[1],
    }
    u, v = np.random.default_rng(0).normal(size=(2, 3))
    nonlinear = [letter for letter, r in models.items() if not np.allclose(r(u + 2 * v), r(u) + 2 * r(v))]
    assert nonlinear == [ck.exercise("1.7").answer]


def test_exercise_1_8_matches_scipy_linregress():
    sample = ck.load("anscombe").query("dataset == 'III'").sort_values("y").iloc[:-1]
    assert ck.exercise("1.8").answer == pytest.approx(stats.linregress(sample.x, sample.y).slope)


@pytest.mark.parametrize(
    ("exercise_id", "answer"),
    [("1.2", 44), ("1.2", 44.2), ("1.3", 0.92), ("1.3", 0.917), ("1.8", 0.35), ("1.8", 0.345)],
)
def test_rounded_answer_passes(exercise_id, answer):
    assert ck.exercise(exercise_id).check(answer).passed

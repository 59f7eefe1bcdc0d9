import math

import numpy as np
import pytest
from scipy import integrate, stats

import coursekit as ck
from coursekit.widgets.demos.designs import SAMPLE_COUNT, compute_response_distribution
from coursekit.widgets.demos.regression_function import BIN_COUNTS, TEST_SIZE, Sample, predict_local_means
from tests.widgets.inspection import get_readouts


def get_error_curves(n):
    """Return the training and test errors that the widget reports at each of BIN_COUNTS."""
    demo = ck.widgets.regression_function(n=n, sigma=0.5, shape="wave", noise="even", seed=0)
    errors = []
    for bin_count in BIN_COUNTS:
        demo.set(bins=bin_count)
        errors.append((demo.numbers["own_error"], demo.numbers["fresh_error"]))
    demo.close()
    return np.transpose(errors)


SCENES = {
    "regression_function": {
        "Too few bins": lambda r: min(r["own_error"], r["fresh_error"]) > 1.2 * r["variance"],
        "Too many bins": lambda r: r["own_error"] < r["variance"] / 2 and r["fresh_error"] > 1.5 * r["variance"],
        "Plenty of data": lambda r: r["floor"] < r["fresh_error"] < 1.05 * r["variance"],
        "Off-centre noise": lambda r: r["fresh_error"] < r["floor"] / 2,
    },
    "designs": {
        "Fixed design": lambda r: r["x"] == 1 / 8 and r["last_mean"] - r["first_mean"] > 3,
        "Random design": lambda r: abs(r["last_mean"] - r["first_mean"]) < 0.12 and r["first_sd"] > 1,
        "Random, then frozen": lambda r: r["x"] != 1 / 8 and r["first_sd"] == pytest.approx(0.5, abs=0.03),
    },
}


def test_local_means_return_bin_mean_or_overall_mean_for_empty_bin():
    sample = Sample(np.array([0.1, 0.2, 0.9]), np.array([1.0, 3.0, 8.0]), np.zeros(3))
    assert predict_local_means(sample, 3, np.array([0.3, 0.5, 0.7])).tolist() == [2, 4, 8]


@pytest.mark.parametrize("shape", ["wave", "line", "jump"])
@pytest.mark.parametrize(("noise", "kurtosis"), [("even", 3), ("growing", 27 / 5)])
def test_held_out_error_is_irreducible_error_plus_squared_distance(shape, noise, kurtosis):
    sigma = 0.7
    readouts = get_readouts("regression_function", bins=20, sigma=sigma, shape=shape, noise=noise)
    assert readouts["floor"] == pytest.approx(sigma**2, rel=4 * math.sqrt((kurtosis - 1) / TEST_SIZE))
    max_sd = sigma * math.sqrt(3 if noise == "growing" else 1)
    assert readouts["excess"] == pytest.approx(
        readouts["distance"], abs=4 * 2 * max_sd * math.sqrt(readouts["distance"] / TEST_SIZE)
    )


def test_squared_distance_for_linear_r_is_squared_bias_plus_variance():
    bins, n, sigma = 10, 500, 0.5
    squared_bias = (2 / bins) ** 2 / 12
    counts = np.arange(1, n + 1)
    variance = (sigma**2 + squared_bias) * stats.binom.pmf(counts, n, 1 / bins) @ (1 / counts)
    demo = ck.widgets.regression_function(bins=bins, n=n, sigma=sigma, shape="line")
    distances = []
    for seed in range(25):
        demo.set(seed=seed)
        distances.append(demo.numbers["distance"])
    demo.close()
    assert np.mean(distances) == pytest.approx(squared_bias + variance, abs=4 * stats.sem(distances))


def test_optimal_bin_count_increases_with_sample_size():
    (training_errors, small_n_errors), (_, large_n_errors) = (get_error_curves(n) for n in (100, 5000))
    assert training_errors.argmin() == len(BIN_COUNTS) - 1
    assert 0 < small_n_errors.argmin() < large_n_errors.argmin()
    assert 0.25 < large_n_errors.min() < 1.05 * 0.25 < small_n_errors.min()


@pytest.mark.parametrize("design", ["fixed", "random", "frozen"])
def test_response_mean_and_sd_match_theory_for_each_design(design):
    n, sigma = 5, 0.3
    readouts = get_readouts("designs", design=design, n=n, sigma=sigma)
    sd = math.hypot(4 * stats.uniform.std(), sigma) if design == "random" else sigma
    means = {"fixed": {"first": 1 + 4 / n, "last": 5}, "random": {"first": 3, "last": 3}}
    for name, mean in means.get(design, {"first": 1 + 4 * readouts["x"]}).items():
        assert (readouts[f"{name}_theory_mean"], readouts[f"{name}_theory_sd"]) == pytest.approx((mean, sd))
        assert readouts[f"{name}_mean"] == pytest.approx(mean, abs=4 * sd / math.sqrt(SAMPLE_COUNT))
        assert readouts[f"{name}_sd"] == pytest.approx(sd, rel=4 / math.sqrt(2 * SAMPLE_COUNT))


@pytest.mark.parametrize(("design", "is_resampled"), [("fixed", False), ("frozen", False), ("random", True)])
def test_design_points_differ_between_samples_only_for_random_design(design, is_resampled):
    first, second = (get_readouts("designs", design=design, sample=sample)["x"] for sample in (1, 2))
    assert (first != second) == is_resampled


def test_marginal_density_is_integral_of_conditional_densities():
    y = np.linspace(0, 6, 13)
    expected = integrate.quad_vec(lambda x: stats.norm.pdf(y, 1 + 4 * x, 0.4), 0, 1)[0]
    assert compute_response_distribution(y, None, 0.4)[0] == pytest.approx(expected)

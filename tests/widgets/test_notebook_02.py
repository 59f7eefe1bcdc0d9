import numpy as np
import pytest
from scipy import optimize, stats

import coursekit as ck
from coursekit.widgets.demos.noise_and_loss import SAMPLE_COUNT, fit_least_absolute


def compute_loglik_deficit(readouts):
    return readouts["greatest_loglik"] - readouts["loglik"]


def get_plotted_sample(demo):
    """Return the x and y of the points in the left panel. The outlier is last."""
    return np.vstack([line.get_xydata() for line in demo.figure.axes[0].lines if line.get_gid() == "points"]).T


SCENES = {
    "likelihood": {
        "Too flat": lambda r: r["rss"] > 1.4 * r["least_rss"],
        "The best line": lambda r: r["rss"] - r["least_rss"] < 0.5 and compute_loglik_deficit(r) < 0.05,
        "Too large a σ": lambda r: (
            r["rss"] - r["least_rss"] < 0.5 and compute_loglik_deficit(r) > 40 and r["top"] == r["bottom"]
        ),
        "A wrong intercept": lambda r: r["top"] == r["bottom"] > 0.052 and r["rss"] > r["least_rss"] + 50,
    },
    "noise_and_loss": {
        "One wild point": lambda r: abs(r["absolute"] - 0.5) < 0.1 and r["squares"] > 0.8,
        "Gaussian noise": lambda r: r["absolute_error"] > 1.15 * r["squares_error"] and abs(r["squares"] - 0.5) < 0.15,
        "Laplace noise": lambda r: r["absolute_error"] < 0.9 * r["squares_error"],
        "Far to the right": lambda r: min(r["absolute"], r["squares"]) > 0.8,
    },
}


@pytest.mark.parametrize(("slope", "intercept", "sigma"), [(0.03, 6.0, 2.5), (0.05, 7.0, 4.0), (0.065, 8.0, 6.0)])
def test_log_likelihood_matches_scipy_normal_logpdf(slope, intercept, sigma):
    data = ck.load("advertising")
    x, y = data["TV"], data["Sales"]
    numbers = ck.widgets.likelihood(slope=slope, intercept=intercept, sigma=sigma).numbers
    assert numbers["loglik"] == pytest.approx(stats.norm.logpdf(y, intercept + slope * x, sigma).sum())
    assert numbers["rss"] == pytest.approx(((y - intercept - slope * x) ** 2).sum())
    assert numbers["top"] == numbers["bottom"] == pytest.approx(x @ (y - intercept) / (x @ x), abs=5e-5)


@pytest.mark.parametrize("n", [3, 20, 100])
def test_least_absolute_fit_matches_linear_programme(n):
    rng = np.random.default_rng(n)
    x, Y = rng.exponential(3, n), rng.standard_t(2, (n, 15))
    constraints = np.column_stack([np.ones(n), x, np.eye(n), -np.eye(n)])
    cost, bounds = [0, 0] + [1] * 2 * n, [(None, None)] * 2 + [(0, None)] * 2 * n
    for y, line in zip(Y.T, fit_least_absolute(x, Y).T, strict=True):
        assert line == pytest.approx(optimize.linprog(cost, A_eq=constraints, b_eq=y, bounds=bounds).x[:2], abs=1e-7)


@pytest.mark.parametrize("noise", ["gaussian", "laplace", "uniform"])
def test_least_squares_rms_error_depends_only_on_noise_variance(noise):
    demo = ck.widgets.noise_and_loss(n=50, noise=noise, seed=1)
    x, _ = get_plotted_sample(demo)
    X = np.column_stack([np.ones(50), x])
    expected_error = np.sqrt(np.linalg.inv(X.T @ X)[1, 1])
    numbers = demo.numbers
    assert numbers["theory_error"] == pytest.approx(expected_error)
    assert numbers["squares_error"] == pytest.approx(expected_error, rel=4 / np.sqrt(2 * SAMPLE_COUNT))


def test_outlier_offset_changes_least_squares_slope_only():
    x, _ = get_plotted_sample(ck.widgets.noise_and_loss())
    small_offset, large_offset = (ck.widgets.noise_and_loss(height=height).numbers for height in (5, 15))
    assert large_offset["squares"] - small_offset["squares"] == pytest.approx(
        10 * (10 - x.mean()) / np.sum((x - x.mean()) ** 2)
    )
    assert large_offset["absolute"] == pytest.approx(small_offset["absolute"])


def test_least_absolute_efficiency_increases_with_n_under_laplace_noise():
    small_n, large_n = (ck.widgets.noise_and_loss(n=n, noise="laplace").numbers for n in (20, 100))
    assert (
        large_n["absolute_error"] / large_n["squares_error"] < small_n["absolute_error"] / small_n["squares_error"] < 1
    )


def test_least_absolute_line_interpolates_high_leverage_outlier():
    demo = ck.widgets.noise_and_loss(position=40, height=15)
    _, y = get_plotted_sample(demo)
    (line,) = (line for line in demo.figure.axes[0].lines if "Laplace" in line.get_label())
    assert np.interp(40, *line.get_data()) == pytest.approx(y[-1])

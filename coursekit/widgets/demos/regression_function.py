"""Local means estimate the regression function, which minimises the expected test error."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from coursekit.arrays import Array
from coursekit.plots.style import BLUE, GREEN, INK, RED
from coursekit.simulate.noise import make_generator
from coursekit.widgets.controls import Choice, DiscreteSlider, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

TEST_SIZE = 40_000
MAX_POINT_COUNT = 1000
BIN_COUNTS = (1, 2, 3, 4, 6, 8, 10, 15, 20, 30, 50, 70, 100)
REGRESSION_FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "wave": lambda x: np.sin(5 * x),
    "line": lambda x: 2 * x - 1,
    "jump": lambda x: np.where(x < 0.5, -0.7, 0.7),
}
# For x uniform on [0, 1] and g standard normal, each has marginal mean 0 and variance 1.
NOISE_TRANSFORMS: dict[str, Callable[[Array, Array], Array]] = {
    "even": lambda x, g: g,
    "growing": lambda x, g: np.sqrt(3) * x * g,
    "off_centre": lambda x, g: 0.8 * np.sqrt(3) * (2 * x - 1) + 0.6 * g,
}


class Sample(NamedTuple):
    x: Array
    y: Array
    r: Array


def draw_sample(n: int, sigma: float, shape: str, noise: str, seed: int, stream: int) -> Sample:
    # One random stream per variable, so that increasing n only appends observations.
    x, g = make_generator(seed, stream, 0).random(n), make_generator(seed, stream, 1).standard_normal(n)
    r = REGRESSION_FUNCTIONS[shape](x)
    return Sample(x, r + sigma * NOISE_TRANSFORMS[noise](x, g), r)


def predict_local_means(training: Sample, bin_count: int, x_new: Array) -> Array:
    """Return the mean training response in the bin of each `x_new`, or the overall mean if that bin is empty."""
    bin_index = (training.x * bin_count).astype(int)
    counts, sums = np.bincount(bin_index, minlength=bin_count), np.bincount(bin_index, training.y, bin_count)
    return np.where(counts > 0, sums / np.maximum(counts, 1), training.y.mean())[(x_new * bin_count).astype(int)]


def compute_mean_square(errors: Array) -> float:
    return float(errors @ errors / len(errors))


def simulate_error_curves(n: int, sigma: float, shape: str, noise: str, seed: int) -> tuple[Sample, Sample, Array]:
    """Return the training set, the test set, and their mean squared errors (2 × len(BIN_COUNTS))."""
    training, test = draw_sample(n, sigma, shape, noise, seed, 0), draw_sample(TEST_SIZE, sigma, shape, noise, seed, 1)
    errors = [
        [compute_mean_square(data.y - predict_local_means(training, m, data.x)) for m in BIN_COUNTS]
        for data in (training, test)
    ]
    return training, test, np.array(errors)


@widget(
    place=(1, 1),
    title="Local means and the regression function",
    controls={
        "bins": DiscreteSlider("Bins m", BIN_COUNTS, 4),
        "n": DiscreteSlider("Sample size n", (50, 100, 200, 500, 1000, 2000, 5000), 100),
        "sigma": Slider("Noise σ", 0.2, 1.0, 0.5, 0.1),
        "shape": Choice("Shape of r", {"wave": "Wave", "line": "Line", "jump": "Jump"}, "wave"),
        "noise": Choice(
            "Noise",
            {"even": "Even spread", "growing": "Growing spread", "off_centre": "Centred only overall"},
            "even",
        ),
    },
    scenes={
        "Too few bins": {"bins": 2},
        "Too many bins": {"bins": 100},
        "Plenty of data": {"bins": 30, "n": 5000},
        "Off-centre noise": {"bins": 30, "n": 5000, "noise": "off_centre"},
    },
)
def regression_function(frame: Frame, bins: int, n: int, sigma: float, shape: str, noise: str) -> None:
    """Left: a sample, the curve r that made it, and the staircase of local means. Right: the staircase's mean
    squared error against the number of bins, which falls below σ² on the sample but not on fresh pairs."""
    training, test, (training_errors, test_errors) = frame.compute_cached(
        simulate_error_curves, n, sigma, shape, noise, frame.seed
    )
    predicted = predict_local_means(training, bins, test.x)
    training_error = compute_mean_square(training.y - predict_local_means(training, bins, training.x))
    test_error, irreducible_error = compute_mean_square(test.y - predicted), compute_mean_square(test.y - test.r)

    left, right = frame.panels(1.2, 1)
    y_limit, t, edges = 1.1 + 2.6 * sigma, np.linspace(0, 1, 201), np.linspace(0, 1, bins + 1)
    bin_means = predict_local_means(training, bins, edges[:-1] + 0.5 / bins)
    left.axes(
        (0, 1),
        (-y_limit, y_limit),
        "x",
        "y",
        "The sample" if n <= MAX_POINT_COUNT else f"{MAX_POINT_COUNT:,} pairs of the sample",
    )
    left.points(
        training.x[:MAX_POINT_COUNT],
        training.y[:MAX_POINT_COUNT],
        size=4.5 if n <= 200 else 3,
        alpha=0.45,
        allow_outside=True,
    )
    left.line(np.repeat(edges, 2)[1:-1], np.repeat(bin_means, 2), RED, label="local means")
    left.theory(t, REGRESSION_FUNCTIONS[shape](t), label="the curve r")

    error_limit = 1.08 * max(training_errors.max(), test_errors.max(), sigma**2)
    right.axes(
        (0.9, 112),
        (0, error_limit),
        "bins m",
        "mean squared error",
        "Their error",
        xlog=True,
        xticks=(1, 3, 10, 30, 100),
    )
    right.hline(sigma**2, INK, linestyle=":", linewidth=1.8, label="σ²")
    right.vline(bins)
    right.line(BIN_COUNTS, training_errors, BLUE, marker="o", markersize=4, linewidth=1, label="on the sample")
    right.line(BIN_COUNTS, test_errors, GREEN, marker="s", markersize=5, label="on fresh pairs")

    frame.say(
        "The local means have error {own_error:.3f} on their own sample, and {fresh_error:.3f} on fresh pairs.",
        own_error=training_error,
        fresh_error=test_error,
    )
    frame.say(
        "On the fresh pairs, r has error {floor:.3f} (theory σ² = {variance:.3f}).",
        floor=irreducible_error,
        variance=sigma**2,
    )
    frame.say(
        "The local means exceed that by {excess:.3f} (theory: their mean squared distance from r, {distance:.3f}).",
        excess=test_error - irreducible_error,
        distance=compute_mean_square(predicted - test.r),
    )

"""The MLE under Gaussian and Laplace noise: least squares and least absolute deviations."""

import numpy as np

from coursekit.arrays import Array
from coursekit.plots.style import GREEN, INK, RED
from coursekit.simulate.noise import draw_noise, make_generator
from coursekit.widgets.controls import DiscreteSlider, Slider, noise_choice
from coursekit.widgets.definition import widget
from coursekit.widgets.demos._least_absolute import fit_least_absolute
from coursekit.widgets.frame import Frame

SAMPLE_COUNT = 4000
THETA = np.array([2, 0.5])
OUTLIER_OFFSETS = np.linspace(-15, 15, 121)


def fit_both_losses(x: Array, Y: Array) -> Array:
    """Return estimates indexed by loss (squared, absolute), coefficient (intercept, slope) and column of `Y`."""
    return np.array([np.polynomial.polynomial.polyfit(x, Y, 1), fit_least_absolute(x, Y)])


def add_outlier(y: Array, offsets: Array) -> Array:
    """Return one column per offset: `y` with that offset added to its last entry."""
    return y[:, None] + np.outer(np.arange(len(y)) == len(y) - 1, offsets)


def simulate_slopes(seed: int, n: int, position: float, noise: str) -> tuple[Array, Array, Array, Array]:
    """Return one sample's x and y, both slopes at each of OUTLIER_OFFSETS, and their RMS errors at offset 0."""
    x = np.append(make_generator(seed, 0).uniform(0, 10, n - 1), position)
    Y = (THETA[0] + THETA[1] * x + draw_noise(noise, (SAMPLE_COUNT, n), make_generator(seed, 1))).T
    rms_errors = np.sqrt(np.mean((fit_both_losses(x, Y)[:, 1] - THETA[1]) ** 2, axis=1))
    return x, Y[:, 0], fit_both_losses(x, add_outlier(Y[:, 0], OUTLIER_OFFSETS))[:, 1], rms_errors


@widget(
    place=(2, 2),
    title="Squares or absolute values",
    controls={
        "height": Slider("Outlier's height", -15, 15, 12.0, 0.5),
        "position": DiscreteSlider("Outlier's x", (5, 10, 20, 40, 60), 10, slow=True),
        "n": DiscreteSlider("Rows n", (20, 50, 100), 20, slow=True),
        "noise": noise_choice(among=("gaussian", "laplace", "uniform", "student")),
    },
    scenes={
        "One wild point": {},
        "Gaussian noise": {"height": 0.0, "n": 100},
        "Laplace noise": {"height": 0.0, "n": 100, "noise": "laplace"},
        "Far to the right": {"height": 15.0, "position": 40},
    },
)
def noise_and_loss(frame: Frame, height: float, position: float, n: int, noise: str) -> None:
    """Left: a sample with one point lifted, with the lines of least squares and of least absolute deviations.
    Right: each slope against the lifted point's height. The first follows it without end; the second levels off."""
    x, y, slope_curves, rms_errors = frame.compute_cached(simulate_slopes, frame.seed, n, position, noise, slow=True)
    y_with_outlier = add_outlier(y, np.array([height]))
    coefficients = fit_both_losses(x, y_with_outlier)[..., 0]

    left, right = frame.panels(1.25, 1)
    x_limits = np.array([0, 1.04 * max(position, 10)])
    y_min, y_max = min(y.min(), y[-1] + OUTLIER_OFFSETS[0]) - 2, max(y.max(), y[-1] + OUTLIER_OFFSETS[-1]) + 2
    left.axes((0, x_limits[1]), (y_min, y_max), "x", "Y", "One sample, two lines")
    left.theory(x_limits, THETA[0] + THETA[1] * x_limits, label="truth")
    half_range = max(1.1 * np.abs(slope_curves - THETA[1]).max(), 0.05)
    right.axes(
        (-16, 16), (THETA[1] - half_range, THETA[1] + half_range), "outlier's height", "slope", "The pull of one point"
    )
    right.theory([-16, 16], [THETA[1]] * 2)
    styles = (RED, "-", "o", "squares (Gaussian MLE)"), (GREEN, "-.", "s", "absolute values (Laplace MLE)")
    for (intercept, slope), slope_curve, (color, linestyle, marker, label) in zip(
        coefficients, slope_curves, styles, strict=True
    ):
        left.line(x_limits, intercept + slope * x_limits, color, linestyle=linestyle, label=label)
        right.line(OUTLIER_OFFSETS, slope_curve, color, linestyle=linestyle)
        right.points(height, slope, color, 9, marker=marker)
    left.segments(position, y[-1], position, y_with_outlier[-1], linestyle=":")
    left.points(x[:-1], y[:-1])
    left.points(position, y_with_outlier[-1], INK, 13, marker="*", label="outlier")

    frame.say(
        "Slope by squares {squares:.3f}, by absolute values {absolute:.3f} (truth {truth}).",
        squares=coefficients[0, 1],
        absolute=coefficients[1, 1],
        truth=THETA[1],
    )
    frame.say(
        f"RMS error of the slope over {SAMPLE_COUNT:,} samples at height 0: "
        "squares {squares_error:.3f} (theory {theory_error:.3f}), absolute {absolute_error:.3f}.",
        squares_error=rms_errors[0],
        theory_error=1 / np.sqrt(n * x.var()),
        absolute_error=rms_errors[1],
    )

"""The confidence interval for the mean response at x₀, and the prediction interval for a new observation."""

from typing import NamedTuple

import numpy as np

from coursekit.arrays import Array
from coursekit.inference.distributions import compute_critical_value, compute_pvalue
from coursekit.plots.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED
from coursekit.simulate.experiment import BatchLeastSquares
from coursekit.simulate.noise import draw_noise, make_generator
from coursekit.widgets.controls import Choice, DiscreteSlider, Slider, noise_choice
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

SAMPLE_COUNT, PLOTTED_OBSERVATION_COUNT, MAX_TRAINING_X, X_STEP = 4000, 25, 10, 0.5
X_GRID = np.arange(0, 2 * MAX_TRAINING_X + X_STEP, X_STEP)
THETA = np.array([2, 0.5])
QUADRATIC_COEFFICIENTS = {"line": 0.0, "bent": 0.03}


class BandSimulation(NamedTuple):
    """The first sample with its fit and half-widths along X_GRID, and three coverages over all the samples."""

    x: Array
    y: Array
    new_noise: Array
    fit: Array
    h: Array
    confidence_margin: Array
    prediction_margin: Array
    coverage: Array


def compute_true_mean(x: Array, truth: str) -> Array:
    return THETA[0] + THETA[1] * x - QUADRATIC_COEFFICIENTS[truth] * (x - MAX_TRAINING_X / 2) ** 2


def simulate_bands(n: int, sigma: float, level: float, truth: str, noise: str, seed: int) -> BandSimulation:
    x = np.linspace(0, MAX_TRAINING_X, n)
    draws = sigma * draw_noise(noise, (n + 1, SAMPLE_COUNT), make_generator(seed))
    new_noise, Y = draws[0], compute_true_mean(x, truth)[:, None] + draws[1:]
    solver, grid_design = BatchLeastSquares(np.vander(x, 2, increasing=True)), np.vander(X_GRID, 2, increasing=True)
    fits = solver.fit(Y, np.zeros(2))  # pass Y as the noise with θ = 0, because the true mean may be non-linear
    h = np.sum((grid_design @ solver.R_inverse) ** 2, axis=1)
    predictions, scale = fits.coef @ grid_design.T, compute_critical_value(level, n - 2) * fits.sigma[:, None]
    confidence_margin, prediction_margin = scale * np.sqrt(h), scale * np.sqrt(1 + h)
    error = compute_true_mean(X_GRID, truth) - predictions
    new_error = np.abs(error + new_noise[:, None])
    coverage = np.mean(
        [np.abs(error) <= confidence_margin, new_error <= prediction_margin, new_error <= confidence_margin], axis=1
    )
    return BandSimulation(
        x,
        Y[:, 0],
        new_noise[:PLOTTED_OBSERVATION_COUNT],
        predictions[0],
        h,
        confidence_margin[0],
        prediction_margin[0],
        coverage,
    )


@widget(
    place=(8, 1),
    title="Two bands, two targets",
    controls={
        "x0": Slider("New point x₀", 0, 2 * MAX_TRAINING_X, 5.0, X_STEP),
        "n": DiscreteSlider("Rows n", (5, 10, 20, 50, 100, 200), 20),
        "sigma": Slider("Noise σ", 0.25, 2, 1.0, 0.25),
        "level": DiscreteSlider("Level 1 − α", (0.5, 0.8, 0.9, 0.95, 0.99), 0.95),
        "truth": Choice("True r", {"line": "A line", "bent": "Slightly bent"}, "line"),
        "noise": noise_choice(),
    },
    scenes={
        "Amid the data": {},
        "Many rows": {"n": 200},
        "Far out": {"x0": 20.0},
        "Far out, bent truth": {"x0": 20.0, "truth": "bent"},
    },
)
def prediction_bands(frame: Frame, x0: float, n: int, sigma: float, level: float, truth: str, noise: str) -> None:
    """Left: one sample, its fitted line, a narrow band for the mean and a wide band for a new observation, with new
    observations at x₀. Right: how often each band covers each target, against x₀, over many samples."""
    bands, x0_index = (
        frame.compute_cached(simulate_bands, n, sigma, level, truth, noise, frame.seed),
        round(x0 / X_STEP),
    )
    x0, r = X_GRID[x0_index], compute_true_mean(X_GRID, truth)
    mixed_theory = 1 - compute_pvalue(compute_critical_value(level, n - 2) * np.sqrt(bands.h / (1 + bands.h)), n - 2)

    left, right = frame.panels(1.3, 1)
    left.axes((-0.5, 20.5), (-3, 17), "x", "Y", "One sample")
    left.band(X_GRID, bands.fit - bands.prediction_margin, bands.fit + bands.prediction_margin, ORANGE, 0.2)
    left.band(X_GRID, bands.fit - bands.confidence_margin, bands.fit + bands.confidence_margin, RED, 0.3)
    left.points(bands.x, bands.y, BLUE, 4, allow_outside=True)
    left.line(X_GRID, bands.fit, RED, linewidth=1.5)
    left.theory(X_GRID, r, label="truth, theory")
    left.points(
        np.full(PLOTTED_OBSERVATION_COUNT, x0),
        r[x0_index] + bands.new_noise,
        GREEN,
        8,
        marker="_",
        allow_outside=True,
        label="new Y",
    )

    right.axes((-0.5, 20.5), (0, 104), "x₀ (the data stop at 10)", "covered (%)", f"{SAMPLE_COUNT:,} samples")
    right.vline(MAX_TRAINING_X, GREY, linestyle=":")
    styles = (RED, "o", "narrow: mean"), (ORANGE, "s", "wide: new Y"), (PURPLE, "^", "narrow: new Y")
    for coverage, (color, marker, label) in zip(100 * bands.coverage, styles, strict=True):
        right.line(X_GRID, coverage, color)
        right.points(x0, coverage[x0_index], color, 7 if marker == "s" else 11, marker=marker, label=label)
    right.theory(X_GRID[[0, -1]], [100 * level] * 2, linewidth=1.2)
    right.theory(X_GRID, 100 * mixed_theory, linewidth=1.2)

    frame.say(
        "Here h₀ = {h0:.3f}. In this sample the narrow band is ŷ ± {narrow:.2f} and the wide one ŷ ± {wide:.2f}.",
        h0=bands.h[x0_index],
        narrow=bands.confidence_margin[x0_index],
        wide=bands.prediction_margin[x0_index],
    )
    frame.say(
        "Narrow covers the mean in {mean:.1%} of samples, and wide a new Y in {new:.1%} (both promise {level:.0%}).",
        mean=bands.coverage[0, x0_index],
        new=bands.coverage[1, x0_index],
        level=level,
    )
    frame.say(
        "Narrow covers a new Y in {mixed:.1%} (theory for a Gaussian line: {mixed_theory:.1%}).",
        mixed=bands.coverage[2, x0_index],
        mixed_theory=mixed_theory[x0_index],
    )

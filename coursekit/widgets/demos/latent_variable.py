"""The latent-variable model Y = 1{θ₂x + U > 0}: the distribution of U determines P(Y = 1)."""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from coursekit.arrays import Array
from coursekit.plots.style import BLUE, GREY, INK, ORANGE, RED
from coursekit.widgets.controls import Choice, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

DRAW_COUNT, BIN_COUNT = 10_000, 64
NOISE_SD = math.pi / math.sqrt(3)  # of the standard logistic distribution; the others are scaled to match
X_GRID, MARKER_POSITIONS = np.linspace(-3, 3, 121), np.linspace(-3, 3, 13)
CDFS: dict[str, Callable[[Array], Array]] = {
    "logistic": special.expit,
    "gaussian": lambda u: special.ndtr(u / NOISE_SD),
    "uniform": lambda u: np.clip(0.5 + u / (2 * math.pi), 0, 1),
    "skewed": lambda u: -np.expm1(-np.maximum(u / NOISE_SD + 1, 0)),
}
NOISE_LABELS = {"logistic": "Logistic", "gaussian": "Gaussian", "uniform": "Uniform", "skewed": "Skewed"}


@widget(
    place=(11, 2),
    title="A hidden variable and a threshold",
    controls={
        "x": Slider("Predictor x", -3, 3, 1.0, 0.1),
        "noise": Choice("Noise law", NOISE_LABELS, "logistic"),
        "slope": Slider("Slope θ₂", 0.5, 2, 1.0, 0.1),
        "scale": Slider("Noise scale", 0.5, 2, 1.0, 0.1),
    },
    scenes={
        "Logistic noise": {},
        "Gaussian noise": {"noise": "gaussian"},
        "Skewed noise": {"noise": "skewed", "x": 0.0},
        "Everything doubled": {"slope": 2.0, "scale": 2.0},
    },
)
def latent_variable(frame: Frame, x: float, noise: str, slope: float, scale: float) -> None:
    """Left: a histogram of the hidden Y* = θ₂x + U, cut by the threshold 0. Right: the share of it past the
    threshold against x, which follows 1 − F(−θ₂x), and follows F(θ₂x) only if the noise is symmetric."""
    U = scale * (
        frame.make_rng().logistic(size=DRAW_COUNT)
        if noise == "logistic"
        else NOISE_SD * frame.noise(noise, 1, DRAW_COUNT)[0]
    )

    def compute_cdf(u: Array | float) -> Array:
        return CDFS[noise](np.divide(u, scale))

    t = slope * x
    observed_proportion = np.mean(t + U > 0)
    latent_limit = 3 * slope + 5 * scale
    counts, edges = np.histogram(t + U, BIN_COUNT, (-latent_limit, latent_limit))
    bin_width, threshold_index = edges[1] - edges[0], BIN_COUNT // 2
    centres, densities = edges[:-1] + bin_width / 2, counts / (DRAW_COUNT * bin_width)
    density_grid = np.linspace(-latent_limit, latent_limit, 401)

    left, right = frame.panels(1.15, 1)
    max_density = (0.62 if noise == "skewed" else 0.31) / scale
    left.axes((-latent_limit, latent_limit), (0, max_density), "hidden Y* = θ₂x + U", "density", "What is hidden")
    left.bars(centres[:threshold_index], densities[:threshold_index], BLUE, 0.999 * bin_width, alpha=0.3, label="Y = 0")
    left.bars(centres[threshold_index:], densities[threshold_index:], ORANGE, 0.999 * bin_width, label="Y = 1")
    left.theory(
        (density_grid[1:] + density_grid[:-1]) / 2, np.diff(compute_cdf(density_grid - t)) / np.diff(density_grid)
    )
    left.vline(0, INK, linewidth=1.5)

    right.axes((-3.15, 3.15), (-0.03, 1.03), "x", "P(Y = 1)", "What is seen", yticks=(0, 0.5, 1))
    right.line(X_GRID, compute_cdf(slope * X_GRID), GREY, linestyle=":", linewidth=2.5, label="F(θ₂x)")
    right.theory(X_GRID, 1 - compute_cdf(-slope * X_GRID), label="1 − F(−θ₂x)")
    visible_positions = MARKER_POSITIONS[: np.searchsorted(MARKER_POSITIONS, x, side="right")]
    right.points(
        visible_positions, np.mean(-slope * visible_positions[:, None] < U, axis=1), BLUE, 6, label="share of ones"
    )
    right.segments(x, 0, x, observed_proportion, ORANGE, linewidth=4)
    right.points(x, observed_proportion, RED, 9)

    frame.say(
        "Of {draws:,} hidden values, {observed:.1%} pass the threshold. Theory: 1 − F(−θ₂x) = {theory:.1%}.",
        draws=DRAW_COUNT,
        observed=observed_proportion,
        theory=1 - compute_cdf(-t),
    )
    frame.say(
        "The shortcut F(θ₂x), right for symmetric noise, gives {shortcut:.1%}. "
        "The logistic ψ(θ₂x/scale) gives {logistic:.1%}.",
        shortcut=compute_cdf(t),
        logistic=special.expit(t / scale),
    )

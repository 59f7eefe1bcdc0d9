"""Fisher information as the log-likelihood's curvature, the score's variance and the MLE's inverse variance."""

import math

import numpy as np

from coursekit.plots.panel import round_axis_limit
from coursekit.plots.style import BLUE, RED
from coursekit.simulate.densities import normal_density
from coursekit.widgets.controls import Choice, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

SAMPLE_COUNT, PLOTTED_SAMPLE_COUNT, LOG_LIKELIHOOD_RANGE = 4000, 8, 4
TRUE_SLOPE = 1.0  # the intercept is 0


@widget(
    place=(7, 1),
    title="Curvature is precision",
    controls={
        "spread": Slider("Spread (sd) of x", 0.5, 2.0, 0.5, step=0.1),
        "n": Slider("Rows n", 10, 80, 20, step=2),
        "sigma": Slider("Noise σ", 0.5, 2.0, 1.0, step=0.1),
        "variances": Choice("Variances", {"equal": "Equal, as ℓ assumes", "ends": "Larger at the ends"}, "equal"),
    },
    scenes={
        "Narrow design": {},
        "Twice as wide": {"spread": 1.0},
        "Four times the rows": {"n": 80},
        "Wrong likelihood": {"spread": 1.0, "variances": "ends"},
    },
)
def fisher_information(frame: Frame, spread: float, n: int, sigma: float, variances: str) -> None:
    """Left: one sample, and the lines fitted to several. Middle: their log-likelihoods against the slope, parabolas
    of one curvature. Right: the slopes of many samples, under the Gaussian law of variance 1/information."""
    grid = np.linspace(-1, 1, n)
    grid /= grid.std()
    x = spread * grid  # centred, so that the information matrix is diagonal
    sd = sigma * (np.abs(grid) if variances == "ends" else np.ones(n))  # the mean variance is σ² in both cases
    noise = frame.noise("gaussian", n, SAMPLE_COUNT)
    information = x @ x / sigma**2
    scores = (sd * x) @ noise / sigma**2
    slopes, intercepts = TRUE_SLOPE + scores / information, sd @ noise[:, :PLOTTED_SAMPLE_COUNT] / n
    theory_sd = 1 / math.sqrt(information)

    left, middle, right = frame.panels(1, 1, 1)
    x_endpoints = np.array([[-3.7], [3.7]])
    y_endpoints = intercepts + slopes[:PLOTTED_SAMPLE_COUNT] * x_endpoints
    left.axes((-3.7, 3.7), (-6, 6), "x", "Y", f"{PLOTTED_SAMPLE_COUNT} fitted lines")
    left.segments(
        x_endpoints[0], y_endpoints[0], x_endpoints[1], y_endpoints[1], RED, alpha=0.7, label="one for each sample"
    )
    left.theory(x_endpoints.ravel(), TRUE_SLOPE * x_endpoints.ravel())
    left.points(x, TRUE_SLOPE * x + sd * noise[:, 0], size=4, allow_outside=True)

    half_range = round_axis_limit(max(1, 2.2 * float(np.linalg.norm(sd * x) / (x @ x))))
    slope_limits = TRUE_SLOPE - half_range, TRUE_SLOPE + half_range
    u = np.append(np.linspace(-1, 1, 41) * math.sqrt(2 * LOG_LIKELIHOOD_RANGE), np.nan)
    middle.axes(slope_limits, (-LOG_LIKELIHOOD_RANGE, 0.4), "slope θ₂", "ℓ − max ℓ", "Their log-likelihoods")
    middle.line(
        (slopes[:PLOTTED_SAMPLE_COUNT, None] + theory_sd * u).ravel(),
        np.tile(-(u**2) / 2, PLOTTED_SAMPLE_COUNT),
        RED,
        linewidth=1,
    )
    middle.theory([TRUE_SLOPE, TRUE_SLOPE], [-LOG_LIKELIHOOD_RANGE, 0.4])
    middle.points(
        slopes[:PLOTTED_SAMPLE_COUNT], np.zeros(PLOTTED_SAMPLE_COUNT), BLUE, marker="v", size=6, allow_outside=True
    )

    z = np.linspace(-5, 5, 101)
    density = normal_density(z) / theory_sd
    density_limit = 4 * round_axis_limit(max(1, density.max() / 3.6))
    right.axes(slope_limits, (0, density_limit), "estimated slope", "density", "Where the peaks fall")
    right.histogram(
        slopes,
        bins=40,
        span=(TRUE_SLOPE - 5 * theory_sd, TRUE_SLOPE + 5 * theory_sd),
        label=f"{SAMPLE_COUNT:,} samples",
    )
    right.theory(TRUE_SLOPE + theory_sd * z, density, label="truth, and N(θ₂, 1/information)")

    frame.say(
        "Information on the slope: curvature Sxx/σ² = {information:.1f}; variance of the score {score_variance:.1f}.",
        information=information,
        score_variance=scores.var(),
    )
    frame.say(
        "The estimated slope has sd {sd:.3f} (theory 1/√information = {theory_sd:.3f}).",
        sd=slopes.std(),
        theory_sd=theory_sd,
    )

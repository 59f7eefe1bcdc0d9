"""Coverage of the confidence interval for a fixed slope, over repeated samples."""

import math

import numpy as np

from coursekit.inference.distributions import compute_critical_value, compute_pvalue
from coursekit.plots.panel import round_axis_limit
from coursekit.plots.style import BLUE, RED
from coursekit.simulate.experiment import BatchLeastSquares, Experiment
from coursekit.widgets.controls import Choice, DiscreteSlider, Slider, design_choice, noise_choice
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

SAMPLE_COUNT, PLOTTED_SAMPLE_COUNT, COLUMN_COUNT = 5000, 100, 4


@widget(
    place=(5, 2),
    title="A hundred confidence intervals",
    controls={
        "n": Slider("Rows n", 8, 60, 12),
        "level": DiscreteSlider("Level 1 − α", (0.5, 0.8, 0.9, 0.95, 0.99), 0.95),
        "variance": Choice("σ² estimated by", {"unbiased": "RSS/(n − k)", "mle": "RSS/n"}, "unbiased"),
        "noise": noise_choice(),
        "design": design_choice("grid", ("grid", "leverage")),
    },
    scenes={
        "Twelve rows": {},
        "Sixty rows": {"n": 60},
        "Dividing by n": {"variance": "mle"},
        "Far point, skewed noise": {"n": 60, "noise": "skewed", "design": "leverage"},
    },
)
def confidence_intervals(frame: Frame, n: int, level: float, variance: str, noise: str, design: str) -> None:
    """Left: intervals for θ₂ from a hundred samples, across a line at the truth; those that miss it are thick and
    crossed. Right: how often an interval lies wholly below or wholly above the truth, against α/2."""
    experiment = Experiment(n, COLUMN_COUNT, design=design)
    fits = BatchLeastSquares(experiment.X).fit(frame.noise(noise, n, SAMPLE_COUNT), experiment.theta)
    true_slope, estimate = experiment.theta[1], fits.coef[:, 1]
    # `multiplier` is the half-width in units of σ̃ √V₂₂.
    multiplier = compute_critical_value(level, n - COLUMN_COUNT) * (
        math.sqrt((n - COLUMN_COUNT) / n) if variance == "mle" else 1
    )
    margin = multiplier * fits.se[:, 1]
    lower, upper = estimate - margin, estimate + margin
    below, above = upper < true_slope, lower > true_slope
    is_missed = (below | above)[:PLOTTED_SAMPLE_COUNT]

    left, right = frame.panels(2.6, 1)
    y_half_range = 1.7 if design == "grid" else 0.5
    left.axes(
        (0, PLOTTED_SAMPLE_COUNT + 1),
        (true_slope - y_half_range, true_slope + y_half_range),
        "sample",
        "interval for θ₂",
        f"The first {PLOTTED_SAMPLE_COUNT} samples",
    )
    covering_indices, noncovering_indices = np.flatnonzero(~is_missed), np.flatnonzero(is_missed)
    left.segments(
        covering_indices + 1,
        lower[covering_indices],
        covering_indices + 1,
        upper[covering_indices],
        BLUE,
        linewidth=1.5,
        alpha=0.6,
        label="covers",
    )
    left.segments(
        noncovering_indices + 1,
        lower[noncovering_indices],
        noncovering_indices + 1,
        upper[noncovering_indices],
        RED,
        linewidth=2.5,
    )
    left.points(
        noncovering_indices + 1, estimate[noncovering_indices], RED, 8, marker="x", allow_outside=True, label="misses"
    )
    left.theory([0, PLOTTED_SAMPLE_COUNT + 1], [true_slope, true_slope], label="truth, and α/2")

    tail_percent, miss_percentages = 50 * (1 - level), 100 * np.array([below.mean(), above.mean()])
    y_limit = 1.4 * tail_percent + 4
    y_limit = y_limit if miss_percentages.max() <= y_limit else round_axis_limit(miss_percentages.max())
    right.axes(
        (-0.6, 1.6), (0, y_limit), "", "misses (%)", f"All {SAMPLE_COUNT:,}", xticks={0: "too low", 1: "too high"}
    )
    right.bars([0, 1], miss_percentages, RED, 0.6, alpha=0.6)
    right.theory([-0.6, 1.6], [tail_percent, tail_percent])

    frame.say(
        "Misses shown: {misses}. Of all the intervals, {covered:.1%} cover the truth (Gaussian theory {theory:.1%}).",
        misses=len(noncovering_indices),
        covered=1 - np.mean(below | above),
        theory=1 - float(compute_pvalue(multiplier, n - COLUMN_COUNT)),
    )
    frame.say(
        "Too low: {below:.1%}. Too high: {above:.1%}. Promised: {tail:.1%} each. Mean width: {width:.2f}.",
        below=below.mean(),
        above=above.mean(),
        tail=(1 - level) / 2,
        width=2 * margin.mean(),
    )

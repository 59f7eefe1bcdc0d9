"""Fixed and random designs: the distribution of the responses over repeated samples."""

import numpy as np
from scipy import special

from coursekit.arrays import Array
from coursekit.plots.style import GREY, ORANGE, PURPLE
from coursekit.simulate.densities import normal_density
from coursekit.simulate.noise import make_generator
from coursekit.widgets.controls import Choice, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

SAMPLE_COUNT = 4000
INTERCEPT, SLOPE = 1.0, 4.0


def draw_design_points(design: str, n: int, seed: int) -> Array:
    """Return the design points, n × SAMPLE_COUNT, with one column per sample."""
    if design == "fixed":
        return np.broadcast_to(np.arange(1, n + 1)[:, None] / n, (n, SAMPLE_COUNT))
    x = make_generator(seed, 0).random((n, SAMPLE_COUNT))
    return x if design == "random" else np.broadcast_to(x[:, :1], x.shape)


def compute_response_distribution(y: Array, x: float | None, sigma: float) -> tuple[Array, float, float]:
    """Return the density at `y`, the mean and the sd of Y given `x`; if `x` is None, marginal over X ~ U(0, 1)."""
    if x is None:
        density = (special.ndtr((y - INTERCEPT) / sigma) - special.ndtr((y - INTERCEPT - SLOPE) / sigma)) / SLOPE
        return density, INTERCEPT + SLOPE / 2, float(np.sqrt(SLOPE**2 / 12 + sigma**2))
    mean = INTERCEPT + SLOPE * x
    return normal_density((y - mean) / sigma) / sigma, mean, sigma


@widget(
    place=(1, 2),
    title="Fixed and random designs",
    controls={
        "sample": Slider("Sample number", 1, 60, 30),
        "design": Choice(
            "Design", {"fixed": "Fixed: i/n", "random": "Random: uniform", "frozen": "Random, then frozen"}, "fixed"
        ),
        "n": Slider("Sample size n", 3, 20, 8),
        "sigma": Slider("Noise σ", 0.2, 1.0, 0.5, 0.1),
    },
    scenes={"Fixed design": {}, "Random design": {"design": "random"}, "Random, then frozen": {"design": "frozen"}},
)
def designs(frame: Frame, sample: int, design: str, n: int, sigma: float) -> None:
    """Left: one sample from Y = 1 + 4x + ξ over the earlier ones, which form columns under a fixed design and a
    cloud under a random one. Right: the laws of the first and last responses, equal only under a random design."""
    x = frame.compute_cached(draw_design_points, design, n, frame.seed)
    y = INTERCEPT + SLOPE * x + sigma * frame.noise("gaussian", n, SAMPLE_COUNT)
    sample_index = sample - 1

    left, right = frame.panels(1.2, 1)
    y_limits = INTERCEPT - 3.2 * sigma, INTERCEPT + SLOPE + 3.2 * sigma
    left.axes((-0.03, 1.03), y_limits, "x", "y", "One sample, and the earlier ones in grey")
    left.points(x[:, :sample_index].ravel(), y[:, :sample_index].ravel(), GREY, 3.5, alpha=0.45, allow_outside=True)
    left.theory([0, 1], [INTERCEPT, INTERCEPT + SLOPE], label="theory")
    left.points(x[1:-1, sample_index], y[1:-1, sample_index], size=7, allow_outside=True)

    t = np.linspace(*y_limits, 200)
    density_limit = 0.4 if design == "random" else 0.52 / sigma
    right.axes(y_limits, (0, density_limit), "y", "density", f"Two responses, in {SAMPLE_COUNT:,} samples")
    for i, name, color, marker in ((0, "first", ORANGE, "^"), (n - 1, "last", PURPLE, "s")):
        density, mean, sd = compute_response_distribution(t, None if design == "random" else x[i, 0], sigma)
        left.points(
            x[i, sample_index],
            y[i, sample_index],
            color,
            11,
            marker=marker,
            allow_outside=True,
            label=f"{name} observation",
        )
        right.histogram(y[i], color, bins=40)
        right.theory(t, density)
        right.points(
            y[i, sample_index],
            density_limit / 25,
            color,
            11,
            marker=marker,
            markerfacecolor="white",
            allow_outside=True,
        )
        frame.say(
            f"The {name} response has mean {{{name}_mean:.2f}} (theory {{{name}_theory_mean:.2f}}) "
            f"and standard deviation {{{name}_sd:.2f}} (theory {{{name}_theory_sd:.2f}}).",
            **{
                f"{name}_mean": y[i].mean(),
                f"{name}_theory_mean": mean,
                f"{name}_sd": y[i].std(),
                f"{name}_theory_sd": sd,
            },
        )
    frame.say("In this sample, the first observation is at x = {x:.3f}.", x=x[0, sample_index])

"""Type I error rate after selecting the largest |t| of m null predictors, with and without a correction."""

import math

import numpy as np

from coursekit.arrays import Array
from coursekit.inference.distributions import compute_critical_value
from coursekit.plots.style import BLUE, GREY, RED
from coursekit.simulate.densities import t_density
from coursekit.simulate.noise import make_generator
from coursekit.widgets.controls import Choice, DiscreteSlider, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

STUDY_COUNT, MAX_PREDICTOR_COUNT, T_LIMIT = 4000, 40, 5.5
PREDICTOR_COUNTS = np.arange(1, MAX_PREDICTOR_COUNT + 1)


def compute_slope_t(x: Array, y: Array) -> Array:
    """Return the slope's t-statistic in the regression of each column of `y` on the same column of `x`."""
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    xy, xx, yy = (np.einsum("ir,ir->r", u, v) for u, v in ((x, y), (x, x), (y, y)))
    return xy * np.sqrt((len(x) - 2) / (xx * yy - xy**2))


def _simulate_selected_t(n: int, correlation: float, split: bool, seed: int) -> Array:
    """Return an array whose row m − 1 has each study's reported t after selection among its first m predictors."""
    rng = make_generator(seed, 6)
    y, common_factor = rng.standard_normal((2, n, STUDY_COUNT), np.float32)
    selected_t, max_abs_t, reported_t, split_index = (
        np.empty((MAX_PREDICTOR_COUNT, STUDY_COUNT)),
        np.zeros(STUDY_COUNT),
        np.zeros(STUDY_COUNT),
        n // 2,
    )
    for j in range(MAX_PREDICTOR_COUNT):
        x = math.sqrt(correlation) * common_factor + math.sqrt(1 - correlation) * rng.standard_normal(
            y.shape, np.float32
        )
        selection_t = compute_slope_t(x[:split_index], y[:split_index]) if split else compute_slope_t(x, y)
        test_t = compute_slope_t(x[split_index:], y[split_index:]) if split else selection_t
        selected_t[j] = reported_t = np.where(np.abs(selection_t) > max_abs_t, test_t, reported_t)
        max_abs_t = np.maximum(max_abs_t, np.abs(selection_t))
    return selected_t


def _simulate_rejection_rates(
    n: int, correlation: float, procedure: str, alpha: float, seed: int
) -> tuple[Array, Array, Array, int]:
    selected_t = _simulate_selected_t(n, correlation, procedure == "split", seed)
    df = (n - n // 2 if procedure == "split" else n) - 2
    q = np.array(
        [compute_critical_value(1 - alpha / (m if procedure == "bonferroni" else 1), df) for m in PREDICTOR_COUNTS]
    )
    return selected_t, q, np.mean(np.abs(selected_t) > q[:, None], axis=1), df


@widget(
    place=(6, 2),
    title="The best of m useless predictors",
    controls={
        "m": Slider("Predictors m", 1, MAX_PREDICTOR_COUNT, 20),
        "procedure": Choice(
            "Test", {"naive": "As if chosen before", "bonferroni": "Bonferroni", "split": "Split the sample"}, "naive"
        ),
        "n": DiscreteSlider("Rows n", (30, 50, 100, 200), 100, slow=True),
        "correlation": Slider("Correlation", 0, 0.95, 0.0, 0.05, slow=True),
        "alpha": DiscreteSlider("Level α", (0.01, 0.05, 0.1), 0.05, slow=True),
    },
    scenes={
        "Best of twenty": {},
        "Correlated predictors": {"correlation": 0.9},
        "Bonferroni": {"procedure": "bonferroni"},
        "Split the sample": {"procedure": "split"},
    },
)
def selection_bias(frame: Frame, m: int, procedure: str, n: int, correlation: float, alpha: float) -> None:
    """Y is pure noise. Each study fits m lines, one for each predictor, and tests the one with the largest |t|.
    Left: that t against Student's density. Right: how often the test rejects, against 1 − (1 − α)ᵐ and α."""
    selected_t, q, rates, df = frame.compute_cached(
        _simulate_rejection_rates, n, correlation, procedure, alpha, frame.seed, slow=True
    )
    t, critical_value = selected_t[m - 1], q[m - 1]

    left, right = frame.panels(1, 1)
    left.axes((-T_LIMIT, T_LIMIT), (0, 0.6), "t of the chosen predictor", "density", "What the winner reports")
    left.band([-T_LIMIT, -critical_value], 0, 0.6, RED, 0.12, label="rejected")
    left.band([critical_value, T_LIMIT], 0, 0.6, RED, 0.12)
    left.histogram(t, bins=55)
    grid = np.linspace(-T_LIMIT, T_LIMIT, 111)
    left.theory(grid, t_density(grid, df), label="Student (left), 1 − (1 − α)ᵐ (right)")

    familywise_error_rates = 1 - (1 - alpha) ** PREDICTOR_COUNTS
    right.axes((0, MAX_PREDICTOR_COUNT + 1), (0, 1.02), "predictors tried, m", "share of studies", "A false discovery")
    right.line(PREDICTOR_COUNTS, rates, BLUE, label=f"{STUDY_COUNT:,} studies")
    right.theory(PREDICTOR_COUNTS, familywise_error_rates)
    right.hline(alpha, GREY, linestyle=":", linewidth=2, label="level α")
    right.points(m, rates[m - 1], RED, 8, marker="D")

    frame.say(
        "No predictor matters, yet {rate:.1%} of the studies report one, with |t| > {cut:.2f}.",
        rate=rates[m - 1],
        cut=critical_value,
    )
    frame.say(
        {
            "naive": "Theory, if the tests are independent: 1 − (1 − α)ᵐ = {theory:.1%}.",
            "bonferroni": "Theory, whatever the dependence: at most α = {theory:.1%}.",
            "split": "Theory, whatever the search: exactly α = {theory:.1%}.",
        }[procedure],
        theory=familywise_error_rates[m - 1] if procedure == "naive" else alpha,
    )
    frame.say(
        "The winner's usual 95% interval covers the true slope, 0, in {covered:.0%} of the studies.",
        covered=np.mean(np.abs(t) <= compute_critical_value(0.95, df)),
    )

"""Support recovery with p > n, and its failure under multicollinearity or insufficient sparsity."""

import math
from typing import NamedTuple

import numpy as np

from coursekit.arrays import Array
from coursekit.plots.style import BLUE, GREY, INK, ORANGE, RED
from coursekit.simulate.noise import make_generator
from coursekit.solvers.l1 import L1_SOLVERS
from coursekit.widgets.controls import Choice, DiscreteSlider
from coursekit.widgets.definition import widget
from coursekit.widgets.demos._grid import locate_on_grid
from coursekit.widgets.frame import Frame

PENALTIES = (
    0.03,
    0.04,
    0.05,
    0.06,
    0.08,
    0.1,
    0.12,
    0.15,
    0.2,
    0.25,
    0.3,
    0.35,
    0.4,
    0.5,
    0.6,
    0.7,
    0.8,
    1.0,
    1.2,
    1.5,
)
SAMPLE_SIZES, PREDICTOR_COUNTS = (30, 50, 75, 100, 150, 200), (60, 100, 200, 300, 500)
FAILURE_PROBABILITY = 0.05


class Sample(NamedTuple):
    X: Array
    beta: Array
    noise: Array


def simulate_sample(seed: int, n: int, p: int, s: int, correlation: float) -> Sample:
    """Simulate standardised predictors and noise with σ = 1.

    The first `s` coefficients are ±1 and the others 0. For j < s, predictors j and s + j have the given `correlation`.
    """
    draws = make_generator(seed, 12).standard_normal((SAMPLE_SIZES[-1], 1 + PREDICTOR_COUNTS[-1]))
    noise, X = draws[:n, 0], draws[:n, 1 : p + 1].copy()
    X[:, s : 2 * s] = correlation * X[:, :s] + math.sqrt(1 - correlation**2) * X[:, s : 2 * s]
    beta = np.zeros(p)
    beta[:s] = (-1.0) ** np.arange(s)
    return Sample((X - X.mean(axis=0)) / X.std(axis=0), beta, noise - noise.mean())


def _compute_path(
    seed: int, n: int, p: int, s: int, correlation: float, method: str, penalties: tuple[float, ...]
) -> tuple[Sample, Array]:
    X, beta, noise = simulated = simulate_sample(seed, n, p, s, correlation)
    return simulated, L1_SOLVERS[method](X, X @ beta + noise, np.array(penalties))


def _make_path_polyline(penalties: tuple[float, ...], path: Array) -> tuple[Array, Array]:
    """Join the coefficient paths into one NaN-separated polyline. Omit segments at 0, which slow the rendering."""
    is_nonzero = np.pad(path != 0, ((1, 1), (0, 0)))
    coefficients = np.where(is_nonzero[:-2] | is_nonzero[1:-1] | is_nonzero[2:], path, np.nan)[:, path.any(axis=0)]
    coefficients = np.pad(coefficients, ((0, 1), (0, 0)), constant_values=np.nan)
    return np.tile([*penalties, np.nan], coefficients.shape[1]), coefficients.T.ravel()


@widget(
    place=(12, 2),
    title="Sparse recovery",
    controls={
        "penalty": DiscreteSlider("Penalty λ", PENALTIES, 0.35),
        "n": DiscreteSlider("Rows n", SAMPLE_SIZES, 100, slow=True),
        "p": DiscreteSlider("Columns p", PREDICTOR_COUNTS, 200, slow=True),
        "s": DiscreteSlider("True columns s", (1, 2, 3, 5, 8, 12, 20, 30), 5, slow=True),
        "correlation": DiscreteSlider("Twin correlation", (0.0, 0.5, 0.8, 0.9, 0.99, 0.999), 0.0, slow=True),
        "method": Choice("Method", {"lasso": "Lasso", "dantzig": "Dantzig selector"}, "lasso"),
    },
    scenes={
        "Five among 200": {},
        "Below the noise": {"penalty": 0.05},
        "Near-duplicates": {"correlation": 0.999},
        "Not sparse enough": {"s": 30},
    },
)
def sparse_recovery(frame: Frame, penalty: float, n: int, p: int, s: int, correlation: float, method: str) -> None:
    """Left: every coefficient against the penalty; the true columns leave zero long before the others. Right: the
    estimate at the chosen penalty against the truth, for the true columns, their twins and all the rest."""
    penalties, penalty_index = locate_on_grid(PENALTIES, penalty)
    (X, beta, noise), path = frame.compute_cached(
        _compute_path, frame.seed, n, p, s, correlation, method, penalties, slow=True
    )
    b, d = path[penalty_index], path[penalty_index] - beta
    bound = math.sqrt(2 * math.log(2 * p / FAILURE_PROBABILITY) / n)
    y_limit = math.ceil(2 * max(1.2, 1.05 * np.abs(path).max())) / 2

    left, right = frame.panels(1, 1)
    ticks = (0.03, 0.1, 0.3, 1)
    left.axes((0.028, 1.6), (-y_limit, y_limit), "penalty λ", "coefficient", "The path", xlog=True, xticks=ticks)
    tick_labels = {0.5: f"{s} true", 1.5: f"{s} twin" + "s" * (s > 1), 3: f"{p - 2 * s} others"}
    right.axes((0, 4), (-y_limit, y_limit), "columns", "coefficient", "The estimate at λ", xticks=tick_labels)
    x_positions = np.concatenate(
        [np.linspace(low, high, count + 2)[1:-1] for low, high, count in ((0, 1, s), (1, 2, s), (2, 4, p - 2 * s))]
    )
    left.hline(0)
    right.segments([0, 1, 2], [0, -y_limit, -y_limit], [4, 1, 2], [0, y_limit, y_limit], GREY, linewidth=0.6)
    right.points(x_positions[:s], beta[:s], INK, 7, markerfacecolor="none", label="truth")
    for group, color, marker, linestyle, linewidth, label in (
        (slice(2 * s, p), GREY, "x", "-", 0.7, "other"),
        (slice(s, 2 * s), ORANGE, "^", "-.", 1.6, "twin"),
        (slice(0, s), BLUE, "o", "-", 1.8 if s < 12 else 1, "true column"),
    ):
        left.line(*_make_path_polyline(penalties, path[:, group]), color, linestyle=linestyle, linewidth=linewidth)
        is_selected = b[group] != 0
        right.segments(
            x_positions[group][is_selected], 0, x_positions[group][is_selected], b[group][is_selected], color
        )
        right.points(
            x_positions[group][is_selected],
            b[group][is_selected],
            color,
            5 + (marker == "^"),
            marker=marker,
            label=label,
        )
    left.theory([bound, bound], [-y_limit, y_limit], label="95% bound on m")
    left.vline(penalty, RED, linewidth=2, label="your λ")

    frame.say(
        "Selected: {found} of the {s} true columns, {twins} of their twins and {others} of the others.",
        found=np.count_nonzero(b[:s]),
        s=s,
        twins=np.count_nonzero(b[s : 2 * s]),
        others=np.count_nonzero(b[2 * s :]),
    )
    frame.say(
        "Errors: ‖Xd‖²/n = {fit_error:.2f} and ‖d‖₁ = {l1_error:.2f}. Noise level m = {m:.2f} (95% bound {bound:.2f}).",
        fit_error=np.mean((X @ d) ** 2),
        l1_error=np.abs(d).sum(),
        m=np.abs(noise @ X).max() / n,
        bound=bound,
    )
    cone_bound_text = "3 if λ ≥ 2m" if method == "lasso" else "1 if λ ≥ m"
    frame.say(
        "The ℓ¹ error off the support is {cone:.2f} times that on it (theory: at most " + cone_bound_text + ").",
        cone=np.abs(d[s:]).sum() / np.abs(d[:s]).sum(),
    )

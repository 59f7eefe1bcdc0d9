"""Sparse regression on X, regression on the components, and the augmented model, on one sample of model (8)."""

import math
from typing import NamedTuple

import numpy as np

from coursekit.arrays import Array
from coursekit.models.pcr import pcr
from coursekit.models.sparse import penalty_path
from coursekit.plots.panel import round_axis_limit
from coursekit.plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED
from coursekit.simulate.factor_model import FactorModel
from coursekit.widgets.controls import Choice, DiscreteSlider, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.demos._grid import locate_on_grid
from coursekit.widgets.frame import Frame

PENALTIES = (0.015, 0.02, 0.025, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
ALPHA, BETA = np.array([1.5, -1.0]), np.array([1, -1, 0.5, 0.5])
METHOD_LABELS = {"lasso": "Lasso", "free": "Lasso, α* free", "dantzig": "Dantzig selector"}


class PathResult(NamedTuple):
    """For each penalty, a row of sparse coefficients and the exact risk of the whole fit."""

    beta: Array
    risk: Array


def _compare_methods(
    seed: int, size: float, n: int, p: int, k: int, method: str, penalties: tuple[float, ...]
) -> tuple[PathResult, PathResult, float]:
    model = FactorModel(n, p, 2, seed, alpha=size * ALPHA, beta=BETA)
    X, y = model.sample()

    def fit_path(factor_count: int) -> PathResult:
        path = penalty_path(
            X, y, penalties, "dantzig" if method == "dantzig" else "lasso", factor_count, method != "free"
        )
        return PathResult(path.beta.to_numpy(), model.risk(path.coef))

    return fit_path(0), fit_path(k), float(model.risk(pcr(X, y, k).coef))


@widget(
    place=(14, 2),
    title="The race of three methods",
    controls={
        "penalty": DiscreteSlider("Penalty λ", PENALTIES, 0.1),
        "size": DiscreteSlider("Size of α", (0.0, 0.25, 0.5, 1.0, 2.0, 3.0), 1.0, slow=True),
        "n": DiscreteSlider("Rows n", (50, 100, 150, 250), 100, slow=True),
        "p": DiscreteSlider("Columns p", (50, 100, 200, 500), 500, slow=True),
        "k": Slider("Assumed k", 1, 10, 2, slow=True),
        "method": Choice("Method", METHOD_LABELS, "lasso"),
    },
    scenes={
        "The factors act on Y": {},
        "They act strongly": {"size": 3.0},
        "They do not act": {"size": 0.0},
        "A factor is missed": {"size": 3.0, "k": 1},
    },
)
def augmented_race(frame: Frame, penalty: float, size: float, n: int, p: int, k: int, method: str) -> None:
    """Left and middle: the sparse coefficients of the plain fit and of the augmented one, against β*. Right: the exact
    prediction risk of each at every penalty, and that of regression on the k components alone."""
    penalties, penalty_index = locate_on_grid(PENALTIES, penalty)
    plain, augmented, pcr_risk = frame.compute_cached(
        _compare_methods, frame.seed, size, n, p, k, method, penalties, slow=True
    )
    s = len(BETA)
    y_limit = math.ceil(4 * 1.05 * max(1, np.abs(plain.beta).max(), np.abs(augmented.beta).max())) / 4
    risks = np.concatenate([plain.risk, augmented.risk, [pcr_risk]])
    min_risk, max_risk = 1 / round_axis_limit(1.1 / risks.min()), round_axis_limit(1.1 * risks.max())
    ticks = [tick for tick in (0.01, 0.03, 0.1, 0.3, 1, 3, 10) if min_risk <= tick <= max_risk]
    x_positions = np.append(np.linspace(0.15, 0.85, s), np.linspace(1.1, 2.9, p - s))

    left, middle, right = frame.panels(1, 1, 1.1)
    right.axes(
        (0.0135, 0.55),
        (min_risk, max_risk),
        "penalty λ",
        "",
        "Prediction risk",
        xlog=True,
        ylog=True,
        xticks=(0.03, 0.1, 0.3),
        yticks=ticks,
    )
    right.vline(penalty, RED, label="your λ")
    right.hline(pcr_risk, GREEN, linestyle=":", linewidth=2.5, label="components alone")
    for panel, name, result, color, marker, linestyle in (
        (left, "plain", plain, ORANGE, "^", "-."),
        (middle, "augmented", augmented, BLUE, "o", "-"),
    ):
        b, title = result.beta[penalty_index], name.capitalize()
        tick_labels = {0.5: f"{s} true", 2: f"{p - s} others"}
        panel.axes(
            (0, 3), (-y_limit, y_limit), "columns", "coefficient" if panel is left else "", title, xticks=tick_labels
        )
        panel.segments([0, 1], [0, -y_limit], [3, 1], [0, y_limit], GREY, linewidth=0.6)
        panel.points(x_positions[:s], BETA, INK, 8, markerfacecolor="none", label="true β*" if panel is left else None)
        panel.segments(x_positions[b != 0], 0, x_positions[b != 0], b[b != 0], color)
        panel.points(x_positions[b != 0], b[b != 0], color, 5, marker=marker)
        right.line(penalties, result.risk, color, linestyle=linestyle, label=name)
        right.points(penalty, result.risk[penalty_index], color, 8, marker=marker)
        numbers = {
            "found": np.count_nonzero(b[:s]),
            "false": np.count_nonzero(b[s:]),
            "error": np.abs(b[:s] - BETA).sum() + np.abs(b[s:]).sum(),
            "risk": result.risk[penalty_index],
        }
        template = "{@found} of 4 true columns, {@false} false ones; ℓ¹ error on β* {@error:.2f}; risk {@risk:.3f}."
        frame.say(
            f"{title}: {template.replace('@', f'{name}_')}",
            **{f"{name}_{key}": number for key, number in numbers.items()},
        )
    frame.say(
        "Least risk on the path: plain {plain_best:.3f}, augmented {augmented_best:.3f}. "
        "Components alone: {components:.3f}.",
        plain_best=plain.risk.min(),
        augmented_best=augmented.risk.min(),
        components=pcr_risk,
    )

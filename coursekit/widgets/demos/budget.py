"""Predicted sales of three models for each allocation of a budget to TV and Radio, with extrapolation marked."""

import math
from typing import NamedTuple

import numpy as np

from coursekit.arrays import Array
from coursekit.io.datasets import load
from coursekit.models.linear import LinearFit, ols
from coursekit.plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED
from coursekit.widgets.controls import Choice, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

FORMULAS = {"additive": "TV + Radio", "interaction": "TV * Radio", "log": "TV * Radio + log(TV)"}
TV_PERCENTAGES = np.arange(1, 101)  # not 0, where log TV is undefined


class AllocationPredictions(NamedTuple):
    """Columns fit, lower and upper of both intervals at each share, and the best allocation within the data's range."""

    mean_interval: Array
    prediction_interval: Array
    best_tv: float
    best_sales: float


def fit_sales_models() -> tuple[Array, Array, dict[str, LinearFit]]:
    data = load("advertising")
    fits = {name: ols(f"Sales ~ {terms}", data) for name, terms in FORMULAS.items()}
    return data["TV"].to_numpy(), data["Radio"].to_numpy(), fits


def compute_tv_range(total: float, tv: Array, radio: Array) -> tuple[float, float]:
    """Return the minimum and maximum TV budgets that keep both media within the range of the data."""
    return max(tv.min(), total - radio.max()), min(tv.max(), total - radio.min())


def predict_allocations(fit: LinearFit, total: float, min_tv: float, max_tv: float) -> AllocationPredictions:
    tv, feasible_tv = total * TV_PERCENTAGES / 100, np.linspace(min_tv, max_tv, 2001)
    rows = {"TV": tv, "Radio": total - tv}
    sales = fit.predict({"TV": feasible_tv, "Radio": total - feasible_tv}).to_numpy()
    mean_interval, prediction_interval = fit.mean_interval(rows).to_numpy(), fit.prediction_interval(rows).to_numpy()
    return AllocationPredictions(mean_interval, prediction_interval, feasible_tv[sales.argmax()], sales.max())


@widget(
    place=(8, 3),
    title="Split a budget",
    controls={
        "share": Slider("TV's share (%)", 1, 100, 50),
        "total": Slider("Total budget", 20, 300, 50, 10),
        "model": Choice("Model", FORMULAS, "additive"),
    },
    scenes={
        "Additive": {},
        "With the product": {"model": "interaction"},
        "With log TV too": {"model": "log"},
        "Beyond the data": {"model": "log", "total": 200, "share": 44},
    },
    random=False,
)
def budget(frame: Frame, share: int, total: int, model: str) -> None:
    """Left: the TV and Radio budgets of the 200 markets in their box, and the line of all splits of the total.
    Right: expected sales along that line, with both 95% bands; splits that leave the box are hatched."""
    tv, radio, fits = frame.compute_cached(fit_sales_models)
    min_tv, max_tv = compute_tv_range(total, tv, radio)
    predictions_by_model = {
        name: frame.compute_cached(predict_allocations, fit, total, min_tv, max_tv) for name, fit in fits.items()
    }
    predictions, tv_budget = predictions_by_model[model], total * share / 100
    sales, lower, upper = predictions.mean_interval[share - 1]
    _, new_lower, new_upper = predictions.prediction_interval[share - 1]
    is_in_range = bool(min_tv <= tv_budget <= max_tv)
    marker = "o" if is_in_range else "X"

    left, right = frame.panels(1, 1.3)
    left.axes((-5, 305), (-2, max(60, 1.04 * total)), "TV", "Radio", "Budgets (thousand dollars)")
    left.polygon(np.repeat([tv.min(), tv.max()], 2), [radio.min(), radio.max(), radio.max(), radio.min()], BLUE, 0.08)
    left.points(tv, radio, BLUE, 3.5, alpha=0.6)
    left.line([0, total], [total, 0], RED)
    left.points(tv_budget, total - tv_budget, INK, 10, marker=marker)

    # The three models share one axis limit.
    y_limit = 2 * math.ceil(max(other.prediction_interval.max() for other in predictions_by_model.values()) / 2)
    right.axes((0, 101), (0, y_limit), "TV's share of the total (%)", "Sales (thousand units)", "Expected sales")
    hatch_style = {"hatch": "//", "edgecolor": GREY, "linewidth": 0}
    right.band([0, 100 * min_tv / total], 0, y_limit, "none", 0.5, label="outside the data", **hatch_style)
    right.band([100 * max_tv / total, 100], 0, y_limit, "none", 0.5, **hatch_style)
    right.band(
        TV_PERCENTAGES,
        predictions.prediction_interval[:, 1],
        predictions.prediction_interval[:, 2],
        ORANGE,
        0.25,
        label="one market",
    )
    right.band(
        TV_PERCENTAGES, predictions.mean_interval[:, 1], predictions.mean_interval[:, 2], RED, 0.35, label="the mean"
    )
    right.line(TV_PERCENTAGES, predictions.mean_interval[:, 0], RED, linewidth=1.2)
    right.points(
        100 * predictions.best_tv / total, predictions.best_sales, GREEN, 16, marker="*", label="best in range"
    )
    right.points(share, sales, INK, 9, marker=marker, allow_outside=True)

    frame.say(
        "TV {tv:.1f} and Radio {radio:.1f}: {where} the range of the data.",
        tv=tv_budget,
        radio=total - tv_budget,
        where="within" if is_in_range else "OUTSIDE",
    )
    frame.say(
        "If the model holds: mean sales {sales:.1f} [{lower:.1f}, {upper:.1f}], "
        "one market [{new_lower:.1f}, {new_upper:.1f}].",
        sales=sales,
        lower=lower,
        upper=upper,
        new_lower=new_lower,
        new_upper=new_upper,
    )
    frame.say(
        "Best within the range: TV {best_tv:.1f} and Radio {best_radio:.1f}, for mean sales of {best_sales:.1f}.",
        best_tv=predictions.best_tv,
        best_radio=total - predictions.best_tv,
        best_sales=predictions.best_sales,
    )

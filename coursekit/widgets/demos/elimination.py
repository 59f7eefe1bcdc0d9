"""Backward and forward stepwise selection, compared with best-subset selection."""

from typing import NamedTuple

import numpy as np
lazy import pandas as pd

from coursekit.arrays import Array
from coursekit.io.datasets import load
from coursekit.models.least_squares import Criterion
from coursekit.models.selection import backward, best_subset, forward
from coursekit.plots.style import BLUE, INK, RED, SKY
from coursekit.simulate.noise import make_generator
from coursekit.widgets.controls import Choice, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

CANDIDATE_COUNT, DECOY_ROW_COUNT = 10, 100
MODEL_SIZES = np.arange(1, CANDIDATE_COUNT + 2)
SIZE_TICKS = (1, 3, 5, 7, 9, 11)
GAP_TICKS = {float(np.log1p(gap)): str(gap) for gap in (0, 2, 10, 30, 100, 500)}


class ModelPath(NamedTuple):
    """One model of each size, in increasing size, and the index of the selected model."""

    inclusion_mask: Array  # a row for each model, a column for each variable
    rss: Array
    score: Array
    selected_index: int


def make_dataset(data: str, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Return CANDIDATE_COUNT predictors and the response of the data set named `data`."""
    rng = make_generator(seed, 6)
    if data in ("diabetes", "half"):
        patients = load("diabetes")
        if data == "half":
            patients = patients.sample(frac=0.5, random_state=rng)
        return patients.drop(columns="progression"), patients["progression"]
    if data == "advertising":
        ads = load("advertising")
        X, y = ads[["TV", "Radio", "Newspaper"]], ads["Sales"]
    else:
        a, b, proxy_noise, xi = rng.standard_normal((4, DECOY_ROW_COUNT))
        X, y = pd.DataFrame({"decoy": a + b + 0.6 * proxy_noise, "a": a, "b": b}), pd.Series(a + b + 0.6 * xi, name="Y")
    return X.assign(**{f"noise{j}": rng.standard_normal(len(y)) for j in range(1, CANDIDATE_COUNT - 2)}), y


def _compute_model_paths(
    data: str, direction: str, criterion: Criterion, seed: int
) -> tuple[list[str], ModelPath, ModelPath]:
    X, y = make_dataset(data, seed)
    names, model_paths = list(X.columns), []
    for method in (backward if direction == "backward" else forward, best_subset):
        selection = method(X, y, criterion)
        path = selection.full_path.sort_values("k")
        inclusion_mask = np.array([[name in terms for name in names] for terms in path["terms"]])
        model_paths.append(
            ModelPath(inclusion_mask, path["rss"].to_numpy(), path[criterion].to_numpy(), len(selection.selected))
        )
    return names, model_paths[0], model_paths[1]


@widget(
    place=(6, 1),
    title="Greedy search and the best subset",
    controls={
        "step": Slider("Step", 0, CANDIDATE_COUNT, 5),
        "direction": Choice("Direction", {"backward": "Backward", "forward": "Forward"}, "backward"),
        "criterion": Choice("Criterion", {"aic": "AIC", "bic": "BIC"}, "bic"),
        "data": Choice(
            "Data",
            {
                "diabetes": "Diabetes",
                "half": "Diabetes, random half",
                "advertising": "Advertising + noise",
                "decoy": "Simulated decoy",
            },
            "diabetes",
        ),
    },
    scenes={
        "A near miss": {},
        "A decoy": {"data": "decoy", "direction": "forward", "step": 3},
        "Noise columns": {"data": "advertising", "criterion": "aic", "step": 10},
        "Half the patients": {"data": "half", "step": 10},
    },
)
def elimination(frame: Frame, step: int, direction: str, criterion: Criterion, data: str) -> None:
    """Left: the variables in the search's model of each size (squares) and in the best subset of that size (dots).
    Middle and right: the RSS and the criterion along the search, against those of the best subsets."""
    names, path, best = frame.compute_cached(_compute_model_paths, data, direction, criterion, frame.seed)
    order = MODEL_SIZES[::-1] - 1 if direction == "backward" else MODEL_SIZES - 1
    visited_indices, current_index, label = order[: step + 1], order[step], criterion.upper()

    left, middle, right = frame.panels(1.15, 1, 1)
    x_limits, x_label = (0.4, CANDIDATE_COUNT + 1.6), "columns s"
    variable_labels = {j: name.replace("Newspaper", "Newsp.") for j, name in enumerate(names)}
    left.axes(
        x_limits, (CANDIDATE_COUNT - 0.4, -0.6), x_label, "", "Who is in", xticks=SIZE_TICKS, yticks=variable_labels
    )
    left.band([current_index + 0.5, current_index + 1.5], -0.6, CANDIDATE_COUNT - 0.4, RED, 0.2)
    size_indices, variable_indices = np.nonzero(path.inclusion_mask[visited_indices])
    left.points(
        MODEL_SIZES[visited_indices][size_indices], variable_indices, SKY, 11, marker="s", label="in the search's model"
    )
    size_indices, variable_indices = np.nonzero(best.inclusion_mask)
    left.points(MODEL_SIZES[size_indices], variable_indices, INK, 3.5, label="in the best subset")

    middle.axes(x_limits, (0, 1.05), x_label, "RSS/TSS", "Fit", xticks=SIZE_TICKS)
    title = f"{label} above its least"
    right.axes(x_limits, (-0.3, np.log1p(700)), x_label, "", title, xticks=SIZE_TICKS, yticks=GAP_TICKS)
    min_score = best.score.min()
    gap, best_gap = np.maximum(path.score - min_score, 0), best.score - min_score
    for panel, search_values, best_values in (
        (middle, path.rss / best.rss[0], best.rss / best.rss[0]),
        (right, np.log1p(gap), np.log1p(best_gap)),
    ):
        panel.line(
            MODEL_SIZES[visited_indices],
            search_values[visited_indices],
            BLUE,
            marker="o",
            **{"label": "search"} if panel is right else {},
        )
        panel.theory(MODEL_SIZES, best_values, **{"label": "best of each size"} if panel is right else {})
        panel.points(MODEL_SIZES[current_index], search_values[current_index], RED, 8, marker="D")

    def format_variables(inclusion_mask: Array) -> str:
        return (
            ", ".join(name for name, is_included in zip(names, inclusion_mask, strict=True) if is_included)
            or "the intercept alone"
        )

    action = "Start from" if step == 0 else "Drop" if direction == "backward" else "Add"
    if step:
        changed_variables = format_variables(path.inclusion_mask[current_index] != path.inclusion_mask[order[step - 1]])
    else:
        changed_variables = "the intercept" if current_index == 0 else "all ten"
    frame.say(
        f"{action} {{moved}}: RSS is {{excess:.1%}} above the best of its size, "
        f"and {label} {{gap:.1f}} above its least.",
        moved=changed_variables,
        excess=path.rss[current_index] / best.rss[current_index] - 1,
        gap=gap[current_index],
    )
    frame.say(
        label + " stops the search at step {stop}, with {selected}.",
        stop=order.tolist().index(path.selected_index),
        selected=format_variables(path.inclusion_mask[path.selected_index]),
    )
    frame.say(
        "Of all 1,024 subsets, " + label + " prefers {best}.",
        best=format_variables(best.inclusion_mask[best.selected_index]),
    )

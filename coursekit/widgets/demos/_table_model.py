"""The model that `explore` fits to a table, and the choice of a first model that fits without an error."""

import itertools
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import pandas as pd

from coursekit.design.categories import is_row_counter
from coursekit.models.linear import LinearFit, ols
from coursekit.models.logistic import LogisticFit, logistic

MODELS: dict[str, tuple[str, Any, dict[str, str]]] = {
    "linear": ("Linear", ols, {}),
    "HC3": ("Linear, HC3 errors", ols, {"covariance": "HC3"}),
    "logistic": ("Logistic", logistic, {}),
    "probit": ("Probit", logistic, {"link": "probit"}),
}
DEFAULT_PREDICTOR_COUNT = 3
MAX_TRIED_RESPONSE_COUNT, MAX_TRIED_PREDICTOR_COUNT = 5, 20


def get_fit_options(model: str, missing: str) -> dict[str, str]:
    return MODELS[model][2] | ({"missing": "drop"} if missing == "drop" else {})


def fit_columns(
    data: pd.DataFrame, response: Hashable, predictors: Sequence[Hashable], model: str, missing: str
) -> LinearFit | LogisticFit:
    # The columns are passed as data, never through a formula, so a name is never evaluated.
    return MODELS[model][1](data[list(predictors)], data[response], **get_fit_options(model, missing))


def choose_settings(data: pd.DataFrame, given: Mapping[str, Any]) -> dict[str, Any]:
    """Complete the `given` response, predictors, model and missing-value policy so that the fit succeeds, if any does.

    The response is the last numeric column that works, and the predictors are the first three that work with it.
    """

    def rank_column(name: Hashable) -> int:
        """Measurements come first, then labels, then row counters."""
        return 1 if data[name].dtype.kind not in "fiub" else 2 * is_row_counter(data[name].dropna().to_numpy(float))

    ranks: dict[Hashable, int] = {name: rank_column(name) for name in data.columns.tolist()}
    columns = sorted(ranks, key=ranks.__getitem__)
    responses = sorted(
        (name for name in reversed(ranks) if name not in given.get("predictors", ())), key=ranks.__getitem__
    )
    responses = [given["response"]] if "response" in given else responses[:MAX_TRIED_RESPONSE_COUNT] or columns[-1:]
    attempts = []
    for response, missing in itertools.product(
        responses, [given["missing"]] if "missing" in given else ["raise", "drop"]
    ):
        others = [name for name in columns if name != response][:MAX_TRIED_PREDICTOR_COUNT]
        default_model = "logistic" if data[response].nunique() == 2 else "linear"
        settings = {"response": response, "model": default_model, "missing": missing, "predictors": tuple(others[:1])}
        attempts.append(settings | dict(given))
        predictors = given.get("predictors") or _choose_predictors(data, others, ranks, attempts[-1])
        if predictors and _can_fit(data, attempts[-1] | {"predictors": predictors}):
            return attempts[-1] | {"predictors": tuple(predictors)} | dict(given)
    return attempts[0]


def _choose_predictors(
    data: pd.DataFrame, candidates: Sequence[Hashable], ranks: Mapping[Hashable, int], settings: dict[str, Any]
) -> list[Hashable]:
    predictors: list[Hashable] = []
    for name in candidates:
        if len(predictors) == DEFAULT_PREDICTOR_COUNT or (predictors and ranks[name] > ranks[predictors[0]]):
            break
        if _can_fit(data, settings | {"predictors": [*predictors, name]}):
            predictors.append(name)
    return predictors


def _can_fit(data: pd.DataFrame, settings: Mapping[str, Any]) -> bool:
    try:
        fit_columns(data, *(settings[name] for name in ("response", "predictors", "model", "missing")))
    except ValueError:
        return False
    return data[settings["response"]].nunique() > 1

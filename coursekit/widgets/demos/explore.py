"""Fit your own table through menus: choose the response, the predictors and the model."""

import sys
from collections.abc import Hashable, Sequence
from html import escape
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd

from coursekit.arrays import Array, NamedColumns
from coursekit.design.frames import convert_to_frame
from coursekit.errors import MissingValuesError
from coursekit.io.datasets import load
from coursekit.models.linear import LinearFit
from coursekit.plots import diagnostic_data
from coursekit.plots.panel import Panel
from coursekit.plots.style import RED
from coursekit.widgets.controls import Choice, MultiSelect
from coursekit.widgets.definition import WidgetFunction
from coursekit.widgets.demos._table_model import MODELS, choose_settings, fit_columns, get_fit_options
from coursekit.widgets.frame import Frame, InvalidSettingsError
from coursekit.widgets.specification import Settings
from coursekit.widgets.view import Demo

LINEAR_PLOTS = {
    "shape": ("Residuals and Q–Q", diagnostic_data.build_residual_plot, diagnostic_data.build_qq_plot),
    "spread": ("Spread and leverage", diagnostic_data.build_scale_plot, diagnostic_data.build_leverage_plot),
}
SCENES = ("First predictor alone", "Several predictors")
DEFAULT_SOURCE = "ck.load('advertising')"
PLACEHOLDER = "<your table>"  # a syntax error, so that pasted code cannot fit some other table


class TableExplorer(WidgetFunction):
    """A widget whose controls depend on its table. `source` is the code that evaluates to that table."""

    def __init__(self, data: pd.DataFrame, source: str) -> None:
        def explore(frame: Frame, **settings: Any) -> None:
            """Two diagnostic plots of the chosen fit, such as its residuals against its fitted values and a Q–Q plot.
            The table of coefficients and the line of code that gives them follow."""
            _draw_fit(frame, data, source, **settings)

        columns = dict(zip(data.columns.tolist(), convert_to_frame(data, "data").columns, strict=True))
        if len(columns) < 2:
            raise ValueError(f"data must have two columns or more; it has {len(columns)}. Check sep= in read_table.")
        self.data, self.source, defaults = data, source, choose_settings(data, {})
        controls = {
            "response": Choice("Response", columns, defaults["response"]),
            "model": Choice("Model", {name: entry[0] for name, entry in MODELS.items()}, defaults["model"]),
            "predictors": MultiSelect("Predictors", columns, defaults["predictors"]),
            "plots": Choice("Linear plots", {name: entry[0] for name, entry in LINEAR_PLOTS.items()}, "shape"),
            "missing": Choice("Missing values", {"raise": "Tell me", "drop": "Drop those rows"}, defaults["missing"]),
        }
        scenes: dict[str, Settings] = dict(zip(SCENES, ({"predictors": defaults["predictors"][:1]}, {}), strict=True))
        super().__init__(explore, (15, 1), "Explore a table", controls, scenes, random=False)

    def __call__(self, data: NamedColumns | None = None, *, seed: int = 0, **settings: object) -> Demo:  # type: ignore[override]
        explorer = self
        if data is not None:
            source = _find_variable_name(data, sys._getframe(1))  # noqa: SLF001
            source = source if isinstance(data, pd.DataFrame) else f"pd.DataFrame({source})"
            explorer = TableExplorer(
                data.copy() if isinstance(data, pd.DataFrame) else convert_to_frame(data, "data"), source
            )
        if isinstance(settings.get("predictors"), str):
            settings["predictors"] = [settings["predictors"]]
        explorer.resolve_settings(settings)
        return Demo(explorer, choose_settings(explorer.data, settings) if settings else {}, seed)

    def resolve_scene(self, name: str, current: Any) -> dict[str, object]:
        """A scene changes only the predictors."""
        kept = {key: value for key, value in current.items() if key != "predictors"}
        chosen = tuple(predictor for predictor in current["predictors"] if predictor != current["response"])
        if name == SCENES[0] and chosen:
            return kept | {"predictors": chosen[:1]}
        predictors = chosen if len(chosen) > 1 else choose_settings(self.data, kept)["predictors"]
        return kept | {"predictors": predictors[:1] if name == SCENES[0] else predictors}

    def format_arguments(self, settings: Settings) -> list[str]:
        # The default of one control depends on the others, so after any change they are all written out.
        keywords = (
            [f"{name}={value!r}" for name, value in settings.items()] if super().format_arguments(settings) else []
        )
        return [self.source] * (self.source != DEFAULT_SOURCE) + keywords


def _find_variable_name(data: object, caller: FrameType) -> str:
    """Return the caller's name for `data`, unless that name means something else in a new cell."""
    for name, value in (*caller.f_locals.items(), *caller.f_globals.items()):
        if value is data and name.isidentifier() and name[0] != "_" and caller.f_globals.get(name, data) is data:
            return name
    return PLACEHOLDER


def _draw_fit(
    frame: Frame,
    data: pd.DataFrame,
    source: str,
    response: Hashable,
    predictors: Sequence[Hashable],
    model: str,
    plots: str,
    missing: str,
) -> None:
    predictors = [name for name in predictors if name != response]
    if not predictors:
        raise InvalidSettingsError("Choose a predictor other than the response. Hold Ctrl (⌘ on a Mac) for several.")
    try:
        fit = fit_columns(data, response, predictors, model, missing)
    except MissingValuesError as error:
        raise InvalidSettingsError(f'{error.problem} Fill them in, or choose "Drop those rows".') from error
    except ValueError as error:
        raise InvalidSettingsError(str(error)) from error
    if isinstance(fit, LinearFit):
        diagnostics, statistics = [build(fit) for build in LINEAR_PLOTS[plots][1:]], {"r2": fit.r2, "sigma": fit.sigma}
    else:
        diagnostics = [diagnostic_data.build_outcome_plot(fit), diagnostic_data.build_calibration_plot(fit)]
        statistics = {"deviance": fit.deviance}
    for panel, diagnostic in zip(frame.panels(1, 1), diagnostics, strict=True):
        _draw_diagnostic(panel, diagnostic)
    keywords = "".join(f", {name}={value!r}" for name, value in get_fit_options(model, missing).items())
    code = f"ck.{MODELS[model][1].__name__}({source}[{predictors!r}], {source}[{response!r}]{keywords})"
    report = fit.build_report()
    notes = "".join(f"<div>{escape(note)}</div>" for note in report.notes)
    table = report._replace(title="", notes=[]).to_html()
    frame.numbers, frame.lines = {"n": fit.n, "k": fit.k, "code": code, **statistics}, [code, " ".join(report.notes)]
    frame.html = [f'<div class="ck-beside">{table}<div><code>{escape(code)}</code>{notes}</div></div>']


def _draw_diagnostic(panel: Panel, diagnostic: diagnostic_data.Diagnostic) -> None:
    is_finite = np.isfinite(diagnostic.x) & np.isfinite(diagnostic.y)
    x, y = diagnostic.x[is_finite], diagnostic.y[is_finite]
    panel.axes(_compute_limits(x), _compute_limits(y), diagnostic.xlabel, diagnostic.ylabel, diagnostic.title)
    panel.points(x, y, size=5 if len(x) < 2000 else 2, alpha=0.55)
    panel.theory(*diagnostic.expected, label=diagnostic.expected_label)
    if len((trend := diagnostic.trend)[0]):
        panel.line(*trend, color=RED, label="local means")


def _compute_limits(values: Array) -> tuple[float, float]:
    low, high = (values.min(), values.max()) if len(values) else (0.0, 0.0)
    margin = max(0.07 * (high - low), 1e-3 * abs(high)) or 1.0
    return low - margin, high + margin


explore = TableExplorer(load("advertising"), DEFAULT_SOURCE)

"""Non-linear least squares: Yᵢ = r(θ, xᵢ) + ξᵢ."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

from coursekit._formatting import format_list
from coursekit._report import Report
from coursekit._validation import convert_numbers, validate_sample_size
from coursekit.arrays import Array, Data, MissingPolicy
from coursekit.design.builder import build_design
from coursekit.models.least_squares import LeastSquaresMixin
from coursekit.models.results import Fit
from coursekit.solvers.gauss_newton import compute_jacobian, solve_nonlinear

type Model = Callable[[Array, Any], ArrayLike]  # x is an array or a DataFrame, as the caller gave it


def nls(
    model: Model, x: Data, y: Data, start: ArrayLike | Mapping[str, float], *, missing: MissingPolicy = "raise"
) -> NonlinearFit:
    """Fit a non-linear model by least squares: a local minimum of Σ (Yᵢ − model(θ, xᵢ))².

    Parameters
    ----------
    model : callable
        `model(theta, x)` gets θ as an array and all the rows of `x`, and returns one value for each row.
    x : array, Series or DataFrame
        The predictors. They must be numeric or Boolean.
    y : array or Series
    start : list or dict
        The initial θ; a dict also names the coefficients. Another start may give another local minimum.
    missing : {"raise", "drop"}

    Returns
    -------
    NonlinearFit

    Examples
    --------
    >>> treated = ck.load("puromycin").query("state == 'treated'")
    >>> def rate(theta, x):
    ...     return theta[0] * x / (theta[1] + x)
    >>> ck.nls(rate, treated.conc, treated.rate, {"Vm": 200, "K": 0.05}).coef.round(3).to_dict()
    {'Vm': 212.684, 'K': 0.064}
    """
    if not callable(model):
        raise ValueError("The first argument is a function model(theta, x); then come x, y and start.")
    named = dict(start.items()) if isinstance(start, Mapping | pd.Series) else {}
    theta = np.atleast_1d(convert_numbers("start", list(named.values()) or start))
    if theta.ndim != 1 or not len(theta):
        raise ValueError(f"start must be a list or a dict with one number for each coefficient; got {start!r}.")
    names = tuple(map(str, named)) or tuple(f"theta[{j}]" for j in range(len(theta)))
    design = build_design("numeric", x, y, intercept=False, missing=missing)
    validate_sample_size(len(design.y), len(theta))
    columns = design.names if isinstance(x, pd.DataFrame | Mapping) else None
    evaluate = partial(_evaluate_model, model, columns, columns is None and np.asarray(x).ndim == 1)
    _validate_finite(evaluate(design.X, theta), f"at start={start!r}. Choose a start at which it is defined.")
    return NonlinearFit(design, *solve_nonlinear(partial(evaluate, design.X), design.y, theta, names), names, evaluate)


def _evaluate_model(model: Model, columns: tuple[str, ...] | None, is_vector: bool, X: Array, theta: Array) -> Array:
    # Copies, because the model may modify its arguments.
    x = pd.DataFrame(X, columns=list(columns), copy=True) if columns else (X[:, 0] if is_vector else X).copy()
    with np.errstate(all="ignore"):
        values = np.asarray(model(theta.copy(), x))
    if values.shape != (len(X),) or values.dtype.kind not in "fiub":
        returned = f"it returned shape {values.shape} of {values.dtype}"
        raise ValueError(f"model(theta, x) must return one real number for each of the {len(X)} rows; {returned}.")
    return values.astype(float)


def _validate_finite(values: Array, context: str) -> Array:
    if len(rows := np.flatnonzero(~np.isfinite(values))):
        raise ValueError(f"model returns NaN or an infinite value in position {format_list(rows, 5)}, {context}")
    return values


@dataclass(frozen=True, eq=False, repr=False)
class NonlinearFit(LeastSquaresMixin, Fit):
    """The result of `nls`. Near θ̂ the model is linear, with the Jacobian J in place of X: Cov θ̂ ≈ σ̃²(JᵀJ)⁻¹.

    Attributes
    ----------
    coef, se, pvalues, cov, n, k, df_resid, X, y, fitted, residuals, rss, sigma, loglik, aic, bic
        See `Fit`, `WaldMixin` and `LeastSquaresMixin`.
    jacobian : DataFrame
        J, the derivative of each fitted value with respect to each coefficient.

    Examples
    --------
    >>> fit = ck.nls(lambda theta, x: np.exp(theta[0] * x), [0, 1, 2], [1.1, 1.9, 4.1], [1])
    >>> fit.jacobian.shape
    (3, 1)
    """

    rss: float
    _R_inverse: Array
    _names: tuple[str, ...]
    _evaluate: Callable[[Array, Array], Array]

    @property
    def names(self) -> tuple[str, ...]:
        return self._names

    @property
    def jacobian(self) -> pd.DataFrame:
        return pd.DataFrame(self._compute_gradient(self.design.X), self.design.index, list(self.names))

    def _get_term_columns(self) -> dict[str, Sequence[int]]:
        return {}

    def _get_slope_indexes(self) -> list[int]:
        return [j for j, name in enumerate(self.names) if name != "Intercept"]

    def _compute_mean(self, rows: Array) -> Array:
        return _validate_finite(self._evaluate(rows, self._theta), "so those rows are outside its domain.")

    @np.errstate(all="ignore")
    def _compute_gradient(self, rows: Array) -> Array:
        return compute_jacobian(partial(self._evaluate, rows), self._theta)

    def build_report(self) -> Report:
        caveat = "Standard errors, tests and intervals come from the Jacobian, and are approximate."
        notes = [f"{self._format_sizes()}.", caveat, *self.design.list_notes(report_counters=False)]
        return Report(f"Non-linear least squares for {self.design.formula.response.name}", self.table(), notes)

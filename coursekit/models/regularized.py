"""The results of the estimators for p > n. They estimate and predict, and have no tests or intervals."""

from dataclasses import dataclass

import numpy as np
lazy import pandas as pd

from coursekit._formatting import format_count, format_number
from coursekit._report import Report
from coursekit.arrays import Array
from coursekit.design.design import Design
from coursekit.models.results import Fit, make_index
from coursekit.solvers.l1 import L1Method

METHOD_NAMES = {"lasso": "Lasso", "dantzig": "Dantzig selector"}


def get_predictors(design: Design) -> Array:
    """Return X without its intercept, or raise if it is too small for a regularised fit."""
    n, p = (X := design.get_predictors()).shape
    if not p or n < 3:
        raise ValueError(f"This fit needs at least one predictor and three rows; got {p} and {n}.")
    return X


def make_slope_index(design: Design) -> pd.Index:
    return make_index(design.names)[design.slope_indexes]


def make_factor_index(count: int) -> pd.Index:
    return pd.RangeIndex(1, count + 1, name="factor")


@dataclass(frozen=True, eq=False, repr=False)
class ComponentFit(Fit):
    """The result of `pcr`.

    Attributes
    ----------
    coef, n, k, X, y, fitted, residuals
        See `Fit`.
    factors : int
        The number of components.
    alpha : Series
        The coefficients of their scores ξ̂.
    cv : DataFrame or None
        The cross-validated `error` and its `se` for each number of components.

    Examples
    --------
    >>> ck.pcr("octane ~ .", ck.load("gasoline"), factors=4).factors
    4
    """

    cv: pd.DataFrame | None
    _alpha: Array

    @property
    def factors(self) -> int:
        return len(self._alpha)

    @property
    def alpha(self) -> pd.Series:
        return pd.Series(self._alpha, make_factor_index(self.factors), name="alpha", copy=True)

    def build_report(self) -> Report:
        title = f"Regression on {format_count(self.factors, 'principal component')}: {self.design.formula}"
        return Report(title, self.alpha.to_frame(), _list_notes(self, ""))


@dataclass(frozen=True, eq=False, repr=False)
class SparseFit(ComponentFit):
    """The result of `lasso`, `dantzig` or `augmented`: zero or more principal components, and a sparse part.

    Attributes
    ----------
    coef, n, k, X, y, fitted, residuals
        See `Fit`. For the augmented model, `coef` is the dense vector β* + Σ αᵣψ̂ᵣ/√(pλ̂ᵣ), which predicts.
    penalty : float
        λ.
    beta : Series
        The sparse coefficients β*, without the intercept.
    selected : list of str
        The predictors for which β* is not 0.
    factors : int
        The number of principal components; 0 for `lasso` and `dantzig`.
    alpha : Series
        The coefficients of their scores ξ̂.
    cv : DataFrame or None
        The cross-validated `error` and its `se` for each penalty.
    method : {"lasso", "dantzig"}

    Examples
    --------
    >>> fit = ck.lasso("progression ~ .", ck.load("diabetes"), penalty=20)
    >>> fit.beta[fit.selected].round(1).to_dict()
    {'bmi': 4.1, 'bp': 0.1, 'ltg': 29.1}
    """

    _beta: Array
    method: L1Method
    penalty: float

    @property
    def beta(self) -> pd.Series:
        return pd.Series(self._beta, make_slope_index(self.design), name="beta", copy=True)

    @property
    def selected(self) -> list[str]:
        return [self.names[self.design.slope_indexes[j]] for j in np.flatnonzero(self._beta)]

    def build_report(self) -> Report:
        title, table = f"{METHOD_NAMES[self.method]}: {self.design.formula}", self.table()[self._theta != 0]
        if self.factors:
            estimates = pd.concat([self.alpha.rename("α of factor {}".format), self.beta[self._beta != 0]])
            title = f"Augmented model, k = {self.factors}, by {title}"
            table = estimates.rename_axis("term").to_frame("estimate")
        selected = format_count(len(self.selected), "predictor")
        summary = f", penalty λ = {format_number(self.penalty)}, {selected} selected"
        return Report(title, table, _list_notes(self, summary))


def _list_notes(fit: ComponentFit, summary: str) -> list[str]:
    notes = [f"n = {fit.n:,}, p = {len(fit.design.slope_indexes):,}{summary}."]
    errors = [] if fit.cv is None else [format_number(fit.cv["error"].min())]
    notes += [f"Chosen by cross-validation, with a mean squared error of {error}." for error in errors]
    return notes + fit.design.list_notes()


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    """The result of `penalty_path`. Each DataFrame has a row for each penalty.

    Attributes
    ----------
    penalties : ndarray
    coef, beta, alpha : DataFrame
        As in `SparseFit`.

    Examples
    --------
    >>> ck.penalty_path("progression ~ .", ck.load("diabetes"), penalties=[50, 20, 1]).coef.shape
    (3, 11)
    """

    penalties: Array
    coef: pd.DataFrame
    beta: pd.DataFrame
    alpha: pd.DataFrame

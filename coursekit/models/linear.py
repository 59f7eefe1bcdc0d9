"""The linear model Y = Xθ + ξ, fitted by least squares."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

from coursekit._formatting import format_list, format_number, format_pvalue
from coursekit._report import Report
from coursekit._validation import convert_numbers, validate_choice, validate_number
from coursekit.arrays import Array, Data, MissingPolicy
from coursekit.design.builder import build_design
from coursekit.inference.distributions import f_power
from coursekit.inference.hypotheses import Constraints
from coursekit.models.least_squares import LeastSquaresMixin
from coursekit.models.results import Fit
from coursekit.solvers.qr import compute_r_factor, solve_least_squares

type Covariance = Literal["classical", "HC3"]

MAX_LEVERAGE = 1 - 1e-10


def ols(
    X: Data,
    y: Data | None = None,
    intercept: bool = True,
    *,
    data: Data | None = None,
    covariance: Covariance = "classical",
    missing: MissingPolicy = "raise",
) -> LinearFit:
    """Fit a linear model by least squares: θ̂ = argmin ‖Y − Xθ‖² = (XᵀX)⁻¹XᵀY.

    Parameters
    ----------
    X : str, DataFrame or array
        A formula such as "Sales ~ TV + Radio", or the predictors.
    y : DataFrame, Series or array
        The table if `X` is a formula, and otherwise the response.
    intercept : bool, default True
        Whether to add a column of ones. A constant column of your own also counts as the intercept.
    data : DataFrame or dict, optional
        The table, by keyword.
    covariance : {"classical", "HC3"}
        "HC3" allows unequal variances, in every standard error, test and interval.
    missing : {"raise", "drop"}
        "drop" leaves out the rows with a missing value, and the fit reports how many.

    Returns
    -------
    LinearFit

    Examples
    --------
    >>> fit = ck.ols("Sales ~ TV + Radio", ck.load("advertising"))
    >>> fit.coef.round(3).to_dict()
    {'Intercept': 2.921, 'TV': 0.046, 'Radio': 0.188}
    """
    validate_choice("covariance", covariance, ("classical", "HC3"))
    design = build_design("linear", X, y, data, intercept, missing)
    # X = QR, so θ̂ solves Rθ = QᵀY, and Cov θ̂ = σ²(XᵀX)⁻¹ = σ²R⁻¹R⁻ᵀ.
    theta, rss, R_inverse = solve_least_squares(design.X, design.y, design.names, design.epsilons)
    fit = LinearFit(design, theta, rss, R_inverse, covariance)
    if covariance == "HC3" and len(rows := fit.leverage.index[fit.leverage > MAX_LEVERAGE]):
        advice = "If it is alone in its category, merge that category; otherwise use the classical covariance."
        raise ValueError(f"HC3 is undefined: row {format_list(rows)} has leverage 1, so its residual is 0. {advice}")
    return fit


@dataclass(frozen=True, eq=False, repr=False)
class LinearFit(LeastSquaresMixin, Fit):
    """The result of `ols`. X has n rows and k columns, the intercept included, and V = (XᵀX)⁻¹.

    Attributes
    ----------
    coef, se, pvalues, cov, n, k, df_resid, X, y, fitted, residuals, rss, sigma, loglik, aic, bic
        See `Fit`, `WaldMixin` and `LeastSquaresMixin`.
    r2, adjusted_r2 : float
        R² = 1 − RSS/TSS. Without an intercept, TSS is measured from 0, as in R.
    leverage : Series
        hᵢ = xᵢᵀVxᵢ, the diagonal of the hat matrix.
    standardized_residuals : Series
        eᵢ/(σ̃ √(1 − hᵢ)); NaN where the leverage is 1.
    cooks_distance : Series
        ‖Ŷ − Ŷ₍ᵢ₎‖²/(k σ̃²), where Ŷ₍ᵢ₎ is fitted without observation i.
    covariance : {"classical", "HC3"}

    Examples
    --------
    >>> fit = ck.ols("Sales ~ TV", ck.load("advertising"))
    >>> round(fit.r2, 3), round(fit.sigma, 3)
    (0.612, 3.259)
    """

    rss: float
    _R_inverse: Array
    covariance: Covariance = "classical"

    @property
    def r2(self) -> float:
        y = self.design.y
        deviations = y - y.mean() if self.design.has_constant else y
        return 1 - self.rss / tss if (tss := float(deviations @ deviations)) > 1e-28 * float(y @ y) else math.nan

    @property
    def adjusted_r2(self) -> float:
        return 1 - (1 - self.r2) * (self.n - self.design.has_constant) / self.df_resid

    @property
    def leverage(self) -> pd.Series:
        return self.design.label_rows(self._leverage, "leverage")

    @property
    def standardized_residuals(self) -> pd.Series:
        is_defined = (self._leverage < MAX_LEVERAGE) & (not self._is_perfect_fit)
        sd = self.sigma * np.sqrt(np.where(is_defined, 1 - self._leverage, np.nan))
        return self.design.label_rows(self._residuals / sd, "standardized residual")

    @property
    def cooks_distance(self) -> pd.Series:
        odds = self._leverage / np.maximum(1 - self._leverage, 1e-300)
        return (self.standardized_residuals**2 * odds / self.k).rename("Cook's distance")

    def power(
        self, G: Constraints, b: ArrayLike | None = None, *, theta: ArrayLike, sigma: float, alpha: float = 0.05
    ) -> float:
        """Compute the power of the F-test of Gθ = b on this design. With one constraint, it is the t-test's too.

        The noncentrality parameter is (Gθ − b)ᵀ[σ² G V Gᵀ]⁻¹(Gθ − b).

        Parameters
        ----------
        G, b
            The hypothesis, as in `f_test`.
        theta : array, dict or Series
            The true coefficients.
        sigma : float
            The true standard deviation of the noise.
        alpha : float, default 0.05
            The significance level.

        Returns
        -------
        float

        Examples
        --------
        >>> fit = ck.ols("Sales ~ TV", ck.load("advertising"))
        >>> round(fit.power("TV = 0", theta=[7, 0.005], sigma=3), 2)
        0.52
        """
        self.validate_constant_variance("The power formula", "Refit without HC3, or simulate the test.")
        hypothesis = self._read_hypothesis(G, b)
        validate_number("sigma", sigma, minimum=1e-300)
        values = pd.Series(theta).reindex(self.names) if isinstance(theta, Mapping | pd.Series) else np.asarray(theta)
        if values.shape != (self.k,):
            raise ValueError(f"theta must give a number for each of {format_list(self.names)}.")
        noncentrality = hypothesis.compute_wald_statistic(convert_numbers("theta", values), sigma * self._R_inverse)
        return float(f_power(noncentrality, len(hypothesis.G), self.df_resid, alpha))

    def validate_constant_variance(self, subject: str, advice: str) -> None:
        if self.covariance == "HC3":
            raise ValueError(f"{subject} needs one variance σ² for all rows, which HC3 does not assume. {advice}")

    @cached_property
    def _leverage(self) -> Array:
        Q = self.design.X @ self._R_inverse
        return np.einsum("ij,ij->i", Q, Q)

    @property
    def _has_exact_distributions(self) -> bool:
        return self.covariance == "classical"

    @cached_property
    def _covariance_root(self) -> Array:
        if self.covariance == "classical":
            return super()._covariance_root
        # HC3: V Xᵀ Diag(eᵢ²/(1 − hᵢ)²) X V.
        weighted = (self.design.X @ self._R_inverse) * (self._residuals / (1 - self._leverage))[:, None]
        return self._R_inverse @ compute_r_factor(weighted).T

    def format_summary(self) -> str:
        name = "R²" if self.design.has_constant else "uncentred R² (no intercept)"
        return f"{self._format_sizes()}, {name} = {self.r2:.4f}."

    def build_report(self) -> Report:
        notes = [self.format_summary()]
        if self._is_perfect_fit:
            notes.append("The fit is exact: with no noise, there is nothing to test.")
        elif self.k > 2 and self.design.has_constant:
            statistic, pvalue = format_number((test := self.f_test()).statistic), format_pvalue(test.pvalue)
            notes.append(f"All slopes 0: F{test.df} = {statistic}, p-value {pvalue}.")
        if self.covariance == "HC3":
            notes.append("HC3 standard errors, which allow unequal variances.")
        return Report(f"Least squares: {self.design.formula}", self.table(), notes + self.design.list_notes())

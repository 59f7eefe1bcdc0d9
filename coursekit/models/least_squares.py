"""What linear and non-linear least squares share: σ̃, the likelihood, F-tests and intervals for new rows."""

import math
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

from coursekit._formatting import format_number
from coursekit.arrays import Array, Data
from coursekit.inference.hypotheses import Constraints
from coursekit.inference.results import TestResult
from coursekit.models.results import WaldMixin

type Criterion = Literal["aic", "bic"]


@np.errstate(divide="ignore")
def compute_gaussian_loglik(rss: Array | float, n: int) -> Array:
    """Return the log-likelihood at its maximum (θ̂, σ̂²)."""
    return -n / 2 * (np.log(2 * math.pi * np.asarray(rss) / n) + 1)


def compute_criterion(criterion: Criterion, rss: Array | float, n: int, k: Array | int) -> Array:
    """Return the AIC or BIC. As in R, σ² counts as a parameter."""
    return -2 * compute_gaussian_loglik(rss, n) + (2 if criterion == "aic" else math.log(n)) * (k + 1)


class LeastSquaresMixin(WaldMixin):
    """Inference for a `Fit` that minimises the RSS. R comes from X, or from the Jacobian.

    Attributes
    ----------
    rss : float
        The residual sum of squares.
    sigma : float
        σ̃ = √(RSS/(n − k)).
    loglik, aic, bic : float
        The maximum Gaussian log-likelihood ℓ, −2ℓ + 2(k + 1), and −2ℓ + (k + 1) log n.
    """

    rss: float
    _R_inverse: Array

    @property
    def sigma(self) -> float:
        return math.sqrt(self.rss / self.df_resid)

    @property
    def loglik(self) -> float:
        return float(compute_gaussian_loglik(self.rss, self.n))

    @property
    def aic(self) -> float:
        return float(compute_criterion("aic", self.rss, self.n, self.k))

    @property
    def bic(self) -> float:
        return float(compute_criterion("bic", self.rss, self.n, self.k))

    def f_test(self, G: Constraints | None = None, b: ArrayLike | None = None) -> TestResult:
        """Test m constraints Gθ = b, with F = (Gθ̂ − b)ᵀ[G Cov(θ̂) Gᵀ]⁻¹(Gθ̂ − b)/m.

        Parameters
        ----------
        G : str, list of str or array, optional
            Equations such as "a = 0.5, b - 2 * c = 0"; a term such as "group" or "a:b", which sets all its
            coefficients to 0; or an m × k matrix. By default, every coefficient but the intercept is 0.
        b : array, optional
            The right-hand side, if `G` is a matrix. By default, 0.

        Returns
        -------
        TestResult

        Examples
        --------
        >>> fit = ck.ols("Sales ~ TV + Radio + Newspaper", ck.load("advertising"))
        >>> fit.f_test("TV = 0.05, Radio - Newspaper = 0.2").df
        (2, 196)
        """
        return self._run_wald_test(G, b)

    def mean_interval(self, new: Data | None = None, level: float = 0.95) -> pd.DataFrame:
        """Compute the confidence interval ŷ ± q σ̃ √h₀ for the mean response, where h₀ = x₀ᵀ(XᵀX)⁻¹x₀.

        Parameters
        ----------
        new : DataFrame, dict or array, optional
            The new rows x₀. By default, the training data.
        level : float, default 0.95

        Returns
        -------
        DataFrame
            The columns are `fit`, `lower` and `upper`.

        Examples
        --------
        >>> ck.ols("Sales ~ TV", ck.load("advertising")).mean_interval({"TV": 100}).round(2).loc[0].tolist()
        [11.79, 11.27, 12.3]
        """
        return self._compute_row_intervals(new, level, 0.0)

    def prediction_interval(self, new: Data | None = None, level: float = 0.95) -> pd.DataFrame:
        """Compute the prediction interval ŷ ± q σ̃ √(1 + h₀) for one new observation.

        Parameters
        ----------
        new : DataFrame, dict or array, optional
            The new rows x₀. By default, the training data.
        level : float, default 0.95

        Returns
        -------
        DataFrame
            The columns are `fit`, `lower` and `upper`.

        Examples
        --------
        >>> ck.ols("Sales ~ TV", ck.load("advertising")).prediction_interval({"TV": 100}).round(2).loc[0].tolist()
        [11.79, 5.34, 18.23]
        """
        self.validate_constant_variance("A prediction interval", "Use mean_interval, or transform Y to avoid HC3.")
        return self._compute_row_intervals(new, level, self.sigma)

    def validate_constant_variance(self, subject: str, advice: str) -> None:
        """Raise if the fit does not assume one variance σ² for all observations."""

    def _compute_row_intervals(self, new: Data | None, level: float, noise_sd: float) -> pd.DataFrame:
        rows, index = self.design.encode_rows(new)
        mean, gradient = self._compute_mean(rows), self._compute_gradient(rows)
        return pd.DataFrame(self._compute_interval(mean, gradient, level, noise_sd), index)

    def _compute_gradient(self, rows: Array) -> Array:
        return rows

    @property
    def _covariance_root(self) -> Array:
        return self.sigma * self._R_inverse

    @cached_property
    def _is_perfect_fit(self) -> bool:
        return self.rss <= 1e-29 * float(self.design.y @ self.design.y)

    def _format_sizes(self) -> str:
        sigma = "0" if self._is_perfect_fit else format_number(self.sigma)
        return f"n = {self.n:,}, k = {self.k}, σ̃ = {sigma} on {self.df_resid:,} degrees of freedom"

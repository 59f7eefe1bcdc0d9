"""The points and curves of the diagnostic plots, for the static figures and for `explore`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy import special

from coursekit.arrays import Array
from coursekit.models.linear import LinearFit
from coursekit.models.logistic import LogisticFit
from coursekit.models.selection import SelectedFit
from coursekit.solvers.newton import LINKS

type LeastSquaresFit = LinearFit | SelectedFit


class Diagnostic(NamedTuple):
    """One plot: a point for each observation, the curve that the model predicts, and the local means."""

    title: str
    xlabel: str
    ylabel: str
    x: Array
    y: Array
    expected: tuple[ArrayLike, ArrayLike]
    show_trend: bool = True
    expected_label: str = "if the model is right"

    @property
    def trend(self) -> tuple[Array, Array]:
        """The means of three to ten bins of about equal size. Equal values of x share a bin."""
        x, y = self.x[np.isfinite(self.y)], self.y[np.isfinite(self.y)]
        if not self.show_trend or len(x) < 20:
            return np.empty(0), np.empty(0)
        bin_count = min(max(len(x) // 10, 3), 10)
        bins = np.searchsorted(np.quantile(x, np.arange(1, bin_count) / bin_count), x)
        _, groups, sizes = np.unique(bins, return_inverse=True, return_counts=True)
        return np.bincount(groups, x) / sizes, np.bincount(groups, y) / sizes


def build_residual_plot(fit: LeastSquaresFit) -> Diagnostic:
    x, y = fit.fitted.to_numpy(), fit.residuals.to_numpy()
    return Diagnostic("Is there a pattern?", "fitted value", "residual", x, y, ([x.min(), x.max()], [0, 0]))


def build_qq_plot(fit: LeastSquaresFit) -> Diagnostic:
    y = np.sort(fit.standardized_residuals.dropna().to_numpy())
    offset = 3 / 8 if len(y) <= 10 else 1 / 2  # R's ppoints
    x = special.ndtri((np.arange(1, len(y) + 1) - offset) / (len(y) + 1 - 2 * offset))
    return Diagnostic("Is the noise Gaussian?", "Gaussian quantile", "standardised residual", x, y, (x, x), False)


def build_scale_plot(fit: LeastSquaresFit) -> Diagnostic:
    x, y = fit.fitted.to_numpy(), np.sqrt(np.abs(fit.standardized_residuals.to_numpy()))
    mean = 2**0.25 * special.gamma(0.75) / np.sqrt(np.pi)  # E √|g| for g ~ N(0, 1)
    expected = [x.min(), x.max()], [mean, mean]
    return Diagnostic("Is the spread constant?", "fitted value", "√|standardised residual|", x, y, expected)


def build_leverage_plot(fit: LeastSquaresFit) -> Diagnostic:
    x, y = fit.leverage.to_numpy(), fit.standardized_residuals.to_numpy()
    h = np.linspace(x.max() / 100, min(1.05 * x.max(), 1), 100)
    limit = np.sqrt(0.5 * fit.k * (1 - h) / h)
    limit[limit > 1.1 * np.nanmax(np.abs(y), initial=3)] = np.nan
    curves = np.concatenate([h, [np.nan], h]), np.concatenate([limit, [np.nan], -limit])
    return Diagnostic("Does one row decide the fit?", "leverage", "standardised residual", x, y, curves, False, "_")


def build_outcome_plot(fit: LogisticFit) -> Diagnostic:
    x, y = fit.design.X @ fit.coef.to_numpy(), fit.y.to_numpy()
    t = np.linspace(x.min(), x.max(), 100)
    expected = t, LINKS[fit.link].cdf(t)
    return Diagnostic("Does the curve follow the data?", "linear predictor ⟨x, θ̂⟩", "response", x, y, expected)


def build_calibration_plot(fit: LogisticFit) -> Diagnostic:
    x, y = fit.fitted.to_numpy(), fit.y.to_numpy()
    return Diagnostic("Are the probabilities calibrated?", "fitted probability", "response", x, y, ([0, 1], [0, 1]))

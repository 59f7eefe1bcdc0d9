"""Static diagnostic plots of a fit."""

from collections.abc import Sequence

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
lazy import matplotlib.pyplot as plt

from coursekit.arrays import Array
from coursekit.models.linear import LinearFit
from coursekit.models.logistic import LogisticFit
from coursekit.models.selection import SelectedFit
from coursekit.plots import diagnostic_data
from coursekit.plots.diagnostic_data import Diagnostic, LeastSquaresFit
from coursekit.plots.style import BLUE, INK, RED, STYLE


def _create_axes(row_count: int, column_count: int, size: tuple[float, float]) -> list[Axes]:
    # The first figure enables Jupyter's display of figures, and leaving an rc_context would disable it again.
    figure = plt.figure(figsize=size, layout="constrained", facecolor="white")
    with mpl.rc_context(STYLE):
        axes = list(figure.subplots(row_count, column_count, squeeze=False).flat)
    for ax in axes:
        ax.tick_params(colors="black")  # ticks are created when drawn, with the user's settings
    return axes


def _validate_fit(fit: LeastSquaresFit) -> LeastSquaresFit:
    if not isinstance(fit, LinearFit | SelectedFit):
        raise ValueError(f"This plot needs a fit of ck.ols; got a {type(fit).__name__}.")
    return fit


def _draw_plot(plot: Diagnostic, ax: Axes | None) -> Axes:
    if not isinstance(ax, Axes | None):
        raise ValueError(f"ax must be one matplotlib Axes; got {type(ax).__name__}.")
    ax = ax or _create_axes(1, 1, STYLE["figure.figsize"])[0]
    with mpl.rc_context(STYLE):
        ax.plot(plot.x, plot.y, "o", color=BLUE, markersize=4.5, markeredgewidth=0, alpha=0.6)
        ax.plot(*plot.expected, "--", color=INK, linewidth=1.3)
        ax.plot(*plot.trend, color=RED)
        ax.set(title=plot.title, xlabel=plot.xlabel, ylabel=plot.ylabel)
    return ax


def residuals_vs_fitted(fit: LeastSquaresFit, ax: Axes | None = None) -> Axes:
    """Plot the residuals against the fitted values. If the model is right, the red local means stay near 0.

    Parameters
    ----------
    fit : LinearFit or SelectedFit
    ax : Axes, optional
        By default, a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ck.plots.residuals_vs_fitted(ck.ols("Sales ~ TV", ck.load("advertising"))).get_xlabel()
    'fitted value'
    """
    return _draw_plot(diagnostic_data.build_residual_plot(_validate_fit(fit)), ax)


def qq(fit: LeastSquaresFit, ax: Axes | None = None) -> Axes:
    """Plot the sorted standardised residuals against normal quantiles. Gaussian noise follows the dashed line.

    Parameters
    ----------
    fit : LinearFit or SelectedFit
    ax : Axes, optional
        By default, a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ck.plots.qq(ck.ols("Sales ~ TV", ck.load("advertising"))).get_xlabel()
    'Gaussian quantile'
    """
    return _draw_plot(diagnostic_data.build_qq_plot(_validate_fit(fit)), ax)


def scale_location(fit: LeastSquaresFit, ax: Axes | None = None) -> Axes:
    """Plot √|standardised residual| against the fitted values. With constant variance, the red means stay level.

    Parameters
    ----------
    fit : LinearFit or SelectedFit
    ax : Axes, optional
        By default, a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ck.plots.scale_location(ck.ols("Sales ~ TV", ck.load("advertising"))).get_xlabel()
    'fitted value'
    """
    return _draw_plot(diagnostic_data.build_scale_plot(_validate_fit(fit)), ax)


def residuals_vs_leverage(fit: LeastSquaresFit, ax: Axes | None = None) -> Axes:
    """Plot the standardised residuals against leverage.

    The observation with the largest Cook's distance is labelled, and dashes mark a distance of 0.5.

    Parameters
    ----------
    fit : LinearFit or SelectedFit
    ax : Axes, optional
        By default, a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> ck.plots.residuals_vs_leverage(ck.ols("Sales ~ TV", ck.load("advertising"))).get_xlabel()
    'leverage'
    """
    ax = _draw_plot(plot := diagnostic_data.build_leverage_plot(_validate_fit(fit)), ax)
    if (distances := fit.cooks_distance).notna().any():
        i = int(distances.argmax())
        label = f"row {str(distances.index[i])[:20]}: Cook {distances.iloc[i]:.2f}"
        offset, alignment = (-7, "right") if plot.x[i] > np.mean(ax.get_xlim()) else (7, "left")
        box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 1}
        text = ax.annotate(label, (plot.x[i], plot.y[i]), (offset, 0), textcoords="offset points", bbox=box)
        text.set(ha=alignment, va="center", fontsize=10, color="black", parse_math=False)
    return ax


def diagnostics(fit: LeastSquaresFit | LogisticFit, axes: Sequence[Axes] | Array | None = None) -> None:
    """Draw the four diagnostic plots of a linear fit, or the two of a logistic fit.

    Parameters
    ----------
    fit : LinearFit, SelectedFit or LogisticFit
    axes : sequence of Axes, optional
        One for each plot. By default, a new figure.

    Examples
    --------
    >>> ck.plots.diagnostics(ck.ols("Sales ~ TV", ck.load("advertising")))
    """
    count = 2 if isinstance(fit, LogisticFit) else 4
    axes = _create_axes(count // 2, 2, (9, 1.5 * count)) if axes is None else np.asarray(axes).ravel()
    if len(axes) != count:
        raise ValueError(f"axes must hold {count} matplotlib Axes; got {len(axes)}.")
    if isinstance(fit, LogisticFit):
        _draw_plot(diagnostic_data.build_outcome_plot(fit), axes[0])
        _draw_plot(diagnostic_data.build_calibration_plot(fit), axes[1])
    else:
        for plot, ax in zip((residuals_vs_fitted, qq, scale_location, residuals_vs_leverage), axes, strict=True):
            plot(fit, ax)

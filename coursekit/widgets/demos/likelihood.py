"""The Gaussian log-likelihood is a decreasing affine function of the residual sum of squares, for every σ."""

import numpy as np

from coursekit.arrays import Array
from coursekit.io.datasets import load
from coursekit.models.linear import LinearFit, ols
from coursekit.plots.style import BLUE, INK, RED
from coursekit.widgets.controls import Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

SLOPE_GRID = np.linspace(0.025, 0.07, 451)


def load_advertising_fit() -> tuple[Array, Array, LinearFit]:
    data = load("advertising")
    return data["TV"].to_numpy(), data["Sales"].to_numpy(), ols("Sales ~ TV", data)


def compute_log_likelihood(rss: Array, n: int, sigma: float) -> Array:
    return -n / 2 * np.log(2 * np.pi * sigma**2) - rss / (2 * sigma**2)


@widget(
    place=(2, 1),
    title="The likelihood of a line",
    controls={
        "slope": Slider("Slope θ₂", 0.025, 0.07, 0.035, 0.0005),
        "intercept": Slider("Intercept θ₁", 6, 8, 7.0, 0.05),
        "sigma": Slider("Noise σ", 2.5, 6, 3.25, 0.05),
    },
    scenes={
        "Too flat": {},
        "The best line": {"slope": 0.0475, "intercept": 7.05},
        "Too large a σ": {"slope": 0.0475, "sigma": 6.0},
        "A wrong intercept": {"slope": 0.053, "intercept": 6.0},
    },
    random=False,
)
def likelihood(frame: Frame, slope: float, intercept: float, sigma: float) -> None:
    """Left: Sales against TV, with a line and its residuals. Middle: the residual sum of squares against the slope,
    a valley. Right: the log-likelihood against the slope, a hill whose top is at the same slope for every σ."""
    x, y, ols_fit = frame.compute_cached(load_advertising_fit)
    predicted, y_minus_intercept = intercept + slope * x, y - intercept
    rss = np.sum((y - predicted) ** 2)
    loglik = compute_log_likelihood(rss, len(y), sigma)
    rss_curve = (
        y_minus_intercept @ y_minus_intercept - 2 * SLOPE_GRID * (x @ y_minus_intercept) + SLOPE_GRID**2 * (x @ x)
    )
    loglik_curve = compute_log_likelihood(rss_curve, len(y), sigma)
    rss_argmin, loglik_argmax = SLOPE_GRID[rss_curve.argmin()], SLOPE_GRID[loglik_curve.argmax()]

    left, middle, right = frame.panels(1.45, 1, 1)
    x_limits = np.array([0, 300])
    line_y = intercept + slope * x_limits
    left.axes((0, 300), (0, 30), "TV (thousand dollars)", "Sales (thousand units)", "A line and its residuals")
    left.band(x_limits, line_y - sigma, line_y + sigma, RED, 0.15, label="± σ")
    left.segments(x, y, x, predicted, linewidth=0.5)
    left.points(x, y, size=3.2)
    left.line(x_limits, line_y, RED)
    for panel, curve, current_value, optimum, y_limits, y_label, title in (
        (middle, rss_curve, rss, rss_argmin, (1800, 6800), "RSS", "Sum of squares"),
        (right, loglik_curve, loglik, loglik_argmax, (-915, -495), "ℓ = log L", "Log-likelihood"),
    ):
        panel.axes((0.023, 0.072), y_limits, "slope θ₂", y_label, title, xticks=(0.03, 0.05, 0.07))
        panel.vline(optimum, INK, linestyle="--", linewidth=1.4, label="best slope for this intercept")
        panel.line(SLOPE_GRID[::10], curve[::10], BLUE)
        panel.points(slope, current_value, RED, 9, label="your line")
    right.hline(ols_fit.loglik, linestyle=":", linewidth=1.5, label="best of all lines")
    middle.hline(ols_fit.rss, linestyle=":", linewidth=1.5)

    frame.say(
        "Your line has RSS {rss:.1f} (least possible {least_rss:.1f}) "
        "and ℓ = {loglik:.1f} (greatest possible {greatest_loglik:.1f}).",
        rss=rss,
        least_rss=ols_fit.rss,
        loglik=loglik,
        greatest_loglik=ols_fit.loglik,
    )
    frame.say(
        "At this intercept, the RSS is least at slope {bottom:.4f} and ℓ is greatest at slope {top:.4f}.",
        bottom=rss_argmin,
        top=loglik_argmax,
    )

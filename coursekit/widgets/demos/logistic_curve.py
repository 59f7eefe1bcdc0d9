"""A logistic curve for the Challenger data, set by sliders, and its position on the concave log-likelihood."""

import numpy as np
from scipy import special

from coursekit.arrays import Array
from coursekit.io.datasets import load
from coursekit.models.linear import ols
from coursekit.models.logistic import logistic
from coursekit.plots.style import GREEN, GREY, INK, RED
from coursekit.widgets.controls import Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

# In °F. Without centring, the estimates of the intercept and the slope would be almost perfectly correlated.
REFERENCE_TEMPERATURE, LAUNCH_TEMPERATURE = 70, 31
TEMPERATURES = np.linspace(27, 85, 117)
SLOPES, INTERCEPTS = np.linspace(-0.62, 0.12, 45), np.linspace(-3.6, 1.1, 35)
HALF_CHI2_QUANTILE = special.chdtri(1, 0.05) / 2


def compute_log_likelihood(x: Array, y: Array, intercept: Array | float, slope: Array | float) -> Array:
    eta = np.expand_dims(intercept, -1) + np.multiply.outer(slope, x - REFERENCE_TEMPERATURE)
    return special.log_expit((2 * y - 1) * eta).sum(axis=-1)


def fit_challenger_data() -> tuple[Array, Array, Array, Array, Array]:
    """Return the temperatures, the outcomes, the OLS coefficients, the MLE, and ℓ on INTERCEPTS × SLOPES."""
    data = load("challenger").sort_values(["temperature", "failure"])
    x, y = data["temperature"].to_numpy(float), data["failure"].to_numpy(float)
    ols_coef, mle = (fit(x - REFERENCE_TEMPERATURE, y).coef.to_numpy() for fit in (ols, logistic))
    return x, y, ols_coef, mle, compute_log_likelihood(x, y, INTERCEPTS[:, None], SLOPES)


@widget(
    place=(11, 1),
    title="The likelihood of a logistic curve",
    controls={
        "slope": Slider("Slope θ₂", -0.6, 0.1, 0.0, 0.01),
        "intercept": Slider("Log-odds at 70 °F", -3.5, 1, -0.85, 0.05),
    },
    scenes={
        "Cold has no effect": {},
        "The best curve": {"slope": -0.23, "intercept": -1.2},
        "Too sure of itself": {"slope": -0.6, "intercept": -3.0},
        "Gentle, yet plausible": {"slope": -0.07, "intercept": -0.9},
    },
    random=False,
)
def logistic_curve(frame: Frame, slope: float, intercept: float) -> None:
    """Left: O-ring damage against temperature on 23 flights, with your logistic curve and the least-squares line,
    which leaves [0, 1]. Right: level curves of the log-likelihood, one hill, with your curve as a point on it."""
    x, y, ols_coef, mle, loglik_surface = frame.compute_cached(fit_challenger_data)
    max_loglik = float(compute_log_likelihood(x, y, *mle))
    loglik = float(compute_log_likelihood(x, y, intercept, slope))
    p = special.expit(intercept + slope * (x - REFERENCE_TEMPERATURE))
    launch_probability = special.expit(intercept + slope * (LAUNCH_TEMPERATURE - REFERENCE_TEMPERATURE))
    # Offset duplicate observations vertically, so that their markers do not overlap.
    duplicate_index = np.tril((x[:, None] == x) & (y[:, None] == y), -1).sum(axis=1)

    left, right = frame.panels(1.45, 1)
    left.axes((27, 85), (-0.2, 1.25), "temperature (°F)", "probability of damage", "23 flights", yticks=(0, 0.5, 1))
    left.segments(27, [0, 1], 85, [0, 1], linewidth=0.5)
    left.segments(x, y, x, p, linewidth=0.8)
    left.line(
        TEMPERATURES,
        ols_coef[0] + ols_coef[1] * (TEMPERATURES - REFERENCE_TEMPERATURE),
        GREEN,
        linestyle=":",
        label="least squares",
    )
    left.line(
        TEMPERATURES, special.expit(intercept + slope * (TEMPERATURES - REFERENCE_TEMPERATURE)), RED, label="your curve"
    )
    left.points(x, y + 0.05 * duplicate_index * (2 * y - 1), size=5.5)
    left.points(LAUNCH_TEMPERATURE, launch_probability, RED, 7, marker="D", label="at 31 °F")

    right.axes((-0.62, 0.12), (-3.6, 1.1), "slope θ₂", "log-odds at 70 °F", "Log-likelihood ℓ")
    right.contours(SLOPES, INTERCEPTS, loglik_surface, max_loglik - np.array([12, 8, 6, 4, 1, 0.3]), GREY)
    right.contours(
        SLOPES,
        INTERCEPTS,
        loglik_surface,
        [max_loglik - HALF_CHI2_QUANTILE],
        INK,
        linestyle="--",
        label="1.92 below the top",
    )
    right.points(mle[1], mle[0], INK, 11, marker="+", label="the top")
    right.points(slope, intercept, RED, 9)

    frame.say(
        "Your curve has ℓ = {loglik:.2f}, which is {drop:.2f} below the top, {top:.2f}.",
        loglik=loglik,
        drop=max_loglik - loglik,
        top=max_loglik,
    )
    frame.say(
        "It expects {expected:.1f} flights with damage (there were {damaged}), "
        "and gives damage at 31 °F the probability {at_launch:.4f}.",
        expected=p.sum(),
        damaged=int(y.sum()),
        at_launch=launch_probability,
    )

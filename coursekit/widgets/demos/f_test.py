"""Rejection regions and power of one F-test and of two t-tests, for correlated predictors."""

import math

import numpy as np
from scipy import special

from coursekit.arrays import Array
from coursekit.inference.distributions import compute_critical_value, f_power, t_power
from coursekit.plots.style import BLUE, GREEN, GREY, RED
from coursekit.simulate.experiment import BatchLeastSquares, Experiment
from coursekit.widgets.controls import Choice, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

SAMPLE_COUNT, PLOTTED_SAMPLE_COUNT, ROW_COUNT, ALPHA = 5000, 300, 30, 0.05
RESIDUAL_DF = ROW_COUNT - 3
THETA_3_SIGNS = {"same": 1, "opposite": -1, "zero": 0}


def compute_powers(rho: Array | float, theta_2: float, theta_3: float) -> tuple[Array, Array]:
    """Return the power of the F-test of both slopes and of the t-test of θ₂, for standardised columns and σ = 1."""
    noncentrality = ROW_COUNT * (theta_2**2 + 2 * rho * theta_2 * theta_3 + theta_3**2)
    return f_power(noncentrality, 2, RESIDUAL_DF, ALPHA), t_power(
        theta_2 * np.sqrt(ROW_COUNT * (1 - rho**2)), RESIDUAL_DF, ALPHA
    )


def compute_power_curves(theta_2: float, theta_3: float) -> tuple[Array, Array, Array]:
    rho = np.linspace(0, 0.95, 39)
    return rho, *compute_powers(rho, theta_2, theta_3)


@widget(
    place=(5, 3),
    title="One F-test, or two t-tests?",
    controls={
        "correlation": Slider("Correlation ρ", 0, 0.95, 0.9, 0.05),
        "effect": Slider("True slope θ₂", 0, 0.5, 0.3, 0.05),
        "other": Choice("True slope θ₃", {"same": "θ₂", "opposite": "−θ₂", "zero": "0"}, "same"),
        "rows": Choice("Noise", {"independent": "Independent", "linked": "Neighbours linked"}, "independent"),
    },
    scenes={
        "Twin predictors": {},
        "No effect": {"correlation": 0, "effect": 0},
        "One effect": {"correlation": 0, "effect": 0.5, "other": "zero"},
        "No effect, linked noise": {"correlation": 0, "effect": 0, "rows": "linked"},
    },
)
def f_test(frame: Frame, correlation: float, effect: float, other: str, rows: str) -> None:
    """Left: the t-statistics of two slopes in many samples. A t-test rejects outside a box, and the F-test outside
    an ellipse. Right: the power of the F-test and of the first t-test, against the correlation of the columns."""
    rho, theta = correlation, np.array([1, effect, THETA_3_SIGNS[other] * effect])
    X = Experiment(ROW_COUNT, 3, design="grid").X  # orthogonal columns, of variance 1
    X[:, 2] = rho * X[:, 1] + math.sqrt(1 - rho**2) * X[:, 2]
    innovations = frame.noise("gaussian", ROW_COUNT + 1, SAMPLE_COUNT)
    fits = BatchLeastSquares(X).fit(
        innovations[:ROW_COUNT]
        if rows == "independent"
        else (innovations[:ROW_COUNT] + innovations[1:]) / math.sqrt(2),
        theta,
    )
    T2, T3 = fits.coef[:, 1] / fits.se[:, 1], fits.coef[:, 2] / fits.se[:, 2]
    F = (T2**2 + 2 * rho * T2 * T3 + T3**2) / (2 * (1 - rho**2))
    q_t, q_F = compute_critical_value(1 - ALPHA, RESIDUAL_DF), special.fdtri(2, RESIDUAL_DF, 1 - ALPHA)
    F_rejects, T2_rejects = q_F < F, np.abs(T2) > q_t
    either_rejects = T2_rejects | (np.abs(T3) > q_t)

    left, right = frame.panels(1, 1.25)
    axis_limit = 4 + 2 * (effect > 0.3) + (rows == "linked")
    left.axes(
        (-axis_limit, axis_limit), (-axis_limit, axis_limit), "T₂", "T₃", f"{PLOTTED_SAMPLE_COUNT} samples", equal=True
    )
    for mask, color, size, style in (
        (~F_rejects, GREY, 3.5, {"label": "F does not reject"}),
        (F_rejects, BLUE, 4.5, {"marker": "x", "markeredgewidth": 1, "label": "F rejects"}),
    ):
        indices = np.flatnonzero(mask[:PLOTTED_SAMPLE_COUNT])
        # Clip to `axis_limit`, because all the points of a small group can lie outside the axes.
        left.points(
            T2[indices].clip(-axis_limit, axis_limit),
            T3[indices].clip(-axis_limit, axis_limit),
            color,
            size,
            alpha=0.7,
            **style,
        )
    left.line(q_t * np.array([-1, 1, 1, -1, -1]), q_t * np.array([-1, -1, 1, 1, -1]), GREEN, label="t-tests")
    left.ellipse((0, 0), np.array([[1, -rho], [-rho, 1]]), math.sqrt(2 * q_F), label="F-test")

    rho_grid, F_curve, t_curve = frame.compute_cached(compute_power_curves, theta[1], theta[2])
    right.axes((-0.03, 1), (0, 104), "correlation ρ of the columns", "samples that reject (%)", "Power: F, and t on θ₂")
    right.line(rho_grid, 100 * t_curve, GREEN)
    right.theory(rho_grid, 100 * F_curve)
    right.points([rho, rho], [100 * F_rejects.mean(), 100 * T2_rejects.mean()], RED, 8, marker="D", label="simulated")

    F_power, t2_power = compute_powers(rho, theta[1], theta[2])
    frame.say(
        "F rejects in {f:.1%} of samples (theory {f_theory:.1%}); the t-test of θ₂ in {t:.1%} (theory {t_theory:.1%}).",
        f=F_rejects.mean(),
        f_theory=float(F_power),
        t=T2_rejects.mean(),
        t_theory=float(t2_power),
    )
    frame.say(
        "At least one t-test rejects in {either:.1%}. F rejects while neither does in {only_f:.1%}.",
        either=either_rejects.mean(),
        only_f=np.mean(F_rejects & ~either_rejects),
    )

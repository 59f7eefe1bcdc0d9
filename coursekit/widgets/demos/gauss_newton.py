"""Gauss–Newton iterations: each step is the least-squares regression of the residuals on the Jacobian."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from coursekit.arrays import Array
from coursekit.models.nonlinear import nls
from coursekit.plots.style import GREY, INK, RED
from coursekit.widgets.controls import Choice, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.demos._enzyme import compute_saturation, compute_saturation_derivative, load_treated_data
from coursekit.widgets.frame import Frame

ITERATION_COUNT, MAX_HALVING_COUNT = 10, 30
THETA_1_LIMITS, THETA_2_LIMITS = (-70, 320), (-0.1, 0.6)
MIN_EXCESS_RSS, MAX_EXCESS_RSS = 1e-6, 1e9


def simulate_sine_data() -> tuple[Array, Array]:
    x = np.linspace(0, 60, 31)
    return x, 200 * np.sin(0.2 * x) + np.random.default_rng(0).normal(0, 40, len(x))


class SeparableModel(NamedTuple):
    """The regression function θ₁ compute_basis(θ₂, x), with its data and plot settings."""

    get_data: Callable[[], tuple[Array, Array]]
    compute_basis: Callable[[Array | float, Array], Array]
    compute_derivative: Callable[[Array | float, Array], Array]  # of the basis function, with respect to θ₂
    theta_2_lower_bound: float  # exclusive
    initial_theta: tuple[float, float]  # a start from which `nls` converges to the global minimum
    axis_settings: tuple[tuple[float, float], tuple[float, float], str, str]
    contour_levels: tuple[float, ...]


MODELS = {
    "enzyme": SeparableModel(
        load_treated_data,
        compute_saturation,
        compute_saturation_derivative,
        0.0,
        (200, 0.05),
        ((0, 1.15), (0, 260), "concentration (ppm)", "rate"),
        (2500, 6000, 12_000, 25_000, 50_000, 100_000, 200_000, 400_000),
    ),
    "wave": SeparableModel(
        simulate_sine_data,
        lambda theta_2, x: np.sin(theta_2 * x),
        lambda theta_2, x: x * np.cos(theta_2 * x),
        -np.inf,
        (200, 0.2),
        ((-1, 61), (-320, 320), "x", "Y"),
        (1e5, 3e5, 6e5, 8.05e5, 8.3e5, 9.5e5, 1.3e6, 2e6),
    ),
}


def compute_rss_surface(model_name: str) -> tuple[Array, Array, Array, float, tuple[Array, Array, Array]]:
    """Return x, y, θ̂, the minimum RSS, and (θ₁ grid, θ₂ grid, RSS on that grid)."""
    model = MODELS[model_name]
    x, y = model.get_data()
    fit = nls(lambda theta, x: theta[0] * model.compute_basis(theta[1], x), x, y, model.initial_theta)
    theta_1_grid = np.linspace(*THETA_1_LIMITS, 70)
    theta_2_grid = np.linspace(max(THETA_2_LIMITS[0], model.theta_2_lower_bound), THETA_2_LIMITS[1], 130)
    g = model.compute_basis(theta_2_grid[:, None], x)
    surface = y @ y - 2 * np.outer(g @ y, theta_1_grid) + np.outer(np.sum(g**2, axis=1), theta_1_grid**2)
    return x, y, fit.coef.to_numpy(), fit.rss, (theta_1_grid, theta_2_grid, surface)


def run_gauss_newton(model_name: str, start_1: float, start_2: float, use_step_halving: bool) -> tuple[Array, Array]:
    """Return the iterates and their RSS. The lower bound on θ₂ is enforced only if `use_step_halving`."""
    model = MODELS[model_name]
    x, y = model.get_data()

    def compute_rss(theta: Array) -> float:
        return float(np.sum((y - theta[0] * model.compute_basis(theta[1], x)) ** 2))

    iterates = [np.array([start_1, start_2], float)]
    for _ in range(ITERATION_COUNT):
        theta = iterates[-1]
        g = model.compute_basis(theta[1], x)
        J = np.column_stack([g, theta[0] * model.compute_derivative(theta[1], x)])
        step = np.linalg.lstsq(J, y - theta[0] * g)[0]
        candidates = (theta + step / 2**halving_count for halving_count in range(MAX_HALVING_COUNT))
        accepted = (
            candidate
            for candidate in candidates
            if not use_step_halving
            or (candidate[1] > model.theta_2_lower_bound and compute_rss(candidate) < compute_rss(theta))
        )
        iterates.append(next(accepted, theta))
    return np.array(iterates), np.array([compute_rss(theta) for theta in iterates])


@widget(
    place=(10, 1),
    title="The Gauss–Newton method",
    controls={
        "iteration": Slider("Iteration", 0, ITERATION_COUNT, 1),
        "start_1": Slider("Start θ₁", 50, 300, 120, 10),
        "start_2": Slider("Start θ₂", 0.01, 0.55, 0.01, 0.01),
        "steps": Choice("Steps", {"full": "Full", "halved": "Halved if need be"}, "full"),
        "model": Choice("Model", {"enzyme": "Enzyme", "wave": "Wave θ₁ sin(θ₂x)"}, "enzyme"),
    },
    scenes={
        "A fair start": {"iteration": ITERATION_COUNT},
        "A poor start": {"iteration": 2, "start_2": 0.5},
        "Halved steps": {"iteration": ITERATION_COUNT, "start_2": 0.5, "steps": "halved"},
        "A false bottom": {"iteration": ITERATION_COUNT, "start_2": 0.32, "steps": "halved", "model": "wave"},
    },
    random=False,
)
def gauss_newton(frame: Frame, iteration: int, start_1: int, start_2: float, steps: str, model: str) -> None:
    """Left: the data, with the curve at this iteration and the best one. Middle: the path of the iterates on the
    contours of the RSS. Right: how far the RSS is above its least value at each iteration, on a log scale."""
    specification = MODELS[model]
    x, y, theta_hat, min_rss, surface = frame.compute_cached(compute_rss_surface, model)
    iterates, rss = frame.compute_cached(run_gauss_newton, model, start_1, start_2, steps == "halved")
    theta, completed = iterates[iteration], slice(iteration + 1)

    left, middle, right = frame.panels(1.15, 1.25, 0.9)
    t = np.linspace(0, x.max(), 300) + 1e-4
    fitted_values = theta[0] * specification.compute_basis(theta[1], t)
    if theta[1] < specification.theta_2_lower_bound:
        fitted_values[np.argmin(np.abs(t + theta[1]))] = np.nan  # break the line at the pole x = −θ₂
    left.axes(*specification.axis_settings, "The curve")
    left.line(t, start_1 * specification.compute_basis(start_2, t), GREY, linestyle=":", linewidth=1.5, label="start")
    left.points(x, y)
    left.line(t, fitted_values, RED, label="this iteration")
    left.theory(t, theta_hat[0] * specification.compute_basis(theta_hat[1], t), linewidth=1.3, label="least squares")

    middle.axes(THETA_1_LIMITS, THETA_2_LIMITS, "θ₁", "θ₂", f"{steps.capitalize()} steps on the RSS")
    middle.contours(*surface, specification.contour_levels, linewidth=0.7)
    if np.isfinite(specification.theta_2_lower_bound):
        middle.band(
            THETA_1_LIMITS, THETA_2_LIMITS[0], specification.theta_2_lower_bound, GREY, 0.2, label="θ₂ ≤ 0: no meaning"
        )
    middle.points(theta_hat[0], theta_hat[1], INK, 15, marker="*", label="θ̂")
    middle.line(iterates[completed, 0], iterates[completed, 1], RED, marker="o", markersize=4, linewidth=1.4)
    middle.points(theta[0], theta[1], RED, 8, allow_outside=True)

    excess_rss = np.clip(rss - min_rss, MIN_EXCESS_RSS, MAX_EXCESS_RSS)
    ticks = {1e-6: "≤ 10⁻⁶", 1e-3: "10⁻³", 1: "1", 1e3: "10³", 1e6: "10⁶", 1e9: "≥ 10⁹"}
    limits = MIN_EXCESS_RSS / 3, MAX_EXCESS_RSS * 3
    right.axes((-0.5, ITERATION_COUNT + 0.5), limits, "iteration", "", "RSS − least RSS", yticks=ticks, ylog=True)
    right.line(np.arange(iteration + 1), excess_rss[completed], RED, marker="o", markersize=4, linewidth=1.4)
    right.points(iteration, excess_rss[iteration], RED, 8)

    frame.say(
        "Iteration {iteration}: θ = ({theta_1:.4g}, {theta_2:.3g}), with RSS {rss:,.0f}. Uphill steps: {rises}.",
        iteration=iteration,
        theta_1=theta[0],
        theta_2=theta[1],
        rss=rss[iteration],
        rises=int(np.sum(np.diff(rss[completed]) > 1e-9 * min_rss)),
    )
    frame.say(
        "Least squares: θ̂ = ({best_1:.4g}, {best_2:.3g}), with RSS {least_rss:,.0f}.",
        best_1=theta_hat[0],
        best_2=theta_hat[1],
        least_rss=min_rss,
    )

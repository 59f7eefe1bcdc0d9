"""Accuracy of Jacobian-based inference: the sampling distribution of θ̂ becomes skewed as σ increases."""

from typing import NamedTuple

import numpy as np
from scipy import special

from coursekit.arrays import Array
from coursekit.inference.distributions import compute_critical_value
from coursekit.plots.style import BLUE, GREEN, RED
from coursekit.simulate.densities import t_density
from coursekit.widgets.controls import Choice, DiscreteSlider, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.demos._enzyme import compute_saturation, compute_saturation_derivative
from coursekit.widgets.frame import Frame, InvalidSettingsError

SAMPLE_COUNT, PLOTTED_SAMPLE_COUNT, BIN_COUNT = 3000, 800, 40
THETA = np.array([212.7, 0.064])
DESIGNS = {"wide": np.array([0.02, 0.06, 0.11, 0.22, 0.56, 1.1]), "low": np.array([0.02, 0.06, 0.11])}
LOG_THETA_2_GRID = np.linspace(np.log(1e-4), np.log(100), 57)  # Θ is compact, so that every sample has an estimate
ERROR_LIMITS = (-4, 8)
MAX_DENSITY = {"wide": 0.55, "low": 1.1}


class BatchFit(NamedTuple):
    theta_1: Array
    theta_2: Array
    fitted_sum_of_squares: Array  # summed over the distinct concentrations


def fit_batch(x: Array, means: Array) -> BatchFit:
    """Fit each column of `means` by least squares. θ₁ has a closed form given θ₂, so only θ₂ is optimised."""
    g = compute_saturation(np.exp(LOG_THETA_2_GRID)[:, None], x)
    projections = means.T @ (g / np.linalg.norm(g, axis=1, keepdims=True)).T
    u, grid_step = LOG_THETA_2_GRID[np.argmax(np.abs(projections), axis=1)], LOG_THETA_2_GRID[1] - LOG_THETA_2_GRID[0]
    for _ in range(3):  # Newton's method on log |⟨g, means⟩| − log ‖g‖, in u = log θ₂
        g = compute_saturation(np.exp(u), x[:, None])
        g1 = g * (g - 1)
        g2 = g1 * (2 * g - 1)
        a1, a2 = _dot_columns(g1, means) / _dot_columns(g, means), _dot_columns(g2, means) / _dot_columns(g, means)
        b1 = _dot_columns(g1, g) / _dot_columns(g, g)
        b2 = (_dot_columns(g2, g) + _dot_columns(g1, g1)) / _dot_columns(g, g)
        step = (a1 - b1) / np.abs(a2 - a1**2 - b2 + 2 * b1**2)
        u = np.clip(u + np.clip(step, -grid_step, grid_step), LOG_THETA_2_GRID[0], LOG_THETA_2_GRID[-1])
    g = compute_saturation(np.exp(u), x[:, None])
    theta_1 = _dot_columns(g, means) / _dot_columns(g, g)
    return BatchFit(theta_1, np.exp(u), theta_1 * _dot_columns(g, means))


def compute_statistics(x: Array, y: Array) -> tuple[BatchFit, Array, Array]:
    """Return the fits, Wald T and profile τ at the true θ₂. `y` has shape (replicates, concentrations, samples)."""
    replicate_count, means = len(y), y.mean(axis=0)
    fits = fit_batch(x, means)
    rss = np.einsum("rxs,rxs->s", y, y) - replicate_count * fits.fitted_sum_of_squares
    sigma_tilde = np.sqrt(rss / (replicate_count * len(x) - 2))
    g = compute_saturation(fits.theta_2, x[:, None])
    derivative = compute_saturation_derivative(fits.theta_2, x[:, None])
    # The second column of J, residualised on the first: V₂₂ is the inverse of its squared norm.
    residualized_column = fits.theta_1 * (derivative - g * _dot_columns(g, derivative) / _dot_columns(g, g))
    theta_2_error = fits.theta_2 - THETA[1]
    T = theta_2_error * np.sqrt(replicate_count * _dot_columns(residualized_column, residualized_column)) / sigma_tilde
    true_g = compute_saturation(THETA[1], x)
    rss_increase = replicate_count * (fits.fitted_sum_of_squares - (true_g @ means) ** 2 / (true_g @ true_g))
    return fits, T, np.sign(theta_2_error) * np.sqrt(np.maximum(rss_increase, 0)) / sigma_tilde


def _dot_columns(a: Array, b: Array) -> Array:
    return np.einsum("xs,xs->s", a, b)


@widget(
    place=(10, 2),
    title="How good is the linearisation?",
    controls={
        "sigma": Slider("Noise σ", 1, 50, 11),
        "n": DiscreteSlider("Rows n", (12, 24, 48, 96, 192), 12),
        "design": Choice("Design", {"wide": "0.02 to 1.1 ppm", "low": "0.02 to 0.11 ppm"}, "wide"),
    },
    scenes={
        "Like the experiment": {},
        "Loud noise": {"sigma": 44},
        "Loud noise, many rows": {"sigma": 44, "n": 192},
        "No plateau in sight": {"sigma": 22, "design": "low"},
    },
)
def linearization(frame: Frame, sigma: int, n: int, design: str) -> None:
    """Left: estimates of the enzyme's two parameters from many samples, against the 95% ellipse of the linearised
    model. Right: histograms of the Wald and profile statistics for θ₂, against Student's density."""
    x = DESIGNS[design]
    if n % len(x):
        raise InvalidSettingsError(
            f"Each of the {len(x)} concentrations is repeated equally: choose a multiple of {len(x)}."
        )
    replicate_count, g = n // len(x), compute_saturation(THETA[1], x)
    noise = frame.noise("gaussian", n, SAMPLE_COUNT).reshape(replicate_count, len(x), SAMPLE_COUNT)
    fits, T, tau = compute_statistics(x, THETA[0] * g[:, None] + sigma * noise)
    D = np.column_stack([g, THETA[0] * compute_saturation_derivative(THETA[1], x)])
    cov = sigma**2 * np.linalg.inv(replicate_count * D.T @ D)
    sd = np.sqrt(np.diag(cov))
    correlation, radius = cov / np.outer(sd, sd), np.sqrt(special.chdtri(2, 0.05))
    errors = (np.array([fits.theta_1, fits.theta_2]) - THETA[:, None]) / sd[:, None]
    is_inside = _dot_columns(errors, np.linalg.inv(correlation) @ errors) <= radius**2

    left, right = frame.panels(1, 1)
    clipped_errors = np.clip(errors[:, :PLOTTED_SAMPLE_COUNT], ERROR_LIMITS[0] + 0.15, ERROR_LIMITS[1] - 0.15)
    is_clipped = np.any(clipped_errors != errors[:, :PLOTTED_SAMPLE_COUNT], axis=0)
    labels, ticks = ("(θ̂₁ − θ₁) / theory's sd", "(θ̂₂ − θ₂) / theory's sd"), range(-4, 9, 2)
    left.axes(ERROR_LIMITS, ERROR_LIMITS, *labels, "The estimates", xticks=ticks, yticks=ticks)
    left.points(clipped_errors[0, ~is_clipped], clipped_errors[1, ~is_clipped], size=3, alpha=0.45)
    left.points(
        clipped_errors[0, is_clipped], clipped_errors[1, is_clipped], RED, 5, marker="x", label="beyond the frame"
    )
    left.ellipse((0, 0), correlation, radius, label="linear theory")

    df, t = n - 2, np.linspace(-7, 5, 150)
    q = compute_critical_value(0.95, df)
    right.axes((-7, 5), (0, MAX_DENSITY[design]), "statistic at the true θ₂", "density", "Two statistics for θ₂")
    right.histogram(T, BLUE, BIN_COUNT, label="Wald T")
    counts, edges = np.histogram(tau, BIN_COUNT, (-7, 5))
    densities = counts / (SAMPLE_COUNT * (edges[1] - edges[0]))
    right.line(np.repeat(edges, 2), np.pad(np.repeat(densities, 2), 1), GREEN, linewidth=1.6, label="profile τ")
    right.theory(t, t_density(t, df))
    right.segments([-q, q], 0, [-q, q], MAX_DENSITY[design], linestyle=":", linewidth=1.5, label="± q")

    frame.say(
        "The ellipse holds {inside:.1%} of {samples:,} estimates (theory 95%). Theory's sd of θ̂₂ is {theory_sd:.4f}.",
        inside=is_inside.mean(),
        samples=SAMPLE_COUNT,
        theory_sd=sd[1],
    )
    frame.say(
        "The Wald interval for θ₂ is too low in {wald_low:.1%} of samples and too high in {wald_high:.1%} "
        "(theory 2.5% each).",
        wald_low=np.mean(-q > T),
        wald_high=np.mean(q < T),
    )
    frame.say(
        "The profile interval is too low in {profile_low:.1%} and too high in {profile_high:.1%}.",
        profile_low=np.mean(tau < -q),
        profile_high=np.mean(tau > q),
    )

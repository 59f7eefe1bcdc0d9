"""Least squares and the MLE of a slope, against the Cramér–Rao bound of the noise distribution."""

import math

import numpy as np

from coursekit.arrays import Array
from coursekit.plots.style import BLUE, GREEN
from coursekit.simulate.densities import normal_density
from coursekit.simulate.noise import FISHER_INFORMATION, STUDENT_DF, draw_noise, make_generator
from coursekit.widgets.controls import DiscreteSlider, noise_choice
from coursekit.widgets.definition import widget
from coursekit.widgets.demos._least_absolute import fit_least_absolute
from coursekit.widgets.frame import Frame

SAMPLE_COUNT, BIN_COUNT, ERROR_LIMIT = 4000, 49, 3.5
SAMPLE_SIZES = 5, 10, 20, 50, 100, 200


def fit_least_squares_slope(x: Array, Y: Array) -> Array:
    return np.polynomial.polynomial.polyfit(x, Y, 1)[1]


def fit_student_slope(x: Array, Y: Array) -> Array:
    """Maximise the t likelihood (σ = 1) by IRLS from the least-squares fit. No iteration decreases it."""
    X = np.column_stack([np.ones(len(x)), x])
    products = np.array([np.ones(len(x)), x, x, x**2])
    theta = np.polynomial.polynomial.polyfit(x, Y, 1).T
    active = np.arange(Y.shape[1])
    while len(active):
        e = Y[:, active] - X @ theta[active].T
        weights = 1 / (STUDENT_DF - 2 + e**2)
        step = np.linalg.solve((products @ weights).T.reshape(-1, 2, 2), ((weights * e).T @ X)[..., None])[..., 0]
        theta[active] += step
        active = active[np.abs(step).max(axis=1) > 1e-5]
    return theta[:, 1]


def fit_minimax_slope(x: Array, Y: Array) -> Array:
    """Return the slope that minimises the largest absolute residual: an MLE under uniform noise.

    The range of the residuals is convex in the slope, so bisect on the sign of its derivative.
    """
    responses = np.ascontiguousarray(Y.T)
    slope, step = np.zeros(len(responses)), np.ptp(responses, axis=1) / np.ptp(x)
    for _ in range(20):
        e = responses - np.outer(slope, x)
        slope += step * np.sign(x[e.argmax(axis=1)] - x[e.argmin(axis=1)])
        step /= 2
    return slope


MLE_BY_NOISE = {
    "gaussian": fit_least_squares_slope,
    "student": fit_student_slope,
    "laplace": lambda x, Y: fit_least_absolute(x, Y)[1],
    "uniform": fit_minimax_slope,
}


def simulate_slope_errors(seed: int, noise: str, sizes: tuple[int, ...]) -> Array:
    """Return errors in units of σ/√Sxx, indexed by n, then by estimator (least squares, MLE), then by sample."""
    x = make_generator(seed, 0).uniform(-1, 1, sizes[-1])
    Y = draw_noise(noise, (sizes[-1], SAMPLE_COUNT), make_generator(seed, 1))  # θ = 0: the errors do not depend on θ
    estimators = fit_least_squares_slope, MLE_BY_NOISE[noise]
    return np.array([[fit(x[:n], Y[:n]) * math.sqrt(n * x[:n].var()) for fit in estimators] for n in sizes])


@widget(
    place=(7, 2),
    title="How near to the bound?",
    controls={
        "n": DiscreteSlider("Rows n", SAMPLE_SIZES, 200),
        "noise": noise_choice("laplace", among=tuple(MLE_BY_NOISE)),
    },
    scenes={
        "Laplace noise": {},
        "Five rows": {"n": 5},
        "Gaussian noise": {"noise": "gaussian"},
        "Uniform: not regular": {"noise": "uniform"},
    },
)
def efficiency(frame: Frame, n: int, noise: str) -> None:
    """Left: the errors on a slope by least squares and by maximum likelihood, under the Gaussian law that has the
    Cramér–Rao variance. Right: both variances against n. Least squares stays level, and the MLE nears the bound."""
    sizes = tuple(sorted({*SAMPLE_SIZES, n}))
    errors = frame.compute_cached(simulate_slope_errors, frame.seed, noise, sizes, slow=True)
    variances, size_index = errors.var(axis=2), sizes.index(n)

    left, right = frame.panels(1, 1)
    max_density = np.histogram(errors[-1, 1], BIN_COUNT, (-ERROR_LIMIT, ERROR_LIMIT), density=True)[0].max()
    density_limit = 0.8 if noise in FISHER_INFORMATION else 1.15 * max_density
    left.axes(
        (-ERROR_LIMIT, ERROR_LIMIT),
        (0, density_limit),
        "error on the slope / (σ/√Sxx)",
        "density",
        f"{SAMPLE_COUNT:,} samples",
    )
    left.histogram(errors[size_index, 0], bins=BIN_COUNT, alpha=0.35)
    left.histogram(errors[size_index, 1], bins=BIN_COUNT, facecolor="none", edgecolor=GREEN, alpha=1, linewidth=2)

    right.axes((4, 250), (0, 1.5), "rows n", "variance / (σ²/Sxx)", "As n grows", xlog=True, xticks=SAMPLE_SIZES)
    right.vline(n)
    right.line(sizes, variances[:, 0], BLUE, marker="o", markersize=9, label="least squares (filled bars)")
    right.line(sizes, variances[:, 1], GREEN, marker="s", markersize=5, label="MLE (outline)")

    frame.say(
        "Variance of the slope, in units of σ²/Sxx: least squares {squares:.2f} (theory 1), MLE {mle:.2f}.",
        squares=variances[size_index, 0],
        mle=variances[size_index, 1],
    )
    if noise not in FISHER_INFORMATION:
        frame.say("The support of Y moves with θ: the model is not regular, and Cramér–Rao gives no bound.")
        return
    bound, t = 1 / FISHER_INFORMATION[noise], np.linspace(-ERROR_LIMIT, ERROR_LIMIT, 141)
    left.theory(t, normal_density(t / math.sqrt(bound)) / math.sqrt(bound))
    right.theory([4, 250], [bound, bound], label="Cramér–Rao bound, and its Gaussian law")
    frame.say("The Cramér–Rao bound, in the same units, is {bound:.2f}.", bound=bound)

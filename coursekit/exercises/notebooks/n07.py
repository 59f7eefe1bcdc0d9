"""Exercises of 07_fisher_information."""

import numpy as np

from coursekit.arrays import Array
from coursekit.exercises.checker import choice, function, value
from coursekit.exercises.inputs import draw_regression

FINITE_DIFFERENCE_TOLERANCE = 2e-3  # accepts forward differences with a step of up to 1e-4


def _draw_rate_and_times(rng: np.random.Generator) -> tuple[float, Array]:
    return round(rng.uniform(1.5, 4), 1), rng.uniform(1.5, 6, rng.integers(3, 7)).round(1)


@function(
    "7.1",
    inputs=_draw_rate_and_times,
    hint="Up to a constant, ℓ(θ) = Σ (Yᵢ log θ − θtᵢ). Differentiate once, and take the variance.",
    moral="The information is Σtᵢ/θ. Only the total time counts, and the information may depend on θ itself.",
    mistakes={
        "That is the inverse of the information.": lambda theta, t: theta / t.sum(),
        "That is minus the information: it is −E ℓ″, and never negative.": lambda theta, t: -t.sum() / theta,
        "That is the variance of ΣYᵢ. The score divides that sum by θ.": lambda theta, t: theta * t.sum(),
        "Yᵢ has mean and variance θtᵢ, not tᵢ.": lambda theta, t: t.sum() / theta**2,
        "The counts have different laws, so the times tᵢ matter.": lambda theta, t: len(t) / theta,
    },
)
def count_information(theta: float, t: Array) -> float:
    # The score is ΣYᵢ/θ − Σtᵢ, and Var Yᵢ = θtᵢ.
    return t.sum() / theta


def _draw_decay_problem(rng: np.random.Generator) -> tuple[Array, Array, float]:
    theta = rng.uniform([2, 0.2], [5, 0.6]).round(1)
    return theta, np.sort(rng.uniform(0, 6, rng.integers(5, 9))).round(1), round(rng.uniform(0.2, 0.7), 1)


def _compute_jacobian_gram(theta: Array, x: Array, factor: float) -> Array:
    """Return JᵀJ, if the derivative in θ₂ is factor × x exp(−θ₂x)."""
    J = np.exp(-theta[1] * x)[:, None] * np.column_stack([np.ones(len(x)), factor * x])
    return J.T @ J


@function(
    "7.2",
    inputs=_draw_decay_problem,
    hint="J has a row for each xᵢ and two columns: the derivatives of r in θ₁ and in θ₂.",
    moral="J takes the place of X. It depends on θ, so the precision of this experiment depends on the truth.",
    mistakes={
        "That is XᵀX/σ², which is right only when r is linear in θ.": (
            lambda theta, x, sigma: _compute_jacobian_gram(0 * theta, x, 1) / sigma**2
        ),
        "The derivative in θ₂ has a minus sign.": lambda theta, x, sigma: (
            _compute_jacobian_gram(theta, x, theta[0]) / sigma**2
        ),
        "The derivative in θ₂ keeps the factor θ₁.": lambda theta, x, sigma: (
            _compute_jacobian_gram(theta, x, -1) / sigma**2
        ),
        "Divide by σ², not σ.": lambda theta, x, sigma: _compute_jacobian_gram(theta, x, -theta[0]) / sigma,
        "That is JᵀJ. Divide it by σ².": lambda theta, x, sigma: _compute_jacobian_gram(theta, x, -theta[0]),
    },
    tolerance=FINITE_DIFFERENCE_TOLERANCE,
)
def decay_information(theta: Array, x: Array, sigma: float) -> Array:
    decay = np.exp(-theta[1] * x)
    J = np.column_stack([decay, -theta[0] * x * decay])
    return J.T @ J / sigma**2


def _draw_line_information(rng: np.random.Generator) -> tuple[Array, Array]:
    X = draw_regression(rng)[0][:, :2]
    return rng.uniform([2, 1.2], [5, 1.8]).round(1), (X.T @ X).round(1)


def _compute_crossing_variance(theta: Array, matrix: Array, sign: int = 1) -> float:
    D = np.array([-1 / theta[1], sign * theta[0] / theta[1] ** 2])
    return D @ matrix @ D


@function(
    "7.3",
    inputs=_draw_line_information,
    hint="Here μ(θ) = −θ₁/θ₂, and D is the row of its two partial derivatives.",
    moral="D carries the bound from θ to any smooth function of θ. This one explodes as the line becomes flat.",
    mistakes={
        "The bound uses the inverse of the information.": _compute_crossing_variance,
        "Invert the whole matrix, not its diagonal entries: both coefficients are unknown.": (
            lambda theta, information: _compute_crossing_variance(theta, np.diag(1 / np.diag(information)))
        ),
        "The two partial derivatives are −1/θ₂ and +θ₁/θ₂². Check your signs.": (
            lambda theta, information: _compute_crossing_variance(theta, np.linalg.inv(information), -1)
        ),
        "That bounds the standard deviation. Return the bound on the variance.": (
            lambda theta, information: np.sqrt(_compute_crossing_variance(theta, np.linalg.inv(information)))
        ),
    },
    tolerance=FINITE_DIFFERENCE_TOLERANCE,
)
def crossing_bound(theta: Array, information: Array) -> float:
    D = np.array([-1 / theta[1], theta[0] / theta[1] ** 2])
    return D @ np.linalg.solve(information, D)


shrunk_slope = choice(
    "7.4",
    name="shrunk_slope",
    answer="c",
    hint="What is the mean of T, and what is its derivative D?",
    moral="T has mean θ₂/2, so D = (0, 1/2) and its own bound is a quarter as large. It attains that bound, but its "
    "mean squared error adds θ₂²/4: a small variance alone is no merit.",
    wrong={
        "a": "Regularity is a property of the model, and the Gaussian linear model has it.",
        "b": "Cramér–Rao holds at every n. It is the law of the MLE that needs a large one.",
        "d": "The mean squared error adds the squared bias, θ₂²/4, which is as large as you like.",
    },
)


@value(
    "7.5",
    hint="−g′/g = 2t/(1 + t²). Integrate its square against g, by t = tan u or with `integrate.quad`.",
    moral="Each row carries an information of 1/2, although the noise has no variance. The mean of 50 Cauchy "
    "variables is no better than one of them; the MLE is within about 0.4 of θ, 95 times in 100.",
    mistakes={
        "That is the variance. Take its square root.": lambda: 2 / 50,
        "That is for one row. The information of 50 rows is 50 times as large.": lambda: np.sqrt(2),
        "You took the information of a row to be 1, as for N(0, 1) noise.": lambda: np.sqrt(1 / 50),
        "The information of a row is 1/2, and the variance is the inverse of the total.": lambda: np.sqrt(0.5 / 50),
        "That is the standard deviation of the sample median. The MLE's is smaller.": lambda: np.pi / 2 / np.sqrt(50),
    },
    tolerance=0.005,  # accepts Monte Carlo integration
)
def cauchy_sd() -> float:
    # With t = tan u, ∫ 4t²/(π(1 + t²)³) dt = ∫ sin²(2u)/π du over (−π/2, π/2) = 1/2.
    return 1 / np.sqrt(50 * 0.5)


def _draw_candidate_rows(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    X, _ = draw_regression(rng)
    return X[:-6], X[-6:], rng.choice([-2.0, -1.0, 1.0, 3.0], X.shape[1])


def _compute_variance_reductions(
    X: Array, candidates: Array, c: Array, offset: float = 1, leverage_weight: float = 1
) -> Array:
    solved = np.linalg.solve(X.T @ X, candidates.T).T
    return (solved @ c) ** 2 / (offset + leverage_weight * np.sum(solved * candidates, axis=1))


@function(
    "7.6",
    inputs=_draw_candidate_rows,
    hint="Multiply the formula for the new V by cᵀ on the left and by c on the right.",
    moral="The variance falls by (cᵀVx₀)²/(1 + h₀). The best row depends on c: decide what you want to know first.",
    mistakes={
        "You left out the denominator 1 + h₀.": lambda X, candidates, c: _compute_variance_reductions(
            X, candidates, c, leverage_weight=0
        ),
        "The denominator is 1 + h₀, not h₀.": lambda X, candidates, c: _compute_variance_reductions(
            X, candidates, c, offset=0
        ),
        "Those are the new variances. Return the old one minus each of them.": (
            lambda X, candidates, c: c @ np.linalg.solve(X.T @ X, c) - _compute_variance_reductions(X, candidates, c)
        ),
        "Return the old variance minus the new one, which is never negative.": (
            lambda X, candidates, c: -_compute_variance_reductions(X, candidates, c)
        ),
    },
)
def variance_drops(X: Array, candidates: Array, c: Array) -> Array:
    V = np.linalg.inv(X.T @ X)
    h0 = np.sum(candidates @ V * candidates, axis=1)
    return (candidates @ V @ c) ** 2 / (1 + h0)


@value(
    "7.7",
    hint="One measurement at time x carries (∂r/∂θ)²/σ². Maximise that over x.",
    moral="The information x² exp(−2θx)/σ² peaks at x = 1/θ. Too early, nothing has decayed; too late, nothing is "
    "left. To design a non-linear experiment you need a guess of its answer.",
    mistakes={
        "That is the half-life. Maximise the squared derivative in θ instead.": lambda: np.log(2) / 0.25,
        "Square the whole derivative: the exponential too.": lambda: 2 / 0.25,
        "Square the whole derivative: the factor x too.": lambda: 0.5 / 0.25,
        "At x = 0 the mean is 1 whatever θ is. Differentiate in θ, not in x.": lambda: 0.0,
    },
    tolerance=0.01,  # accepts a grid search with a step of up to 0.08 hours
)
def best_time() -> float:
    # The derivative of x exp(−θx) in x is (1 − θx) exp(−θx).
    return 1 / 0.25

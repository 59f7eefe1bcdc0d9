"""Exercises of 09_beyond_gaussian_noise."""

import numpy as np
lazy from scipy import stats

from coursekit.arrays import Array
from coursekit.exercises.checker import choice, function, value
from coursekit.exercises.fits import fit_coefficients
from coursekit.exercises.inputs import draw_regression

# With `_offset_coefficients`, an absolute tolerance of 0.01, which accepts a numerical optimiser.
OPTIMISER_TOLERANCE = 1e-5


def _offset_coefficients(theta: Array, *_: object) -> Array:
    """Add a large constant, so that the relative tolerance does not vanish for a coefficient near 0."""
    return np.add(theta, 1000)


def _draw_skewness_problem(rng: np.random.Generator) -> tuple[Array, Array, float]:
    X, _ = draw_regression(rng)
    return X, rng.choice([-2.0, -1.0, 1.0, 3.0], X.shape[1]), round(rng.uniform(1.3, 3), 1)


def _normalise_vector(a: Array) -> Array:
    return a / np.linalg.norm(a)


@function(
    "9.1",
    inputs=_draw_skewness_problem,
    hint="Expand (Σ wᵢεᵢ)³. A term in which some index appears only once has mean 0. Which terms are left?",
    moral="The skewness is γ Σ wᵢ³, at most |γ| max |wᵢ| in size. Small leverages wash it out.",
    mistakes={
        "Scale the weights first, so that their squares add up to 1.": (
            lambda X, c, gamma: gamma * np.sum((c @ np.linalg.pinv(X)) ** 3)
        ),
        "Keep the signs: a negative weight turns the noise's long tail to the other side.": (
            lambda X, c, gamma: gamma * np.sum(np.abs(_normalise_vector(c @ np.linalg.pinv(X))) ** 3)
        ),
        "The weights are proportional to XVc. You left out V.": lambda X, c, gamma: (
            gamma * np.sum(_normalise_vector(X @ c) ** 3)
        ),
        "γ is already a third moment: do not cube it.": (
            lambda X, c, gamma: np.sum((gamma * _normalise_vector(c @ np.linalg.pinv(X))) ** 3)
        ),
    },
)
def error_skewness(X: Array, c: Array, gamma: float) -> float:
    a = X @ np.linalg.solve(X.T @ X, c)
    w = a / np.linalg.norm(a)
    return gamma * np.sum(w**3)


failing_design = choice(
    "9.2",
    name="failing_design",
    answer="c",
    hint="With an intercept and one dummy variable, each fitted value is a group's mean. What is a row's leverage?",
    moral="A row in a group of m has leverage 1/m. What counts is the size of the smallest group, not n.",
    wrong={
        "a": "The points spread out, but together. Leverage ignores the unit of x, so this is the grid i/n.",
        "b": "That point's leverage is large at first. But it stays put while Σ(xᵢ − x̄)² grows, so it tends to 0.",
        "d": "The group's share tends to 0, but its size does not stop growing. Its leverages are about 1/√n.",
    },
)


@value(
    "9.3",
    hint="Y₁₀ − Y₁ has variance 2σ². The least-squares slope has variance σ²/Σ(xᵢ − x̄)².",
    moral="The shortcut is linear and unbiased, so it had to lose. It doubles the variance.",
    mistakes={
        "That is the ratio the other way up. By Gauss–Markov, the answer is at least 1.": lambda: 81 / (2 * 82.5),
        "That is the ratio of the standard deviations. Square it.": lambda: np.sqrt(2 * 82.5 / 81),
        "Both Y₁ and Y₁₀ are noisy: their difference has variance 2σ².": lambda: 82.5 / 81,
        "The line has an intercept, so centre x before you sum its squares.": lambda: 2 * 385 / 81,
    },
)
def variance_ratio() -> float:
    x = np.arange(1, 11)
    return (2 / 9**2) * np.sum((x - x.mean()) ** 2)


def _fit_ridge(X: Array, y: Array, penalty: float, intercept_penalty: float = 0.0) -> Array:
    return np.linalg.solve(X.T @ X + np.diag([intercept_penalty] + [penalty] * (X.shape[1] - 1)), X.T @ y)


@function(
    "9.4",
    inputs=lambda rng: (*draw_regression(rng), round(rng.uniform(0.2, 0.9), 2)),
    hint="Set the gradient to 0. The identity in XᵀX + nλI gives way to a diagonal matrix with one 0.",
    moral="Now adding a constant to Y changes only the intercept. Notebook 12 leaves it free in the same way.",
    mistakes={
        "You penalised the intercept too.": lambda X, y, lam: _fit_ridge(X, y, len(y) * lam, len(y) * lam),
        "The RSS is divided by n, so the matrix to add is of size nλ, not λ.": _fit_ridge,
        "Both terms carry a factor 1/2, and the two cancel: add nλ, not 2nλ.": (
            lambda X, y, lam: _fit_ridge(X, y, 2 * len(y) * lam)
        ),
    },
    compare_by=_offset_coefficients,
    tolerance=OPTIMISER_TOLERANCE,
)
def ridge_free_intercept(X: Array, y: Array, lam: float) -> Array:
    n, k = X.shape
    D = np.eye(k)
    D[0, 0] = 0
    return np.linalg.solve(X.T @ X + n * lam * D, X.T @ y)


def _compute_coverage(classical_variance: float, true_variance: float) -> float:
    return 2 * stats.norm.cdf(1.96 * np.sqrt(classical_variance / true_variance)) - 1


@value(
    "9.5",
    hint="The slope is a difference of two group means. Find n times its true variance. "
    "Then put the average of the σᵢ² in place of both variances: that is what the classical formula believes.",
    moral="The quiet group sets σ̃, while the noisy group decides the error. The interval misses one time in three.",
    mistakes={
        "That is the chance of a miss.": lambda: 1 - _compute_coverage(20, 1 / 0.9 + 90),
        "The width goes with the standard deviation: take the square root of the ratio of the variances.": (
            lambda: _compute_coverage(20**2, (1 / 0.9 + 90) ** 2)
        ),
        "3 is the standard deviation. The variance is 9.": lambda: _compute_coverage(1.2 / 0.09, 1 / 0.9 + 30),
        "σ̃² averages over rows, not over groups: it tends to 0.9 × 1 + 0.1 × 9.": (
            lambda: _compute_coverage(5 / 0.09, 1 / 0.9 + 90)
        ),
    },
    tolerance=0.005,  # accepts 0.64, and 0.643 from a ratio of standard deviations rounded to 0.47
)
def classical_coverage() -> float:
    true_variance = 1 / 0.9 + 9 / 0.1  # times n
    classical_variance = (0.9 * 1 + 0.1 * 9) * (1 / 0.9 + 1 / 0.1)
    return 2 * stats.norm.cdf(1.96 * np.sqrt(classical_variance / true_variance)) - 1


def _draw_prediction_problem(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    X, y = draw_regression(rng)
    return X, y, np.append(1, rng.normal(1, 1, X.shape[1] - 1).round(1))


def _compute_sandwich_se(X: Array, y: Array, x0: Array, exponent: int) -> float:
    A = np.linalg.pinv(X)
    return float(np.linalg.norm(x0 @ A * (y - X @ A @ y) / (1 - np.diag(X @ A)) ** (exponent / 2)))


@function(
    "9.6",
    inputs=_draw_prediction_problem,
    hint="ŷ = Σ aᵢYᵢ with a = XVx₀, so its variance is Σ aᵢ²σᵢ². Put eᵢ/(1 − hᵢ) in place of σᵢ.",
    moral="Each row's residual counts as much as that row counts in ŷ. The band is now wide where the noise is.",
    mistakes={
        "You used the raw residuals (HC0), which are too small. Divide each by 1 − hᵢ.": (
            lambda X, y, x0: _compute_sandwich_se(X, y, x0, 0)
        ),
        "You divided eᵢ² by 1 − hᵢ (HC2). HC3 divides it by (1 − hᵢ)².": lambda X, y, x0: _compute_sandwich_se(
            X, y, x0, 1
        ),
        "That is the variance. Take its square root.": lambda X, y, x0: _compute_sandwich_se(X, y, x0, 2) ** 2,
    },
)
def hc3_mean_se(X: Array, y: Array, x0: Array) -> float:
    A = np.linalg.solve(X.T @ X, X.T)
    e, h = y - X @ A @ y, np.diag(X @ A)
    return np.linalg.norm((x0 @ A) * e / (1 - h))


def _draw_weighted_problem(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    X, y = draw_regression(rng)
    return X, y, rng.uniform(0.5, 4, len(y)).round(1)


@function(
    "9.7",
    inputs=_draw_weighted_problem,
    hint="Divide each row of X, its 1 included, and each response by its σᵢ. `sd[:, None]` is a column.",
    moral="A row with twice the standard deviation counts four times less. Only the ratios of the σᵢ matter.",
    mistakes={
        "That is ordinary least squares: unbiased, but no longer the best.": lambda X, y, sd: fit_coefficients(X, y),
        "The squared residuals are weighted by 1/σᵢ², so the rows are divided by σᵢ, not by σᵢ².": (
            lambda X, y, sd: fit_coefficients(X / sd[:, None] ** 2, y / sd**2)
        ),
        "You weighted the squared residuals by 1/σᵢ. The weight is 1/σᵢ².": (
            lambda X, y, sd: fit_coefficients(X / np.sqrt(sd)[:, None], y / np.sqrt(sd))
        ),
        "You gave the noisy rows more weight. Divide by σᵢ.": lambda X, y, sd: fit_coefficients(
            X * sd[:, None], y * sd
        ),
        "Divide the rows of X as well as y.": lambda X, y, sd: fit_coefficients(X, y / sd),
    },
    compare_by=_offset_coefficients,
    tolerance=OPTIMISER_TOLERANCE,
)
def weighted_fit(X: Array, y: Array, sd: Array) -> Array:
    return np.linalg.lstsq(X / sd[:, None], y / sd)[0]

"""Exercises of 04_cochran."""

import numpy as np
lazy from scipy import stats

from coursekit.arrays import Array
from coursekit.exercises.checker import choice, function, value
from coursekit.exercises.fits import compute_rss
from coursekit.exercises.inputs import draw_regression


def _draw_linear_combination(rng: np.random.Generator) -> tuple[Array, float, Array]:
    X, _ = draw_regression(rng)
    return X, round(rng.uniform(1.5, 3), 1), rng.choice([-2.0, -1.0, 1.0, 3.0], X.shape[1])


@function(
    "4.1",
    inputs=_draw_linear_combination,
    hint="Apply Lemma 4.1 to θ̂, whose covariance is σ²V, with the one-row matrix A = cᵀ.",
    moral="The variance of cᵀθ̂ is σ² cᵀVc. You needed no response: precision is known before any Y is measured.",
    mistakes={
        "That is the variance. Take its square root.": lambda X, sigma, c: sigma**2 * c @ np.linalg.solve(X.T @ X, c),
        "You used only the diagonal of V. The estimates are correlated, so their covariances count too.": (
            lambda X, sigma, c: sigma * np.sqrt(c**2 @ np.diag(np.linalg.inv(X.T @ X)))
        ),
        "You used XᵀX where its inverse V belongs.": lambda X, sigma, c: sigma * np.linalg.norm(X @ c),
        "The covariance of θ̂ is σ²V, not σV.": lambda X, sigma, c: np.sqrt(sigma * c @ np.linalg.solve(X.T @ X, c)),
    },
)
def combination_sd(X: Array, sigma: float, c: Array) -> float:
    V = np.linalg.inv(X.T @ X)
    return sigma * np.sqrt(c @ V @ c)


@function(
    "4.2",
    inputs=draw_regression,
    hint="Get θ̂ from `np.linalg.lstsq`, then the residuals. `X.shape` gives n and k.",
    moral="The residuals live in n − k dimensions, so n − k is the divisor that removes the bias.",
    mistakes={
        "You divided by n, not n − k: that is σ̂², which is biased.": lambda X, y: compute_rss(X, y) / len(y),
        "You divided by n − 1, which is right only when k = 1.": lambda X, y: compute_rss(X, y) / (len(y) - 1),
        "You divided by n − k − 1, but k already counts the intercept.": (
            lambda X, y: compute_rss(X, y) / (len(y) - X.shape[1] - 1)
        ),
        "That is σ̃. Return its square.": lambda X, y: np.sqrt(compute_rss(X, y) / (len(y) - X.shape[1])),
    },
)
def unbiased_variance(X: Array, y: Array) -> float:
    n, k = X.shape
    residuals = y - X @ np.linalg.lstsq(X, y)[0]
    return residuals @ residuals / (n - k)


independent_pair = choice(
    "4.3",
    name="independent_pair",
    answer="c",
    hint="Ask two things of each pair. Is its covariance 0? Is it a Gaussian vector, a linear image of (g₁, g₂)?",
    moral="The pair is a linear image of g, hence Gaussian, and its covariance is 1 × 2 + 2 × (−1) = 0. You need both.",
    wrong={
        "a": "This is a Gaussian vector, but its covariance is 1 × 1 + 1 × (−2) = −1.",
        "b": "Each is N(0, 1) and their covariance is 0, but they share their absolute value. "
        "Two Gaussian variables need not form a Gaussian vector.",
        "d": "Their covariance is E g₁³ = 0, but the second is a function of the first.",
    },
)


def _draw_design_and_noise(rng: np.random.Generator) -> tuple[Array, Array]:
    X, _ = draw_regression(rng)
    return X, rng.normal(size=len(X)).round(2)


def _compute_squared_norms(X: Array, g: Array) -> Array:
    intercept_ss, rss = len(g) * g.mean() ** 2, compute_rss(X, g)
    return np.array([intercept_ss, g @ g - intercept_ss - rss, rss])


def _compute_ranks(X: Array) -> Array:
    return np.array([1, X.shape[1] - 1, len(X) - X.shape[1]])


@function(
    "4.4",
    inputs=_draw_design_and_noise,
    hint="P₁g repeats the mean of g, and Pg is the fit of g on X. The rank of a projector is its trace.",
    moral="The lengths add up to ‖g‖² and the degrees of freedom to n. Notebook 5 compares the last two pieces.",
    mistakes={
        "Those are the lengths. The χ² laws are those of their squares.": (
            lambda X, g: (np.sqrt(_compute_squared_norms(X, g)), _compute_ranks(X))
        ),
        "Your second piece is Pg, which still contains the first. Use (P − P₁)g.": (
            lambda X, g: (_compute_squared_norms(X, g) + np.array([0, len(g) * g.mean() ** 2, 0]), _compute_ranks(X))
        ),
        "P₁g has n equal entries, so its squared length is n times the squared mean.": (
            lambda X, g: (_compute_squared_norms(X, g) / [len(g), 1, 1], _compute_ranks(X))
        ),
        "The lengths are right, but P − P₁ has trace k − 1: the degrees of freedom must add up to n.": (
            lambda X, g: (_compute_squared_norms(X, g), _compute_ranks(X) + np.array([0, 1, 0]))
        ),
    },
)
def three_pieces(X: Array, g: Array) -> tuple[list[float], list[int]]:
    n, k = X.shape
    mean_vector = np.full(n, g.mean())  # P₁g
    fitted = X @ np.linalg.lstsq(X, g)[0]  # Pg
    projections = mean_vector, fitted - mean_vector, g - fitted
    return [projection @ projection for projection in projections], [1, k - 1, n - k]


what_survives = choice(
    "4.5",
    name="what_survives",
    answer="d",
    hint="Which statement did we prove before Gaussian vectors came in?",
    moral="E RSS and Cov θ̂ need only the noise's mean and covariance. The laws and the independence need more.",
    wrong={
        "a": "The χ² law needs Gaussian noise. Under skewed noise the widget's histogram is much too wide.",
        "b": "The variance of RSS involves the fourth moment of the noise. Compare the widget's two variances.",
        "c": "θ̂ and e are still uncorrelated, but that is not independence: the widget's cloud tilts.",
    },
)


@value(
    "4.6",
    hint="σ̂² < σ² means RSS/σ² < n. Which law does RSS/σ² follow?",
    moral="With five columns and twenty rows, the MLE understates the noise in about five samples out of six.",
    mistakes={
        "RSS/σ² has n − k degrees of freedom, not n.": lambda: stats.chi2.cdf(20, 20),
        "You used n − k − 1 degrees of freedom, but k already counts the intercept.": lambda: stats.chi2.cdf(20, 14),
        "That is the chance for σ̃² = RSS/(n − k). It too exceeds 1/2, since the χ² law is skewed.": (
            lambda: stats.chi2.cdf(15, 15)
        ),
        "That is the chance that σ̂² is too large.": lambda: stats.chi2.sf(20, 15),
    },
)
def chance_too_small() -> float:
    return stats.chi2.cdf(20, df=20 - 5)


def _draw_interval_inputs(rng: np.random.Generator) -> tuple[float, int, int, float]:
    n, k = int(rng.integers(12, 40)), int(rng.integers(2, 7))
    return round(rng.uniform(60, 200), 1), n, k, float(rng.choice([0.01, 0.05, 0.1]))


def _compute_sigma_bounds(rss: float, df: int, tail_probability: float) -> Array:
    return np.sqrt(rss / stats.chi2.ppf([1 - tail_probability, tail_probability], df))


@function(
    "4.7",
    inputs=_draw_interval_inputs,
    hint="With probability 1 − α, RSS/σ² lies between two quantiles of χ²(n − k). Solve both inequalities for σ.",
    moral="The law of RSS/σ² holds no unknown, so it can be turned into an interval. Notebook 5 does the same for θ.",
    mistakes={
        "The ends are swapped: dividing by the larger quantile gives the lower end.": (
            lambda rss, n, k, alpha: _compute_sigma_bounds(rss, n - k, alpha / 2)[::-1]
        ),
        "That interval is for σ². Take square roots.": lambda rss, n, k, alpha: (
            _compute_sigma_bounds(rss, n - k, alpha / 2) ** 2
        ),
        "RSS/σ² has n − k degrees of freedom, not n.": lambda rss, n, k, alpha: _compute_sigma_bounds(
            rss, n, alpha / 2
        ),
        "You left α in each tail, so the interval misses with probability 2α.": (
            lambda rss, n, k, alpha: _compute_sigma_bounds(rss, n - k, alpha)
        ),
    },
)
def sigma_interval(rss: float, n: int, k: int, alpha: float) -> tuple[float, float]:
    lower_quantile, upper_quantile = stats.chi2.ppf([alpha / 2, 1 - alpha / 2], df=n - k)
    return np.sqrt(rss / upper_quantile), np.sqrt(rss / lower_quantile)

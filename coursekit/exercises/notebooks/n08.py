"""Exercises of 08_prediction."""

import numpy as np
lazy from scipy import stats

from coursekit.arrays import Array
from coursekit.exercises.checker import choice, function, value
from coursekit.exercises.fits import compute_rss, fit_coefficients
from coursekit.exercises.inputs import draw_regression, draw_simple_regression


def _compute_leverage(X: Array, row: Array) -> float:
    return float(row @ np.linalg.solve(X.T @ X, row))


def _compute_interval(X: Array, y: Array, row: Array, variance: float) -> Array:
    """Return ⟨row, θ̂⟩ ± q σ̃ √variance, at 95%."""
    df = len(y) - X.shape[1]
    margin = stats.t.ppf(0.975, df) * np.sqrt(compute_rss(X, y) / df * variance)
    return row @ fit_coefficients(X, y) + np.array([-margin, margin])


def _draw_new_row(rng: np.random.Generator, k: int) -> Array:
    return np.append(1, rng.normal(1, 1.5, k - 1).round(1))


def _draw_line_and_points(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    return *draw_simple_regression(rng), np.sort(rng.uniform(-3, 6, 4)).round(1)


def _compute_half_widths(
    x: Array, y: Array, x_new: Array, leverage_offset: float = 0, parameter_count: int = 2, probability: float = 0.975
) -> Array:
    X = np.vander(x, 2)
    h = np.array([_compute_leverage(X, row) for row in np.vander(x_new, 2)])
    return stats.t.ppf(probability, len(x) - 2) * np.sqrt(
        compute_rss(X, y) / (len(x) - parameter_count) * (h + leverage_offset)
    )


@function(
    "8.1",
    inputs=_draw_line_and_points,
    hint="Fit the line with `np.polyfit(x, y, 1)`. Here k = 2, and the half-width is q σ̃ √h₀.",
    moral="The band is narrowest at the mean of x. Far from it, the slope's error dominates: the band is a cone.",
    mistakes={
        "You divided the RSS by n, as the slides do. Divide by n − 2.": lambda x, y, places: _compute_half_widths(
            x, y, places, parameter_count=0
        ),
        "A line has k = 2 columns, so divide the RSS by n − 2.": lambda x, y, places: _compute_half_widths(
            x, y, places, parameter_count=1
        ),
        "You left out 1/n: even at the mean of x, the height of the line is uncertain.": (
            lambda x, y, places: _compute_half_widths(x, y, places, -1 / len(x))
        ),
        "That band is for a new observation. The mean needs h₀, not 1 + h₀.": lambda x, y, places: _compute_half_widths(
            x, y, places, 1
        ),
        "A 95% interval leaves 2.5% in each tail: take the quantile of order 0.975.": (
            lambda x, y, places: _compute_half_widths(x, y, places, probability=0.95)
        ),
    },
)
def half_widths(x: Array, y: Array, places: Array) -> Array:
    n = len(x)
    residuals = y - np.polyval(np.polyfit(x, y, 1), x)
    sigma_tilde = np.sqrt(residuals @ residuals / (n - 2))
    h0 = 1 / n + (places - x.mean()) ** 2 / np.sum((x - x.mean()) ** 2)
    return stats.t.ppf(0.975, n - 2) * sigma_tilde * np.sqrt(h0)


def _draw_average_problem(rng: np.random.Generator) -> tuple[Array, Array, Array, int]:
    X, y = draw_regression(rng)
    return X, y, _draw_new_row(rng, X.shape[1]), int(rng.integers(3, 12))


@function(
    "8.2",
    inputs=_draw_average_problem,
    hint="The error is the average of m new noises, minus ŷ − ⟨x₀, θ⟩. The two are independent: add their variances.",
    moral="The variance is σ²(1/m + h₀). New noises average out, but all m markets share the error of your one fit.",
    mistakes={
        "You divided h₀ by m too. The m markets share one θ̂, whose error does not average out.": (
            lambda X, y, x0, m: _compute_interval(X, y, x0, (1 + _compute_leverage(X, x0)) / m)
        ),
        "That is the interval for one observation. An average of m noises has variance σ²/m.": (
            lambda X, y, x0, m: _compute_interval(X, y, x0, 1 + _compute_leverage(X, x0))
        ),
        "That is the interval for the mean. An average of m observations still holds some noise.": (
            lambda X, y, x0, m: _compute_interval(X, y, x0, _compute_leverage(X, x0))
        ),
        "You added standard deviations. Add the variances, then take the root.": (
            lambda X, y, x0, m: _compute_interval(X, y, x0, (m**-0.5 + _compute_leverage(X, x0) ** 0.5) ** 2)
        ),
    },
)
def average_interval(X: Array, y: Array, x0: Array, m: int) -> tuple[float, float]:
    n, k = X.shape
    theta_hat = np.linalg.lstsq(X, y)[0]
    sigma_tilde = np.linalg.norm(y - X @ theta_hat) / np.sqrt(n - k)
    h0 = x0 @ np.linalg.solve(X.T @ X, x0)
    margin = stats.t.ppf(0.975, n - k) * sigma_tilde * np.sqrt(1 / m + h0)
    return x0 @ theta_hat - margin, x0 @ theta_hat + margin


def _compute_coverage(variance_ratio: float) -> float:
    return 2 * stats.t.cdf(stats.t.ppf(0.975, 24) * np.sqrt(variance_ratio), 24) - 1


@value(
    "8.3",
    hint="Divide |Y₀ − ŷ| ≤ q σ̂ √h₀ by σ̃ √(1 + h₀). The left side becomes |T|, and σ̂/σ̃ is not random.",
    moral="Coverage is P(|T| ≤ q √((n − k)/n) √(h₀/(1 + h₀))). The wrong target costs far more than the wrong divisor.",
    mistakes={
        "That is how often it covers the mean. The new observation has its own noise.": lambda: _compute_coverage(
            24 / 30
        ),
        "That is the coverage with σ̃. The colleague uses σ̂ = σ̃ √((n − k)/n).": lambda: _compute_coverage(0.4 / 1.4),
        "Y₀ − ŷ has variance σ²(1 + h₀), not σ².": lambda: _compute_coverage(24 / 30 * 0.4),
        "That is how often it misses.": lambda: 1 - _compute_coverage(24 / 30 * 0.4 / 1.4),
        "You used N(0, 1). The quantile and the probability both come from t(n − k).": (
            lambda: 2 * stats.norm.cdf(1.96 * np.sqrt(24 / 30 * 0.4 / 1.4)) - 1
        ),
    },
    tolerance=0.006,  # accepts 0.67, and a simulation with 200,000 samples
)
def true_coverage() -> float:
    critical_value = stats.t.ppf(0.975, 24) * np.sqrt(24 / 30) * np.sqrt(0.4 / 1.4)
    return 2 * stats.t.cdf(critical_value, 24) - 1


hidden_extrapolation = choice(
    "8.4",
    name="hidden_extrapolation",
    answer="b",
    hint="Sketch the cloud of the two predictors. Proposition 8.4 measures distance in units of the cloud's spread.",
    moral="Each value is ordinary, but the pair lies across the cloud's thin direction. Checking ranges would miss it.",
    wrong={
        "a": "That is the centre of the data, where h₀ takes its least value, 1/n.",
        "c": "It is farther from the centre by a ruler, but along the cloud, where the data pin the fit well.",
        "d": "Its second value is out of range, but it lies along the cloud: its squared distance is only about 9.",
    },
)


def _average_scaled_residuals(X: Array, y: Array, exponent: int, leverage_weight: float = 0) -> float:
    """Return the mean of eᵢ²(1 + leverage_weight × hᵢ)/(1 − hᵢ)^exponent."""
    h, residuals = np.diag(X @ np.linalg.pinv(X)), y - X @ fit_coefficients(X, y)
    return float(np.mean(residuals**2 * (1 + leverage_weight * h) / (1 - h) ** exponent))


@function(
    "8.5",
    inputs=draw_regression,
    hint="The target is σ²(1 + k/n), and you know an unbiased estimator of σ².",
    moral="It equals RSS/n + 2kσ̃²/n: the training error plus a fine for each column, as in Mallows' Cp and AIC.",
    mistakes={
        "That is the training error, whose mean is σ²(1 − k/n).": lambda X, y: compute_rss(X, y) / len(y),
        "That estimates the floor σ². The fit's own error adds σ²k/n.": lambda X, y: (
            compute_rss(X, y) / (len(y) - X.shape[1])
        ),
        "You put RSS/n in place of σ², and it is biased. Use RSS/(n − k).": (
            lambda X, y: compute_rss(X, y) / len(y) * (1 + X.shape[1] / len(y))
        ),
        "That is leave-one-out cross-validation. It predicts rows outside each fit, so it overestimates this error.": (
            lambda X, y: _average_scaled_residuals(X, y, 2)
        ),
        "That is unbiased too, but it is not a multiple of the RSS. Estimate σ² by RSS/(n − k).": (
            lambda X, y: _average_scaled_residuals(X, y, 1) * (1 + X.shape[1] / len(y))
        ),
        "That is unbiased too, but it weights each residual by its leverage. Return a multiple of the RSS.": (
            lambda X, y: _average_scaled_residuals(X, y, 1, leverage_weight=1)
        ),
    },
)
def future_error(X: Array, y: Array) -> float:
    n, k = X.shape
    residuals = y - X @ np.linalg.lstsq(X, y)[0]
    return residuals @ residuals / (n - k) * (1 + k / n)


def _draw_budget_problem(rng: np.random.Generator) -> tuple[Array, Array, float]:
    theta = rng.uniform([5, 0.04, 0.01, 0.001], [8, 0.05, 0.02, 0.0012]).round(4)
    if rng.random() < 0.5:
        theta[[1, 2]] = theta[[2, 1]]
    # Three totals, whose vertex is outside [0, total], feasible, and above the cap.
    return theta, rng.uniform([5, 55, 170], [12, 80, 250]).round(), float(rng.integers(40, 50))


def _compute_vertex(theta: Array, totals: Array) -> Array:
    return totals / 2 + (theta[2] - theta[1]) / (2 * theta[3])


@function(
    "8.6",
    inputs=_draw_budget_problem,
    hint="Put TV = total − Radio. Sales are then a concave parabola in Radio: find its peak, then clip it.",
    moral="The product pulls towards an even split. The two separate slopes only shift it, by a fixed amount.",
    mistakes={
        "That is the peak of the parabola, which may lie outside the budgets allowed.": (
            lambda theta, totals, cap: _compute_vertex(theta, totals)
        ),
        "A budget cannot be negative.": (
            lambda theta, totals, cap: np.minimum(_compute_vertex(theta, totals), np.minimum(totals, cap))
        ),
        "Radio cannot exceed the total.": lambda theta, totals, cap: np.clip(_compute_vertex(theta, totals), 0, cap),
        "You swapped TV and Radio: `theta[1]` goes with TV.": (
            lambda theta, totals, cap: np.clip(totals - _compute_vertex(theta, totals), 0, np.minimum(totals, cap))
        ),
        "Radio cannot exceed `cap`.": lambda theta, totals, cap: np.clip(_compute_vertex(theta, totals), 0, totals),
    },
    # The offset turns the relative tolerance into an absolute one of 0.1, which a budget of 0 needs.
    compare_by=lambda radio, *_: np.add(radio, 1000),
    tolerance=1e-4,
)
def best_radio(theta: Array, totals: Array, cap: float) -> Array:
    vertex = totals / 2 + (theta[2] - theta[1]) / (2 * theta[3])
    return np.clip(vertex, 0, np.minimum(totals, cap))


def _draw_row_pair(rng: np.random.Generator) -> tuple[Array, Array, Array, Array]:
    X, y = draw_regression(rng)
    return X, y, _draw_new_row(rng, X.shape[1]), _draw_new_row(rng, X.shape[1])


@function(
    "8.7",
    inputs=_draw_row_pair,
    hint="The gain is ⟨a − b, θ⟩. Apply Theorem 8.1 to the row a − b.",
    moral="What the two predictions share cancels. Two intervals can overlap while their difference is clearly not 0.",
    mistakes={
        "You added the two variances, but both predictions come from one θ̂ and are correlated.": (
            lambda X, y, a, b: _compute_interval(X, y, a - b, _compute_leverage(X, a) + _compute_leverage(X, b))
        ),
        "The target is a difference of means, so no new noise enters.": (
            lambda X, y, a, b: _compute_interval(X, y, a - b, 1 + _compute_leverage(X, a - b))
        ),
        "That is the gain of b over a.": lambda X, y, a, b: _compute_interval(X, y, b - a, _compute_leverage(X, a - b)),
    },
)
def gain_interval(X: Array, y: Array, a: Array, b: Array) -> tuple[float, float]:
    n, k = X.shape
    theta_hat, c = np.linalg.lstsq(X, y)[0], a - b
    sigma_tilde = np.linalg.norm(y - X @ theta_hat) / np.sqrt(n - k)
    margin = stats.t.ppf(0.975, n - k) * sigma_tilde * np.sqrt(c @ np.linalg.solve(X.T @ X, c))
    return c @ theta_hat - margin, c @ theta_hat + margin


what_shows_cause = choice(
    "8.8",
    name="what_shows_cause",
    answer="c",
    hint="Suppose that the firm spends more where it already sells more. Which of these would not be fooled?",
    moral="A lot makes the budget independent of all else about a market, so a real gap is the budget's doing.",
    wrong={
        "a": "More markets measure the association more precisely. It stays an association.",
        "b": "Held-out markets got their budgets in the same way. A hidden cause helps to predict them just as well.",
        "d": "A small p-value rules out chance, not a hidden cause of both budgets and sales.",
    },
)

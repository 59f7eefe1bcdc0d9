"""Exercises of 02_mle_is_least_squares."""

import numpy as np

from coursekit.arrays import Array
from coursekit.exercises.checker import choice, function, value
from coursekit.exercises.inputs import draw_regression, draw_simple_regression
lazy import coursekit as ck


def _draw_predictions(rng: np.random.Generator) -> tuple[Array, Array, float]:
    x, y = draw_simple_regression(rng)
    return y, (y.mean() + 0.5 * x).round(2), round(rng.uniform(1.5, 3), 2)


def _draw_regression_and_theta(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    X, y = draw_regression(rng)
    return X, y, rng.normal(size=X.shape[1]).round(2)


def _draw_heteroscedastic_inputs(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    x, y = draw_simple_regression(rng)
    return x, y, rng.uniform(0.5, 3, len(x)).round(2)


def _draw_sufficient_statistics(rng: np.random.Generator) -> tuple[float, ...]:
    x, y = draw_simple_regression(rng)
    return len(x), *(round(float(total), 4) for total in (x.sum(), y.sum(), x @ x, x @ y))


def _compute_line_from_slope(n: int, sum_x: float, sum_y: float, slope: float) -> tuple[float, float]:
    return (sum_y - slope * sum_x) / n, slope


def _fit_advertising_slope(response: str, predictor: str) -> float:
    return ck.ols(f"{response} ~ {predictor}", ck.load("advertising")).coef[predictor]


@function(
    "2.1",
    inputs=_draw_predictions,
    hint="Take the logarithm of one Gaussian density, then add over the n rows. The constant appears n times.",
    moral="The predictions enter only through the sum of squared residuals.",
    mistakes={
        "The term −½ log(2πσ²) comes once for each row, so n times in all.": lambda y, mean, sigma: (
            -np.log(2 * np.pi * sigma**2) / 2 - np.sum((y - mean) ** 2) / (2 * sigma**2)
        ),
        "`sigma` is the standard deviation. The density has its square.": lambda y, mean, sigma: (
            -len(y) / 2 * np.log(2 * np.pi * sigma) - np.sum((y - mean) ** 2) / (2 * sigma)
        ),
        "The squares are divided by 2σ², not by σ².": lambda y, mean, sigma: (
            -len(y) / 2 * np.log(2 * np.pi * sigma**2) - np.sum((y - mean) ** 2) / sigma**2
        ),
        "Keep the term −(n/2) log(2πσ²): it matters as soon as σ varies.": lambda y, mean, sigma: (
            -np.sum((y - mean) ** 2) / (2 * sigma**2)
        ),
    },
)
def log_likelihood(y: Array, mean: Array, sigma: float) -> float:
    rss = np.sum((y - mean) ** 2)
    return -len(y) / 2 * np.log(2 * np.pi * sigma**2) - rss / (2 * sigma**2)


@value(
    "2.2",
    hint="In ℓ(A) − ℓ(B) the constants cancel, so n is not needed. Then undo the logarithm.",
    moral="A gap of 2% in the RSS is a factor of 9 in the likelihood: what counts is the gap divided by 2σ².",
    mistakes={
        "That is the difference of the log-likelihoods. Take its exponential.": lambda: 40 / 18,
        "That is L(B)/L(A). The line with the smaller RSS has the greater likelihood.": lambda: np.exp(-40 / 18),
        "Divide the gap by 2σ², not by σ².": lambda: np.exp(40 / 9),
        "Divide the gap by 2σ², not by 2σ.": lambda: np.exp(40 / 6),
    },
)
def likelihood_ratio() -> float:
    return np.exp((2150 - 2110) / (2 * 3**2))


what_breaks_it = choice(
    "2.3",
    name="what_breaks_it",
    answer="c",
    hint="In each case, write ℓ. Does every squared residual still have the same factor in front of it?",
    moral="Each square is divided by its own variance, so unequal variances call for a weighted sum of squares.",
    wrong={
        "a": "The proof never uses the form of r. A non-linear r only makes the minimum harder to find.",
        "b": "Every σ ranks the values of θ in the same order, so you need not know it.",
        "d": "The theorem holds for every n. With few rows the estimate is poor, but it is still the MLE.",
    },
)


@function(
    "2.4",
    inputs=_draw_sufficient_statistics,
    hint="Expanding gives Sxx = Σx² − n x̄², and likewise for SxY. The line then goes through the point of means.",
    moral="The line depends on the data only through these five numbers, so very different clouds can share it.",
    mistakes={
        "Return the intercept first, then the slope.": lambda n, x, y, xx, xy: _compute_line_from_slope(
            n, x, y, (n * xy - x * y) / (n * xx - x**2)
        )[::-1],
        "Centre the sums: Σxy/Σx² is the slope of a line through the origin.": lambda n, x, y, xx, xy: (
            _compute_line_from_slope(n, x, y, xy / xx)
        ),
        "A factor n is missing: Sxx is Σx² − n x̄², not Σx² − x̄².": lambda n, x, y, xx, xy: _compute_line_from_slope(
            n, x, y, (xy - x * y / n**2) / (xx - x**2 / n**2)
        ),
    },
)
def fit_line(n: int, sum_x: float, sum_y: float, sum_xx: float, sum_xy: float) -> tuple[float, float]:
    mean_x, mean_y = sum_x / n, sum_y / n
    slope = (sum_xy - n * mean_x * mean_y) / (sum_xx - n * mean_x**2)
    return mean_y - slope * mean_x, slope


@value(
    "2.5",
    hint="Swap the roles of the two columns in Proposition 2.3, or in the formula given to `ck.ols`.",
    moral="It is not 1/0.0475 = 21.0. The two slopes multiply to the squared correlation, 0.612, and not to 1.",
    mistakes={
        "You inverted the old slope. The new fit minimises errors in TV, so it is another line.": lambda: (
            1 / _fit_advertising_slope("Sales", "TV")
        ),
        "That is the slope of Sales on TV. Make TV the response.": lambda: _fit_advertising_slope("Sales", "TV"),
        "That line goes through the origin. Keep the intercept.": lambda: ck.ols(
            "TV ~ Sales - 1", ck.load("advertising")
        ).coef["Sales"],
    },
)
def reverse_slope() -> float:
    return ck.ols("TV ~ Sales", ck.load("advertising")).coef["Sales"]


@function(
    "2.6",
    inputs=_draw_regression_and_theta,
    hint="Form the n residuals first. Multiplying them by `X.T` leaves k numbers, one for each column.",
    moral="Entry j is −2 times the inner product of column j with the residuals. At θ̂, all k are zero.",
    mistakes={
        "The sign is wrong: raising θ lowers the residuals Y − Xθ.": lambda X, y, theta: 2 * X.T @ (y - X @ theta),
        "Differentiating a square brings down a factor 2.": lambda X, y, theta: -X.T @ (y - X @ theta),
        "That is the gradient of the mean square. The RSS is a sum.": lambda X, y, theta: (
            -2 * X.T @ (y - X @ theta) / len(y)
        ),
    },
    tolerance=1e-3,  # accepts forward differences with a step of up to 1e-4
)
def rss_gradient(X: Array, y: Array, theta: Array) -> Array:
    return -2 * X.T @ (y - X @ theta)


@function(
    "2.7",
    inputs=_draw_heteroscedastic_inputs,
    hint="Up to a constant, −ℓ(θ) is half of Σ (yᵢ − θxᵢ)²/σᵢ². Set its derivative in θ to zero.",
    moral="This is weighted least squares: a row with twice the standard deviation counts four times less.",
    mistakes={
        "That is ordinary least squares, which trusts all rows alike. Use `sigmas`.": lambda x, y, sigmas: (
            x @ y / (x @ x)
        ),
        "The weights are 1/σᵢ², not 1/σᵢ.": lambda x, y, sigmas: (x / sigmas) @ y / ((x / sigmas) @ x),
        "A noisy row should count less, not more: divide by σᵢ².": lambda x, y, sigmas: (
            (x * sigmas**2) @ y / ((x * sigmas**2) @ x)
        ),
        "The weights belong in the denominator too.": lambda x, y, sigmas: (x / sigmas**2) @ y / (x @ x),
    },
    tolerance=1e-3,  # accepts scipy.optimize.minimize with its default tolerances
)
def weighted_slope(x: Array, y: Array, sigmas: Array) -> float:
    weights = 1 / sigmas**2
    return np.sum(weights * x * y) / np.sum(weights * x**2)


@value(
    "2.8",
    hint="Minimise Σ|yᵢ − θ|. As θ moves right, points on its left add to the loss and those on its right subtract.",
    moral="The loss falls until as many points lie on each side: the median. Replace 40 by 4000 and it stays put.",
    mistakes={
        "That is the mean, the MLE under Gaussian noise.": lambda: 12.0,
        "That is the midpoint of the extremes. Count the points on each side of θ.": lambda: 21.0,
        "That is the mean without the 40. The Laplace MLE keeps every point.": lambda: 5.0,
    },
)
def laplace_estimate() -> float:
    return np.median([2, 3, 7, 8, 40])

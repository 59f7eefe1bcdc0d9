"""Exercises of 05_t_and_f_tests."""

from collections.abc import Callable

import numpy as np
lazy from scipy import stats

import coursekit as ck
from coursekit.arrays import Array
from coursekit.exercises.checker import choice, function, value
from coursekit.exercises.inputs import draw_regression


def _fit_model(X: Array, y: Array) -> tuple[Array, Array, float, int]:
    """Return θ̂, V, σ̃² and n − k."""
    V, df = np.linalg.inv(X.T @ X), len(y) - X.shape[1]
    theta = V @ X.T @ y
    return theta, V, float(np.sum((y - X @ theta) ** 2)) / df, df


def _draw_coefficient_test(rng: np.random.Generator) -> tuple[Array, Array, int, float]:
    X, y = draw_regression(rng)
    j = int(rng.integers(1, X.shape[1]))
    return X, y, j, round(float(_fit_model(X, y)[0][j] + rng.choice([-1, 1]) * rng.uniform(0.2, 0.8)), 2)


def _compute_t_test(
    X: Array, y: Array, j: int, a: float, scale: float = 1, tail_count: int = 2, use_normal: bool = False
) -> Array:
    theta, V, variance, df = _fit_model(X, y)
    t = scale * (theta[j] - a) / np.sqrt(variance * V[j, j])
    return np.array([t, tail_count * (stats.norm.sf(abs(t)) if use_normal else stats.t.sf(abs(t), df))])


@function(
    "5.1",
    inputs=_draw_coefficient_test,
    hint="T = (θ̂ⱼ − a)/(σ̃ √Vⱼⱼ). Student's law is symmetric, so the p-value is twice the tail beyond |T|.",
    moral="Software prints the test of a = 0, but the same standard error tests any value.",
    mistakes={
        "You tested θⱼ = 0. Subtract a from the estimate.": lambda X, y, j, a: _compute_t_test(X, y, j, 0),
        "T is right, but you counted one tail. The test is two-sided.": lambda X, y, j, a: _compute_t_test(
            X, y, j, a, tail_count=1
        ),
        "T is right, but its law is t(n − k), not N(0, 1).": lambda X, y, j, a: _compute_t_test(
            X, y, j, a, use_normal=True
        ),
        "You divided RSS by n. The divisor is n − k.": (
            lambda X, y, j, a: _compute_t_test(X, y, j, a, np.sqrt(len(y) / _fit_model(X, y)[3]))
        ),
        "RSS/(n − k) is σ̃². The standard error needs its square root.": (
            lambda X, y, j, a: _compute_t_test(X, y, j, a, _fit_model(X, y)[2] ** -0.5)
        ),
    },
)
def t_and_p(X: Array, y: Array, j: int, a: float) -> tuple[float, float]:
    n, k = X.shape
    V = np.linalg.inv(X.T @ X)
    theta_hat = V @ X.T @ y
    sigma_tilde = np.sqrt(np.sum((y - X @ theta_hat) ** 2) / (n - k))
    T = (theta_hat[j] - a) / (sigma_tilde * np.sqrt(V[j, j]))
    return T, 2 * stats.t.sf(abs(T), n - k)


p_meaning = choice(
    "5.2",
    name="p_meaning",
    answer="c",
    hint="A p-value is a probability. Of which event, and computed under which assumption?",
    moral="A p-value assumes H₀ and measures how unusual the data are. It gives no probability to H₀ itself.",
    wrong={
        "a": "The p-value is computed assuming H₀, so it cannot be the probability of H₀. Here θ is not random.",
        "b": "A small coefficient other than 0 would give much the same data. Not rejecting H₀ does not prove it.",
        "d": "Under H₀ the p-value is uniform: a new sample is as likely to give 0.1 as 0.9.",
    },
)


def _find_min_sample_size(power: Callable[[int], Array | float]) -> int:
    return next(n for n in range(3, 1000) if power(n) >= 0.8)


@value(
    "5.3",
    hint="The shift is δ = θ₂/(σ √V₂₂) = √n/2, on n − 2 degrees of freedom. Raise n until the power reaches 0.8.",
    moral="80% power needs a shift of about 2.8, a little more in small samples. Half the slope needs four times n.",
    mistakes={
        "That would do if σ were known. Estimating it costs a little power: use n − 2 degrees of freedom.": (
            lambda: _find_min_sample_size(lambda n: stats.norm.sf(1.96 - np.sqrt(n) / 2))
        ),
        "The shift divides by σ, not by σ².": lambda: _find_min_sample_size(
            lambda n: ck.t_power(np.sqrt(n) / 4, n - 2)
        ),
        "That is for a one-sided test. The test of θ₂ = 0 is two-sided.": (
            lambda: _find_min_sample_size(lambda n: stats.nct.sf(stats.t.isf(0.05, n - 2), n - 2, np.sqrt(n) / 2))
        ),
        "You left out σ = 2.": lambda: _find_min_sample_size(lambda n: ck.t_power(np.sqrt(n), n - 2)),
    },
)
def rows_needed() -> int:
    return next(n for n in range(3, 1000) if ck.t_power(np.sqrt(n) / 2, n - 2) >= 0.8)


def _draw_linear_combination(rng: np.random.Generator) -> tuple[Array, Array, Array, float]:
    X, y = draw_regression(rng)
    return X, y, rng.choice([-2.0, -1.0, 1.0, 3.0], X.shape[1]), float(rng.choice([0.01, 0.05, 0.1]))


def _compute_interval(X: Array, y: Array, c: Array, alpha: float, mistake: str = "") -> Array:
    theta, V, variance, df = _fit_model(X, y)
    q = stats.norm.isf(alpha / 2) if mistake == "normal" else stats.t.isf(alpha / 2, df)
    variance_factor = c**2 @ np.diag(V) if mistake == "diagonal" else c @ V @ c
    return c @ theta + np.array([-q, q]) * np.sqrt(
        variance_factor * variance * (df / len(y) if mistake == "mle" else 1)
    )


@function(
    "5.4",
    inputs=_draw_linear_combination,
    hint="The centre is cᵀθ̂ and the standard error σ̃ √(cᵀVc). Leave α/2 in each tail of t(n − k).",
    moral="Compare two coefficients by the interval of their difference: their own two omit the covariance.",
    mistakes={
        "You used only the diagonal of V. The covariances of the estimates count too.": (
            lambda X, y, c, alpha: _compute_interval(X, y, c, alpha, "diagonal")
        ),
        "You left α in each tail. The quantile has order 1 − α/2.": lambda X, y, c, alpha: _compute_interval(
            X, y, c, 2 * alpha
        ),
        "The normal quantile is too small when σ is estimated. Use t(n − k).": (
            lambda X, y, c, alpha: _compute_interval(X, y, c, alpha, "normal")
        ),
        "You divided RSS by n, so the interval is too short.": lambda X, y, c, alpha: _compute_interval(
            X, y, c, alpha, "mle"
        ),
        "The ends are swapped: is your quantile negative?": lambda X, y, c, alpha: _compute_interval(X, y, c, alpha)[
            ::-1
        ],
    },
)
def combination_interval(X: Array, y: Array, c: Array, alpha: float) -> tuple[float, float]:
    n, k = X.shape
    V = np.linalg.inv(X.T @ X)
    theta_hat = V @ X.T @ y
    variance = np.sum((y - X @ theta_hat) ** 2) / (n - k)
    margin = stats.t.ppf(1 - alpha / 2, n - k) * np.sqrt(variance * c @ V @ c)
    return c @ theta_hat - margin, c @ theta_hat + margin


def _draw_nested_models(rng: np.random.Generator) -> tuple[Array, Array, int]:
    X, y = draw_regression(rng)
    X = np.column_stack([X, rng.normal(size=(len(y), 2)).round(2)])
    k = X.shape[1]  # 1, k₀ and k − k₀ must differ, or a wrong divisor would pass
    return X, y, int(rng.choice([k0 for k0 in range(2, k - 1) if 2 * k0 != k]))


def _compute_group_f(X: Array, y: Array, k0: int, divisor: int, use_null_variance: bool = False) -> float:
    (*_, variance, df), (*_, variance_0, df_0) = _fit_model(X, y), _fit_model(X[:, :k0], y)
    return (variance_0 * df_0 - variance * df) / divisor / (variance_0 if use_null_variance else variance)


@function(
    "5.5",
    inputs=_draw_nested_models,
    hint="Under H₀ the design is `X[:, :k0]`. Fit both designs, and count the constraints: m = k − k₀.",
    moral="F is the RSS gained for each added column, over what a useless column gains on average.",
    mistakes={
        "You did not divide by the number of constraints, m = k − k₀.": lambda X, y, k0: _compute_group_f(X, y, k0, 1),
        "m counts the columns tested, k − k₀, not the k₀ columns kept.": lambda X, y, k0: _compute_group_f(
            X, y, k0, k0
        ),
        "σ̃² must come from the large model: the small one's is inflated when H₀ is false.": (
            lambda X, y, k0: _compute_group_f(X, y, k0, X.shape[1] - k0, use_null_variance=True)
        ),
    },
)
def group_f(X: Array, y: Array, k0: int) -> float:
    n, k = X.shape
    rss_0, rss = (np.sum((y - D @ np.linalg.lstsq(D, y)[0]) ** 2) for D in (X[:, :k0], X))
    return (rss_0 - rss) / (k - k0) / (rss / (n - k))


def _draw_groups(rng: np.random.Generator) -> tuple[list[Array]]:
    sizes = rng.choice(np.arange(3, 10), int(rng.integers(3, 6)), replace=False)
    return ([rng.normal(rng.normal(5, 1.5), 1.5, size).round(1) for size in sizes],)


def _compute_anova_f(groups: list[Array], mistake: str) -> float:
    sizes, means = np.array([len(y) for y in groups]), np.array([y.mean() for y in groups])
    n, k = sizes.sum(), len(groups)
    grand_mean = means.mean() if mistake == "centre" else sizes @ means / n
    between = np.sum((1 if mistake == "weights" else sizes) * (means - grand_mean) ** 2)
    within = sum(len(y) * y.var() for y in groups)
    return between / within * {"raw": 1, "k": (n - k) / k}.get(mistake, (n - k) / (k - 1))


@function(
    "5.6",
    inputs=_draw_groups,
    hint="`np.concatenate(groups)` gives n and the overall mean. Each group's mean counts once for each of its rows.",
    moral="Means and sums determine this statistic, yet it is the F of a regression on dummy variables.",
    mistakes={
        "Weight each group's squared gap by its size.": lambda groups: _compute_anova_f(groups, "weights"),
        "The groups differ in size, so the overall mean is not the mean of their means.": (
            lambda groups: _compute_anova_f(groups, "centre")
        ),
        "Divide each sum of squares by its degrees of freedom.": lambda groups: _compute_anova_f(groups, "raw"),
        "Making k means equal takes k − 1 constraints, not k.": lambda groups: _compute_anova_f(groups, "k"),
    },
)
def anova_f(groups: list[Array]) -> float:
    responses = np.concatenate(groups)
    n, k = len(responses), len(groups)
    between = sum(len(y) * (y.mean() - responses.mean()) ** 2 for y in groups)
    within = sum(np.sum((y - y.mean()) ** 2) for y in groups)
    return (between / (k - 1)) / (within / (n - k))


def _compute_coverage(factor: float, df: float = 10) -> float:
    return 1 - 2 * stats.t.sf(factor * stats.t.ppf(0.975, df), df)


@value(
    "5.7",
    hint="σ̂ = σ̃ √((n − k)/n). Rewrite the event that the interval covers θⱼ as |T| ≤ something, with T ~ t(n − k).",
    moral="The interval misses about three times as often as it promises. The larger k/n, the worse it gets.",
    mistakes={
        "That is the promise. Only σ̃ keeps it.": lambda: 0.95,
        "(n − k)/n is the ratio of the variances. The interval shrinks by its square root.": lambda: _compute_coverage(
            0.5
        ),
        "σ̂ is smaller than σ̃, so the interval is shorter: your ratio is upside down.": lambda: _compute_coverage(
            2**0.5
        ),
        "That is the chance of missing.": lambda: 1 - _compute_coverage(0.5**0.5),
        "You removed only one tail.": lambda: (1 + _compute_coverage(0.5**0.5)) / 2,
        "You used n − k − 1 = 9 degrees of freedom. k counts the intercept already, so there are n − k = 10.": (
            lambda: _compute_coverage(0.5**0.5, df=9)
        ),
        "You used n − 1 or n degrees of freedom. T has n − k = 10.": lambda: _compute_coverage(0.5**0.5, df=19),
        "You used N(0, 1). The quantile and the probability both come from t(n − k).": (
            lambda: _compute_coverage(0.5**0.5, df=np.inf)
        ),
        "The quantile is right, but T has the distribution t(n − k), not N(0, 1).": (
            lambda: 1 - 2 * stats.norm.sf(stats.t.ppf(0.975, 10) * 0.5**0.5)
        ),
        "You used 1.96. The colleague's quantile is that of t(n − k).": lambda: 1 - 2 * stats.t.sf(1.96 * 0.5**0.5, 10),
    },
)
def true_coverage() -> float:
    return 1 - 2 * stats.t.sf(stats.t.ppf(0.975, 10) * np.sqrt(10 / 20), 10)

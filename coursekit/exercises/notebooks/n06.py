"""Exercises of 06_variable_selection."""

import numpy as np

from coursekit.arrays import Array
from coursekit.exercises.checker import choice, function, value
from coursekit.exercises.fits import compute_rss, fit_coefficients
from coursekit.exercises.inputs import draw_regression


def _draw_submodel(rng: np.random.Generator) -> tuple[Array, Array, float, list[int]]:
    X, _ = draw_regression(rng)
    k = X.shape[1]
    dropped_index = rng.integers(1, k)
    return (
        X,
        rng.uniform(0.4, 1.2, k).round(1),
        round(rng.uniform(1.5, 3), 1),
        [j for j in range(k) if j != dropped_index],
    )


@function(
    "6.1",
    inputs=_draw_submodel,
    hint="Compute μ = Xθ. The squared bias is the RSS of μ, with no noise, fitted on `X[:, keep]`.",
    moral="The columns that stay cover for those that leave, so only the part of μ that they cannot reach is lost.",
    mistakes={
        "That is the squared bias alone. Each kept column also costs σ².": (
            lambda X, theta, sigma, keep: compute_rss(X[:, keep], X @ theta)
        ),
        "Each column costs σ², not σ.": lambda X, theta, sigma, keep: (
            compute_rss(X[:, keep], X @ theta) + sigma * len(keep)
        ),
        "That is the expected RSS. The error holds σ²s, not σ²(n − s).": (
            lambda X, theta, sigma, keep: compute_rss(X[:, keep], X @ theta) + sigma**2 * (len(X) - len(keep))
        ),
        "You kept the old coefficients. The small model is refitted, so project μ on its columns.": (
            lambda X, theta, sigma, keep: np.sum((X @ theta - X[:, keep] @ theta[keep]) ** 2) + sigma**2 * len(keep)
        ),
    },
)
def expected_error(X: Array, theta: Array, sigma: float, keep: list[int]) -> float:
    mu, X_subset = X @ theta, X[:, keep]
    bias = mu - X_subset @ np.linalg.lstsq(X_subset, mu)[0]
    return bias @ bias + sigma**2 * len(keep)


def _compute_rss_increases(X: Array, y: Array) -> Array:
    return fit_coefficients(X, y) ** 2 / np.diag(np.linalg.inv(X.T @ X))


@function(
    "6.2",
    inputs=draw_regression,
    hint="Lemma 6.2 needs θ̂, the RSS and `np.diag(V)`. NumPy then treats all the columns at once.",
    moral="By Lemma 6.2, one fit determines all k values. That is how `ck.backward` takes a step.",
    mistakes={
        "Those are the rises. Add the RSS of the full model.": _compute_rss_increases,
        "Those are the t², which are the rises divided by σ̃².": (
            lambda X, y: _compute_rss_increases(X, y) / compute_rss(X, y) * (len(y) - X.shape[1])
        ),
        "You used ‖column j‖² for 1/Vⱼⱼ. Only the column's own part counts: the others cover for the rest.": (
            lambda X, y: compute_rss(X, y) + fit_coefficients(X, y) ** 2 * np.sum(X**2, axis=0)
        ),
        "Dropping a column raises the RSS: add, do not subtract.": lambda X, y: (
            compute_rss(X, y) - _compute_rss_increases(X, y)
        ),
    },
)
def rss_after_dropping(X: Array, y: Array) -> Array:
    V = np.linalg.inv(X.T @ X)
    theta_hat = V @ X.T @ y
    residuals = y - X @ theta_hat
    return residuals @ residuals + theta_hat**2 / np.diag(V)


@value(
    "6.3",
    hint="Only n log RSS and the penalty differ between the two models. The logarithm is the natural one.",
    moral="BIC prefers the small model. With 2 for log 50 the difference is +3.12, so AIC prefers the large one.",
    mistakes={
        "That is the difference in AIC. BIC charges log n for a column.": lambda: 50 * np.log(1.2) - 6,
        "The sign is wrong: take the small model's BIC minus the large one's.": lambda: (
            3 * np.log(50) - 50 * np.log(1.2)
        ),
        "Use natural logarithms.": lambda: 50 * np.log10(1.2) - 3 * np.log10(50),
        "The models differ by three columns, not one.": lambda: 50 * np.log(1.2) - np.log(50),
    },
    tolerance=0.008,  # accepts −2.6, and −2.63 from logarithms rounded to three digits
)
def bic_difference() -> float:
    return 50 * np.log(120 / 100) + np.log(50) * (3 - 6)


def _draw_selection_problem(rng: np.random.Generator) -> tuple[Array, Array, int]:
    n = int(rng.integers(20, 30))
    X = np.column_stack([np.ones(n), rng.normal(2, 1, (n, 7)) + 1.5 * rng.normal(size=(n, 1))]).round(2)
    return X, (10 + X @ rng.normal(size=8) + rng.normal(0, 2, n)).round(2), int(rng.integers(4, 7))


def _select_forward(X: Array, y: Array, steps: int, start: tuple[int, ...] = (0,)) -> list[int]:
    selected = list(start)
    for _ in range(steps):
        selected.append(
            min(set(range(1, X.shape[1])) - set(selected), key=lambda j: compute_rss(X[:, [*selected, j]], y))
        )
    return selected[len(start) :]


@function(
    "6.4",
    inputs=_draw_selection_problem,
    hint="Keep a list that starts as [0]. At each step, fit `X[:, kept + [j]]` for every j not yet in it.",
    moral="A column is judged by what it adds to those already in, not by what it does alone.",
    mistakes={
        "You ranked the columns by their fit alone. Judge each beside those already chosen.": (
            lambda X, y, steps: sorted(range(1, X.shape[1]), key=lambda j: compute_rss(X[:, [0, j]], y))[:steps]
        ),
        "Leave the intercept out of the list that you return.": lambda X, y, steps: [0, *_select_forward(X, y, steps)],
        "The columns are right. Return them in their order of entry.": lambda X, y, steps: sorted(
            _select_forward(X, y, steps)
        ),
        "Your fits have no intercept. Column 0 belongs to every model.": lambda X, y, steps: _select_forward(
            X, y, steps, ()
        ),
    },
)
def forward_order(X: Array, y: Array, steps: int) -> list[int]:
    selected = [0]
    for _ in range(steps):
        rss_by_column = {}
        for j in set(range(X.shape[1])) - set(selected):
            columns = X[:, [*selected, j]]
            rss_by_column[j] = np.sum((y - columns @ np.linalg.lstsq(columns, y)[0]) ** 2)
        selected.append(min(rss_by_column, key=lambda j: rss_by_column[j]))
    return selected[1:]


@value(
    "6.5",
    hint="Solve 1 − 0.95ᵐ ≥ 0.9 by taking logarithms, and round the right way.",
    moral="Forty-five tries, and nine studies in ten have a finding. Always report how many tests you ran.",
    mistakes={
        "mα is the expected number of false discoveries. It only bounds the chance of at least one.": lambda: 18,
        "With 44 tests the chance is still just below 90%. Round up.": lambda: 44,
        "The number of tests is an integer. Round up.": lambda: np.log(0.1) / np.log(0.95),
    },
)
def tests_needed() -> int:
    return int(np.ceil(np.log(1 - 0.9) / np.log(1 - 0.05)))


def _draw_pvalues(rng: np.random.Generator) -> tuple[Array, float]:
    """Draw (p, alpha). The p-value at `failing_rank` exceeds its Holm threshold, and the next one does not."""
    m, alpha = int(rng.integers(6, 9)), float(rng.choice([0.05, 0.1]))
    thresholds, failing_rank = alpha / np.arange(m, 0, -1), int(rng.integers(2, 4))
    p = 0.97 * thresholds
    p[failing_rank] = 1.05 * thresholds[failing_rank]
    p[-1] = rng.uniform(0.2, 0.9)
    return rng.permutation(p).round(5), alpha


def _compare_with_holm_thresholds(p: Array, alpha: float) -> Array:
    return p <= alpha / (len(p) - p.argsort().argsort())


@function(
    "6.6",
    inputs=_draw_pvalues,
    hint="Loop over `enumerate(np.argsort(p))`, and `break` at the first p-value above its threshold.",
    moral="Holm rejects all that Bonferroni does, and sometimes more, with the same guarantee (Problem 6.B).",
    mistakes={
        "That is Bonferroni's rule. Holm's threshold rises after each rejection.": lambda p, alpha: p <= alpha / len(p),
        "You went on after the first failure. Stop there, even if a later p-value meets its threshold.": (
            _compare_with_holm_thresholds
        ),
        "You compared every p-value with α, which corrects nothing.": lambda p, alpha: p <= alpha,
        "Your answer follows the sorted p-values. Put it back in the order of `p`.": (
            lambda p, alpha: np.logical_and.accumulate(_compare_with_holm_thresholds(np.sort(p), alpha))
        ),
    },
)
def holm(p: Array, alpha: float) -> Array:
    rejected = np.zeros(len(p), dtype=bool)
    for rank, j in enumerate(np.argsort(p)):
        if p[j] > alpha / (len(p) - rank):
            break
        rejected[j] = True
    return rejected


honest_study = choice(
    "6.7",
    name="honest_study",
    answer="c",
    hint="For each study, ask whether the responses used in the test had any say in what is tested.",
    moral="A choice that looks only at X leaves the noise untouched. It is looking at Y that spoils a test.",
    wrong={
        "a": "The screening saw every response, those of the second half included. Split first.",
        "b": "Half of the rows in the test chose the gene, and they bring their luck with them.",
        "d": "Each split is valid alone, but the best of ten is a new selection, made on the test halves.",
    },
)

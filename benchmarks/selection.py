"""Selection and sparse estimators, against loops over statsmodels, scikit-learn and the full linear program."""

import itertools
from functools import partial

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LassoCV, LassoLarsCV, lars_path, lasso_path
from sklearn.preprocessing import scale

import coursekit as ck
from benchmarks.timing import compare_timings, print_heading
from tests.dantzig_reference import solve_full_dantzig_program


def draw_sample(n, p):
    rng = np.random.default_rng(p)
    X = rng.normal(size=(n, p)) + 0.5 * rng.normal(size=(n, 1))
    return X, X[:, :6] @ rng.uniform(0.5, 2, 6) + rng.normal(size=n)


def compute_aic(X, y, columns):
    return sm.OLS(y, np.column_stack([np.ones(len(y)), X[:, list(columns)]])).fit().aic


def search_subsets_with_statsmodels(X, y):
    all_columns = (
        subset for size in range(X.shape[1] + 1) for subset in itertools.combinations(range(X.shape[1]), size)
    )
    return min(all_columns, key=partial(compute_aic, X, y))


def search_stepwise_with_statsmodels(X, y, forward):
    all_columns = frozenset(range(X.shape[1]))
    current = frozenset() if forward else all_columns
    while True:
        candidates = [current ^ {j} for j in (all_columns - current if forward else current)]
        if (best := min([current, *candidates], key=partial(compute_aic, X, y))) == current:
            return best
        current = best


def fit_selected(method, X, y):
    return method(X, y).fit.coef


def compare_lasso(n, p):
    X, y = draw_sample(n, p)
    path, grid = partial(ck.penalty_path, X, y), ck.penalty_path(X, y).penalties
    compare_timings(
        f"Lasso path, {n:,} × {p:,}: lars_path",
        path,
        lambda: lars_path(scale(X), y - y.mean(), method="lasso", alpha_min=grid[-1], max_iter=2000),
        1 / 1.2,
    )
    compare_timings(
        f"Lasso path, {n:,} × {p:,}: lasso_path", path, lambda: lasso_path(scale(X), y - y.mean(), alphas=grid), 1 / 1.2
    )
    cv_grid = ck.lasso(X, y).cv.index.to_numpy()
    for tol in (1e-4, 1e-8):  # scikit-learn's default, and one that gives six digits or so
        compare_timings(
            f"Lasso cross-validation, {n:,} × {p:,}: LassoCV, tol={tol:g}",
            partial(ck.lasso, X, y),
            lambda tol=tol: LassoCV(alphas=cv_grid, cv=5, tol=tol, max_iter=100_000).fit(scale(X), y),
            1 / 1.2,
        )
    compare_timings(
        f"Lasso cross-validation, {n:,} × {p:,}: LassoLarsCV",
        partial(ck.lasso, X, y),
        lambda: LassoLarsCV(cv=5).fit(scale(X), y),
        1 / 1.2,
    )


def main():
    print_heading("Selection, against a statsmodels loop")
    X, y = draw_sample(200, 15)
    compare_timings(
        "Best subset, 200 × 15",
        partial(fit_selected, ck.best_subset, X, y),
        partial(search_subsets_with_statsmodels, X, y),
        100,
    )
    X, y = draw_sample(300, 50)
    for method in (ck.backward, ck.forward):
        compare_timings(
            f"{method.__name__.title()}, 300 × 50",
            partial(fit_selected, method, X, y),
            partial(search_stepwise_with_statsmodels, X, y, method is ck.forward),
            10,
        )
    print_heading("Lasso, against scikit-learn")
    for n, p in ((442, 10), (100, 500), (2000, 200), (200, 5000)):
        compare_lasso(n, p)
    print_heading("Dantzig selector, against the full program")
    for n, p, target in ((100, 500, 10), (200, 1000, 100)):
        X, y = draw_sample(n, p)
        penalty = np.sqrt(np.log(p) / n)
        compare_timings(
            f"{n} × {p:,}, λ = √(log p / n)",
            partial(ck.dantzig, X, y, penalty),
            partial(solve_full_dantzig_program, X, y, penalty),
            target,
        )

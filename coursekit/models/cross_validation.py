"""K-fold cross-validation. The estimator gets the raw training rows, so all preprocessing is redone in each fold."""

from collections.abc import Callable
from typing import Unpack

import numpy as np
lazy import pandas as pd

from coursekit._progress import progress_bar
from coursekit._validation import validate_count
from coursekit.arrays import Array, Data
from coursekit.design.builder import DataOptions, build_design
from coursekit.design.design import Design


class CVOptions(DataOptions, total=False):
    folds: int
    seed: int


def build_wide_design(
    X: Data, y: Data | None, folds: int = 5, seed: int = 0, **options: Unpack[DataOptions]
) -> tuple[Design, Callable[[], Array]]:
    """Return the design, and a function that assigns its rows to folds."""
    validate_count("folds", folds, minimum=2)
    validate_count("seed", seed, minimum=0)
    design = build_design("wide", X, y, **options)
    return design, lambda: assign_folds(len(design.y), folds, seed)


def assign_folds(n: int, folds: int, seed: int) -> Array:
    """Return the fold of each of `n` rows."""
    if folds > n:
        raise ValueError(f"folds={folds} is more than the {n} rows. Use folds={n} or fewer.")
    return np.random.default_rng(seed).permutation(n) % folds


def cross_validate(
    fit: Callable[[Array, Array], tuple[Array, Array]], X: Array, y: Array, candidates: pd.Index, fold_ids: Array
) -> tuple[pd.DataFrame, float]:
    """Return each candidate's mean squared test error with its standard error, and the last one's training error.

    `fit(X, y)` returns the intercepts and the slopes, with one row for each candidate.
    """
    fold_sizes, training_error = np.bincount(fold_ids), 0.0
    errors = np.empty((len(fold_sizes), len(candidates)))
    for i in progress_bar(range(len(fold_sizes)), "Cross-validation"):
        is_test = fold_ids == i
        intercepts, slopes = fit(X[~is_test], y[~is_test])
        errors[i] = np.mean((y[is_test, None] - intercepts - X[is_test] @ slopes.T) ** 2, axis=0)
        training_error += np.mean((y - intercepts[-1] - X @ slopes[-1])[~is_test] ** 2) / len(fold_sizes)
    mean, se = np.average(errors, axis=0, weights=fold_sizes), errors.std(axis=0, ddof=1) / np.sqrt(len(errors))
    return pd.DataFrame({"error": mean, "se": se}, index=candidates), training_error

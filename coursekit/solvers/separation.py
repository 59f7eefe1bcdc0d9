"""Separation: a direction d ≠ 0 with sᵢ⟨xᵢ, d⟩ ≥ 0 for all i, along which the likelihood has no maximum."""

from collections.abc import Sequence

import numpy as np
lazy from scipy.optimize import linprog

from coursekit._formatting import format_names
from coursekit.arrays import Array
from coursekit.errors import ConvergenceError, SeparationError

BATCH_ROW_COUNT = 600
TOLERANCE = 1e-9
INFEASIBLE_STATUS = 2


def is_separated(X: Array, signs: Array, constant_index: int | None) -> bool:
    return _find_direction(_scale_rows(X, signs, constant_index), np.ones(X.shape[1], bool)) is not None


def validate_overlap(X: Array, signs: Array, names: Sequence[str], constant_index: int | None) -> None:
    """Raise `SeparationError`, naming a minimal set of columns, if the classes are separated."""
    S, is_free = _scale_rows(X, signs, constant_index), np.ones(len(names), bool)
    if (direction := _find_direction(S, is_free)) is None:
        return
    for j in np.argsort(np.abs(direction)):
        if j != constant_index:
            is_free[j] = False
            reduced = direction if direction[j] == 0 else _find_direction(S, is_free)
            is_free[j], direction = reduced is None, direction if reduced is None else reduced
    separating = [names[j] for j in np.flatnonzero(is_free).tolist() if j != constant_index]
    threshold = f"a threshold on {'a combination of ' * (len(separating) > 1)}{format_names(separating, 30)}"
    advice = "Leave such a predictor out, merge a category that has only one outcome, or get more data."
    raise SeparationError(f"No estimate exists, because of separation: {threshold} puts the classes apart. {advice}")


def _scale_rows(X: Array, signs: Array, constant_index: int | None) -> Array:
    """Centre and scale by medians, so that one outlier cannot shrink the other rows below the solver's tolerance."""
    if constant_index is not None:
        X = X - np.median(X, axis=0) * (np.arange(X.shape[1]) != constant_index)
    S = signs[:, None] * X / [np.median(np.abs(column[column != 0])) for column in X.T]
    return S / np.maximum(np.abs(S).max(axis=1, keepdims=True), 1e-300)


def _find_direction(S: Array, is_free: Array) -> Array | None:
    """Return the d of minimum ℓ¹ norm with Sd ≥ 0 and mean(Sd) ≥ 1 on the free columns, or None if there is none."""
    k, rows = len(is_free), np.arange(0, len(S), max(1, len(S) // BATCH_ROW_COUNT))
    bounds, options = [(0, None if free else 0) for free in is_free] * 2, {"primal_feasibility_tolerance": TOLERANCE}
    while True:
        A, b = -np.vstack([S[rows], S.mean(axis=0)]), np.append(np.zeros(len(rows)), -1)
        result = linprog(np.ones(2 * k), np.hstack([A, -A]), b, bounds=bounds, options=options)
        if result.status == INFEASIBLE_STATUS:
            return None
        if not result.success:
            raise ConvergenceError(f"The test for separation failed ({result.message}). Use fewer predictors.")
        direction = result.x[:k] - result.x[k:]
        margins = S @ direction
        margins[rows] = 0
        if not (violation_count := np.count_nonzero(margins < -TOLERANCE)):
            return direction
        rows = np.append(rows, np.argsort(margins)[: min(violation_count, BATCH_ROW_COUNT)])

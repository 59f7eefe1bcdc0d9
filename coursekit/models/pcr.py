"""Principal-component regression: least squares on the first k components."""

from typing import Literal, Unpack

import numpy as np
lazy import pandas as pd

from coursekit.arrays import Array, Data
from coursekit.models.components import FactorCount, center_columns, compute_components, validate_factor_count
from coursekit.models.cross_validation import CVOptions, build_wide_design, cross_validate
from coursekit.models.regularized import ComponentFit, get_predictors


def pcr(
    X: Data, y: Data | None = None, factors: FactorCount | Literal["cv"] = 2, **options: Unpack[CVOptions]
) -> ComponentFit:
    """Minimise ‖Y − Σ αᵣξ̂ᵣ‖² over the scores ξ̂₁, …, ξ̂ₖ of the first principal components.

    Parameters
    ----------
    X, y
        As in `ols`. The columns are not scaled.
    factors : int, "auto" or "cv", default 2
        k. "auto" is the rule of `pca`, and "cv" cross-validates every k up to the rank of X.
    **options
        `data`, `intercept`, `missing`, `folds` and `seed`, as in `lasso`.

    Returns
    -------
    ComponentFit

    Examples
    --------
    >>> ck.pcr("octane ~ .", ck.load("gasoline"), factors=4).alpha.abs().round(2).tolist()
    [0.66, 0.12, 0.79, 1.09]
    """
    design, get_fold_ids = build_wide_design(X, y, **options)
    predictors, cv = get_predictors(design), None
    if isinstance(factors, str) and factors == "cv":
        fold_ids = get_fold_ids()
        max_count = min(predictors.shape[1], int(np.count_nonzero(fold_ids)) - design.has_constant)

        def fit_fold(X: Array, y: Array) -> tuple[Array, Array]:
            intercepts, slopes, alpha = _fit_nested_models(X, y, None, design.has_constant)
            rows = np.minimum(np.arange(max_count + 1), len(alpha))  # components past the rank add nothing
            return intercepts[rows], slopes[rows]

        cv, _ = cross_validate(fit_fold, predictors, design.y, pd.RangeIndex(max_count + 1, name="factors"), fold_ids)
        factors = int(cv["error"].argmin())
    validate_factor_count(factors)
    intercepts, slopes, alpha = _fit_nested_models(predictors, design.y, factors, design.has_constant)
    return ComponentFit(design, design.insert_intercept(intercepts[-1], slopes[-1]), cv, alpha)


def _fit_nested_models(X: Array, y: Array, factors: FactorCount | None, intercept: bool) -> tuple[Array, Array, Array]:
    """Return the intercepts and slopes with 0, 1, …, k components, and α̂. The scores are orthonormal."""
    x_mean, y_mean = intercept * X.mean(axis=0), intercept * y.mean()
    components = compute_components(center_columns(X) if intercept else X, factors)
    alpha = (y - y_mean) @ components.scores / len(y)
    slopes = np.cumulative_sum(components.vectors * alpha / components.spreads, axis=1, include_initial=True).T
    return y_mean - slopes @ x_mean, slopes, alpha

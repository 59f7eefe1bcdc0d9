"""The Lasso, the Dantzig selector and the augmented model. sⱼ is the standard deviation of column j."""

from collections.abc import Callable
from typing import Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

from coursekit._validation import convert_numbers, validate_entry_count, validate_number
from coursekit.arrays import Array, Data
from coursekit.design.builder import DataOptions, build_design
from coursekit.design.design import Design
from coursekit.models.components import FactorCount
from coursekit.models.cross_validation import CVOptions, build_wide_design, cross_validate
from coursekit.models.regularized import PenaltyPath, SparseFit, get_predictors, make_factor_index, make_slope_index
from coursekit.models.results import make_index
from coursekit.models.sparse_problem import SparseFitOptions, SparseProblem
from coursekit.solvers.l1 import L1Method
from coursekit.solvers.qr import compute_r_factor, invert_r_factor

type Penalty = float | Literal["cv"]

MAX_DECADE_COUNT = 12  # of penalties; beyond it, round-off in the gradient exceeds the penalty


def lasso(X: Data, y: Data | None = None, penalty: Penalty = "cv", **options: Unpack[CVOptions]) -> SparseFit:
    """Fit the Lasso: minimise RSS/(2n) + λ Σ sⱼ|βⱼ|, as glmnet does. The intercept is not penalised.

    Parameters
    ----------
    X, y
        As in `ols`, with any number of predictors.
    penalty : float or "cv", default "cv"
        λ ≥ 0. Cross-validation extends its grid towards 0 for as long as a smaller λ could be better.
    **options
        `data`, `intercept` and `missing`, as in `ols`; `folds` (default 5), and the `seed` (default 0) that assigns
        the rows to them.

    Returns
    -------
    SparseFit

    Examples
    --------
    >>> ck.lasso("progression ~ .", ck.load("diabetes"), penalty=20).selected
    ['bmi', 'bp', 'ltg']
    """
    return _fit_sparse(*build_wide_design(X, y, **options), SparseFitOptions("lasso"), penalty)


def dantzig(X: Data, y: Data | None = None, penalty: Penalty = "cv", **options: Unpack[CVOptions]) -> SparseFit:
    """Fit the Dantzig selector: minimise Σ sⱼ|βⱼ| subject to |xⱼᵀ(Y − Xβ)|/(n sⱼ) ≤ λ for every j.

    Parameters
    ----------
    X, y, penalty, **options
        As in `lasso`.

    Returns
    -------
    SparseFit

    Examples
    --------
    >>> ck.dantzig("progression ~ .", ck.load("diabetes"), penalty=20).selected
    ['bmi', 'bp', 'ltg']
    """
    return _fit_sparse(*build_wide_design(X, y, **options), SparseFitOptions("dantzig"), penalty)


def augmented(
    X: Data,
    y: Data | None = None,
    factors: FactorCount = 2,
    method: L1Method = "lasso",
    penalty: Penalty = "cv",
    penalize_factors: bool = True,
    **options: Unpack[CVOptions],
) -> SparseFit:
    """Fit Y = Σ αᵣξᵣ + ⟨β*, x⟩ + ε, with ξ the principal components and β* sparse (Kneip and Sarda, 2010).

    The Lasso or the Dantzig selector fits model (9), in which the components are projected out of X, and the result
    is mapped back to α and β*.

    Parameters
    ----------
    X, y, penalty, **options
        As in `lasso`.
    factors : int or "auto", default 2
        The number of components, as in `pca`.
    method : {"lasso", "dantzig"}
    penalize_factors : bool, default True
        Whether the penalty also applies to the components' coefficients in model (9).

    Returns
    -------
    SparseFit

    Examples
    --------
    >>> X, y = ck.FactorModel(n=200, p=300).sample()
    >>> fit = ck.augmented(X, y, factors="auto", penalty=0.12)
    >>> fit.factors, fit.selected[:4]
    (2, ['x1', 'x2', 'x3', 'x4'])
    """
    return _fit_sparse(
        *build_wide_design(X, y, **options), SparseFitOptions(method, factors, penalize_factors), penalty
    )


def penalty_path(
    X: Data,
    y: Data | None = None,
    penalties: ArrayLike | None = None,
    method: L1Method = "lasso",
    factors: FactorCount = 0,
    penalize_factors: bool = True,
    **options: Unpack[DataOptions],
) -> PenaltyPath:
    """Solve the problem of `lasso`, `dantzig` or `augmented` at many penalties.

    Parameters
    ----------
    X, y, method, penalize_factors, **options
        As in `augmented`, without `folds` and `seed`.
    penalties : array, optional
        By default, from the smallest λ that makes every coefficient 0, down by a factor of 100 or more.
    factors : int or "auto", default 0
        The number of principal components.

    Returns
    -------
    PenaltyPath

    Examples
    --------
    >>> path = ck.penalty_path("progression ~ .", ck.load("diabetes"), penalties=[50, 20, 1])
    >>> (path.beta != 0).sum(axis=1).tolist()
    [0, 3, 7]
    """
    design = build_design("wide", X, y, **options)
    problem = _make_problem(design, SparseFitOptions(method, factors, penalize_factors), penalties)
    grid = problem.make_grid() if penalties is None else convert_numbers("penalties", penalties, minimum=0).ravel()
    if not len(grid):
        raise ValueError("penalties is empty.")
    validate_entry_count("The path", len(grid), len(design.names))
    solution, index = problem.solve(grid), pd.Index(grid, name="penalty")
    coef = pd.DataFrame(design.insert_intercept(solution.intercept, solution.dense), index, make_index(design.names))
    alpha = pd.DataFrame(solution.alpha, index, make_factor_index(solution.alpha.shape[1]))
    return PenaltyPath(grid, coef, pd.DataFrame(solution.beta, index, make_slope_index(design), copy=False), alpha)


def _make_problem(design: Design, options: SparseFitOptions, penalties: object) -> SparseProblem:
    problem = SparseProblem(get_predictors(design), design.y, design.has_constant, options)
    if any(penalty == 0 and not isinstance(penalty, bool) for penalty in np.asarray(penalties).ravel().tolist()):
        if len(design.y) <= len(design.names) or problem.components.factors:
            raise ValueError("With penalty=0 these coefficients are not unique. Use penalty > 0.")
        invert_r_factor(compute_r_factor(design.X), design.names, design.epsilons)
    return problem


def _fit_sparse(
    design: Design, get_fold_ids: Callable[[], Array], options: SparseFitOptions, penalty: Penalty
) -> SparseFit:
    problem, cv = _make_problem(design, options, penalty), None
    if isinstance(penalty, str) and penalty == "cv":
        cv = _cross_validate_penalty(design, problem, get_fold_ids())
        penalty = cv.index[int(cv["error"].argmin())]
    validate_number('penalty, unless it is "cv" (for several, use ck.penalty_path),', penalty, minimum=0)
    intercept, dense, beta, alpha = (rows[0] for rows in problem.solve(np.array([penalty], float)))
    return SparseFit(design, design.insert_intercept(intercept, dense), cv, alpha, beta, options.method, float(penalty))


def _cross_validate_penalty(design: Design, problem: SparseProblem, fold_ids: Array) -> pd.DataFrame:
    """Cross-validate a grid of penalties, and extend it towards 0 while a smaller penalty could do better."""
    X, (n, p), options = get_predictors(design), problem.Z.shape, problem.options

    def fit_fold(X: Array, y: Array) -> tuple[Array, Array]:
        return SparseProblem(X, y, design.has_constant, options).solve(penalties)[:2]

    # Each extension repeats the path, so it is long where LARS is cheap, and short for the Dantzig selector.
    first, increment = (2, 0.5) if options.method == "dantzig" else (4, 4) if n > 2 * p else (2, 1)
    least_squares_error = compute_r_factor(problem.Z, problem.y)[-1, -1] ** 2 / n if n > p else 0
    parts: list[pd.DataFrame] = []
    for decades in np.arange(first, MAX_DECADE_COUNT + 0.1, increment):
        penalties = problem.make_grid(decades)[sum(map(len, parts)) :]
        part, training_error = cross_validate(fit_fold, X, design.y, pd.Index(penalties, name="penalty"), fold_ids)
        cv = pd.concat(parts := [*parts, part])
        errors, is_last = cv["error"].to_numpy(), cv.index < 1.5 * penalties[-1]
        # The minimum may lie past the end, or past a plateau on which the penalty still suppresses part of the signal.
        is_falling = errors[is_last].min() < (1 - 1e-4) * errors[~is_last].min()
        if not is_falling and training_error - least_squares_error <= 0.05 * errors.min():
            break
    return cv

"""The Lasso and the Dantzig selector on standardised columns Z. Both return a row of coefficients for each penalty."""

import warnings
from functools import partial
from typing import Literal

import numpy as np
lazy from scipy.optimize import linprog, nnls
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.linear_model import lars_path, lars_path_gram

from coursekit._progress import progress_bar
from coursekit.arrays import Array
from coursekit.errors import ConvergenceError
from coursekit.solvers.qr import compute_r_factor

type L1Method = Literal["lasso", "dantzig"]

LARS_SCALE = 1e4  # LARS has absolute tolerances, so y is scaled to make this the largest useful penalty
WORKING_SET_INCREMENT = 30
TOLERANCE = 1e-9


def solve_lasso(Z: Array, y: Array, penalties: Array) -> Array:
    """Minimise ‖y − Zb‖²/(2n) + λ‖b‖₁. The solution is piecewise linear in λ, and LARS finds its knots."""
    n, p = Z.shape
    correlations, b = y @ Z / n, np.zeros((len(penalties), p))
    if penalties.min() >= (max_penalty := np.abs(correlations).max(initial=0)):
        return b
    unit = max_penalty / LARS_SCALE
    y, penalties, correlations = y / unit, penalties / unit, correlations / unit
    gram = Z.T @ Z if n > p else None
    knots, path = _run_lars(Z, y, gram, penalties.min())
    active = np.flatnonzero(path.any(axis=1))
    position = np.interp(-penalties, -knots, np.arange(len(knots)))
    before = position.astype(int)
    after, weight = np.minimum(before + 1, len(knots) - 1), position - before
    b[:, active] = (path[active][:, before] * (1 - weight) + path[active][:, after] * weight).T
    b[np.abs(b) < 1e-13 * LARS_SCALE] = 0  # round-off in a coefficient that left the active set

    # The KKT conditions: the gradient is λ sign(bⱼ) where bⱼ ≠ 0, and at most λ in absolute value elsewhere.
    gradient = correlations - (b[:, active] @ Z[:, active].T @ Z if gram is None else b @ gram) / n
    violation = np.abs(gradient - penalties[:, None] * np.sign(b)) - penalties[:, None] * (b == 0)
    is_inexact = violation.max(axis=1) > 1e-7 * penalties + 1e-13 * LARS_SCALE
    if is_inexact.any():
        R = compute_r_factor(Z, y)  # the same objective, with at most p + 1 rows
        b[is_inexact] = [_solve_lasso_dual(R[:, :-1], R[:, -1], n * penalty) for penalty in penalties[is_inexact]]
    return b * unit


def _run_lars(Z: Array, y: Array, gram: Array | None, min_penalty: float) -> tuple[Array, Array]:
    """Return the knots and the coefficients. LARS allocates p numbers for each allowed step, so the cap starts low."""
    run = partial(lars_path, Z, y) if gram is None else partial(lars_path_gram, y @ Z, gram, n_samples=len(y))
    for max_step_count in (min(Z.shape) * factor + 100 for factor in (4, 16, 64)):
        options = {"method": "lasso", "alpha_min": min_penalty, "max_iter": max_step_count}
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the caller checks optimality
            knots, _, path = run(**options)
        if len(knots) <= max_step_count:
            break
    return knots, path


def _solve_lasso_dual(Z: Array, y: Array, bound: float) -> Array:
    """Solve the Lasso when the LARS solution violates the KKT conditions, as under ties or ill-conditioning.

    The dual projects y on {r: |Zᵀr| ≤ bound}. That least-distance problem is a non-negative least-squares problem,
    and its multipliers are the positive and negative parts of b.
    """
    norm = np.linalg.norm(y)
    A = np.hstack([Z, -Z])
    h = (y @ A - bound) / norm
    try:
        u = nnls(np.vstack([-A, h]), np.append(np.zeros(len(y)), 1), maxiter=50 * len(h))[0]
    except RuntimeError:
        raise ConvergenceError("The Lasso did not converge: columns are almost identical. Increase penalty.") from None
    return np.subtract(*np.split(u, 2)) * norm / (1 - h @ u)


def solve_dantzig(Z: Array, y: Array, penalties: Array) -> Array:
    """Minimise ‖b‖₁ subject to |Zᵀ(y − Zb)|/n ≤ λ in every coordinate."""
    b = solve_lasso(Z, y, penalties)  # it is feasible, and usually has almost the same support
    for i in progress_bar(np.flatnonzero(b.any(axis=1) & (penalties > 0)).tolist(), "Dantzig selector"):
        support = np.flatnonzero(b[max(i - 1, 0) : i + 1].any(axis=0))
        b[i] = penalties[i] * _solve_by_working_set(Z, y / penalties[i], support)
    return b


def _solve_by_working_set(Z: Array, y: Array, support: Array) -> Array:
    """Solve the Dantzig selector at λ = 1 on a subset of the columns and constraints, and add the violated ones.

    It stops when the solution and multipliers satisfy the optimality conditions of the full linear program.
    """
    n, p = Z.shape
    rows = columns = support
    options = {"presolve": False, "primal_feasibility_tolerance": TOLERANCE, "dual_feasibility_tolerance": TOLERANCE}
    while True:
        gram, size = Z[:, rows].T @ Z[:, columns] / n, len(columns)
        # b = u − v with u, v ≥ 0, and a slack in [−1, 1] stands for each two-sided constraint.
        cost, A = np.append(np.ones(2 * size), np.zeros(len(rows))), np.hstack([gram, -gram, np.eye(len(rows))])
        bounds = np.repeat([[0, np.inf], [-1, 1]], [2 * size, len(rows)], axis=0)
        result = linprog(cost, A_eq=A, b_eq=y @ Z[:, rows] / n, bounds=bounds, method="highs-ds", options=options)
        if not result.success:
            raise ConvergenceError(f"The Dantzig selector's solver failed ({result.message}). Increase penalty.")
        b = np.zeros(p)
        b[columns] = result.x[:size] - result.x[size : 2 * size]
        new_rows = _find_violations((y - Z[:, columns] @ b[columns]) @ Z / n, rows)
        new_columns = _find_violations(Z[:, rows] @ result.eqlin.marginals @ Z / n, columns)
        if not len(new_rows) and not len(new_columns):
            return b
        rows, columns = np.append(rows, new_rows), np.append(columns, new_columns)


def _find_violations(values: Array, working_set: Array) -> Array:
    """Return the indexes outside `working_set` where |value| exceeds 1 by the most."""
    excess = np.abs(values) - 1
    excess[working_set] = 0
    largest = np.argsort(-excess)[:WORKING_SET_INCREMENT]
    return largest[excess[largest] > TOLERANCE]


L1_SOLVERS = {"lasso": solve_lasso, "dantzig": solve_dantzig}

"""Bounds on the restricted eigenvalue κ of a design. Computing κ itself needs a minimum over all supports."""

import math
from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import linprog

from coursekit._progress import progress_bar
from coursekit._report import Report, ReportMixin
from coursekit._validation import validate_count, validate_number
from coursekit.arrays import Array, Data
from coursekit.design.builder import read_numeric_matrix

START_COUNT, STEP_COUNT, NULL_SEARCH_COUNT = 24, 120, 3


@dataclass(frozen=True, eq=False, repr=False)
class EigenvalueBounds(ReportMixin):
    """The result of `restricted_eigenvalue`.

    Attributes
    ----------
    lower, upper : float
        lower ≤ κ ≤ upper. The first is proved, and the second comes from a search.
    witness : ndarray
        The vector of the cone whose ratio is `upper`.
    s, c0
        The parameters of the cone.

    Examples
    --------
    >>> ck.restricted_eigenvalue(np.ones((5, 2)), s=1).upper
    0.0
    """

    lower: float
    upper: float
    witness: Array
    s: int
    c0: float

    def build_report(self) -> Report:
        lower = f"Lower bound, proved: {self.lower:.2f}" + ("." if self.lower else ", which says nothing.")
        upper = f"Upper bound, from a search: {self.upper:.2f}. The true κ may be smaller."
        notes = [lower, upper] if self.upper else ["κ = 0: the cone holds a vector d with Dd = 0."]
        return Report(f"Restricted eigenvalue κ, for s = {self.s} and c₀ = {self.c0:g}", None, notes)


def restricted_eigenvalue(D: Data, s: int, c0: float = 3, *, seed: int = 0) -> EigenvalueBounds:
    """Bound κ = min ‖Dd‖/(√n ‖d on J₀₁‖), over |J₀| ≤ s and the cone ‖d off J₀‖₁ ≤ c₀‖d on J₀‖₁.

    J₀₁ is J₀ and the s largest other entries.

    Parameters
    ----------
    D : array or DataFrame
        The design. It is used as given, so scale its columns first.
    s : int
        The sparsity, at most p/2.
    c0 : float, default 3
        The width of the cone.
    seed : int, default 0
        The seed of the search's starting points.

    Returns
    -------
    EigenvalueBounds

    Examples
    --------
    >>> bounds = ck.restricted_eigenvalue(np.sqrt(8) * np.eye(8), s=2)
    >>> round(bounds.lower, 6), round(bounds.upper, 6)
    (1.0, 1.0)
    """
    D = read_numeric_matrix(D, "D")
    n, p = D.shape
    validate_count("s", s)
    validate_number("c0", c0, minimum=0)
    validate_count("seed", seed, minimum=0)
    if 2 * s > p:
        raise ValueError(f"s must be at most p/2 = {p // 2}; got {s}.")
    _, singular_values, rows = np.linalg.svd(D / math.sqrt(n), full_matrices=False)
    rank = int(np.count_nonzero(singular_values > 1e-10 * singular_values[0]))
    singular_values, rows = singular_values[:rank], rows[:rank]
    # κ² ≥ e(1 − (1 + c₀)² s ρ): e is the smallest non-zero eigenvalue, and ρ the largest squared norm of a
    # coordinate vector's projection on the null space.
    rho = max(float((1 - (rows**2).sum(axis=0)).max()), 0) if rank < p else 0
    lower = float(singular_values[-1]) * math.sqrt(max(1 - (1 + c0) ** 2 * s * rho, 0)) if rank else 0.0
    upper, witness = _minimize_ratio(singular_values, rows, s, c0, np.random.default_rng(seed))
    if not lower and (null := _find_null_vector_in_cone(rows, witness, s, c0)) is not None:
        upper, witness = 0.0, null
    return EigenvalueBounds(lower, upper, witness, s, c0)


def _project_into_cone(d: Array, s: int, c0: float) -> tuple[Array, Array]:
    """Soft-threshold each row off its s largest entries until it is in the cone. Also return the mask of J₀₁."""
    magnitudes = np.abs(d)
    ordered = -np.sort(-magnitudes, axis=1)
    bound = c0 * ordered[:, :s].sum(axis=1, keepdims=True)
    threshold = ((ordered[:, s:].cumsum(axis=1) - bound) / np.arange(1, d.shape[1] - s + 1)).max(axis=1, keepdims=True)
    rank = np.argsort(np.argsort(-magnitudes, axis=1), axis=1)
    return np.where(rank < s, d, np.sign(d) * np.maximum(magnitudes - np.maximum(threshold, 0), 0)), rank < 2 * s


def _minimize_ratio(
    singular_values: Array, rows: Array, s: int, c0: float, rng: np.random.Generator
) -> tuple[float, Array]:
    """Run inverse iteration from random starts, with a projection into the cone at each step."""
    d = rng.standard_normal((START_COUNT, rows.shape[1])) ** 5
    minimum, witness = math.inf, d[0]
    for _ in progress_bar(range(STEP_COUNT), "Searching the cone"):
        d, is_leading = _project_into_cone(d, s, c0)
        d /= np.linalg.norm(d * is_leading, axis=1, keepdims=True)
        squares = ((d @ rows.T * singular_values) ** 2).sum(axis=1, keepdims=True)
        if squares.min() < minimum:
            minimum, witness = squares.min(), d[squares.argmin()].copy()
        d += 0.7 * d * is_leading  # favour the entries that the denominator counts
        d -= (d @ rows.T * singular_values**2 / (singular_values**2 + squares + 1e-12)) @ rows
    return math.sqrt(minimum), witness


def _find_null_vector_in_cone(rows: Array, d: Array, s: int, c0: float) -> Array | None:
    """With J₀ and its signs fixed, the null vector of minimum ℓ¹ norm off J₀ solves a linear program."""
    p = len(d)
    for _ in range(NULL_SEARCH_COUNT):
        signs, top = np.zeros(p), np.argsort(-np.abs(d))[:s]
        signs[top] = np.sign(d[top])
        A = np.vstack([rows, signs])
        b = np.append(np.zeros(len(rows)), 1)
        result = linprog(np.tile(signs == 0, 2), A_eq=np.hstack([A, -A]), b_eq=b, options={"presolve": False})
        if not result.success:  # the search's upper bound remains valid
            return None
        d = result.x[:p] - result.x[p:]
        magnitudes = np.sort(np.abs(d))
        if magnitudes[:-s].sum() <= c0 * magnitudes[-s:].sum():
            return d
    return None

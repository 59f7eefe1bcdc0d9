"""Least squares by the QR factorisation."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
lazy from scipy.linalg import lapack

from coursekit._formatting import format_names
from coursekit.arrays import Array
from coursekit.errors import DependentColumnsError
from coursekit.solvers.iterative_refinement import compute_precise_gradient

RANK_TOLERANCE = 1e-12  # NIST's Filip has full rank, with a condition number near 1e9 after scaling
MAX_UNREFINED_CONDITION = 10
MIN_UNREFINED_RSS = 1e-4  # relative to ‖Y‖²; below it, the rounding of Y affects the small coefficients


class Solution(NamedTuple):
    theta: Array
    rss: float
    R_inverse: Array


def solve_least_squares(X: Array, y: Array, names: Sequence[str], epsilons: Array | float = 0.0) -> Solution:
    """Minimise ‖Y − Xθ‖². With X = QR, θ̂ solves Rθ = QᵀY, and (XᵀX)⁻¹ = R⁻¹R⁻ᵀ.

    The triangular factor of [X Y] holds R, then QᵀY in its last column, and √RSS in its last entry.
    """
    k = X.shape[1]
    factor = compute_r_factor(X, y)
    R, Qy, rss = factor[:k, :k], factor[:k, k], float(factor[k, k]) ** 2
    R_inverse, norms = invert_r_factor(R, names, epsilons), np.hypot.reduce(R, axis=0)
    theta = lapack.dtrtrs(R, Qy)[0]
    if np.abs(R_inverse.T * norms).max() > MAX_UNREFINED_CONDITION or rss < MIN_UNREFINED_RSS * (Qy @ Qy + rss):
        # One step of iterative refinement recovers the digits lost to cancellation.
        gradient, rss = compute_precise_gradient(X, y, theta, norms)
        step = R_inverse.T @ gradient
        theta, rss = theta + R_inverse @ step, max(rss - float(step @ step), 0.0)
    return Solution(theta, rss, R_inverse)


def compute_r_factor(X: Array, y: Array | None = None) -> Array:
    """Return R of the QR factorisation of [X y]. Q is never formed, and blocks of rows stay in the CPU cache."""
    n, k = X.shape
    width = k + (y is not None)
    block_size, R = max(32_768 // width, 8 * width), np.empty((0, width))
    for start in range(0, n, block_size):
        stack = np.empty((len(R) + min(block_size, n - start), width), order="F")
        stack[: len(R)] = R
        stack[len(R) :, :k] = X[start : start + block_size]
        if y is not None:
            stack[len(R) :, k] = y[start : start + block_size]
        R = np.triu(lapack.dgeqrt(min(8 if width < 100 else 32, *stack.shape), stack, overwrite_a=True)[0][:width])
    return R


def invert_r_factor(R: Array, names: Sequence[str], epsilons: Array | float = 0.0) -> Array:
    """Return R⁻¹, or raise `DependentColumnsError`. `epsilons` is the relative error of each column of X."""
    norms = np.hypot.reduce(R, axis=0)
    norms[norms == 0] = 1
    inverse, is_singular = lapack.dtrtri(R / norms)
    # Row j of the inverse measures 1/sin of the angle between column j and the span of the others.
    tolerances = RANK_TOLERANCE + 8 * epsilons
    if not is_singular and (np.abs(inverse.T) * tolerances).max() < 1:
        return inverse / norms[:, None]
    _, singular_values, directions = np.linalg.svd(R / norms)
    null_space = directions[singular_values <= max(singular_values[-1], RANK_TOLERANCE)]
    dependent = list(compress(names, np.abs(null_space).max(axis=0) > max(1e-7, 100 * np.max(epsilons))))
    advice = "One is a combination of the others, so their coefficients are not unique. Leave one of them out."
    if len(dependent) == 1:
        advice = "It is always 0: leave it out."
    elif len(dependent) == 2 and "Intercept" in dependent:
        advice = "One is constant: leave it out or, if it is your own intercept, pass intercept=False."
    precision = ", at the precision of the data's dtype" if np.any(epsilons) else ""
    subject = f"The columns {format_names(dependent)} are" if len(dependent) != 1 else f"The column {dependent[0]!r} is"
    raise DependentColumnsError(f"{subject} linearly dependent{precision}. {advice}", dependent)

"""Non-linear least squares: SciPy's trust-region search, checked and refined by Gauss–Newton steps."""

import math
from collections.abc import Callable, Sequence

import numpy as np
lazy from scipy.optimize import least_squares

from coursekit._formatting import format_list, format_names, format_number
from coursekit.arrays import Array
from coursekit.errors import ConvergenceError, DependentColumnsError
from coursekit.solvers.qr import Solution, compute_r_factor, invert_r_factor

MAX_EVALUATION_COUNT = 3000
EPSILON = float(np.finfo(float).eps)
RELATIVE_TOLERANCE = 1e-9
JACOBIAN_EPSILON = 1e-8  # the relative error of finite differences

type Curve = Callable[[Array], Array]


@np.errstate(all="ignore")  # the search may try a θ at which the model overflows
def solve_nonlinear(curve: Curve, y: Array, start: Array, names: Sequence[str]) -> Solution:
    """Find a local minimum of ‖y − curve(θ)‖² from θ = `start`."""
    # Coefficients in units of their start, and residuals in units of y, make the search invariant to scale.
    y_unit, sensitivity = np.abs(y).max() or 1.0, np.abs(compute_jacobian(curve, start)).max(axis=0)
    units = np.where(start != 0, np.abs(start), np.where(sensitivity > 0, y_unit / sensitivity, 1))

    def compute_residuals(u: Array) -> Array:
        return (curve(u * units) - y) / y_unit

    def differentiate(u: Array) -> Array:
        return compute_jacobian(curve, u * units) * units / y_unit

    def search(x_scale: float | str) -> Solution:
        options = {"x_scale": x_scale, "ftol": 1e-15, "xtol": 1e-15, "gtol": None, "max_nfev": MAX_EVALUATION_COUNT}
        u = least_squares(compute_residuals, start / units, differentiate, **options).x
        return _refine(curve, y, u * units, names)

    try:
        return search(1.0)
    except ConvergenceError:  # the start's magnitude was a poor scale
        return search("jac")


def _refine(curve: Curve, y: Array, theta: Array, names: Sequence[str]) -> Solution:
    """Take Gauss–Newton steps while they shrink ‖Qᵀr‖, the projection of the residuals on the Jacobian's columns.

    That norm is 0 at a minimum, and resolves digits that a comparison of two RSS values cannot.
    """
    k, best, min_norm = len(theta), None, math.inf
    location = f"at theta=[{format_list(map(format_number, theta))}]. Change start, or simplify the model."
    for _ in range(30):
        residuals = y - curve(theta)
        if best and not residuals @ residuals <= best.rss * (1 + 1e-9) + 1e-29 * (y @ y):
            break
        R = compute_r_factor(compute_jacobian(curve, theta), residuals)
        try:
            R_inverse = invert_r_factor(R[:k, :k], names, JACOBIAN_EPSILON)
        except DependentColumnsError as error:
            reason = f"the Jacobian is singular in {format_names(error.names)}"
            raise ConvergenceError(f"nls did not converge: {reason} {location}") from None
        if (norm := float(np.linalg.norm(R[:k, k]))) >= min_norm:
            break
        best, min_norm = Solution(theta, float(residuals @ residuals), R_inverse), norm
        theta = theta + R_inverse @ R[:k, k]
    if best is None or not min_norm <= 1e-5 * math.sqrt(best.rss / (len(y) - k)) + 1e-13 * np.linalg.norm(y):
        raise ConvergenceError(f"nls did not converge: the scaled gradient has norm {min_norm:.1e} {location}")
    return best


def compute_jacobian(curve: Curve, theta: Array) -> Array:
    return np.column_stack([_differentiate(curve, theta, j) for j in range(len(theta))])


def _differentiate(curve: Curve, theta: Array, j: int) -> Array:
    """Return the central difference in θⱼ, with the step that balances round-off against truncation.

    SciPy's step, proportional to θⱼ, is too short when θⱼ is near 0 and too long when θⱼ is a large offset.
    """
    values, step = curve(theta), EPSILON ** (1 / 3) * (abs(theta[j]) or 1.0)
    noise, derivative, min_error = EPSILON * np.abs(values).max(), np.zeros_like(values), math.inf
    too_short, too_long = 1e-30 * step, 1e30 * step
    while min_error > RELATIVE_TOLERANCE and too_long > 4 * too_short:  # bisection on log(step)
        shift = (theta + step * (np.arange(len(theta)) == j)) - theta
        high, low = curve(theta + shift), curve(theta - shift)
        change, bend = np.abs(high - low).max(), np.maximum(np.abs(high + low - 2 * values).max() - 4 * noise, 0)
        round_off, truncation = noise / change, (bend / change) ** 2
        if round_off + truncation < min_error:
            derivative, min_error = (high - low) / (2 * shift[j]), round_off + truncation
        too_short, too_long = (step, too_long) if round_off > truncation or change + bend == 0 else (too_short, step)
        step = np.clip(math.sqrt(too_short) * math.sqrt(too_long), step / 100, step * 100)
    return derivative

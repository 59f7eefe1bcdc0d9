"""P-values, critical values and power. They use scipy.special, which imports far faster than scipy.stats."""

import math

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy import special

from coursekit._validation import convert_numbers, validate_count, validate_number, validate_probability
from coursekit.arrays import Array
from coursekit.errors import ConvergenceError


def compute_pvalue(t: Array | float, df: float) -> Array:
    """Return P(|T| ≥ |t|) under the t distribution, which is N(0, 1) if `df` is infinite."""
    return 2 * (special.ndtr(-np.abs(t)) if math.isinf(df) else special.stdtr(df, -np.abs(t)))


def compute_critical_value(level: float, df: float = math.inf) -> float:
    """Return the q such that P(|T| ≤ q) = `level`."""
    validate_probability("level", level)
    tail = (1 - level) / 2
    return -float(special.ndtri(tail) if math.isinf(df) else special.stdtrit(df, tail))


def f_power(noncentrality: ArrayLike, m: int, df: float, alpha: float = 0.05) -> Array:
    """Compute the power of the F-test: P(F > q), where F is noncentral F(m, df) and q is the critical value.

    Parameters
    ----------
    noncentrality : float or array
        (Gθ − b)ᵀ[σ² G V Gᵀ]⁻¹(Gθ − b), with V = (XᵀX)⁻¹.
    m : int
        The number of constraints.
    df : float
        The residual degrees of freedom, n − k.
    alpha : float, default 0.05
        The significance level.

    Returns
    -------
    float or ndarray
        The probability of rejecting Gθ = b, in the shape of `noncentrality`.

    Examples
    --------
    >>> print(ck.f_power(0, m=2, df=20).round(3), ck.f_power(10, m=2, df=20).round(3))
    0.05 0.749
    """
    values = convert_numbers("noncentrality", noncentrality, minimum=0)
    validate_count("m", m)
    validate_number("df", df, minimum=1)
    validate_probability("alpha", alpha)
    q = special.fdtri(m, df, 1 - alpha)
    acceptance = special.ncfdtr(m, df, values, q)
    # SciPy returns NaN far in the tail, where the probability of not rejecting underflows.
    if (np.isnan(acceptance) & (values < 10 * m * q)).any():
        raise ConvergenceError(f"SciPy cannot evaluate the noncentral F distribution at m={m}, df={df}.")
    return 1 - np.nan_to_num(acceptance)


def t_power(shift: ArrayLike, df: float, alpha: float = 0.05) -> Array:
    """Compute the power of the two-sided t-test of θⱼ = a: P(|T| > q), where T is noncentral t(df).

    Parameters
    ----------
    shift : float or array
        The noncentrality parameter (θⱼ − a)/(σ √Vⱼⱼ).
    df : float
        The residual degrees of freedom, n − k.
    alpha : float, default 0.05
        The significance level.

    Returns
    -------
    float or ndarray
        The probability of rejecting θⱼ = a, in the shape of `shift`.

    Examples
    --------
    >>> print(ck.t_power(3, df=20).round(3))
    0.814
    """
    return f_power(convert_numbers("shift", shift) ** 2, 1, df, alpha)

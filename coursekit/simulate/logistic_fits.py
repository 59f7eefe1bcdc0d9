"""Logistic fits of many responses on one design."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from coursekit._validation import convert_numbers, validate_choice, validate_sample_size
from coursekit.arrays import Array
from coursekit.solvers.newton import LINKS, MAX_PROOF_STEP_COUNT, MAX_PROOF_VARIANCE, BinaryLikelihood, LinkName
from coursekit.solvers.qr import compute_r_factor, invert_r_factor
from coursekit.solvers.separation import is_separated

BLOCK_ENTRY_COUNT = 30_000  # a block of responses stays in the CPU cache


@dataclass(frozen=True, eq=False)
class LogisticReplicates:
    """The result of `logistic_fits`, with one row for each response.

    Attributes
    ----------
    coef, se : ndarray
        θ̂ and its standard errors; NaN where no estimate exists.
    exists : ndarray of bool
        False where the classes are separated.

    Examples
    --------
    >>> ck.logistic_fits(np.ones((4, 1)), [[0, 1, 0, 1]]).se.round(6).tolist()
    [[1.0]]
    """

    coef: Array
    se: Array
    exists: Array


def logistic_fits(X: ArrayLike, responses: ArrayLike, link: LinkName = "logit") -> LogisticReplicates:
    """Maximise the log-likelihood of `logistic` for each of many responses.

    Parameters
    ----------
    X : array, n × k
        The design, with its own column of ones.
    responses : array, replicates × n
        Zeros and ones.
    link : {"logit", "probit"}

    Returns
    -------
    LogisticReplicates

    Examples
    --------
    >>> X = np.column_stack([np.ones(4), [0, 1, 2, 3]])
    >>> ck.logistic_fits(X, [[0, 1, 0, 1], [0, 0, 1, 1]]).exists.tolist()
    [True, False]
    """
    validate_choice("link", link, LINKS)
    X, Y = convert_numbers("X", np.asarray(X) * 1), np.asarray(responses)
    if X.ndim != 2 or Y.ndim != 2 or Y.shape[1] != len(X) or not len(Y) or not ((Y == 0) | (Y == 1)).all():
        raise ValueError(f"X must be n × k, and responses replicates × n, of 0 and 1; got {X.shape} and {Y.shape}.")
    validate_sample_size(*X.shape)
    R_inverse = invert_r_factor(compute_r_factor(X), [f"column {j}" for j in range(X.shape[1])])
    likelihood, block_size = BinaryLikelihood(X @ R_inverse, LINKS[link]), max(8, BLOCK_ENTRY_COUNT // len(X))
    coef, se = np.full((2, len(Y), X.shape[1]), np.nan)
    for start in range(0, len(Y), block_size):
        signs = 2.0 * Y[start : start + block_size] - 1
        theta, step_counts = likelihood.maximize(signs, MAX_PROOF_STEP_COUNT)
        covariance = np.linalg.inv(likelihood.compute_information(theta))
        exists = (step_counts > 0) & (np.abs(covariance).max(axis=(1, 2)) < MAX_PROOF_VARIANCE)
        for i in np.flatnonzero(~exists).tolist():
            # Positive margins prove complete separation; only the other cases need the linear program.
            if likelihood.compute_margins(theta[i], signs[i]).min() <= 1e-9 and not is_separated(X, signs[i], None):
                theta[i], exists[i] = likelihood.maximize_or_raise(signs[[i]]).theta[0], True
                covariance[i] = np.linalg.inv(likelihood.compute_information(theta[[i]]))[0]
        rows = start + np.flatnonzero(exists)
        coef[rows] = theta[exists] @ R_inverse.T
        se[rows] = np.sqrt(np.vecdot(R_inverse @ covariance[exists], R_inverse))
    return LogisticReplicates(coef, se, ~np.isnan(coef[:, 0]))

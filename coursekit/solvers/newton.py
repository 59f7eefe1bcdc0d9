"""Newton's method for binary responses, on one response or on many with the same design.

The logistic and normal distributions are symmetric, so observation i adds log F(tᵢ) to the log-likelihood, where the
margin tᵢ is ⟨xᵢ, θ⟩ if Yᵢ = 1 and −⟨xᵢ, θ⟩ if Yᵢ = 0.
"""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from scipy import special

from coursekit.arrays import Array
from coursekit.errors import ConvergenceError

type LinkName = Literal["logit", "probit"]


class Link(NamedTuple):
    cdf: Callable[[Array], Array]
    log_cdf: Callable[[Array], Array]
    derivatives: Callable[[Array], tuple[Array, Array]]  # (log F)′ and −(log F)″, both positive
    information: Callable[[Array], Array]  # the expectation of −(log F)″ over Y


def _differentiate_logit(t: Array) -> tuple[Array, Array]:
    odds = np.exp(np.minimum(t, 600.0))
    slope = np.reciprocal(odds + 1.0)
    odds *= slope
    odds *= slope
    return slope, odds


def _differentiate_probit(t: Array) -> tuple[Array, Array]:
    slope = math.sqrt(2 / math.pi) / special.erfcx(-t / math.sqrt(2))
    return slope, slope * (slope + t)


def _compute_probit_information(t: Array) -> Array:
    return _differentiate_probit(t)[0] * _differentiate_probit(-t)[0]


LINKS = {
    "logit": Link(special.expit, special.log_expit, _differentiate_logit, lambda t: _differentiate_logit(t)[1]),
    "probit": Link(special.ndtr, special.log_ndtr, _differentiate_probit, _compute_probit_information),
}


MARGIN_TOLERANCE = 1e-6
MAX_STEP_COUNT = 200
# Under separation each step moves some margin by about 1, until round-off hides the weights. So convergence within
# this many steps, with a Hessian that is not almost singular, proves that the maximum exists.
MAX_PROOF_STEP_COUNT, MAX_PROOF_VARIANCE = 25, 1e10
BLOCK_ROW_COUNT = 2048


class NewtonResult(NamedTuple):
    """One row for each response. `step_counts` is 0 where the method did not converge."""

    theta: Array
    step_counts: Array


class BinaryLikelihood:
    """The log-likelihood ℓ(θ) = Σ log F(sᵢ(offsetᵢ + ⟨qᵢ, θ⟩)), with signs sᵢ = 2Yᵢ − 1.

    The columns of Q must be orthonormal. `signs` and `theta` have one row for each response.
    """

    def __init__(self, Q: Array, link: Link, offset: Array | None = None) -> None:
        self.Q, self.link, self.offset = Q, link, offset

    def compute_margins(self, theta: Array, signs: Array) -> Array:
        return signs * (theta @ self.Q.T if self.offset is None else theta @ self.Q.T + self.offset)

    def compute_loglik(self, theta: Array, signs: Array) -> Array:
        return self.link.log_cdf(self.compute_margins(theta, signs)).sum(axis=-1)

    def compute_information(self, theta: Array) -> Array:
        """Return the Fisher information QᵀWQ for each row of `theta`."""
        return self._compute_gram(self.link.information(theta @ self.Q.T))

    def maximize(self, signs: Array, max_step_count: int = MAX_STEP_COUNT) -> NewtonResult:
        """Repeat θ ← θ + H⁻¹g, with the gradient g = Qᵀ(s (log F)′) and H = −QᵀDiag((log F)″)Q."""
        k, rows = self.Q.shape[1], np.arange(len(signs))
        result = NewtonResult(np.zeros((len(signs), k)), np.zeros(len(signs), int))
        max_row_norm = np.sqrt(np.einsum("ij,ij->i", self.Q, self.Q).max())
        # Without an offset the first Hessian is a multiple of the identity, so the first step needs no solve.
        step = signs @ self.Q * (np.divide(*self.link.derivatives(np.zeros(1))) if self.offset is None else 0)
        theta, is_long = step.copy(), np.zeros(len(signs), bool)
        for step_count in range(2, max_step_count + 1):
            slope, curvature = self.link.derivatives(self.compute_margins(theta, signs))
            gradient, previous = (slope * signs) @ self.Q, step
            step = np.linalg.solve(self._compute_gram(curvature), gradient[:, :, None])[:, :, 0]
            # Where a long step passed the maximum along its line and lowered ℓ, undo it and take half of it.
            if len(passed := np.flatnonzero(is_long & (np.vecdot(gradient, previous) < 0))):
                after, before = self.compute_loglik(np.stack([theta, theta - previous])[:, passed], signs[passed])
                worse = passed[after < before]
                theta[worse], step[worse] = theta[worse] - previous[worse], previous[worse] / 2
            theta += step
            margin_change = max_row_norm * np.sqrt(np.vecdot(step, step))
            is_long, is_done = margin_change > 0.5, margin_change < MARGIN_TOLERANCE
            if is_done.any():
                result.theta[rows[is_done]], result.step_counts[rows[is_done]] = theta[is_done], step_count
                if is_done.all():
                    return result
                rows, signs, theta, step, is_long = (values[~is_done] for values in (rows, signs, theta, step, is_long))
        result.theta[rows] = theta
        return result

    def maximize_or_raise(self, signs: Array) -> NewtonResult:
        if not (result := self.maximize(signs)).step_counts.all():
            raise ConvergenceError("Newton's method did not converge, near separation. Use fewer predictors.")
        return result

    def _compute_gram(self, weights: Array) -> Array:
        """Return QᵀDiag(w)Q for each row w of `weights`, with a ridge term in case the weights underflow."""
        k = self.Q.shape[1]
        gram = 1e-15 * np.eye(k)
        for start in range(0, len(self.Q), BLOCK_ROW_COUNT):
            Q, w = self.Q[start : start + BLOCK_ROW_COUNT], weights[:, start : start + BLOCK_ROW_COUNT]
            if len(w) > k:  # many responses share the outer products of the rows
                gram = gram + (w @ (Q[:, :, None] * Q[:, None, :]).reshape(len(Q), k * k)).reshape(-1, k, k)
            else:
                gram = gram + (Q.T * w[:, None, :]) @ Q
        return gram

"""Model (9) of Kneip and Sarda, from raw rows to coefficients. With no factor it is the plain sparse regression."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coursekit._validation import validate_choice, validate_flag
from coursekit.arrays import Array
from coursekit.models.components import Components, FactorCount, compute_components, validate_factor_count
from coursekit.solvers.l1 import L1_SOLVERS, L1Method
from coursekit.solvers.qr import solve_least_squares

PENALTIES_PER_DECADE = {"lasso": 30, "dantzig": 8}


@dataclass(frozen=True)
class SparseFitOptions:
    method: L1Method
    factors: FactorCount = 0
    penalize_factors: bool = True

    def __post_init__(self) -> None:
        validate_choice("method", self.method, L1_SOLVERS)
        validate_factor_count(self.factors)
        validate_flag("penalize_factors", self.penalize_factors)


class SparseSolution(NamedTuple):
    """One row for each penalty. `dense` is β* + Σ α ψ̂/√(pλ̂): the β of model (1), which predicts."""

    intercept: Array
    dense: Array
    beta: Array
    alpha: Array


class SparseProblem:
    """The standardised columns Z and the response y, both with the principal components projected out."""

    def __init__(self, X: Array, y: Array, intercept: bool, options: SparseFitOptions) -> None:
        n, p = X.shape
        means = X.mean(axis=0)
        Z = X - means
        sd = scale = np.sqrt(np.einsum("ij,ij->j", Z, Z) / n)
        is_constant = sd <= 1e-13 * np.abs(means)
        self.options, self.x_mean, self.y_mean = options, intercept * means, intercept * y.mean()
        if not intercept:
            Z += means
        Z[:, is_constant] = 0
        self.components = Components(np.empty(0), np.empty((p, 0)), np.empty((n, 0)))
        if options.factors != 0:
            self.components = compute_components(Z, options.factors)
            Z -= self.components.scores * self.components.spreads @ self.components.vectors.T  # PX
            scale = np.sqrt(np.einsum("ij,ij->j", Z, Z) / n)
        self.is_varying = ~is_constant & (scale > 1e-9 * sd)
        self.scale = scale[self.is_varying]
        self.Z = Z if self.is_varying.all() else Z[:, self.is_varying]
        self.Z /= self.scale
        # The scores are orthonormal and orthogonal to Z, so the problem separates into α and β.
        self.unpenalized_alpha = (y - self.y_mean) @ self.components.scores / n
        self.y = y - self.y_mean - self.components.scores @ self.unpenalized_alpha

    def make_grid(self, decades: float = 2) -> Array:
        """Return penalties from the smallest with a null fit, to `decades` below the smallest with β = 0."""
        for_beta = np.abs(self.y @ self.Z).max(initial=0) / len(self.y)
        largest = max(for_beta, np.abs(self.unpenalized_alpha).max(initial=0) * self.options.penalize_factors) or 1.0
        span = decades + (min(np.log10(largest / for_beta), 3) if for_beta else 0)
        density = PENALTIES_PER_DECADE[self.options.method]
        return largest * 10 ** -(np.arange(round(span * density) + 1) / density)

    def solve(self, penalties: Array) -> SparseSolution:
        b, is_positive = np.zeros((len(penalties), len(self.scale))), penalties > 0
        if len(self.scale) and not is_positive.all():
            b[~is_positive] = solve_least_squares(self.Z, self.y, [""] * len(self.scale)).theta
        if is_positive.any():
            b[is_positive] = L1_SOLVERS[self.options.method](self.Z, self.y, penalties[is_positive])
        beta = np.zeros((len(penalties), len(self.is_varying)))
        beta[:, self.is_varying] = b / self.scale
        threshold = penalties[:, None] * self.options.penalize_factors
        alpha_star = np.sign(self.unpenalized_alpha) * np.maximum(np.abs(self.unpenalized_alpha) - threshold, 0)
        vectors, spreads = self.components.vectors, self.components.spreads
        alpha = alpha_star - spreads * (beta @ vectors)
        dense = beta + alpha / spreads @ vectors.T if len(spreads) else beta
        return SparseSolution(self.y_mean - dense @ self.x_mean, dense, beta, alpha)

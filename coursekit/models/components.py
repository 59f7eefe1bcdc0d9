"""Principal components, on the scale of Kneip and Sarda: the eigenpairs of Σ̂/p = XᵀX/(np)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from coursekit._validation import validate_count, validate_flag
from coursekit.arrays import Array, Data
from coursekit.design.builder import read_numeric_matrix

type FactorCount = int | Literal["auto"]

MAX_AUTO_FACTOR_COUNT = 10
MIN_GRAM_EIGENVALUE = 1e-7  # relative to the largest; the Gram matrix gives smaller ones to fewer than nine digits
MIN_EIGENVALUE = 1e-24


@dataclass(frozen=True, eq=False)
class Components:
    """The result of `pca`, with k components.

    Attributes
    ----------
    eigenvalues : ndarray
        All min(n, p) eigenvalues λ̂ of XᵀX/(np), in decreasing order.
    vectors : ndarray
        The first k eigenvectors ψ̂, p × k. The largest entry of each is positive.
    scores : ndarray
        The standardised scores ξ̂, n × k, with ξ̂ᵀξ̂/n = I.
    shares : ndarray
        Each component's share of the variance.
    spreads : ndarray
        √(p λ̂), the standard deviation of X along each ψ̂.
    factors : int
        k.

    Examples
    --------
    >>> components = ck.pca(ck.load("advertising")[["TV", "Radio"]])
    >>> components.vectors.shape, components.scores.shape
    ((2, 2), (200, 2))
    """

    eigenvalues: Array
    vectors: Array
    scores: Array

    @property
    def factors(self) -> int:
        return self.vectors.shape[1]

    @property
    def shares(self) -> Array:
        return self.eigenvalues / self.eigenvalues.sum()

    @property
    def spreads(self) -> Array:
        return np.sqrt(len(self.vectors) * self.eigenvalues[: self.factors])


def pca(X: Data, factors: FactorCount = 2, *, centre: bool = True) -> Components:
    """Compute the first principal components: the eigenvectors of XᵀX/(np) with the largest eigenvalues.

    Parameters
    ----------
    X : DataFrame or array
        Numeric columns. They are not scaled.
    factors : int or "auto", default 2
        The number of components, up to the rank of X. "auto" maximises λ̂ₖ/λ̂ₖ₊₁ over k ≤ 10.
    centre : bool, default True
        Whether to subtract each column's mean first.

    Returns
    -------
    Components

    Examples
    --------
    >>> spectra = ck.load("gasoline").drop(columns="octane")
    >>> print(ck.pca(spectra).shares[:2].round(3))
    [0.726 0.113]
    """
    validate_flag("centre", centre)
    validate_factor_count(factors)
    matrix = read_numeric_matrix(X, "X")
    return compute_components(center_columns(matrix) if centre else matrix, factors)


def validate_factor_count(factors: object) -> None:
    if not (isinstance(factors, str) and factors == "auto"):
        validate_count('factors, unless it is "auto",', factors, minimum=0)


def center_columns(X: Array) -> Array:
    centered = X - X.mean(axis=0)
    centered -= centered.mean(axis=0)  # the first mean's rounding error would count as one more dimension
    return centered


def estimate_factor_count(eigenvalues: Array) -> int:
    """Return the k, from 1 to 10, with the largest ratio λ̂ₖ/λ̂ₖ₊₁ (Ahn and Horenstein, Econometrica, 2013)."""
    max_count = min(MAX_AUTO_FACTOR_COUNT, int(np.count_nonzero(eigenvalues > 1e-13 * eigenvalues[0])) // 2)
    return int(np.argmax(eigenvalues[:max_count] / eigenvalues[1 : max_count + 1])) + 1 if max_count else 1


def compute_components(X: Array, factors: FactorCount | None) -> Components:
    """Return the components of X as given; all of them if `factors` is None. No p × p matrix is formed if p > n."""
    n, p = X.shape
    values, vectors = np.linalg.eigh((X @ X.T if n < p else X.T @ X) / (n * p))
    values, vectors = np.maximum(values[::-1], 0), vectors[:, ::-1]
    k = estimate_factor_count(values) if factors == "auto" else len(values) if factors is None else factors
    if k <= np.count_nonzero(values > MIN_GRAM_EIGENVALUE * values[0]):
        psi = X.T @ vectors[:, :k] / np.sqrt(n * p * values[:k]) if n < p else vectors[:, :k]
    else:
        _, singular_values, rows = np.linalg.svd(X, full_matrices=False)
        values = singular_values**2 / (n * p)
        if k > (rank := int(np.count_nonzero(values > MIN_EIGENVALUE * values[0]))) and factors is not None:
            raise ValueError(f"factors={k} exceeds the rank of the {n:,} × {p:,} matrix X, which is {rank}.")
        psi = rows[: (k := min(k, rank))].T
    # An eigenvector's sign is arbitrary. A positive largest entry makes it the same on every machine.
    psi = psi * np.sign(psi[np.abs(psi).round(10).argmax(axis=0), np.arange(k)])
    return Components(values, psi, X @ psi / np.sqrt(p * values[:k]))

"""The factor model X = W + Z of Kneip and Sarda, with the response of their model (8)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from coursekit._validation import convert_numbers, validate_count, validate_entry_count, validate_number
from coursekit.arrays import Array
from coursekit.simulate.noise import make_generator


@dataclass(frozen=True, eq=False)
class FactorSample:
    """The result of `FactorModel.draw`: a sample with its latent variables.

    Attributes
    ----------
    X, y : ndarray
    W, Z : ndarray
        The common and idiosyncratic components, with X = W + Z.
    scores, noise : ndarray
        The true scores ξ, and ε.

    Examples
    --------
    >>> ck.FactorModel(n=10, p=30).draw().scores.shape
    (10, 2)
    """

    X: Array
    y: Array
    W: Array
    Z: Array
    scores: Array
    noise: Array


class FactorModel:
    """Gaussian X = W + Z, with Cov W = Γ of rank `factors` and Cov Z = Ψ = specific_variance × I;
    and Y = Σ αᵣξᵣ + ⟨β*, X⟩ + ε, with ε of standard deviation sigma.

    Parameters
    ----------
    n, p, factors : int, default 100, 500 and 2
        The numbers of observations, predictors and factors.
    seed : int, default 0
    eigenvalues : array, optional
        The λᵣ of Γ/p, in decreasing order. By default 0.5, 0.25, 0.125, …
    specific_variance : float, default 0.25
    alpha : float or array, optional
        By default 1.5, −1, 1.5, … One number applies to every factor.
    beta : array, optional
        The leading entries of β*, the others being 0. By default 1, −1, 0.5, 0.5.
    sigma : float, default 0.5

    Attributes
    ----------
    eigenvalues, mu : ndarray
        The leading eigenvalues of Γ/p and of Σ/p.
    vectors : ndarray
        ψ, p × factors; here δ = ψ. The first is constant, the second alternates in sign, and the others are cosines.
    alpha, beta, dense_beta : ndarray
        α, β*, and the β for which Y = ⟨β, X⟩ + ε.

    Examples
    --------
    >>> model = ck.FactorModel(n=100, p=500, factors=2)
    >>> X, y = model.sample()
    >>> X.shape, model.mu.tolist()
    ((100, 500), [0.5005, 0.2505])
    """

    def __init__(
        self,
        n: int = 100,
        p: int = 500,
        factors: int = 2,
        seed: int = 0,
        *,
        eigenvalues: ArrayLike | None = None,
        specific_variance: float = 0.25,
        alpha: ArrayLike | None = None,
        beta: ArrayLike | None = None,
        sigma: float = 0.5,
    ) -> None:
        for name, count, minimum in (("n", n, 2), ("p", p, 2), ("factors", factors, 0), ("seed", seed, 0)):
            validate_count(name, count, minimum)
        validate_number("specific_variance", specific_variance, minimum=0)
        validate_number("sigma", sigma, minimum=0)
        if factors >= min(n, p):
            raise ValueError(f"factors={factors} is too many: it must be below min(n, p) = {min(n, p)}.")
        validate_entry_count("The design matrix", n, p)
        self.n, self.p, self.factors, self.seed = n, p, factors, seed
        self.specific_variance, self.sigma = specific_variance, sigma
        eigenvalues = 0.5 ** np.arange(1, factors + 1) if eigenvalues is None else eigenvalues
        self.eigenvalues = _broadcast_to_factors("eigenvalues", eigenvalues, factors)
        if (self.eigenvalues <= 0).any() or (np.diff(self.eigenvalues) > 0).any():
            raise ValueError(f"eigenvalues must be positive and decreasing; got {eigenvalues!r}.")
        self.alpha = _broadcast_to_factors("alpha", np.resize([1.5, -1], factors) if alpha is None else alpha, factors)
        leading = convert_numbers("beta", [1, -1, 0.5, 0.5][:p] if beta is None else beta).ravel()
        if len(leading) > p:
            raise ValueError(f"beta must hold at most p = {p} finite numbers.")
        self.beta = np.pad(leading, (0, p - len(leading)))
        j = np.arange(1, p + 1)
        cosines = np.cos(np.pi * np.outer(j - 0.5, np.arange(1, factors - 1)) / p)
        Q, R = np.linalg.qr(np.column_stack([np.ones(p), (-1.0) ** j, cosines])[:, :factors])
        self.vectors = Q * np.sign(R.diagonal())
        self.mu = self.eigenvalues + specific_variance / p
        self.dense_beta = self.beta + self.vectors @ (self.alpha / np.sqrt(p * self.mu))
        self._sample_count = 0

    def __repr__(self) -> str:
        return f"FactorModel(n={self.n}, p={self.p}, factors={self.factors}, seed={self.seed})"

    def draw(self) -> FactorSample:
        """Draw a new sample with its latent variables. The same seed gives the same sequence of samples.

        Returns
        -------
        FactorSample

        Examples
        --------
        >>> sample = ck.FactorModel().draw()
        >>> np.allclose(sample.X, sample.W + sample.Z)
        True
        """
        common, specific, response = (make_generator(self.seed, self._sample_count, stream) for stream in range(3))
        self._sample_count += 1
        W = common.standard_normal((self.n, self.factors)) * np.sqrt(self.p * self.eigenvalues) @ self.vectors.T
        Z = np.sqrt(self.specific_variance) * specific.standard_normal((self.n, self.p))
        X, noise = W + Z, self.sigma * response.standard_normal(self.n)
        scores = X @ self.vectors / np.sqrt(self.p * self.mu)
        return FactorSample(X, scores @ self.alpha + X @ self.beta + noise, W, Z, scores, noise)

    def sample(self) -> tuple[Array, Array]:
        """Draw a new sample.

        Returns
        -------
        X, y : ndarray

        Examples
        --------
        >>> ck.FactorModel(n=10, p=30).sample()[0].shape
        (10, 30)
        """
        sample = self.draw()
        return sample.X, sample.y

    def risk(self, coef: ArrayLike) -> Array:
        """Compute the exact excess risk E(⟨β̂, X⟩ + intercept − ⟨β, X⟩)² on a new observation.

        Parameters
        ----------
        coef : array
            A fit's `coef`, or a path's, with or without the intercept.

        Returns
        -------
        float or ndarray
            One value for each row of `coef`.

        Examples
        --------
        >>> model = ck.FactorModel()
        >>> model.risk(model.dense_beta).item()
        0.0
        """
        coef = np.asarray(coef, float)
        if coef.ndim == 0 or coef.shape[-1] not in (self.p, self.p + 1):
            raise ValueError(f"coef must hold p={self.p} slopes, after any intercept; its shape is {coef.shape}.")
        bias, error = coef[..., : -self.p].sum(axis=-1), coef[..., -self.p :] - self.dense_beta
        common = (error @ self.vectors) ** 2 @ (self.p * self.eigenvalues)
        return bias**2 + common + self.specific_variance * (error**2).sum(axis=-1)


def _broadcast_to_factors(name: str, values: ArrayLike, factors: int) -> Array:
    array = convert_numbers(name, values)
    if array.shape not in ((), (factors,)):
        raise ValueError(f"{name} must hold a finite number for each of the {factors} factors; got {values!r}.")
    return array + np.zeros(factors)

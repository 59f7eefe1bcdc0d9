"""Monte Carlo experiments on a linear model with known parameters."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
lazy from threadpoolctl import ThreadpoolController

from coursekit import _validation as validation
from coursekit._progress import progress_bar
from coursekit.arrays import Array
from coursekit.simulate.designs import draw_designs
from coursekit.simulate.noise import NOISE_DISTRIBUTIONS, draw_noise, make_generator


@dataclass(frozen=True, eq=False)
class Replicates:
    """The result of `Experiment.repeat`, with one row for each sample.

    Attributes
    ----------
    coef, se : ndarray
        θ̂ and its standard errors, with k columns.
    sigma, rss : ndarray
        σ̃ and the residual sum of squares.

    Examples
    --------
    >>> ck.Experiment(n=20, k=3).repeat(100).coef.shape
    (100, 3)
    """

    coef: Array
    se: Array
    sigma: Array
    rss: Array


class BatchLeastSquares:
    """The QR factors of one design (n × k) or of a stack of designs, to fit many noise vectors at once."""

    def __init__(self, X: Array) -> None:
        self.Q, R = np.linalg.qr(X)
        self.R_inverse = np.linalg.inv(R)

    def fit(self, noise: Array, theta: Array, sigma: float = 1.0) -> Replicates:
        """Fit Y = Xθ + σ noise, for each column of the noise (n × replicates).

        θ̂ − θ = σ R⁻¹Qᵀ noise and, by Pythagoras, RSS = σ²(‖noise‖² − ‖Qᵀ noise‖²): no residual is formed.
        """
        n, k = self.Q.shape[-2:]
        if self.Q.ndim == 2:
            coordinates = self.Q.T @ noise
            errors = (self.R_inverse @ coordinates).T
        else:
            coordinates = np.einsum("rik,ir->kr", self.Q, noise)
            errors = np.einsum("rjk,kr->rj", self.R_inverse, coordinates)
        residual_squares = np.einsum("ir,ir->r", noise, noise) - np.einsum("kr,kr->r", coordinates, coordinates)
        rss = sigma**2 * np.maximum(residual_squares, 0)
        sigma_tilde = np.sqrt(rss / (n - k))
        se = sigma_tilde[:, None] * np.linalg.norm(self.R_inverse, axis=-1)
        return Replicates(theta + sigma * errors, se, sigma_tilde, rss)


BLOCK_ENTRY_COUNT = 100_000  # a block of replicates stays in the CPU cache
MIN_COLUMN_COST = 4  # the noise and the response take as much memory as this many columns
DESIGN_STREAM, SAMPLE_STREAM, REPEAT_STREAM = range(3)

_get_thread_controller = cache(lambda: ThreadpoolController())


class Experiment:
    """A linear model Y = Xθ + ξ with known parameters, to sample from.

    Each call to `sample` or `repeat` gives new draws, and the same seed gives the same sequence of them.

    Parameters
    ----------
    n, k : int, default 50 and 4
        The numbers of observations and of columns, the first of which is the intercept.
    sigma : float, default 1
        The standard deviation of the noise.
    design : {"gaussian", "grid", "correlated", "clustered", "leverage"}
        "leverage" has one observation far from the others.
    noise : {"gaussian", "laplace", "uniform", "student", "skewed"}
        "student" has 5 degrees of freedom, and "skewed" is a centred exponential.
    seed : int, default 0
    theta : array, optional
        The true coefficients. By default 1, 2, −1, 0.5, repeated.
    redraw : bool, default False
        Whether to draw a new X for each sample (a random design), and not once (a fixed design).
    correlation : float, default 0.8
        The correlation between predictors in the "correlated" design.

    Attributes
    ----------
    X, theta : ndarray
    V : ndarray
        (XᵀX)⁻¹, so that Cov θ̂ = σ²V on the design X.

    Examples
    --------
    >>> experiment = ck.Experiment(n=50, k=3, sigma=2.0)
    >>> fits = experiment.repeat(10_000)
    >>> fits.coef.mean(axis=0).round(1), experiment.theta
    (array([ 1.,  2., -1.]), array([ 1.,  2., -1.]))
    """

    def __init__(
        self,
        n: int = 50,
        k: int = 4,
        sigma: float = 1.0,
        design: str = "gaussian",
        noise: str = "gaussian",
        seed: int = 0,
        *,
        theta: ArrayLike | None = None,
        redraw: bool = False,
        correlation: float = 0.8,
    ) -> None:
        for name, count, minimum in (("n", n, 1), ("k", k, 1), ("seed", seed, 0)):
            validation.validate_count(name, count, minimum)
        validation.validate_number("sigma", sigma, minimum=0)
        validation.validate_choice("noise", noise, NOISE_DISTRIBUTIONS)
        validation.validate_flag("redraw", redraw)
        validation.validate_number("correlation", correlation, minimum=0)
        if correlation >= 1:
            raise ValueError(f"correlation must be below 1; got {correlation!r}.")
        validation.validate_sample_size(n, k)
        validation.validate_entry_count("The design matrix", n, max(k, MIN_COLUMN_COST))
        self.theta = np.resize([1, 2, -1, 0.5], k) if theta is None else validation.convert_numbers("theta", theta)
        if self.theta.shape != (k,):
            raise ValueError(f"theta must hold k={k} numbers, the intercept first; got {theta!r}.")
        self.n, self.k, self.sigma, self.seed = n, k, sigma, seed
        self.design, self.noise, self.redraw, self.correlation = design, noise, redraw, correlation
        self.X = self._draw_designs(1, make_generator(seed, DESIGN_STREAM))[0]
        self._sample_count = self._repeat_count = 0

    def __repr__(self) -> str:
        settings = f"n={self.n}, k={self.k}, sigma={self.sigma}, design={self.design!r}, noise={self.noise!r}"
        return f"Experiment({settings}, seed={self.seed}{', redraw=True' * self.redraw})"

    @property
    def V(self) -> Array:
        R_inverse = BatchLeastSquares(self.X).R_inverse
        return R_inverse @ R_inverse.T

    def sample(self) -> tuple[Array, Array]:
        """Draw one sample.

        Returns
        -------
        X, y : ndarray
            X includes the column of ones, so fit it with `intercept=False`.

        Examples
        --------
        >>> ck.ols(*ck.Experiment(n=20, k=3).sample(), intercept=False).k
        3
        """
        rng = make_generator(self.seed, SAMPLE_STREAM, self._sample_count)
        self._sample_count += 1
        X = self._draw_designs(1, rng)[0] if self.redraw else self.X.copy()
        return X, X @ self.theta + self.sigma * draw_noise(self.noise, self.n, rng)

    def repeat(self, replicates: int) -> Replicates:
        """Draw many samples, and fit each by least squares.

        Parameters
        ----------
        replicates : int
            The number of samples.

        Returns
        -------
        Replicates

        Examples
        --------
        >>> ck.Experiment(sigma=2).repeat(5000).sigma.mean().round(1).item()
        2.0
        """
        validation.validate_count("replicates", replicates)
        validation.validate_entry_count("The result", replicates, 2 * self.k + 2)
        repeat_index, self._repeat_count = self._repeat_count, self._repeat_count + 1
        fixed_solver = None if self.redraw else BatchLeastSquares(self.X)
        min_size = 16 if fixed_solver and self.n <= 10**6 else 1
        block_size = max(min_size, BLOCK_ENTRY_COUNT // (self.n if fixed_solver else self.n * self.k))

        def fit_block(start: int) -> Replicates:
            rng = make_generator(self.seed, REPEAT_STREAM, repeat_index, start)
            count = min(block_size, replicates - start)
            solver = fixed_solver or BatchLeastSquares(self._draw_designs(count, rng))
            return solver.fit(draw_noise(self.noise, (self.n, count), rng), self.theta, self.sigma)

        # Drawing the noise is most of the work, and NumPy does it without holding the GIL.
        # BLAS threads would only compete with these.
        with _get_thread_controller().limit(limits=1), ThreadPoolExecutor(2 if self.X.size < 10**7 else 1) as pool:
            starts = range(0, replicates, block_size)
            blocks = list(progress_bar(pool.map(fit_block, starts, buffersize=16), "Samples", len(starts)))
        return Replicates(*map(np.concatenate, zip(*(vars(block).values() for block in blocks), strict=True)))

    def _draw_designs(self, count: int, rng: np.random.Generator) -> Array:
        return draw_designs(self.design, self.n, self.k, count, rng, self.correlation)

"""Random inputs that the exercises of several notebooks share."""

import numpy as np

from coursekit.arrays import Array


def draw_regression(rng: np.random.Generator) -> tuple[Array, Array]:
    """Draw (X, y): an intercept and two to four correlated predictors, with non-zero means to expose mistakes."""
    n, k = int(rng.integers(12, 25)), int(rng.integers(3, 6))
    predictors = rng.normal(1, 1, (n, k - 1)) + rng.normal(size=(n, 1))
    X = np.column_stack([np.ones(n), predictors]).round(2)
    return X, (X @ rng.normal(size=k) + rng.normal(0, 1.7, n)).round(2)


def draw_simple_regression(rng: np.random.Generator) -> tuple[Array, Array]:
    """Draw (x, y): one predictor and a response."""
    X, y = draw_regression(rng)
    return X[:, 1], y

"""Design matrices: a column of ones, then k − 1 predictors of variance about 1."""

import math

import numpy as np

from coursekit._validation import validate_choice
from coursekit.arrays import Array

DESIGNS = {
    "grid": "Grid",
    "gaussian": "Gaussian",
    "correlated": "Correlated",
    "clustered": "Two clusters",
    "leverage": "One far point",
}


def draw_designs(design: str, n: int, k: int, count: int, rng: np.random.Generator, correlation: float) -> Array:
    """Draw a stack of `count` designs, each n × k.

    grid: x₁ is evenly spaced, and further columns are cosines of rising frequency along it. Nothing is random.
    gaussian: independent N(0, 1) entries.
    correlated: N(0, 1) entries; any two predictors have the given correlation.
    clustered: x₁ lies near −1 or +1, in turn.
    leverage: the first row has x₁ = 3√n, so its leverage stays near 0.9 however large n is.
    """
    validate_choice("design", design, DESIGNS)
    X = np.ones((count, n, k))
    if k == 1:
        return X
    if design == "grid":
        position = (np.arange(n) + 0.5) / n
        X[:, :, 1:] = math.sqrt(2) * np.cos(np.pi * np.outer(position, np.arange(1, k)))
        X[:, :, 1] = (position - 0.5) / position.std()
        return X
    # With one stream for each column, a larger n or k keeps the existing entries.
    common, *streams = rng.spawn(k)
    for j, stream in enumerate(streams, start=1):
        X[:, :, j] = stream.standard_normal((n, count)).T
    if design == "correlated":
        shared = common.standard_normal((n, count)).T[:, :, None]
        X[:, :, 1:] = math.sqrt(correlation) * shared + math.sqrt(1 - correlation) * X[:, :, 1:]
    elif design == "clustered":
        X[:, :, 1] = math.sqrt(1 - 0.15**2) * (-1.0) ** np.arange(n) + 0.15 * X[:, :, 1]
    elif design == "leverage":
        X[:, 0, 1] = 3 * math.sqrt(n)
    return X

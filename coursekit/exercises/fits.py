"""Plain least squares, for the incorrect solutions of several notebooks' exercises."""

import numpy as np

from coursekit.arrays import Array


def fit_coefficients(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(X, y)[0]


def compute_rss(X: Array, y: Array) -> float:
    return float(np.sum((y - X @ fit_coefficients(X, y)) ** 2))

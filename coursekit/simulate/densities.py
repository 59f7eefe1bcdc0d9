"""Densities for the plots, without the cost of importing scipy.stats."""

import numpy as np
lazy from scipy import special

from coursekit.arrays import Array


def chi2_density(t: Array, df: int) -> Array:
    return np.exp(special.xlogy(df / 2 - 1, t) - t / 2 - df / 2 * np.log(2) - special.gammaln(df / 2))


def t_density(t: Array, df: int) -> Array:
    return (1 + t**2 / df) ** (-(df + 1) / 2) / (np.sqrt(df) * special.beta(0.5, df / 2))


def normal_density(t: Array) -> Array:
    return np.exp(-(t**2) / 2) / np.sqrt(2 * np.pi)

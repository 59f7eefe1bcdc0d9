"""Noise distributions, each with mean 0 and variance 1."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from coursekit._validation import validate_choice
from coursekit.arrays import Array
from coursekit.simulate.densities import normal_density, t_density

type Shape = int | tuple[int, ...]

STUDENT_DF = 5
STUDENT_SCALE = math.sqrt((STUDENT_DF - 2) / STUDENT_DF)
SQRT_2, SQRT_3 = math.sqrt(2), math.sqrt(3)

# The Fisher information ∫g′²/g at variance 1. The uniform and skewed distributions are not regular.
STUDENT_INFORMATION = STUDENT_DF * (STUDENT_DF + 1) / ((STUDENT_DF - 2) * (STUDENT_DF + 3))
FISHER_INFORMATION = {"gaussian": 1.0, "laplace": 2.0, "student": STUDENT_INFORMATION}


class NoiseDistribution(NamedTuple):
    label: str
    draw: Callable[[np.random.Generator, Shape], Array]
    density: Callable[[Array], Array]


def _draw_laplace(rng: np.random.Generator, shape: Shape) -> Array:
    # A difference of exponentials, several times faster than rng.laplace. Pairs keep the stream in row order.
    pairs = rng.standard_exponential((*np.atleast_1d(shape), 2))
    return (pairs[..., 0] - pairs[..., 1]) / SQRT_2


def _scaled_t_density(t: Array) -> Array:
    return t_density(t / STUDENT_SCALE, STUDENT_DF) / STUDENT_SCALE


def _draw_uniform(rng: np.random.Generator, shape: Shape) -> Array:
    return rng.uniform(-SQRT_3, SQRT_3, shape)


def _draw_scaled_t(rng: np.random.Generator, shape: Shape) -> Array:
    return STUDENT_SCALE * rng.standard_t(STUDENT_DF, shape)


def _draw_skewed(rng: np.random.Generator, shape: Shape) -> Array:
    return rng.standard_exponential(shape) - 1


NOISE_DISTRIBUTIONS = {
    "gaussian": NoiseDistribution("Gaussian", np.random.Generator.standard_normal, normal_density),
    "laplace": NoiseDistribution("Laplace", _draw_laplace, lambda t: np.exp(-SQRT_2 * np.abs(t)) / SQRT_2),
    "uniform": NoiseDistribution("Uniform", _draw_uniform, lambda t: (np.abs(t) <= SQRT_3) / (2 * SQRT_3)),
    "student": NoiseDistribution("Student t(5)", _draw_scaled_t, _scaled_t_density),
    "skewed": NoiseDistribution("Skewed: Exp(1) − 1", _draw_skewed, lambda t: (t >= -1) * np.exp(-np.abs(t + 1))),
}


def make_generator(*seed: int) -> np.random.Generator:
    """Return a seeded generator. Different tuples give independent streams."""
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed[0], spawn_key=seed[1:])))


def draw_noise(distribution: str, shape: Shape, rng: np.random.Generator) -> Array:
    """Draw i.i.d. noise of mean 0 and variance 1, row by row, so that more rows leave the first ones unchanged."""
    validate_choice("noise", distribution, NOISE_DISTRIBUTIONS)
    return NOISE_DISTRIBUTIONS[distribution].draw(rng, shape)

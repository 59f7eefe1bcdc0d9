"""The spectrum of a factor model: as p grows, the first k eigenvalues of Σ/p converge and the others tend to 0."""

import math
from typing import NamedTuple

import numpy as np

from coursekit.arrays import Array
from coursekit.models.components import compute_components, estimate_factor_count
from coursekit.plots.style import BLUE, GREEN, GREY, RED
from coursekit.simulate.factor_model import FactorModel
from coursekit.simulate.noise import make_generator
from coursekit.widgets.controls import DiscreteSlider, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.demos._grid import locate_on_grid
from coursekit.widgets.frame import Frame

PREDICTOR_COUNTS, SAMPLE_SIZES = (10, 14, 20, 30, 50, 70, 100, 200, 300, 500, 1000, 2000), (25, 50, 100, 200, 400)
PLOTTED_EIGENVALUE_COUNT, MAX_FACTOR_COUNT, SPECIFIC_VARIANCE = 10, 4, 0.25
EIGENVALUE_LIMITS, EIGENVALUE_TICKS = (5e-5, 3), {0.0001: "10⁻⁴", 0.001: "10⁻³", 0.01: "0.01", 0.1: "0.1", 1: "1"}


class Spectrum(NamedTuple):
    mu: Array
    estimates: Array
    estimated_factor_count: int
    vector_error: float
    unexplained_fraction: float  # 1 − R² of the first factor on the first k scores


def _simulate_spectra(
    seed: int, predictor_counts: tuple[int, ...], n: int, factor_eigenvalues: tuple[float, ...], correlation: float
) -> list[Spectrum]:
    """Return the spectrum of one sample restricted to its first p predictors, for each p in `predictor_counts`."""
    k = len(factor_eigenvalues)
    draws = make_generator(seed, 13).standard_normal((n, MAX_FACTOR_COUNT + PREDICTOR_COUNTS[-1]))
    factors, Z = draws[:, :k], math.sqrt(SPECIFIC_VARIANCE) * draws[:, MAX_FACTOR_COUNT:]
    for j in range(1, PREDICTOR_COUNTS[-1]):
        Z[:, j] = correlation * Z[:, j - 1] + math.sqrt(1 - correlation**2) * Z[:, j]
    first_factor, spectra = factors[:, 0], []
    for p in predictor_counts:
        model = FactorModel(n, p, k, eigenvalues=factor_eigenvalues, specific_variance=SPECIFIC_VARIANCE)
        components = compute_components(factors * np.sqrt(p * model.eigenvalues) @ model.vectors.T + Z[:, :p], k)
        r_squared = np.sum((first_factor @ components.scores) ** 2) / (n * first_factor @ first_factor)
        spectra.append(
            Spectrum(
                mu=np.pad(model.mu, (0, PLOTTED_EIGENVALUE_COUNT - k), constant_values=SPECIFIC_VARIANCE / p),
                estimates=components.eigenvalues[:PLOTTED_EIGENVALUE_COUNT],
                estimated_factor_count=estimate_factor_count(components.eigenvalues),
                vector_error=math.sqrt(2 - 2 * abs(model.vectors[:, 0] @ components.vectors[:, 0])),
                unexplained_fraction=1 - r_squared,
            )
        )
    return spectra


@widget(
    place=(13, 1),
    title="The spectrum of a factor model",
    controls={
        "p": DiscreteSlider("Columns p", PREDICTOR_COUNTS, 20),
        "n": DiscreteSlider("Rows n", SAMPLE_SIZES, 100, slow=True),
        "k": Slider("Factors k", 1, MAX_FACTOR_COUNT, 2, slow=True),
        "strength": DiscreteSlider("Strength λ₁", (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0), 0.5, slow=True),
        "correlation": DiscreteSlider("Neighbours in Z", (0.0, 0.5, 0.8, 0.9, 0.95, 0.99), 0.0, slow=True),
    },
    scenes={
        "20 columns": {},
        "2,000 columns": {"p": 2000},
        "Weak factors": {"strength": 0.02},
        "Correlated neighbours": {"p": 200, "correlation": 0.99},
    },
)
def factor_spectrum(frame: Frame, p: int, n: int, k: int, strength: float, correlation: float) -> None:
    """Left: the ten largest eigenvalues of a sample, against those of Γ/p and Σ/p. Right: the first k + 1 of them as
    columns are added. Those of the factors stay level while the next one sinks, which opens a gap."""
    factor_eigenvalues = strength / 2 ** np.arange(k)
    grid, p_index = locate_on_grid(PREDICTOR_COUNTS, p)
    predictor_counts = tuple(map(int, grid))
    spectra = frame.compute_cached(
        _simulate_spectra, frame.seed, predictor_counts, n, tuple(factor_eigenvalues), correlation, slow=True
    )
    current, ranks = spectra[p_index], np.arange(1, PLOTTED_EIGENVALUE_COUNT + 1)

    left, right = frame.panels(1, 1)
    left.axes(
        (0.5, PLOTTED_EIGENVALUE_COUNT + 0.5),
        EIGENVALUE_LIMITS,
        "rank r",
        "eigenvalue",
        "The spectrum",
        xticks=range(1, 11),
        yticks=EIGENVALUE_TICKS,
        ylog=True,
    )
    left.points(ranks[:k], factor_eigenvalues, GREEN, 12, marker="s", markerfacecolor="none", label="λ of Γ/p")
    left.theory(ranks, current.mu, label="μ of Σ/p, Ψ diagonal")
    left.points(ranks, current.estimates, BLUE, 7, allow_outside=True, label="sample")
    left.vline(current.estimated_factor_count + 0.5, GREY, linestyle=":", linewidth=2, label="the rule's cut")

    right.axes(
        (9, 2200),
        EIGENVALUE_LIMITS,
        "columns p",
        "eigenvalue",
        "The first k + 1, as p grows",
        xlog=True,
        yticks=EIGENVALUE_TICKS,
        ylog=True,
    )
    for r in range(k + 1):
        right.line(predictor_counts, [spectrum.estimates[r] for spectrum in spectra], BLUE)
        right.theory(predictor_counts, [spectrum.mu[r] for spectrum in spectra], linewidth=1.2)
    right.vline(p, RED, linewidth=2, label="your p")

    frame.say(
        "First eigenvalue {first:.3f} (λ₁ = {strength:.3f}, μ₁ = {mu:.3f}). Its vector is {vector_error:.3f} from ψ₁.",
        first=current.estimates[0],
        strength=strength,
        mu=current.mu[0],
        vector_error=current.vector_error,
    )
    frame.say(
        "Eigenvalue k is {ratio:.1f} times the next ({theory_ratio:.1f} in Σ/p). The ratio rule chooses k = {chosen}.",
        ratio=current.estimates[k - 1] / current.estimates[k],
        theory_ratio=current.mu[k - 1] / current.mu[k],
        chosen=current.estimated_factor_count,
    )
    frame.say(
        "The first k scores miss {missed:.2%} of the first factor (theory 1 − λ₁/μ₁ = {theory_missed:.2%}).",
        missed=current.unexplained_fraction,
        theory_missed=1 - strength / current.mu[0],
    )

"""Correlations between predictors after principal components are projected out: factor model and gasoline data."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from coursekit.arrays import Array
from coursekit.io.datasets import load
from coursekit.models.components import compute_components
from coursekit.plots.style import BLUE, GREY
from coursekit.simulate.factor_model import FactorModel
from coursekit.widgets.controls import Choice, DiscreteSlider, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

MAX_REMOVED_COUNT, PLOTTED_COLUMN_COUNT, BIN_COUNT = 8, 40, 50
PAIR_INDICES = np.triu_indices(PLOTTED_COLUMN_COUNT, 1)


class ResidualSummary(NamedTuple):
    """Statistics of XP. `correlations` and `max_density` cover the plotted columns; the other fields cover all."""

    correlations: Array
    max_density: float  # of the histogram of `correlations`
    rms: float
    median_adjacent_correlation: float
    variance_fraction: float


def _summarize_residuals(
    seed: int, source: str, strength: float, n: int, p: int
) -> tuple[tuple[int, int], list[ResidualSummary]]:
    """Return the shape of X, and a summary of XP for 0 to MAX_REMOVED_COUNT removed components."""
    if source == "gasoline":
        X, column_indices = load("gasoline").drop(columns="octane").to_numpy(), 10 * np.arange(PLOTTED_COLUMN_COUNT)
    else:
        model = FactorModel(n, p, 2, seed, eigenvalues=[2 * strength / 3, strength / 3], specific_variance=1 - strength)
        X = model.draw().X
        column_indices = np.r_[0:PLOTTED_COLUMN_COUNT:2, 1:PLOTTED_COLUMN_COUNT:2]  # odd, then even: block structure
    X = X - X.mean(axis=0)
    components, summaries, p = compute_components(X, MAX_REMOVED_COUNT), [], X.shape[1]
    for k in range(MAX_REMOVED_COUNT + 1):
        psi = components.vectors[:, :k]
        U = X - X @ psi @ psi.T
        U /= np.linalg.norm(U, axis=0)
        # UUᵀ (n × n) has the same Frobenius norm as UᵀU (p × p), and is cheaper if n < p.
        off_diagonal_sum_of_squares = np.sum((U @ U.T) ** 2) - p
        median_adjacent_correlation = np.median(np.sum(U[:, 1:] * U[:, :-1], axis=0))
        correlations = U[:, column_indices].T @ U[:, column_indices]
        max_density = np.histogram(correlations[PAIR_INDICES], BIN_COUNT, (-1, 1), density=True)[0].max()
        rms = math.sqrt(off_diagonal_sum_of_squares / (p * (p - 1)))
        summaries.append(
            ResidualSummary(correlations, max_density, rms, median_adjacent_correlation, components.shares[k:].sum())
        )
    return (len(X), p), summaries


def compute_null_density(r: Array, dimension: int) -> Array:
    """Return the density at `r` of the cosine between two independent uniform unit vectors in R^`dimension`."""
    return (1 - r**2) ** ((dimension - 3) / 2) / special.beta(0.5, (dimension - 1) / 2)


@widget(
    place=(14, 1),
    title="Projecting the factors out",
    controls={
        "removed": Slider("Components removed", 0, MAX_REMOVED_COUNT, 1),
        "strength": DiscreteSlider("Common share", (0.05, 0.25, 0.5, 0.75, 0.9), 0.75, slow=True),
        "p": DiscreteSlider("Columns p", (40, 100, 200, 500, 1000), 500, slow=True),
        "n": DiscreteSlider("Rows n", (30, 60, 100, 200, 400), 100, slow=True),
        "source": Choice("Data", {"model": "Two-factor model", "gasoline": "Petrol spectra"}, "model"),
    },
    scenes={
        "One of two removed": {},
        "Both removed": {"removed": 2},
        "Petrol": {"removed": 4, "source": "gasoline"},
        "Too many, few rows": {"removed": 8, "n": 30},
    },
)
def decorrelation(frame: Frame, removed: int, strength: float, p: int, n: int, source: str) -> None:
    """Correlations of 40 columns before and after the first components are projected out: red is +1, white 0 and
    blue −1. Right: the same correlations as histograms, against the law that independent columns would give."""
    (n, p), summaries = frame.compute_cached(_summarize_residuals, frame.seed, source, strength, n, p, slow=True)
    before, after = summaries[0], summaries[removed]
    dimension = n - 1 - removed  # centring and each removed component use one degree of freedom
    r = np.linspace(-1, 1, 201)
    y_limit = math.ceil(1.05 * max(*(summary.max_density for summary in summaries), math.sqrt(n / (2 * math.pi))))

    left, middle, right = frame.panels(1, 1, 1.5)
    ticks = {1: "900", 16: "1200", 31: "1500"} if source == "gasoline" else {10: "odd", 30: "even"}
    label = "wavelength (nm)" if source == "gasoline" else "columns"
    for panel, title, summary in ((left, "Before: X", before), (middle, "After: XP", after)):
        panel.axes(
            (0.5, PLOTTED_COLUMN_COUNT + 0.5),
            (0.5, PLOTTED_COLUMN_COUNT + 0.5),
            label,
            "",
            title,
            xticks=ticks,
            yticks=(),
            equal=True,
        )
        panel.image(summary.correlations)
    right.axes((-1, 1), (0, y_limit), "correlation", "density", "Pairs of columns")
    right.histogram(
        before.correlations[PAIR_INDICES],
        GREY,
        BIN_COUNT,
        alpha=1,
        fill=False,
        edgecolor=GREY,
        linewidth=1.5,
        label="before",
    )
    right.histogram(after.correlations[PAIR_INDICES], BLUE, BIN_COUNT, label="after")
    right.theory(r, compute_null_density(r, dimension), label="independent columns")

    frame.say(
        "Root mean square correlation: {before:.2f} before, {after:.2f} after. Independent columns: {theory:.2f}.",
        before=before.rms,
        after=after.rms,
        theory=1 / math.sqrt(dimension),
    )
    frame.say(
        "Median correlation of neighbours, after: {neighbours:.2f}. Share of the variance left: {share:.1%}.",
        neighbours=after.median_adjacent_correlation,
        share=after.variance_fraction,
    )
    if source == "gasoline":
        frame.say("These are real data, with n = {n} and p = {p}: only the first slider acts on them.", n=n, p=p)
    else:
        frame.say("The model has two factors, and its specific parts hold {specific:.0%}.", specific=1 - strength)

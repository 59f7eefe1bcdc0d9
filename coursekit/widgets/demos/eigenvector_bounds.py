"""Proposition 1 for the first component, as the eigengap λ₁ − λ₂ tends to 0."""

import math

import numpy as np

from coursekit.arrays import Array
from coursekit.plots.style import BLUE, GREY, RED
from coursekit.simulate.factor_model import FactorModel
from coursekit.simulate.proposition import PropositionCheck, proposition_1
from coursekit.widgets.controls import Choice, DiscreteSlider
from coursekit.widgets.definition import widget
from coursekit.widgets.demos._grid import locate_on_grid
from coursekit.widgets.frame import Frame

GAPS = (0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4)
FIRST_EIGENVALUE, SAMPLE_COUNT = 0.5, 6
INEQUALITIES = ("(10) λ", "(10) μ", "(11) ψ", "(11) δ", "(12)", "(13)")  # the rows of proposition_1's table
DELTA_ROW_INDEX, MIN_PLOTTED_RATIO = 3, 1e-4


def _simulate_checks(seed: int, n: int, p: int, gaps: tuple[float, ...]) -> tuple[Array, Array, list[PropositionCheck]]:
    """Return errors (inequality × sample × gap), bounds (inequality × gap), and the check with the largest τ per gap.

    Every gap uses the same random draws. The bounds use the largest τ, because one τ must hold for all the samples.
    """
    models = (FactorModel(n, p, 2, seed, eigenvalues=(FIRST_EIGENVALUE, FIRST_EIGENVALUE - gap)) for gap in gaps)
    checks = [[proposition_1(model, factors=1) for _ in range(SAMPLE_COUNT)] for model in models]
    max_tau_checks = [max(row, key=lambda check: check.tau) for row in checks]
    errors = np.array([[check.table["error"] for check in row] for row in checks])
    return errors.T, np.array([check.table["bound"] for check in max_tau_checks]).T, max_tau_checks


@widget(
    place=(13, 2),
    title="Eigenvectors need a gap",
    controls={
        "gap": DiscreteSlider("Gap λ₁ − λ₂", GAPS, 0.3),
        "n": DiscreteSlider("Rows n", (100, 300, 1000, 4000, 8000), 4000, slow=True),
        "p": DiscreteSlider("Columns p", (20, 50, 100, 150), 100, slow=True),
        "version": Choice("Assumption A.3", {"gap": "with the gap", "printed": "as printed"}, "gap"),
    },
    scenes={
        "A wide gap": {},
        "Few rows": {"n": 100},
        "A near tie": {"gap": 0.001},
        "A near tie, as printed": {"gap": 0.001, "version": "printed"},
    },
)
def eigenvector_bounds(frame: Frame, gap: float, n: int, p: int, version: str) -> None:
    """Left: the first eigenvector's error in six samples, and its bound, against the gap to the second eigenvalue.
    Right: each error of Proposition 1 divided by its bound; a mark beyond the dashed line is a failure."""
    gaps, gap_index = locate_on_grid(GAPS, gap)
    errors, bounds, checks = frame.compute_cached(_simulate_checks, frame.seed, n, p, gaps, slow=True)
    check, v = checks[gap_index], checks[gap_index].v
    if version == "printed":  # with k = 1 A.3 requires only v ≤ λ₁, and (11)–(13) are proportional to 1/v
        v = FIRST_EIGENVALUE
        bounds = np.vstack([bounds[:2], bounds[2:] * gaps / v])
    ratios = errors[:, :, gap_index] / bounds[:, [gap_index]]

    left, right = frame.panels(1, 1)
    left.axes((8e-4, 0.5), (0.003, 30), "gap λ₁ − λ₂", "distance to δ₁", "The first eigenvector", xlog=True, ylog=True)
    left.hline(math.sqrt(2), GREY, linestyle=":", linewidth=1.8, label="√2, a right angle")
    left.theory(gaps, bounds[DELTA_ROW_INDEX], label="bound")
    curves = np.pad(errors[DELTA_ROW_INDEX], ((0, 0), (0, 1)), constant_values=np.nan)
    left.line(
        np.tile([*gaps, np.nan], SAMPLE_COUNT), curves.ravel(), BLUE, linewidth=1.2, label=f"{SAMPLE_COUNT} samples"
    )
    left.vline(gap, RED, linewidth=2, label="your gap")

    row_positions = -np.arange(len(INEQUALITIES))
    clipped_ratios = np.maximum(ratios, MIN_PLOTTED_RATIO)
    is_violated = ratios > 1
    tick_labels = dict(zip(row_positions.tolist(), INEQUALITIES, strict=True))
    right.axes(
        (MIN_PLOTTED_RATIO / 2, 20),
        (-5.6, 0.6),
        "error / bound",
        "",
        "All six inequalities",
        yticks=tick_labels,
        xlog=True,
    )
    right.segments(MIN_PLOTTED_RATIO / 2, row_positions, 20, row_positions, GREY, linewidth=0.5)
    marker_positions = np.add.outer(row_positions, np.linspace(-0.2, 0.2, SAMPLE_COUNT))
    right.theory([1, 1], [-5.6, 0.6])
    right.points(clipped_ratios[~is_violated], marker_positions[~is_violated], BLUE, 6)
    right.points(clipped_ratios[is_violated], marker_positions[is_violated], RED, 9, marker="X", label="bound broken")

    status_labels = {True: "holds", False: "fails"}
    frame.say(
        "τ = {tau:.3f} and v = {v:.3f}. A.3 (τ ≤ {most:.3g}) {a3}. A.4 (τ ≥ {least:.3g}) {a4}.",
        tau=check.tau,
        v=v,
        most=v / 3,
        a3=status_labels[3 * check.tau <= v],
        least=check.D0 / (p * v),
        a4=status_labels[check.tau * p * v >= check.D0],
    )
    frame.say(
        "Mean errors: eigenvalue {value_error:.3f} (bound τ), eigenvector {error:.3f} (bound 3τ/v = {bound:.2f}).",
        value_error=errors[1, :, gap_index].mean(),
        error=errors[DELTA_ROW_INDEX, :, gap_index].mean(),
        bound=bounds[DELTA_ROW_INDEX, gap_index],
    )
    frame.say(
        "Samples that break an inequality: {broken} of {samples}.",
        broken=is_violated.any(axis=0).sum(),
        samples=SAMPLE_COUNT,
    )

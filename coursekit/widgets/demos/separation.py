"""Separation in logistic regression: the MLE of the slope diverges as the overlap of the classes tends to 0."""

import numpy as np
from scipy import special

from coursekit.models.logistic import logistic
from coursekit.plots.style import BLUE, GREY, INK, RED
from coursekit.widgets.controls import DiscreteSlider, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

# The slope grows only like log(1/overlap), so the grid is denser near 0.
GAPS = (-2.0, -1.5, -1.0, -0.7, -0.5, -0.3, -0.2, -0.1, -0.03, -0.01, -0.001, 0.0, 0.1, 0.3, 0.6, 1.0)
SLOPES = np.geomspace(0.1, 100, 90)
X_GRID = 3.7 * np.linspace(-1, 1, 161) ** 3  # denser near x = 0, where the curves are steepest


@widget(
    place=(11, 3),
    title="Separation",
    controls={"gap": DiscreteSlider("Gap", GAPS, -1.0), "n": Slider("Rows n", 10, 40, 20, 2)},
    scenes={
        "Overlap": {},
        "Barely any overlap": {"gap": -0.01},
        "Touching": {"gap": 0.0},
        "Separated": {"gap": 0.6},
    },
    random=False,
)
def separation(frame: Frame, gap: float, n: int) -> None:
    """Left: zeros and ones along x, with the fitted logistic curve. Right: the log-likelihood against the slope.
    It has a summit while the classes overlap, and rises for ever once they do not."""
    # The classes are symmetric about x = 0, so the intercept 0 maximises ℓ at every slope.
    positive_class_x = gap / 2 + np.linspace(0, 3, n // 2)
    x, y = np.append(-positive_class_x, positive_class_x), np.repeat([0.0, 1.0], len(positive_class_x))
    profile_loglik = 2 * special.log_expit(np.outer(SLOPES, positive_class_x)).sum(axis=1)

    left, right = frame.panels(1.15, 1)
    left.axes((-3.7, 3.7), (-0.08, 1.08), "x", "P(Y = 1)", "Two classes", yticks=(0, 0.5, 1))
    right.axes((0.1, 100), (-0.75 * n, 0.05 * n), "slope θ₂ (log scale)", "ℓ", "Log-likelihood", xlog=True)
    left.band([-gap / 2, gap / 2], -0.08, 1.08, GREY, 0.2, label="overlap or gap")
    left.points(x, y, size=6)
    right.hline(0)
    right.line(SLOPES, profile_loglik, BLUE)

    if gap >= 0:
        for slope in (1, 3, 10, 100):
            left.line(X_GRID, special.expit(slope * X_GRID), RED, linewidth=1.2, label="slopes 1, 3, 10 and 100")
            right.points(slope, 2 * special.log_expit(slope * positive_class_x).sum(), RED, 7)
        supremum = 2 * np.log(0.5) if gap == 0 else 0.0  # two observations at x = 0 have p = 1/2 at any slope
        right.hline(supremum, INK, linestyle="--", linewidth=1.5, label="never reached")
        frame.say(
            "No estimate exists: the separation is {kind}.", kind="complete" if gap else "quasi-complete", exists=False
        )
        frame.say(
            "ℓ rises for ever towards {ceiling:.2f}. At slope 100 it is {last:.2f}.",
            ceiling=supremum,
            last=profile_loglik[-1],
        )
        return

    fit = logistic(x, y)
    slope, se, _, wald_pvalue = fit.table().to_numpy()[1]
    left.line(X_GRID, special.expit(slope * X_GRID), RED, label="maximum likelihood")
    right.points(slope, fit.loglik, RED, 9)
    frame.say(
        "The top is ℓ = {loglik:.2f}, at slope {slope:.2f}, with standard error {se:.2f}.",
        loglik=fit.loglik,
        slope=slope,
        se=se,
        exists=True,
    )
    frame.say(
        "The p-value of θ₂ = 0 is {wald:.2g} by Wald's test, and {ratio:.2g} by the likelihood ratio.",
        wald=wald_pvalue,
        ratio=fit.lr_test().pvalue,
    )

"""Collinearity increases the variance of the coefficients, but not the error of the fitted values."""

import numpy as np

from coursekit.plots.style import INK, RED
from coursekit.widgets.controls import DiscreteSlider, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

SAMPLE_COUNT = 1000
THETA = np.ones(2)
THETA_LIMITS = (-2.4, 4.4)


@widget(
    place=(3, 2),
    title="Collinearity",
    controls={
        "correlation": DiscreteSlider("Correlation ρ", (0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.97, 0.98, 0.99, 1), 0.9),
        "n": Slider("Rows n", 20, 200, 25, 5),
    },
    scenes={
        "A bowl": {"correlation": 0},
        "A valley": {"correlation": 0.99},
        "More rows": {"correlation": 0.99, "n": 200},
        "A flat floor": {"correlation": 1},
    },
)
def collinearity(frame: Frame, correlation: float, n: int) -> None:
    """Left: two correlated columns. Middle: level curves of one sample's RSS, and the θ̂ of many samples, which
    spread along its valley. Right: fitted values against the true means, as close as ever."""
    # Centred orthogonal columns of mean square 1, so that the sample correlation equals `correlation`.
    uniform_draws = frame.noise("uniform", n, 2, stream=1)
    Q, R = np.linalg.qr(uniform_draws - uniform_draws.mean(axis=0))
    X = np.sqrt(n) * (Q * np.sign(np.diag(R))) @ [[1, correlation], [0, np.sqrt(1 - correlation**2)]]
    true_mean = X @ THETA
    coef = np.linalg.pinv(X, rtol=1e-10) @ (true_mean[:, None] + frame.noise("gaussian", n, SAMPLE_COUNT))
    fitted = X @ coef
    rank = 2 if correlation < 1 else 1

    design_panel, rss_panel, fitted_panel = frame.panels(1, 1.3, 1)
    design_panel.axes((-2.8, 2.8), (-2.8, 2.8), "c₁", "c₂", "The two columns")
    design_panel.points(X[:, 0], X[:, 1], size=4, allow_outside=True)

    rss_panel.axes(THETA_LIMITS, THETA_LIMITS, "θ₁", "θ₂", "θ̂ wanders")
    grid = np.linspace(*THETA_LIMITS, 81)
    d1, d2 = grid - coef[0, 0], grid[:, None] - coef[1, 0]
    excess_rss = d1**2 + 2 * correlation * d1 * d2 + d2**2  # (RSS(θ) − min RSS)/n, by Pythagoras
    rss_panel.contours(grid, grid, excess_rss, [0.5, 2, 4.5, 8], label="level curves of RSS")
    if rank == 2:
        rss_panel.points(coef[0, :200], coef[1, :200], RED, 3, alpha=0.5, allow_outside=True)
    else:
        rss_panel.line(grid, coef[:, 0].sum() - grid, RED)
    rss_panel.points(THETA[0], THETA[1], INK, 9, marker="+", label="true θ")

    fitted_panel.axes((-4.5, 4.5), (-4.5, 4.5), "true mean Xθ", "Ŷ", "Ŷ stays")
    fitted_panel.points(
        np.repeat(true_mean[:20], 15),
        fitted[:20, :15].ravel(),
        RED,
        3,
        alpha=0.5,
        allow_outside=True,
        label="fits to new samples",
    )
    fitted_panel.theory([-5, 5], [-5, 5], linewidth=1, label="Ŷ = Xθ")

    if rank == 2:
        frame.say(
            "Over {samples:,} samples θ̂₁ has sd {sd:.2f} (theory {theory_sd:.2f}).",
            samples=SAMPLE_COUNT,
            sd=coef[0].std(),
            theory_sd=1 / np.sqrt(n * (1 - correlation**2)),
        )
    else:
        frame.say("The columns are equal: the data fix only θ̂₁ + θ̂₂. Every point of the thick line minimises the RSS.")
    frame.say(
        "‖Ŷ − Xθ‖² has mean {fit_error:.2f} (theory: the rank, {rank}).",
        fit_error=np.sum((fitted - true_mean[:, None]) ** 2) / SAMPLE_COUNT,
        rank=rank,
    )
    template_prefix = "The prediction at the row (1, 1) has sd {along:.2f}; at (1, −1) it "
    if rank == 2:
        frame.say(
            template_prefix + "has sd {across:.2f}.", along=coef.sum(axis=0).std(), across=(coef[0] - coef[1]).std()
        )
    else:
        frame.say(template_prefix + "could be anything.", along=coef.sum(axis=0).std())

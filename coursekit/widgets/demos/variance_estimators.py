"""Two estimators of σ²: RSS/n, which maximises the likelihood, and RSS/(n − k), which is unbiased."""

import numpy as np

from coursekit.plots.panel import round_axis_limit
from coursekit.plots.style import BLUE, RED
from coursekit.simulate.densities import chi2_density
from coursekit.simulate.experiment import BatchLeastSquares, Experiment
from coursekit.widgets.controls import Slider, noise_choice
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

SAMPLE_COUNT, MAX_K = 8000, 15


@widget(
    place=(4, 3),
    title="Divide by n, or by n − k?",
    controls={
        "k": Slider("Columns k", 1, MAX_K, 10),
        "n": Slider("Rows n", 20, 100, 20, step=5),
        "noise": noise_choice(),
    },
    scenes={"Ten columns": {}, "Two columns": {"k": 2}, "Many rows": {"n": 100}, "Heavy tails": {"noise": "laplace"}},
)
def variance_estimators(frame: Frame, k: int, n: int, noise: str) -> None:
    """Left: histograms of RSS/n and RSS/(n − k) when σ² = 1, under their scaled χ² densities. Right: their mean
    squared errors, as curves in k from Gaussian theory and as markers from the simulation."""
    experiment = Experiment(n, k, seed=frame.seed)
    rss = BatchLeastSquares(experiment.X).fit(frame.noise(noise, n, SAMPLE_COUNT), experiment.theta).rss
    mle, unbiased = rss / n, rss / (n - k)
    mle_mse, unbiased_mse = np.mean((mle - 1) ** 2), np.mean((unbiased - 1) ** 2)

    left, right = frame.panels(1.3, 1)
    x_limit, density_limit = 3 if n < 60 else 2, 3.6 if noise == "gaussian" else 5.5
    t = np.linspace(0, x_limit, 200)
    left.axes((0, x_limit), (0, density_limit), "estimate of σ²", "density", f"{SAMPLE_COUNT:,} samples")
    left.histogram(unbiased, label="RSS/(n − k)")
    left.histogram(mle, facecolor="none", edgecolor=RED, linewidth=1.8, alpha=1, label="RSS/n")
    left.theory(t, n * chi2_density(n * t, n - k), linewidth=1.2, label="Gaussian theory")
    left.theory(t, (n - k) * chi2_density((n - k) * t, n - k), linewidth=1.2)
    left.vline(1)
    left.text(1.03, 0.93 * density_limit, "true σ²")

    k_values = np.arange(1, MAX_K + 1)
    mle_curve, unbiased_curve = (k_values**2 + 2 * (n - k_values)) / n**2, 2 / (n - k_values)
    mse_limit, max_simulated_mse = 1.15 * float(mle_curve[-1]), max(mle_mse, unbiased_mse)
    mse_limit = mse_limit if max_simulated_mse < mse_limit else round_axis_limit(max_simulated_mse)
    right.axes((0, 16), (0, mse_limit), "columns k", "mean squared error", "Which is closer?", xticks=(1, 5, 10, 15))
    right.theory(k_values, unbiased_curve, color=BLUE)
    right.theory(k_values, mle_curve, color=RED, linestyle="-.")
    right.points(k, unbiased_mse, BLUE, size=9, label="RSS/(n − k)")
    right.points(k, mle_mse, RED, size=9, marker="s", markerfacecolor="none", label="RSS/n")

    frame.say(
        "σ̂² = RSS/n: mean {mle_mean:.2f} (theory {mle_theory:.2f}), "
        "mean squared error {mle_mse:.3f} (Gaussian theory {mle_theory_mse:.3f}).",
        mle_mean=mle.mean(),
        mle_theory=(n - k) / n,
        mle_mse=mle_mse,
        mle_theory_mse=mle_curve[k - 1],
    )
    frame.say(
        "σ̃² = RSS/(n − k): mean {unbiased_mean:.2f} (theory 1), "
        "mean squared error {unbiased_mse:.3f} (Gaussian theory {unbiased_theory_mse:.3f}).",
        unbiased_mean=unbiased.mean(),
        unbiased_mse=unbiased_mse,
        unbiased_theory_mse=unbiased_curve[k - 1],
    )

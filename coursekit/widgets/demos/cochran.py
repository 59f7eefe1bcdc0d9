"""Cochran's theorem: Gaussian noise has independent projections onto the column space of X and its complement."""

import math

import numpy as np

from coursekit.plots.panel import round_axis_limit
from coursekit.plots.style import GREY, RED
from coursekit.simulate.densities import chi2_density
from coursekit.simulate.experiment import BatchLeastSquares, Experiment
from coursekit.widgets.controls import Slider, noise_choice
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame, InvalidSettingsError

SAMPLE_COUNT = 4000
MAX_POINT_COUNT = 1000
BIN_COUNT = 50
QUANTILE_GROUP_COUNT = 8


@widget(
    place=(4, 1),
    title="Cochran's theorem",
    controls={
        "k": Slider("Columns k", 1, 15, 3),
        "n": Slider("Rows n", 10, 100, 20),
        "noise": noise_choice(),
    },
    scenes={
        "Gaussian noise": {},
        "Many columns": {"k": 15},
        "Heavy tails": {"noise": "laplace"},
        "Skewed noise": {"noise": "skewed"},
    },
)
def cochran(frame: Frame, k: int, n: int, noise: str) -> None:
    """Left: a histogram of RSS/σ² under the χ² density with n − k degrees of freedom. Right: the mean of
    Ŷ − Xθ against RSS/σ², a cloud with no tilt and an even height when the two are independent."""
    if k >= n:
        raise InvalidSettingsError(f"With k = {k} columns and n = {n} rows no residual is left. Choose k < n.")
    experiment = Experiment(n, k, seed=frame.seed)
    fits = BatchLeastSquares(experiment.X).fit(frame.noise(noise, n, SAMPLE_COUNT), experiment.theta)
    U = np.sqrt(n) * (fits.coef - experiment.theta) @ experiment.X.mean(axis=0)

    left, right = frame.panels(1, 1)
    rss_limit = 10 * math.ceil((n + 4.5 * math.sqrt(2 * n)) / 10)
    t = np.linspace(rss_limit / 100, rss_limit, 200)
    density = chi2_density(t, n - k)
    max_bar_height = np.histogram(fits.rss, BIN_COUNT, (0, rss_limit))[0].max() * BIN_COUNT / (SAMPLE_COUNT * rss_limit)
    density_limit = round_axis_limit(max(1.25 * density.max(), max_bar_height))
    left.axes((0, rss_limit), (0, density_limit), "RSS/σ²", "density", "The part outside Im X")
    left.histogram(fits.rss, bins=BIN_COUNT, label=f"{SAMPLE_COUNT:,} samples")
    left.line(t, chi2_density(t, n), GREY, linestyle=":", label="χ²(n)")
    left.theory(t, density, label="χ²(n − k)")

    quantile_groups = np.argsort(fits.rss).reshape(QUANTILE_GROUP_COUNT, -1)
    right.axes((0, rss_limit), (-4, 4), "RSS/σ²", "U = √n × mean of (Ŷ − Xθ)/σ", "Against a part inside Im X")
    right.points(fits.rss[:MAX_POINT_COUNT], U[:MAX_POINT_COUNT], size=3, alpha=0.4, allow_outside=True)
    right.theory([0, rss_limit], [0, 0])
    right.line(
        fits.rss[quantile_groups].mean(axis=1),
        U[quantile_groups].mean(axis=1),
        RED,
        marker="s",
        label="local mean of U",
    )

    frame.say(
        "RSS/σ² has mean {mean:.1f} (theory {df}) and variance {variance:.1f} (Gaussian theory {theory_variance}).",
        mean=fits.rss.mean(),
        df=n - k,
        variance=fits.rss.var(),
        theory_variance=2 * (n - k),
    )
    # Under symmetric noise, Corr(RSS, U) is 0 even without independence; Corr(RSS, U²) detects the dependence.
    frame.say(
        "RSS has correlation {correlation:.2f} with U and {square_correlation:.2f} with U² (both 0 if independent).",
        correlation=np.corrcoef(fits.rss, U)[0, 1],
        square_correlation=np.corrcoef(fits.rss, U**2)[0, 1],
    )

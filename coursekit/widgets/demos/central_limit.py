"""The slope's error is a weighted sum of the errors, and is asymptotically normal if the largest weight tends to 0."""

import math

import numpy as np
from scipy import special

from coursekit.plots.style import BLUE
from coursekit.simulate.densities import normal_density
from coursekit.simulate.experiment import BatchLeastSquares, Experiment
from coursekit.widgets.controls import Choice, DiscreteSlider, noise_choice
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

SAMPLE_COUNT, OUTLIER_X = 4000, 6
SAMPLE_SIZES = (5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500)
DESIGNS = {"grid": "Grid", "stays": f"One point stays at {OUTLIER_X}", "runs": "One point runs to 3√n"}
NOISE_SKEWNESS = {"skewed": 2}  # the other distributions are symmetric
NORMAL_QUANTILES = np.linspace(-2.6, 2.6, 41)


@widget(
    place=(9, 1),
    title="The limit theorem, and its condition",
    controls={
        "n": DiscreteSlider("Rows n", SAMPLE_SIZES, 10),
        "noise": noise_choice("skewed"),
        "design": Choice("Design", DESIGNS, "stays"),
    },
    scenes={
        "Ten rows": {},
        "500 rows": {"n": 500},
        "The point runs away": {"n": 500, "design": "runs"},
        "Gaussian noise": {"n": 500, "design": "runs", "noise": "gaussian"},
    },
)
def central_limit(frame: Frame, n: int, noise: str, design: str) -> None:
    """Left: the weight of each row's noise in the slope of a line. Middle: a histogram of the slope's
    standardised error Z, under the N(0, 1) density. Right: its Q–Q plot, which is straight when Z is Gaussian."""
    X = Experiment(n, 2, design="grid").X
    X[-1, 1] = {"grid": X[-1, 1], "stays": OUTLIER_X, "runs": 3 * math.sqrt(n)}[design]
    centred = X[:, 1] - X[:, 1].mean()
    w = centred / np.linalg.norm(centred)
    # Draw the noise for the largest sample size, so that a change of `n` reuses the cache.
    Z = np.sort(w @ frame.noise(noise, SAMPLE_SIZES[-1], SAMPLE_COUNT)[:n])

    left, middle, right = frame.panels(3, 4, 3)
    relative_index = np.arange(1, n + 1) / n
    left.axes((0, 1.05), (-0.7, 1.05), "row i/n", "weight w", "Who decides?")
    left.segments(relative_index, 0, relative_index, w, BLUE)
    left.points(relative_index[-1], w[-1], size=7)
    left.hline(0)

    t = np.linspace(-4, 4, 161)
    middle.axes((-4, 4), (0, 0.8), "Z", "density", "The slope's error Z")
    middle.histogram(Z, bins=40, label=f"{SAMPLE_COUNT:,} samples")
    middle.theory(t, normal_density(t), label="N(0, 1)")

    right.axes((-3, 3), (-4.5, 5.5), "quantile of N(0, 1)", "quantile of Z", "Q–Q plot")
    right.points(NORMAL_QUANTILES, Z[(special.ndtr(NORMAL_QUANTILES) * SAMPLE_COUNT).astype(int)], allow_outside=True)
    right.theory([-3, 3], [-3, 3])

    frame.say(
        "The largest leverage is {leverage:.3f}. Z has skewness {skewness:.2f} (theory {theory_skewness:.2f}).",
        leverage=np.sum(BatchLeastSquares(X).Q ** 2, axis=1).max(),
        skewness=np.mean((Z - Z.mean()) ** 3) / Z.std() ** 3,
        theory_skewness=NOISE_SKEWNESS.get(noise, 0) * np.sum(w**3),
    )
    frame.say(
        "Z is below −1.96 in {low:.1%} of the samples, and above 1.96 in {high:.1%} (both 2.5% if Gaussian).",
        low=np.mean(Z < -1.96),
        high=np.mean(Z > 1.96),
    )

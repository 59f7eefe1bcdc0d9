"""One sample's least-squares fit, and the sampling distribution of its slope."""

import numpy as np

from coursekit.plots.panel import round_axis_limit
from coursekit.plots.style import RED
from coursekit.simulate.densities import normal_density
from coursekit.simulate.experiment import BatchLeastSquares, Experiment
from coursekit.widgets.controls import Slider, design_choice, noise_choice
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

SAMPLE_COUNT = 2000


@widget(
    place=(0, 1),
    title="One sample, and many",
    controls={
        "n": Slider("Rows n", 10, 150, 30, step=2),
        "k": Slider("Columns k", 2, 9, 2),
        "sigma": Slider("Noise σ", 0.5, 3.0, 1.5, step=0.1),
        "design": design_choice(),
        "noise": noise_choice(),
    },
    scenes={
        "A small sample": {},
        "Four times the rows": {"n": 120},
        "Skewed noise": {"n": 120, "noise": "skewed"},
        "One point decides": {"n": 120, "noise": "skewed", "design": "leverage", "sigma": 3.0},
    },
)
def playground(frame: Frame, n: int, k: int, sigma: float, design: str, noise: str) -> None:
    """Left: one sample, with the true line and the fitted line. Right: a histogram of the fitted slope over
    2,000 samples, under the bell curve that theory predicts."""
    experiment = Experiment(n, k, sigma, design, noise, frame.seed)
    noise_draws = frame.noise(noise, n, SAMPLE_COUNT)
    fits = BatchLeastSquares(experiment.X).fit(noise_draws, experiment.theta, sigma)
    slope, slopes, theory_sd = experiment.theta[1], fits.coef[:, 1], sigma * np.sqrt(experiment.V[1, 1])

    # Partial residuals: if k > 2, subtract the other predictors' fitted contribution from Y.
    x, sample_coef = experiment.X[:, 1], fits.coef[-1]
    y = experiment.X @ experiment.theta + sigma * noise_draws[:, -1] - experiment.X[:, 2:] @ sample_coef[2:]
    left, right = frame.panels(1, 1)
    x_limits = np.array([-4.0, 40.0 if design == "leverage" else 4.0])
    y_limits = (-20, 100) if design == "leverage" else (-12, 14)
    left.axes(
        (x_limits[0], x_limits[1]),
        y_limits,
        "predictor x",
        "response Y" if k == 2 else "Y less the other predictors",
        "One sample",
    )
    left.points(x, y, alpha=0.7, allow_outside=True)
    left.line(x_limits, sample_coef[0] + sample_coef[1] * x_limits, RED, label="fit to this sample")
    left.theory(x_limits, experiment.theta[0] + slope * x_limits, label="truth and theory")

    half_width = (
        max(round_axis_limit(3 * theory_sd), 1.0) if design != "leverage" else round_axis_limit(3.5 * theory_sd)
    )
    t = slope + theory_sd * np.linspace(-5, 5, 121)
    density = normal_density((t - slope) / theory_sd) / theory_sd
    density_limit = density.max() * (2.3 if design == "leverage" else 1.3)
    right.axes(
        (slope - half_width, slope + half_width),
        (0, max(round_axis_limit(density_limit), 4 / half_width)),
        "fitted slope",
        "density",
        f"{SAMPLE_COUNT:,} samples",
    )
    right.histogram(slopes, bins=40, span=(t[0], t[-1]), label="fits to all the samples")
    right.theory(t, density)
    right.vline(sample_coef[1], RED, linewidth=2)

    frame.say("This sample gives the slope {shown:.2f}. The truth is {truth:g}.", shown=sample_coef[1], truth=slope)
    frame.say(
        "Over all the samples, the slope has mean {mean:.2f} and standard deviation {sd:.3f} (theory {theory_sd:.3f}).",
        mean=slopes.mean(),
        sd=slopes.std(),
        theory_sd=theory_sd,
    )
    frame.say("It is too low in {low:.0%} of them (a bell curve gives 50%).", low=np.mean(slopes < slope))

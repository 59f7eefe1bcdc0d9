"""The sampling distribution of θ̂: multivariate normal under Gaussian noise, with covariance σ²(XᵀX)⁻¹."""

import math

import numpy as np
from scipy import special

from coursekit.plots.panel import round_axis_limit
from coursekit.plots.style import GREY, INK
from coursekit.simulate.densities import normal_density
from coursekit.simulate.experiment import BatchLeastSquares, Experiment
from coursekit.widgets.controls import Slider, design_choice, noise_choice
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

SAMPLE_COUNT, MAX_POINT_COUNT = 4000, 600
ELLIPSE_RADIUS = math.sqrt(special.chdtri(2, 0.05))
CRITICAL_VALUE = special.ndtri(0.975)


@widget(
    place=(4, 2),
    title="The law of the estimator",
    controls={
        "n": Slider("Rows n", 10, 100, 20, step=2),
        "design": design_choice(among=("gaussian", "correlated", "leverage")),
        "sigma": Slider("Noise σ", 0.2, 2.0, 1.0, step=0.1),
        "noise": noise_choice(),
    },
    scenes={
        "Twenty rows": {},
        "Eighty rows": {"n": 80},
        "Correlated columns": {"design": "correlated"},
        "Far point, skewed noise": {"design": "leverage", "noise": "skewed"},
    },
)
def sampling_distribution(frame: Frame, n: int, design: str, sigma: float, noise: str) -> None:
    """Left: the rows of a fixed design with two predictors. Middle: the two estimated slopes over many samples,
    with the ellipse that should hold 95% of them. Right: the first slope's standardised error against N(0, 1)."""
    experiment = Experiment(n, 3, design=design, seed=frame.seed)
    slopes = (
        BatchLeastSquares(experiment.X).fit(frame.noise(noise, n, SAMPLE_COUNT), experiment.theta, sigma).coef[:, 1:]
    )
    true_slopes, cov = experiment.theta[1:], sigma**2 * experiment.V[1:, 1:]
    errors, sd = slopes - true_slopes, np.sqrt(np.diag(cov))
    z = errors[:, 0] / sd[0]

    left, middle, right = frame.panels(1, 1.15, 1)
    left.axes((-4, 4), (-4, 4), "column 2", "column 3", "The rows of X")
    left.points(experiment.X[:, 1], experiment.X[:, 2], GREY, marker="D", size=4, allow_outside=True)
    if design == "leverage":
        left.arrow((2.5, experiment.X[0, 2]), (4, experiment.X[0, 2]))
        left.text(4, 3.4, f"far row at {experiment.X[0, 1]:.0f}", ha="right")

    half_range = round_axis_limit(max(1, 2.2 * sd.max()))
    x_limits, y_limits = ((centre - half_range, centre + half_range) for centre in true_slopes)
    middle.axes(x_limits, y_limits, "estimate of θ₂", "estimate of θ₃", "One dot for each sample")
    middle.points(slopes[:MAX_POINT_COUNT, 0], slopes[:MAX_POINT_COUNT, 1], size=3, alpha=0.45, allow_outside=True)
    middle.ellipse(true_slopes, cov, ELLIPSE_RADIUS, label="Gaussian theory")
    middle.points(true_slopes[0], true_slopes[1], INK, size=11, marker="+", label="true θ")

    t = np.linspace(-4, 4, 121)
    density_limit = 0.5 if noise == "gaussian" else 0.9
    right.axes((-4, 4), (0, density_limit), "error / (σ√V₂₂)", "density", "The error on θ₂")
    right.histogram(z, bins=32, label=f"{SAMPLE_COUNT:,} samples")
    right.theory(t, normal_density(t))

    frame.say(
        "θ̂₂ has sd {sd:.3f} (theory {theory_sd:.3f}), and correlation {correlation:.2f} with θ̂₃ "
        "(theory {theory_correlation:.2f}).",
        sd=slopes[:, 0].std(),
        theory_sd=sd[0],
        correlation=np.corrcoef(slopes.T)[0, 1],
        theory_correlation=cov[0, 1] / sd.prod(),
    )
    frame.say(
        "The ellipse holds {inside:.1%} of the estimates (Gaussian theory 95%).",
        inside=np.mean(np.sum(errors @ np.linalg.inv(cov) * errors, axis=1) <= ELLIPSE_RADIUS**2),
    )
    frame.say(
        "θ̂₂ is over 1.96 sd too low in {low:.1%} of samples, and too high in {high:.1%} (Gaussian theory 2.5% each).",
        low=np.mean(z < -CRITICAL_VALUE),
        high=np.mean(z > CRITICAL_VALUE),
    )

"""The t-test of a slope: its size when H₀ is true, and its power when it is not."""

import math

import numpy as np
from scipy import special

from coursekit.arrays import Array
from coursekit.inference.distributions import compute_critical_value, compute_pvalue, t_power
from coursekit.plots.style import GREY, RED
from coursekit.simulate.densities import normal_density, t_density
from coursekit.simulate.experiment import BatchLeastSquares, Experiment
from coursekit.widgets.controls import Choice, DiscreteSlider, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

SAMPLE_COUNT, MAX_EFFECT = 5000, 1.5


def compute_power_curve(n: int, sigma: float, size: float) -> tuple[Array, Array]:
    effects = np.linspace(0, MAX_EFFECT, 61)
    return effects, t_power(effects * math.sqrt(n) / sigma, n - 2, size)


@widget(
    place=(5, 1),
    title="Size and power of the t-test",
    controls={
        "effect": Slider("True slope θ₂", 0, MAX_EFFECT, 0, 0.05),
        "n": Slider("Rows n", 5, 40, 8),
        "sigma": Slider("Noise σ", 0.5, 2, 1, 0.1),
        "level": DiscreteSlider("Level α", (0.01, 0.05, 0.1), 0.05),
        "law": Choice("Quantile from", {"student": "Student t(n − 2)", "normal": "N(0, 1)"}, "student"),
    },
    scenes={
        "No effect": {},
        "Normal quantile": {"law": "normal"},
        "An effect, often missed": {"effect": 0.5},
        "More rows": {"effect": 0.5, "n": 40},
    },
)
def t_test(frame: Frame, effect: float, n: int, sigma: float, level: float, law: str) -> None:
    """Left: a histogram of the t-statistic of a line's slope, with Student's density and the two rejection
    zones. Right: the share of samples that reject θ₂ = 0, rising with the true slope along the power curve."""
    df = n - 2
    experiment = Experiment(n, 2, design="grid")  # x has variance 1, so V₂₂ = 1/n
    fits = BatchLeastSquares(experiment.X).fit(frame.noise("gaussian", n, SAMPLE_COUNT), np.zeros(2), sigma)
    error, se = fits.coef[:, 1], fits.se[:, 1]
    q = compute_critical_value(1 - level, df if law == "student" else math.inf)
    size = float(compute_pvalue(q, df))
    T = (effect + error) / se
    rejection_rate = np.mean(np.abs(T) > q)

    left, right = frame.panels(1.2, 1)
    # The axis limit covers MAX_EFFECT at the 0.1-quantile of σ̃, so it does not depend on `effect`.
    t_limit = max(7, math.ceil((MAX_EFFECT * math.sqrt(n) / sigma + 2) * math.sqrt(df / special.chdtri(df, 0.9))))
    t = np.linspace(-7, t_limit, 300)
    left.axes((-7, t_limit), (0, 0.5), "T = θ̂₂ / standard error", "density", f"T in {SAMPLE_COUNT:,} samples")
    left.band([-7, -q], 0, 0.5, RED, 0.12, label="reject")
    left.band([q, t_limit], 0, 0.5, RED, 0.12)
    left.histogram(T, bins=70)
    left.line(t, normal_density(t), GREY, linestyle=":", label="N(0, 1)")
    left.theory(t, t_density(t, df), label="theory")

    effects = np.linspace(0, MAX_EFFECT, 7)
    rejection_rates = np.mean(np.abs(effects[:, None] + error) > q * se, axis=1)
    right.axes((-0.05, MAX_EFFECT + 0.05), (0, 104), "true slope θ₂", "samples that reject (%)", "Power")
    right.hline(100 * level, label="α")
    slopes, power = frame.compute_cached(compute_power_curve, n, sigma, size)
    right.theory(slopes, 100 * power)
    right.points(effects, 100 * rejection_rates, size=6, label="simulated")
    right.points(effect, 100 * rejection_rate, RED, 9, marker="D", label="this slope")

    noncentrality = effect * math.sqrt(n) / sigma
    frame.say(
        "At a shift of δ = {shift:.2f}, the test rejects in {rejected:.1%} of samples (theory {power:.1%}).",
        shift=noncentrality,
        rejected=rejection_rate,
        power=float(t_power(noncentrality, df, size)),
    )
    frame.say(
        "It rejects when |T| > {q:.2f}. Under H₀ that has probability {size:.1%}, for a promised {level:.0%}.",
        q=q,
        size=size,
        level=level,
    )

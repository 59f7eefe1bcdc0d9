"""Under heteroscedasticity the classical standard error is biased in either direction, and HC3 is consistent."""

import numpy as np
from scipy import special

from coursekit.arrays import Array
from coursekit.inference.distributions import compute_critical_value
from coursekit.plots.style import GREEN, RED
from coursekit.simulate.noise import draw_noise, make_generator
from coursekit.widgets.controls import Choice, DiscreteSlider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

SAMPLE_COUNT, CONFIDENCE_LEVEL = 4000, 0.95
EXPONENTS = tuple(step / 4 for step in range(9))
VARIANCE_PATTERNS = {"ends": "At both ends", "centre": "In the centre", "fan": "On the right (a fan)"}


def _make_predictor(n: int) -> Array:
    """Return `n` standard normal quantiles. They have mean 0, so the slope is ⟨x, Y⟩/‖x‖²."""
    return special.ndtri((np.arange(n) + 0.5) / n)


def _compute_noise_sd(x: Array, pattern: str, power: float) -> Array:
    """Return the σᵢ, scaled so that the mean variance is 1."""
    sigma = {"ends": np.abs(x), "centre": 1 / (1 + x**2), "fan": special.ndtr(x)}[pattern] ** power
    return sigma / np.sqrt(np.mean(sigma**2))


def _simulate_coverage(seed: int, n: int, pattern: str, exponents: tuple[float, ...]) -> dict[str, Array]:
    """Return, by exponent, the slope's true sd and each method's coverage and root mean square standard error."""
    x, q = _make_predictor(n), compute_critical_value(CONFIDENCE_LEVEL, n - 2)
    a = x / (x @ x)
    Q = np.column_stack([np.full(n, n**-0.5), x / np.linalg.norm(x)])
    # Both estimated variances are weighted sums of the squared residuals.
    weights = np.array([np.full(n, a @ a / (n - 2)), (a / (1 - np.sum(Q**2, axis=1))) ** 2])
    noise = draw_noise("gaussian", (n, SAMPLE_COUNT), make_generator(seed))
    rows = []
    for power in exponents:
        sigma = _compute_noise_sd(x, pattern, power)
        xi = sigma[:, None] * noise
        variances = weights @ (xi - Q @ (Q.T @ xi)) ** 2
        coverage = np.mean((a @ xi) ** 2 <= q**2 * variances, axis=1)
        sd = np.linalg.norm(a * sigma)
        asymptotic_coverage = 2 * special.ndtr(special.ndtri((1 + CONFIDENCE_LEVEL) / 2) * np.linalg.norm(a) / sd) - 1
        rows.append([sd, asymptotic_coverage, *coverage, *np.sqrt(variances.mean(axis=1))])
    return dict(zip(("sd", "limit", "classical", "hc3", "classical_se", "hc3_se"), np.array(rows).T, strict=True))


@widget(
    place=(9, 3),
    title="Unequal variances",
    controls={
        "power": DiscreteSlider("How unequal", EXPONENTS, 1.0),
        "n": DiscreteSlider("Rows n", (10, 20, 50, 100, 200, 400), 200, slow=True),
        "pattern": Choice("Most noise", VARIANCE_PATTERNS, "ends"),
    },
    scenes={
        "Noisy ends": {},
        "Noisy centre": {"pattern": "centre"},
        "A fan": {"pattern": "fan"},
        "Ten rows": {"n": 10, "power": 2.0},
    },
)
def heteroscedasticity(frame: Frame, power: float, n: int, pattern: str) -> None:
    """Left: one sample around a flat line, with noise whose spread depends on x. Right: how often the classical and
    the HC3 95% intervals cover the slope, as the spreads grow more unequal."""
    exponents = tuple(sorted({*EXPONENTS, power}))
    results = frame.compute_cached(_simulate_coverage, frame.seed, n, pattern, exponents, slow=True)
    current_results = {name: values[exponents.index(power)] for name, values in results.items()}
    x = _make_predictor(n)
    sigma = _compute_noise_sd(x, pattern, power)

    left, right = frame.panels(1, 1)
    left.axes((-3.2, 3.2), (-6, 6), "x", "noise ξ", "One sample, and ±2 standard deviations")
    left.band(x, -2 * sigma, 2 * sigma, alpha=0.15)
    left.points(x, sigma * frame.make_rng().standard_normal(n), size=4, allow_outside=True)
    left.hline(0)

    right.axes((-0.08, 2.08), (50, 102), "how unequal", "coverage (%)", "95% intervals for the slope")
    right.hline(100 * CONFIDENCE_LEVEL, linestyle=":", linewidth=2, label="95%")
    right.vline(power)
    right.line(exponents, 100 * results["classical"], RED, marker="o", markersize=6, label="classical")
    right.line(exponents, 100 * results["hc3"], GREEN, marker="s", markersize=6, label="HC3")
    right.theory(exponents, 100 * results["limit"], label="classical, large-n theory")

    frame.say("Coverage: classical {classical:.1%} (large-n theory {limit:.1%}), HC3 {hc3:.1%}.", **current_results)
    frame.say(
        "The slope's true sd is {sd:.3f}. Typical standard error: classical {classical_se:.3f}, HC3 {hc3_se:.3f}."
    )

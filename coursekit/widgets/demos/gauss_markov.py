"""The risk of θ̂ + t(T − θ̂), which interpolates between least squares θ̂ and an alternative estimator T."""

import math

import numpy as np

from coursekit.arrays import Array
from coursekit.plots.style import GREEN, GREY, RED
from coursekit.simulate.noise import FISHER_INFORMATION, draw_noise, make_generator
from coursekit.widgets.controls import Choice, Slider, noise_choice
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

ROW_COUNT, SUBSAMPLE_SIZE, SAMPLE_COUNT, PLOTTED_SAMPLE_COUNT = 101, 50, 10_000, 600
ALTERNATIVE_ESTIMATORS = {"half": f"Mean of {SUBSAMPLE_SIZE} rows", "median": "Median", "ridge": "Zero (ridge)"}


def _simulate_errors(seed: int, noise: str) -> tuple[Array, Array, Array]:
    """Return the errors of the mean, the subsample mean and the median, in units of σ/√n."""
    xi = math.sqrt(ROW_COUNT) * draw_noise(noise, (SAMPLE_COUNT, ROW_COUNT), make_generator(seed))
    return xi.mean(axis=1), xi[:, :SUBSAMPLE_SIZE].mean(axis=1), np.median(xi, axis=1)


@widget(
    place=(9, 2),
    title="Can you beat least squares?",
    controls={
        "distance": Slider("Distance t", -0.5, 1, 0.7, 0.05),
        "rival": Choice("Rival", ALTERNATIVE_ESTIMATORS, "half"),
        "noise": noise_choice(among=tuple(FISHER_INFORMATION)),
        "theta": Slider("True θ", 0, 3, 1, 0.25),
    },
    scenes={
        "Linear, unbiased": {},
        "Median, Laplace noise": {"rival": "median", "noise": "laplace", "distance": 1},
        "Ridge, small θ": {"rival": "ridge", "distance": 0.5},
        "Ridge, large θ": {"rival": "ridge", "distance": 0.5, "theta": 3},
    },
)
def gauss_markov(frame: Frame, distance: float, rival: str, noise: str, theta: float) -> None:
    """A constant θ is estimated by the mean θ̂ of 101 rows, plus a move t × (rival − θ̂). Left: the move against θ̂,
    a cloud that tilts down when the move undoes errors. Right: the risk against t, where least squares has risk 1."""
    error, subsample_error, median_error = frame.compute_cached(_simulate_errors, frame.seed, noise)
    difference = {"half": subsample_error, "median": median_error, "ridge": -theta}[rival] - error
    adjustment = distance * difference

    left, right = frame.panels(1, 1)
    y_limit = 6 if rival == "ridge" else 3
    left.axes((-3.5, 6.5), (-y_limit, 3), "least squares θ̂", "move", "Does the move undo the error?")
    corners = [-3.5, -3.5, theta, theta, 6.5, 6.5], [0, 3, 3, -y_limit, -y_limit, 0]
    left.polygon(*corners, GREEN, 0.12, label="move towards θ")
    left.points(
        theta + error[:PLOTTED_SAMPLE_COUNT], adjustment[:PLOTTED_SAMPLE_COUNT], size=3, alpha=0.6, allow_outside=True
    )
    left.text(theta + 0.15, 2.6, "θ")
    left.vline(theta)

    t = np.linspace(-0.5, 1, 31)
    least_squares_risk, cross_moment = np.mean(error**2), np.mean(error * difference)
    mean_squared_difference = np.mean(difference**2)
    risk = np.mean((error + adjustment) ** 2)
    right.axes((-0.55, 1.05), (0, 2.6), "distance t (0: least squares, 1: the rival)", "risk", "The risk on the way")
    right.hline(1 / FISHER_INFORMATION[noise], GREY, linestyle=":", linewidth=2, label="Cramér–Rao, if unbiased")
    right.line(
        t,
        least_squares_risk + 2 * t * cross_moment + t**2 * mean_squared_difference,
        linewidth=3,
        label=f"{SAMPLE_COUNT:,} samples",
    )

    def compute_exact_risk(t: Array) -> Array:
        return 1 + t**2 * (ROW_COUNT / SUBSAMPLE_SIZE - 1) if rival == "half" else (1 - t) ** 2 + (t * theta) ** 2

    if rival != "median":
        right.theory(t, compute_exact_risk(t), label="theory")
    right.points(distance, risk, RED, 10, marker="D", allow_outside=True)

    frame.say(
        "Risk {risk:.2f} = {own:.2f} (least squares) + {square:.2f} (squared move) {cross:+.2f} (cross term).",
        risk=risk,
        own=least_squares_risk,
        square=distance**2 * mean_squared_difference,
        cross=2 * distance * cross_moment,
    )
    if rival == "median":
        frame.say("The median is unbiased here, but not linear: Gauss–Markov says nothing of it.")
    else:
        estimator_description = (
            "Linear and unbiased: the cross term has mean 0." if rival == "half" else "Linear, but biased."
        )
        frame.say(
            "Theory gives {theory_risk:.2f}. " + estimator_description,
            theory_risk=float(compute_exact_risk(np.array(distance))),
        )

"""Each null predictor lowers the expected training error by σ²/n, and raises the test error by at least σ²/n."""

import numpy as np

from coursekit.arrays import Array
from coursekit.plots.style import BLUE, GREEN, GREY, RED
from coursekit.simulate.designs import draw_designs
from coursekit.simulate.experiment import BatchLeastSquares
from coursekit.simulate.noise import make_generator
from coursekit.widgets.controls import Choice, DiscreteSlider, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

SAMPLE_COUNT, MAX_K, PLOTTED_ROW_COUNT = 500, 30, 50
COLUMN_COUNTS = np.arange(1, MAX_K + 1)


def simulate_nested_fits(n: int, order: str, seed: int) -> tuple[Array, Array, Array, Array]:
    """Return the training, in-sample and test errors by k, and the first sample's Ŷ by k, Y and new responses.

    θ is 0 and σ is 1. The errors of a correct model do not depend on θ, and are proportional to σ².
    """
    X, new_X = (draw_designs("gaussian", n, MAX_K, SAMPLE_COUNT, make_generator(seed, stream), 0) for stream in (0, 1))
    Y, new_Y = make_generator(seed, 2).standard_normal((n, 2, SAMPLE_COUNT, 1)).transpose(1, 2, 0, 3)
    if order == "peek":
        centred = X[:, :, 1:] - X[:, :, 1:].mean(axis=1, keepdims=True)
        screening_scores = np.abs(Y.mT @ centred) / np.linalg.norm(centred, axis=1, keepdims=True)
        X[:, :, 1:] = np.take_along_axis(X[:, :, 1:], np.argsort(-screening_scores), axis=2)
    solver = BatchLeastSquares(X)
    # R is triangular, so the fit on the first k columns is the sum of the first k terms.
    coordinates = Y.mT @ solver.Q
    fitted = np.cumsum(solver.Q * coordinates, axis=2)
    predicted = np.cumsum(new_X @ solver.R_inverse * coordinates, axis=2)
    errors = [
        np.mean((y - prediction) ** 2, axis=(0, 1))
        for y, prediction in ((Y, fitted), (new_Y, fitted), (new_Y, predicted))
    ]
    return np.array(errors), fitted[0].copy(), Y[0, :, 0].copy(), new_Y[0, :, 0].copy()


@widget(
    place=(8, 2),
    title="Three errors of one fit",
    controls={
        "k": Slider("Columns k", 1, MAX_K, 10),
        "n": DiscreteSlider("Rows n", (50, 70, 100, 200), 50, slow=True),
        "order": Choice("Columns chosen", {"fixed": "Before seeing Y", "peek": "By correlation with Y"}, "fixed"),
    },
    scenes={
        "Ten columns": {},
        "Half as many as rows": {"k": 25},
        "Four times the rows": {"k": 25, "n": 200},
        "Peeking at Y": {"order": "peek"},
    },
)
def overfitting(frame: Frame, k: int, n: int, order: str) -> None:
    """Y is pure noise, with σ = 1. Left: responses against fitted values; the training ones line up as k grows, and
    new ones never do. Right: the mean squared error in training, on new responses and on new rows, against k."""
    errors, fitted, y, new_y = frame.compute_cached(simulate_nested_fits, n, order, frame.seed, slow=True)
    theory = np.array([1 - COLUMN_COUNTS / n, 1 + COLUMN_COUNTS / n, (1 + 1 / n) * (n - 2) / (n - COLUMN_COUNTS - 1)])

    left, right = frame.panels(1, 1.3)
    left.axes((-3, 3), (-3.5, 3.5), "fitted value Ŷ", "response", f"{PLOTTED_ROW_COUNT} rows of one sample")
    left.line([-3, 3], [-3, 3], GREY, linewidth=1)
    left.points(fitted[:PLOTTED_ROW_COUNT, k - 1], y[:PLOTTED_ROW_COUNT], BLUE, allow_outside=True)
    left.points(fitted[:PLOTTED_ROW_COUNT, k - 1], new_y[:PLOTTED_ROW_COUNT], RED, marker="x", allow_outside=True)

    right.axes((0, MAX_K + 1), (0, 3), "columns k", "mean squared error / σ²", f"Mean of {SAMPLE_COUNT} samples")
    right.hline(1, linestyle=":")
    right.vline(k)
    styles = (BLUE, "o", "training"), (RED, "x", "new responses"), (GREEN, "^", "new rows")
    for observed, expected, (color, marker, label) in zip(errors, theory, styles, strict=True):
        right.points(COLUMN_COUNTS, observed, color, marker=marker, allow_outside=True, label=label)
        right.theory(COLUMN_COUNTS, expected, linewidth=1.2, label="theory" if marker == "^" else None)

    (training_error, in_sample_error, test_error), (training_theory, in_sample_theory, test_theory) = (
        errors[:, k - 1],
        theory[:, k - 1],
    )
    frame.say(
        "Training error {training:.2f} (theory {training_theory:.2f}). "
        "New responses at the same rows: {same:.2f} (theory {same_theory:.2f}).",
        training=training_error,
        training_theory=training_theory,
        same=in_sample_error,
        same_theory=in_sample_theory,
    )
    frame.say("New Gaussian rows: {rows:.2f} (theory {rows_theory:.2f}).", rows=test_error, rows_theory=test_theory)

"""The Lasso and the Dantzig selector with two columns: solutions often lie at a vertex of the ℓ¹ ball."""

import numpy as np

from coursekit.arrays import Array
from coursekit.plots.style import BLUE, GREEN, GREY, INK, RED
from coursekit.solvers.l1 import L1_SOLVERS
from coursekit.widgets.controls import Choice, DiscreteSlider, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.demos._grid import locate_on_grid
from coursekit.widgets.frame import Frame

PENALTIES = tuple(step / 20 for step in range(1, 51))
OLS_BETA_1 = 2.0  # the least-squares estimate of β₁
UNIT_L1_BALL = np.array([[1, 0, -1, 0, 1], [0, 1, 0, -1, 0]])
UNIT_LINF_BALL = np.array([[1, -1, -1, 1, 1], [1, 1, -1, -1, 1]])
ANGLES = np.linspace(0, 2 * np.pi, 91)
UNIT_L2_BALL = np.array([np.cos(ANGLES), np.sin(ANGLES)])


def _make_gram_matrix(correlation: float) -> Array:
    return np.array([[1, correlation], [correlation, 1]])


def _compute_path(method: str, correlation: float, second: float, penalties: tuple[float, ...]) -> Array:
    G, least_squares = _make_gram_matrix(correlation), np.array([OLS_BETA_1, second])
    if method == "ridge":
        return np.linalg.solve(G + np.multiply.outer(penalties, np.eye(2)), G @ least_squares)
    X = np.sqrt(2) * np.linalg.cholesky(G).T  # a 2 × 2 design with XᵀX/n = G
    return L1_SOLVERS[method](X, X @ least_squares, np.array(penalties))


@widget(
    place=(12, 1),
    title="The geometry of the ℓ¹ norm",
    controls={
        "penalty": DiscreteSlider("Penalty λ", PENALTIES, 0.4),
        "correlation": Slider("Correlation", -0.8, 0.8, 0.3, 0.1, slow=True),
        "second": Slider("Least-squares b₂", -1, 1.5, 0.8, 0.1, slow=True),
        "method": Choice("Left panel", {"lasso": "Lasso", "ridge": "Ridge"}, "lasso"),
    },
    scenes={
        "On an edge": {},
        "At a corner": {"penalty": 1.2},
        "Ridge has no corner": {"penalty": 1.2, "method": "ridge"},
        "Opposed columns": {"correlation": -0.6},
    },
    random=False,
)
def l1_geometry(frame: Frame, penalty: float, correlation: float, second: float, method: str) -> None:
    """The plane of two coefficients. Left: an ellipse of equal RSS, centred on least squares, touches the Lasso's
    diamond or ridge's disc. Right: the Dantzig selector's parallelogram touches the smallest diamond that meets it."""
    penalties, penalty_index = locate_on_grid(PENALTIES, penalty)
    paths = [
        frame.compute_cached(_compute_path, name, correlation, second, penalties, slow=True)
        for name in (method, "dantzig")
    ]
    b, dantzig = paths[0][penalty_index], paths[1][penalty_index]
    G, least_squares = _make_gram_matrix(correlation), np.array([OLS_BETA_1, second])
    G_inverse, name = np.linalg.inv(G), method.capitalize()

    left, right = frame.panels(1, 1)
    for panel, title in ((left, f"{name}: least RSS for its norm"), (right, "Dantzig: least ℓ¹ norm in the blue set")):
        panel.axes((-2.4, 4.4), (-2.1, 2.7), "b₁", "b₂", title, equal=True)
        panel.segments([-2.4, 0], [0, -2.1], [4.4, 0], [0, 2.7], GREY)

    radius = np.sqrt((b - least_squares) @ G @ (b - least_squares))
    ellipse = least_squares[:, None] + radius * np.linalg.cholesky(G_inverse) @ UNIT_L2_BALL
    feasible_set = least_squares[:, None] + penalty * G_inverse @ UNIT_LINF_BALL
    ball = np.linalg.norm(b) * UNIT_L2_BALL if method == "ridge" else np.abs(b).sum() * UNIT_L1_BALL
    for panel, (x, y), (u, v), path in (
        (left, ellipse, ball, paths[0]),
        (right, feasible_set, np.abs(dantzig).sum() * UNIT_L1_BALL, paths[1]),
    ):
        panel.polygon(x, y, BLUE, 0.15)
        panel.line(x, y, BLUE, linewidth=1.5, label="fits the data well enough")
        panel.line(u, v, GREEN, linewidth=3, solid_joinstyle="miter", label="same norm as the estimate")
        panel.line(path[:, 0], path[:, 1], RED, linestyle=":", label="path")
        panel.points(OLS_BETA_1, second, INK, 9, marker="+", label="least squares")
        panel.points(path[penalty_index, 0], path[penalty_index, 1], RED, 9, label="estimate")

    c = G @ (least_squares - b)
    frame.say(
        name + " ({b1:.2f}, {b2:.2f}). Dantzig selector ({dantzig1:.2f}, {dantzig2:.2f}).",
        b1=b[0],
        b2=b[1],
        dantzig1=dantzig[0],
        dantzig2=dantzig[1],
    )
    theory_text = "λb₁ and λb₂" if method == "ridge" else "±λ if selected, within ±λ if not"
    frame.say(
        "On the left, the residual leaves c₁ = {c1:.2f} and c₂ = {c2:.2f} (theory: " + theory_text + ").",
        c1=c[0],
        c2=c[1],
    )

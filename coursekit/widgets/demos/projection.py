"""Least squares with n = 3 and k = 2: Ŷ is the orthogonal projection of Y onto the column space of X."""

import numpy as np

from coursekit.arrays import Array
from coursekit.plots.panel import Panel
from coursekit.plots.style import BLUE, GREEN, GREY, INK, RED, SKY
from coursekit.widgets.controls import Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import Frame

type ScreenPoints = tuple[Array, Array]  # x and y coordinates

CAMERA_ELEVATION = np.radians(25)
ORIGIN = np.zeros(3)
DISC_CENTRE, DISC_RADIUS = np.array([1.0, 0.75, 0]), 2.7  # the column space at rank 2
DISC_ANGLES = np.linspace(0, 2 * np.pi, 61)
DISC_VERTICES = DISC_CENTRE + DISC_RADIUS * np.column_stack([np.cos(DISC_ANGLES), np.sin(DISC_ANGLES), 0 * DISC_ANGLES])
LINE_VERTICES = np.array([[-1.5, -0.14, 0], [3.6, -0.14, 0], [3.6, 0.14, 0], [-1.5, 0.14, 0]])  # at rank 1


def project_to_screen(points: Array | list[Array], view: float) -> ScreenPoints:
    """Return the orthographic projection of 3-D `points`, for a camera at azimuth `view` (degrees)."""
    cos, sin = np.cos(np.radians(view)), np.sin(np.radians(view))
    camera = np.array(
        [[cos, -sin, 0], [sin * np.sin(CAMERA_ELEVATION), cos * np.sin(CAMERA_ELEVATION), np.cos(CAMERA_ELEVATION)]]
    )
    screen_x, screen_y = camera @ (np.atleast_2d(points) - DISC_CENTRE).T
    return screen_x, screen_y


def draw_arrows(panel: Panel, tail: ScreenPoints, heads: ScreenPoints, color: str, label: str) -> None:
    """Draw arrows from `tail` to `heads` as one NaN-separated line, which renders faster than one patch each."""
    start, tips = tail[0] + 1j * tail[1], heads[0] + 1j * heads[1]
    head_offset, separator = 0.17 * np.sign(start - tips), np.full(len(tips), complex(np.nan, np.nan))
    path = np.column_stack(
        [
            0 * tips + start,
            tips,
            separator,
            tips + head_offset * np.exp(0.4j),
            tips,
            tips + head_offset / np.exp(0.4j),
            separator,
        ]
    )
    panel.line(path.real.ravel(), path.imag.ravel(), color, label=label)


@widget(
    place=(3, 1),
    title="Least squares is a projection",
    controls={
        "view": Slider("Viewing angle", -180, 175, -20, 5),
        "rival": Slider("Move the rival v", -1.5, 1.5, 1.2, 0.1),
        "height": Slider("Height of Y", 0, 2.5, 2.0, 0.1),
        "angle": Slider("Angle of columns", 0, 120, 70, 5),
    },
    scenes={
        "A rival loses": {},
        "Orthogonal columns": {"angle": 90, "rival": 0},
        "Nearly parallel": {"angle": 15, "rival": 0},
        "Parallel: rank 1": {"angle": 0, "rival": 0},
    },
    random=False,
)
def projection(frame: Frame, view: int, rival: float, height: float, angle: int) -> None:
    """Left: the vector Y above the plane of two columns, its projection Ŷ, and the residual at a right angle to the
    plane. Right: the plane from above, where Ŷ is reached by θ̂₁ steps along one column and θ̂₂ along the other."""
    X = np.array([[1, np.cos(np.radians(angle))], [0, np.sin(np.radians(angle))], [0, 0]])
    Y = np.array([2, 1.5, height])
    theta, _, rank, _ = np.linalg.lstsq(X, Y)
    fitted = X @ theta
    e = Y - fitted
    v = fitted + rival * X[:, 0]

    perspective_panel, top_view_panel = frame.panels(1, 1)
    perspective_panel.axes((-2.9, 2.9), (-1.25, 2.85), title="In ℝ³", equal=True, hide_axes=True)
    top_view_panel.axes((-3.8, 3.1), (-1.3, 3.58), title="From above: Ŷ = θ̂₁c₁ + θ̂₂c₂", equal=True, hide_axes=True)
    perspective_panel.polygon(
        *project_to_screen(DISC_VERTICES if rank == 2 else LINE_VERTICES, view), color=SKY, label="Im X"
    )
    y_min, y_max = (-0.9, 2.2) if rank == 2 else (-0.14, 0.14)
    top_view_panel.band([-3.8, 3.1], y_min, y_max, SKY)

    if (residual_norm := np.linalg.norm(e)) > 0.25:
        residual_step, fitted_step = 0.25 * e / residual_norm, -0.25 * fitted / np.linalg.norm(fitted)
        perspective_panel.line(
            *project_to_screen(
                [fitted + residual_step, fitted + residual_step + fitted_step, fitted + fitted_step], view
            ),
            color=INK,
            linewidth=1,
        )
    origin = project_to_screen(ORIGIN, view)
    perspective_panel.line(*project_to_screen([Y, v, fitted], view), color=GREY, linewidth=1.3)
    perspective_panel.line(*project_to_screen([fitted, Y], view), color=INK, linestyle=":", label="residual e")
    draw_arrows(perspective_panel, origin, project_to_screen(X.T, view), GREEN, "columns c₁, c₂")
    draw_arrows(perspective_panel, origin, project_to_screen([fitted], view), RED, "")
    draw_arrows(perspective_panel, origin, project_to_screen([Y], view), BLUE, "")
    perspective_panel.points(*project_to_screen(v, view), color=GREY, size=7, marker="s", label="rival v")
    (x,), (y,) = project_to_screen(Y, view)
    perspective_panel.text(x + 0.08, y + 0.1, "Y", BLUE, fontsize=13)
    (x,), (y,) = project_to_screen(fitted, view)
    perspective_panel.text(x + 0.05, y - 0.4, "Ŷ", RED, fontsize=13)

    origin_2d = ORIGIN[:1], ORIGIN[1:2]
    first_component = theta[0] * X[:, 0]
    top_view_panel.line(
        [0, first_component[0], fitted[0]], [0, 0, fitted[1]], INK, linewidth=1, marker=".", label="θ̂₁c₁, then θ̂₂c₂"
    )
    draw_arrows(top_view_panel, origin_2d, (fitted[:1], fitted[1:2]), RED, "")
    draw_arrows(top_view_panel, origin_2d, (X[0], X[1]), GREEN, "")
    top_view_panel.text(1.35 * X[0, 1] - 0.15, X[1, 1] + 0.25, "c₂", GREEN)

    frame.say(
        "Rank {rank}: θ̂ = ({theta_1:.2f}, {theta_2:.2f})"
        + ("" if rank == 2 else " is one solution of many")
        + ". Ŷ = ({fitted_1:.2f}, {fitted_2:.2f}, 0) and ‖Xᵀe‖ = {normal:.2f}.",
        rank=rank,
        theta_1=theta[0],
        theta_2=theta[1],
        fitted_1=fitted[0],
        fitted_2=fitted[1],
        normal=np.linalg.norm(X.T @ e),
    )
    frame.say(
        "The rival has ‖Y − v‖² = {rival_rss:.2f}. Pythagoras: ‖e‖² + ‖Ŷ − v‖² = {rss:.2f} + {excess:.2f}.",
        rival_rss=np.sum((Y - v) ** 2),
        rss=e @ e,
        excess=np.sum((fitted - v) ** 2),
    )

"""The course's colours (Okabe and Ito's, which colour-blind readers can distinguish) and matplotlib settings.

Blue is for data and simulation, red for a fit, dashed black for true and theoretical values; the others mark
competing methods.
"""

from typing import Any

lazy import matplotlib as mpl

BLUE, RED, GREEN, PURPLE, ORANGE, SKY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
INK, GREY = "#222222", "#8A8A8A"

STYLE: dict[Any, Any] = {
    "figure.figsize": (6.4, 3.6),
    "figure.dpi": 100,
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "axes.edgecolor": "#555555",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 12,
    "axes.titlelocation": "left",
    "axes.prop_cycle": f"cycler('color', {[BLUE, RED, GREEN, PURPLE, ORANGE, SKY]})",
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], "black"),
    "savefig.facecolor": "auto",
    "font.family": "DejaVu Sans",
    "font.size": 11,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "lines.markersize": 4.5,
    "scatter.edgecolors": "none",
}


def use_style() -> None:
    """Apply the course's style to the figures that you draw with matplotlib.

    Examples
    --------
    >>> import matplotlib
    >>> with matplotlib.rc_context():
    ...     ck.plots.use_style()
    ...     matplotlib.rcParams["axes.titlelocation"]
    'left'
    """
    mpl.rcParams.update(STYLE | {"figure.constrained_layout.use": True})

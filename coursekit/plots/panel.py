"""Drawing calls for figures that are redrawn many times a second.

Each frame repeats its drawing calls. The panel reuses its matplotlib artists and only updates their data, which
costs far less than creating them. Artists that a frame does not use are hidden.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Polygon
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike
lazy import contourpy

from coursekit.arrays import Array
from coursekit.plots.style import BLUE, GREY, INK

type Range = tuple[float, float]
type Values = ArrayLike
type Point = Sequence[float] | Array
type Ticks = Mapping[float, str] | Mapping[int, str] | Sequence[float] | None


def round_axis_limit(value: float) -> float:
    """Round `value` up to 1, 2 or 5 times a power of ten, so that an axis limit seldom changes."""
    power = 10.0 ** math.floor(math.log10(max(value, 1e-300)))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value)


class Panel:
    """One pair of axes. Other keywords of the drawing calls go to matplotlib; `label` makes a legend entry.

    Artists are drawn in the order of the calls. A style should take few values, since each one keeps an artist.
    """

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.visible_artists: dict[Artist, str] = {}  # in order, each with the key of its style
        self.settings: dict[str, Any] = {}
        self._applied: dict[str, Any] = {}
        self._artists: dict[tuple[str, int], Artist] = {}
        self._use_counts: Counter[str] = Counter()

    def axes(
        self,
        x: Range,
        y: Range,
        xlabel: str = "",
        ylabel: str = "",
        title: str = "",
        *,
        xticks: Ticks = None,
        yticks: Ticks = None,
        xlog: bool = False,
        ylog: bool = False,
        equal: bool = False,
        hide_axes: bool = False,
    ) -> None:
        """Set the limits and the labels. Ticks are positions, or a mapping from position to label.

        Any change here redraws the whole figure, so keep these fixed while a slider moves (see `round_axis_limit`).
        """
        self.settings = {
            "x": (tuple(map(float, x)), xlabel, xticks, xlog),
            "y": (tuple(map(float, y)), ylabel, yticks, ylog),
            "box": (title, equal, hide_axes),
        }

    def line(self, x: Values, y: Values, color: str = BLUE, **style: object) -> None:
        """A curve. NaN breaks it."""
        self._draw_line("line", x, y, color=color, **style)

    def theory(self, x: Values, y: Values, **style: object) -> None:
        """A curve in the style reserved for true and theoretical values."""
        self._draw_line("line", x, y, **{"color": INK, "linestyle": "--", "linewidth": 1.8} | style)

    def points(
        self, x: Values, y: Values, color: str = BLUE, size: float = 5, *, allow_outside: bool = False, **style: object
    ) -> None:
        """Markers. The tests require them to be inside the axes, unless `allow_outside` is set."""
        marker = style.setdefault("marker", "o")
        style.setdefault("markeredgewidth", 1.5 if marker in tuple("x+|_") or "markerfacecolor" in style else 0)
        kind = "unbounded points" if allow_outside else "points"
        self._draw_line(kind, x, y, color=color, markersize=size, linestyle="none", **style)

    def segments(self, x0: Values, y0: Values, x1: Values, y1: Values, color: str = GREY, **style: object) -> None:
        """Straight segments from (x0, y0) to (x1, y1)."""
        x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
        x, y = np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel()
        self.line(x, y, color, **{"linewidth": 1, "solid_capstyle": "butt"} | style)

    def hline(self, y: float, color: str = GREY, **style: object) -> None:
        self.line(self.settings["x"][0], [y, y], color, **{"linewidth": 1} | style)

    def vline(self, x: float, color: str = GREY, **style: object) -> None:
        self.line([x, x], self.settings["y"][0], color, **{"linewidth": 1} | style)

    def ellipse(self, center: Point, cov: Array, radius: float, **style: object) -> None:
        """The curve (v − center)ᵀ cov⁻¹ (v − center) = radius², in the style of `theory`."""
        angle = np.linspace(0, 2 * np.pi, 121)
        x, y = radius * np.linalg.cholesky(cov) @ [np.cos(angle), np.sin(angle)]
        self.theory(center[0] + x, center[1] + y, **style)

    def contours(self, x: Values, y: Values, z: Values, levels: Values, color: str = GREY, **style: object) -> None:
        """Level curves of z, which has a row for each y."""
        lines = contourpy.contour_generator(x, y, z, line_type="ChunkCombinedNan").multi_lines(levels)
        gap = np.full((1, 2), np.nan)
        curves = [part for level in lines if level[0][0] is not None for part in (level[0][0], gap)]
        xs, ys = np.concatenate([gap, *curves]).T
        self.line(xs, ys, color, **{"linewidth": 1} | style)

    def polygon(self, x: Values, y: Values, color: str = BLUE, alpha: float = 0.25, **style: object) -> None:
        self._draw_polygon("polygon", x, y, facecolor=color, alpha=alpha, **style)

    def band(
        self, x: Values, lower: Values, upper: Values, color: str = BLUE, alpha: float = 0.25, **style: object
    ) -> None:
        x, lower, upper = np.broadcast_arrays(x, lower, upper)
        self.polygon(np.append(x, x[::-1]), np.append(lower, upper[::-1]), color, alpha, **style)

    def bars(
        self, x: Values, heights: Array | Sequence[float], color: str = BLUE, width: float = 0.8, **style: object
    ) -> None:
        corners = np.add.outer(x, np.array([-1, -1, 1, 1]) * width / 2)
        self._draw_polygon("bars", corners.ravel(), np.outer(heights, [0, 1, 1, 0]).ravel(), facecolor=color, **style)

    def histogram(
        self, values: Array, color: str = BLUE, bins: int = 50, span: Range | None = None, **style: object
    ) -> None:
        """A density histogram over the span (by default the x-axis). Values beyond it still count in the total."""
        counts, edges = np.histogram(values, bins, span or self.settings["x"][0])
        density = np.repeat(counts / (len(values) * (edges[1] - edges[0])), 2)
        style = {"facecolor": color, "alpha": 0.5} | style
        self._draw_polygon("histogram", np.repeat(edges, 2), np.pad(density, 1), **style)

    def arrow(self, start: Point, end: Point, color: str = INK, **style: object) -> None:
        defaults = {"arrowstyle": "-|>", "mutation_scale": 16, "shrinkA": 0, "shrinkB": 0, "linewidth": 2}
        arrow = self._get_artist("arrow", {"color": color} | defaults | style, partial(FancyArrowPatch, (0, 0), (0, 0)))
        arrow.set_positions((start[0], start[1]), (end[0], end[1]))

    def text(self, x: float, y: float, content: str, color: str = INK, **style: object) -> None:
        """Plain text, never mathtext. Each costs a millisecond or two."""
        text = self._get_artist("text", {"color": color, "parse_math": False, "clip_on": False} | style, Text)
        text.set_position((x, y))
        text.set_text(content)

    def image(self, values: Values, cmap: str = "RdBu_r", low: float = -1, high: float = 1) -> None:
        """A matrix that fills the axes, its first row at the top."""
        style = {"cmap": cmap, "clim": (low, high), "interpolation": "nearest", "origin": "upper"}
        image = self._get_artist("image", style, partial(AxesImage, self.ax))
        image.set_data(image.to_rgba(np.asarray(values), bytes=True))
        (left, right), (bottom, top) = self.settings["x"][0], self.settings["y"][0]
        if image.get_extent() != [left, right, bottom, top]:
            image.set_extent((left, right, bottom, top))

    def clear(self) -> None:
        """Begin a frame."""
        for artist in self.visible_artists:
            artist.set_visible(False)
        self.visible_artists, self._use_counts = {}, Counter()
        if len(self._artists) > 200:  # styles that change with a slider must not accumulate
            for artist in self._artists.values():
                artist.remove()
            self._artists.clear()

    def apply_settings(self) -> None:
        if self.settings == self._applied:
            return
        self._applied = self.settings
        for name, axis in (("x", self.ax.xaxis), ("y", self.ax.yaxis)):
            limits, label, ticks, log = self.settings[name]
            self.ax.set(**{f"{name}scale": "log" if log else "linear"})
            if ticks is None:
                axis.set_major_locator(LogLocator(numticks=6) if log else MaxNLocator(5, steps=[1, 2, 5, 10]))
            else:
                axis.set_ticks(list(ticks))
            labels = ticks if isinstance(ticks, Mapping) else {}
            axis.set_major_formatter(FuncFormatter(partial(_format_tick, labels)))
            axis.set_minor_locator(NullLocator())
            axis.set_label_text(label, parse_math=False)
            self.ax.set(**{f"{name}lim": limits})
        title, equal, hide_axes = self.settings["box"]
        self.ax.set_title(title, parse_math=False, y=1)  # a given y spares matplotlib a costly search
        self.ax.set_aspect("equal" if equal else "auto")
        self.ax.axis("off" if hide_axes else "on")

    def _draw_line(self, kind: str, x: Values, y: Values, **style: object) -> None:
        line = self._get_artist(kind, style, partial(Line2D, [], []))
        line.set_data(np.atleast_1d(x), np.atleast_1d(y))

    def _draw_polygon(self, kind: str, x: Values, y: Values, **style: object) -> None:
        polygon = self._get_artist(kind, {"edgecolor": "none"} | style, partial(Polygon, np.zeros((3, 2))))
        polygon.set_xy(np.column_stack([x, y]) if np.size(x) else np.full((3, 2), np.nan))

    def _get_artist[A: Artist](self, kind: str, style: Mapping[str, object], create: Callable[..., A]) -> A:
        style_key = repr((kind, style))
        self._use_counts[style_key] += 1
        key = style_key, self._use_counts[style_key]
        if key not in self._artists:
            self._artists[key] = self.ax.add_artist(create(gid=kind, **style))
        artist = self._artists[key]
        artist.set_visible(True)
        self.visible_artists[artist] = style_key
        artist.set_zorder(2.6 + len(self.visible_artists) / 1000)  # a saved picture stacks them as the live one does
        return cast(A, artist)


def _format_tick(labels: Mapping[Any, str], value: float, _: int) -> str:
    default = (f"{value:,.0f}" if 1e4 <= abs(value) < 1e6 else f"{value + 0:.6g}").replace("-", "−")
    return labels.get(value, default).replace("$", r"\$")

"""One figure, redrawn fast: the axes, labels and legend are cached as pixels, and only the data are redrawn."""

import io
import textwrap
from collections.abc import Sequence
from contextlib import AbstractContextManager

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from coursekit.plots.panel import Panel
from coursekit.plots.style import STYLE

WIDTH, HEIGHT, DPI = 9.6, 3.9, 150  # inches: sharp at a notebook's width on a high-density screen
LEFT, RIGHT, TOP, BOTTOM, GAP, LEGEND_ROW = 0.82, 0.22, 0.34, 0.58, 0.92, 0.27
MAX_BACKGROUND_COUNT = 6
SESSION_SETTINGS = ("backend", "backend_fallback", "interactive")
WIDGET_STYLE = {key: mpl.rcParamsDefault[key] for key in mpl.rcParamsDefault if key not in SESSION_SETTINGS}
WIDGET_STYLE.update(mpl.RcParams(STYLE))


def use_widget_style() -> AbstractContextManager[None]:
    """Return a context that replaces all the user's matplotlib settings by the defaults and the course's style."""
    # Only the settings that differ are passed, because matplotlib validates each one.
    return mpl.rc_context({key: value for key, value in WIDGET_STYLE.items() if mpl.rcParams[key] != value})


class Canvas:
    """A row of panels over one legend. Call its methods inside `use_widget_style()`."""

    def __init__(self) -> None:
        self.figure = Figure((WIDTH, HEIGHT), DPI, facecolor="white")
        self.figure.set_layout_engine("none")
        self._agg = FigureCanvasAgg(self.figure)
        self._panels: list[Panel] = []
        self._widths: tuple[float, ...] = ()
        self._legend_key = ""
        self._backgrounds: dict[str, object] = {}

    def start_frame(self, widths: Sequence[float]) -> list[Panel]:
        """Begin a frame with panels of these relative widths."""
        if tuple(widths) != self._widths:
            self.figure.clear()
            self._widths, self._legend_key = tuple(widths), ""
            self._panels = [Panel(self.figure.add_axes((0, 0, 1, 1))) for _ in widths]
        for panel in self._panels:
            panel.clear()
        return self._panels

    def render(self) -> bytes:
        """Return the frame as a JPEG, which is far quicker to encode than a PNG."""
        artists = [artist for panel in self._panels for artist in panel.visible_artists]
        entries = {label: artist for artist in artists if (label := str(artist.get_label() or "_"))[0] != "_"}
        style_keys = {**panel.visible_artists for panel in self._panels}
        legend_key = repr([style_keys[artist] for artist in entries.values()])
        if legend_key != self._legend_key:
            self._legend_key = legend_key
            self._update_layout(entries)
        for panel in self._panels:
            panel.apply_settings()
        key = repr((legend_key, self._widths, [panel.settings for panel in self._panels]))
        if (background := self._backgrounds.pop(key, None)) is None:
            background = self._draw_background(artists)
        else:
            self._agg.restore_region(background)
        self._backgrounds[key] = background
        if len(self._backgrounds) > MAX_BACKGROUND_COUNT:
            del self._backgrounds[next(iter(self._backgrounds))]
        for panel in self._panels:
            panel.ax.apply_aspect()
        renderer = self._agg.get_renderer()
        for artist in artists:
            artist.draw(renderer)
        pixels = Image.frombuffer("RGBX", self._agg.get_width_height(), self._agg.buffer_rgba(), "raw", "RGBX", 0, 1)
        jpeg = io.BytesIO()
        pixels.save(jpeg, "JPEG", quality=90, subsampling=0)
        return jpeg.getvalue()

    def export(self, caption: Sequence[str], file_format: str, dpi: float) -> bytes:
        """Return the current frame as a PNG, SVG or PDF, with lines of text beneath."""
        lines = "\n".join(textwrap.fill(line, 118) for line in caption)
        text = self.figure.text(0.015, -0.015, lines, va="top", fontsize=10.5, linespacing=1.5, parse_math=False)
        file = io.BytesIO()
        try:
            self.figure.savefig(file, format=file_format, dpi=dpi, bbox_inches="tight")
        finally:
            text.remove()
        return file.getvalue()

    def _draw_background(self, artists: list[Artist]) -> object:
        for artist in artists:
            artist.set_visible(False)
        self._agg.draw()
        for artist in artists:
            artist.set_visible(True)
        return self._agg.copy_from_bbox(self.figure.bbox)

    def _update_layout(self, entries: dict[str, Artist]) -> None:
        self.figure.legends.clear()
        rows = 0
        if entries:
            rows = 1 if sum(0.55 + 0.082 * len(label) for label in entries) < WIDTH else 2
            spacing = {"borderaxespad": 0, "columnspacing": 1.3, "handlelength": 1.7, "handletextpad": 0.5}
            spacing |= {"labelspacing": 0.25, "ncols": -(-len(entries) // rows)}
            legend = self.figure.legend(entries.values(), entries, loc="lower center", **spacing)
            for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=True):
                text.set_parse_math(False)
                if isinstance(handle, Line2D):  # a single small, translucent marker is too faint
                    handle.set(markersize=min(max(handle.get_markersize(), 6), 10), alpha=1)
        bottom = BOTTOM + LEGEND_ROW * rows
        unit = (WIDTH - LEFT - RIGHT - GAP * (len(self._widths) - 1)) / sum(self._widths)
        left = LEFT
        for panel, width in zip(self._panels, self._widths, strict=True):
            panel.ax.set_position((left / WIDTH, bottom / HEIGHT, unit * width / WIDTH, 1 - (bottom + TOP) / HEIGHT))
            left += unit * width + GAP

"""The live widget: controls, one figure and its readouts."""

import base64
import threading
from functools import cached_property
from html import escape
from pathlib import Path

import ipywidgets
import traitlets
from matplotlib.figure import Figure

from coursekit._files import write_atomically
from coursekit._validation import validate_choice, validate_count, validate_flag
from coursekit.plots.canvas import Canvas, use_widget_style
from coursekit.save_hook import STATIC_IMAGE_KEY
from coursekit.widgets.frame import Frame, FrameCache, InvalidSettingsError
from coursekit.widgets.lifetime import close_on_rerun, close_recursively
from coursekit.widgets.specification import Settings, WidgetSpecification
from coursekit.widgets.ui_elements import load_style_sheet, make_button

MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml", "pdf": "application/pdf"}
STATIC_IMAGE_NOTE = "A still picture. For the controls, choose Run → Run All Cells."

# Callbacks can arrive on another thread, and all figures share matplotlib's settings and fonts.
_draw_lock = threading.RLock()


class DescribedImage(ipywidgets.Image):
    """An image whose tooltip is its text alternative."""

    # The front end of ipywidgets 8.1 fails on a tooltip when there is no description.
    description = traitlets.Unicode().tag(sync=True)


class Demo(ipywidgets.VBox):
    """An open widget.

    Attributes
    ----------
    controls : dict
        The ipywidgets by name. Set `demo.controls["n"].value` to change one.
    numbers : dict
        The values in the readouts, by name.
    lines : list of str
        The readouts as text.
    scenes : dict
        The named settings.
    figure : Figure
    image, readouts : Widget
        The rendered figure and the readouts, whose `value` is JPEG bytes and HTML.
    specification : WidgetSpecification

    Examples
    --------
    >>> demo = ck.widgets.cochran(n=30)
    >>> demo.set(k=5)
    >>> demo.numbers["df"], demo.code()
    (25, 'ck.widgets.cochran(k=5, n=30)')
    """

    def __init__(self, specification: WidgetSpecification, settings: Settings, seed: int) -> None:
        validate_count("seed", seed, minimum=0)
        self._initial_settings, self._initial_seed = specification.resolve_settings(settings), seed
        self.specification, self.scenes, self.seed, self._is_paused = specification, specification.scenes, seed, False
        self.numbers: dict[str, object] = {}
        self.lines: list[str] = []
        self.controls = {name: specification.controls[name].build(x) for name, x in self._initial_settings.items()}
        self.image = DescribedImage(format="jpeg", tooltip=specification.description).add_class("ck-picture")
        self.readouts, self._export_links = ipywidgets.HTML().add_class("ck-readouts"), ipywidgets.HTML()
        controls = ipywidgets.Box(list(self.controls.values())).add_class("ck-controls")
        header = [load_style_sheet("view.css"), self._build_buttons(), controls]
        super().__init__([*header, self.image, self.readouts, self._export_links])
        self.add_class("ck-demo").add_class("mathjax_ignore")
        close_on_rerun(self)
        for control in self.controls.values():
            control.observe(self._redraw, "value")
        self._redraw()

    @cached_property
    def _canvas(self) -> Canvas:
        return Canvas()

    @cached_property
    def _cache(self) -> FrameCache:
        return FrameCache(self._show_busy)

    @property
    def figure(self) -> Figure:
        return self._canvas.figure

    def set(self, *, seed: int | None = None, **settings: object) -> None:
        """Change the controls named by the keywords, and the `seed`, with one redraw."""
        self.specification.resolve_settings(settings)
        validate_count("seed", self.seed if seed is None else seed, minimum=0)
        with _draw_lock:
            self._is_paused = True
            try:
                for name, value in settings.items():
                    self.specification.controls[name].set_value(self.controls[name], value)
            finally:
                self._is_paused = False
            self.seed = self.seed if seed is None else seed
            self._redraw()

    def scene(self, name: str) -> None:
        """Apply the settings `scenes[name]`."""
        validate_choice("scene", name, self.scenes)
        self.set(seed=None, **self.specification.resolve_scene(name, self._get_settings()))

    def resample(self) -> None:
        """Draw new random numbers."""
        self.set(seed=self.seed + 1)

    def reset(self) -> None:
        """Restore the settings and the seed with which the widget was opened."""
        self.set(seed=self._initial_seed, **self._initial_settings)

    def code(self) -> str:
        """Return the line of code that opens the widget in its current state."""
        arguments = self.specification.format_arguments(self._get_settings()) + [f"seed={self.seed}"] * bool(self.seed)
        return f"ck.widgets.{self.specification.name}({', '.join(arguments)})"

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Save the figure and its readouts to `path`, whose suffix gives the format: .png, .svg or .pdf."""
        validate_flag("overwrite", overwrite)
        validate_choice("the file's suffix", file_format := Path(path).suffix.lower().removeprefix("."), MEDIA_TYPES)
        if Path(path).exists() and not overwrite:
            raise FileExistsError(f"{path} exists. Choose another name, or pass overwrite=True.")
        write_atomically(Path(path), self.export(file_format))

    def export(self, file_format: str, dpi: float = 200, *notes: str) -> bytes:
        """Return the figure, with its readouts and `notes` beneath it, as "png", "svg" or "pdf"."""
        with _draw_lock, use_widget_style():
            if self.comm is None:  # closing the widget released its figure
                self._redraw()
            return self._canvas.export([*self.lines, *notes], file_format, dpi)

    def close(self) -> None:
        if getattr(self, "comm", None) is not None:
            close_recursively([*self.children, self.layout])
            # IPython's Out keeps a closed widget for ever, so it must release its pixels and draws.
            for name in ("_canvas", "_cache"):
                self.__dict__.pop(name, None)
            self.image.value = b""
        super().close()

    def __repr__(self) -> str:
        return "\n".join([self.code(), *self.lines])

    def _repr_mimebundle_(self, **options: object) -> tuple[dict[str, object], dict[str, bool]]:
        """Return the live view, and a static image for readers without a kernel."""
        image = base64.b64encode(self.export("png", 100, STATIC_IMAGE_NOTE)).decode()
        bundle = super()._repr_mimebundle_(**options) | {"text/plain": repr(self), "image/png": image}
        return bundle, {STATIC_IMAGE_KEY: True}

    def _get_settings(self) -> dict[str, object]:
        # A slider's steps accumulate round-off, as in 0.30000000000000004.
        values = {name: control.value for name, control in self.controls.items()}
        return {name: float(f"{value:.10g}") if isinstance(value, float) else value for name, value in values.items()}

    def _redraw(self, change: object = None) -> None:
        with _draw_lock, use_widget_style():
            if self._is_paused:
                return
            frame = Frame(self._canvas, self._cache, self.seed)
            try:
                self.specification.draw(frame, **self._get_settings())
                self._show_frame(frame)
            except InvalidSettingsError as error:
                self._show_message(str(error))
            except BaseException as error:
                self._show_message(f"The widget stopped ({type(error).__name__}). {error}")
                raise

    def _show_frame(self, frame: Frame) -> None:
        self.image.value = self._canvas.render()
        self.image.remove_class("ck-busy")
        self.numbers, self.lines, self._export_links.value = frame.numbers, frame.lines, ""
        self.readouts.value = "".join(f"<div>{line}</div>" for line in frame.html)

    def _show_message(self, message: str) -> None:
        frame = Frame(self._canvas, self._cache, self.seed)
        (panel,) = frame.panels(1)
        panel.axes((0, 1), (0, 1), hide_axes=True)
        panel.text(0.5, 0.5, "No picture for this setting: see the reason below.", ha="center", fontsize=14)
        frame.lines, frame.html = [message], [f'<span role="alert">{escape(message)}</span>']
        self._show_frame(frame)

    def _show_busy(self) -> None:
        self.image.add_class("ck-busy")
        self.readouts.value = '<div role="status"><b>Working…</b></div>'

    def _show_export_links(self) -> None:
        links = "".join(
            f'<a download="{self.specification.name}.{suffix}" '
            f'href="data:{media_type};base64,{base64.b64encode(self.export(suffix)).decode()}">{suffix.upper()}</a>'
            for suffix, media_type in MEDIA_TYPES.items()
        )
        self._export_links.value = f"Save as {links} <code>{escape(self.code())}</code>"

    def _build_buttons(self) -> ipywidgets.Box:
        scenes = [make_button(name, f"Scene: {name}", self.scene, name).add_class("ck-scene") for name in self.scenes]
        tools = [make_button("Resample", "Draw new random numbers", self.resample)] if self.specification.random else []
        tools.append(make_button("Reset", "Go back to the first setting", self.reset))
        tools.append(make_button("Export", "Save the picture, or get the line of code", self._show_export_links))
        return ipywidgets.Box([*scenes, ipywidgets.Box(tools).add_class("ck-tools")]).add_class("ck-buttons")

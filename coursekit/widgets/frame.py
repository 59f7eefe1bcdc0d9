"""The context of one redraw: panels, seeded random draws, cached results and text readouts."""

import string
from collections.abc import Callable, Hashable
from functools import lru_cache
from html import escape

import numpy as np

from coursekit.arrays import Array
from coursekit.plots.canvas import Canvas
from coursekit.plots.panel import Panel
from coursekit.simulate.noise import draw_noise, make_generator

MAX_RESULT_COUNT = 8


class InvalidSettingsError(ValueError):
    """The controls' values are incompatible, as when k ≥ n. The widget shows the message in place of its figure."""


class FrameCache:
    """The results and noise that one widget reuses between frames."""

    def __init__(self, show_busy: Callable[[], None]) -> None:
        self.show_busy, self.call = show_busy, lru_cache(MAX_RESULT_COUNT)(self._call)
        self.noise: dict[int, tuple[Hashable, Array]] = {}

    def _call[T](self, function: Callable[..., T], arguments: tuple[Hashable, ...], slow: bool) -> T:
        if slow:
            self.show_busy()
        return function(*arguments)


class Frame:
    """One figure and its readouts. `seed` changes only with Resample."""

    def __init__(self, canvas: Canvas, cache: FrameCache, seed: int) -> None:
        self.seed = seed
        self.numbers: dict[str, object] = {}
        self.lines: list[str] = []
        self.html: list[str] = []
        self._canvas, self._cache = canvas, cache

    def panels(self, *widths: float) -> list[Panel]:
        """Return panels side by side, with these relative widths: `left, right = frame.panels(1, 1)`."""
        return self._canvas.start_frame(widths)

    def make_rng(self, stream: int = 0) -> np.random.Generator:
        """Return a generator that restarts at each frame, so that the draws stay the same while a slider moves."""
        return make_generator(self.seed, 100, stream)

    def noise(self, distribution: str, n: int, replicates: int, stream: int = 0) -> Array:
        """Return read-only noise of variance 1, n × replicates. It is drawn once; a larger n only adds rows."""
        key = self.seed, distribution, replicates
        cached_key, draws = self._cache.noise.get(stream, (None, np.empty(0)))
        if cached_key != key or len(draws) < n:
            draws = draw_noise(distribution, (n + n // 2, replicates), make_generator(self.seed, 101, stream))
            draws.flags.writeable = False
            self._cache.noise[stream] = key, draws
        return draws[:n]

    def compute_cached[T](self, function: Callable[..., T], *arguments: Hashable, slow: bool = False) -> T:
        """Return function(*arguments) from an LRU cache. If `slow`, a cache miss shows a busy indicator."""
        return self._cache.call(function, arguments, slow)

    def say(self, template: str, **numbers: object) -> None:
        """Add a readout: `say("Covered {covered:.1%}", covered=0.946)`. Values go to `.numbers`."""
        self.numbers |= {name: x.item() if isinstance(x, np.generic) else x for name, x in numbers.items()}
        text = html = ""
        for literal, name, spec, _ in string.Formatter().parse(template):
            formatted = "" if name is None else _format_value(self.numbers[name], spec or "")
            text += literal + formatted
            html += escape(literal) + (f"<b>{escape(formatted)}</b>" if formatted else "")
        self.lines.append(text)
        self.html.append(html)


def _format_value(value: object, spec: str) -> str:
    if isinstance(value, float):
        spec = spec if spec.startswith(("+", "z")) else f"z{spec or '.4g'}"  # z: never print −0.00
        return format(value, spec.replace("+", "+z", 1)).replace("-", "−")
    return format(value, spec)

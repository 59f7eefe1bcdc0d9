"""Checks of a widget's current figure: clipped or overlapping text, data outside the axes, non-finite readouts."""

import itertools
import math
import re

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.text import Text

import coursekit as ck


def get_readouts(name, **settings):
    """Return the numbers that a widget shows at these settings."""
    demo = getattr(ck.widgets, name)(**settings)
    numbers = demo.numbers
    demo.close()
    return numbers


def list_values(control):
    """Return every value that a control can take."""
    if hasattr(control, "options"):
        values = [value for _, value in control.options]
        return [(), *((value,) for value in values), tuple(values)] if isinstance(control.value, tuple) else values
    count = round((control.max - control.min) / control.step)
    steps = [min(control.min + control.step * i, control.max) for i in range(count + 1)]
    return [control.base**step for step in steps] if hasattr(control, "base") else steps


def list_extreme_values(control):
    """Return both ends of a slider, or every option of a menu."""
    values = list_values(control)
    return values if hasattr(control, "options") else [values[0], values[-1]]


def draw_value(control, rng):
    values = list_values(control)
    return values[rng.integers(len(values))]


def find_defects(demo):
    if not demo.lines:
        return ["no readout"]
    if not demo.numbers:
        return []  # invalid settings, with their message
    defects = [
        f"readout {name} is {value}"
        for name, value in demo.numbers.items()
        if isinstance(value, float) and not math.isfinite(value)
    ]
    defects += [f"readout {line!r}" for line in demo.lines if re.search(r"\b(nan|inf)\b", line)]
    for index, ax in enumerate(demo.figure.axes):
        defects += [f"panel {index}: {defect}" for defect in _find_data_defects(ax)]
    return defects + _find_text_defects(demo.figure)


def _find_data_defects(ax):
    (left, right), (bottom, top) = sorted(ax.get_xlim()), sorted(ax.get_ylim())
    visible = any(image.get_visible() for image in ax.images)
    for artist in (*ax.lines, *ax.patches):
        kind = artist.get_gid()
        if not artist.get_visible() or kind == "arrow":
            continue
        x, y = np.asarray(artist.get_xydata() if isinstance(artist, Line2D) else artist.get_xy(), float).T
        tolerance_x, tolerance_y = 1e-9 * (right - left), 1e-9 * (top - bottom)
        inside = (
            (left - tolerance_x <= x)
            & (x <= right + tolerance_x)
            & (bottom - tolerance_y <= y)
            & (y <= top + tolerance_y)
        )
        visible |= inside.any()
        name = f"{kind} {artist.get_label()!r}"
        if kind in ("points", "bars") and not inside.all():
            yield f"{(~inside).sum()} of {len(x)} {name} outside the axes"
        if kind == "unbounded points" and len(x) >= 20 and inside.mean() < 0.9:
            yield f"only {inside.mean():.0%} of {name} inside the axes"
        if kind == "histogram" and (area := abs(np.trapezoid(y, x))) < 0.95:
            yield f"{name} shows only {area:.0%} of its values"
        if kind == "histogram" and y.max() > top:
            yield f"{name} is cut at the top ({y.max():.3g} > {top:.3g})"
    if not visible:
        yield "empty"


def _find_text_defects(figure):
    renderer = figure.canvas.get_renderer()
    figure.draw_without_rendering()  # a cached background leaves the labels where the last full drawing put them
    texts = [text for legend in figure.legends for text in legend.get_texts()]
    for ax in figure.axes:
        texts += [
            *(child for child in ax.get_children() if isinstance(child, Text) and child not in ax.texts),
            *ax.texts,
        ]
        for axis in (ax.xaxis, ax.yaxis) if ax.axison else ():
            low, high = sorted(axis.get_view_interval())
            margin = 1e-9 * (high - low)
            ticks = [tick for tick in axis.get_major_ticks() if low - margin <= tick.get_loc() <= high + margin]
            texts += [axis.label, *(tick.label1 for tick in ticks)]
    boxes = [
        (text.get_text(), text.get_window_extent(renderer).padded(-1))
        for text in texts
        if text.get_visible() and text.get_text()
    ]
    bounds = figure.bbox
    defects = [
        f"{content!r} is clipped"
        for content, box in boxes
        if not (bounds.contains(*box.min) and bounds.contains(*box.max))
    ]
    pairs = itertools.combinations(boxes, 2)
    return defects + [f"{first!r} overlaps {second!r}" for (first, a), (second, b) in pairs if a.overlaps(b)]

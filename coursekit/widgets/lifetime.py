"""Closing widgets. ipywidgets keeps each one until it is closed, so re-running a cell would leak it."""

import gc
from collections.abc import Iterable

from IPython import get_ipython
from ipywidgets import Widget

_widgets_by_cell: dict[str, tuple[str, list[Widget]]] = {}


def close_recursively(widgets: Iterable[Widget]) -> None:
    """Close widgets with their children, layouts and styles, which ipywidgets leaves open."""
    for widget in widgets:
        owned = [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]
        close_recursively([*getattr(widget, "children", ()), *owned])
        widget.close()


def close_and_free(widgets: list[Widget]) -> None:
    """Close the widgets, and empty the list."""
    while widgets:
        widgets.pop().close()
    gc.collect()  # a figure has reference cycles, and holds megabytes that the collector does not count


def close_on_rerun(widget: Widget) -> None:
    """Close the widgets of the current cell's previous execution, and register this one."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    if (cell_id := request.get("metadata", {}).get("cellId")) is None:
        return
    message_id = request["header"]["msg_id"]
    previous_id, widgets = _widgets_by_cell.get(cell_id, (message_id, []))
    if previous_id != message_id:
        close_and_free(widgets)
    _widgets_by_cell[cell_id] = message_id, [*widgets, widget]

"""A Jupyter server extension that saves coursekit's widgets as static images.

A saved widget view points to a model in a kernel that will be gone, and reopens as "model not found".
Installing coursekit enables the extension. It touches no output but those of coursekit's own widgets.
"""

from collections.abc import Mapping
from typing import Any

lazy from jupyter_server.serverapp import ServerApp

STATIC_IMAGE_KEY = "coursekit_still"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def strip_widget_views(notebook: Mapping[str, Any]) -> None:
    """Remove the live view from each output that also has coursekit's static image."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get(STATIC_IMAGE_KEY):
                output["data"].pop(WIDGET_VIEW, None)


def _strip_before_save(model: dict[str, Any], **_: object) -> None:
    if model.get("type") == "notebook" and isinstance(model.get("content"), dict):
        strip_widget_views(model["content"])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    """Jupyter requires this function. The hook is registered later, as an extension may replace the manager."""


async def _start_jupyter_server_extension(server: ServerApp) -> None:
    server.contents_manager.register_pre_save_hook(_strip_before_save)

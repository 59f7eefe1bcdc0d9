"""User-interface elements that the widget view and the gallery share."""

from collections.abc import Callable
from pathlib import Path

import ipywidgets


def make_button(label: str, tooltip: str, callback: Callable[..., None], *arguments: object) -> ipywidgets.Button:
    button = ipywidgets.Button(description=label, tooltip=tooltip)
    button.on_click(lambda _: callback(*arguments))
    return button


def load_style_sheet(name: str) -> ipywidgets.HTML:
    css = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return ipywidgets.HTML(f"<style>{css}</style>", layout={"display": "none"})

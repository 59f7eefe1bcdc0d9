"""The page behind `coursekit demo`: an index of the widgets by notebook, and one widget at a time."""

import itertools
import json
from html import escape

import ipywidgets

from coursekit._files import get_notebook_title, list_notebooks
from coursekit.widgets import catalog
from coursekit.widgets.lifetime import close_and_free
from coursekit.widgets.ui_elements import load_style_sheet, make_button
from coursekit.widgets.view import Demo


class Gallery(ipywidgets.VBox):
    """`demo` is the visible widget, and the only one that is open. `index` has a button for each widget."""

    def __init__(self, first: str | None = None) -> None:
        self._functions = catalog()
        notebooks = {int(path.name[:2]): json.loads(path.read_bytes()) for path in list_notebooks()}
        self._titles = {number: get_notebook_title(notebook["cells"]) for number, notebook in notebooks.items()}
        self._name = ""
        self.demo: Demo | None = None
        self._heading, self._style_sheet = ipywidgets.HTML(), load_style_sheet("gallery.css")
        navigation = [
            make_button("All widgets", "Back to the index", self.show),
            make_button("‹ Previous", "The previous widget", self.step, -1),
            make_button("Next ›", "The next widget", self.step, 1),
        ]
        self._bar = ipywidgets.HBox([self._heading, *navigation]).add_class("ck-bar")
        self.index = self._build_index()
        super().__init__()
        self.add_class("ck-gallery")
        self.show(first)

    def show(self, name: str | None = None) -> None:
        """Open a widget by name or, with none, the index."""
        previous, self.demo = [self.demo] if self.demo else [], None
        if name is None:
            self.children = [self._style_sheet, self.index]
        else:
            function = self._functions[name]
            self._name, self.demo = name, function()
            chapter = escape(self._titles.get(function.place[0], ""))
            self._heading.value = f"<h1>{escape(function.title)}</h1> <span>{chapter}</span>"
            self.children = [self._style_sheet, self._bar, self.demo]
        close_and_free(previous)

    def step(self, offset: int) -> None:
        names = list(self._functions)
        self.show(names[(names.index(self._name) + offset) % len(names)])

    def _build_index(self) -> ipywidgets.Box:
        groups = []
        for number, functions in itertools.groupby(self._functions.values(), lambda function: function.place[0]):
            heading = ipywidgets.HTML(f"<h2>{escape(self._titles.get(number, str(number)))}</h2>")
            buttons = [make_button(item.title, item.description, self.show, item.name) for item in functions]
            groups.append(ipywidgets.VBox([heading, *buttons]))
        return ipywidgets.Box(groups).add_class("ck-index")

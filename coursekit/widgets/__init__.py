"""The course's widgets. `ck.widgets.cochran(n=20)` opens one; each has its file in demos/."""

import importlib
import pkgutil
from pathlib import Path

lazy from coursekit.widgets.definition import WidgetFunction


def _list_names() -> list[str]:
    directory = str(Path(__file__).with_name("demos"))
    return [module.name for module in pkgutil.iter_modules([directory]) if not module.name.startswith("_")]


def catalog() -> dict[str, WidgetFunction]:
    """List the course's widgets.

    Returns
    -------
    dict
        Each widget's function by name, in the order of the course. Each can be called with no argument.

    Examples
    --------
    >>> ck.widgets.catalog()["cochran"]
    ck.widgets.cochran(*, k=3, n=20, noise='gaussian', seed=0)
    """
    functions = sorted(map(__getattr__, _list_names()), key=lambda function: function.place)
    return {function.name: function for function in functions}


def __getattr__(name: str) -> WidgetFunction:
    if name not in _list_names():
        raise AttributeError(f"There is no widget {name!r}. ck.widgets.catalog() lists them.")
    return getattr(importlib.import_module(f"coursekit.widgets.demos.{name}"), name)


def __dir__() -> list[str]:
    return ["catalog", *_list_names()]

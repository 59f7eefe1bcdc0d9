"""`@widget` turns a function that draws one frame into a function that opens a live widget."""

import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from coursekit.widgets.controls import Control
from coursekit.widgets.specification import Settings, WidgetSpecification
from coursekit.widgets.view import Demo


@dataclass(eq=False)
class WidgetFunction(WidgetSpecification):
    """Call it to open the widget. Keywords set the controls, and `seed` the random draws."""

    def __post_init__(self) -> None:
        functools.update_wrapper(self, self.draw)  # so that ck.widgets.cochran?? shows the drawing function
        defaults = self.resolve_settings({}) | {"seed": 0}
        self.__signature__ = inspect.Signature(
            [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value) for name, value in defaults.items()]
        )

    def __repr__(self) -> str:
        return f"ck.widgets.{self.name}{self.__signature__}"

    def __call__(self, *, seed: int = 0, **settings: object) -> Demo:
        return Demo(self, settings, seed)


def widget(
    *,
    place: tuple[int, int],
    title: str,
    controls: Mapping[str, Control],
    scenes: Mapping[str, Settings],
    random: bool = True,
) -> Callable[[Callable[..., None]], WidgetFunction]:
    """Declare a widget from a function `draw(frame, **settings)`.

    The first paragraph of the function's docstring is the figure's text alternative.

    Parameters
    ----------
    place : tuple of int
        The widget's notebook, and its position there.
    title : str
    controls : dict
        A control for each keyword. The first is the main slider.
    scenes : dict
        Named settings. A control that a scene omits takes its default.
    random : bool, default True
        Whether the widget has random draws, and so a Resample button.

    Returns
    -------
    callable
        The decorator.

    Examples
    --------
    >>> from coursekit.widgets.controls import Slider
    >>> @widget(place=(0, 2), title="A line", controls={"slope": Slider("Slope", 0, 5, 1)}, scenes={})
    ... def line(frame, slope):
    ...     (panel,) = frame.panels(1)
    ...     panel.axes((0, 1), (0, 5))
    ...     panel.line([0, 1], [0, slope])
    >>> line(slope=2).code()
    'ck.widgets.line(slope=2)'
    """
    return lambda draw: WidgetFunction(draw, place, title, controls, scenes, random)

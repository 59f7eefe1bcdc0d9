"""The specification of a widget: its drawing function, controls and scenes. It has no live state."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from coursekit._formatting import suggest_name
from coursekit.widgets.controls import Control

type Settings = Mapping[str, object]


@dataclass(eq=False)
class WidgetSpecification:
    draw: Callable[..., None]
    place: tuple[int, int]
    title: str
    controls: Mapping[str, Control]
    scenes: Mapping[str, Settings]
    random: bool = True

    @property
    def name(self) -> str:
        return self.draw.__name__

    @property
    def description(self) -> str:
        """The text alternative of the figure: the first paragraph of the drawing function's docstring."""
        return " ".join((inspect.getdoc(self.draw) or "").split("\n\n")[0].split())

    def resolve_settings(self, settings: Settings) -> dict[str, object]:
        """Validate `settings`, and add the default of each control that they omit."""
        for name, value in settings.items():
            if name not in self.controls:
                raise ValueError(f"The widget {self.name} has no control {name!r}. {suggest_name(name, self.controls)}")
            self.controls[name].validate(name, value)
        return {name: settings.get(name, control.value) for name, control in self.controls.items()}

    def resolve_scene(self, name: str, current: Settings) -> dict[str, object]:
        """Return the settings of a scene, given the `current` ones."""
        return self.resolve_settings(self.scenes[name])

    def format_arguments(self, settings: Settings) -> list[str]:
        """Return the arguments of the call that opens the widget with these settings."""
        return [f"{name}={value!r}" for name, value in settings.items() if value != self.controls[name].value]

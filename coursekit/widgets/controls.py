"""Specifications of controls, which validate values and build ipywidgets."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import ipywidgets

from coursekit._formatting import format_names
from coursekit.simulate.designs import DESIGNS
from coursekit.simulate.noise import NOISE_DISTRIBUTIONS


class ValueSetterMixin:
    def set_value(self, control: ipywidgets.ValueWidget, value: object) -> None:
        control.value = value


@dataclass(frozen=True)
class Slider(ValueSetterMixin):
    """A number from `low` to `high`: an integer if `step` is one, and on a log scale (`step` in decades) if `log`.

    A `slow` slider updates on release, for a change that needs a long refit.
    """

    label: str
    low: float
    high: float
    value: float
    step: float = 1
    log: bool = False
    slow: bool = False

    def validate(self, name: str, value: object) -> None:
        is_integer = isinstance(self.step, int) and not self.log
        number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
        if not self.low <= number <= self.high or (is_integer and number % 1):
            kind = "an integer" if is_integer else "a number"
            raise ValueError(f"{name} must be {kind} from {self.low:g} to {self.high:g}; got {value!r}.")

    def build(self, value: object) -> ipywidgets.ValueWidget:
        common = {"value": value, "step": self.step, "description": self.label, "continuous_update": not self.slow}
        if self.log:
            low, high = math.log10(self.low), math.log10(self.high)
            return ipywidgets.FloatLogSlider(min=low, max=high, readout_format=".3~g", **common)
        if isinstance(self.step, int):
            return ipywidgets.IntSlider(min=self.low, max=self.high, **common)
        decimals = len(f"{self.step:.6f}".rstrip("0").partition(".")[2])
        return ipywidgets.FloatSlider(min=self.low, max=self.high, readout_format=f".{decimals}f", **common)


@dataclass(frozen=True)
class DiscreteSlider:
    """A slider over a few chosen numbers, such as 10, 20, 50, 100. A keyword may add one between them."""

    label: str
    values: Sequence[float]
    value: float
    slow: bool = False

    def validate(self, name: str, value: object) -> None:
        Slider("", min(self.values), max(self.values), self.value, 1 if self._is_integer else 0.1).validate(name, value)

    def build(self, value: object) -> ipywidgets.ValueWidget:
        common = {"value": value, "description": self.label, "continuous_update": not self.slow}
        return ipywidgets.SelectionSlider(options=self._list_options(value), **common)

    def set_value(self, control: ipywidgets.ValueWidget, value: object) -> None:
        if control.options != self._list_options(value):
            control.options = self._list_options(value)
        control.value = value

    @property
    def _is_integer(self) -> bool:
        return all(isinstance(step, int) for step in self.values)

    def _list_options(self, value: Any) -> tuple[tuple[str, float], ...]:
        steps = sorted({*self.values, int(value) if self._is_integer else value})
        return tuple((f"{step:g}".replace("-", "−"), step) for step in steps)


@dataclass(frozen=True)
class Choice(ValueSetterMixin):
    """A menu. `options` maps each value to its label."""

    label: str
    options: Mapping[Any, str]
    value: object

    def validate(self, name: str, value: object) -> None:
        if value not in list(self.options):
            raise ValueError(f"{name} must be one of {format_names(self.options, 15)}; got {value!r}.")

    def build(self, value: object) -> ipywidgets.ValueWidget:
        options = [(label, option) for option, label in self.options.items()]
        return ipywidgets.Dropdown(options=options, value=value, description=self.label)


@dataclass(frozen=True)
class MultiSelect(Choice):
    """A list from which any number of options is chosen, as a tuple."""

    def validate(self, name: str, value: object) -> None:
        if not isinstance(value, list | tuple):
            raise ValueError(f"{name} must be a list; got {value!r}.")
        for option in value:
            Choice.validate(self, f"Each of {name}", option)

    def build(self, value: Any) -> ipywidgets.ValueWidget:
        options = [(label, option) for option, label in self.options.items()]
        tooltip = "Hold Ctrl (⌘ on a Mac) to choose several"
        common = {"description": self.label, "rows": min(len(options), 10), "tooltip": tooltip}
        return ipywidgets.SelectMultiple(options=options, value=tuple(value), **common)


type Control = Slider | DiscreteSlider | Choice


def noise_choice(value: str = "gaussian", among: Sequence[str] = tuple(NOISE_DISTRIBUTIONS)) -> Choice:
    return Choice("Noise law", {name: NOISE_DISTRIBUTIONS[name].label for name in among}, value)


def design_choice(value: str = "gaussian", among: Sequence[str] = tuple(DESIGNS)) -> Choice:
    return Choice("Design", {name: DESIGNS[name] for name in among}, value)

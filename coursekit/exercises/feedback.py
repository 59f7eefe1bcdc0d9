"""What the checker displays: a verdict, a hint or a solution."""

import re
from dataclasses import dataclass, field
from html import escape
from typing import Literal

type Status = Literal["correct", "wrong", "incomplete", "not attempted", "hint"]

STATUS_STYLES = {
    "correct": ("✓", "correct.", "#009E73"),
    "wrong": ("✗", "not yet.", "#D55E00"),
    "incomplete": ("◐", "incomplete.", "#E69F00"),
    "not attempted": ("○", "not attempted yet.", "#8A8A8A"),
    "hint": ("?", "hint.", "#0072B2"),
}


@dataclass(repr=False)
class Feedback:
    """The result of `check` or `hint`.

    Attributes
    ----------
    passed : bool
    status : {"correct", "wrong", "incomplete", "not attempted", "hint"}
    message, details : str
        The explanation, and the input and results that it refers to.

    Examples
    --------
    >>> ck.exercise("0.1").check(14.02).passed
    True
    """

    id: str
    status: Status
    message: str
    details: str = ""
    was_displayed: bool = field(default=False, compare=False)

    @property
    def passed(self) -> bool:
        return self.status == "correct"

    def __bool__(self) -> bool:
        return self.passed or self.status == "hint"

    def __repr__(self) -> str:
        self.was_displayed = True
        return f"{self._format_heading()} {self._format_message()}\n{self.details}".strip()

    def _repr_html_(self) -> str:
        message = re.sub("`([^`]+)`", r"<code>\1</code>", escape(self._format_message()))
        details = self.details and f'<pre style="margin:0.4em 0 0;white-space:pre-wrap">{escape(self.details)}</pre>'
        style = f"border-left:4px solid {STATUS_STYLES[self.status][2]};padding:0.3em 0.8em"
        heading = escape(self._format_heading())
        return f'<div class="mathjax_ignore" style="{style}"><b>{heading}</b> {message}{details}</div>'

    def _format_heading(self) -> str:
        symbol, label, _ = STATUS_STYLES[self.status]
        return f"{symbol} Exercise {self.id}: {label}"

    def _format_message(self) -> str:
        pointer = f' For a hint, run `ck.exercise("{self.id}").hint()`.'
        return self.message + ("" if self.status in ("correct", "hint") else pointer)


class Solution(str):
    """Python code, which a notebook displays with highlighting."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str:
        return f"```python\n{self}\n```"

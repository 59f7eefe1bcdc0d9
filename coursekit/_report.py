"""The display of results: a title, a table and notes, as HTML in a notebook and as text in a terminal."""

from html import escape
from typing import NamedTuple

lazy import pandas as pd

from coursekit._formatting import format_number, format_pvalue

MAX_ROW_COUNT = 40


class Report(NamedTuple):
    title: str
    table: pd.DataFrame | None
    notes: list[str]

    def _format_cells(self) -> list[list[str]]:
        if self.table is None:
            return []
        formatters = [format_pvalue if name == "pvalue" else format_number for name in self.table.columns]
        rows = [[str(self.table.index.name or ""), *map(str, self.table.columns)]]
        for label, *values in self.table.head(MAX_ROW_COUNT).itertuples(name=None):
            rows.append([str(label), *(formatter(value) for formatter, value in zip(formatters, values, strict=True))])
        if len(self.table) > MAX_ROW_COUNT:
            rows.append([f"… {len(self.table) - MAX_ROW_COUNT:,} more", *[""] * len(formatters)])
        return rows

    def to_text(self) -> str:
        rows = self._format_cells()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:], strict=True)] for row in rows]
        return "\n".join([self.title, *map("  ".join, lines), *self.notes])

    def to_html(self) -> str:
        table = ""
        if rows := self._format_cells():
            head = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in rows[0])
            cells = ["".join(f"<td>{escape(cell)}</td>" for cell in row[1:]) for row in rows[1:]]
            labels = [f'<th scope="row" style="text-align:left">{escape(row[0])}</th>' for row in rows[1:]]
            body = "".join(map("<tr>{}{}</tr>".format, labels, cells, strict=True))
            table = f'<table style="margin:0.4em 0"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
        notes = "".join(f"<div>{escape(note)}</div>" for note in self.notes)
        # The classes stop MathJax from reading a name such as "Price ($)" as a formula.
        return f'<div class="mathjax_ignore tex2jax_ignore"><div><b>{escape(self.title)}</b></div>{table}{notes}</div>'


class ReportMixin:
    """Display a result through the `Report` that `build_report` returns."""

    def build_report(self) -> Report:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.build_report().to_text()

    def _repr_html_(self) -> str:
        return self.build_report().to_html()

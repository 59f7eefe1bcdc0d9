"""The header row and the numeric columns of a table, found from a sample of its rows."""

import itertools
import re
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

lazy import pandas as pd

from coursekit._formatting import format_list, format_names
from coursekit.errors import FileFormatError
from coursekit.io.cells import CellColumn

SAMPLE_ROW_COUNT = 200
VALUE = re.compile(r"[-+−–(€$£\s]*[.,]?\d[-+\d\s.,/:'’eE]*[%€$£)\s]*")  # a number, an amount or a date


class ReadOptions(NamedTuple):
    header: int | Literal[False] | None
    skip: frozenset[int]  # line numbers, from 1
    missing_codes: Collection[object]


class Sample:
    """The first rows of a file, as text. `body` is their second half, and gives the table's shape."""

    def __init__(self, rows: Sequence[list[str]], options: ReadOptions) -> None:
        rows = rows[: (options.header or 0) + SAMPLE_ROW_COUNT]
        self.rows, self.options = [[] if i in options.skip else row for i, row in enumerate(rows, start=1)], options
        if not (filled := [row for row in self.rows if any(row)]):
            raise FileFormatError("The file is empty.")
        with_values = [row for row in filled if any(map(VALUE.fullmatch, row))]
        rows = with_values if 5 * len(with_values) >= len(filled) else filled
        self.body = rows[len(rows) // 2 :]
        self.width = sorted(map(len, self.body))[(len(self.body) - 1) // 2]
        balances = [[bool(VALUE.fullmatch(cell)) - self._is_word(cell) for cell in row] for row in self.body]
        totals = map(sum, itertools.zip_longest(*balances, fillvalue=0))
        self.numeric_columns = [j for j, total in enumerate(totals) if total > 0]

    def list_words(self, row: list[str]) -> list[str]:
        """Return the row's words in numeric columns."""
        return [row[j] for j in self.numeric_columns if j < len(row) and self._is_word(row[j])]

    def list_values(self, row: list[str]) -> list[str]:
        """Return the row's values in numeric columns."""
        return [row[j] for j in self.numeric_columns if j < len(row) and VALUE.fullmatch(row[j])]

    def get_column(self, j: int) -> CellColumn:
        return CellColumn("", [row[j] for row in self.body if j < len(row)], self.options.missing_codes)

    def is_data_row(self, row: list[str]) -> bool:
        return len(row) == self.width and not self.list_words(row)

    def is_label_row(self, row: list[str]) -> bool:
        """Return whether the row names the numeric columns. Some names may be increasing integers, such as years."""
        words, values = set(self.list_words(row)), self.list_values(row)
        has_years = len(values) > 1 and all(map(str.isdecimal, values)) and values == sorted(set(values), key=int)
        return len(words) > (bool(values) and not has_years) or (not values and 0 < len(row) == self.width - 1)

    def find_header(self) -> tuple[int, list[str]]:
        """Return the index of the first row below the header, and the column names."""
        if (index := self.options.header) is False:
            is_data = [bool(self.list_values(row)) or (self.is_data_row(row) and any(row[1:])) for row in self.rows]
            start = is_data.index(True) if any(is_data) else 0
            return start, [f"V{j + 1}" for j in range(max(map(len, self.body)))]
        if (index := self._guess_header() if index is None else index) >= len(self.rows):
            raise FileFormatError(f"header={index} is past the end of the file, which has {len(self.rows)} lines.")
        return index + 1, list(self.rows[index])

    def _guess_header(self) -> int:
        """Return the fullest row of names above the data. A comment counts only if there is no other."""
        # The first name is often blank, above the row labels.
        counts = [sum(map(bool, row)) + (len(row) == 2 and not row[0] and bool(row[1])) for row in self.rows]
        min_count = min(max(sum(map(bool, row)) for row in self.body), 2)
        wide = [i for i, count in enumerate(counts) if count >= min_count]
        if not self.numeric_columns:
            return max(wide, key=counts.__getitem__)
        data = [i for i in wide if self.list_values(self.rows[i]) and not self.is_label_row(self.rows[i])]
        first = next((i for i in data if self.is_data_row(self.rows[i])), data[0] if data else len(counts))
        labels = [i for i in wide if i < first and self.is_label_row(self.rows[i])]
        uncommented = [i for i in labels if not self.rows[i][0].startswith("#")]
        if not (labels := uncommented or [i for i in labels[-1:] if len(self.rows[i]) == self.width]):
            line = f"Line {data[0] + 1} ({format_names(self.rows[data[0]], 4)}) looks like data, not like names."
            raise FileFormatError(f"{line} Pass header=False if there are none, or header={data[0]} if they are there.")
        fullest = [i for i in labels if counts[i] == max(counts[j] for j in labels)]
        distinct = {tuple(self.rows[i]): i for i in reversed(fullest) if all(counts[i : fullest[-1]])}
        index, *others = sorted(distinct.values())
        if others:
            choices = format_list(f"header={i} for {format_names(self.rows[i], 3)}" for i in [index, *others])
            advice = f"Pass skip={[i + 1 for i in others]} to leave out units, or {choices}."
            raise FileFormatError(f"Several lines could hold the names of the columns. {advice}")
        return index

    def _is_word(self, cell: str) -> bool:
        is_missing = cell in self.options.missing_codes
        return bool(re.search(r"[^\W\d]", cell)) and not (is_missing or VALUE.fullmatch(cell))


class RawTable(NamedTuple):
    """The cells below the header, indexed by line number. `skipped` has the cells of each line left out so far."""

    names: list[str]
    cells: pd.DataFrame
    sample: Sample
    skipped: dict[int, list[str]]
    separator: str | None = None
    has_row_names: bool = False

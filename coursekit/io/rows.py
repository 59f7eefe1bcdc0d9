"""The check of the lines below the header: each is a row of data, or is skipped visibly, or is an error."""

from collections.abc import Iterable

import numpy as np
lazy import pandas as pd

from coursekit._formatting import format_names
from coursekit.errors import FileFormatError
from coursekit.io.cells import CellColumn
from coursekit.io.layout import VALUE, RawTable


def _get_row(cells: pd.DataFrame, number: int) -> list[str]:
    return ["" if pd.isna(cell) else str(cell).strip() for cell in cells.loc[number]]


def drop_non_data_rows(table: RawTable, footer: int | None) -> tuple[pd.DataFrame, list[int]]:
    """Drop empty lines, repeated headers, notes and the footer. Also return the lines dropped from the end."""
    cells, repeated = table.cells, _find_equal_rows(table.cells, table.names)
    numbers = cells.index.difference(_find_equal_rows(cells, []).union(repeated))
    end = max(len(numbers) - (footer or 0), 0)
    end -= 0 if footer == 0 else _count_notes(table, numbers[max(end - 100, 0) : end].tolist())
    if not end:
        raise FileFormatError(f"The file has names ({format_names(table.names, 4)}) and no row of data. Check header=.")
    table.skipped.update({number: _get_row(cells, number) for number in (*repeated, *numbers[end:])})
    cells = cells if end == len(cells) else cells.loc[numbers[:end]]
    extra = cells.iloc[:, len(table.names) :].dropna(how="all").fillna("").map(lambda cell: str(cell).strip())
    if long := extra.index[extra.any(axis=1)][:20].tolist():
        advice = f"If a value holds {table.separator!r}, put it in quotes; or leave the line out with skip={long}."
        raise FileFormatError(f"Line {long[0]} has more cells than the {len(table.names)} names. {advice}")
    return cells, numbers[end:].tolist()


def _find_equal_rows(cells: pd.DataFrame, row: list[str]) -> pd.Index:
    """Return the lines whose cells equal `row`, padded with empty cells."""
    for j in sorted(range(cells.shape[1]), key=lambda j: cells[j].dtype == object):  # numeric columns filter quickest
        column, expected = cells[j], row[j] if j < len(row) else ""
        distinct = column.dropna().unique() if column.dtype == object else []
        texts = [cell for cell in distinct if str(cell).strip() == expected]
        if (cells := cells[column.isin(texts) | (column.isna() & (not expected))]).empty:
            break
    return cells.index


def _count_notes(table: RawTable, numbers: list[int]) -> int:
    """Return how many of the last lines are notes: they have no value, and are not like the labels above them."""
    sample, count = table.sample, 0
    rows = [row for row in sample.body if sample.list_values(row) or (not sample.numeric_columns and all(row[:2]))]
    labels = [*row for row in rows]
    max_word_count = max((len(label.split()) for label in labels), default=1)
    for i in range(len(numbers) - 1, 0, -1):
        row = _get_row(table.cells, numbers[i])
        named = [cell for cell, name in zip(row, table.names, strict=False) if cell and name]
        is_data = sample.list_values(row) if sample.numeric_columns else len(named) > 1
        if named and (is_data or len(table.names) == 1):
            break
        text, follows_gap = next(filter(None, row)), numbers[i] > numbers[i - 1] + 1
        extra_word_count, has_colon = len(text.split()) - max_word_count, ":" in text and ":" not in "".join(labels)
        is_note = has_colon or extra_word_count > 2 or not (named or row[0]) or not any(map(str.isalnum, text))
        if is_note or (follows_gap and (extra_word_count > 0 or sample.list_words(row))):
            count = len(numbers) - i
    return count


def validate_no_label_rows(table: RawTable, cells: pd.DataFrame, columns: Iterable[CellColumn]) -> None:
    """Raise if a line has only words where the others have numbers, as units, a subtitle or a second header do."""
    for column in columns:
        is_word = np.array([isinstance(value, str) and not VALUE.fullmatch(value) for value in column.values] + [False])
        for number in cells.index[is_word[column.codes]][:100].tolist():
            row, value = _get_row(cells, number), column.values[column.codes[cells.index.get_loc(number)]]
            words = table.sample.list_words(row) or [str(value)]  # or a symbol, such as % or -
            is_label = len(set(words)) > 1 or number == cells.index[0] or len(" ".join(words).split()) > 2
            if is_label and not table.sample.list_values(row):
                advice = f"Pass skip=[{number}] for units, header={number - 1} for names, or na={words} if missing."
                raise FileFormatError(f"Line {number} has words in columns of numbers. {advice}")

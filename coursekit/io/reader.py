"""`read_table`: one clean DataFrame from a CSV, TSV or Excel file."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Literal

import numpy as np
lazy import pandas as pd

from coursekit._formatting import suggest_name
from coursekit._validation import validate_choice, validate_count
from coursekit.arrays import Array
from coursekit.errors import FileFormatError, SizeLimitError
from coursekit.io.cells import MISSING_CODES, SPREADSHEET_ERROR, CellColumn, infer_decimal
from coursekit.io.layout import RawTable, ReadOptions
from coursekit.io.rows import drop_non_data_rows, validate_no_label_rows
from coursekit.io.summaries import validate_no_summary_rows
from coursekit.io.text import read_text
from coursekit.io.workbook import read_workbook

type MissingCodes = str | float | Collection[str | float]

MAX_FILE_SIZE = 200_000_000
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES)


def read_table(
    path: str | Path,
    *,
    sep: str | None = None,
    header: int | Literal[False] | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    na: MissingCodes | Mapping[str, MissingCodes] | Literal[False] = (),
    footer: int | None = None,
    skip: Collection[int] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV or Excel file. If the file can be read in two ways, the error names the argument to pass.

    Parameters
    ----------
    path : str or Path
        A file of up to 200 MB and 50 million cells.
    sep : str, optional
        The separator, such as ";". A space stands for any run of spaces and tabs.
    header : int or False, optional
        The number of lines above the column names; False if the file has no names, which are then V1, V2, …
    decimal : {".", ","}, optional
        The decimal mark, for the columns that could be read either way.
    encoding : str, optional
        For a file that is not in UTF-8, UTF-16, Windows-1252 or Mac Roman.
    sheet : str or int, optional
        The name or position of a workbook's sheet.
    na : list, dict or False, optional
        More codes for a missing value than NA, #N/A, NaN, NULL and an empty cell; or a dict of them by column.
        Numbers match by value. False leaves only the empty cell.
    footer : int, optional
        The number of last lines to leave out. 0 keeps every line, even one that looks like a total or a note.
    skip : list of int, optional
        Lines to leave out, numbered from 1 as in a spreadsheet.

    Returns
    -------
    DataFrame
        Its `attrs["skipped_lines"]` maps the number of each non-empty line that was left out to its text.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     _ = (path := pathlib.Path(directory, "a.csv")).write_text("Ventes\\nmois;prix\\n1;2,5\\n2;-99\\n")
    ...     table = ck.read_table(path, na=[-99])
    >>> table["prix"].tolist(), table.attrs["skipped_lines"]
    ([2.5, nan], {1: 'Ventes'})
    """
    path = _validate_path(Path(path).expanduser())
    if decimal is not None:
        validate_choice("decimal", decimal, (".", ","))
    if sep is not None and not (isinstance(sep, str) and len(sep) == 1 and sep.isascii() and sep not in '"\r\n'):
        raise ValueError(f"sep must be one character, such as ';', ' ' or '\\t'; got {sep!r}.")
    for name, count in (("header", None if header is False else header), ("footer", footer)):
        validate_count(name, 0 if count is None else count, minimum=0)
    for number in (skip := list(skip) if isinstance(skip, Collection) else [skip]):
        validate_count("Each line in skip", number)
    codes_by_column = {name: _list_codes(codes) for name, codes in na.items()} if isinstance(na, Mapping) else {}
    common_codes = [] if na is False else [*MISSING_CODES, *([] if isinstance(na, Mapping) else _list_codes(na))]
    options = ReadOptions(header, frozenset(skip), common_codes)

    is_workbook = path.suffix.lower() in WORKBOOK_SUFFIXES
    raw = read_workbook(path, sheet, options) if is_workbook else read_text(path, sep, encoding, options)
    cells, footer_lines = drop_non_data_rows(raw, footer)
    names = _clean_names(raw.names)
    for name in codes_by_column:
        validate_choice("A column in na", name, names)
    codes = [[*common_codes, *codes_by_column.get(name, [])] for name in names]
    table = _convert_columns(raw, cells, names, codes, decimal)
    if footer != 0:
        validate_no_summary_rows(table, footer_lines)
    table = table.reset_index(drop=True)
    if raw.has_row_names:
        row_names = pd.Index(table.pop(names[0])).rename(None)
        table = table if row_names.equals(table.index + 1) else table.set_axis(row_names)
    skipped = {number: " ".join(filter(None, row)) for number, row in sorted(raw.skipped.items()) if any(row)}
    table.attrs["skipped_lines"] = skipped
    return table


def _validate_path(path: Path) -> Path:
    if not path.is_file():
        tables = sorted(file.name for file in path.parent.glob("*") if file.suffix.lower() in TABLE_SUFFIXES)
        advice = suggest_name(path.name, tables) if tables else "Put it beside the notebook, or give its full path."
        raise FileNotFoundError(f"There is no file {path.name!r} in {path.parent.resolve()}. {advice}")
    if path.stat().st_size > MAX_FILE_SIZE:
        raise SizeLimitError(f"{path.name} is past the limit of {MAX_FILE_SIZE // 10**6} MB. Use pd.read_csv.")
    return path


def _list_codes(codes: MissingCodes) -> list[str | float]:
    """Return each code both as text and, if it is a number, as a float."""
    result: list[str | float] = []
    for code in codes if isinstance(codes, Collection) and not isinstance(codes, str) else [codes]:
        if isinstance(code, bool) or not isinstance(code, str | Real):
            raise ValueError(f"na must hold numbers or text, or be False; got {code!r}.")
        text = str(code).strip()
        is_number = isinstance(code, Real) or re.fullmatch(r"[-+]?\d+([.,]\d{1,2})?", text)
        result += [text, float(text.replace(",", "."))] if is_number else [text]
    return result


def _clean_names(header: Iterable[str]) -> list[str]:
    names = [" ".join(unicodedata.normalize("NFC", name).split()) or f"Unnamed: {j}" for j, name in enumerate(header)]
    if len(duplicates := pd.Index(names)[pd.Index(names).duplicated()]):
        raise FileFormatError(f"Several columns are named {duplicates[0]!r}. Rename one in the file, or pass header=.")
    return names


def _convert_columns(
    raw: RawTable, cells: pd.DataFrame, names: list[str], codes: list[list[str | float]], decimal: str | None
) -> pd.DataFrame:
    """Convert the columns that were parsed as text, and apply the numeric missing-value codes to all."""
    is_text = [cells[j].dtype == object for j in range(len(names))]
    columns = [
        CellColumn(name, cells[j].to_numpy(), codes[j]) if is_text[j] else raw.sample.get_column(j)
        for j, name in enumerate(names)
    ]
    evidence = [column for column in columns if len(column.marks) == 1]
    numeric = [columns[j] for j in raw.sample.numeric_columns if j < len(names) and is_text[j]]
    validate_no_label_rows(raw, cells, [column for column in numeric if column.text and not column.is_numeric])
    result = {}
    for j, (name, column) in enumerate(zip(names, columns, strict=True)):
        if not is_text[j]:
            values: Array | pd.api.extensions.ExtensionArray = cells[j].to_numpy()
        elif errors := SPREADSHEET_ERROR.findall(column.text):
            line = cells.index[column.codes == column.values.index(errors[0])][0]
            raise FileFormatError(f"Line {line} has an error in {name!r}. Correct it, or pass na={errors}.")
        elif not (raw.names[j] or column.values):
            continue
        else:
            values = column.convert(decimal or infer_decimal(column, evidence, raw.separator))
        if isinstance(values, np.ndarray) and values.dtype.kind in "fi":
            if (is_missing := np.isin(values, [code for code in codes[j] if isinstance(code, float)])).any():
                values = np.where(is_missing, np.nan, values)
            if values.dtype.kind == "f" and ((np.abs(values) < 2**53) & (values == values.round())).all():
                values = values.astype(np.int64)
        result[name] = values
    return pd.DataFrame(result, index=cells.index, copy=False)

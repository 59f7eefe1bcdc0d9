"""Conversion of a column of cells to numbers, Booleans, dates or text."""

import datetime
import re
import unicodedata
from collections.abc import Collection, Sequence

import numpy as np
lazy import pandas as pd

from coursekit.arrays import Array
from coursekit.errors import FileFormatError

MISSING_CODES = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null")
BOOLEANS = {"true": True, "false": False, "vrai": True, "faux": False}
SPACES = " \u00a0\u202f\u2009'’"
THOUSANDS = {".": f",{SPACES}", ",": f".{SPACES}"}  # by decimal mark
SPREADSHEET_ERROR = re.compile(r"^#[A-Z/0_]+[!?]$", re.MULTILINE)
CODE = re.compile(r"^(?:0\d+|\d{17,})$", re.MULTILINE)  # postcodes and long identifiers would lose digits as numbers


def are_numbers(text: str, marks: str = ".,") -> bool:
    """Return whether each line of `text` is a number with one of these decimal marks. One match checks them all."""
    integers = {mark: rf"(?:[1-9]\d{{0,2}}(?:[{THOUSANDS[mark]}]\d{{3}})+|\d+)" for mark in marks}
    mantissa = "|".join(rf"{integer}(?:[{mark}]\d*)?|[{mark}]\d+" for mark, integer in integers.items())
    return bool(re.fullmatch(rf"(?:[-+]?(?:(?:{mantissa})(?:[eE][-+]?\d+)?|[Ii]nf)\n)++", text, re.ASCII))


def _clean_cell(cell: object) -> object:
    return unicodedata.normalize("NFC", cell.strip()) if isinstance(cell, str) else cell


class CellColumn:
    """A column as its distinct `values`. `codes` has each row's index in them, or −1 if the cell is missing.

    `text` holds the string values in plain notation, and `marks` the decimal marks under which they are all numbers.
    """

    def __init__(self, name: str, cells: Array | Sequence[object], missing_codes: Collection[object]) -> None:
        codes, distinct = pd.factorize(np.asarray(cells, dtype=object))
        values = [_clean_cell(value) for value in distinct]
        is_present = np.array([value != "" and value not in missing_codes for value in values], dtype=bool)
        self.name, self.codes = name, np.append(np.where(is_present, is_present.cumsum() - 1, -1), -1)[codes]
        self.values = [value for value, keep in zip(values, is_present, strict=True) if keep]
        strings = [value for value in self.values if isinstance(value, str)]
        self.text, self.divisor = _strip_notation("".join(f"{value}\n" for value in strings), len(strings))
        self.is_numeric = self.text.count("\n") == len(strings) and are_numbers(self.text)
        self.is_numeric &= not CODE.search(self.text)
        self.marks = {mark for mark in ".," if self.is_numeric and are_numbers(self.text, mark)}

    def convert(self, decimal: str | None) -> Array | pd.api.extensions.ExtensionArray:
        """Return the typed column. `decimal` is needed if its numbers can be read with either mark."""
        values = self.values
        if values and all(str(value).casefold() in BOOLEANS for value in values):
            booleans = pd.array([BOOLEANS[str(value).casefold()] for value in values], dtype="boolean")
            return booleans.take(self.codes, allow_fill=True).astype(bool if (self.codes >= 0).all() else "boolean")
        if all(isinstance(value, str | int | float) for value in values) and (self.is_numeric or not self.text):
            parsed = iter(self._parse_numbers(decimal))
            numbers = [next(parsed) if isinstance(value, str) else value for value in values]
            return np.array([*numbers, np.nan])[self.codes]
        if all(isinstance(value, datetime.date) for value in values):
            return pd.to_datetime(pd.Index(values)).as_unit("us").array.take(self.codes, allow_fill=True)
        texts = [f"{value:.15g}" if isinstance(value, float) else str(value) for value in values]
        return pd.array(texts, dtype="str").take(self.codes, allow_fill=True)

    def _parse_numbers(self, decimal: str | None) -> list[float]:
        if self.text and not self.marks:
            raise FileFormatError(f"The column {self.name!r} mixes decimal marks. Write them all one way in the file.")
        if len(self.marks) == 2 and decimal is None and (example := re.search(".*[.,].*", self.text)):
            advice = 'Its mark may separate thousands. Name the decimal mark: decimal="," or decimal=".".'
            raise FileFormatError(f"In the column {self.name!r}, {example[0]} is ambiguous. {advice}")
        mark = decimal if decimal in self.marks else min(self.marks, default=".")
        plain = self.text.translate(str.maketrans(mark, ".", THOUSANDS[mark]))
        return [float(number) / self.divisor for number in plain.split()]


def _strip_notation(text: str, cell_count: int) -> tuple[str, int]:
    """Remove one currency or % sign, and write accounting negatives with a minus. Also return the divisor of a %."""
    text, units = text.replace("−", "-").replace("–", "-"), [unit for unit in "€$£%" if unit in text]
    if len(units) == 1 and (units != ["%"] or text.count("%") == cell_count):
        text = re.sub(rf"(?m)^(?:[{units[0]}] *-|- *[{units[0]}])$", "0", text)  # the accounting format of zero
        text = re.sub(rf"[{SPACES}]*[{units[0]}][{SPACES}]*", "", text)
    # If every cell is in parentheses and none has a unit, they may be labels or standard errors.
    if ")\n" in text and (units or text.count(")\n") < cell_count):
        text = re.sub(r"(?m)^\( *(.+?) *\)$", r"-\1", text)
    return re.sub(r"(?m)^(\d.*)-$", r"-\1", text) if "-\n" in text else text, 100 if units == ["%"] else 1


def infer_decimal(column: CellColumn, evidence: Sequence[CellColumn], separator: str | None) -> str | None:
    """Return the decimal mark for a column such as 1.234, from the columns that allow only one mark, or None.

    A lone 1.5 may be a version number, so other columns count only if something else agrees with them.
    """
    convention = {",": ".", " ": ".", ";": ","}.get(separator or "")
    marks = {*other.marks for other in evidence}
    if "," not in column.text and convention == "." and ("," not in marks or (len(marks) == 2 and separator == ",")):
        return "."
    if len(marks) != 1:
        return None
    (mark,) = marks
    has_same_precision = any(re.search(rf"[{mark}]\d{{3}}", other.text) for other in evidence)
    looks_like_thousands = not re.search(r"[.,]\d\d[1-9]", column.text) or re.search(r"(?m)^\d\d+$", column.text)
    return mark if mark == convention or has_same_precision or not (separator == ";" or looks_like_thousands) else None

"""The cells of a delimited text file, parsed once with pandas' typed parser."""

import io
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
lazy import charset_normalizer
lazy import pandas as pd

from coursekit.errors import FileFormatError, SizeLimitError
from coursekit.io.dialect import UNIT_SEPARATOR, delimit_whitespace, detect_separator, split_rows
from coursekit.io.layout import SAMPLE_ROW_COUNT, RawTable, ReadOptions, Sample

MAX_CELL_COUNT = 50_000_000
SAMPLE_LENGTH = 2_000_000
# Almost any bytes decode in the last two, so each encoding must beat the earlier ones by a margin.
ENCODING_PENALTIES = {"utf_8": -2, "utf_16": -1, "cp1252": 0, "mac_roman": 0.03}


def _decode_text(content: bytes, encoding: str | None) -> str:
    if encoding is None:
        matches = charset_normalizer.from_bytes(content, cp_isolation=list(ENCODING_PENALTIES), threshold=1.0)
        text = str(min(matches, key=lambda match: match.chaos + ENCODING_PENALTIES[match.encoding], default="\0"))
    else:
        try:
            text = content.decode(encoding)
        except (UnicodeError, LookupError, TypeError) as error:
            raise FileFormatError(f"The file cannot be read with encoding={encoding!r}: {error}.") from None
    if "\0" in text:
        raise FileFormatError("This is not text in a usual encoding. Pass encoding=, or save the file as CSV or xlsx.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\n")


def read_text(path: Path, separator: str | None, encoding: str | None, options: ReadOptions) -> RawTable:
    original = _decode_text(path.read_bytes(), encoding)
    if declaration := re.match(r'"?sep=(.)"?[^\w\n]*\n', original, re.IGNORECASE):
        separator, original = separator or declaration[1], original[declaration.end() :]
    separator = separator or detect_separator(original[:SAMPLE_LENGTH], options)
    if (count := original.count(separator.strip(" ") or "\n") + original.count("\n")) > MAX_CELL_COUNT:
        raise SizeLimitError(f"The file has {count:,} cells, past the limit of {MAX_CELL_COUNT:,}. Use pd.read_csv.")
    delimiter = UNIT_SEPARATOR if separator == " " else separator
    text = delimit_whitespace(original, options) if separator == " " else original
    sample = Sample(split_rows(text[:SAMPLE_LENGTH], delimiter, (options.header or 0) + SAMPLE_ROW_COUNT), options)
    start, names = sample.find_header()
    skipped = dict(enumerate(sample.rows[: start - (options.header is not False)], start=1))
    skipped |= {number: [line] for number, line in _find_comments(text, delimiter, sample) if number > start}
    rows = split_rows(original, delimiter, max(options.skip)) if options.skip else []
    skipped |= {number: rows[number - 1] for number in options.skip if number <= len(rows)}
    if len(sample.numeric_columns) == sample.width and not names[0].startswith("# of "):
        names[0] = re.sub(r"^#+ *(?=\S)", "", names[0])  # np.savetxt writes its header as a comment
    # R's write.table has no name above its row names, which it quotes.
    has_row_names = sample.width == len(names) + 1 and any(row[-1] for row in sample.body)
    has_row_names &= separator in " \t" or text.rpartition("\n")[2].startswith('"')
    cells = _parse_cells(text, delimiter, sample, {*range(1, start + 1), *skipped})
    return RawTable([""] * has_row_names + names, cells, sample, skipped, separator, has_row_names)


def _find_comments(text: str, delimiter: str, sample: Sample) -> Iterator[tuple[int, str]]:
    """Yield the comments with their line numbers, and raise if a quotation mark merges two rows of data."""
    number, position = 1, 0
    quoted = rf'(?<![^\n{re.escape(delimiter)} ])"[^"]*+(?:""[^"]*+)*+"'
    comment = r"(?<![^\n])#(?![A-Z/0]+(?:[!?]|/A)).*"  # but not a spreadsheet's error value
    for match in re.finditer(f"{quoted}|{comment}", text) if '"' in text or "#" in text else ():
        number, position = number + text.count("\n", position, match.start()), match.end()
        if match[0][0] == "#":
            if match[0][1:2] == " " or 0 in sample.numeric_columns or not sample.is_data_row(match[0].split(delimiter)):
                yield number, match[0]
        elif "\n" in match[0] and sample.width > 1:
            start, end = text.rfind("\n", 0, match.start()) + 1, text.find("\n", position)
            lines = text[start : end if end > 0 else None].split("\n")
            if sum(sample.is_data_row(line.split(delimiter)) for line in lines) > 1:
                raise FileFormatError(f"Line {number} has a quotation mark that merges rows. Remove or replace it.")


def _parse_cells(text: str, delimiter: str, sample: Sample, excluded: set[int]) -> pd.DataFrame:
    """Parse as numbers the columns whose sample allows only one reading, and the others as text."""
    # Notes at the end may hold the delimiter. One more column detects the rows that are too long.
    width = 1 + max(*map(len, sample.rows), *(line.count(delimiter) + 1 for line in text[-2000:].split("\n")[1:]), 1)
    codes = [code for code in sample.options.missing_codes if isinstance(code, str)]
    columns = [sample.get_column(j) for j in range(width)]
    decimal = "," if delimiter != "," and any(column.marks == {","} for column in columns) else "."
    floats = [j for j, column in enumerate(columns) if column.marks == {decimal}]
    integers = [j for j, column in enumerate(columns) if re.fullmatch(r"[-\d\n]+", column.text)]
    if integers and re.search(rf'[\n" {re.escape(delimiter)}](?:0\d|\d{{17}})', text):
        integers = []  # a code such as 007 would lose its digits

    def parse(typed: list[int]) -> pd.DataFrame:
        # The first column keeps its missing-value codes, so that a row of NA is not taken for an empty line.
        na_values: dict[Any, list[str]] = {j: ["", *codes] if j else [""] for j in range(width)}
        dtypes, skiprows = dict.fromkeys(set(range(width)) - set(typed), object), [number - 1 for number in excluded]
        return pd.read_csv(
            io.BytesIO(text.encode()), sep=delimiter, decimal=decimal, names=range(width), skiprows=skiprows,
            dtype=dtypes, na_values=na_values, keep_default_na=False, skipinitialspace=True, skip_blank_lines=False,
        )  # fmt: skip

    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):  # such a column is parsed again
            cells = parse(typed := floats + integers)
            trusted = [j for j in typed if cells[j].dtype == np.int64 or (cells[j].dtype == np.float64 and j in floats)]
            cells = cells if trusted == typed else parse(trusted)
    except pd.errors.ParserError as error:
        reason = str(error).rpartition("error: ")[2].strip()
        raise FileFormatError(f"The rows do not line up ({reason}). Is there a stray quotation mark?") from None
    return cells.set_axis(pd.RangeIndex(1, len(cells) + len(excluded) + 1).difference(list(excluded))[: len(cells)])

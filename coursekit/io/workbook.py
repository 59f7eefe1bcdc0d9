"""The cells of a sheet of an Excel or OpenDocument workbook."""

import re
import zipfile
from contextlib import nullcontext
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

import numpy as np
lazy import pandas as pd
lazy import python_calamine as calamine

from coursekit._formatting import format_names, suggest_name
from coursekit.arrays import Array
from coursekit.errors import FileFormatError, SizeLimitError
from coursekit.io.layout import SAMPLE_ROW_COUNT, RawTable, ReadOptions, Sample

MAX_UNPACKED_SIZE = 1_000_000_000
MAX_EMPTY_CELL_COUNT = 5_000_000  # calamine allocates every cell of the used range
CELL_WITH_VALUE = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)><(?!/)')


def read_workbook(path: Path, sheet: str | int | None, options: ReadOptions) -> RawTable:
    try:
        with zipfile.ZipFile(path) if zipfile.is_zipfile(path) else nullcontext() as archive:
            if archive and sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_SIZE:
                raise SizeLimitError(f"The workbook unpacks past the limit of {MAX_UNPACKED_SIZE // 10**6:,} MB.")
            with calamine.CalamineWorkbook.from_path(path) as workbook:
                grids = {name: _read_grid(workbook, archive, name) for name in _list_sheets(workbook, sheet)}
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise FileFormatError(f"This is not a readable workbook ({error}). If it is text, rename it to .csv.") from None
    # A sheet of notes has one column, or one row.
    names = [name for name, grid in grids.items() if min((grid != "").any(axis=axis).sum() for axis in (0, 1)) > 1]
    names = names or [name for name, grid in grids.items() if grid.size]
    if len(names) > 1:
        raise FileFormatError(f"Several sheets hold a table: {format_names(names)}. Choose one: sheet={names[0]!r}.")
    grid = grids[names[0]] if names else np.empty((0, 0))
    sample = Sample([_format_cells(row) for row in grid[: (options.header or 0) + SAMPLE_ROW_COUNT]], options)
    start, header = sample.find_header()
    excluded = {*range(1, start + (options.header is False)), *options.skip} & {*range(len(grid) + 1)}
    cells = pd.DataFrame(np.where(grid == "", np.nan, grid), index=range(1, len(grid) + 1), dtype=object).iloc[start:]
    skipped = {number: _format_cells(grid[number - 1]) for number in excluded}
    return RawTable(header, cells.drop(index=list(excluded), errors="ignore"), sample, skipped)


def _format_cells(row: Array) -> list[str]:
    return [f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip() for cell in row]


def _list_sheets(workbook: calamine.CalamineWorkbook, sheet: str | int | None) -> list[str]:
    """Return the requested sheet or, by default, the visible worksheets."""
    if sheet is None:
        visible = calamine.SheetVisibleEnum.Visible, calamine.SheetTypeEnum.WorkSheet
        return [metadata.name for metadata in workbook.sheets_metadata if (metadata.visible, metadata.typ) == visible]
    if isinstance(sheet, bool) or sheet not in (*(names := workbook.sheet_names), *range(len(names))):
        raise ValueError(f"The workbook has no sheet {sheet!r}. {suggest_name(sheet, workbook.sheet_names)}")
    return [sheet if isinstance(sheet, str) else names[sheet]]


def _read_grid(workbook: calamine.CalamineWorkbook, archive: zipfile.ZipFile | None, name: str) -> Array:
    """Return a sheet's cells from A1, with error values as text and merged cells filled in."""
    if archive and "xl/workbook.xml" in archive.namelist():
        _validate_used_range(archive, name)
    has_merges = not str(workbook.path).lower().endswith(".ods")  # calamine does not report them for this format
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=has_merges)
    grid = np.array(sheet.to_python(skip_empty_area=False, preserve_errors=True), dtype=object, ndmin=2)
    for row in (row for row in grid if calamine.CellError in map(type, row)):
        row[:] = [cell.value if isinstance(cell, calamine.CellError) else cell for cell in row]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if has_merges else ():
        is_title = right > left and np.count_nonzero(grid[top : top + 1] != "") == 1
        if top < grid.shape[0] and left < grid.shape[1] and not is_title:
            grid[top : bottom + 1, left : right + 1] = grid[top, left]
    return grid


def _validate_used_range(archive: zipfile.ZipFile, name: str) -> None:
    """Raise if an isolated cell makes an xlsx sheet mostly empty. Its declared dimension also counts formatting."""
    sheets = ElementTree.XML(archive.read("xl/workbook.xml"))
    links = ElementTree.XML(archive.read("xl/_rels/workbook.xml.rels"))
    attributes = next(sheet.items() for sheet in sheets.iterfind(".//{*}sheet") if sheet.get("name") == name)
    link_id = next(value for key, value in attributes if key.endswith("}id"))
    target = PurePosixPath("/xl", next(link.attrib["Target"] for link in links if link.get("Id") == link_id))
    count, rightmost, lowest = 0, (b"A", b"1"), (b"A", b"1")
    with archive.open(str(target).lstrip("/")) as member:
        for cells in filter(None, map(CELL_WITH_VALUE.findall, iter(lambda: member.read(2**22), b""))):
            count, lowest = count + len(cells), cells[-1]
            rightmost = max(rightmost, *dict(cells).items(), key=lambda cell: (len(cell[0]), cell[0]))
    column_count = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(rightmost[0])))
    if int(lowest[1]) * column_count > 3 * count + MAX_EMPTY_CELL_COUNT:
        corners = " and ".join(dict.fromkeys(b"".join(cell).decode() for cell in (rightmost, lowest)))
        raise SizeLimitError(f"Sheet {name!r} reaches cell {corners}, past the limit. Delete it, or pass sheet=.")

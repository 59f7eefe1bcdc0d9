import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import Font

import coursekit as ck
from tests.io.test_reader import CLEAN


@pytest.fixture
def workbook():
    workbook = openpyxl.Workbook()
    for row in [["group", "y"], ["a", 1.5], ["a", 2.0], ["b", 7.5], ["b", 4.0]]:
        workbook.active.append(row)
    return workbook


@pytest.fixture
def read(workbook, tmp_path):
    def save_and_read(**options):
        workbook.save(tmp_path / "data.xlsx")
        return ck.read_table(tmp_path / "data.xlsx", **options)

    return save_and_read


def test_workbook_with_a_title_and_several_sheets(tmp_path):
    path = tmp_path / "ventes.xlsx"
    dated = CLEAN.assign(Jour=pd.date_range("2026-01-01", periods=5), Promo=[True, False, True, True, False])
    dated.to_excel(path, index=False, startrow=3, startcol=1, sheet_name="Ventes")
    workbook = openpyxl.load_workbook(path)
    workbook.active["A1"], workbook.active["B5"] = "Ventes de 2026", "1 234,5"
    workbook.active.merge_cells("A1:G1")
    workbook.create_sheet("Vide")
    workbook.create_sheet("Notes")["A1"] = "à lire"
    workbook.save(path)
    pd.testing.assert_frame_equal(ck.read_table(path), dated)
    workbook.copy_worksheet(workbook.active)
    workbook.save(path)
    with pytest.raises(ValueError, match="sheet='Ventes'"):
        ck.read_table(path)
    pd.testing.assert_frame_equal(ck.read_table(path, sheet="Ventes", header=3), dated)
    path.write_text("a;b\n1;2\n", encoding="utf-8")
    with pytest.raises(ValueError, match="not a readable workbook"):
        ck.read_table(path)


def test_merged_cells_repeat_their_value(workbook, read):
    workbook.active.merge_cells("A2:A3")
    workbook.active.merge_cells("A4:A5")
    assert read()["group"].tolist() == ["a", "a", "b", "b"]


def test_error_cell_is_reported_and_the_advice_works(workbook, read):
    workbook.active["B3"], workbook.active["B4"] = "#DIV/0!", "#N/A"
    with pytest.raises(ck.errors.FileFormatError, match=r"Line 3.*na=\['#DIV/0!'\]"):
        read()
    assert read(na=["#DIV/0!"])["y"].isna().tolist() == [False, True, True, False]


def test_hidden_sheet_is_read_only_by_name(workbook, read):
    hidden = workbook.copy_worksheet(workbook.active)
    hidden.title, hidden.sheet_state, hidden["B2"] = "Old", "hidden", 99
    assert read()["y"][0] == 1.5 and read(sheet="Old")["y"][0] == 99


def test_far_formatted_cell_and_nearby_note_are_ignored(workbook, read):
    workbook.active["XFD1048576"].font = Font(bold=True)
    workbook.active["H300"] = "checked"
    table = read()
    assert table.shape == (4, 2) and table.attrs["skipped_lines"] == {300: "checked"}


@pytest.mark.parametrize("cell", ["XFD1048576", "AO1000000"])
def test_far_value_is_rejected_before_its_sheet_is_loaded(workbook, read, cell):
    other = workbook.create_sheet("Other")
    other["A1"] = other[cell] = "x"
    with pytest.raises(ck.errors.SizeLimitError, match=f"{cell}, past the limit"):
        read()
    assert len(read(sheet="Sheet")) == 4


def test_total_row_and_missing_value_code(workbook, read):
    workbook.active.append(["Summe", 15.0])
    with pytest.raises(ck.errors.FileFormatError, match="footer=1"):
        read()
    assert read(footer=1, na=["7.5"])["y"].isna().sum() == 1

"""Files as statistical software and people write them. Each gives the right table, or an error whose advice works."""

import ast
import io
import re

import numpy as np
import pandas as pd
import pytest

import coursekit as ck

TABLE = {"dose": [1, 2, 4], "gain": [12.5, 14.25, 17.0]}
SITES = "site,x,y\nA,1,3\nB,2,7\nC,3,8\nD,6,14\n"


def save_with_numpy(**options):
    np.savetxt(file := io.StringIO(), pd.DataFrame(TABLE), **options)
    return file.getvalue()


def assert_table_equal(actual, expected):
    pd.testing.assert_frame_equal(actual, pd.DataFrame(expected))


def follow_advice(read, text, argument):
    """Read the file again with the value that its error suggests for `argument`."""
    with pytest.raises(ck.errors.FileFormatError) as raised:
        read(text)
    value = re.search(rf"\b{argument}=(\[.*?\]|\w+|\".\")", str(raised.value))[1]
    return read(text, **{argument: ast.literal_eval(value)})


@pytest.mark.parametrize(
    "text",
    [
        '"dose" "gain"\n"1" 1 12.5\n"2" 2 14.25\n"3" 4 17\n',
        '"dose"\t"gain"\n"1"\t1\t12.5\n"2"\t2\t14.25\n"3"\t4\t17\n',
        '"dose";"gain"\n"1";1;12,5\n"2";2;14,25\n"3";4;17\n',
        "  dose  gain\n1    1 12.50\n2    2 14.25\n3    4 17.00\n",
        save_with_numpy(header="dose gain"),
        save_with_numpy(header="Made on a bench\ndose,gain", delimiter=",", footer="the end"),
        save_with_numpy(header="dose gain", comments="", fmt="%8.2f"),
        "Results of the second experiment\n\ndose   gain\n1      12.5\n2      14.25\n4      17\n",
        "Table 3 of 2026\ndose gain\n---- ----\n1 12.5\n2 14.25\n4 17\n\nSource: a survey of 2026\n",
        "dose\tgain\n1   12.5\n2   14.25\n4   17\n",
        "dose\tgain\n1\t12.5\n2   14.25\n4\t\t17\n",
        "dose gain\n1 12,5\n2 14,25\n4 17\n",
        "```\ndose,gain\n1,12.5\n2,14.25\n4,17\n```\n",
        "dose,gain\n1,12.5\n2,14.25\n4,17\n-----\n",
        "dose, gain\n1, 12.5\n2, 14.25\n4, 17\n",
        "# measured on a bench, in May\n#\ndose,gain\n1,12.5\n2,14.25\n4,17\n",
        "dose,gain\n1,12.5\n# recalibrated, twice, here\n2,14.25\n#3,15\n4,17\n# end\n",
        "dose gain\n1 12.5\n# recalibrated here\n2 14.25\n4 17\n",
        "dose,gain\n1,12.5\n2,14.25\n4,17\nSource: a survey, a census, and a guess\n",
        "dose;gain\n1;12,5\n2;14,25\n4;17\n\nProvisional;\n",
        "Operator;Ann\nBatch;7\n\ndose;gain\n1;12,5\n2;14,25\n4;17\n",
        "n;3\n\ndose;gain\n1;12,5\n2;14,25\n4;17\n",
    ],
)
def test_layout_gives_the_clean_table(read, text):
    assert_table_equal(read(text), TABLE)


@pytest.mark.parametrize(
    ("text", "argument"),
    [
        ("dose;gain\nmg;g\n1;12,5\n2;14,25\n4;17\n", "skip"),
        ("dose;gain\n;(g)\n1;12,5\n2;14,25\n4;17\n", "skip"),
        ("dose gain\nmg g\n1 12.5\n2 14.25\n4 17\n", "skip"),
        ("dose;gain\n1;12,5\nsecond;series\n2;14,25\n4;17\n", "skip"),
        ("dose;gain\n1;12,5\n2;14,25\n4;17\nGesamt;43,75\n", "footer"),
    ],
)
def test_suggested_argument_gives_the_clean_table(read, text, argument):
    assert_table_equal(follow_advice(read, text, argument), TABLE)


@pytest.mark.parametrize(
    "text", [save_with_numpy(), save_with_numpy(delimiter=","), "# no names here at all\n1;12,5\n2;14,25\n4;17\n"]
)
def test_file_without_a_header_is_read_with_header_false(read, text):
    assert_table_equal(follow_advice(read, text, "header"), {"V1": TABLE["dose"], "V2": TABLE["gain"]})


@pytest.mark.parametrize("first", ["a,?,3", "a,n.c.,3", "a,NA,NA", "a,,3"])
def test_incomplete_first_row_is_not_taken_for_the_header(read, first):
    assert len(follow_advice(read, f"{first}\nb,2,5\nc,4,4\nd,1,8\ne,7,2\n", "header")) == 5


def test_row_names_become_the_index(read):
    table = read('"x" "soil"\n"p q" 1.5 "clay"\n"r" NA "sand"\n"s" 3 "clay"\n')
    assert list(table.index) == ["p q", "r", "s"] and table.x.isna().tolist() == [False, True, False]


def test_aligned_columns_keep_empty_cells_and_spaces(read):
    rows = [("New York", 1.5, 101), ("Paris", "", 102), ("Rome", 3.5, ""), ("Oslo", 4.5, 104), ("Bern", 0.5, 99)]
    table = read("".join(f"{a:<10}{b:>9}{c:>6}\n" for a, b, c in [("town", "dose mg", "gain"), *rows]))
    assert_table_equal(
        table, pd.DataFrame(rows, columns=["town", "dose mg", "gain"]).replace("", np.nan).infer_objects()
    )


def test_short_row_in_unaligned_columns_is_an_error(read):
    assert len(follow_advice(read, "a b c\n1 2 3\n4 5\n6 7 8\n9 1 4\n", "skip")) == 3


@pytest.mark.parametrize("codes", [[-99], -99, ["-99"], [-99.0], {"y": [-99]}, {"y": -99}, np.array([-99])])
@pytest.mark.parametrize("text", ["x,y\n1,2.5\n2,-99\n3,-99.0\n4,-99.00\n", "x;y\n1;2,5\n2;-99\n3;-99,0\n4;-9,9e1\n"])
def test_missing_value_code_matches_by_value(read, text, codes):
    assert_table_equal(read(text, na=codes), {"x": [1, 2, 3, 4], "y": [2.5, np.nan, np.nan, np.nan]})


def test_missing_value_codes_by_column_leave_the_other_columns(read):
    assert_table_equal(read("x,y\n0,0\n1,?\n2,5\n", na={"y": [0, "?"]}), {"x": [0, 1, 2], "y": [np.nan, np.nan, 5]})
    with pytest.raises(ValueError, match="Did you mean 'y'"):
        read("x,y\n1,2\n", na={"Y": [0]})


@pytest.mark.parametrize(
    "footer",
    [
        "Total,12,32\nSource: a survey,,\n", "Total,12,32\nAverage,3,8\n", "Overall,12,32\n", "合計,12,32\n",
        ",12,32\n", "Mittel,3,8\n", "Mittel,3,8\nSumme,12,32\n", "\nИтого,,32\n",
        "Summe,12,32\nMax,6,14\n\nQuelle: Amt für Statistik\n",
    ],
)  # fmt: skip
def test_summary_rows_are_detected_in_any_language(read, footer):
    assert follow_advice(read, SITES + footer, "footer").y.tolist() == [3, 7, 8, 14]
    assert len(read(SITES + footer, footer=0)) > 4


def test_summary_row_that_footer_leaves_is_still_detected(read):
    with pytest.raises(ck.errors.FileFormatError, match="footer=2"):
        read(SITES + "Total,12,32\nAverage,3,8\n", footer=1)


@pytest.mark.parametrize(
    "text",
    [SITES.replace("y\n", "y\nWorld,12,32\n"), "site,x,y\nA,1,3\nB,2,7\nTotal N,3,10\nC,3,8\nD,6,14\nTotal S,9,22\n"],
)
def test_leading_totals_and_subtotals_are_detected(read, text):
    assert follow_advice(read, text, "skip").y.tolist() == [3, 7, 8, 14]


def test_random_tables_are_seldom_taken_for_summaries(read):
    rng, rejected_count = np.random.default_rng(0), 0
    for _ in range(200):
        n, p = rng.integers(4, 40), rng.integers(1, 5)
        values = rng.gamma(2, 10.0 ** rng.integers(0, 3), (n, p)).round(rng.integers(0, 3))
        try:
            read(pd.DataFrame(values, index=[f"s{i}" for i in range(n)]).add_prefix("x").to_csv())
        except ck.errors.FileFormatError:
            rejected_count += 1
    assert rejected_count <= 2


@pytest.mark.parametrize(
    ("text", "row_count"),
    [
        ("group,y\nctl,1\nctl,2\n\ntrt,\ntrt,\n", 4),
        ("group,y\nctl,1\ntrt,2\n\ntrt,\n", 3),
        ("name,x,y\nAnn,1,2\nBob,3,5\nZoe Ann,,\n", 3),
        ("x,y\n1,2\nNA,NA\n3,5\n", 3),
        ("colour,x\n#FF0000,1\n#00FF00,2\n#0000FF,4\n", 3),
        ("x,y\n1,2\n#N/A,3\n4,5\n", 3),
        ("x,y\n1,inf\n2,3.5\n4,1.5\n7,2.5\n3,9.5\n", 5),
        ("#,x\n1,2.5\n2,3.5\n", 2),
        ('id,address,y\n1,"1 High St, York\nUK, Europe",2\n2,"a\n# b",5\n', 2),
    ],
)
def test_data_rows_are_kept(read, text, row_count):
    assert len(read(text)) == row_count


def test_every_line_is_the_header_a_row_or_reported_as_skipped(read):
    table = read("My title\n# a comment\nx,y\n1,2\n\n# another\nx,y\n3,7\n9,9\n\nSource: a survey\n", skip=[9])
    assert len(table) == 2 and list(table.attrs["skipped_lines"]) == [1, 2, 6, 7, 9, 11]
    assert table.attrs["skipped_lines"][11] == "Source: a survey"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('town,x,y\nParis,1,2\n",2,3\n",3,5\nLyon,4,4\n",5,7\n",6,6\nNice,7,9\n', "Line 3.*quotation mark"),
        ('x;size;y\n1;"big;2\n2;small;3\n3;12";5\n4;big;1\n', "Line 2.*quotation mark"),
        ("x,y\n%,-\n1,2\n2,7\n5,4\n", r"Line 2.*skip=\[2\]"),
        ("x,y\n1,2\n2,#DIV/0!\n3,4\n", r"Line 3.*na=\['#DIV/0!'\]"),
        ("v;pop\n1.5;1.200\n2.1;2.300\n3.5;45.000\n", "'pop', 1.200 is ambiguous"),
        ("v\tpop\n1.5\t1.200\n2.1\t2.300\n3.5\t45.000\n", "'pop', 1.200 is ambiguous"),
        ("x;pop\n" + "1;950\n" * 300 + "2;1.200\n", "'pop', 1.200 is ambiguous"),
    ],
)
def test_ambiguous_content_is_an_error(read, text, cause):
    with pytest.raises(ck.errors.FileFormatError, match=cause):
        read(text)


def test_decimal_argument_leaves_a_column_with_the_other_mark(read):
    assert_table_equal(read("v;pop\n1.5;1.200\n2.1;45.000\n", decimal=","), {"v": [1.5, 2.1], "pop": [1200, 45000]})


@pytest.mark.parametrize(
    "cells",
    [
        ["1,200.50", "(300.25)", "0"],
        ["$1,200.50", "($300.25)", "$ -"],
        ["$ 1,200.50", "$ (300.25)", "0"],
        ["1 200,50 €", "(300,25 €)", "- €"],
        ["1.200,50", "300,25-", "0"],
        ["1200.5", "–300.25", "0"],
    ],
)
def test_accounting_amounts_are_numbers(read, cells):
    table = read("id\tamount\n" + "".join(f"{name}\t{cell}\n" for name, cell in zip("abc", cells, strict=True)))
    assert table["amount"].tolist() == [1200.5, -300.25, 0]


def test_leading_zero_after_the_sample_keeps_the_column_as_text(read):
    assert read("zip,y\n" + "75001,1.5\n" * 300 + "01000,2.5\n")["zip"].iloc[-1] == "01000"


@pytest.mark.parametrize("file_encoding", ["cp1252", "mac_roman"])
def test_legacy_encoding_is_detected(read, file_encoding):
    assert list(read("Année;Fécondité;Région\n1;2,5;3\n2;3,5;4\n3;4,5;6\n", file_encoding)) == [
        "Année",
        "Fécondité",
        "Région",
    ]


@pytest.mark.parametrize(
    "options", [{"header": True}, {"footer": -1}, {"skip": [0]}, {"na": True}, {"na": [None]}, {"decimal": ";"}]
)
def test_invalid_option_is_rejected(read, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        read(SITES, **options)


@pytest.mark.parametrize("seed", range(60))
def test_tabs_and_spaces_in_any_mixture_separate_the_same_cells(read, seed):
    rng = np.random.default_rng(seed)
    expected = {"gain": [12.5, 14.5, 17.5], "dose": [1, 2, 3], "age": [30, 41, 35], "name": ["p q", "r s", "t u"]}
    rows = [[*map(str, row[:3]), f'"{row[3]}"'] for row in zip(*expected.values(), strict=True)]
    gaps = rng.choice(["\t", "   "], (4, 3))
    gaps[2:] = gaps[1] if seed % 2 else gaps[2:]  # every row alike, or each its own
    lines = [row[0] + "".join(gap + np.array(row[1:])) for gap, row in zip(gaps, [list(expected), *rows], strict=True)]
    assert_table_equal(read("\n".join(lines) + "\n"), expected)

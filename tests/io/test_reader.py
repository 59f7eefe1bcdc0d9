import csv
import io
import unicodedata

import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from coursekit.io import reader

CLEAN = pd.DataFrame(
    {
        "Prix (€)": [1234.5, 0.125, -3.0, 25000.75, 2.5],
        "Région": ["Île-de-France", "Côte d'Azur", "Nord, Est", "Œuf; dur", "Nord, Est"],
        "Quantité": [1200, 3, 45, 1_000_000, 0],
        "Poids, kg": [1.234, np.nan, 5.678, 9.125, 3.333],
    }
)


def make_french_csv(sep=";", **options):
    return CLEAN.to_csv(sep=sep, decimal=",", index=False, lineterminator="\n", **options)


def map_lines(text, change):
    return "".join(f"{change(line)}\n" for line in text.splitlines())


VARIANTS = {
    "plain": CLEAN.to_csv(index=False),
    "semicolons": make_french_csv(),
    "tabs": make_french_csv("\t"),
    "bars": make_french_csv("|"),
    "quoted commas": make_french_csv(","),
    "all quoted": make_french_csv(quoting=csv.QUOTE_ALL),
    "CRLF": make_french_csv().replace("\n", "\r\n"),
    "CR": make_french_csv().replace("\n", "\r"),
    "no last line end": make_french_csv().rstrip(),
    "sep line": f"sep=;\n{make_french_csv()}",
    "title": f"Ventes de 2026, par région\n\n{make_french_csv()}",
    "padded title": f"Ventes;;;\nExporté le;05/01/2027;;\n;;;\n{make_french_csv()}",
    "title of two lines": f'"Ventes\nde mai";;;\n{make_french_csv()}',
    "empty rows": map_lines(make_french_csv(), lambda line: f"{line}\n;;;\n"),
    "trailing separators": map_lines(make_french_csv(), lambda line: f"{line};;"),
    "trailing separators below the names": make_french_csv().replace("\n", ";\n").replace(";\n", "\n", 1),
    "empty first column": map_lines(make_french_csv(), lambda line: f";{line}"),
    "spaces around": map_lines(make_french_csv("\t"), lambda line: " " + line.replace("\t", " \t ") + " "),
    "spaces between thousands": make_french_csv()
    .replace("1234,5", "1 234,5")
    .replace("1000000", "1\u00a0000\u00a0000"),
    "points between thousands": make_french_csv().replace("1234,5", "1.234,5").replace("1200", "1.200"),
    "NA": make_french_csv(na_rep="#N/A"),
    "note below": f"{make_french_csv()}\nSource : INSEE;;;\n",
    "names repeated": make_french_csv().replace("-3,0", make_french_csv().splitlines()[0] + "\n-3,0"),
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("file_encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_file_variant_gives_the_clean_table(read, variant, file_encoding):
    pd.testing.assert_frame_equal(read(VARIANTS[variant], file_encoding), CLEAN)


@pytest.mark.parametrize("file_encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["é", "Télé (k€)", "Âge", "m²", "°C", "Coût", "n° d’œuvre", "µ"])
def test_short_files_keep_their_accents(read, name, file_encoding):
    assert list(read(f"{name};b\n1;2\n", file_encoding)) == [name, "b"]


def test_other_encodings_and_decomposed_accents(read):
    pd.testing.assert_frame_equal(read(make_french_csv(), "mac_roman", encoding="mac_roman"), CLEAN)
    pd.testing.assert_frame_equal(read(unicodedata.normalize("NFD", make_french_csv())), CLEAN)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x\n1,5\n2,25\n", {}, {"x": [1.5, 2.25]}),
        ("Prix total\n1.5\n2\n", {}, {"Prix total": [1.5, 2]}),
        ("a b\n1.5 2\n3 4\n", {}, {"a": [1.5, 3], "b": [2, 4]}),
        ("a,b\n1.234,2\n", {}, {"a": [1.234], "b": [2]}),
        ("a;b\n1,234;2\n", {"decimal": ","}, {"a": [1.234], "b": [2]}),
        ("a;b\n1,234;2\n", {"decimal": "."}, {"a": [1234], "b": [2]}),
        ("a, €;b, kg\n1,5;2,5\n3,5;4,5\n", {}, {"a, €": [1.5, 3.5], "b, kg": [2.5, 4.5]}),
        ("a;b\n1 200,50 €;12,5 %\n−3 €;1,5E+01%\n", {}, {"a": [1200.5, -3], "b": [0.125, 0.15]}),
        ("a;b\nVRAI;01000\nFAUX;75001\n", {}, {"a": [True, False], "b": ["01000", "75001"]}),
        (
            "Pays;2019;2020\nFrance;1;2\nItalie;3;4\n",
            {"header": 0},
            {"Pays": ["France", "Italie"], "2019": [1, 3], "2020": [2, 4]},
        ),
        ("a;b\nx;y\nz;t\n", {}, {"a": ["x", "z"], "b": ["y", "t"]}),
        (",a\n0,5\n1,6\n", {}, {"Unnamed: 0": [0, 1], "a": [5, 6]}),
        ("a;b\nx;1\ny;2\nTotal;3\n", {"footer": 1}, {"a": ["x", "y"], "b": [1, 2]}),
        ("a;b\nNA;1\nEU;2\n", {"na": False}, {"a": ["NA", "EU"], "b": [1, 2]}),
        ("a;b\n1;-99\n2;?\n3;4\n", {"na": [-99, "?"]}, {"a": [1, 2, 3], "b": [np.nan, np.nan, 4]}),
    ],
)
def test_file_gives_the_expected_table(read, text, options, expected):
    pd.testing.assert_frame_equal(read(text, **options), pd.DataFrame(expected))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a;Prix\n1;1,234\n2;5,678\n", "'Prix', 1,234 is ambiguous.*decimal="),
        ("a\tb\n1\t1.234\n", "ambiguous.*decimal="),
        ('a,b\n1,"1,234"\n', "ambiguous.*decimal="),
        ("a;b\n1;1,5\n2;2.5\n", "'b' mixes decimal marks"),
        ("a;b|c\nx;y|z\n", "sep="),
        ("Poids, kg\n1,5\n2,25\n", "sep=.*one column"),
        ("1;2\n3;4\n", "header=0"),
        ("Alice;2\nBob;4\n", "header=0"),
        ("Taille;Poids\ncm;kg\n180;75\n170;60\n", "header=0.*header=1"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "more cells than the 2 names"),
        ("a;b\n" + "1;2\n" * 500 + "1;2;3;4;5\n", "Line 502 has more cells"),
        ('a;b\n1;2\n"3;4\n5;6\n', "quotation mark"),
        ("a;a\n1;2\n", "Several columns are named 'a'"),
        ("a;b\nx;1\ny;2\nTotal;3\n", "footer=1"),
        ("a;b\n", "no row of data"),
        ("", "empty"),
        ("\0\0\0\x01\x02", "not text"),
    ],
)
def test_ambiguous_or_malformed_file_raises_with_the_cause(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_word_among_numbers_is_reported_by_the_fit(read):
    text = "x;y\n" + "".join(f"{i},5;{i * i}\n" for i in range(300)).replace("17,5", "n.c.", 1)
    with pytest.raises(ValueError, match=r"'n.c.' \(row 17\).*na=\['n.c.'\]"):
        ck.ols("y ~ x", read(text))
    assert ck.ols("y ~ x", read(text, na=["n.c."]), missing="drop").n == 299


def test_oversized_or_missing_file_raises(tmp_path):
    with (tmp_path / "ventes.csv").open("wb") as file:
        file.truncate(reader.MAX_FILE_SIZE + 1)
    with pytest.raises(ValueError, match="limit of 200 MB"):
        ck.read_table(tmp_path / "ventes.csv")
    with pytest.raises(FileNotFoundError, match=r"Did you mean 'ventes\.csv'"):
        ck.read_table(tmp_path / "vente.csv")


@pytest.mark.parametrize(
    "name", ["advertising", "anscombe", "breast_cancer", "challenger", "diabetes", "gasoline", "puromycin"]
)
def test_data_sets_round_trip_through_french_csv(read, name):
    saved = io.StringIO()
    ck.load(name).to_csv(saved, sep=";", decimal=",", index=False)
    pd.testing.assert_frame_equal(read(saved.getvalue(), "cp1252"), ck.load(name), check_dtype=False, rtol=1e-14)

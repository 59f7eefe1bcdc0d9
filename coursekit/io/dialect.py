"""The separator of a text file, and the splitting of its lines into cells."""

import csv
import io
import itertools
import re

lazy import pandas as pd

from coursekit.errors import FileFormatError
from coursekit.io.cells import are_numbers
from coursekit.io.layout import SAMPLE_ROW_COUNT, VALUE, ReadOptions, Sample

UNIT_SEPARATOR = "\x1f"  # it delimits a rewritten whitespace table, and does not occur in a file of one column
RULE = re.compile(r"^[-=_ ]+$", re.MULTILINE)
NUMBER_PAIR = r"(?:^| )[-\d.,]+ +[-\d.,]+(?: |$)"
TOKEN = re.compile(r'(?:"[^"]*"|[^ \t])+')


def split_rows(text: str, delimiter: str, max_count: int) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return [[cell.strip() for cell in row] for row in itertools.islice(reader, max_count)]
    except csv.Error:
        raise FileFormatError(f"A cell near line {reader.line_num} is very long: is a quotation mark open?") from None


def detect_separator(head: str, options: ReadOptions) -> str:
    """Return the separator under which most cells are numbers, below a row of names."""
    count = (options.header or 0) + SAMPLE_ROW_COUNT
    samples = {separator: Sample(split_rows(head, separator, count), options) for separator in f";,\t|{UNIT_SEPARATOR}"}
    spaced = Sample([TOKEN.findall(line) for line in head.split("\n", count)[:count]], options)
    single = samples.pop(UNIT_SEPARATOR)
    samples = {separator: sample for separator, sample in samples.items() if sample.width > 1}
    if "\t" in samples and _mixes_tabs_and_spaces(samples["\t"], spaced):
        del samples["\t"]
    with_comma = "".join(f"{cell}\n" for row in spaced.rows for cell in row if re.search(r"\d,|,\d", cell))
    if not samples or (list(samples) == [","] and are_numbers(with_comma) and ",\n" not in with_comma):
        samples |= {UNIT_SEPARATOR: single} | ({" ": spaced} if spaced.width > 1 and spaced.numeric_columns else {})
    scores = {separator: _score_sample(sample) for separator, sample in samples.items()}
    best = [separator for separator, score in scores.items() if score == max(scores.values())]
    # Above 1,5 the header "a,b" has two names, but "Weight, kg" may be one.
    if len(best) > 1 and (best != [",", UNIT_SEPARATOR] or ", " in head):
        choices = " or ".join(f"sep={separator!r}" for separator in best).replace(r"'\x1f'", "';' (one column)")
        raise FileFormatError(f"The columns can be split in more than one way. Choose with {choices}.")
    return best[0]


def _mixes_tabs_and_spaces(tabbed: Sample, spaced: Sample) -> bool:
    """Return whether white space gives even rows, where tabs alone give uneven or short ones."""
    is_short = tabbed.width < spaced.width == max(map(len, tabbed.rows))
    has_gaps = any(len(row) < spaced.width == len(re.split("\t|  +", "\t".join(row))) for row in tabbed.rows)
    return (is_short or has_gaps or _is_ragged(tabbed)) and not _is_ragged(spaced)


def _is_ragged(sample: Sample) -> bool:
    """Return whether the rows that end in a digit or hold a value have different lengths."""
    rows = [row for row in sample.rows if any(map(VALUE.fullmatch, row)) or "".join(row)[-1:].isdigit()]
    return len(set(map(len, rows))) > 1


def _score_sample(sample: Sample) -> float:
    """Return the share of numbers, less the share of cells that hold another separator, plus ½ if there are names."""
    cells = [cell for row in sample.body for cell in row if cell]
    label_rows = [row for row in sample.rows if sample.list_words(row) and len(row) >= min(sample.width, 2)]
    has_names = bool(label_rows) or not sample.numeric_columns
    total = sum(are_numbers(f"{cell}\n") - bool(re.search("[;\t|]", cell)) for cell in cells)
    return total / len(cells) + has_names / 2


def delimit_whitespace(text: str, options: ReadOptions) -> str:
    """Rewrite a whitespace table with one delimiter. A title, comment or note stays one cell."""
    lines = ["" if i in options.skip else line for i, line in enumerate(RULE.sub("", text).split("\n"), start=1)]
    sample = Sample(rows := [TOKEN.findall(re.sub(r"^# +", "#", line)) for line in lines], options)
    max_word_count = min(map(_count_words, sample.body)) + 1
    is_data = [sample.is_data_row(row) or _count_words(row) < min(max_word_count + 1, len(row)) for row in rows]
    data = list(itertools.compress(range(len(rows)), is_data))
    table = [i for i in range(data[0], data[-1] + 1) if rows[i] and not rows[i][0].startswith("#")]
    above = [i for i in range(data[0]) if rows[i]][-2:]
    names = [i for i in above if len(rows[i]) == sample.width]
    names = names or [i for i in above[-1:] if len(rows[i]) == sample.width - 1 or "  " in lines[i].strip()]
    cells = {i: rows[i] for i in (*names, *table)}
    if irregular := [i for i, row in cells.items() if not sample.width - (i in names) <= len(row) <= sample.width]:
        aligned = _split_aligned([lines[i].expandtabs() for i in cells], irregular[0] + 1)
        cells = dict(zip(cells, aligned, strict=True))
    return "\n".join(UNIT_SEPARATOR.join(cells.get(i, [line.strip()])) for i, line in enumerate(lines))


def _count_words(row: list[str]) -> int:
    return sum(not VALUE.fullmatch(cell) for cell in row)


def _split_aligned(lines: list[str], number: int) -> list[list[str]]:
    """Split fixed-width columns, whose cells may be empty or hold spaces. Line `number` is the first such line."""
    frame = pd.read_fwf(io.StringIO("\n".join(lines)), header=None, dtype=str, na_filter=False, infer_nrows=len(lines))
    if not any("  " in line.strip() for line in lines) or frame.stack().str.contains(NUMBER_PAIR).any():
        advice = f"Write NA in empty cells and put quotes around text with spaces, or pass skip=[{number}]."
        raise FileFormatError(f"Line {number} has another number of cells, and the columns are not aligned. {advice}")
    return frame.to_numpy().tolist()

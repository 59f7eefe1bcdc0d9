"""Detection of rows of totals or means, by arithmetic and so in any language."""

import re

import numpy as np
lazy import pandas as pd

from coursekit._formatting import format_names
from coursekit.arrays import Array
from coursekit.errors import FileFormatError

SUMMARY_LABEL = re.compile(r"(?i)(grand |sub-?|sous-)?(total|totaux|somme|sum|moyenne|mean|average)( général)?\W*")
MAX_SUMMARY_COUNT = 6
MAX_COINCIDENCE = 0.004  # the probability that rows of data match this well by chance


def validate_no_summary_rows(table: pd.DataFrame, footer_lines: list[int]) -> None:
    """Raise if the table, indexed by line number, ends with totals or means, begins with totals, or has subtotals."""
    values, texts, n = table.select_dtypes("number").to_numpy(float), table.loc[:, table.dtypes == "str"], len(table)
    labels = pd.Categorical(texts.iloc[:, 0] if texts.shape[1] else [""] * n)
    is_unique = (np.bincount(labels.codes + 1)[labels.codes + 1] == 1) | labels.isna()
    for start in range(max(n - MAX_SUMMARY_COUNT, 1), n):
        probabilities = _estimate_coincidence(values[:start], values[start:], allow_means=bool(is_unique[start]))
        has_keyword = start == n - 1 and is_unique[-1] and any(map(SUMMARY_LABEL.fullmatch, texts.iloc[-1].dropna()))
        if has_keyword or (probabilities[0] < 1 and probabilities.prod() < MAX_COINCIDENCE):
            keep = f"footer=0, skip={footer_lines}" if footer_lines else "footer=0"
            raise _make_error(table, start, f"footer={n - start + len(footer_lines)}", keep)
    subtotals = np.flatnonzero(labels.isin([label for label in labels.categories if "total" in label.lower()]))
    first = int(subtotals[0]) if len(subtotals) else 0
    if first > 1 and (np.isclose(np.nansum(values[:first], axis=0), values[first]) & (values[first] != 0)).any():
        raise _make_error(table, first, f"skip={table.index[subtotals].tolist()}", "footer=0")
    if _estimate_coincidence(values[1:], values[:1], allow_means=False)[0] < MAX_COINCIDENCE / 10:
        raise _make_error(table, 0, f"skip=[{table.index[0]}]", "footer=0")


def _make_error(table: pd.DataFrame, position: int, drop: str, keep: str) -> FileFormatError:
    line = f"Line {table.index[position]} ({format_names(table.iloc[position].dropna(), 3)})"
    return FileFormatError(f"{line} looks like a summary. Leave it out with {drop}, or keep it with {keep}.")


@np.errstate(all="ignore")
def _estimate_coincidence(body: Array, rows: Array, allow_means: bool) -> Array:
    """Estimate, for each of `rows`, the probability that data would match the sums or means of `body` so well.

    Each column that matches neither multiplies it by 10, since a summary may hold a few ratios. No match gives 10.
    """
    is_finite = np.isfinite(body)
    counts, sums = is_finite.sum(axis=0), body.sum(axis=0, where=is_finite)
    scaled = np.concatenate([body[-20:], rows]) * 10.0 ** np.arange(7)[:, None, None]
    unit = 0.1 ** (np.abs(scaled - scaled.round()) > 1e-6).any(axis=1).sum(axis=0)  # of the last decimal written
    is_sum = (np.abs(rows - sums) <= 1e-9 * np.abs(rows) + (unit < 1) * unit * np.sqrt(counts) / 2) & (rows != 0)
    is_sum &= np.isfinite(rows)
    is_mean = ((gaps := np.abs(rows - sums / counts)) <= unit / 2) & allow_means
    mismatch_counts = (np.isfinite(rows) & ~is_sum & ~is_mean).sum(axis=1)
    if len(body) < 3 or not (is_candidate := is_sum.any(axis=1) | (is_mean.any(axis=1) & (mismatch_counts == 0))).any():
        return np.full(len(rows), 10)
    sd = np.sqrt(np.sum((body - sums / counts) ** 2, axis=0, where=is_finite) / (counts - 1))
    resolution = np.where(is_mean & (gaps < 1e-12 * np.abs(rows)), unit / np.minimum(counts, 10), unit)
    # A Cauchy-like density, since a few values estimate the spread poorly.
    probabilities = np.fmin(resolution / (2.5 * sd) / (1 + (gaps / sd) ** 2), 1)
    products = probabilities.prod(axis=1, where=is_sum | is_mean) * 10.0**mismatch_counts
    return np.where(is_candidate, np.fmin(products, 10), 10)

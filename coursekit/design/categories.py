"""Categorical predictors: their levels, and the text columns that are really numbers, dates or identifiers."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from coursekit._formatting import format_names
from coursekit.arrays import Array
from coursekit.design.frames import format_rows

NUMBER = r"[-+−]?\s*(\d[\d\s.,]*|[.,]\d+)([eE][-+]?\d+)?"
NUMBER_WITH_UNIT = r"[€$£]?\s*[-+]?\d[\d\s.,]*\s*[%€$£]?"
DATE = r"(\d{1,2}([-/.])\d{1,2}\2(\d{4}|\d\d)|\d{4}[-/]\d\d?[-/]\d\d?)([ T].*)?"
TIME_CONVERSIONS = {
    "time": "pd.to_timedelta({}.astype(str)).dt.total_seconds()",
    "timedelta": "pd.to_timedelta({}).dt.total_seconds()",
    "period": "{}.astype('int64')",
}


def format_level(level: object) -> str:
    return str(int(level)) if isinstance(level, float) and level.is_integer() else str(level)


def _get_level_key(level: object) -> str:
    """Return a key that is equal for 1, 1.0, "1" and True."""
    return format_level(int(level) if isinstance(level, bool | np.bool) else level)


def make_categorical(values: Array | pd.Series, levels: Iterable[object] | None = None, name: str = "C()") -> pd.Series:
    """Implement C(x, levels=) in a formula. The first level is the baseline."""
    codes, observed = pd.factorize(values := pd.Series(values), sort=True)
    if (codes < 0).any():
        raise ValueError(f"{name} is missing in {format_rows(values.index, codes < 0)}.")
    if levels is not None:
        by_key = {_get_level_key(level): level for level in levels}
        if unseen := [format_level(level) for level in observed if _get_level_key(level) not in by_key]:
            raise ValueError(
                f"{name} has the unseen category {format_names(unseen)}, not one of {format_names(by_key)}."
            )
        codes, levels = pd.Index(by_key).get_indexer(pd.Index(map(_get_level_key, observed)))[codes], by_key.values()
    categories = pd.Index([*(levels or observed)], dtype=object, tupleize_cols=False)
    return pd.Series(pd.Categorical.from_codes(codes, categories), values.index)


def is_row_counter(values: Array) -> bool:
    """Return whether `values` are 0, 1, 2, … or 1, 2, 3, …"""
    return len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def validate_text_column(values: pd.Series, name: str) -> None:
    """Raise unless `values` can be the labels of categories. A categorical dtype is always accepted."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return
    kind, column = pd.api.types.infer_dtype(values).removesuffix("64"), f"data[{name!r}]"
    if kind == "complex":
        raise ValueError(f"{name!r} holds complex numbers. Use its real part or its modulus.")
    codes, uniques = pd.factorize(values)
    texts = [str(value).strip() for value in uniques]
    matches = [[bool(re.fullmatch(pattern, text)) for text in texts] for pattern in (DATE, NUMBER, NUMBER_WITH_UNIT)]
    is_date, is_number, has_unit = np.array(matches)[:, codes]
    if kind.startswith(("date", "time", "period")) or is_date.mean() > 0.5:
        # A second field above 12 is a day; so is the first field of a date such as 31/01/2026.
        day_first = not any(re.match(r"\d{4}|\d\d?\D(1[3-9]|[23]\d)\D", text) for text in texts)
        days = f"pd.to_datetime({{}}, dayfirst={day_first}, format='mixed').map(pd.Timestamp.to_julian_date)"
        conversion = TIME_CONVERSIONS.get(kind, days).format(column)
        raise ValueError(f"{name!r} holds dates or times. Leave it out, or make it numeric: {column} = {conversion}")
    advice = f"If its values are labels, set {column} = {column}.astype('category')"
    if is_number.all():
        raise ValueError(f"{name!r} holds numbers stored as text, such as {texts[0]!r}. Try ck.read_table. {advice}")
    if is_number.mean() >= 0.5 or len(np.unique(codes[is_number])) > max(10, len(texts) / 2):
        words = [texts[code] for code in pd.unique(codes[~is_number])]
        found = f"also the text {format_names(words, 4)} ({format_rows(values.index, ~is_number)})"
        advice = f"Correct those cells or, if they mean 'missing', use ck.read_table(path, na={words[:20]}). {advice}"
        raise ValueError(f"{name!r} holds numbers, but {found}. {advice}")
    if has_unit.mean() > 0.5:
        raise ValueError(f"{name!r} holds numbers with a unit, such as {texts[0]!r}. Remove the unit. {advice}")
    if len(texts) == len(values) > 2 or len(texts) > max(10, 0.8 * len(values)):
        count = f"{len(texts):,} distinct values in {len(values):,} rows ({format_names(texts, 3)})"
        raise ValueError(f"{name!r} has {count}, so it looks like an identifier. Leave it out of the model.")

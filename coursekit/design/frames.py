"""Conversion of dicts, series and arrays to data frames, and the checks on their rows and columns."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from coursekit._formatting import format_count, format_list, format_names
from coursekit.arrays import Array, Data
from coursekit.errors import MissingValuesError

type Columns = dict[str, pd.Series]  # with one index. Selecting from a DataFrame would cost more than a small fit.


def convert_to_frame(data: Data, argument: str, names: Sequence[str] | None = None) -> pd.DataFrame:
    """Return a frame whose column names are unique strings. Unnamed columns are `names`, by default x1, x2, …"""
    if isinstance(data, Mapping):
        if len(lengths := {len(values) for values in data.values() if np.ndim(values)}) > 1:  # type: ignore[arg-type]
            raise ValueError(f"The columns of {argument} have different lengths: {format_list(lengths)}.")
        validate_same_index(f"The columns of {argument}", *data.values())
        data = pd.DataFrame(dict(data), index=None if lengths else [0])  # a scalar is repeated in every row
    elif isinstance(data, pd.Series):
        data = data.to_frame((names or ["x1"])[0] if data.name is None else data.name)
    elif not isinstance(data, pd.DataFrame):
        array = data.astype(float).filled(np.nan) if isinstance(data, np.ma.MaskedArray) else np.asarray(data)
        width = array.shape[1] if array.ndim == 2 else 1
        if array.ndim not in (1, 2) or (names and len(names) != width):
            expected = f"{format_count(len(names), 'column')} ({format_names(names)})" if names else "one or two axes"
            raise ValueError(f"{argument} must have {expected}; got {type(data).__name__} of shape {array.shape}.")
        return pd.DataFrame(array, columns=[*(names or ())] or [f"x{j + 1}" for j in range(width)], copy=False)
    validate_unique_names(names := [str(name) for name in data.columns.tolist()])
    return data if names == data.columns.tolist() else data.set_axis(names, axis=1)


def get_values(column: pd.Series) -> Array | pd.Series:
    """Return numbers as a float64 array, Booleans as a Boolean array, and anything else as it is."""
    kind = pd.api.types.infer_dtype(column, skipna=False)
    if kind in ("integer", "floating", "mixed-integer-float", "decimal", "boolean"):
        return column.to_numpy(bool if kind == "boolean" else float, copy=True)
    return column


def get_epsilon(column: pd.Series) -> float:
    """Return the relative rounding error of a column that is stored in less than double precision, or else 0."""
    if column.dtype.kind != "f" or (limits := np.finfo(column.dtype.type)).bits >= 64:
        return 0.0
    return 0.0 if ((column % 1 == 0) & (column.abs() <= 2**limits.nmant)).all() else float(limits.eps)


def format_rows(index: pd.Index, mask: Array | pd.Series) -> str:
    return f"row{'s' if mask.sum() > 1 else ''} {format_list(index[mask], 5)}"


def validate_complete(columns: Columns, advice: str) -> None:
    if any(column.array.isna().any() for column in columns.values()):
        is_missing = pd.DataFrame(columns).isna()
        counts = [f"{count:,} in {name!r}" for name, count in is_missing.sum().items() if count]
        rows = format_rows(is_missing.index, is_missing.any(axis=1))
        raise MissingValuesError(f"The data have missing values (NaN): {format_list(counts)} ({rows}).", advice)


def validate_finite(X: Array, names: Sequence[str], index: pd.Index) -> None:
    if (is_invalid := ~np.isfinite(X)).any():
        columns = format_names(np.array(names)[is_invalid.any(axis=0)])
        rows = format_rows(index, is_invalid.any(axis=1))
        raise ValueError(f"{columns} is infinite or undefined in {rows}. Is it a division by 0, or the log of 0?")


def validate_unique_names(names: Sequence[str]) -> None:
    if duplicates := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"Several columns are named {format_names(duplicates)}. Rename or remove one of each.")


def validate_same_index(subject: str, *parts: object) -> None:
    indexes = [part.index for part in parts if isinstance(part, pd.Series | pd.DataFrame)]
    if not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise ValueError(f"{subject} have different indexes. Align them with .loc, or pair by position: .to_numpy().")

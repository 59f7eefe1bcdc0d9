"""Validation of the type and range of options, and of the size of arrays."""

import math
import reprlib
from collections.abc import Collection
from numbers import Integral, Real

import numpy as np

from coursekit._formatting import format_count, suggest_name
from coursekit.arrays import Array
from coursekit.errors import SizeLimitError

MAX_ENTRY_COUNT = 125_000_000  # 1 GB of float64; a fit holds up to five copies
MAX_COEFFICIENT_COUNT = 5_000  # an unpenalised fit holds several k × k matrices


def validate_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name}={reprlib.repr(value)} is unknown. {suggest_name(value, choices)}")


def validate_flag(name: str, value: object) -> None:
    if not (isinstance(value, int | np.integer | np.bool) and value in (0, 1)):
        raise ValueError(f"{name} must be True or False; got {reprlib.repr(value)}. Pass other options by keyword.")


def validate_probability(name: str, value: object) -> None:
    if not (isinstance(value, Real) and 0 < float(value) < 1):
        raise ValueError(f"{name} must be strictly between 0 and 1 (0.95 for 95%, 0.05 for 5%); got {value!r}.")


def validate_count(name: str, value: object, minimum: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be an integer ≥ {minimum}; got {reprlib.repr(value)}.")


def validate_number(name: str, value: object, minimum: float = -math.inf) -> None:
    if isinstance(value, bool) or not (isinstance(value, Real) and math.isfinite(value) and float(value) >= minimum):
        bound = f" ≥ {minimum:g}" if minimum > -math.inf else ""
        raise ValueError(f"{name} must be a finite number{bound}; got {reprlib.repr(value)}.")


def convert_numbers(name: str, values: object, minimum: float = -math.inf) -> Array:
    """Return `values` as a new float array, or raise if an entry is not a finite number ≥ `minimum`."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiu" or not (np.isfinite(array) & (array >= minimum)).all():
        for value in array.ravel().tolist():
            validate_number(f"Each entry of {name}", value, minimum)
    return array.astype(float)


def validate_entry_count(name: str, row_count: int, column_count: int) -> None:
    if int(row_count) * int(column_count) > MAX_ENTRY_COUNT:
        shape = f"{row_count:,} × {column_count:,}"
        raise SizeLimitError(f"{name} would be {shape}; it may have at most {MAX_ENTRY_COUNT:,} entries.")


def validate_sample_size(n: int, k: int) -> None:
    """Check that an unpenalised fit of `k` coefficients to `n` observations is possible."""
    advice = "Use fewer predictors or categories, or a penalty (ck.lasso)."
    if n <= k:
        sizes = f"k = {format_count(k, 'coefficient')} and only n = {format_count(n, 'row')}"
        raise ValueError(f"The model has {sizes}; it needs n > k. {advice}")
    if k > MAX_COEFFICIENT_COUNT:
        raise SizeLimitError(f"The model has {k:,} coefficients; the limit is {MAX_COEFFICIENT_COUNT:,}. {advice}")

"""Comparison of answers, whatever their containers."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from coursekit.arrays import Array

type Comparator = Callable[[Array, Array], Array]  # (given, expected) → whether each entry agrees


def compare_relative(tolerance: float) -> Comparator:
    def compare(given: Array, expected: Array) -> Array:
        # An entry that should be 0 is compared with the magnitude of the others.
        magnitude = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        absolute = min(tolerance, 1e-6) * magnitude / 10 if magnitude > 1e-13 else 1e-9
        return np.isclose(given, expected, rtol=tolerance, atol=absolute)

    return compare


def compare_rounded(*digit_counts: int) -> Comparator:
    """Accept three correct significant digits, or a correct rounding to one of `digit_counts`."""

    def compare(given: Array, expected: Array) -> Array:
        leading_unit = 10.0 ** np.floor(np.log10(np.abs(expected)))
        # The 0.2% allows for a quantile from a table, or a rounded intermediate result.
        agrees = compare_relative(0.002)(given, expected) | (np.abs(given - expected) <= 0.005 * leading_unit)
        for unit in (leading_unit / 10 ** (count - 1) for count in digit_counts):
            is_rounded = np.isclose(given / unit, np.round(given / unit), rtol=1e-9, atol=0)
            agrees |= is_rounded & (np.abs(given - expected) <= 0.500001 * unit)
        return agrees

    return compare


def is_match(given: object, expected: object, compare: Comparator) -> bool:
    """A list, array or Series of the right numbers matches. An expected int is exact; a set takes any order."""
    try:
        with np.errstate(all="ignore"):
            return _is_match(given, expected, compare)
    except TypeError, ValueError, LookupError, AttributeError, OverflowError:
        return False


def _is_match(given: Any, expected: Any, compare: Comparator) -> bool:
    if isinstance(expected, str):
        text = given if isinstance(given, str) else np.asarray(given).item()
        return text.strip(" .()").casefold() == expected.strip(" .()").casefold()
    if isinstance(expected, set | frozenset):
        items = [given] if isinstance(given, str) or not np.iterable(given) else list(given)
        return len(items) == len(expected) and all(any(is_match(item, x, compare) for item in items) for x in expected)
    if isinstance(given, Mapping) or hasattr(given, "iloc"):
        labels = list(expected.keys()) if isinstance(expected, Mapping) or hasattr(expected, "iloc") else []
        if labels and set(labels) == set(given.keys()):
            return all(_is_match(given[label], expected[label], compare) for label in labels)
        given = list(given.values()) if isinstance(given, Mapping) else given.to_numpy()
    if isinstance(expected, Mapping):
        expected = tuple(expected.values())
    if isinstance(expected, tuple) or (isinstance(expected, list) and any(isinstance(item, str) for item in expected)):
        parts = given.squeeze() if isinstance(given, np.ndarray) and len(given) != len(expected) else given
        return all(_is_match(part, x, compare) for part, x in zip(parts, expected, strict=True))
    given, expected = np.real_if_close(np.squeeze(given)), np.squeeze(expected)
    if given.shape != expected.shape or given.dtype.kind in "USc":
        return False
    compare = compare_relative(1e-9) if expected.dtype.kind in "iub" else compare
    return bool(compare(given.astype(float), expected.astype(float)).all())

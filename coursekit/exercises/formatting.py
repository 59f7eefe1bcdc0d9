"""Short, readable text for the inputs and results that feedback shows."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np

MAX_ITEM_COUNT, MAX_DEPTH, MAX_LENGTH = 8, 3, 600


def truncate_text(text: str, max_length: int = MAX_LENGTH) -> str:
    return text if len(text) <= max_length else f"{text[:max_length]} …"


def format_value(value: object, depth: int = 0) -> str:
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and not value.ndim):
        value = value.item()
    if isinstance(value, float):
        return f"{value:.7g}"
    if isinstance(value, np.ndarray):
        formatter = {"float_kind": "{:.5g}".format, "object": lambda item: format_value(item, depth + 1)}
        text = np.array2string(value, 90, separator=", ", formatter=formatter, threshold=12, edgeitems=2)  # type: ignore[arg-type]
        return f"{truncate_text(text)}  (shape {value.shape})"
    if isinstance(value, tuple | list | set | frozenset | Mapping):
        items = [
            f"{format_value(item, depth + 1)}: {format_value(value[item], depth + 1)}"
            if isinstance(value, Mapping)
            else format_value(item, depth + 1)
            for item in itertools.islice(value, MAX_ITEM_COUNT * (depth < MAX_DEPTH))
        ]
        items += [f"… {len(value) - len(items):,} more"] * (len(value) > len(items))
        brackets = "()" if isinstance(value, tuple) else "[]" if isinstance(value, list) else "{}"
        return truncate_text(f"{brackets[0]}{', '.join(items)}{brackets[1]}", 3 * MAX_LENGTH)
    if isinstance(value, int) and value.bit_length() > 200:  # repr raises on a huge integer
        return f"an integer of {value.bit_length():,} bits"
    return truncate_text(str(getattr(value, "__name__", "")) or repr(value))


def format_comparison(given: object, expected: object) -> str:
    """Show both results. If their abbreviations are identical, show the entry in which they differ the most."""
    if (given_text := format_value(given)) != (expected_text := format_value(expected)):
        return f"returned: {given_text}\nexpected: {expected_text}"
    try:
        parts: list[Any] = [value if isinstance(value, tuple) else [value] for value in (given, expected)]
        first, second = (np.concatenate([np.ravel(part) for part in value]).astype(float) for value in parts)
        i = int(np.argmax(np.nan_to_num(np.abs(first - second), nan=np.inf)))
    except TypeError, ValueError:
        return f"Your result differs from the expected one in a part that is too long to show: {given_text}"
    return f"The largest difference is in entry {i}.\nreturned: {float(first[i])!r}\nexpected: {float(second[i])!r}"

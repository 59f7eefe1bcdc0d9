"""Formatting of lists, counts and numbers for messages and reports."""

import math
from collections.abc import Collection, Iterable
from difflib import get_close_matches


def format_list(items: Iterable[object], max_count: int = 8) -> str:
    """Join the first `max_count` items with commas, and count the rest."""
    texts = [str(item) for item in items]
    return ", ".join(texts[:max_count]) + (f" and {len(texts) - max_count:,} more" if len(texts) > max_count else "")


def format_names(items: Iterable[object], max_count: int = 8) -> str:
    """Like `format_list`, with each item in quotes."""
    return format_list((repr(str(item)[:80]) for item in items), max_count)


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def find_closest_name(name: object, names: Collection[str]) -> str | None:
    by_folded = {known.casefold(): known for known in names}
    matches = get_close_matches(str(name).casefold(), by_folded, n=1, cutoff=0.55)
    return by_folded[matches[0]] if matches else None


def suggest_name(name: object, names: Collection[str]) -> str:
    """Return the closest match to a misspelt name, followed by the valid names."""
    suggestion = f"Did you mean {closest!r}? " if (closest := find_closest_name(name, names)) else ""
    return f"{suggestion}Choose from {format_names(names, 15)}."


def format_number(value: object) -> str:
    """Format a float to four significant digits, with an exponent only for extreme values."""
    if not isinstance(value, float):
        return str(value)
    if math.isnan(value):
        return "—"
    return f"{value:,.0f}" if 999.95 <= abs(value) < 1e9 else f"{value:#.4g}" if value else "0"


def format_pvalue(value: float) -> str:
    if math.isnan(value):
        return "—"
    return f"{value:.4f}" if value >= 1e-4 else f"{value:.1e}" if value >= 1e-16 else "< 1e-16"

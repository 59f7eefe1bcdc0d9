"""Indexing of results that are computed once for all the values of a slider."""


def locate_on_grid(grid: tuple[float, ...], value: float) -> tuple[tuple[float, ...], int]:
    """Return the grid in decreasing order, and the index of `value`, which is added if the grid lacks it."""
    steps = tuple(sorted({*grid, value}, reverse=True))
    return steps, steps.index(value)

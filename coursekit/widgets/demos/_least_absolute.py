"""The line of least absolute deviations, for many samples at once."""

import numpy as np

from coursekit.arrays import Array


def fit_least_absolute(x: Array, Y: Array) -> Array:
    """Return the intercept and slope (two rows) that minimise Σ|residual|, for each column of Y.

    Among the lines through a pivot, the best has a weighted median of the slopes to the other points, so it passes
    through a second point, which becomes the pivot. A line that is optimal about both of its points is the global
    optimum, provided that no three points are collinear.
    """
    sample_count = Y.shape[1]
    pivot, previous_pivot, slope = np.zeros(sample_count, int), np.full(sample_count, -1), np.empty(sample_count)
    active = np.arange(sample_count)
    while len(active):
        rows, current_pivot = np.arange(len(active)), pivot[active]
        run, rise = x - x[current_pivot, None], Y.T[active] - Y[current_pivot, active, None]
        slopes = rise / np.where(run == 0, 1, run)
        order = slopes.argsort(axis=1)
        weight = np.take_along_axis(np.abs(run), order, axis=1).cumsum(axis=1)
        next_pivot = order[rows, (weight < weight[:, -1:] / 2).sum(axis=1)]
        is_moving = next_pivot != previous_pivot[active]
        slope[active], previous_pivot[active], pivot[active] = slopes[rows, next_pivot], current_pivot, next_pivot
        active = active[is_moving]
    return np.array([Y[pivot, np.arange(sample_count)] - slope * x[pivot], slope])

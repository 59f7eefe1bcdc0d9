"""The gradient Xᵀ(Y − Xθ) in extended precision, for one step of iterative refinement.

Each operand is split into slices with so few significant bits that a sum of 1,024 products of two slices is exact.
This gains about ten digits, at the speed of matrix products.
"""

import math

import numpy as np

from coursekit.arrays import Array

BLOCK_ROW_COUNT = 1024
MATRIX_BITS, VECTOR_BITS = 33, 9  # 33 + 9 + log2(1024) < 53
SLICE_COUNT = 4


def _round_up_to_power_of_two(size: Array | float) -> Array:
    return np.ldexp(1.0, np.frexp(size)[1])


def _round_to_multiple(values: Array, unit: Array | float) -> Array:
    """Round `values` to integer multiples of `unit`, which is a power of two."""
    shift = unit * (1.5 * 2.0**52)
    rounded = values + shift
    rounded -= shift
    return rounded


def _split_vector(vector: Array) -> Array:
    """Return rows whose sum is `vector`. All but the last have VECTOR_BITS significant bits."""
    slices, unit = np.empty((SLICE_COUNT + 1, len(vector))), _round_up_to_power_of_two(np.abs(vector).max())
    slices[-1] = vector
    for i in range(SLICE_COUNT):
        slices[i] = _round_to_multiple(slices[-1], unit * 2.0 ** (-VECTOR_BITS * (i + 1)))
        slices[-1] -= slices[i]
    return slices


def compute_precise_gradient(X: Array, y: Array, theta: Array, norms: Array) -> tuple[Array, float]:
    """Return Xᵀ(Y − Xθ) and ‖Y − Xθ‖², given the norms of the columns of X."""
    scale = _round_up_to_power_of_two(norms)
    theta_slices = _split_vector(theta * scale) / scale
    partial_sums, rss = [], 0.0
    for start in range(0, len(y), BLOCK_ROW_COUNT):
        block = X[start : start + BLOCK_ROW_COUNT]
        high = _round_to_multiple(block, scale * 2.0**-MATRIX_BITS)
        low = block - high
        residual, remainder = y[start : start + BLOCK_ROW_COUNT], -(low @ theta)
        for product in theta_slices @ high.T:
            # Knuth's two-sum: the rounding error of each subtraction goes to the remainder.
            total = residual - product
            subtracted = residual - total
            remainder += (residual - (total + subtracted)) + (subtracted - product)
            residual = total
        residual_slices = _split_vector(residual)
        residual_slices[-1] += remainder
        rounded = residual + remainder
        partial_sums += [*(residual_slices @ high), rounded @ low]
        rss += float(rounded @ rounded)
    return np.array([math.fsum(column) for column in np.transpose(partial_sums).tolist()]), rss

"""Exercises of 03_geometry."""

import numpy as np

from coursekit.arrays import Array
from coursekit.exercises.checker import choice, function, value
from coursekit.exercises.fits import compute_rss
from coursekit.exercises.inputs import draw_regression
from coursekit.exercises.matching import compare_relative, is_match

# At cond(X) ≈ 1e7, the relative error of V is about 1e-8 by QR or SVD, and about 1e-2 by inverting XᵀX.
V_TOLERANCE = 1e-5


def _compute_tss(y: Array) -> float:
    return float(np.sum((y - y.mean()) ** 2))


def _compute_hat_matrix(X: Array) -> Array:
    return X @ np.linalg.pinv(X)


def _draw_groups(rng: np.random.Generator) -> tuple[Array, int]:
    m = int(rng.integers(3, 6))
    return rng.permutation(np.append(np.arange(m), rng.integers(m, size=5))), m


def _draw_design_and_column_index(rng: np.random.Generator) -> tuple[Array, int]:
    X, _ = draw_regression(rng)
    return X, int(rng.integers(1, X.shape[1]))


def _compute_auxiliary_rss(X: Array, j: int) -> float:
    return compute_rss(np.delete(X, j, axis=1), X[:, j])


def _draw_design_for_qr(rng: np.random.Generator) -> tuple[Array]:
    """Draw X. With probability 1/2, its last two columns are nearly equal and cond(X) ≈ 1e7."""
    X, _ = draw_regression(rng)
    if rng.random() < 0.5:
        X[:, -1] = X[:, -2] + rng.normal(0, 4e-7, len(X))
    return (X,)


def _classify_precision_loss(V: object, X: Array) -> object:
    """Return `V`, or a constant if `X` is ill-conditioned and `V` is inaccurate.

    Each way to invert XᵀX has different rounding errors; the constant makes them all match one listed mistake.
    Algebraic mistakes fail earlier, because the first trial is well-conditioned.
    """
    if np.linalg.cond(X) < 1e5:
        return V
    X_pinv = np.linalg.pinv(X)
    return V if is_match(V, X_pinv @ X_pinv.T, compare_relative(V_TOLERANCE)) else "precision loss"


@value(
    "3.1",
    hint="XᵀX has rows (3, 3) and (3, 5). Find XᵀY, solve for θ̂, and subtract Xθ̂ from Y.",
    moral="The residual is orthogonal to both columns. In ℝ³ that leaves it one direction, (1, −2, 1), whatever Y is.",
    mistakes={
        "That is Ŷ. The residual is what remains of Y.": lambda: np.array([0.5, 3, 5.5]),
        "The sign is reversed: e = Y − Ŷ.": lambda: np.array([-0.5, 1, -0.5]),
        "That is θ̂. The residual has one entry for each row.": lambda: np.array([0.5, 2.5]),
    },
)
def small_residual() -> Array:
    # The normal equations 3θ₁ + 3θ₂ = 9 and 3θ₁ + 5θ₂ = 14 give θ̂ = (0.5, 2.5).
    return np.array([1, 2, 6]) - (0.5 + 2.5 * np.array([0, 1, 2]))


new_columns = choice(
    "3.2",
    name="new_columns",
    answer="c",
    hint="Can you rebuild the old columns from the new ones? What does that say of Im X?",
    moral="The new columns span the same space. Ŷ and RSS belong to the space; coefficients belong to a basis of it.",
    wrong={
        "a": "Write θ₂ TV + θ₃ Radio + θ₄ Newspaper in the new columns: TV's coefficient becomes θ₂ − θ₄.",
        "b": "Newspaper = Total − TV − Radio, so nothing is lost: Im X is the same.",
        "d": "Total would be dependent beside all three budgets. Here Newspaper has left, and the rank is still 4.",
    },
)


@function(
    "3.3",
    inputs=_draw_groups,
    hint="`group == g` is the indicator of group g. Stack the ones and the indicators with `np.column_stack`.",
    moral="An intercept and m − 1 indicators span the vectors that are constant within groups, with none to spare.",
    mistakes={
        "You kept all m indicators beside the intercept. They add up to it, so the rank is not full.": (
            lambda group, m: np.column_stack([np.ones(len(group)), np.eye(m)[group]])
        ),
        "The column of ones is missing.": lambda group, m: np.eye(m)[group][:, 1:],
        "That spans the right space, but the first column should be all ones.": lambda group, m: np.eye(m)[group],
        "You left out the last group. The reference is group 0.": (
            lambda group, m: np.column_stack([np.ones(len(group)), np.eye(m)[group][:, :-1]])
        ),
    },
)
def dummy_design(group: Array, m: int) -> Array:
    indicators = [group == g for g in range(1, m)]
    return np.column_stack([np.ones(len(group)), *indicators])


@function(
    "3.4",
    inputs=lambda rng: draw_regression(rng)[:1],
    hint="Row i of `X @ V` is xᵢᵀV. Multiply it by xᵢ entry by entry, and sum along the row.",
    moral="Leverage needs no Y: you can find the exposed rows before you measure anything.",
    mistakes={
        "That is all of P. Return its diagonal only.": _compute_hat_matrix,
        "Those are the squared lengths of the rows: V is missing.": lambda X: np.sum(X**2, axis=1),
        "You used XᵀX where its inverse V belongs.": lambda X: np.sum(X @ (X.T @ X) * X, axis=1),
        "You summed along the columns. There is one leverage for each row: use axis=1.": (
            lambda X: np.sum(np.linalg.pinv(X).T * X, axis=0)
        ),
    },
)
def leverages(X: Array) -> Array:
    V = np.linalg.inv(X.T @ X)
    return np.sum((X @ V) * X, axis=1)


@function(
    "3.5",
    inputs=draw_regression,
    hint="Fit twice, on `X` and on `X[:, :-1]`. Both fits have the same TSS.",
    moral="The gain is never negative, even for a useless column. It also depends on which columns came first.",
    mistakes={
        "That is the fall in RSS. Divide it by TSS.": lambda X, y: compute_rss(X[:, :-1], y) - compute_rss(X, y),
        "TSS is measured from the mean of y, not from 0.": lambda X, y: (
            (compute_rss(X[:, :-1], y) - compute_rss(X, y)) / (y @ y)
        ),
        "The sign is reversed: the larger model has the larger R².": (
            lambda X, y: (compute_rss(X, y) - compute_rss(X[:, :-1], y)) / _compute_tss(y)
        ),
        "That is the R² of the last column alone. Beside correlated columns, its gain is different.": (
            lambda X, y: np.corrcoef(X[:, -1], y)[0, 1] ** 2
        ),
    },
)
def r2_gain(X: Array, y: Array) -> float:
    rss = [np.sum((y - A @ np.linalg.lstsq(A, y)[0]) ** 2) for A in (X[:, :-1], X)]
    return (rss[0] - rss[1]) / np.sum((y - y.mean()) ** 2)


@function(
    "3.6",
    inputs=_draw_design_and_column_index,
    hint="`np.delete(X, j, axis=1)` holds the other columns. Fit column j on them: the residual is its own part.",
    moral="A column that the others nearly reproduce has a short own part, and so an unsteady coefficient.",
    mistakes={
        "That is 1 − Rⱼ². The factor is its inverse.": lambda X, j: (
            _compute_auxiliary_rss(X, j) / _compute_tss(X[:, j])
        ),
        "That is Rⱼ². Return 1/(1 − Rⱼ²).": lambda X, j: 1 - _compute_auxiliary_rss(X, j) / _compute_tss(X[:, j]),
        "Centre the column when you compute its total sum of squares.": lambda X, j: (
            X[:, j] @ X[:, j] / _compute_auxiliary_rss(X, j)
        ),
    },
)
def inflation(X: Array, j: int) -> float:
    column, other_columns = X[:, j], np.delete(X, j, axis=1)
    residuals = column - other_columns @ np.linalg.lstsq(other_columns, column)[0]
    return np.sum((column - column.mean()) ** 2) / (residuals @ residuals)


@function(
    "3.7",
    inputs=_draw_design_for_qr,
    hint="XᵀX = RᵀQᵀQR = RᵀR. The inverse of a product reverses its order.",
    moral="One factorisation gives θ̂, the leverages and V, and XᵀX is never formed.",
    mistakes={
        "This X is ill-conditioned, and your result has lost most of its digits. Forming XᵀX, as `X.T @ X` or as "
        "`R.T @ R`, squares the condition number. Invert R first.": lambda X: np.linalg.inv(X.T @ X),
        "The order is reversed: (RᵀR)⁻¹ = R⁻¹R⁻ᵀ.": (lambda X: np.linalg.inv(np.linalg.qr(X).R @ np.linalg.qr(X).R.T)),
        "That is R⁻¹, which is only one of the two factors.": lambda X: np.linalg.inv(np.linalg.qr(X).R),
        "That is RᵀR = XᵀX. V is its inverse.": lambda X: X.T @ X,
    },
    tolerance=V_TOLERANCE,
    compare_by=_classify_precision_loss,
)
def v_from_qr(X: Array) -> Array:
    R_inverse = np.linalg.inv(np.linalg.qr(X).R)
    return R_inverse @ R_inverse.T

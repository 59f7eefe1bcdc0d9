"""Exercises of 12_lasso_and_dantzig."""

import numpy as np
lazy from scipy.optimize import linprog

from coursekit.arrays import Array
from coursekit.exercises.checker import choice, function, value


def _draw_high_dimensional_data(rng: np.random.Generator) -> tuple[Array, Array]:
    """Draw a standardised X with p > n, and a centred y. The coefficient of largest magnitude is negative."""
    n, p = int(rng.integers(8, 13)), int(rng.integers(14, 19))
    X = rng.normal(size=(n, p))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    y = X[:, :2] @ [-3, 0.7] + rng.normal(0, 0.5, n)
    return X, y - y.mean()


@value(
    "12.1",
    hint="Move each z towards 0 by λ, and stop at 0.",
    moral="Small coefficients vanish, and each survivor pays λ. Selection and shrinkage come together.",
    mistakes={
        "That is hard thresholding. The Lasso also shrinks the coefficients that it keeps.": lambda: [2, -0.9, 0, 0],
        "That is ridge, which divides by 1 + λ.": lambda: np.array([2, -0.9, 0.3, -0.1]) / 1.5,
        "A coefficient stops at 0: it never changes sign.": lambda: [1.5, -0.4, -0.2, 0.4],
        "A negative z moves up towards 0, and keeps its sign.": lambda: [1.5, 0, 0, 0],
    },
)
def orthogonal_lasso() -> Array:
    ols_coef = np.array([2, -0.9, 0.3, -0.1])
    return np.sign(ols_coef) * np.maximum(np.abs(ols_coef) - 0.5, 0)


def _draw_kkt_inputs(rng: np.random.Generator) -> tuple[Array, Array, Array, float]:
    X, y = _draw_high_dimensional_data(rng)
    b = np.zeros(X.shape[1])
    b[:3] = rng.normal([-2, 1, 0], 0.5).round(2)
    return X, y, b, round(rng.uniform(0.3, 0.6), 2)


def _compute_kkt_violations(c: Array, signs: Array, lam: float) -> Array:
    return np.where(signs != 0, np.abs(c - lam * signs), np.maximum(np.abs(c) - lam, 0))


@function(
    "12.2",
    inputs=_draw_kkt_inputs,
    hint="Compute the vector c once. `np.where(b != 0, …, …)` then treats the two kinds of coordinate.",
    moral="All gaps are 0 exactly at a Lasso solution. You can now audit any solver without trusting another one.",
    mistakes={
        "c is Xᵀ(y − Xb)/n: you left out the division by n.": (
            lambda X, y, b, lam: _compute_kkt_violations(X.T @ (y - X @ b), np.sign(b), lam)
        ),
        "Where bⱼ ≠ 0 the sign matters too: cⱼ must equal λ sign(bⱼ).": (
            lambda X, y, b, lam: _compute_kkt_violations(np.abs(X.T @ (y - X @ b)) / len(y), np.abs(np.sign(b)), lam)
        ),
        "Where bⱼ = 0, any cⱼ between −λ and λ has a gap of 0.": (
            lambda X, y, b, lam: np.abs(X.T @ (y - X @ b) / len(y) - lam * np.sign(b))
        ),
        "The residual is y − Xb, not Xb − y.": lambda X, y, b, lam: _compute_kkt_violations(
            X.T @ (X @ b - y) / len(y), np.sign(b), lam
        ),
    },
)
def optimality_gaps(X: Array, y: Array, b: Array, lam: float) -> Array:
    c = X.T @ (y - X @ b) / len(y)
    return np.where(b != 0, np.abs(c - lam * np.sign(b)), np.maximum(np.abs(c) - lam, 0))


def _draw_unstandardized_data(rng: np.random.Generator) -> tuple[Array, Array]:
    X, y = _draw_high_dimensional_data(rng)
    return (X * rng.uniform(2, 9, X.shape[1]) + rng.uniform(5, 20, X.shape[1])).round(2), (y + 10).round(2)


def _compute_covariances(X: Array, y: Array) -> Array:
    return X.T @ (y - y.mean()) / len(y)


@function(
    "12.3",
    inputs=_draw_unstandardized_data,
    hint="Standardise X and centre y. Then write the conditions of Theorem 12.3 at b = 0.",
    moral="Every path starts here, and the first column to enter is the one most correlated with the response.",
    mistakes={
        "Scale the columns first: the penalty acts on standardised coefficients.": (
            lambda X, y: np.abs(_compute_covariances(X, y)).max()
        ),
        "Take absolute values: a negative correlation counts as much as a positive one.": (
            lambda X, y: (_compute_covariances(X, y) / X.std(axis=0)).max()
        ),
        "Use the standard deviation with divisor n, so that ‖xⱼ‖² = n.": (
            lambda X, y: np.abs(_compute_covariances(X, y) / X.std(axis=0, ddof=1)).max()
        ),
        "Centre y, but do not scale it: λ has the units of the response.": (
            lambda X, y: np.abs(_compute_covariances(X, y) / X.std(axis=0)).max() / y.std()
        ),
    },
    tolerance=2e-3,  # accepts bisection or a fine grid; the divisor n − 1 changes the result by at least 4%
)
def first_penalty(X: Array, y: Array) -> float:
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    return np.abs(Z.T @ (y - y.mean())).max() / len(y)


def _draw_noiseless_data(rng: np.random.Generator) -> tuple[Array, Array]:
    X = rng.normal(size=(10, 16)).round(2)
    return X, X[:, rng.choice(16, 2, replace=False)] @ [2, -1.5]


def _solve_split_lp(X: Array, y: Array) -> Array:
    """Return the positive and negative parts (u, v) of the basis pursuit solution, with shape (2, p)."""
    return linprog(np.ones(2 * X.shape[1]), A_eq=np.hstack([X, -X]), b_eq=y).x.reshape(2, -1)


@function(
    "12.4",
    inputs=_draw_noiseless_data,
    hint="Write b = u − v again. The constraint is now an equality: give `linprog` the keywords `A_eq` and `b_eq`.",
    moral="Without noise, the ℓ¹ norm often finds a sparse β exactly. Try yours on X and X @ beta.",
    mistakes={
        "That solution has the least ℓ² norm, and no zeros. Minimise the ℓ¹ norm.": lambda X, y: np.linalg.pinv(X) @ y,
        "You returned u and v side by side. Return u − v.": lambda X, y: _solve_split_lp(X, y).ravel(),
        "u + v is |b|. The signs are in u − v.": lambda X, y: _solve_split_lp(X, y).sum(axis=0),
    },
    # Iterative solvers return inexact zeros. The offset of 10 makes the tolerance absolute: about 1e-3 per entry.
    tolerance=1e-4,
    compare_by=lambda b, *_: np.asarray(b, float) + 10,
)
def basis_pursuit(X: Array, y: Array) -> Array:
    p = X.shape[1]
    result = linprog(np.ones(2 * p), A_eq=np.hstack([X, -X]), b_eq=y)
    return result.x[:p] - result.x[p:]


@value(
    "12.5",
    hint="Set the two bounds equal. σ and the square root cancel, so log(2p/δ)/n must stay the same.",
    moral="Two thousand times as many columns cost fewer than twice as many rows.",
    mistakes={
        "The bound depends on log(2p/δ), not on log p alone.": lambda: 100 * np.log(1e6) / np.log(500),
        "Both n and the logarithm are under the square root, so n grows like the logarithm itself.": (
            lambda: 100 * np.sqrt(np.log(4e7) / np.log(2e4))
        ),
        "Each column has two tails: the logarithm is that of 2p/δ.": lambda: 100 * np.log(2e7) / np.log(1e4),
    },
)
def rows_needed() -> float:
    return 100 * np.log(2 * 1_000_000 / 0.05) / np.log(2 * 500 / 0.05)


@value(
    "12.6",
    hint="‖x₁ − x₂‖²/n = 2 − 2 × 0.98. With J₀ = {1}, the set J₀₁ holds both non-zero entries of d.",
    moral="A correlation ρ forces κ² ≤ 1 − ρ. One such pair makes the error bounds at least 50 times as large.",
    mistakes={
        "That is the bound on κ². Take its square root.": lambda: 0.02,
        "Divide by the length of d on J₀₁, which is √2.": lambda: 0.2,
        "The denominator is an ℓ² norm, √2, not the ℓ¹ norm 2.": lambda: 0.1,
    },
)
def twin_bound() -> float:
    return np.sqrt(2 - 2 * 0.98) / np.sqrt(2)


def _draw_cv_curve(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    exponents = rng.permutation(15)
    errors = 1 + 0.02 * (exponents - rng.uniform(4, 6)) ** 2
    return (0.02 * 1.4**exponents).round(3), errors.round(3), (0.06 + 0.004 * exponents**2).round(3)


@function(
    "12.7",
    inputs=_draw_cv_curve,
    hint="`errors.argmin()` gives the best position. Build one threshold from it, and keep the penalties that pass.",
    moral="Among fits that the data cannot tell apart, this takes the most penalised. It is a habit, not a theorem.",
    mistakes={
        "That is the penalty of least error. Go on to the largest within one standard error of it.": (
            lambda penalties, errors, se: penalties[errors.argmin()]
        ),
        "A sparser fit has a larger penalty: take the largest that passes.": (
            lambda penalties, errors, se: penalties[errors <= errors.min() + se[errors.argmin()]].min()
        ),
        "Use one standard error for all: that of the best penalty.": (
            lambda penalties, errors, se: penalties[errors <= errors.min() + se].max()
        ),
    },
)
def one_se_penalty(penalties: Array, errors: Array, se: Array) -> float:
    best_index = errors.argmin()
    return penalties[errors <= errors[best_index] + se[best_index]].max()


screening = choice(
    "12.8",
    name="screening",
    answer="b",
    hint="In Proposition 12.12, what may the fit depend on? Which rows chose the 20 columns?",
    moral="Every step that looks at Y belongs inside the folds. Otherwise even pure noise seems to predict.",
    wrong={
        "a": "The held-out rows were kept from the coefficients, but they helped to choose the columns.",
        "c": "Training on fewer rows does raise the error a little, but a much larger effect pulls the other way.",
        "d": "However many folds there are, each held-out row has already helped to choose the columns.",
    },
)

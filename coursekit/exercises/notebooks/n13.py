"""Exercises of 13_factor_model."""

import numpy as np

from coursekit.arrays import Array
from coursekit.exercises.checker import choice, function, value


def _draw_factor_data(rng: np.random.Generator) -> tuple[Array, int]:
    """Draw an uncentred X from a three-factor model, and a component count k."""
    n, p = int(rng.integers(8, 14)), int(rng.integers(15, 22))
    X = rng.normal(size=(n, 3)) @ rng.normal(size=(3, p)) + rng.normal(2, 0.5, (n, p))
    return X.round(2), int(rng.integers(2, 4))


def _compute_right_singular_vectors(X: Array) -> Array:
    return np.linalg.svd(X)[2]


def _project_rows(X: Array, directions: Array) -> Array:
    return X @ directions.T @ directions


@function(
    "13.1",
    inputs=_draw_factor_data,
    hint="Centre the columns. With the first k eigenvectors as the columns of U, a centred row x becomes UUᵀx.",
    moral="No k-dimensional summary is closer. The signs of the eigenvectors cancel in UUᵀ, so they never mattered.",
    mistakes={
        "Add the column means back.": lambda X, k: _project_rows(
            X - X.mean(0), _compute_right_singular_vectors(X - X.mean(0))[:k]
        ),
        "Centre the columns first, or the first component mostly points at their means.": (
            lambda X, k: _project_rows(X, _compute_right_singular_vectors(X)[:k])
        ),
        "You kept the smallest eigenvalues: `np.linalg.eigh` sorts them in increasing order.": (
            lambda X, k: X.mean(0) + _project_rows(X - X.mean(0), _compute_right_singular_vectors(X - X.mean(0))[-k:])
        ),
    },
)
def compress(X: Array, k: int) -> Array:
    means = X.mean(axis=0)
    centred = X - means
    U = np.linalg.eigh(centred.T @ centred)[1][:, -k:]
    return means + centred @ U @ U.T


def _draw_pcr_inputs(rng: np.random.Generator) -> tuple[Array, Array, int]:
    X, k = _draw_factor_data(rng)
    y = X[:, 0] + rng.normal(size=len(X))
    return X - X.mean(axis=0), y - y.mean(), k


def _compute_unscaled_slopes(X: Array, y: Array, k: int) -> Array:
    left_vectors, _, directions = np.linalg.svd(X)
    return y @ left_vectors[:, :k] @ directions[:k] / np.sqrt(len(y))


@function(
    "13.2",
    inputs=_draw_pcr_inputs,
    hint="Put the definition of the score ξ̂ᵢᵣ into Σ α̂ᵣ ξ̂ᵢᵣ, and read off the vector that multiplies row i.",
    moral="β̂ = Σ α̂ᵣψ̂ᵣ/√(pλ̂ᵣ). It has only k free numbers, yet none of its entries is 0: simple is not sparse.",
    mistakes={
        "That is Σ α̂ᵣψ̂ᵣ. A score is divided by √(pλ̂ᵣ), so each term must be too.": _compute_unscaled_slopes,
        "That is least squares on all the components. Keep the first k.": lambda X, y, k: np.linalg.lstsq(X, y)[0],
    },
)
def component_slopes(X: Array, y: Array, k: int) -> Array:
    n, p = X.shape
    eigenvalues, eigenvectors = np.linalg.eigh(X.T @ X / (n * p))
    weights = eigenvectors[:, -k:] / np.sqrt(p * eigenvalues[-k:])  # the scores are X @ weights
    alpha = (X @ weights).T @ y / n
    return weights @ alpha


@value(
    "13.3",
    hint="Write Σ = 0.3 × 11ᵀ + 0.7 × I. What does it do to the vector of ones, and to a vector orthogonal to it?",
    moral="μ₁ = 0.3 + 0.7/p and μ₂ = 0.7/p. The ratio grows with p: a modest correlation, shared by all, dominates.",
    mistakes={
        "That is λ₁/μ₂. The specific part adds 0.7/p to the first eigenvalue too.": lambda: 0.3 / (0.7 / 50),
        "The specific variance is 1 − 0.3, since each column has variance 1.": lambda: 0.3 * 50 + 1,
        "Γ = 0.3 × 11ᵀ has the eigenvalue 0.3p, not 0.3.": lambda: 1 / 0.7,
    },
)
def first_ratio() -> float:
    return (0.3 + 0.7 / 50) / (0.7 / 50)


def _draw_eigenvalues(rng: np.random.Generator) -> tuple[Array, int]:
    """Draw (eigenvalues, k_max). The largest ratio up to k_max is at k; the last ratio, beyond k_max, is larger."""
    ratios, k = rng.uniform(1.3, 2, 11), int(rng.integers(2, 6))
    ratios[k - 1], ratios[-1] = 2.5, 50
    return np.append(1, 1 / ratios.cumprod()).round(7), int(rng.integers(k, 8))


@function(
    "13.4",
    inputs=_draw_eigenvalues,
    hint="Divide one slice of the array by the same slice shifted by one. `np.argmax` counts from 0.",
    moral="Ratios ignore the units of X. The cap matters: where the rank runs out, a ratio is huge and means nothing.",
    mistakes={
        "`np.argmax` counts from 0, and k from 1.": (
            lambda eigenvalues, most: np.argmax(eigenvalues[:most] / eigenvalues[1 : most + 1])
        ),
        "You searched the whole spectrum. Stop at k = most.": (
            lambda eigenvalues, most: np.argmax(eigenvalues[:-1] / eigenvalues[1:]) + 1
        ),
        "That is where the difference is largest. Use the ratio.": (
            lambda eigenvalues, most: np.argmax(-np.diff(eigenvalues)[:most]) + 1
        ),
    },
)
def ratio_rule(eigenvalues: Array, most: int) -> int:
    ratios = eigenvalues[:most] / eigenvalues[1 : most + 1]
    return int(np.argmax(ratios)) + 1


def _draw_perturbed_matrices(rng: np.random.Generator) -> tuple[Array, Array, int]:
    """Draw (A, B, r). Depending on r, the eigenvalue nearest to the r-th is the previous or the next one."""
    Q, E = np.linalg.qr(rng.normal(size=(5, 5)))[0], rng.normal(0, 0.05, (5, 5))
    A = (Q * [9, 8, 5, 2.5, 1] @ Q.T).round(2)
    A = (A + A.T) / 2
    return A, A + (E + E.T).round(2), int(rng.choice([2, 2, 3, 4]))


def _compute_eigengaps(A: Array, r: int) -> Array:
    """Return (λᵣ₋₁ − λᵣ, λᵣ − λᵣ₊₁) for the eigenvalues of A in decreasing order."""
    return -np.diff(np.linalg.eigvalsh(A)[::-1])[r - 2 : r]


@function(
    "13.5",
    inputs=_draw_perturbed_matrices,
    hint="`np.linalg.eigvalsh` sorts in increasing order. The operator norm is `np.linalg.norm(E, 2)`.",
    moral="The nearest eigenvalue sets the gap, be it above or below. The printed A.3 forgets the one below λₖ.",
    mistakes={
        "`np.linalg.norm(E)` is the root of the sum of squared entries. You need the operator norm.": (
            lambda A, B, r: 8**0.5 * np.linalg.norm(B - A) / _compute_eigengaps(A, r).min()
        ),
        "You looked only at the eigenvalue above. The one below may be nearer.": (
            lambda A, B, r: 8**0.5 * np.linalg.norm(B - A, 2) / _compute_eigengaps(A, r)[0]
        ),
        "You looked only at the eigenvalue below. The one above may be nearer.": (
            lambda A, B, r: 8**0.5 * np.linalg.norm(B - A, 2) / _compute_eigengaps(A, r)[1]
        ),
        "The gap is that of A, not of B.": lambda A, B, r: (
            8**0.5 * np.linalg.norm(B - A, 2) / _compute_eigengaps(B, r).min()
        ),
    },
)
def davis_kahan(A: Array, B: Array, r: int) -> float:
    eigenvalues = np.linalg.eigvalsh(A)[::-1]
    gap = np.abs(np.delete(eigenvalues, r - 1) - eigenvalues[r - 1]).min()
    return 2 * np.sqrt(2) * np.linalg.norm(B - A, 2) / gap


@value(
    "13.6",
    hint="Find the largest v first: there are three gaps, and the last is λ₃ − 0. Then solve 3τ = v for n.",
    moral="The smallest gap rules, and it enters squared. Multiplying p by ten would add only a third to n.",
    mistakes={
        "v is also at most the gaps between the eigenvalues, and one of them is below λ₃.": (
            lambda: (3 * 1.5 / 0.2) ** 2 * np.log(1000)
        ),
        "A.3 asks for v ≥ 3τ, not v ≥ τ.": lambda: (1.5 / 0.1) ** 2 * np.log(1000),
        "The logarithm is the natural one.": lambda: (3 * 1.5 / 0.1) ** 2 * 3,
    },
)
def rows_needed() -> float:
    return (3 * 1.5 / 0.1) ** 2 * np.log(1000)  # v = λ₂ − λ₃ = 0.1


what_protects = choice(
    "13.7",
    name="what_protects",
    answer="b",
    hint="In dᵀΣd = dᵀΓd + dᵀΨd, which term is positive for every d ≠ 0?",
    moral="Each column has a part that no other can imitate, so dᵀΣd ≥ D₁‖d‖². Shrink that part and the columns merge.",
    wrong={
        "a": "Γ has rank 2 in the simulation, so it sends most directions to 0. The proof used only dᵀΓd ≥ 0.",
        "c": "The gap helps to estimate eigenvectors. The Lasso estimates none, and the proof did not use A.3.",
        "d": "They are not: in our two-factor example, half of the pairs have correlation 0.75.",
    },
)

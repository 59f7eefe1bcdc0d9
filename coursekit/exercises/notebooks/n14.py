"""Exercises of 14_augmented_model."""

import numpy as np

import coursekit as ck
from coursekit.arrays import Array
from coursekit.exercises.checker import choice, function, value


def _draw_centred_data(rng: np.random.Generator) -> tuple[Array, Array, int]:
    """Draw (X, y, k). The columns have unequal scales, so that a scaling mistake changes the result."""
    n, p, k = int(rng.integers(10, 15)), int(rng.integers(16, 22)), int(rng.integers(2, 4))
    X = (rng.normal(size=(n, k)) @ rng.normal(size=(k, p)) + rng.normal(size=(n, p))) * rng.uniform(0.6, 2, p)
    y = X[:, 0] - X[:, 1] + 3 * X.mean(axis=1) + rng.normal(size=n)
    return X - X.mean(axis=0), y - y.mean(), k


def _remove_components(X: Array, k: int) -> Array:
    psi = ck.pca(X, k).vectors
    return X - X @ psi @ psi.T


def _draw_model_parameters(rng: np.random.Generator) -> tuple[Array, Array, Array, Array]:
    p, k = int(rng.integers(6, 10)), int(rng.integers(2, 4))
    beta_star = np.append(rng.uniform(0.5, 2, 2).round(1), np.zeros(p - 2))
    mu = np.sort(rng.uniform(0.2, 0.7, k).round(2))[::-1]
    return rng.uniform(1, 3, k).round(1), beta_star, np.linalg.qr(rng.normal(size=(p, k)))[0], mu


@function(
    "14.1",
    inputs=_draw_model_parameters,
    hint="Put the definition of ξ into (8), and collect what multiplies Xᵢ. Here p is `len(beta_star)`.",
    moral="A few numbers α have changed all p coefficients. The vector is dense, but it has a short description.",
    mistakes={
        "That is the factors' part alone. Add β*.": lambda alpha, b, delta, mu: delta @ (alpha / np.sqrt(len(b) * mu)),
        "μ is an eigenvalue of Σ/p, so the variance along δ is pμ, not μ.": (
            lambda alpha, b, delta, mu: b + delta @ (alpha / np.sqrt(mu))
        ),
        "A score is divided by its standard deviation √(pμ), not by its variance.": (
            lambda alpha, b, delta, mu: b + delta @ (alpha / (len(b) * mu))
        ),
        "Divide by √(pμ): the scores have variance 1.": lambda alpha, b, delta, mu: b + delta @ alpha,
    },
)
def dense_beta(alpha: Array, beta_star: Array, delta: Array, mu: Array) -> Array:
    p = len(beta_star)
    return beta_star + delta @ (alpha / np.sqrt(p * mu))


@value(
    "14.2",
    hint="The prediction minus 2f is 2 × 0.5 times the mean of m independent standard normal variables.",
    moral="It takes fifty columns to stand in for one factor. The augmented model spends one coefficient.",
    mistakes={
        "The coefficient 2 multiplies the error, so its square multiplies the variance.": lambda: 25,
        "The specific part has variance 0.25. Its standard deviation is 0.5.": lambda: 100,
        "The variance of a mean falls like 1/m. You asked for a standard deviation of 0.02.": lambda: 2500,
    },
)
def columns_needed() -> int:
    return round(2**2 * 0.5**2 / 0.02)  # the error has variance 2² × 0.5² / m


@function(
    "14.3",
    inputs=lambda rng: _draw_centred_data(rng)[::2],
    hint="`ck.pca(X, k).vectors` is the p × k matrix of the ψ̂. Form XP, and take its columns' mean squares.",
    moral="This is 1 − R² of each column on the scores. Near 0, a column has almost nothing of its own to offer.",
    mistakes={
        "That is sⱼ². Divide it by the variance of column j.": lambda X, k: _remove_components(X, k).var(axis=0),
        "That is a ratio of standard deviations. Square it.": lambda X, k: (
            _remove_components(X, k).std(axis=0) / X.std(axis=0)
        ),
        "That is the share that the components take. P projects on the complement of their span.": (
            lambda X, k: 1 - _remove_components(X, k).var(axis=0) / X.var(axis=0)
        ),
    },
)
def share_left(X: Array, k: int) -> Array:
    psi = ck.pca(X, k).vectors
    XP = X - X @ psi @ psi.T
    return (XP**2).mean(axis=0) / (X**2).mean(axis=0)


why_project = choice(
    "14.4",
    name="why_project",
    answer="c",
    hint="Compare the column spaces of the two designs. Then think about which columns can imitate a score.",
    moral="Both designs can make the same fits. In (9), only the scores can carry the factors, so the rest is sparse.",
    wrong={
        "a": "XP still has p columns. They span k dimensions fewer, but there are as many coefficients to find.",
        "b": "The column space is unchanged: X is XP plus a combination of the scores, and both come from X.",
        "d": "The noise ε is in Y, and the projection acts on X. Model (9) even has a second error, ε*.",
    },
)


def _compute_max_covariance(D: Array, y: Array) -> float:
    return float(np.abs(y @ D).max() / len(y))


@function(
    "14.5",
    inputs=_draw_centred_data,
    hint="Build X̃. By Theorem 12.3, zero is a solution exactly when no |x̃ⱼᵀY|/n exceeds λ.",
    moral="A column now pays its entry fee with its own part alone. What it shares with the factors earns it nothing.",
    mistakes={
        "That is the threshold of the plain Lasso. Project the components out first.": (
            lambda X, y, k: _compute_max_covariance(X / X.std(axis=0), y)
        ),
        "Divide each column of XP by its sⱼ.": lambda X, y, k: _compute_max_covariance(_remove_components(X, k), y),
        "You scaled by the spread of X's columns. sⱼ is measured after the projection.": (
            lambda X, y, k: _compute_max_covariance(_remove_components(X, k) / X.std(axis=0), y)
        ),
        "Compute sⱼ with the divisor n, not n − 1, so that ‖x̃ⱼ‖² = n.": (
            lambda X, y, k: _compute_max_covariance(
                _remove_components(X, k) / _remove_components(X, k).std(axis=0, ddof=1), y
            )
        ),
    },
    tolerance=2e-3,  # accepts bisection or a fine grid; the divisor n − 1 changes the result by at least 3%
)
def entry_penalty(X: Array, y: Array, k: int) -> float:
    psi = ck.pca(X, k).vectors
    XP = X - X @ psi @ psi.T
    X_tilde = XP / np.sqrt((XP**2).mean(axis=0))
    return np.abs(X_tilde.T @ y).max() / len(y)


def _draw_prediction_inputs(rng: np.random.Generator) -> tuple[Array, Array, Array, Array, Array, Array]:
    X, _, k = _draw_centred_data(rng)
    components, p = ck.pca(X, k), X.shape[1]
    b = np.append(rng.uniform(0.5, 2, 3).round(1), np.zeros(p - 3))
    new, s = rng.normal(size=(5, p)).round(1), _remove_components(X, k).std(axis=0)
    return new, components.vectors, components.spreads, s, rng.uniform(1, 3, k).round(1), b


def _predict_with_test_scales(new: Array, psi: Array, spreads: Array, s: Array, a: Array, b: Array) -> Array:
    projected = new - new @ psi @ psi.T
    return new @ psi / spreads @ a + projected / np.sqrt((projected**2).mean(axis=0)) @ b


@function(
    "14.6",
    inputs=_draw_prediction_inputs,
    hint="Give the new rows their scores and their projected, scaled columns, using only the training quantities.",
    moral="Components and scales are part of the fit. Cross-validation must learn them again in every fold.",
    mistakes={
        "α* goes with the projected columns. With the raw ones, you count the common part of β*ᵀX twice.": (
            lambda new, psi, spreads, s, a, b: new @ psi / spreads @ a + new / s @ b
        ),
        "β** multiplies the scaled columns. Divide the projected ones by s.": (
            lambda new, psi, spreads, s, a, b: new @ psi / spreads @ a + (new - new @ psi @ psi.T) @ b
        ),
        "A score is ψ̂ᵀx divided by √(pλ̂).": (
            lambda new, psi, spreads, s, a, b: new @ psi @ a + (new - new @ psi @ psi.T) / s @ b
        ),
        "You measured the scales on the new rows. Use the training ones, s.": _predict_with_test_scales,
    },
)
def predict_new(new: Array, psi: Array, spreads: Array, s: Array, a: Array, b: Array) -> Array:
    scores = new @ psi / spreads
    projected = new - new @ psi @ psi.T
    return scores @ a + (projected / s) @ b


def _draw_paired_risks(rng: np.random.Generator) -> tuple[Array, Array]:
    sample_effect = rng.uniform(0.1, 0.3, int(rng.integers(6, 12)))
    return (sample_effect + rng.normal(0, 0.01, len(sample_effect))).round(3), (
        sample_effect + rng.normal(0.04, 0.01, len(sample_effect))
    ).round(3)


@function(
    "14.7",
    inputs=_draw_paired_risks,
    hint="The differences are an i.i.d. sample. You want their mean, and the standard error of a mean.",
    moral="A hard sample is hard for both methods. Subtracting first cancels that shared luck.",
    mistakes={
        "That standard error is for independent samples. These share their data: take the differences first.": (
            lambda a, b: ((a - b).mean(), np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / len(a)))
        ),
        "That is the spread of one difference. Divide by the root of their number.": (
            lambda a, b: ((a - b).mean(), (a - b).std(ddof=1))
        ),
        "Use the unbiased variance: `ddof=1`.": lambda a, b: ((a - b).mean(), (a - b).std() / np.sqrt(len(a))),
    },
)
def paired_difference(first: Array, second: Array) -> tuple[float, float]:
    d = first - second
    return d.mean(), d.std(ddof=1) / np.sqrt(len(d))


best_case = choice(
    "14.8",
    name="best_case",
    answer="b",
    hint="Ask three things. Are there factors? Does each column keep a part of its own? Is β dense because of them?",
    moral="Clear factors that act on Y, specific parts that are nearly uncorrelated, and a few specific effects.",
    wrong={
        "a": "Here α = 0, so β is already sparse. The plain Lasso copes with the factors, and predicts better.",
        "c": "What is left after the projection is still a smooth curve, so its columns are still near-duplicates.",
        "d": "With no factors, the first components are directions of noise. Removing them only costs.",
    },
)

"""Exercises of 11_logistic_regression."""

import numpy as np
from scipy import special
lazy from scipy import stats

import coursekit as ck
from coursekit.arrays import Array
from coursekit.exercises.checker import choice, function, value
lazy from coursekit.models.logistic import LogisticFit


@value(
    "11.1",
    hint="Turn 0.2 into odds. Ten degrees colder adds (−10) × (−0.25) to their logarithm. Then turn back.",
    moral="The odds were multiplied by 12, and the probability by less than 4. An odds ratio is not a ratio of risks.",
    mistakes={
        "Those are the odds at 60 °F. A probability is odds/(1 + odds).": lambda: 0.25 * np.exp(2.5),
        "You multiplied the probability. The factor acts on the odds, p/(1 − p).": lambda: 0.2 * np.exp(2.5),
        "That is 80 °F. The slope is negative, so the odds rise as it gets colder.": (
            lambda: special.expit(np.log(0.25) - 2.5)
        ),
        "The odds at 70 °F are 0.2/0.8, not 0.2.": lambda: special.expit(np.log(0.2) + 2.5),
    },
)
def chance_at_60() -> float:
    odds_at_60 = 0.2 / 0.8 * np.exp(-0.25 * (60 - 70))
    return odds_at_60 / (1 + odds_at_60)


def _draw_logistic_inputs(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    n, k = int(rng.integers(15, 30)), int(rng.integers(2, 5))
    X = np.column_stack([np.ones(n), rng.normal(0.3, 1, (n, k - 1))]).round(2)
    return X, rng.permutation(np.arange(n) % 3 == 0).astype(float), rng.uniform(0.2, 0.7, k).round(2)


def _compute_loglik_terms(X: Array, y: Array, theta: Array) -> Array:
    return special.log_expit((2 * y - 1) * (X @ theta))


@function(
    "11.2",
    inputs=_draw_logistic_inputs,
    hint="Get p from `special.expit(X @ theta)`. A row adds log p if its y is 1, and log(1 − p) if it is 0.",
    moral="Each term is the log of a probability, so ℓ < 0. Machine learning calls −ℓ/n the cross-entropy.",
    mistakes={
        "That is −ℓ. A log-likelihood of 0/1 data is negative.": lambda X, y, theta: (
            -_compute_loglik_terms(X, y, theta).sum()
        ),
        "That is the mean of the terms. Return their sum.": lambda X, y, theta: _compute_loglik_terms(
            X, y, theta
        ).mean(),
        "That is the likelihood L. Return its logarithm.": lambda X, y, theta: np.exp(
            _compute_loglik_terms(X, y, theta).sum()
        ),
        "You left out the rows with y = 0. Each adds log(1 − p).": lambda X, y, theta: (
            y @ _compute_loglik_terms(X, y, theta)
        ),
        "You swapped p and 1 − p: ψ(t) has e^(−t) in its denominator.": lambda X, y, theta: _compute_loglik_terms(
            X, y, -theta
        ).sum(),
    },
)
def log_likelihood(X: Array, y: Array, theta: Array) -> float:
    eta = X @ theta
    # log_expit is log ψ, and stays finite where ψ itself would round to 0 or 1.
    return y @ special.log_expit(eta) + (1 - y) @ special.log_expit(-eta)


@function(
    "11.3",
    inputs=lambda rng: (np.sort(np.append(rng.uniform(-3, 0.9, 4), rng.uniform(1.1, 3, 2))).round(2),),
    hint="Y = 1 when E > 1 − t. For u ≥ 0, P(E > u) = exp(−u). What if 1 − t is negative?",
    moral="At t = 0 this is 1/e, not 1/2: centred noise need not be positive half of the time.",
    mistakes={
        "That is F(t), the shortcut for symmetric noise. You need 1 − F(−t).": (
            lambda t: 1 - np.exp(-np.maximum(t + 1, 0))
        ),
        "A probability cannot pass 1. For t ≥ 1 the threshold is always crossed.": lambda t: np.exp(t - 1),
        "That is P(Y = 0).": lambda t: 1 - np.minimum(np.exp(t - 1), 1),
        "You used U = E. The noise is E − 1.": lambda t: np.minimum(np.exp(t), 1),
    },
)
def skewed_curve(t: Array) -> Array:
    return np.minimum(np.exp(t - 1), 1)


def _compute_newton_step(X: Array, y: Array, theta: Array, weights: Array | None = None) -> Array:
    p = special.expit(X @ theta)
    return np.linalg.solve(X.T * (p * (1 - p) if weights is None else weights) @ X, X.T @ (y - p))


@function(
    "11.4",
    inputs=_draw_logistic_inputs,
    hint="Compute p, then the gradient Xᵀ(y − p). `X.T * w @ X` is XᵀWX. Use `np.linalg.solve`.",
    moral="XᵀWX is the Fisher information. At the last step, its inverse gives the standard errors too.",
    mistakes={
        "That is the move. Add it to θ.": _compute_newton_step,
        "You went downhill. The Hessian is −XᵀWX, so its minus sign cancels Newton's.": (
            lambda X, y, theta: theta - _compute_newton_step(X, y, theta)
        ),
        "You left out the weights p(1 − p).": lambda X, y, theta: (
            theta + _compute_newton_step(X, y, theta, np.ones(len(y)))
        ),
        "The weights are p(1 − p), not p.": lambda X, y, theta: (
            theta + _compute_newton_step(X, y, theta, special.expit(X @ theta))
        ),
    },
    tolerance=1e-3,  # accepts a finite-difference Hessian
)
def newton_step(X: Array, y: Array, theta: Array) -> Array:
    p = special.expit(X @ theta)
    information = X.T * (p * (1 - p)) @ X
    return theta + np.linalg.solve(information, X.T @ (y - p))


has_an_estimate = choice(
    "11.5",
    name="has_an_estimate",
    answer="c",
    hint="Look for a threshold on x with no 1 on one side and no 0 on the other. Rows on the threshold do not count.",
    moral="A curved boundary would split these classes, but no threshold does. Add a column x², and the MLE is gone.",
    wrong={
        "a": "The threshold 2.5 separates them completely. That the ones come first changes only the sign of d.",
        "b": "Take d = (−2, 1). The two rows at x = 2 lie on the threshold, and ties are allowed: no MLE exists.",
        "d": "Take d = (−1, 0). With only zeros, ℓ rises for ever as the intercept falls.",
    },
)


def _fit_with_pressure() -> LogisticFit:
    return ck.logistic("failure ~ temperature + pressure", ck.load("challenger"))


def _compute_lr_statistic() -> float:
    return _fit_with_pressure().lr_test("pressure = 0").statistic


@value(
    "11.6",
    hint="Fit both models. The fall in `.deviance` is the statistic; count the constraints for its χ² law.",
    moral="Pressure adds little that 23 flights can detect. That is not a proof that it has no effect.",
    mistakes={
        "That is Wald's p-value, from the table. Compare the two deviances.": (
            lambda: _fit_with_pressure().pvalues["pressure"]
        ),
        "That is the statistic. Turn it into a p-value.": _compute_lr_statistic,
        "The statistic is twice the gain in ℓ.": lambda: stats.chi2.sf(_compute_lr_statistic() / 2, 1),
        "One coefficient is set to 0, so the χ² law has one degree of freedom.": lambda: stats.chi2.sf(
            _compute_lr_statistic(), 2
        ),
        "That tests both slopes at once. Keep temperature in the smaller model.": (
            lambda: _fit_with_pressure().lr_test().pvalue
        ),
    },
)
def pressure_pvalue() -> float:
    flights = ck.load("challenger")
    without_pressure = ck.logistic("failure ~ temperature", flights)
    with_pressure = ck.logistic("failure ~ temperature + pressure", flights)
    return stats.chi2.sf(without_pressure.deviance - with_pressure.deviance, df=1)


def _draw_interval_inputs(rng: np.random.Generator) -> tuple[Array, Array, Array, float]:
    X, _, theta = _draw_logistic_inputs(rng)
    return X[0], theta, np.linalg.inv(X.T @ X / 5), float(rng.choice([0.01, 0.05, 0.1]))


def _compute_margins(variance: float, tail_probability: float) -> Array:
    return stats.norm.isf(tail_probability) * np.sqrt(variance) * np.array([-1, 1])


def _compute_delta_interval(x0: Array, theta: Array, cov: Array, alpha: float) -> Array:
    p = special.expit(x0 @ theta)
    return p + p * (1 - p) * _compute_margins(x0 @ cov @ x0, alpha / 2)


@function(
    "11.7",
    inputs=_draw_interval_inputs,
    hint="The log-odds ⟨x₀, θ̂⟩ have variance x₀ᵀ cov x₀. Build their interval first, and apply ψ to each end.",
    moral="ψ is increasing, so the interval keeps its coverage. It stays inside (0, 1), and is not centred on p̂.",
    mistakes={
        "That interval is for the log-odds. Apply ψ to both ends.": (
            lambda x0, theta, cov, alpha: x0 @ theta + _compute_margins(x0 @ cov @ x0, alpha / 2)
        ),
        "You used only the diagonal of cov. The covariances count too.": (
            lambda x0, theta, cov, alpha: special.expit(x0 @ theta + _compute_margins(x0**2 @ np.diag(cov), alpha / 2))
        ),
        "You left α in each tail. Use the quantile of order 1 − α/2.": (
            lambda x0, theta, cov, alpha: special.expit(x0 @ theta + _compute_margins(x0 @ cov @ x0, alpha))
        ),
        "An interval centred on p̂ can leave (0, 1). Work on the log-odds, and apply ψ last.": _compute_delta_interval,
    },
)
def wald_interval(x0: Array, theta: Array, cov: Array, alpha: float) -> tuple[float, float]:
    eta = x0 @ theta
    margin = stats.norm.ppf(1 - alpha / 2) * np.sqrt(x0 @ cov @ x0)
    return special.expit(eta - margin), special.expit(eta + margin)

"""Exercises of 10_nonlinear_least_squares."""

import numpy as np

from coursekit.arrays import Array
from coursekit.exercises.checker import choice, function, value
from coursekit.exercises.fits import fit_coefficients
from coursekit.exercises.inputs import draw_regression

not_linear = choice(
    "10.1",
    name="not_linear",
    answer="c",
    hint="Differentiate in each θⱼ. Does any derivative still contain θ?",
    moral="θ₁(x − θ₂) is a line in x, but a product of parameters. Linear in x is not linear in θ. "
    "Renaming −θ₁θ₂ as an intercept would make it linear.",
    wrong={
        "a": "A parabola in x, but linear in θ: the columns are 1, x and x².",
        "b": "A wave in x, but its frequency is known: the columns are sin 3x and cos 3x.",
        "d": "The exponential holds no parameter: the columns are 1 and exp(−x).",
    },
)


def _draw_theta_and_x(rng: np.random.Generator) -> tuple[Array, Array]:
    return rng.uniform([2, 0.2], [9, 0.8]).round(2), np.sort(rng.uniform(0.3, 5, rng.integers(4, 8))).round(1)


def _build_jacobian(theta: Array, x: Array, factor: Array | float) -> Array:
    decay = np.exp(-theta[1] * x)
    return np.column_stack([1 - decay, factor * decay])


@function(
    "10.2",
    inputs=_draw_theta_and_x,
    hint="Column j is the derivative in θⱼ, with x held fixed. `np.column_stack` joins the two.",
    moral="J depends on θ, which is what non-linear means. Its first column is free of θ₁: given θ₂, θ₁ is linear.",
    mistakes={
        "Check the sign of the second column: a larger θ₂ lifts the curve.": (
            lambda theta, x: _build_jacobian(theta, x, -theta[0] * x)
        ),
        "The second column has lost its factor θ₁.": lambda theta, x: _build_jacobian(theta, x, x),
        "The second column is the derivative in x. Differentiate in θ₂.": (
            lambda theta, x: _build_jacobian(theta, x, theta[0] * theta[1])
        ),
        "That is Jᵀ. Like X, J has a row for each observation.": lambda theta, x: (
            _build_jacobian(theta, x, theta[0] * x).T
        ),
    },
    tolerance=5e-3,  # accepts forward differences with a step of up to 1e-3
)
def rise_jacobian(theta: Array, x: Array) -> Array:
    decay = np.exp(-theta[1] * x)
    return np.column_stack([1 - decay, theta[0] * x * decay])


@value(
    "10.3",
    hint="At θ = 2 the curve is (2, 4). The one column of J holds x θ^(x − 1). Regress the residuals on it.",
    moral="With one parameter the step is ⟨J, e⟩/‖J‖²: a line through the origin, fitted to the residuals.",
    mistakes={
        "That is the step u. Add it to θ.": lambda: 13 / 17,
        "You stepped the wrong way: the residuals are Y minus the curve.": lambda: 2 - 13 / 17,
        "That is Newton's step, with the whole Hessian. Gauss–Newton keeps only JᵀJ.": lambda: 2 + 13 / 11,
        "You added Jᵀe. Divide it by JᵀJ first.": lambda: 15.0,
    },
)
def next_theta() -> float:
    # The residuals are (1, 3) and the Jacobian is (1, 4).
    return 2 + (1 * 1 + 4 * 3) / (1**2 + 4**2)


def _draw_sine_inputs(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    x = np.sort(rng.uniform(0, 12, 14)).round(1)
    y = rng.choice([-1, 1]) * rng.uniform(2, 5) * np.sin(rng.uniform(0.8, 2.2) * x) + rng.normal(0, 0.4, 14)
    return x, y.round(2), np.linspace(0.5, 2.5, 21).round(1)


def _profile_amplitudes(x: Array, y: Array, grid: Array) -> tuple[Array, Array]:
    """Return the least-squares amplitude and its RSS for each frequency in `grid`."""
    basis = np.sin(np.outer(grid, x))
    amplitudes = basis @ y / np.sum(basis**2, axis=1)
    return amplitudes, y @ y - amplitudes * (basis @ y)


def _select_parameters(x: Array, y: Array, grid: Array, sign: int = 1) -> tuple[float, float]:
    amplitudes, rss = _profile_amplitudes(x, y, grid)
    return amplitudes[np.argmin(sign * rss)], grid[np.argmin(sign * rss)]


@function(
    "10.4",
    inputs=_draw_sine_inputs,
    hint="For each frequency, g = sin(θ₂x) is the only column of a linear model, so θ₁ = ⟨g, y⟩/‖g‖². Compare the RSS.",
    moral="A grid over the non-linear parameter alone looks into every valley. Gauss–Newton can finish from there.",
    mistakes={
        "Return the amplitude θ₁ first, then the frequency θ₂.": lambda x, y, grid: _select_parameters(x, y, grid)[
            ::-1
        ],
        "You kept the largest RSS. Keep the smallest.": lambda x, y, grid: _select_parameters(x, y, grid, -1),
        "That is the frequency's position in the grid. Return its value.": (
            lambda x, y, grid: (_select_parameters(x, y, grid)[0], np.argmin(_profile_amplitudes(x, y, grid)[1]))
        ),
    },
    tolerance=1e-3,  # accepts an amplitude from a numerical optimiser
)
def wave_start(x: Array, y: Array, grid: Array) -> tuple[float, float]:
    basis = np.sin(np.outer(grid, x))  # one row per frequency
    amplitudes = basis @ y / np.sum(basis**2, axis=1)
    best_index = np.argmin(np.sum((y - amplitudes[:, None] * basis) ** 2, axis=1))
    return amplitudes[best_index], grid[best_index]


def _draw_delta_method_inputs(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    X, y = draw_regression(rng)
    J = X * rng.uniform(0.5, 2, (len(X), 1)).round(1)
    return J, (y - J @ fit_coefficients(J, y)).round(3), rng.choice([-2.0, -0.5, 1.5, 3.0], J.shape[1])


def _compute_delta_variance(J: Array, e: Array, gradient: Array) -> float:
    return e @ e / (len(e) - J.shape[1]) * gradient @ np.linalg.solve(J.T @ J, gradient)


@function(
    "10.5",
    inputs=_draw_delta_method_inputs,
    hint="f(θ̂) − f(θ) is about ⟨∇f, θ̂ − θ⟩, a linear combination, and Cov θ̂ is about σ̃²(JᵀJ)⁻¹.",
    moral="This is the delta method. With f(θ) = r(θ, x₀), it gives the band of `fit.mean_interval`.",
    mistakes={
        "That is the variance. Take its square root.": _compute_delta_variance,
        "You divided the RSS by n. Use n − k.": (
            lambda J, e, gradient: np.sqrt(_compute_delta_variance(J, e, gradient) * (1 - J.shape[1] / len(e)))
        ),
        "You used only the diagonal of the covariance matrix. The estimates are correlated.": (
            lambda J, e, gradient: np.sqrt(sum(_compute_delta_variance(J, e, row) for row in np.diag(gradient)))
        ),
        "The factor σ̃ is missing.": lambda J, e, gradient: np.sqrt(gradient @ np.linalg.solve(J.T @ J, gradient)),
    },
)
def delta_se(J: Array, e: Array, gradient: Array) -> float:
    n, k = J.shape
    cov = e @ e / (n - k) * np.linalg.inv(J.T @ J)
    return np.sqrt(gradient @ cov @ gradient)


def _compute_design_covariance(replicate_count: int = 6) -> Array:
    x = np.repeat([0.06, 1.1], replicate_count)
    J = np.column_stack([x / (0.064 + x), -212.7 * x / (0.064 + x) ** 2])
    return 11**2 * np.linalg.inv(J.T @ J)


@value(
    "10.6",
    hint="Build the 12 × 2 Jacobian at the given θ. Then take σ times the root of an entry of (JᵀJ)⁻¹.",
    moral="The same twelve runs, placed better, beat the experiment's 6.9. But the plan rests on a guess of θ, "
    "and two concentrations cannot check the curve's shape.",
    mistakes={
        "That is the variance. Take its square root.": lambda: _compute_design_covariance()[0, 0],
        "J needs a row for each of the twelve runs, not for each concentration.": (
            lambda: np.sqrt(_compute_design_covariance(replicate_count=1)[0, 0])
        ),
        "Multiply by σ = 11.": lambda: np.sqrt(_compute_design_covariance()[0, 0]) / 11,
        "That would be the standard deviation if θ₂ were known. Invert the whole matrix JᵀJ, not one entry.": (
            lambda: np.linalg.inv(_compute_design_covariance())[0, 0] ** -0.5
        ),
        "That is the standard deviation of θ̂₂. Use the first diagonal entry.": (
            lambda: np.sqrt(_compute_design_covariance()[1, 1])
        ),
    },
)
def planned_sd() -> float:
    concentrations = np.repeat([0.06, 1.1], 6)
    J_design = np.column_stack(
        [concentrations / (0.064 + concentrations), -212.7 * concentrations / (0.064 + concentrations) ** 2]
    )
    return 11 * np.sqrt(np.linalg.inv(J_design.T @ J_design)[0, 0])


still_exact = choice(
    "10.7",
    name="still_exact",
    answer="b",
    hint="Which of these uses only that θ̂ minimises a smooth function?",
    moral="Jᵀe = 0 is calculus, so it is exact. The laws of θ̂ and of the RSS came from a fixed projection, "
    "and now hold only approximately.",
    wrong={
        "a": "θ̂ is not linear in Y, and is biased in general. The widget's cloud has a tail on one side.",
        "c": "That follows from Jᵀe = 0 only if 1 is a combination of J's columns. Our curve has no intercept.",
        "d": "Cochran's theorem needs a fixed subspace. The tangent plane at θ̂ moves with the noise.",
    },
)

"""Exercises of 01_regression_models."""

import numpy as np

from coursekit.arrays import Array
from coursekit.exercises.checker import choice, function, value
lazy import coursekit as ck


def _draw_joint_distribution(rng: np.random.Generator) -> tuple[Array, Array]:
    counts = rng.multinomial(88, rng.dirichlet(np.ones(12))).reshape(3, 4) + 1
    return counts / 100, np.sort(rng.choice(20, 4, replace=False)).astype(float)


def _draw_sample_and_query_point(rng: np.random.Generator) -> tuple[Array, Array, float, int]:
    x = rng.permutation(30)[:12].astype(float)
    # x is integer-valued and x0 has the fractional part 0.25, so the distances to x0 have no ties.
    return x, (x / 2 + rng.normal(3, 2, 12)).round(1), int(rng.integers(12, 20)) + 0.25, int(rng.integers(3, 6))


def _draw_months(rng: np.random.Generator) -> tuple[Array]:
    return (np.sort(rng.choice(np.arange(1.0, 37), int(rng.integers(5, 9)), replace=False)),)


def _build_seasonal_design(t: Array, frequency: float = 2 * np.pi / 12) -> Array:
    return np.column_stack([np.ones(len(t)), t, np.cos(frequency * t), np.sin(frequency * t)])


def _fit_anscombe_subset(query: str) -> Array:
    return ck.ols("y ~ x", ck.load("anscombe").query(query)).coef.to_numpy()


@function(
    "1.1",
    inputs=_draw_joint_distribution,
    hint="Row i of `joint`, divided by its own sum, is the law of Y given the i-th value of X.",
    moral="To condition is to keep one slice of the joint law and rescale it to total 1. Then take an ordinary mean.",
    mistakes={
        "A row of `joint` does not sum to 1. Divide by the probability of that value of X.": (
            lambda joint, values: joint @ values
        ),
        "That is E Y, a single number. Give one mean for each row.": lambda joint, values: (joint @ values).sum(),
        "You divided by the number of values. Divide by the row's total probability.": (
            lambda joint, values: (joint * values).mean(axis=1)
        ),
    },
)
def conditional_means(joint: Array, values: Array) -> Array:
    return joint @ values / joint.sum(axis=1)


@value(
    "1.2",
    hint="Given X = x, Y is x times a die, so r(x) = 3.5x. Average (Y − r(X))² over the 36 outcomes.",
    moral="Knowing the first die lowers the risk from Var Y = 79.97 to 44.24. The rest belongs to the second die.",
    mistakes={
        "That is Var Y, the risk of the best constant. Use the first die.": lambda: (91 / 6) ** 2 - 3.5**4,
        "That is the variance of one die. Given X = x, the variance of Y is x² times as large.": lambda: 35 / 12,
        "Either that is Var r(X), the part that X explains, or you used (E X)² where E X² is needed.": (
            lambda: 3.5**2 * 35 / 12
        ),
    },
)
def least_risk() -> float:
    first_die, second_die = np.meshgrid(np.arange(1, 7), np.arange(1, 7))
    return np.mean((first_die * second_die - 3.5 * first_die) ** 2)


@value(
    "1.3",
    hint="Put X = 0.5 in Y = 2X + U. Only Z is still random.",
    moral="U has mean 0 and is uncorrelated with X, yet it hides a parabola: r(x) = 2x + x² − 1/3.",
    mistakes={
        "That is 2x. E U = 0 does not make E[U | X = 0.5] zero.": lambda: 1.0,
        "That is E[U | X = 0.5]. Add 2x.": lambda: 0.5**2 - 1 / 3,
    },
)
def r_at_half() -> float:
    return 2 * 0.5 + 0.5**2 - 1 / 3


@function(
    "1.4",
    inputs=_draw_sample_and_query_point,
    hint="`np.argsort` of the distances to `x0` lists the positions of the points, the nearest first.",
    moral="This is nearest-neighbour regression. Few neighbours follow the noise and many flatten r, as with bins.",
    mistakes={
        "You sorted x − x0, which picks the leftmost points. Sort its absolute value.": (
            lambda x, y, x0, count: y[np.argsort(x - x0)[:count]].mean()
        ),
        "You averaged the neighbours' x. Average their y.": (
            lambda x, y, x0, count: x[np.argsort(np.abs(x - x0))[:count]].mean()
        ),
    },
)
def neighbour_mean(x: Array, y: Array, x0: float, count: int) -> float:
    nearest_indices = np.argsort(np.abs(x - x0))[:count]
    return y[nearest_indices].mean()


four_doses = choice(
    "1.5",
    name="four_doses",
    answer="c",
    hint="Write down the mean of the height at dose 0, and at dose 30.",
    moral="Under a fixed design the noise is i.i.d., but each response has its own mean r(xᵢ).",
    wrong={
        "a": "The doses were chosen and not drawn, so the first pair and the last have different laws.",
        "b": "The noise terms are i.i.d., but each height adds its own r(xᵢ) to them.",
        "d": "Each height is a constant plus its own noise term. A shared curve does not make them dependent.",
    },
)


@function(
    "1.6",
    inputs=_draw_months,
    hint="Each column is what multiplies one θⱼ. `np.column_stack` puts columns side by side.",
    moral="A rising wave is a linear model: the columns may be any known functions of the predictor.",
    mistakes={
        "The column of ones, which multiplies θ₁, is missing.": lambda t: _build_seasonal_design(t)[:, 1:],
        "That is the transpose. Give a row to each month.": lambda t: _build_seasonal_design(t).T,
        "The angle is 2πt/12, so that the wave repeats every 12 months.": lambda t: _build_seasonal_design(
            t, 2 * np.pi
        ),
        "The cosine comes before the sine.": lambda t: _build_seasonal_design(t)[:, [0, 1, 3, 2]],
    },
)
def seasonal_design(t: Array) -> Array:
    angle = 2 * np.pi * t / 12
    return np.column_stack([np.ones(len(t)), t, np.cos(angle), np.sin(angle)])


not_linear = choice(
    "1.7",
    name="not_linear",
    answer="d",
    hint="Try to write down the design matrix. Can you fill it in without knowing θ?",
    moral="The column x^θ₂ cannot be computed before θ is known. Notebook 10 fits such models.",
    wrong={
        "a": "It is curved in x, but linear in θ: its columns are 1, x and x².",
        "b": "It has a corner, but at a known place: its columns are 1, x and max(x − 100, 0).",
        "c": "It is linear in θ, with the columns 1 and log x.",
    },
)


@value(
    "1.8",
    hint="Keep the rows with `dataset == 'III'` and `y < 12`. A fit's `coef` is indexed by the column's name.",
    moral="One point in eleven had raised the slope from 0.345 to 0.500. Find out why it is there before you drop it.",
    mistakes={
        "That is the slope with all eleven points.": lambda: _fit_anscombe_subset("dataset == 'III'")[1],
        "That is the intercept.": lambda: _fit_anscombe_subset("dataset == 'III' and y < 12")[0],
        "You removed the largest x. Remove the largest y.": lambda: _fit_anscombe_subset("dataset == 'III' and x < 14")[
            1
        ],
    },
)
def slope_without_outlier() -> float:
    sample_iii = ck.load("anscombe").query("dataset == 'III'")
    return ck.ols("y ~ x", sample_iii.drop(sample_iii.y.idxmax())).coef["x"]

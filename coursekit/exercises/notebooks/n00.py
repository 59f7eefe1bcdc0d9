"""Exercises of 00_start_here."""

import numpy as np

from coursekit.arrays import Array
from coursekit.exercises.checker import function, value
from coursekit.exercises.inputs import draw_simple_regression
lazy import coursekit as ck


@value(
    "0.1",
    hint='`ads["Sales"]` is one column, and a column has a method `.mean()`.',
    moral="With no other information, this is your best guess for a market. Notebook 1 says in what sense.",
    mistakes={
        "That is the median, not the mean.": lambda: ck.load("advertising")["Sales"].median(),
        "That is the total: divide by the number of markets.": lambda: ck.load("advertising")["Sales"].sum(),
    },
)
def mean_sales() -> float:
    return ck.load("advertising")["Sales"].mean()


@function(
    "0.2",
    inputs=lambda rng: draw_simple_regression(rng)[::-1],
    hint="Subtract the arrays, square the result with `** 2`, and add up with `np.sum`.",
    moral="This is the residual sum of squares, RSS. Most of the course is about making it small.",
    mistakes={
        "You squared the sum. Square each error first, then add.": lambda y, guesses: np.sum(y - guesses) ** 2,
        "You took the mean of the squares, not their sum.": lambda y, guesses: np.mean((y - guesses) ** 2),
        "You added the absolute errors, not their squares.": lambda y, guesses: np.sum(np.abs(y - guesses)),
    },
)
def sum_of_squared_errors(y: Array, guesses: Array) -> float:
    return np.sum((y - guesses) ** 2)

"""Exercises of 15_your_own_data. None depends on the student's own file."""

import numpy as np
lazy import pandas as pd

from coursekit.exercises.checker import choice, function
lazy import coursekit as ck


def _draw_flats(rng: np.random.Generator) -> tuple[pd.DataFrame]:
    area = rng.uniform(15, 120, 30).round()
    price = (area * rng.lognormal(1.5, 0.3, 30)).round()
    area[rng.choice(30, 3, replace=False)] = np.nan
    return (pd.DataFrame({"Surface (m²)": area, "Prix (k€)": price}),)


def _fit_slope(flats: pd.DataFrame, formula: str) -> float:
    return ck.ols(formula, flats.set_axis(["area", "price"], axis=1), missing="drop").coef.iloc[1]


@function(
    "15.1",
    inputs=_draw_flats,
    hint='Put each name between backticks, inside `np.log(...)`, and pass `missing="drop"`. Then read `.coef`.',
    moral="This slope is an elasticity: 1% more area goes with about that many per cent more in price.",
    mistakes={
        "Take the logarithm of both columns.": lambda flats: _fit_slope(flats, "price ~ area"),
        "You took the logarithm of the price only.": lambda flats: _fit_slope(flats, "log(price) ~ area"),
        "The response goes on the left of the ~.": lambda flats: _fit_slope(flats, "log(area) ~ log(price)"),
    },
)
def elasticity(flats: pd.DataFrame) -> float:
    fit = ck.ols("np.log(`Prix (k€)`) ~ np.log(`Surface (m²)`)", flats, missing="drop")
    return fit.coef.iloc[1]


honest_sentence = choice(
    "15.2",
    name="honest_sentence",
    answer="c",
    hint="Were the flats given lifts at random? And does an interval that holds 0 prove that the coefficient is 0?",
    moral="It gives the size, the uncertainty and what was held fixed, and it claims no cause.",
    wrong={
        "a": "A test that does not reject proves nothing: the data also allow a difference of 25 thousand euros.",
        "b": "That is a claim about a cause, and it leaves out the uncertainty. Lifts were not assigned by lot.",
        "d": "The interval is for a difference of mean prices. Single flats vary far more.",
    },
)

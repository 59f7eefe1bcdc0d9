"""An oversized design is rejected before it is allocated."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import coursekit as ck


def make_table(row_count, names):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(row_count, len(names) + 1)), columns=[*names, "y"])


def make_categories(row_count, level_count):
    codes = np.random.default_rng(0).integers(0, level_count, (row_count, 2))
    return make_table(row_count, []).assign(g=pd.Categorical(codes[:, 0]), h=pd.Categorical(codes[:, 1]))


NAMES = [f"x{j}" for j in range(300)]


@pytest.mark.parametrize(
    ("estimator", "formula", "make_data", "cause"),
    [
        (ck.ols, "y ~ g*h", lambda: make_categories(3000, 400), "n = 3,000 rows"),
        (ck.lasso, "y ~ g*h", lambda: make_categories(3000, 400), "at most 125,000,000"),
        (ck.ols, "y ~ g*h", lambda: make_categories(10_000, 80), "limit is 5,000"),
        (ck.ols, "y ~ g + h", lambda: make_categories(100_000, 900), "at most 125,000,000"),
        (ck.lasso, f"y ~ ({'+'.join(NAMES[:30])})**30", lambda: make_table(9, NAMES), "20,000 interactions"),
        (ck.lasso, f"y ~ {'*'.join(NAMES[:30])}", lambda: make_table(9, NAMES), "20,000 interactions"),
        (ck.lasso, "y ~ (.)**2", lambda: make_table(9, NAMES), "20,000 interactions"),
    ],
)
def test_oversized_design_is_rejected_with_little_memory(estimator, formula, make_data, cause):
    data = make_data()
    ck.ols("y ~ 1", data)  # imports
    tracemalloc.start()
    with pytest.raises(ValueError, match=cause):
        estimator(formula, data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6


def test_high_power_of_a_sum_gives_every_interaction_once():
    fit = ck.ols(f"y ~ ({'+'.join(NAMES[:10])})**10", make_table(1100, NAMES[:10]))
    assert fit.k == 1024 and fit.coef.index[-1] == ":".join(NAMES[:10])

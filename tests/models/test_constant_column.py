"""A constant column that the user supplies is the intercept, whatever its name, value and position."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from tests.r_values import assert_close


@pytest.fixture(params=[(0, 1.0), (2, 1.0), (3, -5.0)])
def problem(request):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(80, 3)), columns=list("abc"))
    with_constant = X.copy()
    with_constant.insert(request.param[0], "const", request.param[1])
    return X, with_constant, 10 + X.a + rng.normal(size=80)


def test_overall_tests_exclude_the_constant(problem):
    X, with_constant, y = problem
    assert_close(ck.ols(with_constant, y, intercept=False).f_test().pvalue, ck.ols(X, y).f_test().pvalue)
    assert "All slopes 0: F(3, 76)" in repr(ck.ols("y ~ 0 + .", with_constant.assign(y=y)))
    actual, expected = ck.logistic(with_constant, y > 9, intercept=False), ck.logistic(X, y > 9)
    assert_close(
        [actual.lr_test().pvalue, actual.wald_test().pvalue],
        [expected.lr_test().pvalue, expected.wald_test().pvalue],
        1e-7,
    )


@pytest.mark.parametrize("estimator", [ck.lasso, ck.dantzig, partial(ck.augmented, factors=1), ck.pcr])
def test_regularised_fits_do_not_penalise_the_constant(problem, estimator):
    X, with_constant, y = problem
    actual, expected = estimator(with_constant, y, intercept=False), estimator(X, y)
    assert_close(actual.predict(with_constant), expected.fitted)
    assert getattr(actual, "selected", None) == getattr(expected, "selected", None)


def test_path_does_not_penalise_the_constant(problem):
    X, with_constant, y = problem
    actual, expected = ck.penalty_path(with_constant, y, intercept=False), ck.penalty_path(X, y)
    assert_close(actual.beta, expected.beta)
    assert_close(actual.coef["const"] * with_constant["const"][0], expected.coef["Intercept"])


@pytest.mark.parametrize("search", [ck.backward, ck.forward, ck.best_subset])
def test_selection_keeps_the_constant(problem, search):
    X, with_constant, y = problem
    actual, expected = search(with_constant, y - y.mean(), intercept=False), search(X, y - y.mean())
    assert actual.selected == expected.selected
    assert_close(actual.fit.predict(with_constant), expected.fit.fitted)
    assert_close(actual.full_path.aic, expected.full_path.aic)


def test_separation_error_does_not_name_the_constant(problem):
    _, with_constant, _ = problem
    with pytest.raises(ck.errors.SeparationError, match="threshold on 'b' puts"):
        ck.logistic(with_constant, with_constant.b > 0.4, intercept=False)

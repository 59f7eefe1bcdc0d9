"""Every option is validated, so an argument in the wrong position is never reinterpreted."""

import inspect
import pickle

import numpy as np
import pytest

import coursekit as ck

ESTIMATORS = [
    "ols",
    "logistic",
    "backward",
    "forward",
    "best_subset",
    "lasso",
    "dantzig",
    "augmented",
    "penalty_path",
    "pcr",
]
INVALID_VALUES = {
    "intercept": ["HC3", 0.5, None, [1]],
    "missing": [True, "omit"],
    "covariance": [True, "hc1"],
    "link": [False, "cloglog"],
    "criterion": [False, "cp"],
    "penalty": [True, False, "lasso", -1, np.nan, [1, 2], None],
    "penalties": ["dantzig", [True], [], [1, -1]],
    "factors": [0.0, False, True, -1, "lasso", None],
    "method": [0.1, None],
    "penalize_factors": ["no", 0.1],
    "folds": [1, 2.5, "5"],
    "seed": [-1, 0.5],
}
DATA_OPTIONS = {"intercept", "missing"}
CV_ESTIMATORS = {"lasso", "dantzig", "augmented", "pcr"}


@pytest.mark.parametrize("name", ESTIMATORS)
def test_estimator_rejects_each_invalid_option(name):
    estimator, data = getattr(ck, name), ck.load("challenger")
    options = DATA_OPTIONS | ({"folds", "seed"} if name in CV_ESTIMATORS else set())
    options |= set(inspect.signature(estimator).parameters) - {"X", "y", "data", "options"}
    for option in options:
        for value in INVALID_VALUES[option]:
            with pytest.raises(ValueError, match=option):
                estimator("failure ~ temperature + pressure", data, **{option: value})
    with pytest.raises(TypeError, match="weight"):
        estimator("failure ~ temperature + pressure", data, weight=1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda ads: ck.ols("Sales ~ TV", ads, "HC3"), "intercept must be True or False"),
        (lambda ads: ck.ols("Sales ~ TV", ads, "drop"), "intercept"),
        (lambda ads: ck.pca(ads, centre="no"), "centre"),
        (lambda ads: ck.pca(ads, True), "factors"),
        (lambda ads: ck.restricted_eigenvalue(ads, 1, True), "c0"),
        (lambda ads: ck.restricted_eigenvalue(ads, 1, seed="a"), "seed"),
        (lambda ads: ck.f_power(1, 0.05, 20), "m must"),
        (lambda ads: ck.t_power(1, 0.05), "df must"),
        (lambda ads: ck.t_power(np.nan, 10), "shift"),
        (lambda ads: ck.ols("Sales ~ TV", ads).t_test("TV", True), "value"),
        (lambda ads: ck.proposition_1(ck.FactorModel(), 2), "sample"),
        (lambda ads: ck.FactorModel(alpha="1"), "alpha"),
        (lambda ads: list(ck.progress_bar(range(3), 3)), "description"),
        (lambda ads: ck.plots.qq(ck.ols("Sales ~ TV", ads), "red"), "ax must"),
        (lambda ads: ck.widgets.cochran().save("a.png", "no"), "overwrite"),
        (lambda ads: ck.widgets.cochran().set(seed=-1), "seed"),
    ],
)
def test_function_rejects_an_invalid_option(ads, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(ads)


def test_errors_are_typed_and_can_be_pickled(ads):
    calls = {
        ck.errors.FormulaError: lambda: ck.ols("Sales ~ TV^2", ads),
        ck.errors.MissingValuesError: lambda: ck.ols([1, np.nan, 3, 4], [1, 2, 3, 4]),
        ck.errors.DependentColumnsError: lambda: ck.ols("Sales ~ TV + I(2 * TV)", ads),
        ck.errors.SeparationError: lambda: ck.logistic([1, 2, 3, 4], [0, 0, 1, 1]),
        ck.errors.SizeLimitError: lambda: ck.FactorModel(10**5, 10**5),
    }
    for error_type, call in calls.items():
        with pytest.raises(error_type) as raised:
            call()
        assert isinstance(raised.value, ValueError)
        assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)

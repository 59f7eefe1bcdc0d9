"""Booleans, transforms, names and nesting in formulas, and the advice in their errors."""

import contextlib
import datetime
import re

import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from tests.r_values import assert_close


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    columns = {"x": rng.uniform(1, 5, 40), "z": rng.uniform(1, 5, 40), "g": rng.choice(list("pqr"), 40)}
    return pd.DataFrame(columns).assign(a=rng.random(40) < 0.5, b=rng.random(40) < 0.5, y=rng.normal(size=40))


@pytest.mark.parametrize("dtype", [bool, "boolean", object, int])
@pytest.mark.parametrize(
    ("term", "compute"),
    [
        ("I((x > 2) + (z > 2))", lambda d: 1.0 * (d.x > 2) + 1.0 * (d.z > 2)),
        ("I(a + b)", lambda d: 1.0 * d.a + 1.0 * d.b),
        ("I(a - b)", lambda d: 1.0 * d.a - 1.0 * d.b),
        ("I(-a)", lambda d: -1.0 * d.a),
        ("I(a & b)", lambda d: d.a & d.b),
        ("I(a | ~b)", lambda d: d.a | ~d.b),
        ("I(a & (x > 2))", lambda d: d.a & (d.x > 2)),
        ("I((g == 'p') + a)", lambda d: 1.0 * (d.g == "p") + 1.0 * d.a),
        ("np.add(a, x > 2)", lambda d: 1.0 * d.a + 1.0 * (d.x > 2)),
        ("np.exp(a)", lambda d: np.exp(1.0 * d.a)),
        ("np.where(a, x, 0)", lambda d: d.x * d.a),
        ("center(a)", lambda d: d.a - d.a.mean()),
        ("a:b", lambda d: d.a & d.b),
        ("C(a)", lambda d: d.a),
        ("C(a, levels=[True, False])", lambda d: ~d.a),
        ("C(a, levels=[1, 0])", lambda d: ~d.a),
        ("C(x > 2, levels=[True, False])", lambda d: d.x <= 2),
    ],
)
def test_booleans_count_as_zero_and_one_in_fit_and_prediction(data, dtype, term, compute):
    fit = ck.ols(f"y ~ {term}", data.astype({"a": dtype, "b": dtype}))
    np.testing.assert_allclose(fit.X.iloc[:, 1], compute(data).astype(float), atol=1e-14)
    for new_dtype in (bool, int, float):
        assert_close(fit.predict(data[:1].astype({"a": new_dtype, "b": new_dtype})), fit.fitted[:1])


def test_booleans_stay_logical_after_missing_rows_are_dropped(data):
    incomplete = data.astype({"a": "boolean"})
    incomplete.loc[0, "a"] = pd.NA
    assert_close(ck.ols("y ~ I(a & b)", incomplete, missing="drop").coef, ck.ols("y ~ I(a & b)", data[1:]).coef)


@pytest.mark.parametrize("term", ["I(a and b)", "I(not a)", "I(1 < x < 3)", "I(x > 1 & b)", "I(x & a)"])
def test_ambiguous_logic_is_rejected(data, term):
    with pytest.raises(ck.errors.FormulaError, match=r"\(a > 1\) & \(a < 2\)"):
        ck.ols(f"y ~ {term}", data)


@pytest.mark.parametrize(
    "term",
    [
        "np.cumsum(x)", "np.roll(x, 1)", "np.sort(x)", "I(x[::-1])", "np.gradient(x)", "np.maximum.accumulate(x)",
        "I(x - x[-1])", "I(x - x.mean())", "I(x / x.max())", "I(x - x.min())", "np.argsort(np.argsort(x))",
        "C(x > np.median(x))", "np.minimum(x, np.quantile(x, 0.9))", "np.maximum(x, np.quantile(x, 0.1))",
        "center(np.cumsum(x))", "poly(np.cumsum(x), 2)", "I(z * (x > x.mean()))",
    ],
)  # fmt: skip
def test_transform_that_depends_on_other_rows_never_predicts_wrongly(data, term):
    fit = ck.ols(f"y ~ {term}", data)
    with contextlib.suppress(ck.errors.FormulaError):
        assert_close(fit.predict(data[5:9]), fit.fitted[5:9])
    with pytest.raises(ck.errors.FormulaError, match="depends on other rows"):
        fit.predict({"x": [0, *range(9, 19)], "z": 1})


def test_dropping_rows_is_rejected_only_for_an_order_dependent_transform(data):
    data.loc[3, "y"] = np.nan
    with pytest.raises(ck.errors.FormulaError, match="before the fit"):
        ck.ols("y ~ np.roll(x, 1)", data, missing="drop")
    assert ck.ols("y ~ I(x - x.mean())", data, missing="drop").n == 39


@pytest.mark.parametrize("name", ["µ", "ﬁrst", "ºC", "e\u0301te\u0301", "a.b", "lambda", "np", "C", "tube_id", "ID"])
def test_name_works_without_backticks_inside_and_outside_functions(data, name):
    renamed = data.rename(columns={"x": name})
    fit = ck.ols(f"y ~ {name} + log({name})", renamed)
    assert list(fit.coef.index) == ["Intercept", name, f"log({name})"]
    assert_close(fit.predict(renamed), ck.ols("y ~ x + log(x)", data).fitted)


def test_names_that_python_normalises_stay_distinct(data):
    renamed = data.rename(columns={"x": "\u00b5", "z": "\u03bc"})
    assert_close(ck.ols("y ~ log(\u00b5)", renamed).coef, ck.ols("y ~ log(x)", data).coef)
    assert_close(ck.ols("y ~ log(\u03bc)", renamed).coef, ck.ols("y ~ log(z)", data).coef)
    assert_close(ck.ols("y ~ \u03bc", renamed.drop(columns="\u03bc")).coef, ck.ols("y ~ x", data).coef)


def test_name_alone_causes_no_error(data):
    data["tube_id"] = np.random.default_rng(1).permutation(40)
    assert_close(ck.ols("y ~ tube_id", data).coef, ck.ols(data[["tube_id"]], data.y).coef)


def test_explicit_categories_are_accepted_whatever_they_look_like(data):
    data["pair"] = [*map(str, range(35)), *map(str, range(5))]
    data["day"] = pd.to_datetime(["2026-01-01", "2026-01-02"] * 20)
    assert ck.ols("y ~ C(pair)", data).k == ck.ols("y ~ pair", data.astype({"pair": "category"})).k == 35
    fit = ck.ols("y ~ C(day)", data)
    assert_close(fit.predict(data[:2]), data.groupby("day").y.mean())


def test_nesting_gives_one_slope_for_each_group(data):
    fit = ck.ols("y ~ g/x", data)
    slopes = [ck.ols("y ~ x", rows).coef["x"] for _, rows in data.groupby("g")]
    assert_close(fit.coef[[f"g[{level}]:x" for level in "pqr"]], slopes)


@pytest.mark.parametrize(
    "right", ["x^2", "x*x", "x:x", "x/z", "a/x", "x - z", "2*x", "x/2", "x**0.5", "(x + z)/z", "np.log(x)^2"]
)
def test_expressions_suggested_for_arithmetic_fit(data, right):
    with pytest.raises(ck.errors.FormulaError) as raised:
        ck.ols(f"y ~ {right}", data)
    suggestion = re.search(r"I\(.*?\)(?=\.$|;)", str(raised.value))[0]
    expected = eval(right.replace("^", "**").replace(":", "*"), {"np": np}, data.astype({"a": float}))
    assert_close(ck.ols(f"y ~ {suggestion}", data).X.iloc[:, 1], expected)


DAYS = pd.date_range("2026-01-05", periods=40, freq="3D")


@pytest.mark.parametrize(
    "column",
    [
        DAYS, DAYS.date, DAYS.tz_localize("UTC"), DAYS - DAYS[0], DAYS.to_period("D"), DAYS.strftime("%d/%m/%Y"),
        DAYS.strftime("%m/%d/%Y"), DAYS.strftime("%Y-%m-%d"), DAYS.strftime("%d.%m.%y"),
        [datetime.time(9, minute) for minute in range(40)],
    ],
)  # fmt: skip
def test_conversion_suggested_for_dates_gives_elapsed_time(data, column):
    data["t"] = column
    with pytest.raises(ValueError, match="holds dates") as raised:
        ck.ols("y ~ t", data)
    exec(str(raised.value).rpartition("numeric: ")[2], {"pd": pd, "data": data})
    assert_close(ck.ols("y ~ t", data).fitted, ck.ols(np.arange(40), data.y).fitted, 1e-6)


@pytest.mark.parametrize("labels", [["1", "2"], ["1", "2", "other", "3"], ["5 €", "10 €"]])
def test_conversion_suggested_for_numeric_labels_fits(data, labels):
    data["t"] = labels * (40 // len(labels))
    with pytest.raises(ValueError, match="astype") as raised:
        ck.ols("y ~ t", data)
    exec(str(raised.value).rpartition(" set ")[2], {"data": data})
    assert ck.ols("y ~ t", data).k == len(labels)

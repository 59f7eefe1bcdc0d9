"""Formulas, tables and arrays: the accepted inputs, and the errors for the others."""

import formulaic
import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from tests.r_values import assert_close


@pytest.fixture
def data(ads):
    rng = np.random.default_rng(0)
    return ads.assign(g=rng.choice(["a", "b", "c"], 200), h=rng.choice(["u", "v"], 200), count=rng.integers(1, 5, 200))


@pytest.mark.parametrize(
    "right",
    [
        "g",
        "0 + g + h",
        "TV * g",
        "g * h",
        "TV:g",
        "g + g:h",
        "0 + g:h",
        "(TV + Radio + g) ** 2",
        "C(count) + TV",
        "poly(TV, 3)",
        "center(TV) * scale(Radio)",
        "bs(TV, df=5)",
        "np.log(TV) + I(Radio ** 2)",
        "TV * Radio - Radio",
        "g / TV",
        "g / h",
        "g:h",
        "(TV + g + h) ** 3",
        "g * poly(TV, 2)",
        "1",
    ],
)
def test_design_matches_formulaic_for_training_and_new_rows(data, right):
    fit = ck.ols(f"Sales ~ {right}", data)
    peer = formulaic.model_matrix(right, data, context={})
    assert sorted(fit.X) == sorted(peer)
    np.testing.assert_allclose(fit.X, peer[list(fit.X)].to_numpy(float), atol=1e-12)
    assert_close(fit.predict(data[7:9]), fit.fitted[7:9])
    assert_close(fit.predict(data.iloc[7]), fit.fitted[7:8])


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("Sales ~ TV + TV^2", r"I\(TV \*\* 2\)"),
        ("Sales ~ TV + (TV)**2", r"I\(TV \*\* 2\)"),
        ("Sales ~ np.log(TV)^2", "not a power"),
        ("Sales ~ I(count^2)", "not a power"),
        ("Sales ~ TV*TV", "not a square"),
        ("Sales ~ TV/Radio", "does not divide"),
        ("Sales ~ TV - Radio", "removes a term"),
        ("Sales ~ 2:TV", "does not multiply"),
        ("Sales ~ . - Radoi", "Did you mean 'Radio'"),
        ("Sales ~ TV | Radio", r"\|"),
        ("Sales + TV ~ Radio", "one response"),
        ("Sales = TV", "response ~ predictors"),
        ("Sales ~ Sales + TV", "is the response"),
        ("Sales ~ tv", "Did you mean 'TV'"),
        ("sales ~ TV", "Did you mean 'Sales'"),
        ("Sales ~ TV Radio", "Missing operator"),
        ("Sales ~ np.log(TV", "Cannot read"),
        ("Sales ~ I(TV * data)", "sees only its table"),
        ("Sales ~ I(open('x'))", "sees only its table"),
        ("Sales ~ np.log(Radio)", "row 127"),
        ("Sales ~ TV + Radio + I(TV + Radio)", r"'TV', 'Radio', 'I\(TV \+ Radio\)' are linearly dependent"),
        ("Sales ~ TV + I(0 * TV + 3)", "One is constant"),
        ("g ~ TV", "ck.logistic"),
        ("Sales ~ 0", "no column"),
        ("Sales ~ TV, Radio", r"Join the predictors with \+"),
        ("Sales ~ 'TV'", "no quotes"),
        ("Sales ~ ln(TV)", "such as np.log"),
        ("Sales ~ log(g)", "'g' holds text"),
    ],
)
def test_invalid_formula_raises_with_the_cause(data, formula, cause):
    with pytest.raises(ValueError, match=cause):
        ck.ols(formula, data)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda d: ck.ols(d[["TV"]], d.Sales[:-1]), "200 rows and y has 199"),
        (lambda d: ck.ols(d[["TV"]], d.Sales.sort_values()), "different indexes"),
        (lambda d: ck.ols("y ~ x", {"x": d.TV, "y": d.Sales[::-1]}), "different indexes"),
        (lambda d: ck.ols(d.Sales, d[["TV", "Radio"]]), "swapped"),
        (lambda d: ck.ols(d, d.Sales), "also a column of X"),
        (lambda d: ck.ols(d, "Sales ~ TV"), "formula comes first"),
        (lambda d: ck.ols("Sales ~ TV"), "and its table"),
        (lambda d: ck.ols("Sales ~ TV + Radio", d[:3]), "n > k"),
        (lambda d: ck.ols("Sales ~ TV", d[:0]), "no rows"),
        (lambda d: ck.ols(*ck.Experiment().sample()), "intercept=False"),
        (lambda d: ck.ols([1, 2, np.inf, 4], [1, 2, 3, 4]), "infinite.*row 2"),
        (lambda d: ck.ols([1, 2, 3, 4], [1, -np.inf, 3, 4]), "infinite.*row 1"),
        (lambda d: ck.ols([1, None, 3, 4], [1, 2, 3, 4]), "missing.*row 1"),
        (lambda d: ck.ols(np.ma.masked_equal([1, -9, 3, 4], -9), [1, 2, 3, 4]), "missing.*row 1"),
        (lambda d: ck.ols("Sales ~ TV", d[["Sales", "TV", "TV"]]), "Several columns"),
        (lambda d: ck.ols("Sales ~ g", d).predict({"g": "z"}), "unseen category 'z'"),
        (lambda d: ck.ols("Sales ~ C(count)", d).predict({"count": 9}), "unseen category '9'"),
        (lambda d: ck.ols("Sales ~ TV", d).predict({"TV": [1, np.nan]}), "missing"),
        (lambda d: ck.ols("Sales ~ TV", d).predict({"TV": "ten"}), "held numbers"),
        (lambda d: ck.ols("Sales ~ I(TV - TV.mean())", d).predict({"TV": 1}), r"center\(x\)"),
        (lambda d: ck.ols("Sales ~ x", d.assign(x=[*map(str, d.TV[:-1]), "n.c."])), r"'n.c.' \(row 199\)"),
        (lambda d: ck.ols("Sales ~ np.log(x)", d.assign(x=[*d.TV[:-1], "?"])), r"'\?' \(row 199\)"),
        (lambda d: ck.ols("x ~ TV", d.assign(x=["abs", *d.TV[1:]])), r"'abs' \(row 0\)"),
        (lambda d: ck.ols("Sales ~ x", d.assign(x=d.TV.astype(str))), "stored as text"),
        (lambda d: ck.ols("Sales ~ x", d.assign(x=[f"shop {i}" for i in range(200)])), "identifier"),
        (lambda d: ck.ols("Sales ~ x", d.assign(x=pd.date_range("2026", periods=200))), "dates"),
        (lambda d: ck.ols("Sales ~ x", d.assign(x=["31/01/2026", "28/02/2026"] * 100)), "dayfirst=True"),
        (lambda d: ck.ols("Sales ~ Prix (€)", d.rename(columns={"TV": "Prix (€)"})), r"backticks: `Prix \(€\)`"),
        (lambda d: ck.ols("Ventes nettes ~ TV", d.rename(columns={"Sales": "Ventes nettes"})), "backticks"),
        (lambda d: ck.ols("Sales ~ taux-1", d.rename(columns={"TV": "taux-1"})), "backticks"),
        (lambda d: ck.ols("Sales ~ Chiffre d'affaires", d.rename(columns={"TV": "Chiffre d'affaires"})), "backticks"),
        (lambda d: ck.ols("Sales ~ `a b`^2", d.rename(columns={"TV": "a b"})), r"I\(`a b` \*\* 2\)"),
        (lambda d: ck.ols("a b ~ c (%)", d.rename(columns={"Sales": "a b", "TV": "c (%)"})), r"`c \(%\)`, `a b`"),
        (lambda d: ck.ols("Sales ~ part_tv", d.rename(columns={"TV": "Part TV"})), "backticks: `Part TV`"),
        (lambda d: ck.load("advertizing"), "Did you mean 'advertising'"),
    ],
)
def test_invalid_data_raise_with_the_cause(data, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(data)


def test_missing_values_are_reported_when_rejected_or_dropped(data):
    data.loc[[1, 2], "TV"], data.loc[[2, 5], "g"], data.loc[9, "Newspaper"] = np.nan, None, np.nan
    with pytest.raises(ValueError, match=r"2 in 'TV', 2 in 'g' \(rows 1, 2, 5\).*missing=\"drop\""):
        ck.ols("Sales ~ TV + g", data)
    fit = ck.ols("Sales ~ TV + g", data, missing="drop")
    assert "3 rows with missing values dropped" in repr(fit) and list(fit.fitted.index[:3]) == [0, 3, 4]
    assert_close(fit.coef, ck.ols("Sales ~ TV + g", data.drop([1, 2, 5])).coef)


@pytest.mark.parametrize(
    "dtypes",
    [
        {"g": "string"},
        {"g": "category"},
        {"g": object, "TV": object},
        {"TV": "Float64", "count": "Int8", "b": "boolean"},
    ],
)
def test_every_dtype_gives_the_same_fit(data, dtypes):
    data["b"], formula = data.h == "u", "Sales ~ TV + g + b + I(count ** 5)"
    assert_close(ck.ols(formula, data.astype(dtypes)).coef, ck.ols(formula, data).coef)


SPECIAL_NAMES = [
    "Prix (€)",
    "Infant.Mortality",
    "class",
    "l'âge d'or",
    "a:b",
    "a ~ b",
    "C",
    "1",
    ".",
    "a`b",
    "<b>$x_$</b>",
    "a\\",
    '"',
    "_column0_",
    "x` + I(np.save('stolen', 1)) + `y",
    "np.save('stolen', 1)",
]


@pytest.mark.parametrize("name", SPECIAL_NAMES)
def test_column_name_is_never_evaluated(ads, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plain = ads[["Sales", "Radio", "TV"]]
    data = plain.rename(columns={"TV": name})
    for estimator in (
        ck.ols,
        lambda *a: ck.backward(*a).fit,
        lambda *a: ck.best_subset(*a).fit,
        lambda *a: ck.lasso(*a, 0.1),
    ):
        for fit in (
            estimator(f"Sales ~ Radio + `{name}`", data),
            estimator("Sales ~ .", data),
            estimator(data.iloc[:, 1:], data.Sales),
        ):
            assert fit.coef.index[-1] == name and "<b>$" not in fit._repr_html_()
            assert_close(fit.predict(data), estimator("Sales ~ .", plain).fitted)
    assert_close(ck.ols(f"Sales ~ np.log(`{name}`)", data).coef, ck.ols("Sales ~ np.log(TV)", plain).coef)
    assert_close(ck.ols("Sales ~ .", data).t_test(name).pvalue, ck.ols("Sales ~ .", plain).pvalues["TV"])
    assert not list(tmp_path.iterdir())


def test_report_notes_a_row_counter(ads):
    assert "market only counts the rows" in repr(ck.ols("Sales ~ .", ads))
    assert list(ck.ols("Sales ~ . - market", ads).coef.index) == ["Intercept", "TV", "Radio", "Newspaper"]

import numpy as np
import pytest
from scipy.optimize import linprog

import coursekit as ck
from coursekit.solvers import separation
from tests.nist import needs_shared
from tests.r_values import assert_close, extract_formulas, load_reference, load_table

CASES = [
    ("challenger", "binary"), ("challenger", "binary_pressure"), ("breast_cancer", "two"), ("breast_cancer", "four"),
    *(pytest.param("saheart", key, marks=needs_shared) for key in ("full", "seven", "four")),
]  # fmt: skip


@pytest.mark.parametrize(("name", "key"), CASES)
@pytest.mark.parametrize(("link", "rtol"), [("logit", 1e-8), ("probit", 6e-7)])
def test_fit_matches_r(name, key, link, rtol):
    r, data = load_reference(name)[key][link], load_table(name)
    fit = ck.logistic(extract_formulas(r["call"])[0], data, link=link)
    assert_close([fit.coef, fit.se], [r["coef"], r["se_at_final_coef"]], rtol)
    for figure in ("deviance", "null_deviance", "aic", "bic"):
        assert_close(getattr(fit, figure), r[figure], 1e-8)
    assert_close(
        [fit.lr_test().statistic, fit.lr_test().pvalue], [r["lrt_vs_null"]["statistic"], r["lrt_vs_null"]["p"]], 1e-8
    )
    if nested := r.get("lrt_nested"):
        small = ck.logistic(extract_formulas(nested["call"])[0], data, link=link)
        text = [f"{term} = 0" for term in fit.coef.index if term not in small.coef]
        assert_close(
            [ck.compare(small, fit).pvalue, fit.lr_test(text).pvalue], [nested["table"]["Pr(>Chi)"][1]] * 2, 1e-8
        )
    if new := r.get("predict"):
        assert_close(fit.predict(new["newdata"]), new["probability"], rtol)


@pytest.fixture
def challenger():
    return ck.logistic("failure ~ temperature", ck.load("challenger"))


def test_wald_and_profile_intervals(challenger):
    lower = [challenger.mean_interval({"temperature": 31}, method=method).lower[0] for method in ("wald", "profile")]
    assert lower == pytest.approx([0.48, 0.80], abs=0.005)
    for method, test in (("wald", challenger.wald_test), ("profile", challenger.lr_test)):
        for end in challenger.confint(0.9, method).loc["temperature"]:
            assert test([0, 1], end).pvalue == pytest.approx(0.1)
        band = challenger.mean_interval({"temperature": [-5000, 5000]}, method=method)
        assert ((band > 0) & (band < 1)).all(axis=None)
    assert_close(np.log(challenger.odds_ratios()[["lower", "upper"]]), challenger.confint())


@pytest.mark.parametrize(
    ("labels", "outcome"), [((False, True), "True"), (("no", "yes"), "yes"), ((1, 2), "2"), ((-1, 1), "1")]
)
def test_report_names_the_modelled_outcome(challenger, labels, outcome):
    data = ck.load("challenger")
    fit = ck.logistic("y ~ temperature", data.assign(y=[labels[i] for i in data.failure]))
    assert_close(fit.coef, challenger.coef)
    assert f"probability that y is {outcome}" in repr(fit)


@pytest.mark.parametrize("y", [[1] * 6, [0] * 6, [0, 1, 2] * 2, list("abcabc")])
def test_response_must_have_two_classes(y):
    with pytest.raises(ValueError, match="exactly two classes"):
        ck.logistic(np.arange(6), y)


def test_breast_cancer_is_separable_only_with_all_its_features():
    data = ck.load("breast_cancer")
    fit = ck.logistic(data.iloc[:, :10], data.malignant)
    assert np.abs(fit.X.T @ (data.malignant - fit.fitted)).max() < 1e-7
    with pytest.raises(ValueError, match=r"No estimate exists.*separation.*_"):
        ck.logistic("malignant ~ .", data)


@pytest.mark.parametrize("link", ["logit", "probit"])
@pytest.mark.parametrize("n", [60, 5000])
def test_separation_error_names_only_the_separating_column(link, n):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(n, 3)), rng.integers(0, 2, n)
    with pytest.raises(ValueError, match="threshold on 'x2' puts"):
        ck.logistic(X, X[:, 1] > 0.3, link)
    X[:, 2] = (y == 1) & (np.arange(n) < 9)
    with pytest.raises(ValueError, match="threshold on 'x3' puts"):
        ck.logistic(X, y, link)


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_single_and_batched_fits_agree_with_the_separation_linear_program(link):
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(15):
        X = np.column_stack([np.ones(14), rng.integers(-2, 3, (14, 2))])
        Y = rng.logistic(size=(12, 14)) < X @ [0, 1.2, -0.7]
        Y[:, :2] = [False, True]
        stack = ck.logistic_fits(X, Y, link)
        for y, coef, se, exists in zip(Y, stack.coef, stack.se, stack.exists, strict=True):
            S = X * (2 * y - 1)[:, None]
            assert exists == (linprog(-S.sum(axis=0), -S, np.zeros(14), bounds=(-1, 1)).fun > -1e-7)
            verdicts.append(exists)
            if exists:
                fit = ck.logistic(X[:, 1:], y, link)
                np.testing.assert_allclose([coef, se], [fit.coef, fit.se], rtol=1e-5, atol=1e-9)
            else:
                with pytest.raises(separation.SeparationError):
                    ck.logistic(X[:, 1:], y, link)
    assert 0.1 < np.mean(verdicts) < 0.9


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_large_linear_predictors_need_no_linear_program(link, monkeypatch):
    monkeypatch.setattr(separation, "_find_direction", lambda *_: pytest.fail("the steps should have proved it"))
    rng = np.random.default_rng(0)
    x = rng.normal(size=100)
    y = rng.logistic(size=100) < 2 * x
    fit = ck.logistic([*x, 2000, -2000], [*y, True, False], link)
    assert_close(fit.table(), ck.logistic(x, y, link).table(), 1e-7)
    assert fit.predict([-2000, 2000]).tolist() == [0, 1]
    assert_close(ck.logistic(1e-9 * (x + 1e5), y, link).table().z.iloc[1], fit.table().z.iloc[1], 1e-7)


def test_dependent_columns_are_not_reported_as_separation():
    with pytest.raises(ValueError, match="linearly dependent"):
        ck.logistic("failure ~ temperature + I(temperature - 32)", ck.load("challenger"))

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import coursekit as ck
from tests import nist
from tests.r_values import assert_close, extract_formulas, load_reference, load_table

ADVERTISING = load_reference("advertising")
CASES = [
    *(
        (load_table("advertising"), ADVERTISING[key])
        for key in ("tv", "tv_radio", "full", "interaction", "no_intercept", "categorical")
    ),
    (load_table("diabetes"), load_reference("diabetes")["full"]),
    *((load_table("anscombe").query("dataset == @key"), r) for key, r in load_reference("anscombe")["fits"].items()),
]


@pytest.mark.parametrize(("data", "r"), CASES, ids=[r["call"][3:30] for _, r in CASES])
def test_fit_matches_r(data, r):
    fit = ck.ols(extract_formulas(r["call"])[0], data)
    assert_close(fit.table().T, [r["coef"], r["se"], r["t"], r["p"]])
    assert_close(fit.confint().T, [r["ci95_lower"], r["ci95_upper"]])
    assert_close(fit.cov, r["vcov"])
    for name in ("n", "df_resid", "rss", "sigma", "r2", "loglik", "aic", "bic"):
        assert_close(getattr(fit, name), r[name])
    assert_close([fit.adjusted_r2, fit.f_test().statistic, fit.f_test().pvalue], [r["adj_r2"], r["f"], r["f_p"]])
    for name, key in {
        "leverage": "hat",
        "fitted": "fitted",
        "standardized_residuals": "rstandard",
        "cooks_distance": "cooks",
    }.items():
        assert_close(getattr(fit, name)[:5], r[f"{key}_first5"])
    for band in r.get("intervals", []):
        new, level = band["newdata"], band["level"]
        assert_close(fit.mean_interval(new, level).T, [band["fit"], band["conf_lower"], band["conf_upper"]])
        assert_close(fit.prediction_interval(new, level).T, [band["fit"], band["pred_lower"], band["pred_upper"]])


@nist.needs_shared
@pytest.mark.parametrize("name", nist.LINEAR)
def test_correct_digits_on_nist(name):
    X, y, certified = nist.load_linear_problem(name)
    assert nist.count_correct_digits(ck.ols(X, y, intercept=False).coef, certified) >= (7 if name == "Filip" else 13)


@pytest.mark.parametrize("seed", range(12))
def test_residuals_are_orthogonal_and_fit_is_equivariant(seed):
    rng = np.random.default_rng(seed)
    n, p = int(rng.choice([12, 300, 20_000])), rng.integers(1, 9)
    X = rng.normal(size=(n, p)) + rng.choice([0, 50])
    y = X @ rng.normal(size=p) + rng.normal(size=n)
    fit = ck.ols(X, y)
    assert np.abs(fit.X.T @ fit.residuals).max() < 1e-10 * np.linalg.norm(X) * np.linalg.norm(y)
    assert_close([fit.leverage.sum(), fit.rss], [p + 1, (fit.residuals**2).sum()])
    order, scale = rng.permutation(n), 10.0 ** rng.integers(-12, 13, p)
    assert_close(ck.ols(X[order], y[order]).table().iloc[:, :3], fit.table().iloc[:, :3], 1e-8)
    scaled = ck.ols(X * scale, y * 1e-9)
    assert_close(scaled.coef * [1, *scale], fit.coef * 1e-9, 1e-8)
    assert_close(scaled.table().t, fit.table().t, 1e-8)


def test_hc3_tests_and_intervals_match_statsmodels(ads):
    fit = ck.ols("Sales ~ TV + Radio", ads, covariance="HC3")
    peer = sm.OLS(ads.Sales, fit.X).fit(cov_type="HC3", use_t=True)
    assert_close(fit.cov, peer.cov_params())
    assert_close(fit.pvalues, peer.pvalues)
    assert_close(fit.confint(0.9), peer.conf_int(0.1))
    assert_close(fit.f_test("TV = 0.05, Radio = 0.2").pvalue, peer.f_test("TV = 0.05, Radio = 0.2").pvalue)
    assert_close(fit.mean_interval(ads.head())[["lower", "upper"]], peer.get_prediction(fit.X.head()).conf_int())
    assert "HC3" in repr(fit)
    for unsupported in (
        fit.prediction_interval,
        lambda: ck.compare(ck.ols("Sales ~ TV", ads), fit),
        lambda: fit.power("TV = 0", theta=[1, 1, 1], sigma=1),
    ):
        with pytest.raises(ValueError, match="HC3"):
            unsupported()
    with pytest.raises(ValueError, match="row 7 has leverage 1"):
        ck.ols("y ~ x", ck.load("anscombe").query("dataset == 'IV'").reset_index(), covariance="HC3")


def test_fit_is_immutable(ads):
    X, y = ads[["TV"]].to_numpy().copy(order="F"), ads.Sales.to_numpy().copy()
    fit = ck.ols(X, y)
    before = ck.ols(X, y).residuals
    X[:], y[:] = 0, 0
    for part in (fit.coef, fit.residuals, fit.leverage, fit.y):
        part.iloc[0] = 99
    pd.testing.assert_series_equal(fit.residuals, before)
    assert 99 not in (fit.coef.iloc[0], fit.leverage.iloc[0], fit.y.iloc[0])
    with pytest.raises(AttributeError):
        fit.rss = 0


def test_r2_is_uncentred_only_without_a_constant_column(ads):
    assert "uncentred" in repr(ck.ols("Sales ~ 0 + TV", ads))
    fit = ck.ols(np.column_stack([np.ones(200), ads.TV]), ads.Sales, intercept=False)
    assert list(fit.coef.index) == ["Intercept", "x1"]
    assert_close(fit.r2, ADVERTISING["tv"]["r2"])


def test_exact_fit_has_coefficients_and_no_tests():
    fit = ck.ols([1, 2, 3, 5], [0.3, 0.6, 0.9, 1.5])
    assert fit.coef["x1"] == pytest.approx(0.3) and fit.pvalues.isna().all() and "exact" in repr(fit)
    with pytest.raises(ValueError, match="exact"):
        fit.t_test("Intercept")

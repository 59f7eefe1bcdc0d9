import numpy as np
import pytest

import coursekit as ck
from tests import nist
from tests.r_values import assert_close, load_reference


def evaluate_rate(theta, x):
    return theta[0] * x / (theta[1] + x)


@pytest.fixture
def treated():
    return ck.load("puromycin").query("state == 'treated'")


@pytest.mark.parametrize("state", ["treated", "untreated"])
def test_fit_matches_r(state):
    data, r = ck.load("puromycin").query("state == @state"), load_reference("puromycin")[state]
    fit = ck.nls(evaluate_rate, data.conc, data.rate, {"Vm": 200, "K": 0.05})
    assert_close([fit.coef, fit.se], [r["coef"], r["se"]], 1e-8)
    assert_close([fit.rss, fit.sigma, fit.aic, fit.df_resid], [r["rss"], r["sigma"], r["aic"], r["df_resid"]], 1e-8)


@nist.needs_shared
@pytest.mark.parametrize("name", nist.NONLINEAR)
def test_six_digits_on_nist_from_both_starts(name):
    x, y, starts, coef, se = nist.load_nonlinear_problem(name)
    for start in starts:
        fit = ck.nls(nist.NONLINEAR[name], x, y, start)
        assert nist.count_correct_digits(fit.coef, coef) >= 6
        assert name == "Lanczos1" or nist.count_correct_digits(fit.se, se) >= 6  # its RSS is below double precision


@pytest.mark.parametrize("x_unit", [1e-12, 1, 1e12])
@pytest.mark.parametrize("y_unit", [1e-12, 1, 1e12])
def test_fit_is_invariant_to_units(treated, x_unit, y_unit):
    units, r = np.array([y_unit, x_unit]), load_reference("puromycin")["treated"]
    fit = ck.nls(evaluate_rate, treated.conc * x_unit, treated.rate * y_unit, [200, 0.05] * units)
    assert_close([fit.coef / units, fit.se / units], [r["coef"], r["se"]], 1e-8)


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("intercept", [0, 1e-9, 3])
def test_linear_model_matches_ols_with_a_coefficient_near_zero(intercept, start, unit):
    x, noise = np.random.default_rng(0).normal(size=(2, 30))
    y = (intercept + 2 * x + ck.ols(x, noise).residuals.to_numpy()) * unit
    fit, linear = ck.nls(lambda t, x: t[0] + t[1] * x, x, y, [start, start]), ck.ols(x, y)
    np.testing.assert_allclose(fit.coef / unit, [intercept, 2], atol=1e-8)
    assert_close(fit.se, linear.se, 1e-7)
    assert_close(fit.prediction_interval([1, 5]), linear.prediction_interval([1, 5]), 1e-7)


def test_jacobian_is_accurate_at_a_large_offset():
    x = np.linspace(-5, 5, 40)
    y = np.exp(-(x**2)) + 0.05 * np.random.default_rng(0).normal(size=40)
    near, far = (
        ck.nls(lambda t, x: t[0] * np.exp(-((x - t[1]) ** 2)), x + shift, y, [1, shift + 0.2]) for shift in (0, 1e6)
    )
    assert_close(far.se, near.se, 1e-6)


def test_model_receives_a_data_frame_with_its_column_names():
    data = ck.load("puromycin").assign(treated=lambda d: d.state == "treated")
    fit = ck.nls(
        lambda t, x: evaluate_rate([t[0] + t[2] * x["treated"], t[1]], x["conc"]),
        data[["conc", "treated"]],
        data.rate,
        [160, 0.05, 0],
    )
    assert_close(fit.predict(data[:3]), fit.fitted[:3])
    assert fit.t_test("theta[2]").pvalue < 1e-5


@pytest.mark.parametrize(
    ("model", "start", "cause"),
    [
        (lambda t, x: np.log(t[0] - x), [0.5], "NaN"),
        (lambda t, x: t[0], [1], "shape"),
        (lambda t, x: (t[0] * x)[:, None], [1], "shape"),
        (lambda t, x: t[0] * t[1] * x, [1, 1], "Jacobian is singular"),
        (lambda t, x: t[0] * x, [1, 1], r"singular.*theta\[1\]"),
        (lambda t, x: 0 * x, [1], "singular"),
        (lambda t, x: -np.exp(t[0]) * x, [1], "did not converge"),
        (lambda t, x: -np.abs(t[0]) * x, [1], "did not converge"),
        (evaluate_rate, [1, np.nan], "start must"),
    ],
)
def test_invalid_input_raises_with_the_cause(treated, model, start, cause):
    with pytest.raises(ValueError, match=cause):
        ck.nls(model, treated.conc, treated.rate, start)


@pytest.mark.parametrize("columns", [["conc", "state"], "state"])
def test_text_column_is_rejected(columns):
    data = ck.load("puromycin")
    with pytest.raises(ValueError, match="'state' holds labels"):
        ck.nls(lambda theta, x: theta[0] * np.ones(len(x)), data[columns], data.rate, [1])

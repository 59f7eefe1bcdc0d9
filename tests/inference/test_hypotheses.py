import numpy as np
import pandas as pd
import pytest
from scipy import stats

import coursekit as ck
from tests.r_values import assert_close, extract_formulas, load_reference, load_table

R = load_reference("advertising")


@pytest.fixture
def fit(ads):
    return ck.ols("Sales ~ TV + Radio + Newspaper", ads)


@pytest.mark.parametrize("key", [key for key in R if key.startswith("anova")])
def test_nested_f_test_matches_r(key):
    test = ck.compare(*(ck.ols(formula, load_table("advertising")) for formula in extract_formulas(R[key]["call"])))
    assert_close([test.statistic, test.pvalue], [R[key]["table"]["F"][1], R[key]["table"]["Pr(>F)"][1]])


def test_general_linear_hypothesis_matches_r(fit):
    r = R["linear_hypothesis"]
    for test in (fit.f_test(r["A"], r["b"]), fit.f_test("TV = 0.05, Radio - Newspaper = 0.2")):
        assert_close([test.statistic, test.pvalue, *test.df], [r["f"], r["p"], *r["df"]])
        assert all(words in repr(test) for words in ("TV = 0.05, Radio − Newspaper = 0.2", "F(2, 196)", "0.0076"))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("TV = -0.05", -0.05),
        ("TV=1e-3", 1e-3),
        ("`TV` == .05", 0.05),
        ("0.1 = 2 * TV", 0.05),
        ("-(TV - 1) / 2 = 0", 1),
        ("TV = −1", -1),
    ],
)
def test_f_equals_t_squared_for_equivalent_hypotheses(fit, text, value):
    t, f = fit.t_test("TV", value), fit.f_test(text)
    assert_close([f.statistic, f.pvalue], [t.statistic**2, t.pvalue])


def test_hypothesis_accepts_every_coefficient_name(ads):
    data = ads.rename(columns={"TV": "Prix (€)", "Radio": "class", "Newspaper": "Prix"}).assign(
        g=["a, b", "c = d"] * 100, **{"2020": ads.market**0.5}
    )
    fit = ck.ols("Sales ~ `Prix (€)` * class + Prix + g + `2020` + I(Prix**2) + np.log(`Prix (€)`)", data)
    for name in fit.coef.index:
        assert_close(fit.f_test(f"`{name}` = 0").pvalue, fit.pvalues[name])
        if name != "2020":
            assert_close(fit.f_test(f"{name} = 0").pvalue, fit.pvalues[name])
    assert_close(fit.f_test("I(Prix**2) = 0").pvalue, fit.pvalues["I(Prix ** 2)"])
    assert_close(fit.f_test("`Prix (€)`:class = 0").pvalue, fit.pvalues["Prix (€):class"])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda fit: fit.f_test([[1, 0]]), "4 columns"),
        (lambda fit: fit.f_test([[0, 1, 0, 0], [0, 2, 0, 0]]), "dependent"),
        (lambda fit: fit.f_test([0, 1, 0, 0], [1, 2]), "b must"),
        (lambda fit: fit.f_test("TV = 0, TV = 1"), "dependent"),
        (lambda fit: fit.f_test("Radoi = 0"), "Did you mean 'Radio'"),
        (lambda fit: fit.f_test("TV * Radio = 0"), "linear equations"),
        (lambda fit: fit.f_test("TV = 0,05"), "linear equations"),
        (lambda fit: fit.f_test("TV > 0"), "'>'"),
        (lambda fit: fit.t_test("tv"), "Did you mean 'TV'"),
        (lambda fit: fit.confint(95), "between 0 and 1"),
        (lambda fit: fit.mean_interval(level=0), "between 0 and 1"),
        (lambda fit: fit.predict({"TV": 1, "Radio": 2}), "missing the column 'Newspaper'"),
        (lambda fit: ck.compare(ck.ols("Sales ~ np.log(TV)", ck.load("advertising")), fit), "not nested"),
        (lambda fit: ck.compare(ck.ols("Sales ~ TV", ck.load("advertising")[1:]), fit), "same rows"),
        (lambda fit: ck.compare(fit, fit), "same model"),
    ],
)
def test_invalid_input_raises_with_the_cause(fit, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(fit)


def is_within_monte_carlo_error(events, probability):
    return abs(np.mean(events) - probability) < 4 * np.sqrt(probability * (1 - probability) / len(events))


def test_size_coverage_and_power_match_simulation():
    experiment, rng = ck.Experiment(n=12, k=4, sigma=2, theta=[1, 2, 0, 0]), np.random.default_rng(1)
    x0, rows = np.array([[0.5, -1, 1]]), []
    mean = experiment.theta[0] + x0[0] @ experiment.theta[1:]
    for _ in range(1500):
        X, y = experiment.sample()
        fit = ck.ols(X[:, 1:], y)
        bands = fit.confint().loc["x1"], fit.mean_interval(x0).iloc[0], fit.prediction_interval(x0).iloc[0]
        targets = 2, mean, mean + 2 * rng.normal()
        tests = fit.t_test("x1", 2), fit.f_test("x2 = 0, x3 = 0"), fit.t_test("x1", 0.5), fit.f_test("x1 = 1, x2 = 1")
        rows.append(
            [*(b.lower < t < b.upper for b, t in zip(bands, targets, strict=True)), *(t.pvalue < 0.05 for t in tests)]
        )
    powers = [fit.power(text, theta=experiment.theta, sigma=2) for text in ("x1 = 0.5", "x1 = 1, x2 = 1")]
    for events, probability in zip(np.transpose(rows), [0.95, 0.95, 0.95, 0.05, 0.05, *powers], strict=True):
        assert is_within_monte_carlo_error(events, probability)


def test_misprinted_variance_estimators_change_the_test_size():
    experiment = ck.Experiment(n=12, k=4, sigma=2)
    fits, q = experiment.repeat(200_000), stats.t.ppf(0.975, 8)
    error = np.abs(fits.coef[:, 1] - experiment.theta[1]) / np.sqrt(experiment.V[1, 1])
    assert is_within_monte_carlo_error(error / fits.sigma > q, 0.05)
    for sigma, size in ((fits.rss / 8, 0.019), (np.sqrt(fits.rss) / 8, 0.439), (np.sqrt(fits.rss / 12), 1 - 0.904)):
        assert np.mean(error / sigma > q) == pytest.approx(size, abs=0.005)
    assert np.var(fits.rss / 12) == pytest.approx(2 * 2**4 * 8 / 12**2, rel=0.02)


def test_power_matches_the_noncentral_t_distribution():
    q, shifts = stats.t.ppf(0.995, 7), np.array([0.1, -1, 3])
    assert_close(ck.t_power(shifts, 7, 0.01), stats.nct.sf(q, 7, shifts) + stats.nct.cdf(-q, 7, shifts))
    assert ck.t_power(0, 7) == pytest.approx(0.05) and ck.t_power(1e4, 7) == 1


@pytest.fixture
def groups():
    rng = np.random.default_rng(0)
    data = {"group": list("abc") * 20, "x": rng.normal(size=60), "two": list("uv") * 30, "y": rng.normal(size=60)}
    return pd.DataFrame(data)


@pytest.mark.parametrize(
    ("large", "hypothesis", "small"),
    [
        ("group + x", "group", "x"),
        ("group + x", "group = 0", "x"),
        ("group + x + two", ["group", "x"], "two"),
        ("group * x", "group:x", "group + x"),
        ("group * x", "x:group", "group + x"),
        ("C(group) + x", "C(group)", "x"),
        ("poly(x, 3) + two", "poly(x,3)", "two"),
        ("group + x", "x", "group"),
    ],
)
def test_term_name_tests_all_its_coefficients(groups, large, hypothesis, small):
    fits = [ck.ols(f"y ~ {right}", groups) for right in (small, large)]
    assert_close(fits[1].f_test(hypothesis).pvalue, ck.compare(*fits).pvalue)
    fits = [ck.logistic(f"I(y > 0) ~ {right}", groups) for right in (small, large)]
    assert_close(fits[1].lr_test(hypothesis).pvalue, ck.compare(*fits).pvalue, 1e-7)
    assert fits[1].wald_test(hypothesis).df == fits[1].k - fits[0].k


def test_term_with_several_coefficients_is_never_reduced_to_one(groups):
    fit = ck.ols("y ~ group + two + x", groups)
    assert_close(fit.t_test("two").pvalue, fit.pvalues["two[T.v]"])
    with pytest.raises(ValueError, match=r"fit\.f_test\('group'\)"):
        fit.t_test("group")
    with pytest.raises(ValueError, match="Did you mean 'group'"):
        fit.f_test("grop")
    with pytest.raises(ValueError, match="single coefficients"):
        fit.f_test("group = x")

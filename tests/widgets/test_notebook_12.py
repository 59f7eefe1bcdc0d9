import itertools
import math

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.linear_model import Lasso

import coursekit as ck
from coursekit.widgets.demos.sparse_recovery import PENALTIES, simulate_sample
from tests.widgets.inspection import get_readouts

SCENES = {
    "l1_geometry": {
        "On an edge": lambda r: r["b2"] > 0 and r["c1"] == pytest.approx(r["c2"]),
        "At a corner": lambda r: r["b2"] == 0 and r["c1"] == pytest.approx(1.2),
        "Ridge has no corner": lambda r: r["b2"] > 0 and r["dantzig2"] == 0,
        "Opposed columns": lambda r: r["b2"] == 0 and r["c1"] == pytest.approx(0.4),
    },
    "sparse_recovery": {
        "Five among 200": lambda r: (r["found"], r["twins"], r["others"]) == (5, 0, 0),
        "Below the noise": lambda r: r["others"] > 40 and r["cone"] > 3,
        "Near-duplicates": lambda r: r["found"] < r["s"] == r["found"] + r["twins"],
        "Not sparse enough": lambda r: r["found"] < r["s"] and r["others"] > 10,
    },
}


def solve_dantzig_lp(G, z, penalty):
    p = len(z)
    result = optimize.linprog(np.ones(2 * p), np.block([[G, -G], [-G, G]]), np.append(penalty + z, penalty - z))
    return result.x[:p] - result.x[p:]


@pytest.mark.parametrize(
    ("penalty", "correlation", "second"), list(itertools.product([0.123, 1.2, 2.5], [-0.8, 0, 0.6], [-1, 0.8]))
)
def test_lasso_and_dantzig_satisfy_lasso_kkt_conditions_for_two_predictors(penalty, correlation, second):
    readouts = get_readouts("l1_geometry", penalty=penalty, correlation=correlation, second=second)
    b = np.array([readouts["b1"], readouts["b2"]])
    c = np.array([[1, correlation], [correlation, 1]]) @ ([2, second] - b)
    assert [readouts["c1"], readouts["c2"]] == pytest.approx(c)
    assert np.abs(c).max() <= penalty + 1e-9
    assert c[b != 0] == pytest.approx(penalty * np.sign(b[b != 0]))
    assert [readouts["dantzig1"], readouts["dantzig2"]] == pytest.approx(b, abs=1e-8)


def test_ridge_residual_covariances_equal_penalty_times_coefficients():
    readouts = get_readouts("l1_geometry", penalty=0.7, method="ridge")
    assert [readouts["c1"], readouts["c2"]] == pytest.approx([0.7 * readouts["b1"], 0.7 * readouts["b2"]])


@pytest.mark.parametrize("correlation", [-0.6, 0, 0.3])
def test_second_coefficient_is_zero_above_threshold_penalty(correlation):
    threshold_penalty = 0.8 * (1 + correlation)
    assert get_readouts("l1_geometry", penalty=threshold_penalty - 0.01, correlation=correlation)["b2"] > 0
    assert get_readouts("l1_geometry", penalty=threshold_penalty + 0.01, correlation=correlation)["b2"] == 0


@pytest.mark.parametrize("method", ["lasso", "dantzig"])
def test_errors_match_independent_solver(method):
    X, beta, noise = simulate_sample(0, 50, 60, 5, 0.8)
    y = X @ beta + noise
    if method == "lasso":
        b = Lasso(0.07, tol=1e-12, max_iter=100_000).fit(X, y).coef_
    else:
        b = solve_dantzig_lp(X.T @ X / 50, X.T @ y / 50, 0.07)
    readouts = get_readouts("sparse_recovery", penalty=0.07, n=50, p=60, correlation=0.8, method=method)
    assert readouts["l1_error"] == pytest.approx(np.abs(b - beta).sum())
    assert readouts["fit_error"] == pytest.approx(np.mean((X @ (b - beta)) ** 2))
    assert readouts["found"] + readouts["twins"] + readouts["others"] == np.count_nonzero(b)


def test_max_noise_covariance_has_expected_median_and_tail_bound():
    m = np.array(
        [np.abs(noise @ X).max() / 100 for X, _, noise in (simulate_sample(i, 100, 200, 5, 0) for i in range(400))]
    )
    readouts = get_readouts("sparse_recovery")
    assert readouts["m"] == pytest.approx(m[0])
    assert 2 * 200 * math.exp(-100 * readouts["bound"] ** 2 / 2) == pytest.approx(0.05)
    assert np.mean(m > readouts["bound"]) <= 0.05
    median = stats.norm.isf((1 - 0.5 ** (1 / 200)) / 2) / 10
    assert np.mean(m < median) == pytest.approx(0.5, abs=4 * 0.5 / math.sqrt(400))


@pytest.mark.parametrize(("method", "penalty_factor", "c0"), [("lasso", 2, 3), ("dantzig", 1, 1)])
def test_error_satisfies_cone_condition_when_penalty_exceeds_noise_level(method, penalty_factor, c0):
    for seed in range(4):
        demo = ck.widgets.sparse_recovery(method=method, correlation=0.999, p=100, seed=seed)
        for penalty in [penalty for penalty in PENALTIES if penalty >= penalty_factor * demo.numbers["m"]][:3]:
            demo.set(penalty=penalty)
            assert demo.numbers["cone"] <= c0 + 1e-9
        demo.close()


def test_collinearity_increases_coefficient_error_only():
    uncorrelated, collinear = (get_readouts("sparse_recovery", correlation=correlation) for correlation in (0.0, 0.999))
    assert collinear["fit_error"] == pytest.approx(uncorrelated["fit_error"], rel=0.05)
    assert collinear["l1_error"] > 1.5 * uncorrelated["l1_error"]


def test_suggested_settings_match_notebook_text():
    default, low_penalty = get_readouts("sparse_recovery"), get_readouts("sparse_recovery", penalty=0.15)
    assert low_penalty["fit_error"] < default["fit_error"] / 2 and low_penalty["others"] > 10
    assert get_readouts("sparse_recovery", p=500)["found"] == 5
    assert get_readouts("sparse_recovery", s=30, n=200)["found"] == 30

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import OptimizeResult

import coursekit as ck
from coursekit.solvers import l1
from tests.r_values import assert_close


@pytest.fixture
def quartic():
    year = np.arange(1965.0, 2025.0)
    noise = np.random.default_rng(0).normal(scale=0.1, size=60)
    return "y ~ poly(year, 4, raw=True)", pd.DataFrame({"year": year, "y": ((year - 1995) / 20) ** 4 + noise})


@pytest.mark.parametrize("estimator", [ck.lasso, ck.dantzig])
def test_zero_penalty_equals_least_squares_on_ill_conditioned_columns(quartic, estimator):
    assert_close((estimator(*quartic, penalty=0).residuals ** 2).sum(), ck.ols(*quartic).rss, 1e-6)


@pytest.mark.parametrize("penalty", [1e-5, 1e-7, 1e-9, 1e-11])
def test_lasso_objective_is_no_worse_than_at_the_other_solutions(quartic, penalty):
    least_squares = ck.ols(*quartic)
    sd = least_squares.X.std(ddof=0)

    def compute_objective(fit):
        return np.mean(fit.residuals**2) / 2 + penalty * (sd * fit.coef.abs()).sum()

    others = [least_squares, *(ck.lasso(*quartic, penalty * factor) for factor in (0.1, 10))]
    assert compute_objective(ck.lasso(*quartic, penalty)) <= min(map(compute_objective, others)) * (1 + 1e-6)


def test_wide_cross_validation_needs_only_lars(monkeypatch):
    monkeypatch.setattr(l1, "nnls", lambda *_, **__: pytest.fail("LARS stopped before the end of the path"))
    assert {"x1", "x2"} <= set(ck.lasso(*ck.FactorModel(100, 5000).sample()).selected)


def test_linear_program_failure_raises(monkeypatch):
    monkeypatch.setattr(l1, "linprog", lambda *_, **__: OptimizeResult(success=False, status=4, message="numerical"))
    with pytest.raises(ck.errors.ConvergenceError):
        ck.dantzig(*ck.FactorModel(30, 10).sample(), 0.1)

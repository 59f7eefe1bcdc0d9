import numpy as np
import pytest
from scipy.optimize import OptimizeResult

import coursekit as ck
from coursekit.solvers import separation

X, Y = np.array([0, 1, 2, 2, 3, 4.0]), [0, 0, 0, 1, 1, 1]  # quasi-complete separation


@pytest.mark.parametrize("status", [1, 3, 4])
def test_solver_failure_is_not_read_as_overlap(monkeypatch, status):
    monkeypatch.setattr(
        separation, "linprog", lambda *_, **__: OptimizeResult(success=False, status=status, message="")
    )
    with pytest.raises(ck.errors.ConvergenceError, match="test for separation failed"):
        ck.logistic(X, Y)
    with pytest.raises(ck.errors.ConvergenceError):
        ck.logistic_fits(np.column_stack([np.ones(6), X]), [Y])


@pytest.mark.parametrize("link", ["logit", "probit"])
@pytest.mark.parametrize("offset", [0, 1e4, 1e8])
def test_separation_is_detected_at_any_offset(link, offset):
    with pytest.raises(ck.errors.SeparationError):
        ck.logistic(X + offset, Y, link)
    assert not ck.logistic_fits(np.column_stack([np.ones(6), X + offset]), [Y], link).exists[0]


@pytest.mark.parametrize("link", ["logit", "probit"])
@pytest.mark.parametrize("value", [-30, 3, 30])
def test_likelihood_ratio_test_converges_far_from_the_estimate(link, value):
    fit = ck.logistic("failure ~ temperature", ck.load("challenger"), link)
    assert 100 < fit.lr_test(f"temperature = {value}").statistic < np.inf

"""Cross-validation searches its whole range, and not only a default grid."""

import numpy as np
import pytest
from sklearn.linear_model import LassoLarsCV
from sklearn.preprocessing import scale

import coursekit as ck


def draw_correlated_problem(seed, n, p, common_scale):
    """The signal lies in contrasts between columns that share one dominant factor."""
    rng = np.random.default_rng(seed)
    X = common_scale * rng.normal(size=(n, 1)) + rng.normal(size=(n, p))
    return X, X[:, :4] @ [1, 1, -1, -0.99] + 0.1 * rng.normal(size=n)


@pytest.mark.parametrize("estimator", [ck.lasso, ck.dantzig])
@pytest.mark.parametrize(("n", "p", "common_scale"), [(200, 10, 3000), (200, 10, 100), (60, 40, 300), (50, 80, 100)])
def test_penalty_grid_extends_until_it_contains_the_minimum(estimator, n, p, common_scale):
    X, y = draw_correlated_problem(0, 2 * n, p, common_scale)
    fit = estimator(X[:n], y[:n])
    assert np.mean((y[n:] - fit.predict(X[n:])) ** 2) < 0.05  # five times the noise variance; the signal's is 4


def test_lasso_on_spectra_is_as_good_as_the_whole_lars_path():
    rng, wavelengths = np.random.default_rng(0), np.linspace(0, 1, 100)
    bands = np.exp(-(((wavelengths - np.linspace(0, 1, 12)[:, None]) / 0.2) ** 2))
    amounts = rng.normal(size=(400, 12))
    X = scale(amounts @ bands + 20 * rng.normal(size=(400, 1)) + 1e-3 * rng.normal(size=(400, 100)))
    y = amounts[:, 5] + 0.1 * rng.normal(size=400)
    fits = ck.lasso(X[:170], y[:170]), LassoLarsCV(cv=5, max_iter=5000).fit(X[:170], y[:170])
    actual, peer = (np.mean((y[170:] - fit.predict(X[170:])) ** 2) for fit in fits)
    assert actual < 1.1 * peer


@pytest.mark.parametrize("p", [2, 5, 30])
def test_pcr_can_choose_every_component(p):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, p)) * np.geomspace(100, 1, p)
    y = X[:, -1] + 0.1 * rng.normal(size=300)
    fit = ck.pcr(X, y, "cv")
    assert fit.factors == p
    np.testing.assert_allclose(fit.coef, ck.ols(X, y).coef, rtol=1e-7)


def test_pcr_allows_a_column_that_is_constant_in_a_fold():
    X, y = draw_correlated_problem(0, 40, 5, 1)
    X[:, 4] = np.arange(40) == 7
    assert ck.pcr(X, y, "cv").factors >= 4

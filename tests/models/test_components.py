import numpy as np
import pytest

import coursekit as ck
from tests.r_values import assert_close


def test_pca_of_two_columns_has_two_components(ads):
    X = ads[["TV", "Radio"]]
    assert_close(ck.pca(X).eigenvalues, np.linalg.eigvalsh(np.cov(X.T, ddof=0) / 2)[::-1])
    assert ck.pca(X, "auto").factors == ck.pca(X[["TV"]], 1).factors == 1


def test_small_components_are_accurate_when_the_scales_differ():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(50, 3)) @ np.triu(np.ones((3, 3))) * [1e8, 1, 1e-1]
    y = X[:, 2] + rng.normal(size=50)
    assert_close(ck.pcr(X, y, 3).fitted, ck.ols(X, y).fitted, 1e-6)


@pytest.mark.parametrize("function", [ck.pca, lambda X: ck.restricted_eigenvalue(X, 1)])
def test_labels_and_missing_values_are_rejected(ads, function):
    with pytest.raises(ValueError, match="'g' holds labels"):
        function(ads.assign(g=list("ab") * 100))
    with pytest.raises(ck.errors.MissingValuesError, match=r"dropna"):
        function(ads.mask(ads == 230.1))

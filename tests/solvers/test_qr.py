import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from tests.r_values import assert_close


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float16"])
@pytest.mark.parametrize("share_count", [2, 5, 20])
@pytest.mark.parametrize("estimator", [ck.ols, ck.logistic, ck.backward, lambda X, y: ck.lasso(X, y, 0)])
def test_rank_is_judged_at_the_precision_of_the_input(dtype, share_count, estimator):
    rng = np.random.default_rng(share_count)
    shares, y = rng.dirichlet(np.ones(share_count), 200), rng.integers(0, 2, 200)
    for X in (pd.DataFrame(shares).astype(dtype), shares.astype(dtype.lower())):
        with pytest.raises(ValueError, match="dependent"):
            estimator(X, y)


def test_float32_columns_of_full_rank_give_the_float64_fit():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"year": np.arange(1965, 2025), "x": rng.normal(size=60), "y": rng.normal(size=60)}, dtype="f4")
    formula = "y ~ x + poly(year, 4, raw=True)"
    assert_close(ck.ols(formula, data).coef, ck.ols(formula, data.astype(float)).coef)

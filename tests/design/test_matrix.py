"""Dummy coding and interactions, against formulaic's own matrices."""

import itertools

import formulaic
import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from coursekit.design.builder import build_design

FACTORS = ("a", "b", "c", "x", "poly(z, 2)")
TERMS = [term for size in (1, 2, 3) for term in itertools.permutations(FACTORS, size)]


@pytest.mark.parametrize("seed", range(40))
def test_random_terms_are_coded_as_formulaic_codes_them(seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(400, 3)), columns=["x", "y", "z"])
    data = data.assign(
        **{name: rng.choice(list("pqrs")[:count], 400) for name, count in zip("abc", (2, 3, 4), strict=True)}
    )
    terms = [":".join(TERMS[j]) for j in rng.choice(len(TERMS), rng.integers(1, 6), replace=False)]
    right = " + ".join([str(seed % 2), *terms])
    design, expected = build_design("wide", f"y ~ {right}", data), formulaic.model_matrix(right, data)
    assert design.X.shape == expected.shape
    assert (
        np.linalg.matrix_rank(design.X) == np.linalg.matrix_rank(np.hstack([design.X, expected])) == len(design.names)
    )
    assert sum(map(len, design.term_columns.values())) + seed % 2 == len(design.names)
    np.testing.assert_allclose(design.encode_rows(data.head(7))[0], design.X[:7], atol=1e-12)
    if all(sum(factor in "abc" for factor in term.split(":")) < 3 for term in terms):  # else several codings exist
        assert list(design.names) == list(expected.columns)
        np.testing.assert_allclose(design.X, expected, atol=1e-12)


def test_interaction_of_nine_categorical_factors_is_rejected():
    data = pd.DataFrame(np.random.default_rng(0).choice(["p", "q"], (50, 9))).add_prefix("g")
    with pytest.raises(ck.errors.SizeLimitError, match="at most 8 categorical factors"):
        ck.lasso("y ~ " + ":".join(data), data.assign(y=np.arange(50.0)), 0.1)

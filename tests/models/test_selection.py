import itertools

import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from coursekit.solvers import subsets
from tests.r_values import assert_close, load_reference


@pytest.mark.parametrize("direction", ["backward", "forward"])
@pytest.mark.parametrize("criterion", ["aic", "bic"])
def test_stepwise_path_matches_r(direction, criterion):
    r = load_reference("diabetes")["step"][f"{direction}_{criterion}"]
    actual = getattr(ck, direction)("progression ~ .", ck.load("diabetes"), criterion=criterion)
    assert actual.selected == r["selected"]
    assert [change.replace("−", "-") for change in actual.path.change[1:]] == r["steps"][1:]
    assert_close(actual.path.rss, r["path_deviance"])
    assert_close([*actual.fit.coef, actual.fit.aic, actual.path.bic.iloc[-1]], [*r["coef"], r["aic"], r["bic"]])
    assert len(actual.full_path) == 11


TERMS = ["a", "b", "c", "g", "a:b", "a:g"]


def fit_terms(terms, data):
    return ck.ols(f"y ~ {' + '.join(['1', *terms])}", data)


def is_hierarchical(terms):
    return all(part in terms for term in terms for part in term.split(":"))


def search_greedily(terms, moves, score):
    while (best := min(filter(is_hierarchical, [terms, *moves(terms)]), key=score)) != terms:
        terms = best
    return terms


@pytest.mark.parametrize("seed", range(8))
def test_factors_and_interactions_agree_with_refitting_every_candidate(seed, monkeypatch):
    monkeypatch.setattr(subsets, "BATCH_TERM_COUNT", 3 if seed % 2 else 17)
    rng, criterion = np.random.default_rng(seed), "aic" if seed < 5 else "bic"
    data = pd.DataFrame(rng.normal(size=(80, 3)) + rng.normal(size=(80, 1)), columns=list("abc")).assign(
        g=rng.choice(list("pqrs"), 80)
    )
    effects = np.column_stack([data.a * data.b, data.c, data.g == "q", data.a * (data.g == "r")])
    data["y"] = effects @ (rng.integers(0, 2, 4) * 0.7) + rng.normal(size=80)
    formula = f"y ~ {' + '.join(TERMS)}"

    def score(terms):
        return getattr(fit_terms(terms, data), criterion)

    expected = {
        ck.backward: search_greedily(TERMS, lambda terms: ([t for t in terms if t != out] for out in terms), score),
        ck.forward: search_greedily([], lambda terms: ([*terms, new] for new in TERMS if new not in terms), score),
        ck.best_subset: min(
            filter(is_hierarchical, (s for size in range(7) for s in itertools.combinations(TERMS, size))), key=score
        ),
    }
    for method, terms in expected.items():
        actual = method(formula, data, criterion)
        assert set(actual.selected) == set(terms)
        assert_close(actual.fit.predict(data), fit_terms(terms, data).fitted)
        assert_close(actual.full_path.rss, [fit_terms(step, data).rss for step in actual.full_path.terms])


def test_noiseless_selection_returns_the_true_terms():
    X = np.random.default_rng(0).normal(size=(30, 6))
    for method in (ck.backward, ck.forward, ck.best_subset):
        assert sorted(method(X, X[:, 1] - 2 * X[:, 4]).selected) == ["x2", "x5"]


def test_selected_fit_has_no_inference(ads):
    fit = ck.forward("Sales ~ TV + Radio + Newspaper", ads).fit
    assert list(fit.table()) == ["estimate"] and "0.04575" in repr(fit)
    assert not hasattr(fit, "se") and fit.r2 == ck.ols("Sales ~ TV + Radio", ads).r2
    unsupported = [
        lambda: fit.se,
        lambda: fit.pvalues,
        lambda: fit.cov,
        lambda: fit.confint(),
        lambda: fit.f_test(),
        lambda: fit.mean_interval(),
        lambda: fit.prediction_interval(),
        lambda: fit.t_test("TV"),
        lambda: ck.compare(ck.ols("Sales ~ TV", ads), fit),
    ]
    for call in unsupported:
        with pytest.raises(ValueError, match="sample splitting"):
            call()


def test_best_subset_rejects_more_than_25_terms():
    X = np.random.default_rng(0).normal(size=(60, 27))
    with pytest.raises(ValueError, match=r"at most 25.*ck.forward"):
        ck.best_subset(X[:, 1:], X[:, 0])

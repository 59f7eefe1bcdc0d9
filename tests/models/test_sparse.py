import tracemalloc

import numpy as np
import pytest

import coursekit as ck
from coursekit.models import components, sparse_problem
from coursekit.models.cross_validation import assign_folds
from tests.dantzig_reference import solve_full_dantzig_program
from tests.nist import needs_shared
from tests.r_values import assert_close, load_reference, load_table


def draw_problem(seed, n, p, correlation=0.0):
    rng = np.random.default_rng(seed)
    X = np.sqrt(1 - correlation) * rng.normal(size=(n, p)) + np.sqrt(correlation) * rng.normal(size=(n, 1))
    return X * rng.uniform(0.1, 10, p) + 3, X[:, :4] @ [2, -2, 1, 1] + rng.normal(size=n)


@pytest.mark.parametrize("name", ["diabetes", "gasoline", pytest.param("eyedata", marks=needs_shared)])
def test_lasso_matches_the_exact_solutions(name):
    r, data = load_reference(name)["lasso"]["standardized"], load_table(name)
    for entry in r["fits"]:
        fit = ck.lasso(data[r["terms"]], data[r["y"]], penalty=entry["lambda"])
        assert_close(fit.coef, [entry["exact"]["intercept"], *entry["exact"]["coef"]], 1e-6)


def test_pca_and_pcr_match_r():
    r, data = load_reference("gasoline")["pca"]["centered"], ck.load("gasoline")
    actual = ck.pca(data.drop(columns="octane"), "auto")
    assert_close(actual.eigenvalues[:10] * 401 * 60 / 59, r["variances"][:10])
    assert_close([(ck.pcr("octane ~ .", data, k).residuals ** 2).sum() for k in range(1, 11)], r["pcr_rss"])
    assert actual.factors == 1


@pytest.mark.parametrize(
    ("n", "p", "correlation"), [(60, 10, 0), (60, 25, 0.9), (30, 80, 0), (30, 80, 0.7), (40, 120, 0.95)]
)
@pytest.mark.parametrize("penalty", [0.5, 0.1, 0.01])
def test_dantzig_matches_the_full_linear_program(n, p, correlation, penalty):
    X, y = draw_problem(n + p, n, p, correlation)
    fit = ck.dantzig(X, y, penalty)
    assert np.abs(fit.coef[1:] * X.std(axis=0)).sum() == pytest.approx(
        solve_full_dantzig_program(X, y, penalty), rel=1e-7
    )
    assert np.abs(fit.residuals @ X / (n * X.std(axis=0))).max() <= penalty * (1 + 1e-7)


@pytest.mark.parametrize("seed", range(6))
def test_lasso_satisfies_kkt_with_duplicate_and_tied_columns(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 2, (16, 30)).astype(float)
    X[:, 5], X[:, 6] = X[:, 0], 1 - X[:, 1]
    y = X[:, 0] + X[:, 1] - X[:, 2] + rng.integers(0, 2, 16)
    path = ck.penalty_path(X, y)
    for penalty, coef in path.coef.iterrows():
        beta = coef.to_numpy()[1:]
        gradient = (y - coef.iloc[0] - X @ beta) @ X / (16 * X.std(axis=0) * penalty)
        assert np.abs(gradient).max() < 1 + 1e-5
        np.testing.assert_allclose(gradient[beta != 0], np.sign(beta[beta != 0]), atol=1e-5)


@pytest.mark.parametrize("estimator", [ck.lasso, ck.dantzig, ck.augmented])
def test_fit_is_invariant_to_units_and_constant_columns(estimator):
    X, y = draw_problem(0, 40, 12, 0.5)
    fit = estimator(X, y, penalty=0.1)
    assert_close(estimator(X * 1e9, y * 1e-9, penalty=1e-10).coef[1:], fit.coef[1:] * 1e-18, 1e-7)
    padded = estimator(np.column_stack([X, np.full(40, 0.1), np.zeros(40)]), y, penalty=0.1)
    assert_close(padded.coef, [*fit.coef, 0, 0], 1e-7)
    assert estimator(X, np.ones(40)).selected == []
    assert_close(estimator(X, y, penalty=1e6).predict(X[:1]), [y.mean()])


def test_zero_penalty_equals_least_squares():
    X, y = draw_problem(0, 40, 8)
    for estimator in (ck.lasso, ck.dantzig):
        assert_close(estimator(X, y, 0).coef, ck.ols(X, y).coef, 1e-8)


@pytest.mark.parametrize("estimator", [ck.lasso, ck.dantzig, ck.augmented])
def test_cross_validation_is_seeded_and_refits_everything_in_each_fold(estimator):
    X, y = draw_problem(1, 32, 20, 0.5)
    fit, fold = estimator(X, y, folds=3, seed=4), assign_folds(32, 3, 4)
    errors = [
        y[fold == i] - estimator(X[fold != i], y[fold != i], penalty=fit.penalty).predict(X[fold == i])
        for i in range(3)
    ]
    assert_close(fit.cv.error.min(), np.mean(np.concatenate(errors) ** 2), 1e-7)
    assert estimator(X, y, folds=3, seed=4).cv.equals(fit.cv) and not estimator(X, y, folds=3).cv.equals(fit.cv)


def build_model_9_design(X, k):
    actual = ck.pca(X, k, centre=False)
    projected = X - X @ actual.vectors @ actual.vectors.T
    s = np.sqrt((projected**2).mean(axis=0))
    return actual, s, np.column_stack([actual.scores, projected / s])


@pytest.mark.parametrize(("n", "p"), [(50, 120), (200, 31)])
def test_model_9_is_an_identity(n, p):
    model = ck.FactorModel(n, p)
    sample = model.draw()
    actual, s, D = build_model_9_design(sample.X, 2)
    coef = np.append(model.alpha + actual.spreads * (model.beta @ actual.vectors), s * model.beta)
    error = (sample.scores - actual.scores) @ model.alpha
    assert np.abs(D @ coef + error + sample.noise - sample.y).max() < 1e-12


@pytest.mark.parametrize("method", ["lasso", "dantzig"])
def test_augmented_fit_equals_a_joint_fit_of_model_9(method):
    X, y = ck.FactorModel(60, 90).sample()
    actual, s, D = build_model_9_design(X - X.mean(axis=0), 2)
    whole, fit = getattr(ck, method)(D, y, 0.08), ck.augmented(X, y, method=method, penalty=0.08)
    np.testing.assert_allclose(fit.beta, whole.coef[3:] / s, atol=1e-8)
    np.testing.assert_allclose(
        fit.alpha, whole.coef[1:3] - actual.spreads * (fit.beta.to_numpy() @ actual.vectors), atol=1e-8
    )
    np.testing.assert_allclose(fit.predict(X), whole.fitted, atol=1e-8)
    free = ck.augmented(X, y, method=method, penalty=0.08, penalize_factors=False)
    assert np.abs(free.residuals @ actual.scores).max() < 1e-9


def test_eigenvector_signs_change_only_the_signs_of_alpha(monkeypatch):
    X, y = ck.FactorModel(60, 90).sample()
    fit = ck.augmented(X, y)

    def compute_flipped_components(*arguments):
        actual = components.compute_components(*arguments)
        return components.Components(actual.eigenvalues, actual.vectors * [-1, 1], actual.scores * [-1, 1])

    monkeypatch.setattr(sparse_problem, "compute_components", compute_flipped_components)
    other = ck.augmented(X, y)
    assert_close([*other.coef, *other.beta, *other.alpha], [*fit.coef, *fit.beta, *fit.alpha * [-1, 1]])


@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_eigenvalue_ratio_rule_finds_strong_factors(k):
    model = ck.FactorModel(100, 200, k)
    assert [ck.augmented(*model.sample(), "auto", penalty=0.1).factors for _ in range(5)] == [k] * 5


def test_wide_fit_allocates_no_p_by_p_matrix():
    X, y = ck.FactorModel(30, 6000).sample()
    ck.augmented(X[:, :50], y)  # imports
    tracemalloc.start()
    ck.augmented(X, y, penalty=0.1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 6000**2 / 8


def test_restricted_eigenvalue_bounds():
    X = draw_problem(0, 400, 12, 0.5)[0]
    bounds = ck.restricted_eigenvalue(X, 2)
    size = np.sort(np.abs(bounds.witness))
    assert size[:-2].sum() <= 3 * size[-2:].sum() + 1e-12
    assert_close(bounds.upper, np.linalg.norm(X @ bounds.witness) / 20 / np.linalg.norm(size[-4:]))
    assert 0 < bounds.lower <= bounds.upper
    duplicated = np.column_stack([X, X[:, 0]])
    null = ck.restricted_eigenvalue(duplicated, 1, c0=1.5)
    assert null.upper == null.lower == 0 and np.abs(duplicated @ null.witness).max() < 1e-7


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda X, y: ck.augmented(X, y, factors=12), "exceeds the rank.*is 11"),
        (lambda X, y: ck.pcr(X, y, factors=12), "exceeds the rank"),
        (lambda X, y: ck.lasso(X, y, penalty=-1), "penalty.*≥ 0"),
        (lambda X, y: ck.lasso(X, y, penalty="CV"), '"cv"'),
        (lambda X, y: ck.lasso(X, y, penalty=0), "not unique"),
        (lambda X, y: ck.dantzig(X, y, folds=13), "more than the 12 rows"),
        (lambda X, y: ck.augmented(X, y, method="ridge"), "method"),
        (lambda X, y: ck.lasso(np.where(X[3, 4] == X, np.nan, X), y), "missing.*x5"),
    ],
)
def test_invalid_input_raises_with_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(*draw_problem(0, 12, 20))

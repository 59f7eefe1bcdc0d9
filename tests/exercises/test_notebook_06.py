"""Independent expected values for the exercises of notebook 6, and the methods that their checks accept."""

import numpy as np
import pytest
from scipy import stats
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression

import coursekit as ck


def test_exercise_6_1_matches_simulated_squared_error():
    rng = np.random.default_rng(0)
    X, theta, keep = rng.normal(1, 1, (12, 4)), np.array([1, -1, 2, 0.5]), [0, 3]
    Y = (X @ theta)[:, None] + rng.normal(0, 2, (12, 20_000))
    fitted = LinearRegression(fit_intercept=False).fit(X[:, keep], Y).predict(X[:, keep])
    errors = np.sum((fitted.T - X @ theta) ** 2, axis=1)
    assert ck.exercise("6.1").answer(X, theta, 2, keep) == pytest.approx(errors.mean(), abs=4 * stats.sem(errors))


def test_exercise_6_2_matches_refitting_without_each_column():
    def refit_submodels(X, y):
        return [np.linalg.lstsq(np.delete(X, j, axis=1), y)[1][0] for j in range(X.shape[1])]

    feedback = ck.exercise("6.2").check(refit_submodels)
    assert feedback.passed
    assert "one fit determines" in feedback.message  # a statement about the lemma, not about the answer's method


def test_exercise_6_3_matches_gaussian_log_likelihoods():
    def compute_bic(rss, column_count):
        residuals = np.full(50, np.sqrt(rss / 50))
        return -2 * stats.norm.logpdf(residuals, scale=np.sqrt(rss / 50)).sum() + (column_count + 1) * np.log(50)

    assert ck.exercise("6.3").answer == pytest.approx(compute_bic(120, 3) - compute_bic(100, 6))


@pytest.mark.parametrize(
    ("answer", "expected"), [(-2.6, True), (-2.62, True), (50 * 0.182 - 3 * 3.91, True), (-2.7, False)]
)
def test_exercise_6_3_accepts_only_correct_rounding(answer, expected):
    assert ck.exercise("6.3").check(answer).passed == expected


def test_exercise_6_4_matches_scikit_learn_forward_selection():
    data = ck.load("diabetes")
    predictors, y = data.drop(columns="progression").to_numpy(), data["progression"].to_numpy()
    order = ck.exercise("6.4").answer(np.column_stack([np.ones(len(y)), predictors]), y, 4)
    training_split = [(np.arange(len(y)),) * 2]
    assert len(order) == 4
    for count in range(1, 5):
        selector = SequentialFeatureSelector(LinearRegression(), n_features_to_select=count, cv=training_split)
        assert set(order[:count]) == set(selector.fit(predictors, y).get_support(indices=True) + 1)


def test_exercise_6_5_matches_geometric_quantile():
    assert ck.exercise("6.5").answer == stats.geom.ppf(0.9, 0.05)


def test_exercise_6_5_diagnoses_non_integer_count():
    feedback = ck.exercise("6.5").check(44.89)
    assert not feedback.passed and "integer" in feedback.message


@pytest.mark.parametrize(
    ("p", "expected"),
    [
        # The thresholds for alpha = 0.05 are 0.0125, 0.0167, 0.025 and 0.05.
        ([0.04, 0.015, 0.03, 0.005], [False, True, False, True]),
        ([0.05, 0.016, 0.025, 0.0125], [True] * 4),
        ([0.013] * 4, [False] * 4),
    ],
)
def test_exercise_6_6_matches_worked_examples(p, expected):
    assert ck.exercise("6.6").answer(np.array(p), 0.05).tolist() == expected


def test_exercise_6_6_accepts_adjusted_p_values():
    def reject_by_adjusted_p(p, alpha):
        adjusted = np.maximum.accumulate(np.sort(p) * np.arange(len(p), 0, -1))
        return adjusted[p.argsort().argsort()] <= alpha

    assert ck.exercise("6.6").check(reject_by_adjusted_p).passed


def test_exercise_6_7_only_selection_on_predictors_has_nominal_size():
    rng, study_count, n = np.random.default_rng(0), 400, 40
    genes, Y = rng.normal(size=(n, 500)), rng.normal(size=(n, study_count))
    studies, all_rows = np.arange(study_count), np.arange(n)

    def compute_correlations(rows):
        """Return the absolute correlations on `rows`, indexed by gene and then by study."""
        return np.abs(stats.zscore(genes[rows]).T @ stats.zscore(Y[rows])) / len(rows)

    def compute_rejections(gene_indices, rows):
        return stats.pearsonr(genes[rows][:, gene_indices], Y[rows]).pvalue < 0.05

    first_half, second_half = np.split(all_rows, 2)
    screened = np.argsort(compute_correlations(all_rows), axis=0)[-10:]
    best_screened = screened[compute_correlations(first_half)[screened, studies].argmax(axis=0), studies]
    splits = [np.split(rng.permutation(n), 2) for _ in range(10)]
    rejections = {
        "a": compute_rejections(best_screened, second_half),
        "b": compute_rejections(compute_correlations(first_half).argmax(axis=0), all_rows),
        "c": compute_rejections(np.full(study_count, genes.var(axis=0).argmax()), all_rows),
        "d": np.any([compute_rejections(compute_correlations(a).argmax(axis=0), b) for a, b in splits], axis=0),
    }
    tolerance = 4 * np.sqrt(0.05 * 0.95 / study_count)
    valid_options = [letter for letter, rejected in rejections.items() if abs(rejected.mean() - 0.05) < tolerance]
    assert valid_options == [ck.exercise("6.7").answer]

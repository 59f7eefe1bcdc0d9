import math

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import Lasso

import coursekit as ck
from coursekit.widgets.demos.decorrelation import compute_null_density
from tests.widgets.inspection import get_readouts

SCENES = {
    "decorrelation": {
        "One of two removed": lambda r: r["after"] > 4 * r["theory"] and r["neighbours"] < -0.3,
        "Both removed": lambda r: r["after"] < r["before"] / 5 and r["after"] == pytest.approx(r["theory"], rel=0.05),
        "Petrol": lambda r: r["neighbours"] > 0.9 and r["share"] < 0.05,
        "Too many, few rows": lambda r: r["after"] == pytest.approx(1 / math.sqrt(21), rel=0.05),
    },
    "augmented_race": {
        "The factors act on Y": lambda r: (
            r["augmented_best"] < r["plain_best"] and 2 * r["augmented_false"] < r["plain_false"]
        ),
        "They act strongly": lambda r: 2 * r["augmented_best"] < r["plain_best"],
        "They do not act": lambda r: r["plain_best"] < r["augmented_best"],
        "A factor is missed": lambda r: r["augmented_false"] > 40 and r["augmented_best"] > 0.2,
    },
}


@pytest.mark.parametrize("dimension", [21, 97])
def test_null_density_matches_rescaled_beta_density(dimension):
    correlations, shape = np.linspace(-0.9, 0.9, 19), (dimension - 1) / 2
    assert compute_null_density(correlations, dimension) == pytest.approx(
        stats.beta.pdf(correlations, shape, shape, loc=-1, scale=2)
    )


@pytest.mark.parametrize("strength", [0.5, 0.75, 0.9])
def test_correlations_match_remaining_factors(strength):
    readouts = get_readouts("decorrelation", strength=strength, n=400, removed=1)
    tolerance = 4 / math.sqrt(400)  # at most four standard errors of one correlation, in units of 1 − ρ²
    residual_correlation = (strength / 3) / (1 - 2 * strength / 3)
    assert readouts["neighbours"] == pytest.approx(-residual_correlation, abs=tolerance * (1 - residual_correlation**2))
    assert readouts["before"] == pytest.approx(strength * math.sqrt(5 / 9), abs=tolerance / 2)


@pytest.mark.parametrize(("n", "removed"), [(30, 2), (100, 2), (100, 8), (400, 2)])
def test_rms_correlation_matches_independence_after_removing_all_factors(n, removed):
    readouts = get_readouts("decorrelation", n=n, removed=removed)
    assert readouts["after"] == pytest.approx(1 / math.sqrt(n - 1 - removed), rel=0.03)


def test_gasoline_correlations_match_svd_residuals():
    X = ck.load("gasoline").drop(columns="octane").to_numpy()
    X = X - X.mean(axis=0)
    U = np.linalg.svd(X, full_matrices=False)[0][:, :4]
    R = np.corrcoef((X - U @ U.T @ X).T)
    readouts = get_readouts("decorrelation", source="gasoline", removed=4)
    assert readouts["after"] == pytest.approx(np.sqrt(np.mean(R[np.triu_indices(401, 1)] ** 2)))
    assert readouts["neighbours"] == pytest.approx(np.median(R.diagonal(1)))
    assert get_readouts("decorrelation", source="gasoline", removed=8)["neighbours"] > 0.8


def test_augmented_fit_matches_lasso_on_full_design_of_model_9():
    model = ck.FactorModel(100, 200)
    X, y = model.sample()
    centred = X - X.mean(axis=0)
    U, singular_values, Vt = np.linalg.svd(centred, full_matrices=False)
    psi, score_sd = Vt[:2].T, singular_values[:2] / 10
    XP = centred - centred @ psi @ psi.T
    s = XP.std(axis=0)
    coef = Lasso(0.1, tol=1e-12, max_iter=100_000).fit(np.column_stack([10 * U[:, :2], XP / s]), y).coef_
    beta = coef[2:] / s
    slopes = beta - psi @ psi.T @ beta + psi @ (coef[:2] / score_sd)
    readouts = get_readouts("augmented_race", p=200)
    assert readouts["augmented_false"] == np.count_nonzero(beta[4:])
    assert readouts["augmented_error"] == pytest.approx(np.abs(beta - model.beta).sum())

    test_sample = ck.FactorModel(10_000, 200, seed=1).draw()
    losses = (y.mean() + (test_sample.X - X.mean(axis=0)) @ slopes - test_sample.y + test_sample.noise) ** 2
    assert readouts["augmented_risk"] == pytest.approx(losses.mean(), abs=4 * stats.sem(losses))


def test_pcr_risk_equals_variance_of_idiosyncratic_effects():
    idiosyncratic_variance = 0.25 * (1 + 1 + 0.25 + 0.25)  # Var ⟨β*, Z⟩
    assert get_readouts("augmented_race", n=250)["components"] == pytest.approx(idiosyncratic_variance, rel=0.1)


def test_augmented_coefficient_error_is_insensitive_to_alpha():
    zero_alpha, large_alpha = get_readouts("augmented_race", size=0.0), get_readouts("augmented_race", size=3.0)
    assert large_alpha["augmented_error"] == pytest.approx(zero_alpha["augmented_error"], rel=0.05)
    assert large_alpha["plain_error"] > 3 * zero_alpha["plain_error"]


def test_unpenalised_factors_change_risk_but_not_selection():
    penalised, unpenalised = get_readouts("augmented_race"), get_readouts("augmented_race", method="free")
    assert unpenalised["augmented_error"] == pytest.approx(penalised["augmented_error"])
    assert penalised["augmented_risk"] - unpenalised["augmented_risk"] == pytest.approx(2 * 0.1**2, rel=0.5)


def test_only_augmented_model_recovers_support_at_larger_penalty():
    readouts = get_readouts("augmented_race", penalty=0.2)
    assert (readouts["augmented_found"], readouts["augmented_false"]) == (4, 0) and readouts["plain_false"] > 20
    assert readouts["augmented_risk"] > 2 * readouts["augmented_best"]


def test_underestimating_k_increases_risk_more_than_overestimating():
    underestimated_k, true_k, overestimated_k = (
        get_readouts("augmented_race", size=3.0, k=k)["augmented_best"] for k in (1, 2, 10)
    )
    assert true_k < overestimated_k < 1.25 * true_k and underestimated_k > 2 * true_k

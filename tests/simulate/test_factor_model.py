import numpy as np
import pytest

import coursekit as ck


def test_large_sample_matches_the_model_parameters():
    model = ck.FactorModel(100_000, 11, 3)
    sample = model.draw()
    np.testing.assert_allclose(ck.pca(sample.X).eigenvalues[:3], model.mu, rtol=0.03)
    np.testing.assert_allclose(sample.y - sample.X @ model.dense_beta, sample.noise, atol=1e-12)
    np.testing.assert_allclose(np.cov(sample.scores.T), np.eye(3), atol=0.02)
    coef = np.linspace(-0.5, 1, 12)
    assert model.risk(coef) + 0.25 == pytest.approx(np.mean((sample.y - coef[0] - sample.X @ coef[1:]) ** 2), rel=0.02)


@pytest.mark.parametrize(
    "settings",
    [{"n": 600, "p": 500, "factors": 1, "eigenvalues": 0.8, "specific_variance": 0.2}, {"n": 4000, "p": 400}],
)
def test_bounds_hold_when_the_assumptions_hold(settings):
    model = ck.FactorModel(**settings)
    valid = [check for _ in range(8) if (check := ck.proposition_1(model)).applies]
    assert len(valid) >= 4
    assert all((check.table.error <= check.table.bound).all() for check in valid)


def test_tau_is_the_largest_entry_of_the_four_matrices():
    model = ck.FactorModel(100, 300)
    sample, gamma, psi = model.draw(), model.vectors * 300 * model.eigenvalues @ model.vectors.T, 0.25 * np.eye(300)
    W, Z, X = sample.W, sample.Z, sample.X
    check = ck.proposition_1(model, sample)
    assert check.tau == pytest.approx(
        np.abs([W.T @ W / 100 - gamma, Z.T @ Z / 100 - psi, Z.T @ W / 100, X.T @ X / 100 - gamma - psi]).max()
    )
    assert not check.assumptions["A.3"] and not ck.proposition_1(model, sample, C0=0.5).assumptions["A.2"]


def test_assumptions_require_a_gap_to_the_next_eigenvalue():
    check = ck.proposition_1(ck.FactorModel(5000, 100, eigenvalues=[0.4, 0.399]), factors=1)
    assert check.v == pytest.approx(0.001) and not check.applies

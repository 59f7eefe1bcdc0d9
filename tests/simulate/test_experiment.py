import numpy as np
import pytest

import coursekit as ck
from coursekit.simulate.designs import DESIGNS
from coursekit.simulate.experiment import BatchLeastSquares
from coursekit.simulate.noise import NOISE_DISTRIBUTIONS, draw_noise, make_generator
from tests.r_values import assert_close


@pytest.mark.parametrize("distribution", NOISE_DISTRIBUTIONS)
def test_noise_is_standardised_and_matches_its_density(distribution):
    t = np.linspace(-200, 200, 2_000_001)
    density, draws = (
        NOISE_DISTRIBUTIONS[distribution].density(t),
        draw_noise(distribution, (400, 500), make_generator(0)),
    )
    assert [np.trapezoid(t**power * density, t) for power in range(3)] == pytest.approx([1, 0, 1], abs=1e-3)
    for cut in (-0.8, 0, 1.5):
        assert np.mean(draws < cut) == pytest.approx(np.trapezoid(density * (t < cut), t), abs=0.005)
    assert np.array_equal(draw_noise(distribution, (7, 500), make_generator(0)), draws[:7])


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("noise", ["gaussian", "skewed"])
def test_replicates_have_the_theoretical_mean_and_covariance(design, noise):
    experiment = ck.Experiment(30, 4, 2.0, design, noise)
    fits, sd = experiment.repeat(40_000), 2 * np.sqrt(np.diag(experiment.V))
    assert (np.abs(fits.coef.mean(axis=0) - experiment.theta) < 4 * sd / 200).all()
    np.testing.assert_allclose((np.cov(fits.coef.T) - 4 * experiment.V) / np.outer(sd, sd), 0, atol=0.06)
    assert np.mean(fits.sigma**2) == pytest.approx(4, rel=0.015)


def test_batched_fits_equal_single_fits():
    rng = np.random.default_rng(0)
    designs, noise, theta = rng.normal(size=(5, 20, 3)), rng.normal(size=(20, 5)), np.array([1, 2, 3])
    for X, fits in (
        (designs[4], BatchLeastSquares(designs).fit(noise, theta, 2)),
        (designs[0], BatchLeastSquares(designs[0]).fit(noise, theta, 2)),
    ):
        fit = ck.ols(X, X @ theta + 2 * noise[:, 4], intercept=False)
        assert_close([*fits.coef[4], *fits.se[4], fits.sigma[4]], [*fit.coef, *fit.se, fit.sigma])


def test_random_design_has_the_inverse_wishart_variance():
    experiment = ck.Experiment(20, 3, redraw=True)
    assert not np.array_equal(experiment.sample()[0], experiment.sample()[0])
    assert experiment.repeat(40_000).coef[:, 1].var() == pytest.approx(1 / (20 - 3 - 1), rel=0.04)


def test_draws_differ_between_calls_and_are_reproducible():
    experiment, copy = ck.Experiment(seed=3), ck.Experiment(seed=3)
    first = experiment.repeat(5000).coef
    assert np.array_equal(first, copy.repeat(5000).coef) and len(np.unique(first[:, 0])) == 5000
    assert not np.array_equal(first, experiment.repeat(5000).coef) and not np.array_equal(
        experiment.sample()[1], experiment.sample()[1]
    )


@pytest.mark.parametrize("n", [20, 2000])
def test_leverage_design_keeps_a_high_leverage(n):
    assert ck.ols(*ck.Experiment(n, 2, design="leverage").sample(), intercept=False).leverage[0] > 0.85


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"n": 4}, "n > k"),
        ({"n": 5.5}, "an integer"),
        ({"sigma": -1}, "sigma"),
        ({"noise": "gauss"}, "'gaussian'"),
        ({"theta": [1]}, "theta"),
        ({"theta": list("abcd")}, "theta"),
        ({"redraw": "no"}, "redraw"),
        ({"correlation": "high"}, "correlation"),
        ({"n": 10**9}, "at most"),
    ],
)
def test_invalid_input_raises_with_the_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        ck.Experiment(**settings)

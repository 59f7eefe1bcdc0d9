import math

import numpy as np
import pytest
from scipy import optimize, stats

import coursekit as ck
from coursekit.simulate.noise import FISHER_INFORMATION
from coursekit.widgets.demos.efficiency import fit_minimax_slope, fit_student_slope
from tests.widgets.inspection import get_readouts

SD_TOLERANCE, VARIANCE_TOLERANCE = 4 / math.sqrt(2 * 4000), 4 * math.sqrt(2 / 4000)
SCENES = {
    "fisher_information": {
        "Narrow design": lambda readouts: readouts["sd"] == pytest.approx(1 / math.sqrt(5), rel=SD_TOLERANCE),
        "Twice as wide": lambda readouts: readouts["sd"] == pytest.approx(1 / math.sqrt(20), rel=SD_TOLERANCE),
        "Four times the rows": lambda readouts: readouts["score_variance"] == pytest.approx(20, rel=VARIANCE_TOLERANCE),
        "Wrong likelihood": lambda readouts: (
            readouts["score_variance"] > 1.5 * readouts["information"] and readouts["sd"] > 1.2 * readouts["theory_sd"]
        ),
    },
    "efficiency": {
        "Laplace noise": lambda readouts: 0.5 < readouts["mle"] < 0.7 * readouts["squares"],
        "Five rows": lambda readouts: readouts["mle"] > 0.9 and readouts["bound"] == 0.5,
        "Gaussian noise": lambda readouts: (
            readouts["mle"] == readouts["squares"] == pytest.approx(readouts["bound"], rel=VARIANCE_TOLERANCE)
        ),
        "Uniform: not regular": lambda readouts: "bound" not in readouts and readouts["mle"] < 0.1,
    },
}
DISTRIBUTIONS = {
    "gaussian": stats.norm(),
    "student": stats.t(5, scale=math.sqrt(3 / 5)),
    "laplace": stats.laplace(scale=math.sqrt(1 / 2)),
}


def get_readouts_by_n(noise):
    demo, readouts_by_n = ck.widgets.efficiency(noise=noise), {}
    for n in (5, 10, 20, 50, 100, 200):
        demo.set(n=n)
        readouts_by_n[n] = demo.numbers
    demo.close()
    return readouts_by_n


def make_grid_design(n, spread):
    return spread * stats.zscore(np.arange(n))


@pytest.mark.parametrize(("spread", "n", "sigma"), [(0.5, 10, 2.0), (1.3, 36, 0.7), (2.0, 80, 1.5)])
def test_curvature_score_variance_and_precision_agree(spread, n, sigma):
    readouts = get_readouts("fisher_information", spread=spread, n=n, sigma=sigma)
    x = make_grid_design(n, spread)
    curvature = -np.diff([stats.norm.logpdf(x, slope * x, sigma).sum() for slope in (0, 1, 2)], 2)[0]
    assert readouts["information"] == pytest.approx(curvature)
    assert readouts["score_variance"] == pytest.approx(curvature, rel=VARIANCE_TOLERANCE)
    assert readouts["sd"] == pytest.approx(curvature**-0.5, rel=SD_TOLERANCE)


def test_heteroscedasticity_multiplies_variances_by_design_kurtosis():
    readouts = get_readouts("fisher_information", spread=1.0, variances="ends")
    factor = stats.kurtosis(make_grid_design(20, 1), fisher=False)
    assert round(factor, 1) == 1.8
    assert readouts["information"] == pytest.approx(20)
    assert readouts["score_variance"] == pytest.approx(20 * factor, rel=VARIANCE_TOLERANCE)
    assert readouts["sd"] == pytest.approx(math.sqrt(factor / 20), rel=SD_TOLERANCE)


@pytest.mark.parametrize("noise", DISTRIBUTIONS)
def test_information_equals_score_variance(noise):
    distribution, t = DISTRIBUTIONS[noise], np.linspace(-60, 60, 120_000)
    score = (distribution.logpdf(t + 1e-6) - distribution.logpdf(t - 1e-6)) / 2e-6
    assert FISHER_INFORMATION[noise] == pytest.approx(np.trapezoid(score**2 * distribution.pdf(t), t), rel=1e-4)


@pytest.mark.parametrize("n", [5, 60])
def test_student_slope_matches_numerical_mle(n):
    rng = np.random.default_rng(0)
    x, Y = rng.uniform(-1, 1, n), DISTRIBUTIONS["student"].rvs((n, 8), random_state=rng)
    for y, slope in zip(Y.T, fit_student_slope(x, Y), strict=True):
        optimum = optimize.minimize(lambda p, y=y: -DISTRIBUTIONS["student"].logpdf(y - p[0] - p[1] * x).sum(), [0, 0])
        assert slope == pytest.approx(optimum.x[1], abs=1e-3)


@pytest.mark.parametrize("n", [5, 60])
def test_minimax_slope_matches_linear_program(n):
    rng = np.random.default_rng(0)
    x, Y = rng.uniform(-1, 1, n), rng.uniform(-2, 2, (n, 20))
    X = np.column_stack([np.ones(n), x])
    A = np.column_stack([np.vstack([X, -X]), -np.ones(2 * n)])
    for y, slope in zip(Y.T, fit_minimax_slope(x, Y), strict=True):
        optimum = optimize.linprog([0, 0, 1], A, np.append(y, -y), bounds=(None, None))
        assert slope == pytest.approx(optimum.x[1], abs=1e-4)


@pytest.mark.parametrize("noise", DISTRIBUTIONS)
def test_scaled_least_squares_variance_is_one_and_mle_variance_respects_bound(noise):
    for n, readouts in get_readouts_by_n(noise).items():
        # The excess kurtosis of a slope is at most that of the noise, and falls like 1/n.
        excess_kurtosis = DISTRIBUTIONS[noise].stats("k") * min(1, 3 / n)
        assert readouts["squares"] == pytest.approx(1, abs=4 * math.sqrt((2 + excess_kurtosis) / 4000))
        assert readouts["mle"] > readouts["bound"] * (1 - VARIANCE_TOLERANCE)


def test_mle_variance_converges_to_bound_faster_for_student_than_laplace():
    assert get_readouts("efficiency", noise="student")["mle"] == pytest.approx(0.8, rel=VARIANCE_TOLERANCE)
    laplace = get_readouts_by_n("laplace")
    assert laplace[5]["mle"] > laplace[5]["squares"]
    assert laplace[20]["mle"] > laplace[200]["mle"] > 0.5 * (1 + VARIANCE_TOLERANCE)


def test_scaled_mle_variance_is_proportional_to_inverse_n_for_uniform_noise():
    uniform = get_readouts_by_n("uniform")
    assert math.log(uniform[200]["mle"] / uniform[50]["mle"], 4) == pytest.approx(-1, abs=0.2)


def test_efficiency_accepts_n_outside_slider_options():
    assert get_readouts("efficiency", n=30, noise="gaussian")["mle"] == pytest.approx(1, rel=VARIANCE_TOLERANCE)

import math

import numpy as np
import pytest
from scipy import stats

import coursekit as ck
from coursekit.simulate.densities import t_density
from tests.widgets.inspection import get_readouts

SAMPLE_COUNT = 5000


def approx_proportion(p):
    """Match a simulated proportion within four standard errors of `p`."""
    return pytest.approx(p, abs=4 * math.sqrt(p * (1 - p) / SAMPLE_COUNT))


SCENES = {
    "t_test": {
        "No effect": lambda readouts: readouts["rejected"] == approx_proportion(0.05),
        "Normal quantile": lambda readouts: readouts["shift"] == 0 and readouts["rejected"] > 0.08,
        "An effect, often missed": lambda readouts: readouts["shift"] > 1 and readouts["rejected"] < 0.25,
        "More rows": lambda readouts: readouts["rejected"] > 0.8,
    },
    "confidence_intervals": {
        "Twelve rows": lambda readouts: readouts["covered"] == approx_proportion(0.95) and readouts["width"] > 1,
        "Sixty rows": lambda readouts: readouts["below"] == approx_proportion(0.025) and readouts["width"] < 0.6,
        "Dividing by n": lambda readouts: readouts["covered"] < 0.92,
        "Far point, skewed noise": lambda readouts: (
            readouts["covered"] == approx_proportion(0.95) and readouts["above"] > 10 * readouts["below"]
        ),
    },
    "f_test": {
        "Twin predictors": lambda readouts: readouts["only_f"] > 0.5,
        "No effect": lambda readouts: (
            readouts["f"] == approx_proportion(0.05) and readouts["either"] == approx_proportion(1 - 0.95**2)
        ),
        "One effect": lambda readouts: readouts["t"] > readouts["f"] > 0.5,
        "No effect, linked noise": lambda readouts: readouts["f_theory"] == pytest.approx(0.05) and readouts["f"] > 0.2,
    },
}


def compute_t_power(noncentrality, df, q):
    return stats.nct.sf(q, df, noncentrality) + stats.nct.sf(q, df, -noncentrality)


@pytest.mark.parametrize("df", [3, 38])
def test_t_density_matches_scipy(df):
    t = np.linspace(-7, 20, 50)
    assert t_density(t, df) == pytest.approx(stats.t.pdf(t, df))


@pytest.mark.parametrize("distribution", ["student", "normal"])
@pytest.mark.parametrize(("effect", "n", "sigma", "level"), [(0, 5, 2, 0.01), (0.5, 8, 1, 0.05), (0.8, 30, 1.7, 0.1)])
def test_t_test_rejection_rate_matches_noncentral_t(effect, n, sigma, level, distribution):
    q = (stats.t(n - 2) if distribution == "student" else stats.norm).isf(level / 2)
    power = compute_t_power(effect * math.sqrt(n) / sigma, n - 2, q)
    readouts = get_readouts("t_test", effect=effect, n=n, sigma=sigma, level=level, law=distribution)
    assert (readouts["q"], readouts["size"], readouts["power"]) == pytest.approx((q, 2 * stats.t.sf(q, n - 2), power))
    assert readouts["rejected"] == approx_proportion(power)


@pytest.mark.parametrize("design", ["grid", "leverage"])
@pytest.mark.parametrize(("n", "level"), [(8, 0.99), (12, 0.95), (60, 0.5)])
def test_interval_coverage_and_mean_width_match_theory(n, level, design):
    readouts = get_readouts("confidence_intervals", n=n, level=level, design=design)
    assert readouts["covered"] == approx_proportion(level)
    assert (readouts["below"], readouts["above"]) == (approx_proportion((1 - level) / 2),) * 2
    X = ck.Experiment(n, 4, design=design).X
    se = math.sqrt(np.linalg.inv(X.T @ X)[1, 1] / (n - 4))
    width = stats.chi(n - 4, scale=2 * stats.t.ppf((1 + level) / 2, n - 4) * se)
    assert readouts["width"] == pytest.approx(width.mean(), abs=4 * width.std() / math.sqrt(SAMPLE_COUNT))


def test_mle_variance_reduces_coverage():
    expected = 1 - 2 * stats.t.sf(stats.t.ppf(0.975, 8) * math.sqrt(8 / 12), 8)
    readouts = get_readouts("confidence_intervals", variance="mle")
    assert (readouts["theory"], readouts["covered"]) == (pytest.approx(expected), approx_proportion(expected))


def test_tail_errors_are_symmetric_for_skewed_noise_on_grid_design():
    readouts = get_readouts("confidence_intervals", n=60, noise="skewed")
    assert (readouts["below"], readouts["above"]) == (approx_proportion(0.025),) * 2


@pytest.mark.parametrize("rho", [0, 0.5, 0.95])
@pytest.mark.parametrize(("other", "theta_3"), [("same", 0.3), ("opposite", -0.3), ("zero", 0)])
def test_f_and_t_power_match_noncentral_distributions(rho, other, theta_3):
    slopes, gram = np.array([0.3, theta_3]), 30 * np.array([[1, rho], [rho, 1]])
    f = stats.ncf.sf(stats.f.isf(0.05, 2, 27), 2, 27, slopes @ gram @ slopes)
    t = compute_t_power(0.3 / math.sqrt(np.linalg.inv(gram)[0, 0]), 27, stats.t.isf(0.025, 27))
    readouts = get_readouts("f_test", correlation=rho, other=other)
    assert (readouts["f_theory"], readouts["t_theory"]) == pytest.approx((f, t))
    assert (readouts["f"], readouts["t"]) == (approx_proportion(f), approx_proportion(t))


@pytest.mark.parametrize(
    ("name", "settings", "readout", "expected_text"),
    [
        ("t_test", {"law": "normal"}, "size", "9.8%"),
        ("t_test", {"law": "normal", "n": 40}, "size", "5.7%"),
        ("t_test", {"effect": 0.5}, "power", "22%"),
        ("t_test", {"effect": 0.5, "n": 40}, "power", "87%"),
        ("confidence_intervals", {"variance": "mle"}, "theory", "90.4%"),
        ("f_test", {"correlation": 0, "effect": 0.5, "other": "zero"}, "t_theory", "75%"),
        ("f_test", {"correlation": 0, "effect": 0.5, "other": "zero"}, "f_theory", "64%"),
    ],
)
def test_readouts_match_values_quoted_in_notebook(name, settings, readout, expected_text):
    assert f"{get_readouts(name, **settings)[readout]:.{int('.' in expected_text)}%}" == expected_text

import math

import numpy as np
import pytest

import coursekit as ck
from tests.widgets.inspection import get_readouts

SCENES = {
    "factor_spectrum": {
        "20 columns": lambda r: r["chosen"] == 2 and r["ratio"] > 5 and 0.01 < r["missed"] < 0.04,
        "2,000 columns": lambda r: r["ratio"] > 40 and r["missed"] < 0.001,
        "Weak factors": lambda r: r["ratio"] < 2 and r["chosen"] == 1,
        "Correlated neighbours": lambda r: r["missed"] > 20 * r["theory_missed"],
    },
    "eigenvector_bounds": {
        "A wide gap": lambda r: r["a3"] == r["a4"] == "holds" and r["error"] < r["bound"] / 10 and not r["broken"],
        "Few rows": lambda r: r["a3"] == "fails" and r["error"] < 0.3 and r["bound"] > math.sqrt(2),
        "A near tie": lambda r: r["a3"] == "fails" and r["error"] > 0.3 and r["value_error"] < 0.03,
        "A near tie, as printed": lambda r: r["a3"] == r["a4"] == "holds" and r["broken"] > 0,
    },
}


def compute_first_order_error(n, mu):
    """Return the root mean square of ‖ψ̂₁ − ψ₁‖ for normal data and large n, given all eigenvalues `mu`."""
    return math.sqrt(np.sum(mu[0] * mu[1:] / (mu[0] - mu[1:]) ** 2) / n)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("p", [50, 333])
def test_one_factor_eigenvalue_eigenvector_and_scores_match_theory(p, seed):
    n, readouts = 400, get_readouts("factor_spectrum", p=p, n=400, k=1, seed=seed)
    mu = np.linalg.eigvalsh(0.5 + 0.25 * np.eye(p))[::-1] / p
    assert (readouts["mu"], readouts["theory_ratio"]) == pytest.approx((mu[0], mu[0] / mu[1]))
    assert readouts["first"] == pytest.approx(mu[0], rel=4 * math.sqrt(2 / n))
    assert readouts["vector_error"] == pytest.approx(
        compute_first_order_error(n, mu), rel=4 * math.sqrt(1 / (2 * p) + 1 / (2 * n))
    )
    assert readouts["theory_missed"] == pytest.approx(0.25 / (0.5 * p + 0.25))
    assert readouts["missed"] == pytest.approx(readouts["theory_missed"], rel=4 * math.sqrt(4 / n))


def test_larger_p_increases_eigenvalue_ratio_and_only_larger_n_reduces_eigenvector_error():
    small_p, large_p, large_n_and_p = (
        get_readouts("factor_spectrum", p=p, n=n) for p, n in ((20, 100), (2000, 100), (2000, 400))
    )
    assert large_p["ratio"] > 5 * small_p["ratio"] and large_p["missed"] < small_p["missed"] / 50
    assert large_p["first"] == pytest.approx(small_p["first"], rel=0.05)
    assert large_p["vector_error"] > 0.8 * small_p["vector_error"]
    assert large_n_and_p["vector_error"] < 0.7 * large_p["vector_error"] and abs(large_n_and_p["first"] - 0.5) < abs(
        large_p["first"] - 0.5
    )


def test_ratio_rule_detects_weak_second_factor_for_large_p():
    assert [get_readouts("factor_spectrum", strength=0.02, p=p)["chosen"] for p in (20, 200, 300, 2000)] == [1, 1, 2, 2]


@pytest.mark.parametrize("gap", [0.2, 0.25, 0.4])
def test_errors_match_first_order_theory_and_bound_matches_proposition_1(gap):
    n, p, readouts = 4000, 100, get_readouts("eigenvector_bounds", gap=gap)
    mu = np.pad([0.5, 0.5 - gap], (0, p - 2)) + 0.25 / p
    tolerance = 4 * math.sqrt((1 - 2 / math.pi) / 6)  # for the mean of six |N(0, 1)|
    assert readouts["value_error"] / (mu[0] * math.sqrt(2 / n)) == pytest.approx(math.sqrt(2 / math.pi), abs=tolerance)
    assert (
        compute_first_order_error(n, np.delete(mu, 1))
        < readouts["error"]
        < (1 + tolerance) * compute_first_order_error(n, mu)
    )
    assert (readouts["v"], readouts["bound"], readouts["least"]) == pytest.approx(
        (gap, 3 * readouts["tau"] / gap, (1.25 - gap) / (p * gap))
    )


def test_tau_is_max_deviation_over_six_samples():
    model, deviations = ck.FactorModel(300, 20, eigenvalues=[0.5, 0.2]), []
    Gamma, Psi = 20 * model.vectors * model.eigenvalues @ model.vectors.T, 0.25 * np.eye(20)
    for _ in range(6):
        sample = model.draw()
        events = (
            (sample.W, sample.W, Gamma),
            (sample.Z, sample.Z, Psi),
            (sample.Z, sample.W, 0),
            (sample.X, sample.X, Gamma + Psi),
        )
        deviations += [np.abs(A.T @ B / 300 - mean).max() for A, B, mean in events]
    assert get_readouts("eigenvector_bounds", n=300, p=20)["tau"] == pytest.approx(max(deviations))


@pytest.mark.parametrize("seed", range(3))
def test_small_eigengap_violates_only_printed_bound(seed):
    demo = ck.widgets.eigenvector_bounds(gap=0.001, version="printed", seed=seed)
    printed = demo.numbers
    demo.set(version="gap")
    assert printed["bound"] == pytest.approx(3 * printed["tau"] / 0.5)
    assert demo.numbers["bound"] == pytest.approx(3 * printed["tau"] / 0.001)
    assert printed["broken"] > 0 == demo.numbers["broken"]
    demo.close()


def test_small_p_violates_only_assumption_a4():
    readouts = get_readouts("eigenvector_bounds", p=20)
    assert (readouts["a3"], readouts["a4"], readouts["broken"]) == ("holds", "fails", 0)


def test_readouts_match_notebook_answers():
    assert round(get_readouts("factor_spectrum", p=2000)["ratio"]) == 68
    correlated = get_readouts("factor_spectrum", p=200, correlation=0.99)
    assert (round(correlated["missed"], 2), round(correlated["theory_missed"], 4)) == (0.21, 0.0025)
    small_gap, large_gap = (get_readouts("eigenvector_bounds", gap=gap) for gap in (0.1, 0.2))
    assert large_gap["bound"] < math.sqrt(2) < small_gap["bound"] and small_gap["error"] < 0.1

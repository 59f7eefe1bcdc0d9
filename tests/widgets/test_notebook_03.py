import math

import pytest

import coursekit as ck

SAMPLE_COUNT = 1000

SCENES = {
    "projection": {
        "A rival loses": lambda r: r["rival_rss"] > r["rss"] + 1,
        "Orthogonal columns": lambda r: (r["theta_1"], r["theta_2"]) == pytest.approx((r["fitted_1"], r["fitted_2"])),
        "Nearly parallel": lambda r: r["theta_1"] < -3 and r["theta_2"] > 5,
        "Parallel: rank 1": lambda r: r["rank"] == 1,
    },
    "collinearity": {
        "A bowl": lambda r: r.get("across") == pytest.approx(r["along"], rel=0.13),
        "A valley": lambda r: r.get("sd", 0) > 1 and r["across"] > 10 * r["along"],
        "More rows": lambda r: r["rank"] == 2 and r["sd"] < 0.6 and r["across"] > 10 * r["along"],
        "A flat floor": lambda r: r["rank"] == 1 and "sd" not in r,
    },
}


@pytest.mark.parametrize("angle", [5, 15, 70, 90, 120])
@pytest.mark.parametrize("height", [0, 1.3])
def test_column_angle_changes_coefficients_but_not_projection(angle, height):
    readouts = ck.widgets.projection(angle=angle, height=height, rival=-0.7).numbers
    radians = math.radians(angle)
    assert (readouts["theta_1"], readouts["theta_2"]) == pytest.approx(
        (2 - 1.5 / math.tan(radians), 1.5 / math.sin(radians))
    )
    assert (readouts["fitted_1"], readouts["fitted_2"], readouts["normal"]) == pytest.approx((2, 1.5, 0), abs=1e-9)
    assert (readouts["rss"], readouts["excess"], readouts["rival_rss"]) == pytest.approx(
        (height**2, 0.7**2, height**2 + 0.7**2)
    )


def test_rank_1_design_projects_onto_line():
    readouts = ck.widgets.projection(angle=0, height=2, rival=1).numbers
    assert (readouts["theta_1"] + readouts["theta_2"], readouts["fitted_1"], readouts["fitted_2"]) == pytest.approx(
        (2, 2, 0)
    )
    assert (readouts["rss"], readouts["rival_rss"]) == pytest.approx((1.5**2 + 2**2, 1.5**2 + 2**2 + 1))


def test_readouts_are_independent_of_viewing_angle():
    assert ck.widgets.projection(view=125).numbers == ck.widgets.projection().numbers


@pytest.mark.parametrize(("rho", "n"), [(0, 25), (0.9, 25), (0.99, 25), (0.99, 200)])
def test_coefficient_and_prediction_sds_match_theory(rho, n):
    readouts = ck.widgets.collinearity(correlation=rho, n=n).numbers
    # XᵀX has the eigenvalues n(1 ± ρ), with the eigenvectors (1, ±1).
    sum_variance, difference_variance = 2 / (n * (1 + rho)), 2 / (n * (1 - rho))
    sd = math.sqrt((sum_variance + difference_variance) / 4)
    assert readouts["theory_sd"] == pytest.approx(sd)
    assert (readouts["sd"], readouts["along"], readouts["across"]) == pytest.approx(
        (sd, math.sqrt(sum_variance), math.sqrt(difference_variance)), rel=4 / math.sqrt(2 * SAMPLE_COUNT)
    )


@pytest.mark.parametrize(("rho", "rank"), [(0, 2), (0.99, 2), (1, 1)])
def test_mean_squared_norm_of_fit_error_equals_rank(rho, rank):
    readouts = ck.widgets.collinearity(correlation=rho).numbers
    assert readouts["fit_error"] == pytest.approx(rank, abs=4 * math.sqrt(2 * rank / SAMPLE_COUNT))


def test_fit_error_is_independent_of_correlation_at_full_rank():
    uncorrelated, collinear = (ck.widgets.collinearity(correlation=rho).numbers for rho in (0, 0.99))
    assert collinear["fit_error"] == pytest.approx(uncorrelated["fit_error"])

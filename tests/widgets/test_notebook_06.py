import itertools
import math

import numpy as np
import pytest
from scipy import stats

import coursekit as ck
from coursekit.widgets.demos.elimination import make_dataset
from coursekit.widgets.demos.selection_bias import STUDY_COUNT, compute_slope_t
from tests.widgets.inspection import find_defects, get_readouts

SCENES = {
    "elimination": {
        "A near miss": lambda readouts: (
            round(readouts["excess"], 3) == 0.018 and "hdl" in readouts["best"] and "hdl" not in readouts["selected"]
        ),
        "A decoy": lambda readouts: readouts["selected"] == "decoy, a, b" and readouts["best"] == "a, b",
        "Noise columns": lambda readouts: readouts["selected"].startswith("TV, Radio") and readouts["gap"] > 400,
        "Half the patients": lambda readouts: (
            "bmi" in readouts["best"] and readouts["best"] != "sex, bmi, bp, hdl, ltg"
        ),
    },
    "selection_bias": {
        "Best of twenty": lambda readouts: (
            is_near_probability(readouts["rate"], 1 - 0.95**20) and is_near_probability(readouts["covered"], 0.95**20)
        ),
        "Correlated predictors": lambda readouts: 0.1 < readouts["rate"] < readouts["theory"] / 2,
        "Bonferroni": lambda readouts: is_near_probability(readouts["rate"], 0.05) and readouts["cut"] > 3,
        "Split the sample": lambda readouts: (
            is_near_probability(readouts["rate"], 0.05) and is_near_probability(readouts["covered"], 0.95)
        ),
    },
}


def is_near_probability(proportion, probability, sample_count=STUDY_COUNT):
    return abs(proportion - probability) < 4 * math.sqrt(probability * (1 - probability) / sample_count)


@pytest.mark.parametrize("data", ["diabetes", "half", "advertising", "decoy"])
@pytest.mark.parametrize(("direction", "criterion"), [("backward", "bic"), ("forward", "aic")])
def test_search_path_matches_exhaustive_refitting(data, direction, criterion):
    X, y = make_dataset(data, 0)
    names, n, centred, y = list(X), len(y), (X - X.mean()).to_numpy(), (y - y.mean()).to_numpy()
    rss = {frozenset(): y @ y} | {
        frozenset(S): np.linalg.lstsq(centred[:, S], y)[1][0]
        for size in range(1, 11)
        for S in itertools.combinations(range(10), size)
    }
    score = {S: n * math.log(rss[S]) + len(S) * (2 if criterion == "aic" else math.log(n)) for S in rss}
    path, size_change = ([frozenset(range(10))], -1) if direction == "backward" else ([frozenset()], 1)
    for _ in range(10):
        path.append(min((S for j in range(10) if len(S := path[-1] ^ {j}) == len(path[-1]) + size_change), key=rss.get))
    stop_step = next((i for i in range(10) if score[path[i + 1]] > score[path[i]]), 10)

    demo = ck.widgets.elimination(data=data, direction=direction, criterion=criterion)
    assert demo.numbers["stop"] == stop_step
    for key, S in (("selected", path[stop_step]), ("best", min(score, key=score.get))):
        assert demo.numbers[key].split(", ") == [names[j] for j in sorted(S)]
    for step, S in enumerate(path):
        demo.set(step=step)
        readouts = demo.numbers
        assert readouts["excess"] == pytest.approx(rss[S] / min(rss[T] for T in rss if len(T) == len(S)) - 1, abs=1e-9)
        assert readouts["gap"] == pytest.approx(score[S] - min(score.values()), abs=1e-6)
        assert not step or [readouts["moved"]] == [names[j] for j in S ^ path[step - 1]]
    assert not find_defects(demo)
    demo.close()


def test_stepwise_selection_on_diabetes_finds_aic_optimum_but_not_bic_optimum():
    assert get_readouts("elimination", step=2)["moved"] == "hdl"
    for direction, criterion in itertools.product(["backward", "forward"], ["aic", "bic"]):
        readouts = get_readouts("elimination", direction=direction, criterion=criterion)
        assert readouts["selected"] == "sex, bmi, bp, tc, ldl, ltg"
        assert (readouts["selected"] == readouts["best"]) == (criterion == "aic")


def test_backward_elimination_drops_proxy_that_is_best_single_predictor():
    readouts = get_readouts("elimination", data="decoy", step=9)
    assert readouts["selected"] == "a, b" and readouts["excess"] > 0.5


@pytest.mark.parametrize(("criterion", "penalty"), [("aic", 2), ("bic", math.log(200))])
def test_null_predictor_selection_rate_matches_level_of_criterion(criterion, penalty):
    selections = [ck.backward(*make_dataset("advertising", seed), criterion).selected for seed in range(300)]
    level = stats.f.sf(196 * math.expm1(penalty / 200), 1, 196)
    assert all(names[:2] == ["TV", "Radio"] for names in selections)
    assert is_near_probability(
        np.mean([any("noise" in name for name in names) for names in selections]), 1 - (1 - level) ** 7, 300
    )


def test_slope_t_statistic_matches_scipy():
    x, y = np.random.default_rng(0).normal(1, 2, (2, 15, 4))
    regressions = stats.linregress(x, y, axis=0)
    assert compute_slope_t(x, y) == pytest.approx(regressions.slope / regressions.stderr)


@pytest.mark.parametrize(("m", "n", "alpha"), [(1, 30, 0.05), (20, 30, 0.05), (20, 200, 0.05), (40, 50, 0.01)])
def test_familywise_error_rate_of_independent_tests_does_not_depend_on_n(m, n, alpha):
    readouts = get_readouts("selection_bias", m=m, n=n, alpha=alpha)
    assert (readouts["cut"], readouts["theory"]) == pytest.approx((stats.t.isf(alpha / 2, n - 2), 1 - (1 - alpha) ** m))
    assert is_near_probability(readouts["rate"], 1 - (1 - alpha) ** m) and is_near_probability(
        readouts["covered"], 0.95**m
    )


def test_bonferroni_is_nearly_exact_without_correlation_and_conservative_with_it():
    settings = {"procedure": "bonferroni", "alpha": 0.1}
    assert is_near_probability(get_readouts("selection_bias", **settings)["rate"], 1 - (1 - 0.1 / 20) ** 20)
    assert get_readouts("selection_bias", correlation=0.9, **settings)["rate"] < 0.05


@pytest.mark.parametrize(("m", "n", "correlation"), [(40, 30, 0.0), (5, 50, 0.9)])
def test_sample_splitting_has_nominal_size(m, n, correlation):
    readouts = get_readouts("selection_bias", procedure="split", m=m, n=n, correlation=correlation)
    assert readouts["cut"] == pytest.approx(stats.t.isf(0.025, n / 2 - 2))
    assert is_near_probability(readouts["rate"], 0.05)

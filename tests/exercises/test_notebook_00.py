"""Independent expected values for the exercises of notebook 0."""

import statistics

import numpy as np
import pytest

import coursekit as ck


def test_exercise_0_1_matches_standard_library_mean(ads):
    assert ck.exercise("0.1").answer == pytest.approx(statistics.fmean(ads["Sales"]))


@pytest.mark.parametrize("answer", [14, 14.0, 14.02])
def test_exercise_0_1_accepts_rounded_answer(answer):
    assert ck.exercise("0.1").check(answer).passed


def test_exercise_0_2_matches_worked_example():
    # The errors are −1, 2 and 3.
    assert ck.exercise("0.2").answer(np.array([1, 5, 3]), np.array([2, 3, 0])) == 1 + 4 + 9

"""The checker's verdicts and messages."""

import sys

import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from coursekit.exercises import checker
from coursekit.exercises.matching import compare_relative, is_match


def estimate_variance(X, y):
    return ck.ols(X, y, intercept=False).sigma ** 2


@pytest.fixture
def exercise():
    return ck.exercise("4.2")


def declare_value(value, mistakes=()):
    return checker.value("99.1", hint="A hint.", moral="Yes.", mistakes=dict(mistakes))(lambda: value)


def test_function_that_mutates_its_inputs_passes(exercise):
    def mutate_inputs(X, y):
        result = [estimate_variance(X, y)]
        X[:] = 0
        return result

    assert exercise.check(mutate_inputs).passed


def test_failure_shows_the_input_both_results_and_the_way_to_the_hint(exercise):
    feedback = exercise.check(lambda X, y: np.float64(123.5))
    parts = "X = [[", "y = [", "returned: 123.5\n", "expected: ", 'ck.exercise("4.2").hint()'
    assert not feedback and all(part in repr(feedback) for part in parts)


def test_stub_is_not_attempted(exercise):
    def empty(X, y): ...

    def stub(X, y):
        theta = ...
        return theta

    assert {exercise.check(answer).status for answer in (..., empty, stub, lambda X, y: ...)} == {"not attempted"}


def test_incomplete_answer_is_told_its_missing_part(exercise):
    def half_done(X, y):
        theta = ...
        return y - X @ theta

    feedback = exercise.check(half_done)
    assert feedback.status == "incomplete" and "`theta = ...`" in feedback.message
    assert "Part 2 of your 3" in declare_value((1, 2, 3)).check((1, ..., 3)).message


def test_ellipsis_in_an_index_or_a_string_does_not_hide_an_error(exercise):
    def broken(X, y):
        print("working ...")
        return X[..., 99]

    feedback = exercise.check(broken)
    assert feedback.status == "wrong" and "IndexError" in feedback.details


def test_missing_return_is_named(exercise):
    def without_return(X, y):
        estimate_variance(X, y)

    assert "`return` missing" in exercise.check(without_return).message


def test_exception_shows_only_the_students_frames_as_text(exercise):
    def broken(X, y):
        raise KeyError("<script>")

    feedback = exercise.check(broken)
    assert "in broken" in feedback.details and "call_function" not in feedback.details
    assert "<script>" not in feedback._repr_html_()


def test_sys_exit_is_contained(exercise):
    assert "SystemExit" in exercise.check(lambda X, y: sys.exit(1)).details


@pytest.mark.parametrize(
    "answer",
    [
        lambda X, y: list(range(10**6)),
        lambda X, y: "a" * 10**7,
        lambda X, y: [[np.float64(1)] * 1000] * 1000,
        lambda X, y: 10**10_000,
        lambda X, y: print("a" * 10**7),
        lambda X, y: {}["a" * 10**7],
    ],
)
def test_large_results_and_printing_are_truncated(exercise, capsys, answer):
    text = repr(exercise.check(answer))
    assert len(text) < 4000 and "np.float64(1.0)" not in text and not capsys.readouterr().out


def test_returned_and_expected_never_read_the_same():
    declare = checker.function("99.1", inputs=lambda rng: (100,), hint="", moral="", mistakes={})
    details = declare(lambda n: np.ones(n)).check(lambda n: np.where(np.arange(n) == 50, 1.00001, 1)).details
    assert "entry 50" in details and "returned: 1.00001\nexpected: 1.0" in details


@pytest.mark.parametrize(
    ("expected", "accepted", "rejected"),
    [
        (2 / 3, [0.67, 0.667, 0.6667, "66.7%", "67 %"], [0.66, 0.7, 0.68, 66.7]),
        (14.0225, [14, 14.0, 14.02], [14.09, 13.9, 10]),
        (0.000123456, [0.00012, 0.000123], [0.0001, 0, 0.00013]),
        (1000, [1000, 1000.0], [1001, 999.9]),
    ],
)
def test_tolerance_agrees_with_the_stated_precision(expected, accepted, rejected):
    exercise = declare_value(expected)
    assert ("exact" if isinstance(expected, int) else "two significant digits") in exercise.check(...).message
    assert [answer for answer in accepted + rejected if exercise.check(answer).passed] == accepted


def test_correct_rounding_to_two_digits_or_more_passes():
    rng = np.random.default_rng(0)
    for value in rng.normal(size=100) * 10.0 ** rng.integers(-6, 7, 100):
        exercise = declare_value(float(value))
        assert all(exercise.check(float(f"{value:.{digits}g}")).passed for digits in range(2, 7))
        assert not exercise.check(value * 1.06).passed


def test_rounding_is_blamed_only_for_a_rounded_value():
    exercise = declare_value(0.6543, {"Divide by n − 1.": lambda: 0.6712})
    assert "rounded too much" in exercise.check(0.7).message
    assert "round" not in exercise.check(0.6631).message
    assert exercise.check(0.671).message == "Divide by n − 1."
    assert "proportion" in exercise.check(65.4).message


@pytest.mark.parametrize(
    "given", [[1, 0, 2.5], (1, 1e-14, 2.5), np.array([[1], [0], [2.5]]), pd.Series([1, 0, 2.5], list("abc"))]
)
def test_containers_do_not_matter(given):
    assert all(
        is_match(given, expected, compare_relative(1e-6)) for expected in (np.array([1, 0, 2.5]), (1.0, 0.0, 2.5))
    )


@pytest.mark.parametrize(
    ("given", "expected"),
    [(1.0, np.ones(3)), (1000, 1001), (2e-12, 1e-12), (0, 1e-12), (np.nan, 1.0), ("1", 1.0), (["a"], {"a", "b"})],
)
def test_near_matches_fail(given, expected):
    assert not is_match(given, expected, compare_relative(0.005))


@pytest.mark.parametrize(("id", "cause"), [(4.2, "quotes"), ("4.99", "has 4.1, 4.2"), ("four", "no exercise")])
def test_invalid_id_raises_with_the_cause(id, cause):
    with pytest.raises(ValueError, match=cause):
        ck.exercise(id)

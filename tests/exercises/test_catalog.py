"""Properties of every exercise. Test ids start with the notebook: -k n04 selects its exercises."""

import importlib
import re

import nbformat
import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from coursekit._files import get_resource_directory
from coursekit.cli.solutions import CHECK_CALL
from coursekit.exercises.base import FunctionExercise, ValueExercise
from coursekit.exercises.registry import list_notebook_numbers, load_exercises


@pytest.fixture(params=list_notebook_numbers(), ids="n{:02d}".format)
def number(request):
    return request.param


def read_code_cells(number):
    (path,) = get_resource_directory("notebooks").glob(f"{number:02d}_*.ipynb")
    return [cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


def execute_imports(number):
    """Return the imports of the notebook's first cell, which are all that a solution may use."""
    names = {}
    exec("\n".join(re.findall(r"^(?:import|from) .*", read_code_cells(number)[0], re.MULTILINE)), names)
    return names


def test_displayed_solution_runs_and_passes(number):
    for exercise in load_exercises(number).values():
        names = execute_imports(number)
        exec(exercise.solution(), names)
        assert exercise.check(names[exercise.name]).passed, exercise.id
        assert exercise.hint().message and exercise.success_message


def test_notebook_has_each_stub_once_and_in_order(number):
    cells = [(check[1], cell) for cell in read_code_cells(number) if (check := CHECK_CALL.search(cell))]
    assert [id for id, _ in cells] == list(load_exercises(number))
    for id, cell in cells:
        names = execute_imports(number)
        exec(cell.rpartition("\n")[0], names)
        exercise = ck.exercise(id)
        assert cell.endswith(f".check({exercise.name})")
        assert exercise.check(names[exercise.name]).status == "not attempted", id


def test_each_known_mistake_gets_its_own_message(number):
    for exercise in load_exercises(number).values():
        assert exercise.mistakes, exercise.id
        for message, mistake in exercise.mistakes.items():
            feedback = exercise.check(mistake() if isinstance(exercise, ValueExercise) else mistake)
            assert (feedback.passed, feedback.message) == (False, message), exercise.id


def test_invalid_answer_fails_without_an_exception(number):
    for exercise in load_exercises(number).values():
        for invalid in (
            None,
            "invalid",
            [],
            np.nan,
            -987.654,
            np.ones((7, 9, 2)),
            {},
            pd.DataFrame({"name": ["word"]}),
        ):
            assert not exercise.check(invalid).passed, exercise.id
            assert not exercise.check(lambda *_, result=invalid: result).passed, exercise.id


def test_notebook_has_the_minimum_exercise_count(number):
    exercises = load_exercises(number).values()
    min_count, min_function_count = (6, 3) if 1 <= number <= 14 else (2, 0)
    assert len(exercises) >= min_count
    assert sum(isinstance(exercise, FunctionExercise) for exercise in exercises) >= min_function_count


def test_every_exercise_has_an_independent_expected_value(number):
    names = dir(importlib.import_module(f"tests.exercises.test_notebook_{number:02d}"))
    prefixes = {id: f"test_exercise_{id.replace('.', '_')}_" for id in load_exercises(number)}
    assert [id for id, prefix in prefixes.items() if not any(name.startswith(prefix) for name in names)] == []

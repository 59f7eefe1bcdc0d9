"""The whole course is solved once, from the wheel, in tests/browser/test_installed.py."""

import pytest

from coursekit import cli
from coursekit.cli import solutions


@pytest.fixture
def use_course(monkeypatch, write_notebook):
    def write_course(*sources):
        path = write_notebook("import coursekit as ck", *sources)
        monkeypatch.setattr(solutions, "list_notebooks", lambda: [path])

    return write_course


def test_exercise_is_solved_whatever_follows_its_check(tmp_path, use_course, run_failing):
    use_course("mean_sales = ...\nck.exercise('0.1').check(mean_sales)  # run me\n\n")
    cli.main(["solutions", str(tmp_path / "out")])
    path = tmp_path / "out" / "01_test.ipynb"
    assert "Exercise 0.1: correct" in path.read_text("utf-8")
    path.write_bytes(b"my notes")
    assert "--overwrite" in run_failing("solutions", tmp_path / "out") and path.read_bytes() == b"my notes"


@pytest.mark.parametrize(
    "source",
    [
        "feedback = ck.exercise('0.1').check(...)\nfeedback",
        "def f(y, guesses):\n    return ...\nck.exercise('0.2').check(f)",  # its solution needs an import
    ],
)
def test_unsolved_exercise_is_an_error(tmp_path, use_course, run_failing, source):
    use_course(source)
    assert "does not pass" in run_failing("solutions", tmp_path / "out")
    assert not list((tmp_path / "out").iterdir())

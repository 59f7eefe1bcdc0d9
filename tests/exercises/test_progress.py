"""Verdicts across kernels, and their display."""

import errno
import os
import re
import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell, new_notebook

import coursekit as ck
from coursekit._files import list_notebooks
from coursekit.cli.notebooks import execute_notebook
from coursekit.exercises import verdicts


@pytest.fixture(autouse=True)
def _reset_kernel_state(monkeypatch, tmp_path):
    monkeypatch.setattr(verdicts, "_unsaved_verdicts", {})
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    monkeypatch.delenv("JUPYTER_SERVER_ROOT", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def student(tmp_path):
    (tmp_path / ".coursekit").mkdir()
    return tmp_path


def test_progress_follows_the_latest_attempt(student):
    exercise = ck.exercise("0.1")
    exercise.check(14.02)
    exercise.check(...)  # Run All on a stub is no attempt
    assert (ck.progress(0).passed, ck.progress(0).not_started) == (["0.1"], ["0.2"])
    exercise.check(1)
    assert (ck.progress().passed, ck.progress().attempted) == ([], ["0.1"])
    assert repr(ck.progress(0)).startswith("Progress: 0 of 2 passed, 1 attempted, 1 not started.")


def test_progress_lists_every_exercise_with_a_link():
    progress = ck.progress()
    assert sorted(progress.not_started) == sorted(ck.exercises.catalog())
    assert progress._repr_html_().count(".ipynb#cell-id=") == len(progress.not_started)


def test_two_processes_at_once_lose_no_verdict(student):
    code = "from coursekit.exercises.verdicts import *\nfor _ in range(50):\n for id in {}: record_verdict(id, True)"
    groups = ["0.1", "4.1", "4.2"], ["0.1", "5.1", "5.2"]
    processes = [subprocess.Popen([sys.executable, "-c", code.format(ids)]) for ids in groups]
    assert [process.wait() for process in processes] == [0, 0]
    assert ck.progress().passed == ["0.1", "4.1", "4.2", "5.1", "5.2"]


def test_copy_is_found_from_a_subdirectory_and_after_a_chdir(student, monkeypatch, tmp_path_factory):
    (student / "project").mkdir()
    monkeypatch.chdir(student / "project")
    ck.exercise("0.1").check(14.02)
    assert 'href="../00_start_here.ipynb"' in ck.progress()._repr_html_()
    monkeypatch.chdir(tmp_path_factory.mktemp("data"))
    assert ck.progress().passed == []
    monkeypatch.setenv("JPY_SESSION_NAME", str(student / "00_start_here.ipynb"))
    assert ck.progress().passed == ["0.1"]


def test_nothing_is_written_outside_a_students_copy(tmp_path):
    ck.exercise("0.1").check(14.02)
    assert ck.progress().passed == ["0.1"] and not list(tmp_path.iterdir())


def test_courses_own_notebooks_ignore_a_students_verdicts(student, monkeypatch):
    ck.exercise("0.1").check(14.02)
    monkeypatch.setenv("JPY_SESSION_NAME", str(student / "00_start_here.ipynb"))
    monkeypatch.chdir(list_notebooks()[0].parent)
    assert ck.progress().passed == []


def test_read_only_directory_and_damaged_files_do_not_break_checking(student, monkeypatch):
    def fail_replace(*arguments):
        raise OSError(errno.EROFS, "Read-only file system")

    ck.exercise("0.1").check(1)
    (student / ".coursekit" / "verdicts" / "0.2.json").write_bytes(b'{"form')
    (student / "damaged.ipynb").write_bytes(b'{"cells": [3]}')
    monkeypatch.setattr(os, "replace", fail_replace)
    assert ck.exercise("0.1").check(14.02).passed
    assert (ck.progress(0).passed, ck.progress(0).not_started) == (["0.1"], ["0.2"])


@pytest.mark.parametrize("notebook", [16, -1, "4", 4.5])
def test_invalid_notebook_number_raises(notebook):
    with pytest.raises(ValueError, match="notebook must be"):
        ck.progress(notebook)


def test_hint_does_not_hide_the_verdict(tmp_path):
    expected = {
        "import coursekit as ck\ne = ck.exercise('0.1')\ne.check(1)\ne.hint()": ["not yet", "hint"],
        "e.hint()\ne.check(1)": ["hint", "not yet"],
        "e.check(1)": ["not yet"],
        "e.hint()": ["hint"],
        "display(e.check(1))\ne.hint()": ["not yet", "hint"],
    }
    notebook = new_notebook(cells=list(map(new_code_cell, expected)))
    execute_notebook(notebook, tmp_path / "hints.ipynb")
    texts = {cell.source: [output.data["text/plain"] for output in cell.outputs] for cell in notebook.cells}
    assert {code: [re.search(r": (.*?)\.", text)[1] for text in texts[code]] for code in texts} == expected

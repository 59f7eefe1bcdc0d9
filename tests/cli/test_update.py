"""`coursekit update` and `coursekit restore`, on a small course."""

import errno
import json
import os
import re
import shlex
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import nbformat
import pytest
from jupyterlab.labapp import LabApp
from nbformat.v4 import new_markdown_cell, new_output

from coursekit import cli
from tests.cli.editing import answer_exercise, edit_cells, find_cell, format_stub, read_files, read_sources

FIRST, SECOND = "01_test.ipynb", "02_test.ipynb"
ANSWER = format_stub("1.1", "42")


def run_update(directory):
    cli.main(["update", str(directory)])
    return (directory / "UPDATES.md").read_text("utf-8")


def follow_advice(log):
    cli.main(shlex.split(re.search("`coursekit (.*?)`", log)[1]))


@pytest.fixture
def outdated(course, student):
    """The student has answered an exercise, and both notebooks have been corrected since."""
    with edit_cells(student / FIRST) as cells:
        answer_exercise(cells, "1.1", "42")
    for name in (FIRST, SECOND):
        with edit_cells(course / name) as cells:
            cells[0].source = "# Corrected"
    return student


def test_new_copy_has_the_notebooks_and_no_change_log(course, student):
    assert sorted(path.name for path in student.iterdir()) == [".coursekit", FIRST, SECOND]
    assert read_sources(student / FIRST) == read_sources(course / FIRST)


def test_update_keeps_answers_and_verdicts_and_a_second_run_changes_nothing(course, outdated, capsys):
    before = (outdated / FIRST).read_bytes()
    assert f"[{FIRST}]({FIRST}): 1 cell changed, under “Corrected”." in run_update(outdated)
    assert read_sources(outdated / SECOND) == read_sources(course / SECOND)
    cells = nbformat.read(outdated / FIRST, 4).cells
    assert cells[0].source == "# Corrected" and "correct." in find_cell(cells, ANSWER).outputs[0].data["text/plain"]
    assert [path.read_bytes() for path in outdated.glob("backups/01_test.*.ipynb")] == [before]
    files = read_files(outdated)
    run_update(outdated)
    assert read_files(outdated) == files and capsys.readouterr().out.endswith("are up to date.\n")


@pytest.mark.parametrize(("own_output", "expected"), [(None, "new"), ("my data", "my data")])
def test_outputs_follow_the_course_unless_the_student_computed_others(course, outdated, own_output, expected):
    for directory, text in ((outdated, own_output), (course, "new")):
        with edit_cells(directory / FIRST) as cells:
            cells[1].outputs = [new_output("stream", text=text)] if text else []
    run_update(outdated)
    assert nbformat.read(outdated / FIRST, 4).cells[1].outputs[0].text == expected


def test_older_version_saved_over_the_update_is_updated_again(outdated):
    stale_tab = (outdated / FIRST).read_bytes()
    run_update(outdated)
    expected = read_sources(outdated / FIRST)
    (outdated / FIRST).write_bytes(stale_tab)
    assert run_update(outdated).count("# Course update") == 2 and read_sources(outdated / FIRST) == expected


def test_answer_follows_its_exercise_to_another_notebook(course, outdated):
    with edit_cells(course / FIRST) as first, edit_cells(course / SECOND) as second:
        second.insert(2, first.pop(3))
    assert "Your answer to 1.1 is at the end" in run_update(outdated)
    assert read_sources(outdated / SECOND)[4] == ANSWER


def test_notebook_that_the_course_renamed_keeps_its_answers(course, outdated):
    (course / FIRST).rename(course / "03_renamed.ipynb")
    assert f"formerly `{FIRST}`" in run_update(outdated)
    assert ANSWER in read_sources(outdated / "03_renamed.ipynb") and not (outdated / FIRST).exists()


def test_notebook_that_the_student_renamed_is_unchanged_until_restored(course, outdated):
    content = (renamed := (outdated / FIRST).rename(outdated / "mine $HOME [1].ipynb")).read_bytes()
    (outdated / SECOND).unlink()
    log = run_update(outdated)
    assert renamed.read_bytes() == content
    assert all(read_sources(outdated / name) == read_sources(course / name) for name in (FIRST, SECOND))
    follow_advice(log)
    assert {"# Corrected", ANSWER} <= set(read_sources(renamed))


@pytest.mark.parametrize("content", [b"", b'{"cells": [{"cell_ty', b"[]", b"\xff\xfe", b'{"nbformat": 4, "cells": 3}'])
def test_unreadable_notebook_is_reported_and_the_advice_works(course, outdated, content):
    (outdated / FIRST).write_bytes(content)
    log = run_update(outdated)
    assert (outdated / FIRST).read_bytes() == content and read_sources(outdated / SECOND)[0] == "# Corrected"
    files = read_files(outdated)
    run_update(outdated)
    assert read_files(outdated) == files
    follow_advice(log)
    assert read_sources(outdated / FIRST) == read_sources(course / FIRST)
    assert [path.read_bytes() for path in outdated.glob("backups/01_*")] == [content]


@pytest.mark.parametrize("baseline", [None, 3, {"name": FIRST, "cells": [], "outputs": 1}])
def test_damaged_baseline_loses_nothing(outdated, baseline):
    notebook = json.loads((outdated / FIRST).read_bytes())
    (outdated / FIRST).write_text(json.dumps(notebook | {"metadata": {"coursekit": baseline}}), "utf-8-sig")
    run_update(outdated)
    assert {"# Corrected", ANSWER} <= set(read_sources(outdated / FIRST))


def test_notebook_from_another_editor_is_merged(outdated):
    notebook = json.loads((outdated / FIRST).read_bytes())
    notebook["cells"].append({"cell_type": "raw", "metadata": {}, "source": "half an emoji: \ud83d"})
    notebook["cells"] = [{key: cell[key] for key in cell if key != "id"} for cell in notebook["cells"]]
    (outdated / FIRST).write_text(json.dumps(notebook | {"nbformat_minor": 0}, indent=2), "utf-8", newline="\r\n")
    expected = ["# Corrected", *read_sources(outdated / FIRST)[1:]]
    run_update(outdated)
    assert read_sources(outdated / FIRST) == expected


def test_newer_format_is_left_alone(outdated, run_failing):
    content = (outdated / FIRST).read_bytes().replace(b'"format": 2', b'"format": 3')
    (outdated / FIRST).write_bytes(content)
    assert "newer coursekit" in run_update(outdated) and "newer" in run_failing("restore", outdated / FIRST)
    assert (outdated / FIRST).read_bytes() == content


@pytest.mark.parametrize("successful_count", range(5))
def test_failed_write_loses_nothing_and_the_next_run_finishes(outdated, monkeypatch, run_failing, successful_count):
    results = iter([None] * successful_count)

    def fail_fsync(descriptor):
        if next(results, "full"):
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail_fsync)
        assert "No space left" in run_failing("update", outdated)
    assert ANSWER in read_sources(outdated / FIRST) and not list(outdated.rglob("*.tmp"))
    run_update(outdated)
    assert read_sources(outdated / FIRST)[0] == read_sources(outdated / SECOND)[0] == "# Corrected"


@pytest.mark.parametrize(("status", "is_second_updated"), [(200, True), (403, False)])
def test_notebook_with_a_session_is_not_written(outdated, run_failing, status, is_second_updated):
    class SessionHandler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status if self.headers["Authorization"] == "token secret" else 500)
            self.end_headers()
            self.wfile.write(json.dumps([{"path": f"my-course/{FIRST}"}]).encode())

    content = (outdated / FIRST).read_bytes()
    with HTTPServer(("127.0.0.1", 0), SessionHandler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        record = {"pid": os.getpid(), "url": url, "token": "secret", "root_dir": str(outdated.parent)}
        Path(os.environ["JUPYTER_RUNTIME_DIR"], "jpserver-1.json").write_text(json.dumps(record), "utf-8")
        try:
            log, error = run_update(outdated), run_failing("restore", outdated / FIRST)
        finally:
            server.shutdown()
    assert f"{FIRST} is open" in log and "Close and Shut Down" in error and (outdated / FIRST).read_bytes() == content
    assert (read_sources(outdated / SECOND)[0] == "# Corrected") == is_second_updated
    run_update(outdated)  # the server's record is now stale
    assert read_sources(outdated / FIRST)[0] == "# Corrected"


def test_start_opens_the_change_log_only_after_a_change(outdated, monkeypatch):
    launched = []
    monkeypatch.setattr(LabApp, "launch_instance", launched.extend)
    for _ in range(2):
        cli.main(["start", str(outdated)])
    assert [text.rpartition("/")[2] for text in launched if "default_url" in text] == ["UPDATES.md", FIRST]


def test_update_inside_the_copy_updates_it_and_creates_no_other(outdated, monkeypatch):
    monkeypatch.chdir(outdated)
    cli.main(["update"])
    assert read_sources(outdated / FIRST)[0] == "# Corrected" and not (outdated / "my-course").exists()


@pytest.mark.parametrize(
    ("cwd", "argument"), [("..", "1"), (".", "01"), ("..", f"my-course/{FIRST}"), (".", "01_test")]
)
def test_restore_puts_back_deleted_cells_once(course, student, monkeypatch, cwd, argument):
    with edit_cells(student / FIRST) as cells:
        answer_exercise(cells, "1.1", "42")
        cells[4:] = [new_markdown_cell("my note")]
    monkeypatch.chdir(student / cwd)
    cli.main(["restore", argument])
    original = read_sources(course / FIRST)
    assert read_sources(student / FIRST) == [*original[:3], ANSWER, "my note", *original[4:]]
    files = read_files(student)
    cli.main(["restore", argument])
    assert read_files(student) == files


@pytest.mark.parametrize("arguments", [["restore", "1"], ["update"]])
def test_command_in_jupyterlabs_terminal_uses_the_copy_that_it_serves(outdated, monkeypatch, arguments):
    served = shutil.copytree(outdated, outdated.with_name("other"))
    files = read_files(outdated)
    monkeypatch.chdir(outdated.parent)  # the terminal opens where the server was started
    monkeypatch.setenv("JUPYTER_SERVER_ROOT", str(served))
    cli.main(arguments)
    assert read_sources(served / FIRST)[0] == "# Corrected" and read_files(outdated) == files


def test_invalid_arguments_give_a_message(course, student, run_failing, write_notebook):
    files = read_files(course)
    assert "course's own notebooks" in run_failing("update", course)
    assert "course's own notebooks" in run_failing("restore", course / FIRST)
    assert f"Did you mean '{FIRST}'" in run_failing("restore", student / "01_tset.ipynb")
    assert "no directory" in run_failing("restore", student / "absent" / FIRST)
    assert "is a directory" in run_failing("restore", student)
    assert "not a copy" in run_failing("restore", write_notebook("1", name="notes.ipynb"))
    assert read_files(course) == files

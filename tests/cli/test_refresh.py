import shutil
import signal
import subprocess
import sys

import nbformat
import pytest

from coursekit import cli
from coursekit._files import list_notebooks
from tests.browser.lab import wait_until

COMMAND = [sys.executable, "-m", "coursekit"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="POSIX only")


def test_second_refresh_changes_no_byte(tmp_path):
    path = tmp_path / list_notebooks()[0].name
    shutil.copy(list_notebooks()[0], path)
    cli.main(["refresh", str(path)])
    first = path.read_bytes()
    cli.main(["refresh", str(path)])
    assert path.read_bytes() == first and b"vnd.jupyter.widget" not in first


def test_refresh_keeps_ids_and_metadata_and_finds_a_neighbouring_file(tmp_path, write_notebook):
    (tmp_path / "data.txt").write_text("from the file", "utf-8")
    before = nbformat.read(path := write_notebook("print(open('data.txt').read())"), as_version=4)
    before.metadata["authors"], before.cells[0].metadata["nbgrader"] = [{"name": "A"}], {"grade_id": "q1"}
    nbformat.write(before, path)
    cli.main(["refresh", str(path)])
    after = nbformat.read(path, as_version=4)
    assert after.cells[0].outputs[0].text == "from the file\n" and after.metadata.authors == [{"name": "A"}]
    assert (after.cells[0].id, after.cells[0].metadata) == (before.cells[0].id, before.cells[0].metadata)


def test_edit_saved_during_the_execution_is_kept(write_notebook, run_failing):
    path = write_notebook("import pathlib; pathlib.Path('01_test.ipynb').write_text('edited')")
    assert "saved during the execution" in run_failing("refresh", path)
    assert path.read_text("utf-8") == "edited"


@pytest.mark.parametrize(
    "content", [b"", b"{", b"[]", b'{"nbformat": 4}', b'{"nbformat": 4, "cells": [1]}', b"\xff\xfe"]
)
def test_invalid_notebook_is_reported(tmp_path, run_failing, content):
    (path := tmp_path / "a.ipynb").write_bytes(content)
    assert "is not a valid notebook" in run_failing("refresh", path)


def test_missing_notebook_and_failing_cell_are_reported(tmp_path, write_notebook, run_failing):
    assert run_failing("refresh", tmp_path / "absent.ipynb").endswith("No such file or directory.")
    assert "ZeroDivisionError" in run_failing("refresh", write_notebook("1 / 0"))


@posix_only
def test_failed_write_leaves_the_notebook_and_no_temporary_file(tmp_path, write_notebook):
    original = (path := write_notebook("print(*range(50_000), sep='\\n')")).read_bytes()
    result = subprocess.run(
        ["bash", "-c", 'ulimit -f 100; "$@"', "bash", *COMMAND, "refresh", path], capture_output=True
    )
    assert result.returncode == 1 and b"File too large" in result.stderr
    assert path.read_bytes() == original and list(tmp_path.iterdir()) == [path]


@posix_only
def test_interrupt_gives_no_traceback_and_changes_nothing(tmp_path, write_notebook):
    original = (path := write_notebook("import time; open('started', 'w').close(); time.sleep(60)")).read_bytes()
    with subprocess.Popen([*COMMAND, "refresh", path], stderr=subprocess.PIPE) as process:
        wait_until((tmp_path / "started").exists)
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=30)[1]
    assert (process.returncode, errors.strip(), path.read_bytes()) == (130, b"coursekit: interrupted.", original)

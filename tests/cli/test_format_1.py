"""A student's directory as release 0.1.0 wrote it. reference/format_1.zip has three of its notebooks, byte for byte."""

import hashlib
import re
import subprocess
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

import coursekit as ck
from coursekit import cli
from coursekit._files import list_notebooks
from coursekit.cli.merge import find_exercise_id
from coursekit.exercises import verdicts
from tests.cli.editing import answer_exercise, edit_cells, read_files, read_sources

ROOT = Path(__file__).parents[2]


@pytest.fixture(params=["archive", "history"])
def old_copy(request, tmp_path):
    archive = ROOT / "tests" / "reference" / "format_1.zip"
    if request.param == "history":
        command = ["git", "archive", "-o", archive := tmp_path / "release.zip", "b27271b:notebooks"]
        if subprocess.run(command, cwd=ROOT, capture_output=True).returncode:
            pytest.skip("the git history is absent")
    with zipfile.ZipFile(archive) as files:
        files.extractall(directory := tmp_path / "my-course")
    lines = [f"{hashlib.sha256(path.read_bytes()).hexdigest()} {path.name}\n" for path in directory.iterdir()]
    (directory / ".coursekit-versions").write_text("".join(lines), "utf-8")
    return directory


@pytest.mark.parametrize("record", [None, b"\xff damaged"])
def test_untouched_copy_becomes_the_current_course(old_copy, record):
    if record:
        (old_copy / ".coursekit-versions").write_bytes(record)
    cli.main(["update", str(old_copy)])
    assert [path.name for path in list_notebooks() if (old_copy / path.name).read_bytes() != path.read_bytes()] == []


def test_every_answer_note_and_verdict_survives(old_copy, monkeypatch):
    typed, ids = {}, []
    for path in old_copy.glob("*.ipynb"):
        with edit_cells(path) as cells:
            ids += (own_ids := list(filter(None, map(find_exercise_id, cells))))
            typed[path] = [answer_exercise(cells, id, f"'mine {id}'").source for id in own_ids]
            cells.insert(5, new_markdown_cell("mine: a note"))
            cells[-1].source += "\n\nmine: an edit"
            typed[path] += [cells[5].source, cells[-1].source]
    monkeypatch.chdir(old_copy)
    monkeypatch.setattr(verdicts, "_unsaved_verdicts", {})
    assert len(ids) > 10 and sorted(ck.progress().passed) == sorted(ids)

    cli.main(["update", str(old_copy)])
    for path, expected in typed.items():
        sources, current = read_sources(path), read_sources(ROOT / "notebooks" / path.name)
        assert sorted(
            source for source in sources if re.search("mine[ :]", source) and source not in current
        ) == sorted(expected)
        assert all(source in current or source in expected or source.startswith("> **") for source in sources)
        assert len(sources) >= len(current) and current[-1] in sources
        nbformat.validate(nbformat.read(path, 4))
    files = read_files(old_copy)
    cli.main(["update", str(old_copy)])
    assert read_files(old_copy) == files
    for path in typed:
        path.unlink()
    assert sorted(ck.progress().passed) == sorted(ids)


def test_renamed_copy_is_recognised_by_its_cell_ids(old_copy):
    renamed = (old_copy / "04_cochran.ipynb").rename(old_copy / "mine.ipynb")
    with edit_cells(renamed) as cells:
        answer = answer_exercise(cells, "4.2", "1.5").source
        del cells[0]
    cli.main(["restore", str(renamed)])
    assert {answer, read_sources(list_notebooks()[4])[0]} <= set(read_sources(renamed))

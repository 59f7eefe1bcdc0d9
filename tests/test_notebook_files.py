"""The notebooks as files. nbval re-executes them."""

import re

import nbformat
import pytest

import coursekit as ck
from coursekit._files import list_notebooks
from coursekit.cli.baseline import stamp_baseline
from coursekit.cli.solutions import CHECK_CALL


@pytest.fixture(params=list_notebooks(), ids=lambda path: f"n{path.name[:2]}")
def path(request):
    return request.param


@pytest.fixture
def cells(path):
    return nbformat.read(path, as_version=4).cells


def test_notebook_is_small_executed_and_free_of_errors(path, cells):
    text = path.read_text(encoding="utf-8")
    assert path.stat().st_size < 1_000_000
    assert not re.search(r"application/vnd.jupyter.widget|NBVAL_|nbval-|raises-exception", text)
    for cell in cells:
        if cell.cell_type == "code":
            assert cell.execution_count and len(cell.source.splitlines()) <= 25
            assert not any(output.output_type == "error" or output.get("name") == "stderr" for output in cell.outputs)
            if re.search(r"plt\.show|ck\.plots\.diagnostics", cell.source):
                assert any("image/png" in output.get("data", {}) for output in cell.outputs), cell.source
        else:
            assert not re.search(r"\[!NOTE\]|```math", cell.source)
            # In a quote, a formula of several lines would show each line's > as a symbol.
            assert not [formula for formula in cell.source.split("$$")[1::2] if re.search(r"\n\s*>", formula)]


def test_each_widget_has_a_static_image(path, cells):
    widgets_with_image = {
        match[1]
        for cell in cells
        for output in cell.get("outputs", [])
        if "image/png" in output.get("data", {})
        and (match := re.match(r"ck\.widgets\.(\w+)\(", output.data["text/plain"]))
    }
    assert widgets_with_image >= {
        name for name, function in ck.widgets.catalog().items() if function.place[0] == int(path.name[:2])
    }


def test_slides_skip_proofs_and_exercises(path, cells):
    if not 1 <= int(path.name[:2]) <= 14:
        return
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    assert kinds.count("slide") >= 8 and set(kinds) <= {"slide", "fragment", "skip"}
    for cell, kind in zip(cells, kinds, strict=True):
        if CHECK_CALL.search(cell.source) or re.search(r"<summary>(<b>)?(Proof|Solution)", cell.source):
            assert kind == "skip", cell.source[:80]
        if re.search(r"^ck\.widgets\.", cell.source, re.MULTILINE) and cell.cell_type == "code":
            assert kind == "slide", cell.source[:80]


def test_notebook_ends_with_its_progress(path, cells):
    assert cells[-1].source == f"ck.progress({int(path.name[:2])})"


def test_baseline_is_current(path):
    notebook = nbformat.read(path, as_version=4)
    saved = dict(notebook.metadata.get("coursekit", {}))
    stamp_baseline(notebook, path.name)
    assert saved == notebook.metadata["coursekit"], "run `coursekit refresh` on this notebook"

"""The links and examples of the docs and notebooks. Examples written with >>> run as doctests."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import coursekit as ck
from coursekit._files import list_notebooks
from tests.widgets.inspection import find_defects

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md")), *list_notebooks()]


def read_page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    prose = re.sub(r"`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\(([\w./]+\.(?:md|ipynb|png))[)#]", prose)
    assert [target for target in targets if not (page.parent / target).is_file()] == []


def test_each_notebook_links_to_the_next_by_its_title():
    for this, following in zip(list_notebooks(), list_notebooks()[1:], strict=False):
        title = re.search(r'"# (\d+\. .*?)\\n"', following.read_text(encoding="utf-8"))[1]
        assert f"[{title}]({following.name})" in this.read_text(encoding="utf-8")


def test_reference_lists_every_public_name():
    page = read_page("reference.md")
    assert [name for name in ck.__all__ if f"ck.{name}" not in page] == []
    assert [name for name in ck.plots.__all__ if not re.search(rf"[`.]{name}\b", page)] == []


def test_scenes_named_in_the_teaching_guide_exist():
    named = re.findall(r"`(\w+)`, “(.+?)”", read_page("teaching.md"))
    catalog = ck.widgets.catalog()
    assert len(named) >= 15 and [(name, scene) for name, scene in named if scene not in catalog[name].scenes] == []


def test_authoring_examples_run(tmp_path):
    names = {}
    for position, code in enumerate(re.findall(r"```python\n(.*?)```", read_page("teaching.md"), re.DOTALL)):
        (path := tmp_path / f"example{position}.py").write_text(code, encoding="utf-8")
        names |= runpy.run_path(str(path))
    demo = names["sample_mean"](n=25)
    assert not find_defects(demo) and demo.numbers["sd"] == pytest.approx(0.2, rel=0.07)
    exercise = names["standard_error"]
    assert exercise.check(lambda y: ck.ols("y ~ 1", {"y": y}).se).passed
    assert "n − 1" in exercise.check(lambda y: np.std(y) / np.sqrt(len(y))).message
    assert exercise.solution().startswith("def standard_error(y):")

"""The wheel, installed outside the checkout, and run with an ASCII locale in a path with spaces and accents."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

import coursekit as ck
from coursekit._files import get_resource_directory, list_notebooks
from tests.browser.lab import TIMEOUT_MS, TOKEN, Lab, open_page, run_server

CHECKOUT = Path(__file__).parents[2]
UV = os.environ.get("UV") or shutil.which("uv")

pytestmark = pytest.mark.skipif(UV is None, reason="uv is not on PATH, so the wheel cannot be built")


@pytest.fixture(scope="module")
def install_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel") / "cours d'été"
    subprocess.run(
        [UV, "build", "--quiet", "--out-dir", directory, CHECKOUT], check=True
    )  # the wheel is built from the sdist
    subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, directory / "env"], check=True)
    # From the checkout, uv keeps to the project's exclude-newer date.
    subprocess.run(
        [UV, "pip", "install", "--quiet", "--python", directory / "env", *directory.glob("*.whl")],
        check=True,
        cwd=CHECKOUT,
    )
    return directory


@pytest.fixture
def command(install_directory, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    return [
        shutil.which(
            "coursekit", path=os.pathsep.join(str(install_directory / "env" / name) for name in ("bin", "Scripts"))
        )
    ]


def test_wheel_contains_the_notebooks_and_data(install_directory):
    with zipfile.ZipFile(next(install_directory.glob("*.whl"))) as wheel:
        for path in (*list_notebooks(), *get_resource_directory("data").iterdir()):
            assert wheel.read(f"coursekit/{path.parent.name}/{path.name}") == path.read_bytes()


def test_start_opens_the_course(install_directory, command):
    with (
        run_server("start", "--expose-app-in-browser", command=command, cwd=install_directory) as (url, process),
        open_page() as page,
    ):
        page.goto(f"{url}/?token={TOKEN}")
        expect(page.locator("h1")).to_contain_text("Start here", timeout=TIMEOUT_MS)
        lab = Lab(page, url, install_directory / "my-course", process)
        lab.open("00_start_here.ipynb")
        lab.run_all()
        expect(lab.show_cell("ck.widgets.playground(").locator(".ck-picture")).to_be_visible(timeout=TIMEOUT_MS)
        assert page.external_requests == []


def test_demo_opens_a_widget(install_directory, command):
    with run_server("demo", "budget", command=command, cwd=install_directory) as (url, _), open_page() as page:
        page.goto(f"{url}/?token={TOKEN}")
        expect(page.locator(".ck-picture")).to_be_visible(timeout=TIMEOUT_MS)
        assert page.external_requests == []


def test_solutions_pass_every_check_and_change_no_other_output(install_directory, command):
    subprocess.run([*command, "solutions", "corrigés 2027"], check=True, cwd=install_directory)
    verdicts = []
    for path in list_notebooks():
        notebooks = (
            nbformat.read(file, as_version=4) for file in (path, install_directory / "corrigés 2027" / path.name)
        )
        for stub, solved in zip(*(notebook.cells for notebook in notebooks), strict=True):
            before, after = (
                [o.get("text") or o.data["text/plain"] for o in cell.get("outputs", [])] for cell in (stub, solved)
            )
            if stub.source != solved.source:
                verdicts += re.findall(r"Exercise (\S+): (\w+)", after[-1])
            elif "ck.progress(" not in stub.source:
                assert before == after, f"a solution changes a later cell of {path.name}"
    assert verdicts == [(id, "correct") for id in ck.exercises.catalog()]


def test_every_imported_distribution_is_declared_and_no_development_tool_is(install_directory):
    with zipfile.ZipFile(next(install_directory.glob("*.whl"))) as wheel:
        assert "coursekit/py.typed" in wheel.namelist()
        sources = b"\n".join(wheel.read(name) for name in wheel.namelist() if name.endswith(".py")).decode()
    modules = set(re.findall(r"^(?:lazy )?(?:from (\w+)\S* import|import (\w+))", sources, re.MULTILINE))
    modules = {"".join(match) for match in modules} - {"coursekit", *sys.stdlib_module_names}
    distributions = packages_distributions()
    imported = {name.lower().replace("_", "-") for module in modules for name in distributions[module]}
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {re.match(r"[\w-]+", requirement)[0] for requirement in project["dependencies"]}
    assert imported <= declared and not declared & {"pytest", "playwright", "mypy", "ruff"}

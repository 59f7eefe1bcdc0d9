import nbformat
import pytest

from coursekit import _files, cli
from tests.cli.editing import make_notebook


@pytest.fixture(autouse=True)
def _hide_running_servers(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path_factory.mktemp("runtime")))
    monkeypatch.delenv("JUPYTER_SERVER_ROOT", raising=False)


@pytest.fixture
def course(tmp_path, monkeypatch):
    """The directory of a small course, which the commands use in place of the real one."""
    (directory := tmp_path / "source").mkdir()
    for number in (1, 2):
        nbformat.write(make_notebook(number), directory / f"0{number}_test.ipynb")
    monkeypatch.setattr(_files, "get_resource_directory", lambda name: directory)
    return directory


@pytest.fixture
def student(course, tmp_path):
    """A student's copy of the small course."""
    cli.main(["update", str(directory := tmp_path / "my-course")])
    return directory


@pytest.fixture
def run_failing():
    """Run a command that must fail, and return its message or exit status."""

    def run_command(*arguments):
        with pytest.raises(SystemExit) as raised:
            cli.main([*map(str, arguments)])
        return raised.value.code

    return run_command


@pytest.fixture
def write_notebook(tmp_path):
    def write_cells(*sources, name="01_test.ipynb"):
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / name)
        return tmp_path / name

    return write_cells

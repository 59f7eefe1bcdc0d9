"""Paths of the packaged notebooks and of the student's copy, and atomic writes."""

import os
import shutil
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

FORMAT_VERSION = 2  # of the student's directory; docs/updates.md describes it
DEFAULT_DIRECTORY = Path("my-course")
STATE_DIRECTORY = ".coursekit"
FORMAT_1_RECORD = ".coursekit-versions"


def get_resource_directory(name: Literal["data", "notebooks"]) -> Path:
    """Return a resource directory, which is inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def list_notebooks() -> list[Path]:
    """Return the paths of the course's notebooks, in reading order."""
    return sorted(get_resource_directory("notebooks").glob("[0-9][0-9]_*.ipynb"))


def get_notebook_title(cells: list[dict[str, Any]]) -> str:
    return "".join(cells[0]["source"]).partition("\n")[0].lstrip("# ")


def get_terminal_root() -> Path:
    """Return the directory that JupyterLab serves if this runs in its terminal, which opens elsewhere; else "."."""
    return Path(os.environ.get("JUPYTER_SERVER_ROOT", ""))


def find_student_directory() -> Path | None:
    """Return the student's copy that holds the working directory, or else the one that Jupyter is using."""
    with suppress(OSError):
        if (current := Path.cwd()) != get_resource_directory("notebooks").resolve():
            notebook = Path(os.environ.get("JPY_SESSION_NAME", ""))
            for directory in (current, *current.parents, *notebook.parents, get_terminal_root()):
                if (directory / STATE_DIRECTORY).is_dir() or (directory / FORMAT_1_RECORD).is_file():
                    return directory.resolve()
    return None


def create_writable_directory(directory: Path) -> None:
    """Create `directory` if it is absent, and raise now if a later write to it would be denied."""
    directory.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=directory).close()


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file at `path` in one step. If the write fails, the file is unchanged."""
    target = path.resolve()  # keep a symbolic link, and replace the file that it points to
    temporary = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with temporary.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if temporary.exists():
            temporary.unlink()

"""Reading, executing and serialising notebooks."""

import os
import warnings
from pathlib import Path
from subprocess import DEVNULL

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from coursekit._files import list_notebooks
from coursekit.errors import CommandError
from coursekit.save_hook import WIDGET_VIEW, strip_widget_views


class InvalidNotebookError(CommandError):
    """A file is not a notebook in a format that Jupyter reads."""


def validate_output_directory(directory: Path) -> None:
    if directory.resolve() == list_notebooks()[0].parent.resolve():
        raise CommandError(f"{directory} holds the course's own notebooks. Choose another directory.")


def parse_notebook(content: bytes, name: str) -> NotebookNode:
    """Parse a notebook, and give each cell a unique id if it lacks one."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about the ids that are repaired here
            notebook = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
            notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
            notebook = nbformat.validator.normalize(notebook)[1]
            nbformat.validate(notebook, relax_add_props=True)
    except (ValueError, TypeError, AttributeError, LookupError, nbformat.ValidationError) as error:
        raise InvalidNotebookError(f"{name} is not a valid notebook ({str(error).splitlines()[0][:100]}).") from error
    return notebook


def read_notebook(path: Path) -> NotebookNode:
    return parse_notebook(path.read_bytes(), str(path))


def serialize_notebook(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode(errors="backslashreplace")  # JSON's escape for half an emoji


KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
NOTEBOOK_METADATA = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
TRANSIENT_CELL_METADATA = ("execution", "ExecuteTime", "trusted", "collapsed", "scrolled")


def execute_notebook(notebook: NotebookNode, path: Path) -> None:
    """Execute `notebook` in place, in the directory of `path`, and remove what must not be saved."""
    client = NotebookClient(notebook, kernel_name="python3", shutdown_kernel="immediate")
    client.record_timing, client.coalesce_streams = False, True
    try:
        # Unlike client.execute, this leaves Ctrl-C to the caller. A progress bar would appear only on a slow machine.
        with client.setup_kernel(cwd=str(path.parent), env=os.environ | {"TQDM_DISABLE": "1"}, stderr=DEVNULL):
            for index, cell in enumerate(notebook.cells):
                client.execute_cell(cell, index)
    except (CellExecutionError, DeadKernelError) as error:
        raise CommandError(f"{path.name} failed, and was not written.\n{error}") from error
    strip_widget_views(notebook)
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(NOTEBOOK_METADATA)
    for cell in notebook.cells:
        cell.metadata = {key: value for key, value in cell.metadata.items() if key not in TRANSIENT_CELL_METADATA}
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if WIDGET_VIEW not in output.get("data", {})]

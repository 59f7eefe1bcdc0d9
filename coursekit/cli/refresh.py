"""`coursekit refresh`: re-execute notebooks, and save their outputs."""

from collections.abc import Sequence
from pathlib import Path

from coursekit._files import list_notebooks, write_atomically
from coursekit.cli.baseline import stamp_baseline
from coursekit.cli.notebooks import execute_notebook, parse_notebook, read_notebook, serialize_notebook
from coursekit.errors import CommandError


def refresh_notebooks(paths: Sequence[Path]) -> None:
    for path in paths:
        read_notebook(path)  # report a missing or invalid file before the first long execution
    for path in paths:
        notebook = parse_notebook(before := path.read_bytes(), str(path))
        execute_notebook(notebook, path)
        if path.resolve() in map(Path.resolve, list_notebooks()):
            stamp_baseline(notebook, path.name)  # so that a downloaded copy can be updated too
        if path.read_bytes() != before:
            raise CommandError(f"{path.name} was saved during the execution, so it was not written. Run refresh again.")
        if (after := serialize_notebook(notebook)) != before:
            write_atomically(path, after)
        print(f"{path.name}: {'unchanged' if after == before else 'updated'}", flush=True)

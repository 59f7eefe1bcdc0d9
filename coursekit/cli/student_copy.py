"""One notebook of the student's: reading it, merging the course into it, and replacing its file safely."""

import hashlib
from collections.abc import Mapping
from datetime import date
from pathlib import Path

from nbformat import NotebookNode, from_dict

from coursekit._files import list_notebooks, write_atomically
from coursekit.cli.baseline import METADATA_KEY, hash_outputs, read_baseline, stamp_baseline
from coursekit.cli.merge import MergeResult, classify_cells, merge_cells
from coursekit.cli.notebooks import parse_notebook, read_notebook, serialize_notebook
from coursekit.cli.sessions import is_open
from coursekit.errors import CommandError

BACKUP_DIRECTORY = "backups"


class StudentNotebook:
    def __init__(self, path: Path) -> None:
        self.path, self.content = path, path.read_bytes()
        self.notebook = parse_notebook(self.content, path.name)
        self.baseline = read_baseline(self.notebook, path, self.content)

    def is_untouched(self) -> bool:
        cells = classify_cells(self.notebook.cells, self.baseline.cells)
        return len(cells) == len(self.baseline.cells) and not any(cell.is_edited for cell in cells)

    def merge(
        self, course: NotebookNode, moved_answers: Mapping[str, NotebookNode], restore: bool = False
    ) -> tuple[NotebookNode, MergeResult]:
        result = merge_cells(self.notebook.cells, self.baseline.cells, course.cells, moved_answers, restore)
        course_cells = {(cell.id, cell.source): cell for cell in course.cells if cell.cell_type == "code"}
        for cell in result.cells:
            # Outputs that the student computed stay. Those that were handed out follow the course.
            current, digest = course_cells.get((cell.id, cell.source)), hash_outputs(cell)
            if current and digest in self.baseline.outputs and digest != hash_outputs(current):
                cell.update(outputs=current.outputs, execution_count=current.execution_count)
        metadata = {**course.metadata, **self.notebook.metadata, METADATA_KEY: course.metadata[METADATA_KEY]}
        return from_dict({**course, "cells": result.cells, "metadata": metadata}), result


def load_course() -> dict[str, NotebookNode]:
    """Return the course's notebooks as they are handed out, by file name."""
    course = {path.name: read_notebook(path) for path in list_notebooks()}
    for name, notebook in course.items():
        stamp_baseline(notebook, name)
    return course


def replace_notebook(path: Path, previous: bytes, notebook: NotebookNode, target: Path | None = None) -> Path:
    """Back up the `previous` content of `path`, write `notebook` to it or to `target`, and return the backup's path."""
    if is_open(path):
        advice = "Save it, choose File → Close and Shut Down Notebook (or stop JupyterLab), and run the command again."
        raise CommandError(f"{path.name} is open in JupyterLab. {advice}")
    content, version = serialize_notebook(notebook), f"{date.today()}.{hashlib.sha256(previous).hexdigest()[:8]}"
    (backup := path.parent / BACKUP_DIRECTORY / f"{path.stem}.{version}.ipynb").parent.mkdir(exist_ok=True)
    write_atomically(backup, previous)
    if path.read_bytes() != previous:
        raise CommandError(f"{path.name} was saved just now. Run the command again.")
    write_atomically(target or path, content)
    return backup

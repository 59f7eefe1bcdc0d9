"""`coursekit update`: create the student's copy of the course, or bring it to the current version."""

import os
import re
import shlex
from collections.abc import Mapping
from datetime import date
from pathlib import Path

from nbformat import NotebookNode, from_dict

from coursekit._files import FORMAT_1_RECORD, STATE_DIRECTORY, create_writable_directory, write_atomically
from coursekit.cli.baseline import METADATA_KEY
from coursekit.cli.merge import classify_cells, find_exercise_id, merge_cells
from coursekit.cli.notebooks import InvalidNotebookError, serialize_notebook, validate_output_directory
from coursekit.cli.student_copy import BACKUP_DIRECTORY, StudentNotebook, load_course, replace_notebook
from coursekit.errors import CommandError
from coursekit.exercises.verdicts import import_saved_verdicts

type Course = Mapping[str, NotebookNode]  # by file name
type Copies = Mapping[str, StudentNotebook]  # by file name

CHANGE_LOG = "UPDATES.md"
SKIPPED = "**Not updated:**"


def update_course(directory: Path) -> bool:
    """Update the notebooks in `directory`, print what changed, and return whether there is anything to tell."""
    validate_output_directory(directory)
    create_writable_directory(directory)
    course, copies, messages = load_course(), {}, []
    is_new = not any((directory / name).exists() for name in (STATE_DIRECTORY, FORMAT_1_RECORD, *course))
    (directory / STATE_DIRECTORY).mkdir(exist_ok=True)
    import_saved_verdicts(directory)
    for path in sorted(directory.glob("*.ipynb")):
        try:
            copies[path.name] = StudentNotebook(path)
        except (CommandError, OSError) as error:
            if path.name in course:
                messages.append(_format_skip(path, error))
    answers = _collect_moved_answers(copies, course)
    try:
        for name in course:
            if name in copies or not (directory / name).exists():
                try:
                    messages += _update_notebook(directory / name, copies, course, answers)
                except CommandError as error:
                    messages.append(_format_skip(directory / name, error))
    finally:  # after an error, the log still lists the notebooks that were written
        if messages and not is_new:
            _log_changes(directory, messages)
    print(f"Your notebooks in {directory} are {'ready' if is_new or messages else 'up to date'}.", flush=True)
    return bool(messages) and not is_new


def _collect_moved_answers(copies: Copies, course: Course) -> dict[str, NotebookNode]:
    """Return, by exercise id, the answers whose exercise is no longer in their notebook."""
    answers: dict[str, NotebookNode] = {}
    for name, copy in copies.items():
        if name == copy.baseline.name:
            remaining = set(map(find_exercise_id, course[name].cells if name in course else []))
            edited = [item.cell for item in classify_cells(copy.notebook.cells, copy.baseline.cells) if item.is_edited]
            answers |= {id: cell for cell in edited if (id := find_exercise_id(cell)) and id not in remaining}
    return answers


def _find_copy(name: str, copies: Copies, course: Course) -> StudentNotebook | None:
    """Return the student's copy. If the course renamed the notebook, it has the old name and the same cell ids."""
    ids = {cell.id for cell in course[name].cells}
    retired = [copy for key, copy in copies.items() if key == copy.baseline.name and key not in course]
    return copies.get(name) or next((x for x in retired if len(ids & x.baseline.cells.keys()) > len(ids) / 2), None)


def _update_notebook(path: Path, copies: Copies, course: Course, answers: Mapping[str, NotebookNode]) -> list[str]:
    """Create or update one notebook, and return the messages about it."""
    source, link = course[path.name], f"[{path.name}]({path.name})"
    if (copy := _find_copy(path.name, copies, course)) is None:
        cells = merge_cells([], {}, source.cells, answers).cells
        write_atomically(path, serialize_notebook(from_dict({**source, "cells": cells})))
        renamed = [other.path for other in copies.values() if other.baseline.name == path.name]
        advice = [f" To update your renamed copy too, {_format_restore_advice(other)}" for other in renamed]
        return [f"{link}: a new copy.{''.join(advice)}"]
    if copy.notebook.metadata.get(METADATA_KEY) == source.metadata[METADATA_KEY]:
        return []
    merged, result = copy.merge(source, answers)
    is_replaced = copy.is_untouched() and not result.conflict_count
    replace_notebook(copy.path, copy.content, source if is_replaced else merged, path)
    if copy.path != path:
        copy.path.unlink()
        link += f" (formerly {_format_code(copy.path.name)})"
    return [f"{link}: {result.format_summary()}"]


def _format_skip(path: Path, error: Exception) -> str:
    message = f"{SKIPPED} {_format_code(str(error))}"
    if isinstance(error, InvalidNotebookError):
        message += f" To back it up and get a new copy, {_format_restore_advice(path)}"
    return message


def _format_restore_advice(path: Path) -> str:
    """The path is absolute and quoted, so that the command works from any directory and the name stays text."""
    argument = f'"{path.absolute()}"' if os.name == "nt" else shlex.quote(str(path.absolute()))
    return f"run {_format_code(f'coursekit restore {argument}')} in JupyterLab's terminal."


def _format_code(text: str) -> str:
    """Return `text` as Markdown code, so that a file's name cannot become a link or HTML."""
    return f"`{re.sub(r'[`\r\n]', ' ', text)}`"


def _log_changes(directory: Path, messages: list[str]) -> None:
    """Print the messages, and add them to the top of the change log. A problem that persists is logged once."""
    print(*(re.sub(r"\*\*|\[(.*?)\]\(.*?\)", r"\1", message) for message in messages), sep="\n")
    previous = path.read_bytes() if (path := directory / CHANGE_LOG).is_file() else b""
    if not all(message.startswith(SKIPPED) and message.encode() in previous for message in messages):
        summary = f"Your answers and added cells are kept. The earlier files are in `{BACKUP_DIRECTORY}/`."
        lines = [f"# Course update of {date.today()}", "", summary, "", *(f"- {message}" for message in messages)]
        write_atomically(path, "\n".join([*lines, "", ""]).encode() + previous)

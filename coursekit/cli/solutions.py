"""`coursekit solutions`: the notebooks, executed, with each exercise filled in from the checker's own solution."""

import re
from pathlib import Path

from coursekit._files import create_writable_directory, list_notebooks, write_atomically
from coursekit._formatting import format_list
from coursekit.cli.notebooks import execute_notebook, read_notebook, serialize_notebook, validate_output_directory
from coursekit.errors import CommandError
from coursekit.exercises import exercise
from coursekit.exercises.verdicts import list_saved_verdicts

CHECK_CALL = re.compile(r"""^ck\.exercise\(\s*["']([^"']+)["']\s*\)\.check\(""", re.MULTILINE)


def solve_notebook(source: Path) -> bytes:
    """Return the executed notebook with its exercises solved, or raise if one does not pass."""
    notebook, solved = read_notebook(source), {}
    for cell in notebook.cells:
        if cell.cell_type == "code" and (ids := CHECK_CALL.findall(cell.source)):
            try:
                (item,) = map(exercise, set(ids))
            except ValueError as error:
                raise CommandError(f"In {source.name}, a cell must check one known exercise; got {ids}.") from error
            cell.source, solved[item.id] = f'{item.solution()}\n\nck.exercise("{item.id}").check({item.name})', cell
    execute_notebook(notebook, source)
    verdicts = list(list_saved_verdicts(notebook))
    if failed := {id for id, verdict in verdicts if verdict != "correct"} | (solved.keys() - dict(verdicts).keys()):
        raise CommandError(f"{source.name} was not written: exercise {format_list(sorted(failed))} does not pass.")
    return serialize_notebook(notebook)


def write_solutions(directory: Path, overwrite: bool) -> None:
    sources = list_notebooks()
    validate_output_directory(directory)
    if not overwrite and (existing := [path.name for path in sources if (directory / path.name).exists()]):
        raise CommandError(f"{directory} already has {format_list(existing, 3)}. Choose another, or pass --overwrite.")
    create_writable_directory(directory)
    for source in sources:
        write_atomically(directory / source.name, solve_notebook(source))
        print(f"Wrote {source.name}", flush=True)

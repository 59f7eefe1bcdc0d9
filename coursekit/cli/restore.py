"""`coursekit restore`: put back the course's cells in one notebook, and keep the student's."""

from pathlib import Path

from coursekit._files import DEFAULT_DIRECTORY, find_student_directory, write_atomically
from coursekit._formatting import suggest_name
from coursekit.cli.notebooks import InvalidNotebookError, serialize_notebook, validate_output_directory
from coursekit.cli.student_copy import StudentNotebook, load_course, replace_notebook
from coursekit.errors import CommandError


def _locate_notebook(path: Path, names: list[str]) -> Path:
    """Expand a number such as 4. A bare name that is not here is in the student's directory."""
    numbered = (name for name in names if path.name.isdecimal() and int(name[:2]) == int(path.name))
    path = path.with_name(next(numbered, path.name.removesuffix(".ipynb") + ".ipynb"))
    if not path.exists() and path.parent == Path():
        path = (find_student_directory() or DEFAULT_DIRECTORY) / path
    if not path.parent.is_dir():
        raise CommandError(f"There is no directory {path.parent}. Give the notebook's path, or run `coursekit update`.")
    validate_output_directory(path.parent)
    return path


def restore_notebook(argument: Path) -> None:
    course = load_course()
    if not argument.name or argument.is_dir():
        raise CommandError(f"{argument} is a directory. Name one notebook, as in `coursekit restore 4`.")
    path = _locate_notebook(argument, list(course))
    if not path.exists():
        if path.name not in course:
            raise CommandError(f"There is no file {path}. {suggest_name(path.name, course)}")
        write_atomically(path, serialize_notebook(course[path.name]))
        print(f"{path}: a new copy.")
        return
    try:
        copy = StudentNotebook(path)
    except InvalidNotebookError:
        if path.name not in course:
            raise
        backup = replace_notebook(path, path.read_bytes(), course[path.name])
        print(f"{path} was unreadable, and is now a new copy. Your file is {backup}.")
        return
    if (name := path.name if path.name in course else copy.baseline.name) not in course:
        raise CommandError(f"{path} is not a copy of one of the course's notebooks.")
    merged, result = copy.merge(course[name], {}, restore=True)
    if merged == copy.notebook:
        print(f"{path} already has all the course's cells.")
    else:
        print(f"{path}: {result.format_summary()} The earlier file is {replace_notebook(path, copy.content, merged)}.")

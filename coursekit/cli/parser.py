"""Parsing of the command line, and reporting of errors."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from coursekit._files import DEFAULT_DIRECTORY, find_student_directory, get_terminal_root, list_notebooks
from coursekit.errors import CommandError
lazy from coursekit.cli.demo import GalleryApp, serve_gallery
lazy from coursekit.cli.refresh import refresh_notebooks
lazy from coursekit.cli.restore import restore_notebook
lazy from coursekit.cli.solutions import write_solutions
lazy from coursekit.cli.start import LabApp, start_course
lazy from coursekit.cli.update import update_course

SERVER_COMMANDS = ("start", "demo")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="coursekit", description="An interactive course on regression.")
    parser.add_argument("--version", action="version", version=f"coursekit {version('coursekit')}")
    commands = parser.add_subparsers(dest="command", required=True)

    def add_command(name: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name in SERVER_COMMANDS:
            command.epilog = "Other options, such as --no-browser, are passed on to Jupyter."
            command.add_argument("--port", type=int, help="the port to listen on (default: the first free one)")
        return command

    start = add_command("start", "update your copy of the notebooks, and open it in JupyterLab")
    update = add_command("update", "create your copy of the notebooks, or update it and keep your answers")
    for command in (start, update):
        command.add_argument("directory", nargs="?", type=_parse_path, help=f"default: {DEFAULT_DIRECTORY}")
    restore = add_command("restore", "put back the course's cells in a notebook, and keep yours")
    restore.add_argument("notebook", type=_parse_path, help="its path, or its number")
    demo = add_command("demo", "open the gallery of widgets")
    demo.add_argument("widget", nargs="?", help="the widget to show first")
    solutions = add_command("solutions", "write the notebooks, executed, with every exercise solved")
    solutions.add_argument("directory", type=_parse_path)
    solutions.add_argument("--overwrite", action="store_true", help="replace notebooks that the directory already has")
    refresh = add_command("refresh", "for authors: re-execute notebooks, and save their outputs")
    refresh.add_argument("notebook", nargs="*", type=_parse_path, help="default: all the course's notebooks")
    return parser


def _parse_path(text: str) -> Path:
    return Path(text).expanduser()


def _find_default_directory() -> Path:
    """Inside a student's copy, or in the terminal of a JupyterLab that serves one, the default is that copy."""
    root = get_terminal_root()
    is_default = find_student_directory() == root.resolve() and not (root / DEFAULT_DIRECTORY).is_dir()
    return root if is_default else DEFAULT_DIRECTORY


def _join_option_values(argv: Sequence[str]) -> list[str]:
    """Rewrite `--ip x` as `--ip=x`, or x would be the directory. Jupyter's list of flags says which take no value."""
    if not argv or argv[0] not in SERVER_COMMANDS:
        return list(argv)
    app = LabApp if argv[0] == "start" else GalleryApp
    flags = {"help", *(name for key in app.flags for name in (key if isinstance(key, tuple) else [key]))}
    joined = [argv[0]]
    for argument in argv[1:]:
        needs_value = joined[-1].startswith("--") and "=" not in joined[-1] and joined[-1][2:] not in flags
        joined.append(f"{joined.pop()}={argument}" if needs_value and not argument.startswith("-") else argument)
    return joined


def _run_command(argv: Sequence[str]) -> None:
    parser = build_parser()
    arguments, options = parser.parse_known_args(_join_option_values(argv))
    if unknown := [option for option in options if option[:1] != "-" or arguments.command not in SERVER_COMMANDS]:
        parser.error(f"unrecognized arguments: {' '.join(unknown)} (put quotes around a name with spaces)")
    match arguments.command:
        case "start":
            start_course(arguments.directory or _find_default_directory(), arguments.port, options)
        case "update":
            update_course(arguments.directory or _find_default_directory())
        case "restore":
            restore_notebook(arguments.notebook)
        case "demo":
            serve_gallery(arguments.widget, arguments.port, options)
        case "solutions":
            write_solutions(arguments.directory, arguments.overwrite)
        case "refresh":
            refresh_notebooks(arguments.notebook or list_notebooks())


def main(argv: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # accents in a path must not crash a legacy console
    try:
        _run_command(sys.argv[1:] if argv is None else argv)
    except CommandError as error:
        sys.exit(f"coursekit: {error}")
    except OSError as error:
        is_unwritable = isinstance(error, PermissionError | NotADirectoryError | FileExistsError)
        advice = " Choose a directory that you can write to." * is_unwritable
        sys.exit(f"coursekit: cannot use {error.filename or 'a file'}: {error.strerror or error}.{advice}")
    except KeyboardInterrupt:
        print("coursekit: interrupted.", file=sys.stderr)
        sys.exit(130)

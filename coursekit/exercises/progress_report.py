"""`ck.progress()`: the exercises that are passed, attempted and not started."""

import json
import os
from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from coursekit._files import find_student_directory, get_notebook_title, list_notebooks
from coursekit._formatting import format_list
from coursekit._validation import validate_count
from coursekit.exercises.feedback import STATUS_STYLES, Status
from coursekit.exercises.verdicts import EXERCISE_CHECK, load_verdicts

STATES: dict[bool | None, tuple[str, Status]] = {
    True: ("passed", "correct"),
    False: ("attempted", "wrong"),
    None: ("not started", "not attempted"),
}


class Chapter(NamedTuple):
    title: str
    url: str
    cell_ids: dict[str, str]  # by exercise id, the cell that states the exercise


def _read_chapter(path: Path, directory: Path | None) -> Chapter:
    cells = json.loads(path.read_bytes())["cells"]
    code = [(i, "".join(cell["source"])) for i, cell in enumerate(cells) if cell["cell_type"] == "code"]
    cell_ids = {id: cells[max(i - 1, 0)].get("id", "") for i, source in code for id in EXERCISE_CHECK.findall(source)}
    is_below = directory is not None and Path.cwd().is_relative_to(directory)
    url = Path(os.path.relpath(directory) if directory and is_below else "", path.name).as_posix()
    return Chapter(get_notebook_title(cells), quote(url), cell_ids)


class Progress:
    """The state of each exercise, by its latest check.

    Attributes
    ----------
    passed, attempted, not_started : list of str
        The exercises' ids. An attempted exercise has an answer that is wrong or incomplete.

    Examples
    --------
    >>> progress = ck.progress(0)
    >>> sorted(progress.passed + progress.attempted + progress.not_started)
    ['0.1', '0.2']
    """

    def __init__(self, paths: list[Path]) -> None:
        self._verdicts = load_verdicts(directory := find_student_directory())
        self._chapters = [_read_chapter(path, directory) for path in paths]
        ids = [id for chapter in self._chapters for id in chapter.cell_ids]
        self.passed, self.attempted, self.not_started = (
            [id for id in ids if self._verdicts.get(id) is x] for x in STATES
        )

    def _format_total(self) -> str:
        counts = len(self.passed), len(self.attempted), len(self.not_started)
        return "{} of {total} passed, {} attempted, {} not started.".format(*counts, total=sum(counts))

    def _format_score(self, chapter: Chapter) -> str:
        return f"{len(chapter.cell_ids.keys() & self.passed)} of {len(chapter.cell_ids)}"

    def _format_exercise(self, id: str, url: str | None = None) -> str:
        state, status = STATES[self._verdicts.get(id)]
        symbol, _, color = STATUS_STYLES[status]
        if url is None:
            return f"{symbol} {id}"
        style = f"white-space:nowrap;margin-right:0.6em;color:inherit;border-bottom:2px solid {color}"
        return f'<a href="{escape(url)}" title="{state}" style="{style}">{symbol} {escape(id)}</a>'

    def _format_links(self, chapter: Chapter) -> str:
        return " ".join(
            self._format_exercise(id, f"{chapter.url}#cell-id={cell}") for id, cell in chapter.cell_ids.items()
        )

    def __repr__(self) -> str:
        lines = [
            f"{item.title}: {format_list(map(self._format_exercise, item.cell_ids), 99)}" for item in self._chapters
        ]
        return "\n".join([f"Progress: {self._format_total()}", *lines])

    def _repr_html_(self) -> str:
        heading = f"<b>Progress:</b> {self._format_total()}"
        if len(self._chapters) == 1:
            return f"<div>{heading} &ensp; {self._format_links(self._chapters[0])}</div>"
        rows = ""
        for chapter in self._chapters:
            cells = (
                f'<a href="{chapter.url}">{escape(chapter.title)}</a>',
                self._format_score(chapter),
                self._format_links(chapter),
            )
            rows += f"<tr>{''.join(f'<td style="text-align:left">{cell}</td>' for cell in cells)}</tr>"
        legend = ", ".join(f"{STATUS_STYLES[status][0]} {state}" for state, status in STATES.values())
        return f'<div>{heading}</div><table style="margin:0.4em 0;table-layout:auto">{rows}</table><div>{legend}</div>'


def progress(notebook: int | None = None) -> Progress:
    """Show which exercises you have passed, attempted and not started, with a link to each.

    Parameters
    ----------
    notebook : int, optional
        The number of one notebook. By default, the whole course is shown.

    Returns
    -------
    Progress
        In a directory made by `coursekit start`, it covers every kernel, past and present. Elsewhere, only this one.

    Examples
    --------
    >>> _ = ck.exercise("0.1").check(14.02)
    >>> "0.1" in ck.progress().passed
    True
    """
    if notebook is not None:
        validate_count("notebook", notebook, minimum=0)
    if not (paths := [path for path in list_notebooks() if notebook in (None, int(path.name[:2]))]):
        raise ValueError(f"notebook must be from 0 to {int(list_notebooks()[-1].name[:2])}; got {notebook}.")
    return Progress(paths)

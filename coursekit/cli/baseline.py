"""The baseline of a student's notebook: the version that was handed out, kept in the notebook's own metadata.

It holds the id and a hash of each cell. As it travels with the file, it stays right after a rename, after an
interrupted update, and when a browser tab saves an older version over the updated one.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from coursekit._files import FORMAT_1_RECORD, FORMAT_VERSION
from coursekit.errors import CommandError

METADATA_KEY = "coursekit"


class Baseline(NamedTuple):
    name: str | None  # of the course's notebook; None for a notebook that the student created
    cells: Mapping[str, str]  # cell id → hash of its source
    outputs: Sequence[str]  # the hash of each code cell's outputs


def _hash_value(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def hash_source(cell: NotebookNode) -> str:
    return _hash_value([cell.cell_type, cell.source.rstrip()])


def hash_outputs(cell: NotebookNode) -> str:
    return _hash_value([cell.source, *({**output, "execution_count": 0} for output in cell.get("outputs", []))])


def compute_baseline(notebook: NotebookNode, name: str) -> Baseline:
    outputs = [hash_outputs(cell) for cell in notebook.cells if cell.cell_type == "code"]
    return Baseline(name, {cell.id: hash_source(cell) for cell in notebook.cells}, outputs)


def stamp_baseline(notebook: NotebookNode, name: str) -> None:
    """Record the course's notebook `name` as its own baseline. The digest also covers the cells' order and metadata."""
    version = {"format": FORMAT_VERSION, "digest": _hash_value(notebook.cells)}
    notebook.metadata[METADATA_KEY] = version | compute_baseline(notebook, name)._asdict()


def read_baseline(notebook: NotebookNode, path: Path, content: bytes) -> Baseline:
    """Return the baseline of `notebook`, which was parsed from the `content` of `path`."""
    match notebook.metadata.get(METADATA_KEY):
        case {"format": int(version)} if version > FORMAT_VERSION:
            raise CommandError(f"{path.name} comes from a newer coursekit (format {version}). Upgrade the course.")
        case {"name": str(name), "cells": dict(cells), "outputs": list(outputs)}:
            return Baseline(name, {id: str(digest) for id, digest in cells.items()}, outputs)
    # Format 1 recorded only a digest of each file, which shows that a copy of any fork of the course is untouched.
    record = path.with_name(FORMAT_1_RECORD)
    if record.is_file() and f"{hashlib.sha256(content).hexdigest()} {path.name}".encode() in record.read_bytes():
        return compute_baseline(notebook, path.name)
    ids, baselines = {cell.id for cell in notebook.cells}, _load_format_1_baselines()
    renamed = (baseline for baseline in baselines.values() if ids & baseline.cells.keys())
    return baselines.get(path.name) or next(renamed, Baseline(None, {}, []))


@cache
def _load_format_1_baselines() -> dict[str, Baseline]:
    """Return the baseline of each notebook of release 0.1.0."""
    rows = json.loads(Path(__file__).with_name("format_1_baselines.json").read_bytes())
    return {row[0]: Baseline(*row) for row in rows}

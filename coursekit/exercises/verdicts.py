"""The latest verdict on each exercise.

In a student's directory, each verdict has a file of its own, which is replaced atomically. Two kernels therefore need
no lock. Elsewhere, as under nbval, verdicts last only as long as the kernel.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from coursekit._files import FORMAT_VERSION, STATE_DIRECTORY, find_student_directory, write_atomically

SAVED_VERDICT = re.compile(r"^[✓✗◐○] Exercise (\S+): ([a-z ]+)\.", re.MULTILINE)
EXERCISE_CHECK = re.compile(r"""\bexercise\(\s*["']([\w.]+)["']\s*\)\s*\.check\b""")
EXERCISE_ID = re.compile(r"\d+\.\d+")

_unsaved_verdicts: dict[str, bool] = {}


def record_verdict(id: str, passed: bool) -> None:
    _unsaved_verdicts[id] = passed
    if (directory := find_student_directory()) and _write_verdict(directory, id, passed):
        del _unsaved_verdicts[id]


def load_verdicts(directory: Path | None) -> dict[str, bool]:
    """Return whether the latest check passed, by exercise id. A notebook's outputs count if nothing is stored."""
    return (_read_saved_verdicts(directory) | _read_stored_verdicts(directory) if directory else {}) | _unsaved_verdicts


def import_saved_verdicts(directory: Path) -> None:
    """Store the verdicts that exist only in a notebook's outputs, which the student may clear."""
    stored = _read_stored_verdicts(directory)
    for id, passed in _read_saved_verdicts(directory).items():
        if id not in stored:
            _write_verdict(directory, id, passed)


def list_saved_verdicts(notebook: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield (exercise id, verdict) for each verdict in the notebook's outputs."""
    for output in (output for cell in notebook["cells"] for output in cell.get("outputs", [])):
        yield from SAVED_VERDICT.findall("".join(output.get("text") or output.get("data", {}).get("text/plain", "")))


def _write_verdict(directory: Path, id: str, passed: bool) -> bool:
    """Return whether the verdict was stored. A read-only directory must not stop the checking."""
    with suppress(OSError):
        if EXERCISE_ID.fullmatch(id):
            (path := directory / STATE_DIRECTORY / "verdicts" / f"{id}.json").parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, json.dumps({"format": FORMAT_VERSION, "passed": passed}).encode())
            return True
    return False


def _read_stored_verdicts(directory: Path) -> dict[str, bool]:
    verdicts = {}
    for path in (directory / STATE_DIRECTORY / "verdicts").glob("*.json"):
        with suppress(OSError, ValueError, TypeError, KeyError):  # a damaged file loses only its own verdict
            verdicts[path.stem] = json.loads(path.read_bytes())["passed"] is True
    return verdicts


def _read_saved_verdicts(directory: Path) -> dict[str, bool]:
    verdicts: dict[str, bool] = {}
    for path in directory.glob("*.ipynb"):
        with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
            for id, verdict in list_saved_verdicts(json.loads(path.read_bytes())):
                if verdict != "not attempted yet":
                    verdicts[id] = verdicts.get(id, False) or verdict == "correct"
    return verdicts

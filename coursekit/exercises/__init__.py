"""Checked exercises: `ck.exercise("4.2").check(answer)`."""

from coursekit.exercises.progress_report import progress
from coursekit.exercises.registry import catalog, exercise

__all__ = ["catalog", "exercise", "progress"]

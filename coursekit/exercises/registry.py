"""Look-up of the course's exercises. Each notebook's are in one module of notebooks/."""

import importlib
import pkgutil
from functools import cache

from coursekit._formatting import format_list
from coursekit.exercises import notebooks
from coursekit.exercises.base import Exercise


def list_notebook_numbers() -> list[int]:
    return [int(module.name[1:]) for module in pkgutil.iter_modules(notebooks.__path__) if module.name[0] == "n"]


@cache
def load_exercises(notebook: int) -> dict[str, Exercise]:
    module = importlib.import_module(f"{notebooks.__name__}.n{notebook:02d}")
    exercises = [value for value in vars(module).values() if isinstance(value, Exercise)]
    return {item.id: item for item in sorted(exercises, key=lambda item: int(item.id.partition(".")[2]))}


def catalog() -> dict[str, Exercise]:
    """List the course's exercises.

    Returns
    -------
    dict
        Each exercise by id, in the order of the course.

    Examples
    --------
    >>> list(ck.exercises.catalog())[:3]
    ['0.1', '0.2', '1.1']
    """
    return {**load_exercises(number) for number in list_notebook_numbers()}


def exercise(id: str) -> Exercise:
    """Look up an exercise.

    Parameters
    ----------
    id : str
        "notebook.number", such as "4.2".

    Returns
    -------
    Exercise
        It has `check(answer)`, `hint()` and `solution()`.

    Examples
    --------
    >>> ck.exercise("0.1").check(14.02).passed
    True
    """
    if not isinstance(id, str):
        raise ValueError(
            f'id must be in quotes, as in ck.exercise("4.2"): as numbers, 4.1 and 4.10 are equal. Got {id!r}.'
        )
    number = id.partition(".")[0]
    known = load_exercises(int(number)) if number.isdecimal() and int(number) in list_notebook_numbers() else {}
    if id not in known:
        advice = (
            f"That notebook has {format_list(known, 20)}." if known else 'An id reads "notebook.number", as in "4.2".'
        )
        raise ValueError(f"There is no exercise {id!r}. {advice}")
    return known[id]

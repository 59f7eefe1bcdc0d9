"""A progress bar that appears only during long loops."""

import sys
from collections.abc import Iterable, Iterator

lazy from tqdm import tqdm

from coursekit._validation import validate_count

DELAY_SECONDS = 2.0


def progress_bar[T](items: Iterable[T], description: str = "Working", total: int | None = None) -> Iterator[T]:
    """Iterate over `items`, and show a progress bar once the loop has run for two seconds.

    Parameters
    ----------
    items : iterable
    description : str, default "Working"
        The label of the bar.
    total : int, optional
        The number of items, if `items` has no length.

    Returns
    -------
    iterator
        The same items. The bar is removed when the loop ends or is interrupted.

    Examples
    --------
    >>> sum(ck.progress_bar(range(5), "Adding"))
    10
    """
    if not isinstance(description, str):
        raise ValueError(f"description must be a string; got {description!r}. Pass total by keyword.")
    if total is not None:
        validate_count("total", total, minimum=0)
    # position=0: a notebook cannot move the cursor up, so nested bars share one line.
    yield from tqdm(items, description, total, leave=False, file=sys.stdout, delay=DELAY_SECONDS, position=0)

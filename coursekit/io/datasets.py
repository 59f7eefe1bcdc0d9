"""The data sets that come with the course. data/README.md gives their credits."""

lazy import pandas as pd

from coursekit._files import get_resource_directory
from coursekit._validation import validate_choice


def load(name: str) -> pd.DataFrame:
    """Load one of the course's data sets. It needs no network.

    Parameters
    ----------
    name : str
        "advertising", "anscombe", "breast_cancer", "challenger", "diabetes", "gasoline" or "puromycin".

    Returns
    -------
    DataFrame
        A new copy.

    Examples
    --------
    >>> ck.load("advertising").shape
    (200, 5)
    """
    paths = {path.stem: path for path in sorted(get_resource_directory("data").glob("*.csv"))}
    validate_choice("name", name, paths)
    return pd.read_csv(paths[name], encoding="utf-8")

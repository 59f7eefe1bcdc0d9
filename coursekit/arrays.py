"""Type aliases for arrays and for the data that estimators accept."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

type Array = np.ndarray[Any, np.dtype[Any]]
type NamedColumns = pd.DataFrame | Mapping[str, ArrayLike]
type Data = NamedColumns | pd.Series | ArrayLike
type MissingPolicy = Literal["raise", "drop"]

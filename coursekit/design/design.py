"""A design matrix and a response, with the metadata that results and predictions need."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from coursekit._formatting import format_count, format_names
from coursekit.arrays import Array, Data
from coursekit.design.categories import is_row_counter
from coursekit.design.factors import FactorEncoder
from coursekit.design.formula import Factor, Formula, Term
from coursekit.design.frames import convert_to_frame, get_values, validate_complete
from coursekit.design.matrix import build_matrix, count_term_columns


@dataclass(frozen=True, eq=False)
class Design:
    X: Array
    y: Array
    names: tuple[str, ...]  # of the columns of X
    formula: Formula
    accepts_arrays: bool  # whether new rows may be an array
    outcome: str | None  # the label coded 1, for a binary response
    encoders: dict[Factor, FactorEncoder] = field(default_factory=dict)  # for all but the plain numeric columns
    index: pd.Index | None = None
    epsilons: Array | float = 0.0  # the relative rounding error of each column's input; 0 for double precision
    dropped_count: int = 0

    @cached_property
    def constant_index(self) -> int | None:
        """The index of the intercept's column, whether the formula or the user supplied it."""
        if self.formula.intercept:
            return 0
        candidates = np.flatnonzero((self.X[0] == self.X[-1]) & (self.X[0] != 0))
        return next((int(j) for j in candidates if (self.X[:, j] == self.X[0, j]).all()), None)

    @property
    def has_constant(self) -> bool:
        return self.constant_index is not None

    @cached_property
    def slope_indexes(self) -> list[int]:
        return [j for j in range(len(self.names)) if j != self.constant_index]

    @cached_property
    def term_columns(self) -> dict[Term, range]:
        """The columns of X that belong to each term."""
        ends = itertools.accumulate([int(self.formula.intercept), *count_term_columns(self.formula, self.encoders)])
        return dict(zip(self.formula.terms, itertools.starmap(range, itertools.pairwise(ends)), strict=True))

    def get_predictors(self) -> Array:
        """Return X without the intercept's column."""
        return self.X[:, self.slope_indexes] if self.constant_index else self.X[:, int(self.has_constant) :]

    def insert_intercept(self, intercept: Array, slopes: Array) -> Array:
        """Return the coefficients of X, from an intercept and the coefficients of `get_predictors()`."""
        j = self.constant_index
        return slopes if j is None else np.insert(slopes, j, intercept / self.X[0, j], axis=-1)

    def label_rows(self, values: Array, name: str) -> pd.Series:
        return pd.Series(values, index=self.index, name=name)

    def list_notes(self, report_counters: bool = True) -> list[str]:
        """Return what a reader of the fit must know about its data."""
        count = self.dropped_count
        notes = [f"{format_count(count, 'row')} with missing values dropped."] if count else []
        if report_counters and len(self.y) >= 20 and self.index is not None and len(self.names) <= 100:
            counters = itertools.compress(self.names, map(is_row_counter, self.X.T))
            notes += [f"{name} only counts the rows: if it is an identifier, leave it out." for name in counters]
        return notes

    def has_separable_terms(self) -> bool:
        """Return whether each term keeps its coding when every term but its own sub-terms is removed."""
        for term, columns in self.term_columns.items() if self.encoders else ():
            parts = tuple(part for part in self.formula.terms if set(part) <= set(term))
            if count_term_columns(self.formula._replace(terms=parts), self.encoders)[-1] != len(columns):
                return False
        return True

    def select_terms(self, terms: Sequence[Term]) -> Design:
        """Return the design of a sub-model. It requires `has_separable_terms()`."""
        columns = [0] * self.formula.intercept + [j for term in terms for j in self.term_columns[term]]
        formula, names = self.formula._replace(terms=tuple(terms)), tuple(self.names[j] for j in columns)
        return replace(self, X=self.X[:, columns], names=names, formula=formula, epsilons=0.0)

    def encode_rows(self, new: Data | None) -> tuple[Array, pd.Index | None]:
        """Return the rows of X for `new`, by default the training data, and their index."""
        if new is None:
            return self.X, self.index
        frame, factors = self._read_new_rows(new), self.formula.factors
        columns = {name: frame[name].infer_objects() for name in self.formula.predictors}
        validate_complete(columns, "A prediction needs every predictor: fill them in, or remove those rows.")
        with_labels = {name for encoder in self.encoders.values() for name in encoder.label_columns}
        for name, column in columns.items():
            if column.dtype.kind not in "fiub" and name not in with_labels and get_values(column) is column:
                raise ValueError(f"{name!r} held numbers in the fit; new has {format_names(column, 3)}.")
        encoded = {key: self.encoders[key].transform(columns, frame.index) for key in factors if key in self.encoders}
        values = {factor: columns[factor.name] for factor in factors if factor not in encoded} | encoded
        return build_matrix(self.formula, self.encoders, values, frame.index)[0], frame.index

    def _read_new_rows(self, new: Data) -> pd.DataFrame:
        names = self.formula.predictors
        if isinstance(new, pd.Series) and set(names) <= set(map(str, new.index)):
            new = {str(name): value for name, value in new.items()}  # one row of a table
        elif not isinstance(new, pd.DataFrame | Mapping) and len(names) != 1:
            if not self.accepts_arrays:
                raise ValueError(f"new must be a DataFrame or a dict with the columns {format_names(names)}.")
            new = np.atleast_2d(new)
        frame = convert_to_frame(np.atleast_1d(new) if np.isscalar(new) else new, "new", names)
        if absent := sorted(set(names) - set(frame.columns)):
            raise ValueError(f"new is missing the column {format_names(absent)}. It has {format_names(frame, 15)}.")
        return frame

"""`build_design`: the one path from (formula, data) or (X, y) to a validated `Design`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, TypedDict

import numpy as np
import pandas as pd

from coursekit._formatting import format_count, format_names
from coursekit._validation import validate_choice, validate_entry_count, validate_flag, validate_sample_size
from coursekit.arrays import Array, Data, MissingPolicy
from coursekit.design import frames
from coursekit.design.categories import format_level, make_categorical
from coursekit.design.design import Design
from coursekit.design.factors import FactorEncoder
from coursekit.design.formula import Formula, parse_formula
from coursekit.design.matrix import build_matrix, count_term_columns
from coursekit.errors import FormulaError

type Kind = Literal["linear", "binary", "wide", "numeric"]


class DataOptions(TypedDict, total=False):
    """The keywords that an estimator passes on to `build_design`. `ols` documents them."""

    data: Data | None
    intercept: bool
    missing: MissingPolicy


def build_design(
    kind: Kind, X: Data, y: Data | None, data: Data | None = None, intercept: bool = True, missing: str = "raise"
) -> Design:
    """Validate an estimator's input, and build its design matrix. Sizes are checked before it is allocated.

    A "binary" response has two classes. A "wide" design may have n ≤ k, and a "numeric" one also has no labels.
    """
    validate_flag("intercept", intercept)
    validate_choice("missing", missing, ("raise", "drop"))
    if (second := data if y is None else y) is None or (y is not None and data is not None):
        raise ValueError('Pass a formula and its table, as in ("Sales ~ TV", data), or arrays (X, y).')
    if design := _build_from_floats(kind, X, second, intercept):
        return design
    formula, columns = _read_formula(X, second, intercept) if isinstance(X, str) else _read_pair(X, second, intercept)
    row_count = len(next(iter(columns.values())))
    validate_entry_count("The data", row_count, len(columns))
    columns = dict(pd.DataFrame(columns).dropna()) if missing == "drop" else columns
    frames.validate_complete(columns, 'Fill them in, or pass missing="drop" to leave those rows out.')
    if not len(index := next(iter(columns.values())).index):
        raise ValueError("Every row has a missing value." if row_count else "The data have no rows.")

    numeric = {name for name, column in columns.items() if column.dtype.kind in "fiub"}
    plain = {factor: columns[factor.name] for factor in formula.factors if not factor.code and factor.name in numeric}
    encoders = {factor: FactorEncoder(factor, columns, index) for factor in formula.factors if factor not in plain}
    for factor, encoder in encoders.items():
        if len(encoder.levels) == 1 or (encoder.levels and kind == "numeric"):
            advice = "Leave it out" + ", or make 0/1 columns with pd.get_dummies" * (len(encoder.levels) > 1)
            raise ValueError(f"{factor.name!r} holds labels ({format_names(encoder.levels, 3)} only). {advice}.")
    response = FactorEncoder(formula.response, columns, index)
    for encoder in (response, *encoders.values()) if len(index) < row_count else ():
        if encoder.depends_on_row_order(columns, encoder.values):
            raise FormulaError(f"Dropping rows would change {encoder.factor.name}. Compute it before the fit.")
    widths = count_term_columns(formula, encoders)
    _validate_size(kind, len(index), formula.intercept + sum(widths))
    matrix, names = build_matrix(formula, encoders, plain | {key: encoders[key].values for key in encoders}, index)
    frames.validate_unique_names(names)

    values, outcome = _encode_response(response, kind == "binary")
    errors = {name: frames.get_epsilon(column) for name, column in columns.items()}
    by_term = [max([0, *(errors[name] for factor in term for name in factor.columns)]) for term in formula.terms]
    epsilons = np.repeat([0, *by_term], [formula.intercept, *widths])
    design = Design(matrix, values, tuple(names), formula, not isinstance(X, str), outcome)
    return replace(design, encoders=encoders, index=index, epsilons=epsilons, dropped_count=row_count - len(index))


def read_numeric_matrix(data: Data, argument: str) -> Array:
    """Return `data` as a new, finite float matrix."""
    if (frame := frames.convert_to_frame(data, argument)).isna().any(axis=None):
        frames.validate_complete(dict(frame), "Remove those rows with .dropna().")
    return build_design("numeric", data, np.arange(len(frame)) * np.pi, intercept=False).X


def _validate_size(kind: Kind, n: int, k: int) -> None:
    if not k:
        raise ValueError("The model has no column. Keep the intercept, or add a predictor.")
    if kind in ("linear", "binary"):
        validate_sample_size(n, k)
    validate_entry_count("The design matrix", n, k)


def _name_columns(X: Array, intercept: bool) -> list[str]:
    """Return x1, x2, … for unnamed columns. The caller's own first column of ones is the intercept."""
    has_ones = not intercept and X.size > 0 and bool(np.all(X[:, 0] == 1))
    return ["Intercept"] * has_ones + [f"x{j + 1}" for j in range(X.shape[1] - has_ones)]


def _build_from_floats(kind: Kind, X: Data, y: Data, intercept: bool) -> Design | None:
    """Return the design of arrays of finite numbers without pandas, whose overhead exceeds the cost of a small fit."""
    if not (type(X) is type(y) is np.ndarray and {X.dtype.name, y.dtype.name} <= {"float64", "int64"}):
        return None
    if (X := X[:, None] if X.ndim == 1 else X).ndim != 2 or y.shape != X.shape[:1]:
        return None
    _validate_size(kind, len(y), X.shape[1] + intercept)
    is_binary = kind == "binary" and 0 < np.count_nonzero(y == 1) == np.count_nonzero(y) < len(y)
    if not (len(y) and np.isfinite(X).all() and np.isfinite(y).all()) or (kind == "binary" and not is_binary):
        return None
    formula = Formula.from_columns("y", names := _name_columns(X, intercept), intercept)
    matrix, outcome = np.column_stack([np.ones((len(y), int(intercept))), X]), "1" if is_binary else None
    return Design(matrix, y.astype(float), tuple(["Intercept"] * intercept + names), formula, True, outcome)


def _read_formula(text: str, data: Data, intercept: bool) -> tuple[Formula, frames.Columns]:
    if not isinstance(data, pd.DataFrame | Mapping):
        raise ValueError(f"With a formula, data must be a DataFrame or a dict of columns; got {type(data).__name__}.")
    frame = frames.convert_to_frame(data, "data")
    formula = parse_formula(text, frame.columns.tolist(), lambda j: frame.dtypes.iloc[j].kind in "fiub")
    columns = {name: frame[name] for name in (*formula.response.columns, *formula.predictors)}
    return formula._replace(intercept=formula.intercept and bool(intercept)), columns


def _read_pair(X: Data, y: Data, intercept: bool) -> tuple[Formula, frames.Columns]:
    if isinstance(y, str):
        raise ValueError('The formula comes first, then the table: ("Sales ~ TV", data). With arrays, pass (X, y).')
    frame = frames.convert_to_frame(X, "X")
    response = y if isinstance(y, pd.Series) else frames.convert_to_frame(y, "y", ["y"])
    if response.shape not in ((len(frame),), (len(frame), 1)):
        sizes = f"X has {format_count(len(frame), 'row')} and y has {' × '.join(map(str, response.shape))}"
        raise ValueError(f"y must be one column of the same length as X: {sizes}. Are they swapped?")
    frames.validate_same_index("X and y", X, y)
    if not isinstance(X, pd.DataFrame | pd.Series | Mapping):
        frame = frame.set_axis(_name_columns(frame.to_numpy(), intercept), axis=1).set_axis(response.index)
    response = response if isinstance(response, pd.Series) else response.iloc[:, 0]
    columns = {str(key): column for key, column in frame.items()}
    name = "y" if response.name is None else str(response.name)
    if name in columns and np.array_equal(columns[name], response):
        raise ValueError(f"The response {name!r} is also a column of X. Remove it: X.drop(columns={name!r}).")
    name = f"{name} (response)" if name in columns else name
    return Formula.from_columns(name, list(columns), intercept), {name: response.set_axis(frame.index)} | columns


def _encode_response(encoder: FactorEncoder, is_binary: bool) -> tuple[Array, str | None]:
    """Return the response as floats and, if it is binary, the label coded 1."""
    name, values = encoder.factor.name, encoder.values
    if isinstance(values, pd.DataFrame):
        raise ValueError(f"The response {name} must be one column.")
    if not encoder.levels:
        frames.validate_finite((y := values.to_numpy(float, copy=True))[:, None], [name], values.index)
        if not is_binary:
            return y, None
    classes = make_categorical(values).cat
    if is_binary and len(classes.categories) == 2:
        return classes.codes.to_numpy(float), format_level(classes.categories[1])
    found = f"{name!r} has {len(classes.categories):,} ({format_names(map(format_level, classes.categories), 5)})"
    raise ValueError(f"ck.logistic needs a response with exactly two classes, and other fits need numbers; {found}.")

"""Evaluation of a factor, such as a text column or np.log(x), on the training data and on new rows."""

import ast

import numpy as np
import pandas as pd
lazy from formulaic.transforms import TRANSFORMS
lazy from formulaic.utils.stateful_transforms import stateful_eval

from coursekit.arrays import Array
from coursekit.design.categories import make_categorical, validate_text_column
from coursekit.design.formula import FUNCTIONS, Factor
from coursekit.design.frames import Columns, get_values
from coursekit.errors import FormulaError

type FactorValues = pd.Series | pd.DataFrame  # numbers or labels; or the columns of a basis such as poly

LOGICAL_OPERATORS = ast.BitAnd | ast.BitOr | ast.Invert
LOGIC_ADVICE = "combine conditions with &, | and ~, each in parentheses, as in (a > 1) & (a < 2)"


class _OperandCaster(ast.NodeTransformer):
    """Cast operands, since NumPy computes True + True as True, and np.log(True) in half precision."""

    def visit(self, node: ast.AST) -> ast.AST:
        is_logical = isinstance(getattr(node, "op", None), LOGICAL_OPERATORS)

        def cast(operand: ast.expr) -> ast.expr:
            return ast.Call(ast.Name("_cast"), [operand, ast.Constant(is_logical)])

        match self.generic_visit(node):
            case ast.BinOp(op=ast.BitXor()):
                raise ValueError("^ is not a power. Write ** in its place")
            case ast.BoolOp() | ast.IfExp() | ast.UnaryOp(op=ast.Not()) | ast.Compare(ops=[_, _, *_]):
                raise ValueError(LOGIC_ADVICE)
            case ast.Compare(comparators=[ast.BinOp(op=ast.BitAnd() | ast.BitOr())]):  # a > 1 & b is a > (1 & b)
                raise ValueError(LOGIC_ADVICE)
            case ast.BinOp() as binary:
                binary.left, binary.right = cast(binary.left), cast(binary.right)
            case ast.UnaryOp() as unary:
                unary.operand = cast(unary.operand)
            case ast.Call() as call if getattr(call.func, "id", None) not in ("C", "I"):
                call.args = list(map(cast, call.args))
        return node


def _cast_operand(values: Array, is_logical: bool) -> Array:
    if is_logical and not np.isin(values, (0, 1)).all():
        raise ValueError(LOGIC_ADVICE)
    is_boolean = isinstance(values, np.ndarray | pd.Series) and values.dtype.kind == "b"
    return np.asarray(values, bool) if is_logical else values.astype(float) if is_boolean else values


class FactorEncoder:
    """A factor fitted to the training data. It keeps the `levels`, and the state of center, scale, poly and bs."""

    def __init__(self, factor: Factor, columns: Columns, index: pd.Index) -> None:
        self.factor, self._state = factor, dict[str, object]()
        self._columns = {name: columns[name] for name in factor.columns}
        self.label_columns = [name for name in factor.columns if isinstance(get_values(columns[name]), pd.Series)]
        self.values, self.levels = self.evaluate(self._columns, index), list[object]()
        if isinstance(self.values, pd.Series) and self.values.dtype.kind not in "fb":
            validate_text_column(self.values, factor.name)
            self.values = make_categorical(self.values)
            self.levels = self.values.cat.categories.tolist()

    @property
    def width(self) -> int:
        """The number of columns beside an intercept."""
        return self.values.shape[1] if self.values.ndim == 2 else max(len(self.levels) - 1, 1)

    def evaluate(self, columns: Columns, index: pd.Index) -> FactorValues:
        name, code, variables = self.factor
        if code is None:
            return values if isinstance(values := get_values(columns[name]), pd.Series) else pd.Series(values, index)
        inputs = {placeholder: get_values(columns[key].reset_index(drop=True)) for placeholder, key in variables}
        functions = {function: TRANSFORMS.get(function) or getattr(np, function) for function in FUNCTIONS}
        context = functions | inputs | {"np": np, "C": make_categorical, "_cast": _cast_operand}
        try:
            code = ast.unparse(_OperandCaster().visit(ast.parse(code)))
            with np.errstate(all="ignore"):  # the caller reports the rows that are not finite
                values = stateful_eval(code, context, None, self._state, None)
            values = getattr(values, "__wrapped__", values)
            result = pd.DataFrame(values) if isinstance(values, dict) or np.ndim(values) == 2 else pd.Series(values)
            result = result.T.rename(lambda j: j + 1).T if np.ndim(values) == 2 else result
            is_numeric = result.ndim == 2 or result.dtype.kind in "fiu"
            return (result.astype(float) if is_numeric else result).set_axis(index)
        except (TypeError, ValueError, AttributeError, LookupError, NameError, SyntaxError, MemoryError) as error:
            for column in self.label_columns if isinstance(error, TypeError) else ():
                validate_text_column(columns[column], column)  # a more precise message, if it is mostly numbers
                raise FormulaError(f"Cannot compute {name}: {column!r} holds text.") from None
            raise FormulaError(f"Cannot compute {name}: {str(error).rstrip('.')}.") from None

    def transform(self, columns: Columns, index: pd.Index) -> FactorValues:
        """Return the values on new rows. They are computed beside the training rows, which must keep theirs."""
        if self.factor.code is None:
            values = self.evaluate(columns, index)
        else:
            stacked, count = {}, len(self.values)
            for name, column in self._columns.items():
                training, new = column.infer_objects(), columns[name]
                is_flag = training.dtype.kind in "fiub" and new.isin([0, 1]).all()  # True and 1 are interchangeable
                stacked[name] = pd.concat([training, new.astype(training.dtype) if is_flag else new])
            values = self.evaluate(stacked, pd.RangeIndex(count + len(index)))
            if not _are_equal(values.to_numpy()[:count], self.values) or self.depends_on_row_order(stacked, values):
                advice = "Compute it as a column before the fit or, to standardise, use center(x) or scale(x)."
                raise FormulaError(f"{self.factor.name} depends on other rows, so new rows lack it. {advice}")
            values = values.iloc[count:]
        return make_categorical(values, self.levels, self.factor.name) if self.levels else values  # type: ignore[arg-type]

    def depends_on_row_order(self, columns: Columns, values: FactorValues) -> bool:
        """Return whether reordering the rows changes the value in some row, as for np.cumsum or np.roll."""
        order = np.roll(np.arange(len(values))[::-1], 1)  # it commutes with neither a shift nor a reversal
        reordered = {name: columns[name].take(order) for name in self._columns}
        return not _are_equal(values.to_numpy()[order], self.evaluate(reordered, values.index))


def _are_equal(a: Array, values: FactorValues) -> bool:
    if (b := values.to_numpy()).dtype.kind != "f" or a.dtype.kind != "f":
        return a.tolist() == b.tolist()
    return a.shape == b.shape and np.allclose(a, b, 0, 1e-12 * np.abs(a[np.isfinite(a)]).max(initial=0), equal_nan=True)

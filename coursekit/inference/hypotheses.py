"""Linear hypotheses Gθ = b, from matrices or from text such as "group, Radio - Newspaper = 0.2"."""

import ast
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

from coursekit._formatting import format_count, format_list, suggest_name
from coursekit._validation import convert_numbers
from coursekit.arrays import Array

type Constraints = str | Sequence[str] | pd.DataFrame | ArrayLike

NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


class Hypothesis(NamedTuple):
    G: Array
    b: Array
    text: str

    def compute_wald_statistic(self, theta: Array, covariance_root: Array) -> float:
        """Return (Gθ − b)ᵀ(GLLᵀGᵀ)⁻¹(Gθ − b). Forming LLᵀ would square the condition number of the root L."""
        whitened = np.linalg.solve(np.linalg.qr((self.G @ covariance_root).T, mode="r").T, self.G @ theta - self.b)
        return float(whitened @ whitened)


def read_hypothesis(
    G: Constraints, b: ArrayLike | None, names: Sequence[str], terms: Mapping[str, Sequence[int]]
) -> Hypothesis:
    """Validate a hypothesis on the coefficients `names`. `terms` maps a term's name to its coefficients."""
    if isinstance(G, list | tuple) and G and all(isinstance(line, str) for line in G):
        G = ", ".join(G)
    if isinstance(G, str) and b is not None:
        raise ValueError('A hypothesis in words holds its own values, as in "TV = 0.05": leave b out.')
    G, b = _parse_text(G, names, terms) if isinstance(G, str) else _read_matrices(G, b, names)
    # Scaling the columns, then the rows, makes the rank independent of the coefficients' units.
    scaled = G / np.maximum(np.abs(G).max(axis=0), 1e-300)
    scaled /= np.maximum(np.abs(scaled).max(axis=1, keepdims=True), 1e-300)
    if (rank := np.linalg.matrix_rank(scaled, tol=1e-10)) < len(G):
        raise ValueError(f"The {len(G)} constraints are linearly dependent, of rank {rank}. Leave out a redundant one.")
    return Hypothesis(G, b, format_list(_format_equation(row, value, names) for row, value in zip(G, b, strict=True)))


def _read_matrices(G: Constraints, b: ArrayLike | None, names: Sequence[str]) -> tuple[Array, Array]:
    if isinstance(G, pd.Series):
        G = G.to_frame().T
    if isinstance(G, pd.DataFrame) and set(G.columns) == set(names):
        G = G[list(names)]
    G = np.atleast_2d(convert_numbers("G", np.asarray(G) * 1))
    if G.ndim != 2 or G.shape[1] != len(names) or not len(G):
        raise ValueError(f"G must have {len(names)} columns ({format_list(names)}); its shape is {G.shape}.")
    b = convert_numbers("b", 0 if b is None else b)
    if b.ndim and b.size != len(G):
        raise ValueError(f"b must have one value for each of the {format_count(len(G), 'row')} of G; it has {b.size}.")
    return G, b.ravel() + np.zeros(len(G))


def _parse_text(text: str, names: Sequence[str], terms: Mapping[str, Sequence[int]]) -> tuple[Array, Array]:
    # Names are matched whole, longest first, and replaced, so they may hold any character and are never evaluated.
    # Spaces inside a name are optional, so that I(TV**2) matches I(TV ** 2).
    columns = dict(terms) | {name: [j] for j, name in enumerate(names)}
    compact = {re.sub(r"[\s`]", "", name): name for name in columns}
    patterns = {key: r"[\s`]*".join(map(re.escape, key)) for key in sorted(compact, key=len, reverse=True)}
    unquoted = "|".join(pattern for key, pattern in patterns.items() if not re.fullmatch(NUMBER, key)) or "(?!)"
    token = re.compile(
        rf"`(?P<quoted>{'|'.join(patterns.values())})`(?![:\[])|`?(?P<name>{unquoted})`?(?![\w.:\[])"
        rf"|{NUMBER}|[-+*/(),\s]|(?P<equals>==?)|(?P<word>`[^`]*`|[^-+*/,=\s]+)"
    )
    variables: dict[str, Array] = {}  # a row of k weights and a constant, for each coefficient of the name

    def replace_token(match: re.Match[str]) -> str:
        if word := match["word"]:
            raise ValueError(f"The fit has no term {word.strip('`')!r}. {suggest_name(word.strip('`'), columns)}")
        if name := match["quoted"] or match["name"]:
            indexes = columns.get(name) or columns[compact[re.sub(r"[\s`]", "", name)]]
            variables[variable := f"v{len(variables)}"] = np.equal.outer(indexes, np.arange(len(names) + 1)) * 1.0
            return f" {variable} "
        return "==" if match["equals"] else match[0]

    source = token.sub(replace_token, text if "−" in "".join(names) else text.replace("−", "-"))
    try:
        equations = getattr(ast.parse(f"[{source}]", mode="eval").body, "elts", [])
        with np.errstate(all="raise"):
            rows = np.vstack([_evaluate_equation(equation, variables, len(names)) for equation in equations])
        convert_numbers("G", rows)
    except SyntaxError, ValueError, ArithmeticError:
        advice = 'Write linear equations in single coefficients, as in "a = 0.5, b - 2 * c = 0", or the name of a term.'
        raise ValueError(f"Cannot read the hypothesis {text!r}. {advice}") from None
    return rows[:, :-1], 0.0 - rows[:, -1]


def _evaluate_equation(node: ast.expr, variables: Mapping[str, Array], k: int) -> Array:
    match node:
        case ast.Name(id=name) | ast.Compare(left=ast.Name(id=name), comparators=[ast.Constant(value=0)]):
            return variables[name]
        case ast.Compare():
            *sides, last = (_evaluate_linear_form(side, variables, k) for side in (node.left, *node.comparators))
            return np.array(sides) - last
    raise ValueError("not an equation")


def _evaluate_linear_form(node: ast.expr, variables: Mapping[str, Array], k: int) -> Array:
    """Return the k weights of an expression, followed by its constant."""
    match node:
        case ast.Name(id=name) if len(variables[name]) == 1:
            return variables[name][0]
        case ast.Constant(value=int() | float() as value):
            return np.append(np.zeros(k), float(value))
        case ast.UnaryOp(op=sign, operand=operand):
            return _evaluate_linear_form(operand, variables, k) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(op=operator):
            left, right = (_evaluate_linear_form(side, variables, k) for side in (node.left, node.right))
            match operator:
                case ast.Add() | ast.Sub():
                    return left + right if isinstance(operator, ast.Add) else left - right
                case ast.Mult() if not (left[:k].any() and right[:k].any()):
                    return left * right[k] if left[:k].any() else left[k] * right
                case ast.Div() if not right[:k].any():
                    return left / right[k]
    raise ValueError("not linear")


def _format_equation(row: Array, value: float, names: Sequence[str]) -> str:
    weights = [f"{'−' if weight < 0 else '+'} {abs(weight):g} ".replace(" 1 ", " ") for weight in row]
    parts = [weights[j] + names[j] for j in (*np.flatnonzero(row > 0), *np.flatnonzero(row < 0))]
    return f"{' '.join(parts).removeprefix('+ ')} = {value:g}"

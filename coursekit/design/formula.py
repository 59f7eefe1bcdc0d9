"""Parsing of formulas such as "Sales ~ TV * Radio" into terms.

Each column name is replaced by a placeholder before formulaic sees the text, so a name is never evaluated.
"""

import keyword
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

lazy import pandas as pd
lazy from formulaic.errors import FormulaicError
lazy from formulaic.parser import DefaultFormulaParser

from coursekit._formatting import find_closest_name, format_list, format_names, suggest_name
from coursekit.errors import FormulaError
lazy from coursekit.design.operators import GuardedOperatorResolver

FUNCTIONS = ("I", "C", "log", "log10", "log2", "exp", "sqrt", "abs", "center", "scale", "poly", "bs")
PLACEHOLDER = re.compile(r"_column(\d+)_")
LITERAL = r"""'[^']*'|"[^"]*"|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.])"""
WORD = r"(?P<word>[\w.\u0300-\u036f]+)(?=\s*(?P<suffix>\(|=(?!=))?)"


class Factor(NamedTuple):
    """A column of the table or, if `code` is set, a function of columns.

    `variables` pairs each placeholder in `code` with its column.
    """

    name: str
    code: str | None = None
    variables: tuple[tuple[str, str], ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.name,) if self.code is None else tuple(column for _, column in self.variables)


type Term = tuple[Factor, ...]


class Formula(NamedTuple):
    response: Factor
    terms: tuple[Term, ...]
    intercept: bool

    @classmethod
    def from_columns(cls, response: str, columns: Sequence[str], intercept: bool) -> Formula:
        return cls(Factor(response), tuple((Factor(name),) for name in columns), bool(intercept))

    @property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    @property
    def predictors(self) -> list[str]:
        """The columns that the right-hand side reads."""
        return list(dict.fromkeys(name for factor in self.factors for name in factor.columns))

    def __str__(self) -> str:
        names = [format_term(term) for term in self.terms]
        right = ["0"] * (not self.intercept) + (names if len(names) <= 12 else [*names[:3], "…", names[-1]])
        return f"{self.response.name} ~ {' + '.join(right) or '1'}"


def format_term(term: Term) -> str:
    return ":".join(factor.name for factor in term)


def parse_formula(text: str, columns: Sequence[str], is_numeric: Callable[[int], bool]) -> Formula:
    """Parse a formula on a table with these columns. `is_numeric(j)` describes column j."""

    def restore_names(source: str, format_name: Callable[[str], str] = str) -> str:
        return PLACEHOLDER.sub(lambda match: format_name(columns[int(match[1])]), source)

    def is_categorical(code: str) -> bool:
        return not is_numeric(int(match[1])) if (match := PLACEHOLDER.fullmatch(code)) else code.startswith("C(")

    def make_factor(code: str) -> Factor:
        variables = {match[0]: columns[int(match[1])] for match in PLACEHOLDER.finditer(code)}
        is_column = code in variables
        return Factor(variables[code]) if is_column else Factor(restore_names(code), code, tuple(variables.items()))

    usage = FormulaError(f'A formula reads "response ~ predictors", with one response; got {text!r}.')
    source = _insert_placeholders(text, columns) if "~" in text else ""
    left, _, right = source.partition("~")
    if not (left.strip() and right.strip()):
        raise usage
    parser = DefaultFormulaParser(GuardedOperatorResolver(left.strip(), is_categorical), feature_flags={"twosided"})
    available = [name for j in range(len(columns)) if (name := f"_column{j}_") not in left]
    try:
        parsed = parser.get_terms(source, context={"__formulaic_variables_available__": available})
    except FormulaError as error:
        raise FormulaError(f"In a formula, {restore_names(str(error), _quote_column_name)}.") from None
    except (FormulaicError, SyntaxError) as error:
        reason = restore_names(str(error).splitlines()[0]).rstrip(".")
        advice = _advise_backticks(text, columns) or " Join the predictors with +, and put no quotes around a name."
        raise FormulaError(f"Cannot read the formula {text!r}: {reason}.{advice}") from None
    responses = [make_factor(factor.expr) for term in getattr(parsed, "lhs", ()) for factor in term.factors]
    if len(responses) != 1:
        raise usage
    by_degree = sorted((term for term in parsed.rhs if term.degree), key=lambda term: term.degree)
    terms = tuple(tuple(make_factor(factor.expr) for factor in term.factors) for term in by_degree)
    if any(responses[0] in term for term in terms):
        raise FormulaError(f"{responses[0].name!r} is the response, so it cannot also be a predictor. Remove it.")
    return Formula(responses[0], terms, intercept=len(terms) < len(parsed.rhs))


def _insert_placeholders(text: str, columns: Sequence[str]) -> str:
    """Replace each column name by its placeholder, and reject every other name that is not a function."""
    # An exact name comes first. Otherwise, names that look the same, such as µ and μ, are the same.
    indexes = {unicodedata.normalize("NFKC", name): j for j, name in enumerate(columns)}
    indexes |= {name: j for j, name in enumerate(columns)}

    def find_placeholder(name: str) -> str:
        index = indexes.get(name, indexes.get(unicodedata.normalize("NFKC", name)))
        return "" if index is None else f" _column{index}_ "

    def replace_name(match: re.Match[str]) -> str:
        word, suffix = match["word"], match["suffix"]
        if match["quoted"] is not None:
            return find_placeholder(match["quoted"]) or reject_name(match["quoted"])
        if word in (None, ".") or suffix == "=" or (suffix and word in FUNCTIONS):
            return match[0]
        if not suffix and (placeholder := find_placeholder(word)):
            return placeholder
        head, dot, attributes = word.partition(".")
        if "._" in word:
            raise FormulaError(f"A formula cannot use attributes that start with an underscore; got {word!r}.")
        if head in ("", "np") or keyword.iskeyword(word):
            return word
        if dot and hasattr(pd.Series, attributes.partition(".")[0]) and (placeholder := find_placeholder(head)):
            return f"{placeholder.rstrip()}.{attributes}"
        if suffix and not _advise_backticks(text, columns):
            functions = f"NumPy's functions, such as np.log, and {format_names(FUNCTIONS, 20)}"
            raise FormulaError(f"The function {word!r} is unknown. A formula sees only its table, {functions}.")
        return reject_name(word)

    def reject_name(name: str) -> str:
        advice = _advise_backticks(f"{text} {find_closest_name(name, columns) or ''}", columns)
        advice = advice or " A formula sees only its table, and none of your variables."
        raise FormulaError(f"The table has no column {name!r}. {suggest_name(name, columns)}{advice}")

    # A name that contains a backtick is matched whole, so the rest of it cannot become code.
    with_backtick = map(re.escape, sorted((name for name in columns if "`" in name), key=len, reverse=True))
    return re.sub(f"`(?P<quoted>{'|'.join([*with_backtick, '[^`]*'])})`|{LITERAL}|{WORD}", replace_name, text)


def _quote_column_name(name: str) -> str:
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"`{name}`"


def _advise_backticks(text: str, columns: Sequence[str]) -> str:
    """Return advice if `text` has, outside backticks, a column name that needs them."""
    unquoted = re.sub("`[^`]*`", "", text).casefold()
    names = [name for name in columns if name and _quote_column_name(name) != name and name.casefold() in unquoted]
    names = [name for name in names if re.search(rf"(?<!\w){re.escape(name.casefold())}(?!\w)", unquoted)]
    names = [name for name in names if not any(name != longer and name in longer for longer in names)]
    return f" Such a name needs backticks: {format_list(map(_quote_column_name, names))}." if names else ""

"""formulaic's operators, with a limit on the number of terms and errors where they are mistaken for arithmetic."""

from collections.abc import Callable, Collection
from functools import partial

from formulaic.parser import DefaultFormulaParser, DefaultOperatorResolver
from formulaic.parser.types import Operator, OrderedSet, Term

from coursekit.errors import FormulaError, SizeLimitError

MAX_INTERACTION_COUNT = 20_000

type Terms = Collection[Term]


class GuardedOperatorResolver(DefaultOperatorResolver):
    """`response` is the left-hand side, and `is_categorical(expression)` says whether a factor has levels."""

    def __init__(self, response: str, is_categorical: Callable[[str], bool]) -> None:
        super().__init__(DefaultFormulaParser.FeatureFlags.TWOSIDED)
        self.response, self.is_categorical = response, is_categorical

    @property
    def operators(self) -> list[Operator]:
        return [self._guard(operator) for operator in super().operators]

    def _guard(self, operator: Operator) -> Operator:
        if (symbol := operator.symbol) not in ("**", "^", "*", ":", "/", "in", "-"):
            return operator
        to_terms = partial(_expand_power, symbol) if symbol in ("**", "^") else partial(self._apply, operator)
        options = {name: getattr(operator, name) for name in ("arity", "precedence", "associativity", "fixity")}
        return Operator(symbol, to_terms=to_terms, **options)

    def _apply(self, operator: Operator, *operands: Terms) -> Terms:
        symbol = operator.symbol
        left, right = operands if len(operands) == 2 else ((), *operands)
        arithmetic = f"I({_format_terms(left)} {symbol.replace(':', '*')} {_format_terms(right)})"
        if symbol == "-":
            for term in right:
                if term.degree == 1 and term not in left and str(term) != self.response:
                    raise FormulaError(f"- removes a term, and {term} is absent. For a difference, write {arithmetic}")
            return operator.to_terms(*operands)
        if not all(any(term.degree for term in operand) for operand in operands):
            raise FormulaError(f"{symbol} does not multiply or divide by a number. Write {arithmetic}")
        if symbol == "/" and not all(self.is_categorical(factor.expr) for term in left for factor in term.factors):
            nesting = f"C({next(iter(left))}) / {_format_terms(right)}"
            raise FormulaError(f"/ does not divide. For a ratio, write {arithmetic}; for nesting, {nesting}")
        if len(left) == 1 and set(left) == set(right):
            raise FormulaError(f"{symbol} of a term by itself is not a square. Write I({_format_terms(left)} ** 2)")
        _validate_interaction_count(len(left) * len(right))
        return operator.to_terms(*operands)


def _format_terms(terms: Terms) -> str:
    """Format terms as an operand of an arithmetic expression."""
    texts = [str(term).replace(":", " * ") for term in terms if term.degree or len(terms) == 1]
    return texts[0] if len(texts) == 1 else f"({' + '.join(texts[:8] or ['0'])})"


def _validate_interaction_count(count: int) -> None:
    if count > MAX_INTERACTION_COUNT:
        raise SizeLimitError(f"The formula has more than {MAX_INTERACTION_COUNT:,} interactions, which is the limit.")


def _expand_power(symbol: str, base: Terms, exponent: Terms) -> Terms:
    """Expand (a + b + …) ** d one degree at a time. formulaic enumerates all len(base)ᵈ products."""
    degree = _format_terms(exponent)
    if len(base) == 1 or not degree.isdecimal():
        raise FormulaError(f"{symbol} is not a power. Write I({_format_terms(base)} ** {degree})")
    terms, new_terms = dict.fromkeys(base), list(base)
    for _ in range(min(int(degree), len(base)) - 1):
        previous_count = len(terms)
        for term in new_terms:
            terms.update(dict.fromkeys(term * other for other in base))
            _validate_interaction_count(len(terms))
        new_terms = list(terms)[previous_count:]
    return OrderedSet(terms)

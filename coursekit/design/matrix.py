"""The design matrix of a formula: dummy coding of categories, and products for interactions."""

import itertools
import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from coursekit.arrays import Array
from coursekit.design.categories import format_level
from coursekit.design.factors import FactorEncoder, FactorValues
from coursekit.design.formula import Factor, Formula
from coursekit.design.frames import validate_finite
from coursekit.errors import SizeLimitError

MAX_CATEGORICAL_COUNT = 8  # in one term, which has 2 ** count sub-terms

type Block = dict[Factor, bool]  # a product of factors; True if the factor's baseline level also has a column


def code_terms(formula: Formula, encoders: Mapping[Factor, FactorEncoder]) -> list[list[Block]]:
    """Return the blocks of columns of each term, so that X has full rank.

    A term spans each of its sub-terms that omit categorical factors, unless an earlier term spans it.
    """
    categorical = {factor for factor, encoder in encoders.items() if encoder.levels}
    if any(len(categorical.intersection(term)) > MAX_CATEGORICAL_COUNT for term in formula.terms):
        raise SizeLimitError(f"An interaction may have at most {MAX_CATEGORICAL_COUNT} categorical factors.")
    codings, spanned = [], {frozenset[Factor]()} if formula.intercept else set()
    for term in formula.terms:
        parts = itertools.product(*[(None, factor) if factor in categorical else (factor,) for factor in term])
        new_parts = [part for part in parts if frozenset(filter(None, part)) not in spanned]
        blocks = [dict.fromkeys(filter(None, part), False) for part in new_parts]
        spanned.update(map(frozenset, blocks))
        for factor in filter(categorical.__contains__, reversed(term)):
            for block in [block for block in blocks if factor in block]:
                if (rest := {key: block[key] for key in block if key != factor}) in blocks:
                    blocks.remove(rest)  # u and u:g together span the same space as u:g with every level of g
                    block[factor] = True
        codings.append(sorted(blocks, key=len))
    return codings


def count_term_columns(formula: Formula, encoders: Mapping[Factor, FactorEncoder]) -> list[int]:
    """Return the number of columns of each term, without building them."""
    widths = {(factor, full): encoder.width + full for factor, encoder in encoders.items() for full in (False, True)}
    codings = code_terms(formula, encoders)
    return [sum(math.prod(widths.get(item, 1) for item in block.items()) for block in blocks) for blocks in codings]


def build_matrix(
    formula: Formula, encoders: Mapping[Factor, FactorEncoder], values: Mapping[Factor, FactorValues], index: pd.Index
) -> tuple[Array, list[str]]:
    """Return X and its column names. In an interaction, the first factor varies fastest, as in R."""
    products: list[tuple[tuple[str, Array], ...]] = [()] * formula.intercept
    for block in itertools.chain(*code_terms(formula, encoders)):
        products += itertools.product(*[_list_columns(key.name, values[key], block[key]) for key in reversed(block)])
    X = np.empty((len(index), len(products)), order="F")
    with np.errstate(all="ignore"):
        for j, product in enumerate(products):
            X[:, j] = math.prod(column for _, column in product)
    names = [":".join(name for name, _ in reversed(product)) if product else "Intercept" for product in products]
    validate_finite(X, names, index)
    return X, names


def _list_columns(name: str, values: FactorValues, with_baseline: bool) -> list[tuple[str, Array]]:
    if isinstance(values, pd.DataFrame):
        return [(f"{name}[{key}]", column.to_numpy()) for key, column in values.items()]
    if not isinstance(labels := values.array, pd.Categorical):
        return [(name, values.to_numpy(float))]
    names = [f"{name}[{'' if with_baseline else 'T.'}{format_level(level)}]" for level in labels.categories]
    return [(names[code], labels.codes == code) for code in range(not with_baseline, len(names))]

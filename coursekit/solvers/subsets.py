"""Searches over the terms of a linear model, from the factor R of [X Y] = QR, at a cost independent of n."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
lazy from scipy.linalg import lapack

from coursekit._progress import progress_bar
from coursekit.arrays import Array
from coursekit.solvers.qr import compute_r_factor


class Candidate(NamedTuple):
    """A sub-model: the indexes of its terms, its number of columns and its RSS."""

    terms: tuple[int, ...]
    k: int
    rss: float


@dataclass(frozen=True, eq=False)
class TermSearch:
    """R is the triangular factor of [X Y], whose columns are the `fixed` ones and then each term's block.

    `prerequisites[i]` holds the terms that must accompany term i, and `score(k, rss)` is minimised.
    """

    R: Array
    fixed: list[int]
    blocks: list[range]
    prerequisites: list[set[int]]
    score: Callable[[Array | int, Array | float], Array]

    def search_backward(self) -> Iterator[Candidate]:
        terms = list(range(len(self.blocks)))
        yield (current := self._make_candidate(terms, self.R[-1, -1] ** 2))
        while len(terms) > (not self.fixed):
            rss = compute_rss_after_drop(self.R, self.fixed, [self.blocks[i] for i in terms])
            scores = self.score(current.k - np.array([len(self.blocks[i]) for i in terms]), rss)
            required = set().union(*(self.prerequisites[i] for i in terms))
            best = min((index for index, i in enumerate(terms) if i not in required), key=scores.__getitem__)
            del terms[best]
            yield (current := self._make_candidate(terms, rss[best]))

    def search_forward(self) -> Iterator[Candidate]:
        terms: list[int] = []
        if self.fixed:
            yield self._make_candidate(terms, self.R[1:, -1] @ self.R[1:, -1])
        while len(terms) < len(self.blocks):
            included, columns = set(terms), self._list_columns(terms)
            allowed = [i for i, required in enumerate(self.prerequisites) if i not in included and required <= included]
            rss = compute_rss_after_add(self.R, columns, [self.blocks[i] for i in allowed])
            best = int(np.argmin(self.score(len(columns) + np.array([len(self.blocks[i]) for i in allowed]), rss)))
            terms.append(allowed[best])
            yield self._make_candidate(terms, rss[best])

    def search_subsets(self) -> Iterator[Candidate]:
        """Yield the best model of each size."""
        start, masks = len(self.fixed), [sum(1 << i for i in required) for required in self.prerequisites]
        for rss, mask in find_best_subsets(self.R[start:, start:], list(map(len, self.blocks)), masks).values():
            if mask or self.fixed:
                yield self._make_candidate([i for i in range(len(self.blocks)) if mask >> i & 1], rss)

    def _list_columns(self, terms: Iterable[int]) -> list[int]:
        return [*self.fixed, *(j for i in terms for j in self.blocks[i])]

    def _make_candidate(self, terms: list[int], rss: float) -> Candidate:
        return Candidate(tuple(terms), len(self._list_columns(terms)), float(rss))


type Blocks = Sequence[Sequence[int]]  # for each term, its columns

BATCH_TERM_COUNT = 17  # the last terms are searched together, 2¹⁷ subsets at a time


def compute_rss_after_drop(R: Array, fixed: list[int], blocks: Blocks) -> Array:
    """Return the RSS after each block is dropped from the model with all these columns: RSS + θ̂ⱼᵀ(Vⱼⱼ)⁻¹θ̂ⱼ."""
    columns = [*fixed, *(j for block in blocks for j in block)]
    factor = compute_r_factor(R[:, columns], R[:, -1])
    inverse = lapack.dtrtri(factor[:-1, :-1])[0]
    rows = dict(zip(columns, range(len(columns)), strict=True))
    indexes = [[rows[j] for j in block] for block in blocks]
    return factor[-1, -1] ** 2 + _compute_explained_squares(inverse.T, indexes, factor[:-1, -1])


def compute_rss_after_add(R: Array, fixed: list[int], blocks: Blocks) -> Array:
    """Return the RSS after each block is added to the model with the `fixed` columns."""
    residualized = np.linalg.qr(R[:, fixed], mode="complete")[0][:, len(fixed) :].T @ R
    residual = residualized[:, -1]
    return np.maximum(residual @ residual - _compute_explained_squares(residualized, blocks, residual), R[-1, -1] ** 2)


def _compute_explained_squares(vectors: Array, blocks: Blocks, target: Array) -> Array:
    """Return the squared norm of the projection of `target` on each block of columns."""
    first_columns = vectors[:, [block[0] for block in blocks]]
    squares = (target @ first_columns) ** 2 / np.einsum("ij,ij->j", first_columns, first_columns)
    for i, block in enumerate(blocks):
        if len(block) > 1:
            squares[i] = np.sum((target @ np.linalg.qr(vectors[:, block])[0]) ** 2)
    return squares


def find_best_subsets(R: Array, widths: Sequence[int], prerequisites: Sequence[int]) -> dict[int, tuple[float, int]]:
    """Return, for each number of columns, the minimum RSS over all subsets and the bit mask of its terms.

    R has the terms' columns in order, then Y. prerequisites[i] has a bit for each earlier term that term i requires.
    """
    terms = list(zip(range(len(widths)), widths, prerequisites, strict=True))
    empty = np.zeros(1, dtype=np.int64)
    stack, masks, sizes = _expand_subsets(R[:, :, None], empty, empty, terms[:-BATCH_TERM_COUNT])
    best: dict[int, tuple[float, int]] = {}
    for i in progress_bar(range(len(masks)), "Subsets"):
        leaves, bits, size = _expand_subsets(stack[:, :, [i]], masks[[i]], sizes[[i]], terms[-BATCH_TERM_COUNT:])
        rss, minima = leaves[0, 0] ** 2, np.full(size.max() + 1, np.inf)
        np.minimum.at(minima, size, rss)
        for j in np.flatnonzero(rss == minima[size]):
            best[size[j]] = min(best.get(size[j], (np.inf, 0)), (float(rss[j]), int(bits[j])))
    return dict(sorted(best.items()))


def _expand_subsets(
    stack: Array, masks: Array, sizes: Array, terms: list[tuple[int, int, int]]
) -> tuple[Array, Array, Array]:
    """For each term, replace each triangular factor in `stack` by two: with the term excluded, and included.

    Including a term projects it out, which deletes its rows and columns.
    """
    for position, width, prerequisites in terms:
        allowed = (masks & prerequisites) == prerequisites if prerequisites else slice(None)
        included, excluded = stack[width:, width:, allowed], stack
        for _ in range(width):
            excluded = _drop_first_column(excluded)
        stack = np.concatenate([excluded, included], axis=2)
        masks = np.concatenate([masks, masks[allowed] | 1 << position])
        sizes = np.concatenate([sizes, sizes[allowed] + width])
    return stack, masks, sizes


def _drop_first_column(stack: Array) -> Array:
    """Drop the first column of each factor, and restore the triangular form by Givens rotations."""
    result, remainder = stack[1:, 1:].copy(), stack[0, 1:]
    for i in range(len(result)):
        row = result[i, i:]
        length = np.sqrt(row[0] ** 2 + remainder[0] ** 2)
        if i < len(result) - 1:
            cosine, sine = row[0] / length, remainder[0] / length
            row[1:], remainder = cosine * row[1:] + sine * remainder[1:], cosine * remainder[1:] - sine * row[1:]
        row[0] = length
    return result

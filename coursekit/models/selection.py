"""Selection of the terms of a linear model by AIC or BIC: backward, forward, or among all subsets."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np
lazy import pandas as pd

from coursekit._formatting import format_list
from coursekit._report import Report, ReportMixin
from coursekit._validation import validate_choice
from coursekit.arrays import Array, Data
from coursekit.design.builder import DataOptions, build_design
from coursekit.design.design import Design
from coursekit.design.formula import format_term
from coursekit.errors import SizeLimitError, UnavailableInferenceError
from coursekit.models.least_squares import Criterion, compute_criterion
from coursekit.models.linear import LinearFit
from coursekit.models.results import Fit
from coursekit.solvers.qr import compute_r_factor, invert_r_factor, solve_least_squares
from coursekit.solvers.subsets import Candidate, TermSearch

MAX_SUBSET_TERM_COUNT = 25
DESCRIPTIVE_NAMES = "rss sigma r2 adjusted_r2 df_resid loglik aic bic leverage standardized_residuals cooks_distance"
SELECTION_WARNING = (
    "These terms were selected with the same data, so standard errors, tests and intervals would be too optimistic. "
    "Use sample splitting: select on one half of the rows, then fit the chosen terms to the other half with ck.ols."
)


def backward(X: Data, y: Data | None = None, criterion: Criterion = "aic", **options: Unpack[DataOptions]) -> Selection:
    """From the full model, drop the term that most lowers n log(RSS/n) + ck, until none does.

    A categorical predictor is one term, and a main effect stays while an interaction needs it, as in R's `step`.

    Parameters
    ----------
    X, y, **options
        The model with all the candidate terms, as in `ols`.
    criterion : {"aic", "bic"}
        The cost c of each coefficient is 2, or log n.

    Returns
    -------
    Selection

    Examples
    --------
    >>> ck.backward("Sales ~ TV + Radio + Newspaper", ck.load("advertising")).selected
    ['TV', 'Radio']
    """
    return Selection("Backward elimination", build_design("linear", X, y, **options), criterion)


def forward(X: Data, y: Data | None = None, criterion: Criterion = "aic", **options: Unpack[DataOptions]) -> Selection:
    """From the intercept alone, add the term that most lowers n log(RSS/n) + ck, until none does.

    Parameters
    ----------
    X, y, **options
        The model with all the candidate terms, as in `ols`.
    criterion : {"aic", "bic"}
        The cost c of each coefficient is 2, or log n.

    Returns
    -------
    Selection

    Examples
    --------
    >>> ck.forward("progression ~ .", ck.load("diabetes"), criterion="bic").selected
    ['bmi', 'ltg', 'bp', 'tc', 'sex', 'ldl']
    """
    return Selection("Forward selection", build_design("linear", X, y, **options), criterion)


def best_subset(
    X: Data, y: Data | None = None, criterion: Criterion = "aic", **options: Unpack[DataOptions]
) -> Selection:
    """Minimise n log(RSS/n) + ck over all subsets of the terms that keep the main effects of their interactions.

    Parameters
    ----------
    X, y, **options
        The model with all the candidate terms, at most 25, as in `ols`.
    criterion : {"aic", "bic"}
        The cost c of each coefficient is 2, or log n.

    Returns
    -------
    Selection

    Examples
    --------
    >>> ck.best_subset("progression ~ .", ck.load("diabetes"), criterion="bic").selected
    ['sex', 'bmi', 'bp', 'hdl', 'ltg']
    """
    return Selection("Best subset", build_design("linear", X, y, **options), criterion)


class Selection(ReportMixin):
    """The result of `backward`, `forward` or `best_subset`.

    Attributes
    ----------
    selected : list of str
        The chosen terms.
    fit : SelectedFit
        Their least-squares fit, which predicts but does not test.
    path : DataFrame
        A row for each step or, for best subset, for the best model of each size: change, k, rss, aic, bic, terms.
    full_path : DataFrame
        The path, continued past the step at which the criterion stopped it.

    Examples
    --------
    >>> ck.backward("Sales ~ TV + Radio + Newspaper", ck.load("advertising")).path["change"].tolist()
    ['start', '− Newspaper']
    """

    def __init__(self, method: str, design: Design, criterion: Criterion) -> None:
        validate_choice("criterion", criterion, ("aic", "bic"))
        self.method, self.criterion, self._design = method, criterion, design
        self._terms = [term for term, columns in design.term_columns.items() if design.constant_index not in columns]
        if method == "Best subset" and len(self._terms) > MAX_SUBSET_TERM_COUNT:
            raise SizeLimitError(f"Best subset takes at most {MAX_SUBSET_TERM_COUNT} terms. Use ck.forward.")
        if not self._terms:
            raise ValueError("There is nothing to select from: give the formula all the candidate predictors.")
        if not design.has_separable_terms():
            raise ValueError("To select among categories, keep the intercept and the main effects in the formula.")
        search = self._make_search()
        searches = {"Backward elimination": search.search_backward, "Forward selection": search.search_forward}
        self._list_candidates = searches.get(method) or list(search.search_subsets()).copy
        self._steps: list[Candidate] = []
        for candidate in self._list_candidates():
            if method in searches and self._steps and self._rank(candidate) > self._rank(self._steps[-1]):
                break
            self._steps.append(candidate)
        self._selected = sorted((self._terms[i] for i in min(self._steps, key=self._rank).terms), key=len)

    @property
    def selected(self) -> list[str]:
        return [format_term(term) for term in self._selected]

    @cached_property
    def fit(self) -> SelectedFit:
        constant = [term for term in self._design.formula.terms if term not in self._terms]
        design = self._design.select_terms([*constant, *self._selected])
        solution = solve_least_squares(design.X, design.y, design.names)
        return SelectedFit(design, solution.theta, LinearFit(design, *solution))

    @property
    def path(self) -> pd.DataFrame:
        return self._tabulate(self._steps)

    @property
    def full_path(self) -> pd.DataFrame:
        return self._tabulate(self._list_candidates())

    def _make_search(self) -> TermSearch:
        design, start = self._design, int(self._design.has_constant)
        R = compute_r_factor(design.X, design.y)
        invert_r_factor(R[:-1, :-1], design.names, design.epsilons)
        if design.constant_index:  # the search needs the intercept first
            R = compute_r_factor(R[:, [design.constant_index, *design.slope_indexes, -1]])
        # For an exact fit, an RSS at the level of round-off must not reward a larger model.
        self._min_rss = 1e-13 * np.sum(R[start:, -1] ** 2) * (R[-1, -1] ** 2 < 1e-26 * R[:, -1] @ R[:, -1])
        R[:, :-1] /= np.hypot.reduce(R[:, :-1], axis=0)
        ends = itertools.accumulate((len(design.term_columns[term]) for term in self._terms), initial=start)
        sets = [frozenset(term) for term in self._terms]
        required = [{i for i, part in enumerate(sets) if part < term} if len(term) > 1 else set() for term in sets]
        return TermSearch(R, [0] * start, [range(*pair) for pair in itertools.pairwise(ends)], required, self._score)

    def _score(self, k: Array | int, rss: Array | float, criterion: Criterion | None = None) -> Array:
        return compute_criterion(criterion or self.criterion, np.maximum(rss, self._min_rss), len(self._design.y), k)

    def _rank(self, candidate: Candidate) -> tuple[float, int]:
        return float(self._score(candidate.k, candidate.rss)), candidate.k  # on a tie, the smaller model wins

    def _tabulate(self, candidates: Iterable[Candidate]) -> pd.DataFrame:
        rows, previous = [], tuple(map(format_term, self._terms)) if self.method == "Backward elimination" else ()
        for indexes, k, rss in candidates:
            terms = tuple(format_term(self._terms[i]) for i in indexes)
            changes = [f"{'+' if name in terms else '−'} {name}" for name in set(terms) ^ set(previous)] or ["start"]
            change, previous = " + ".join(terms) or "1" if self.method == "Best subset" else changes[0], terms
            rows.append((change, k, rss, float(self._score(k, rss, "aic")), float(self._score(k, rss, "bic")), terms))
        return pd.DataFrame(rows, columns=["change", "k", "rss", "aic", "bic", "terms"]).rename_axis("step")

    def build_report(self) -> Report:
        table = self.path.set_index("change").drop(columns="terms").rename_axis("model")
        table[["aic", "bic"]] = table[["aic", "bic"]].map("{:.2f}".format)
        notes = [f"Selected: {format_list(self.selected, 30) or 'no term'}.", *self._design.list_notes()]
        return Report(f"{self.method} by {self.criterion.upper()}", table, notes)


@dataclass(frozen=True, eq=False, repr=False)
class SelectedFit(Fit):
    """A least-squares fit whose terms were chosen with the same data. It predicts, and has no tests or intervals.

    Attributes
    ----------
    coef, n, k, X, y, fitted, residuals
        See `Fit`.
    rss, sigma, r2, adjusted_r2, df_resid, loglik, aic, bic, leverage, standardized_residuals, cooks_distance
        The descriptive statistics of `LinearFit`.

    Examples
    --------
    >>> fit = ck.backward("Sales ~ TV + Radio + Newspaper", ck.load("advertising")).fit
    >>> round(fit.r2, 3), hasattr(fit, "pvalues")
    (0.897, False)
    """

    _least_squares: LinearFit

    def __getattr__(self, name: str) -> Any:
        if name in DESCRIPTIVE_NAMES.split():
            return getattr(self._least_squares, name)
        if not name.startswith("_") and hasattr(LinearFit, name):
            raise UnavailableInferenceError(SELECTION_WARNING)
        raise AttributeError(f"'SelectedFit' object has no attribute {name!r}", name=name, obj=self)

    def build_report(self) -> Report:
        summary = self._least_squares.format_summary()
        notes = [summary, "Selected on these data: tests and intervals need sample splitting."]
        return Report(f"Least squares: {self.design.formula}", self.table(), notes + self.design.list_notes())

"""The shared result classes: `Fit` predicts, and `WaldMixin` adds standard errors, tests and intervals."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

from coursekit._formatting import suggest_name
from coursekit._report import ReportMixin
from coursekit._validation import validate_number
from coursekit.arrays import Array, Data
from coursekit.design.design import Design
from coursekit.design.formula import format_term
from coursekit.inference.distributions import compute_critical_value, compute_pvalue
from coursekit.inference.hypotheses import Constraints, Hypothesis, read_hypothesis
from coursekit.inference.results import TestResult, make_chi2_test, make_f_test


@lru_cache(maxsize=64)
def _make_shared_index(labels: tuple[str, ...], name: str | None) -> pd.Index:
    return pd.Index(labels, name=name)


def make_index(labels: tuple[str, ...], name: str | None = "term") -> pd.Index:
    """Return an index of these labels. It is cached, because building one costs as much as a small fit."""
    return _make_shared_index(labels, name).view()


@dataclass(frozen=True, eq=False, repr=False)
class Fit(ReportMixin):
    """The coefficients and predictions of a fitted model.

    Attributes
    ----------
    coef : Series
        The estimate θ̂ in the original units, by name.
    n, k : int
        The numbers of observations and of coefficients.
    X : DataFrame
        The design matrix, with its dummy variables and transforms.
    y, fitted, residuals : Series
        The response Y, the fitted values Ŷ, and Y − Ŷ.
    """

    design: Design
    _theta: Array

    @property
    def names(self) -> tuple[str, ...]:
        return self.design.names

    @property
    def n(self) -> int:
        return len(self.design.y)

    @property
    def k(self) -> int:
        return len(self._theta)

    @property
    def X(self) -> pd.DataFrame:
        return pd.DataFrame(self.design.X, self.design.index, make_index(self.design.names, None), copy=True)

    @property
    def y(self) -> pd.Series:
        return self.design.label_rows(self.design.y, self.design.formula.response.name)

    @property
    def coef(self) -> pd.Series:
        return self._label_coefficients(self._theta, "estimate")

    @property
    def fitted(self) -> pd.Series:
        return self.design.label_rows(self._compute_mean(self.design.X), "fitted")

    @property
    def residuals(self) -> pd.Series:
        return self.design.label_rows(self._residuals, "residual")

    def predict(self, new: Data | None = None) -> pd.Series:
        """Predict the mean response: ŷ = ⟨x₀, θ̂⟩ for a linear model, and a probability for a logistic one.

        Parameters
        ----------
        new : DataFrame, dict or array, optional
            New rows, which go through the formula's transforms. By default, the training data.

        Returns
        -------
        Series

        Examples
        --------
        >>> ck.ols("Sales ~ TV", ck.load("advertising")).predict({"TV": [100, 200]}).round(2).tolist()
        [11.79, 16.54]
        """
        rows, index = self.design.encode_rows(new)
        return pd.Series(self._compute_mean(rows), index, name="probability" if self.design.outcome else "fit")

    def table(self) -> pd.DataFrame:
        """Return the estimates as a DataFrame, with a row for each coefficient."""
        return self.coef.to_frame()

    def _compute_mean(self, rows: Array) -> Array:
        return rows @ self._theta

    @cached_property
    def _residuals(self) -> Array:
        return self.design.y - self._compute_mean(self.design.X)

    def _label_coefficients(self, values: Array, name: str) -> pd.Series:
        return pd.Series(values, make_index(self.names), name=name, copy=True)


# A mixin has no base class at run time. The type checker needs to know that it is mixed into a Fit.
if TYPE_CHECKING:
    MixinBase = Fit
else:
    MixinBase = object


class WaldMixin(MixinBase):
    """Wald inference for a `Fit`. The class gives the root L of the estimated covariance LLᵀ of θ̂.

    Attributes
    ----------
    se, pvalues : Series
        The standard error of each θ̂ⱼ, and the two-sided p-value of θⱼ = 0.
    cov : DataFrame
        The estimated covariance matrix of θ̂.
    df_resid : int
        The residual degrees of freedom, n − k.
    """

    @property
    def _covariance_root(self) -> Array:
        raise NotImplementedError

    @property
    def _df(self) -> float:
        """The degrees of freedom of the t-statistics; infinite if their distribution is N(0, 1)."""
        return self.df_resid

    @property
    def _has_exact_distributions(self) -> bool:
        return False

    @property
    def _is_perfect_fit(self) -> bool:
        """Whether the residuals are only round-off, so that a test statistic would be 0/0."""
        return False

    @property
    def df_resid(self) -> int:
        return self.n - self.k

    @property
    def se(self) -> pd.Series:
        return self._label_coefficients(self._compute_se(), "se")

    @property
    def pvalues(self) -> pd.Series:
        return self.table()["pvalue"]

    @property
    def cov(self) -> pd.DataFrame:
        root = self._covariance_root
        return pd.DataFrame(root @ root.T, make_index(self.names), make_index(self.names, None))

    def table(self) -> pd.DataFrame:
        """Return a DataFrame with each coefficient's estimate, standard error, t or z statistic, and p-value."""
        se = self._compute_se()
        statistics = np.full_like(se, np.nan) if self._is_perfect_fit else self._theta / se
        values = np.array([self._theta, se, statistics, compute_pvalue(statistics, self._df)]).T
        columns = make_index(("estimate", "se", "z" if math.isinf(self._df) else "t", "pvalue"), None)
        return pd.DataFrame(values, make_index(self.names), columns, copy=False)

    def confint(self, level: float = 0.95) -> pd.DataFrame:
        """Compute the confidence interval θ̂ⱼ ± q se(θ̂ⱼ) for each coefficient.

        Parameters
        ----------
        level : float, default 0.95

        Returns
        -------
        DataFrame
            The columns are `lower` and `upper`.

        Examples
        --------
        >>> ck.ols("Sales ~ TV", ck.load("advertising")).confint().loc["TV"].round(3).tolist()
        [0.042, 0.053]
        """
        margin = compute_critical_value(level, self._df) * self._compute_se()
        return pd.DataFrame({"lower": self._theta - margin, "upper": self._theta + margin}, make_index(self.names))

    def t_test(self, term: str, value: float = 0.0) -> TestResult:
        """Test θⱼ = value against θⱼ ≠ value, with the statistic (θ̂ⱼ − value)/se(θ̂ⱼ).

        Parameters
        ----------
        term : str
            The name of a coefficient, or of a term that has one coefficient.
        value : float, default 0

        Returns
        -------
        TestResult

        Examples
        --------
        >>> round(ck.ols("Sales ~ TV", ck.load("advertising")).t_test("TV", 0.05).pvalue, 2)
        0.36
        """
        validate_number("value", value)
        self.validate_noise()
        columns = self._get_term_columns() | {name: [j] for j, name in enumerate(self.names)}
        if not (indexes := columns.get(str(term)) or columns.get(str(term).replace("`", ""))):
            raise ValueError(f"The fit has no term {term!r}. {suggest_name(term, columns)}")
        if len(indexes) > 1:
            joint_test = f"{'lr_test' if math.isinf(self._df) else 'f_test'}({term!r})"
            raise ValueError(f"The term {term!r} has {len(indexes)} coefficients. Test them together: fit.{joint_test}")
        (j,) = indexes
        statistic = float((self._theta[j] - value) / self._compute_se()[j])
        name, symbol = ("Wald test", "z") if math.isinf(self._df) else ("t-test", "t")
        distribution = "N(0, 1)" if math.isinf(self._df) else f"t({self._df})"
        distribution = distribution if self._has_exact_distributions else f"approximately {distribution}"
        pvalue = float(compute_pvalue(statistic, self._df))
        return TestResult(name, f"{self.names[j]} = {value:g}", statistic, self._df, pvalue, symbol, distribution)

    def _get_term_columns(self) -> dict[str, Sequence[int]]:
        """Map each term to its coefficients. A short interaction has every order of its factors."""
        columns = self.design.term_columns
        orders = {term: itertools.permutations(term) if len(term) <= 3 else [term] for term in columns}
        return {format_term(order): columns[term] for term in columns for order in orders[term]}

    def _get_slope_indexes(self) -> list[int]:
        return self.design.slope_indexes

    def _read_hypothesis(self, G: Constraints | None, b: ArrayLike | None) -> Hypothesis:
        if G is None and not self._get_slope_indexes():
            raise ValueError(f'The model has no slope to test. Give a hypothesis, such as "{self.names[0]} = 0".')
        G = np.eye(self.k)[self._get_slope_indexes()] if G is None else G
        return read_hypothesis(G, b, self.names, self._get_term_columns())

    def _run_wald_test(self, G: Constraints | None, b: ArrayLike | None) -> TestResult:
        hypothesis = self._read_hypothesis(G, b)
        self.validate_noise()
        statistic, m = hypothesis.compute_wald_statistic(self._theta, self._covariance_root), len(hypothesis.G)
        if math.isinf(self._df):
            return make_chi2_test("Wald test", hypothesis.text, statistic, m)
        return make_f_test(hypothesis.text, statistic / m, m, self.df_resid, self._has_exact_distributions)

    def _compute_se(self) -> Array:
        return np.hypot.reduce(self._covariance_root, axis=1, initial=0.0)

    def _compute_interval(self, center: Array, rows: Array, level: float, noise_sd: float = 0.0) -> dict[str, Array]:
        """Return center ± q √(Var ⟨row, θ̂⟩ + noise_sd²)."""
        sd = np.hypot(np.linalg.norm(rows @ self._covariance_root, axis=1), noise_sd)
        margin = compute_critical_value(level, self._df) * sd
        return {"fit": center, "lower": center - margin, "upper": center + margin}

    def validate_noise(self) -> None:
        """Raise if the residuals are only round-off."""
        if self._is_perfect_fit:
            raise ValueError("The fit is exact: its residuals are only round-off, so no test is possible.")

"""A binary response with P(Y = 1) = F(⟨x, θ⟩), fitted by maximum likelihood."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd
lazy from scipy import linalg, optimize
lazy from scipy.linalg import lapack

from coursekit._formatting import format_number
from coursekit._report import Report
from coursekit._validation import validate_choice
from coursekit.arrays import Array, Data
from coursekit.design.builder import DataOptions, build_design
from coursekit.errors import ConvergenceError
from coursekit.inference.distributions import compute_critical_value
from coursekit.inference.hypotheses import Constraints
from coursekit.inference.results import TestResult, make_chi2_test
from coursekit.models.results import Fit, WaldMixin, make_index
from coursekit.solvers.newton import LINKS, MAX_PROOF_STEP_COUNT, MAX_PROOF_VARIANCE, BinaryLikelihood, LinkName
from coursekit.solvers.qr import compute_r_factor, invert_r_factor
from coursekit.solvers.separation import validate_overlap

type Method = Literal["wald", "profile"]

OPEN_UNIT_INTERVAL = float(np.finfo(float).tiny), 1 - float(np.finfo(float).epsneg)


def logistic(X: Data, y: Data | None = None, link: LinkName = "logit", **options: Unpack[DataOptions]) -> LogisticFit:
    """Fit P(Y = 1) = F(⟨x, θ⟩) by maximising ℓ(θ) = Σ Yᵢ log F(⟨xᵢ, θ⟩) + (1 − Yᵢ) log(1 − F(⟨xᵢ, θ⟩)).

    Parameters
    ----------
    X : str, DataFrame or array
        A formula, or the predictors.
    y : DataFrame, Series or array
        The table if `X` is a formula, and otherwise the response. The fit models 1, True, or the later of two
        labels: in a categorical's order, or else alphabetically.
    link : {"logit", "probit"}
        F is the logistic or the standard normal distribution function.
    **options
        `data`, `intercept` and `missing`, as in `ols`.

    Returns
    -------
    LogisticFit

    Raises
    ------
    SeparationError
        If the classes are separated, so that no estimate exists.

    Examples
    --------
    >>> fit = ck.logistic("failure ~ temperature", ck.load("challenger"))
    >>> fit.predict({"temperature": [31, 70]}).round(4).tolist()
    [0.9996, 0.23]
    """
    validate_choice("link", link, LINKS)
    design = build_design("binary", X, y, **options)
    # Newton's method runs on the orthonormal columns Q = XR⁻¹, where it is accurate whatever the units of X.
    R_inverse = invert_r_factor(compute_r_factor(design.X), design.names, design.epsilons)
    likelihood, signs = BinaryLikelihood((R_inverse.T @ design.X.T).T, LINKS[link]), 2 * design.y[None] - 1
    result = likelihood.maximize(signs, MAX_PROOF_STEP_COUNT)
    root, is_singular = _invert_information(likelihood, result.theta)
    if not result.step_counts[0] or is_singular or np.sum(root**2) > MAX_PROOF_VARIANCE:
        validate_overlap(design.X, signs[0], design.names, design.constant_index)
        result = likelihood.maximize_or_raise(signs)
        root, is_singular = _invert_information(likelihood, result.theta)
    if is_singular:
        raise ConvergenceError("The Fisher information is singular, near separation. Use fewer predictors.")
    coordinates, step_count = result.theta[0], int(result.step_counts[0])
    return LogisticFit(design, R_inverse @ coordinates, link, step_count, likelihood, coordinates, R_inverse, root)


def _invert_information(likelihood: BinaryLikelihood, theta: Array) -> tuple[Array, bool]:
    """Return L such that LLᵀ is the inverse of the Fisher information, and whether the information is singular."""
    R, status = lapack.dpotrf(likelihood.compute_information(theta)[0])
    return lapack.dtrtri(R)[0], status != 0


@dataclass(frozen=True, eq=False, repr=False)
class LogisticFit(WaldMixin, Fit):
    """The result of `logistic`. As in R, its standard errors come from the expected information.

    Attributes
    ----------
    coef, se, pvalues, cov, n, k, df_resid, X, y, fitted, residuals
        See `Fit` and `WaldMixin`. The fitted values are probabilities.
    outcome : str
        The value of the response whose probability is modelled.
    loglik, deviance, null_deviance, aic, bic : float
        ℓ(θ̂), −2ℓ(θ̂), the deviance with no predictor, −2ℓ + 2k, and −2ℓ + k log n.
    link : {"logit", "probit"}
    iterations : int
        The number of Newton steps.

    Examples
    --------
    >>> fit = ck.logistic("failure ~ temperature", ck.load("challenger"))
    >>> fit.outcome, round(fit.deviance, 2)
    ('1', 20.32)
    """

    link: LinkName
    iterations: int
    _likelihood: BinaryLikelihood
    _coordinates: Array  # Rθ̂, the coefficients of Q
    _R_inverse: Array
    _coordinates_root: Array

    @property
    def outcome(self) -> str | None:
        return self.design.outcome

    @cached_property
    def loglik(self) -> float:
        return float(self._likelihood.compute_loglik(self._coordinates, 2 * self.design.y - 1))

    @property
    def deviance(self) -> float:
        return -2 * self.loglik

    @property
    def null_deviance(self) -> float:
        p = self.design.y.mean() if self.design.has_constant else 0.5
        return float(-2 * self.n * (p * math.log(p) + (1 - p) * math.log1p(-p)))

    @property
    def aic(self) -> float:
        return self.deviance + 2 * self.k

    @property
    def bic(self) -> float:
        return self.deviance + math.log(self.n) * self.k

    def mean_interval(self, new: Data | None = None, level: float = 0.95, method: Method = "wald") -> pd.DataFrame:
        """Compute a confidence interval for the probability: F applied to an interval for ⟨x₀, θ⟩.

        Parameters
        ----------
        new : DataFrame, dict or array, optional
            The new rows x₀. By default, the training data.
        level : float, default 0.95
        method : {"wald", "profile"}
            As in `confint`.

        Returns
        -------
        DataFrame
            The columns are `fit`, `lower` and `upper`.

        Examples
        --------
        >>> fit = ck.logistic("failure ~ temperature", ck.load("challenger"))
        >>> fit.mean_interval({"temperature": 31}, method="profile").round(2).loc[0].tolist()
        [1.0, 0.8, 1.0]
        """
        rows, index = self.design.encode_rows(new)
        interval = self._compute_linear_interval(rows, level, method)
        return pd.DataFrame(interval, index).apply(LINKS[self.link].cdf).clip(*OPEN_UNIT_INTERVAL)

    def confint(self, level: float = 0.95, method: Method = "wald") -> pd.DataFrame:
        """Compute a confidence interval for each coefficient.

        Parameters
        ----------
        level : float, default 0.95
        method : {"wald", "profile"}
            θ̂ⱼ ± q se(θ̂ⱼ), or the values of θⱼ that the likelihood-ratio test does not reject.

        Returns
        -------
        DataFrame
            The columns are `lower` and `upper`.

        Examples
        --------
        >>> fit = ck.logistic("failure ~ temperature", ck.load("challenger"))
        >>> fit.confint(method="profile").loc["temperature"].round(2).tolist()
        [-0.52, -0.06]
        """
        interval = self._compute_linear_interval(np.eye(self.k), level, method)
        return pd.DataFrame(interval, make_index(self.names), ["lower", "upper"])

    def odds_ratios(self, level: float = 0.95) -> pd.DataFrame:
        """Compute exp(θ̂ⱼ), the factor by which one more unit of xⱼ multiplies the odds, with its Wald interval.

        Parameters
        ----------
        level : float, default 0.95

        Returns
        -------
        DataFrame
            The columns are `odds_ratio`, `lower` and `upper`.

        Examples
        --------
        >>> ck.logistic("failure ~ temperature", ck.load("challenger")).odds_ratios().round(2).iloc[1].tolist()
        [0.79, 0.64, 0.98]
        """
        if self.link != "logit":
            raise ValueError('exp(θ) is an odds ratio only with link="logit". Refit, or compare probabilities.')
        with np.errstate(over="ignore"):
            return self.confint(level).assign(odds_ratio=self._theta)[["odds_ratio", "lower", "upper"]].apply(np.exp)

    def wald_test(self, G: Constraints | None = None, b: ArrayLike | None = None) -> TestResult:
        """Test m constraints Gθ = b, by comparing (Gθ̂ − b)ᵀ[G Cov(θ̂) Gᵀ]⁻¹(Gθ̂ − b) with χ²(m).

        Parameters
        ----------
        G, b
            The hypothesis, as in `LinearFit.f_test`. By default, every coefficient but the intercept is 0.

        Returns
        -------
        TestResult

        Examples
        --------
        >>> round(ck.logistic("failure ~ temperature", ck.load("challenger")).wald_test().pvalue, 3)
        0.032
        """
        return self._run_wald_test(G, b)

    def lr_test(self, G: Constraints | None = None, b: ArrayLike | None = None) -> TestResult:
        """Test m constraints Gθ = b, by comparing the increase in deviance under them with χ²(m).

        Parameters
        ----------
        G, b
            The hypothesis, as in `LinearFit.f_test`. By default, every coefficient but the intercept is 0.

        Returns
        -------
        TestResult

        Examples
        --------
        >>> round(ck.logistic("failure ~ temperature", ck.load("challenger")).lr_test().pvalue, 3)
        0.005
        """
        G, b, text = self._read_hypothesis(G, b)
        return make_chi2_test("Likelihood-ratio test", text, self._compute_deviance_increase(G, b), len(G))

    def _compute_deviance_increase(self, G: Array, b: Array) -> float:
        """Return the increase in deviance when θ must satisfy Gθ = b."""
        Q, root, signs, m = self._likelihood.Q, self._coordinates_root, 2 * self.design.y[None] - 1, len(G)
        # Start from the closest point that satisfies the constraints, in the metric of the information.
        basis, R = linalg.qr((G @ self._covariance_root).T)
        shift = root @ basis[:, :m] @ linalg.solve_triangular(R[:m], b - G @ self._theta, trans="T")
        free = Q @ np.linalg.qr(root @ basis[:, m:])[0]
        constrained = BinaryLikelihood(free, LINKS[self.link], offset=Q @ (self._coordinates + shift))
        theta = constrained.maximize_or_raise(signs).theta if m < self.k else np.empty((1, 0))
        return 2 * (self.loglik - float(constrained.compute_loglik(theta, signs)[0]))

    def _compute_linear_interval(self, rows: Array, level: float, method: Method) -> dict[str, Array]:
        validate_choice("method", method, ("wald", "profile"))
        interval, q = self._compute_interval(rows @ self._theta, rows, level), compute_critical_value(level)
        for side in ("lower", "upper") if method == "profile" else ():
            bounds = zip(rows, interval["fit"], interval[side], strict=True)
            interval[side] = np.array([self._find_profile_bound(row, fit, wald - fit, q) for row, fit, wald in bounds])
        return interval

    def _find_profile_bound(self, row: Array, estimate: float, wald_margin: float, q: float) -> float:
        def compute_excess(multiple: float) -> float:
            increase = self._compute_deviance_increase(row[None], np.array([estimate + multiple * wald_margin]))
            return math.sqrt(max(increase, 0)) - q

        if not wald_margin:
            return estimate
        upper = 1.0
        while compute_excess(upper) < 0:
            upper *= 1.5
        return estimate + optimize.brentq(compute_excess, 0, upper, xtol=1e-10) * wald_margin

    def _compute_mean(self, rows: Array) -> Array:
        return LINKS[self.link].cdf(rows @ self._theta)

    @property
    def _df(self) -> float:
        return math.inf

    @property
    def _covariance_root(self) -> Array:
        return self._R_inverse @ self._coordinates_root

    def build_report(self) -> Report:
        deviance, null, aic = map(format_number, (self.deviance, self.null_deviance, self.aic))
        event = f"{self.design.formula.response.name} is {self.outcome} ({self.y.sum():,.0f} of n = {self.n:,} rows)"
        notes = [f"It models the probability that {event}.", f"Deviance {deviance} (null model {null}), AIC = {aic}."]
        title = f"{'Logistic' if self.link == 'logit' else 'Probit'} regression: {self.design.formula}"
        return Report(title, self.table(), notes + self.design.list_notes())

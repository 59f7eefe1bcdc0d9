"""The test between two nested fits."""

import numpy as np

from coursekit._formatting import format_list, format_names
from coursekit.errors import UnavailableInferenceError
from coursekit.inference.results import TestResult, make_chi2_test, make_f_test
from coursekit.models.linear import LinearFit
from coursekit.models.logistic import LogisticFit
from coursekit.models.selection import SELECTION_WARNING, SelectedFit


def compare(small: LinearFit | LogisticFit, large: LinearFit | LogisticFit) -> TestResult:
    """Test a model against a larger one with m more coefficients.

    Linear fits give F = ((RSS₀ − RSS)/m)/σ̃². Logistic fits give the difference of deviances, compared with χ²(m).

    Parameters
    ----------
    small, large : LinearFit or LogisticFit
        Nested fits of the same response on the same rows, in either order.

    Returns
    -------
    TestResult

    Examples
    --------
    >>> ads = ck.load("advertising")
    >>> test = ck.compare(ck.ols("Sales ~ TV + Radio", ads), ck.ols("Sales ~ TV + Radio + Newspaper", ads))
    >>> round(test.pvalue, 2)
    0.86
    """
    if isinstance(small, SelectedFit) or isinstance(large, SelectedFit):
        raise UnavailableInferenceError(SELECTION_WARNING)
    if isinstance(small, LogisticFit) and isinstance(large, LogisticFit) and small.link == large.link:
        hypothesis, m = _describe_nesting(small, large)
        return make_chi2_test("Likelihood-ratio test", hypothesis, abs(small.deviance - large.deviance), m)
    if not (isinstance(small, LinearFit) and isinstance(large, LinearFit)):
        raise ValueError("compare takes two fits of ck.ols, or two fits of ck.logistic with the same link.")
    hypothesis, m = _describe_nesting(small, large)
    small, large = sorted((small, large), key=lambda fit: fit.k)
    for fit in (small, large):
        fit.validate_constant_variance("Comparing two RSS", "Use f_test on the larger fit.")
    large.validate_noise()
    return make_f_test(hypothesis, max(small.rss - large.rss, 0) / m / large.sigma**2, m, large.df_resid)


def _describe_nesting(*fits: LinearFit | LogisticFit) -> tuple[str, int]:
    """Return the hypothesis and its number of constraints, or raise if the fits are not nested."""
    small, large = sorted((fit.design for fit in fits), key=lambda design: len(design.names))
    if not np.array_equal(small.y, large.y):
        advice = "If values are missing, drop their rows from the table before both fits."
        raise ValueError(f"The fits are not nested: they must have the same response on the same rows. {advice}")
    Q = np.linalg.qr(large.X)[0]
    is_outside = np.linalg.norm(small.X - Q @ (Q.T @ small.X), axis=0) > 1e-10 * np.linalg.norm(small.X, axis=0)
    if is_outside.any():
        extra = format_names(np.array(small.names)[is_outside])
        raise ValueError(f"The fits are not nested: the larger model does not span {extra}. Compare their AIC instead.")
    if not (m := len(large.names) - len(small.names)):
        raise ValueError("The fits are the same model, so there is nothing to test.")
    added = [f"{name} = 0" for name in large.names if name not in small.names]
    return format_list(added) if len(added) == m else str(small.formula), m

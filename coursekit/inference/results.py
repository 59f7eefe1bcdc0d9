"""The result of a hypothesis test."""

from dataclasses import dataclass

lazy from scipy import special

from coursekit._formatting import format_number, format_pvalue
from coursekit._report import Report, ReportMixin


@dataclass(frozen=True, repr=False)
class TestResult(ReportMixin):
    """The result of a t-test, F-test, Wald test or likelihood-ratio test.

    Attributes
    ----------
    statistic : float
    df : float or tuple of int
        The degrees of freedom; for an F-test, (m, n − k).
    pvalue : float
        The probability under H₀ of a statistic at least as extreme.
    name, hypothesis, symbol, distribution : str
        The text that is displayed.

    Examples
    --------
    >>> test = ck.ols("Sales ~ TV + Radio + Newspaper", ck.load("advertising")).t_test("Newspaper")
    >>> round(test.statistic, 2), test.df, round(test.pvalue, 2)
    (-0.18, 196, 0.86)
    """

    __test__ = False  # pytest must not collect this class

    name: str
    hypothesis: str
    statistic: float
    df: float | tuple[int, int]
    pvalue: float
    symbol: str
    distribution: str

    def build_report(self) -> Report:
        decision = "H₀ is rejected." if self.pvalue < 0.05 else "H₀ is not rejected, which does not prove it."
        statistic = f"{self.symbol} = {format_number(self.statistic)}; under H₀ it follows {self.distribution}."
        pvalue = f"p-value {format_pvalue(self.pvalue)}: the probability under H₀ of a value at least this extreme."
        notes = [statistic, pvalue, f"At the 5% level, {decision}"]
        return Report(f"{self.name} of H₀: {self.hypothesis}", None, notes)


def make_f_test(hypothesis: str, statistic: float, m: int, df: int, is_exact: bool = True) -> TestResult:
    distribution = f"{'' if is_exact else 'approximately '}F({m}, {df})"
    pvalue = float(special.fdtrc(m, df, statistic))
    return TestResult("F-test", hypothesis, statistic, (m, df), pvalue, "F", distribution)


def make_chi2_test(name: str, hypothesis: str, statistic: float, m: int) -> TestResult:
    statistic = max(statistic, 0.0)  # a difference of deviances can be negative by round-off
    pvalue = float(special.chdtrc(m, statistic))
    return TestResult(name, hypothesis, statistic, m, pvalue, "χ²", f"approximately χ²({m})")

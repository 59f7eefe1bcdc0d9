"""Correct digits of the worst coefficient on NIST's sets, which are read from shared/."""

import warnings

import numpy as np
import statsmodels.api as sm
from scipy.optimize import curve_fit

import coursekit as ck
from tests import nist


def count_curve_fit_digits(model, x, y, start, certified):
    try:
        return nist.count_correct_digits(
            curve_fit(lambda x, *theta: model(np.array(theta), x), x, y, start)[0], certified
        )
    except RuntimeError:
        return 0


def main():
    if not nist.OUTSIDE.is_dir():
        print("\nNIST's files are not in shared/, so accuracy is not measured.")
        return
    warnings.simplefilter("ignore")  # the peers warn on the hard sets
    print("\n| NIST set | ck.ols | statsmodels |\n|---|--:|--:|")
    for name in nist.LINEAR:
        X, y, certified = nist.load_linear_problem(name)
        actual = ck.ols(X, y, intercept=False).coef, sm.OLS(y, X).fit().params
        print(f"| {name} |", *(f"{max(nist.count_correct_digits(coef, certified), 0):.1f} |" for coef in actual))
    ours, peer = [], []
    for name, model in nist.NONLINEAR.items():
        x, y, starts, certified, _ = nist.load_nonlinear_problem(name)
        ours.append(min(nist.count_correct_digits(ck.nls(model, x, y, start).coef, certified) for start in starts))
        peer.append(min(count_curve_fit_digits(model, x, y, start, certified) for start in starts))
    counts = [sum(digits >= 6 for digits in actual) for actual in (ours, peer)]
    print(
        f"\nNon-linear sets, 6 digits from both starts: ck.nls {counts[0]} (≥ {min(ours):.1f}), curve_fit {counts[1]}."
    )

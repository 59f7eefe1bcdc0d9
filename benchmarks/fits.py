"""Single fits and simulations, against statsmodels and NumPy."""

from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special

import coursekit as ck
from benchmarks.timing import compare_timings, print_heading


def draw_sample(n, k, binary=False, offset=0.0):
    rng = np.random.default_rng(n + k)
    X = rng.normal(size=(n, k - 1))
    signal = X @ rng.normal(size=k - 1) / np.sqrt(k)
    y = (rng.random(n) < special.expit(signal)).astype(float) if binary else signal + rng.normal(size=n)
    data = pd.DataFrame(X + offset).add_prefix("x").assign(y=y)
    return X + offset, y, data, "y ~ " + " + ".join(data.columns[:-1])


def build_peer_table(result):
    """The four columns of our table, without the much slower summary()."""
    return pd.DataFrame({"estimate": result.params, "se": result.bse, "t": result.tvalues, "pvalue": result.pvalues})


def compare_single_fit(name, n, k, target, binary=False, offset=0.0):
    """No formula is cached, so each call parses it as if for the first time."""
    X, y, data, formula = draw_sample(n, k, binary, offset)
    with_ones, label = sm.add_constant(X), f"{name}, {n:,} × {k}"
    ours, arrays, formulas, options = (
        (ck.logistic, sm.Logit, smf.logit, {"disp": 0}) if binary else (ck.ols, sm.OLS, smf.ols, {})
    )
    compare_timings(
        f"{label}, arrays",
        lambda: ours(X, y).table(),
        lambda: build_peer_table(arrays(y, with_ones).fit(**options)),
        target,
    )
    compare_timings(
        f"{label}, formula",
        lambda: ours(formula, data).table(),
        lambda: build_peer_table(formulas(formula, data).fit(**options)),
        target,
    )


def simulate_with_statsmodels(experiment, count):
    rng = np.random.default_rng(0)
    for _ in range(count):
        fit = sm.OLS(experiment.X @ experiment.theta + rng.standard_normal(experiment.n), experiment.X).fit()
        _ = fit.params, fit.bse, fit.scale


def simulate_with_numpy(experiment, count):
    noise = np.random.default_rng(0).standard_normal((count, experiment.n))
    Q, R = np.linalg.qr(experiment.X)
    coordinates, inverse = noise @ Q, np.linalg.inv(R)
    sigma = np.sqrt(
        (np.einsum("ij,ij->i", noise, noise) - (coordinates**2).sum(axis=1)) / (experiment.n - experiment.k)
    )
    return experiment.theta + coordinates @ inverse.T, np.outer(sigma, np.linalg.norm(inverse, axis=1)), sigma


def fit_logistic_with_statsmodels(X, responses):
    return [(fit := sm.Logit(y, X).fit(disp=0)).params + fit.bse for y in responses]


def main():
    print_heading("One fit with its table, against statsmodels")
    for n, k in ((200, 4), (10_000, 20), (200_000, 50)):
        compare_single_fit("Linear", n, k, 2)
    for n, k in ((200, 4), (200_000, 50)):
        compare_single_fit("Linear, ill-conditioned", n, k, None, offset=1000)
    for n, k in ((200, 4), (100_000, 20)):
        compare_single_fit("Logistic", n, k, 2, binary=True)
    print_heading("Many fits")
    for n, k in ((40, 5), (200, 10)):
        experiment = ck.Experiment(n, k)
        compare_timings(
            f"10,000 linear, {n} × {k}: statsmodels loop",
            partial(experiment.repeat, 10_000),
            partial(simulate_with_statsmodels, experiment, 10_000),
            150,
        )
        compare_timings(
            f"10,000 linear, {n} × {k}: vectorised NumPy",
            partial(experiment.repeat, 10_000),
            partial(simulate_with_numpy, experiment, 10_000),
            1 / 1.2,
        )
    for n, k in ((60, 2), (200, 4)):
        X = ck.Experiment(n, k).X
        responses = (np.random.default_rng(0).random((2000, n)) < special.expit(X @ np.full(k, 0.5))).astype(float)
        compare_timings(
            f"2,000 logistic, {n} × {k}: statsmodels loop",
            partial(ck.logistic_fits, X, responses),
            partial(fit_logistic_with_statsmodels, X, responses),
            40,
        )

"""The simulation study of the augmented model, in the default design of ck.FactorModel, with five-fold CV."""

import argparse
import itertools
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

import coursekit as ck

SETTINGS = [(100, 100, None), (100, 500, None), (250, 500, None), (100, 500, 0)]
METHODS = {
    "Lasso on X": ck.lasso,
    "Augmented Lasso, α* penalised": ck.augmented,
    "Augmented Lasso, α* free": partial(ck.augmented, penalize_factors=False),
    "Dantzig on X": ck.dantzig,
    "Augmented Dantzig, α* free": partial(ck.augmented, method="dantzig", penalize_factors=False),
    "Principal components": ck.pcr,
}


def compute_scores(setting, method, seed):
    n, p, alpha = setting
    model = ck.FactorModel(n, p, seed=seed, alpha=alpha)
    with threadpool_limits(1):
        fit = METHODS[method](*model.sample())
    beta = np.asarray(getattr(fit, "beta", fit.coef[1:]))
    return np.abs(beta - model.beta).sum(), np.count_nonzero(beta[model.beta == 0]), model.risk(fit.coef)


def main(replicates=60, dantzig_replicates=20):
    print(
        "\n| n, p | α | Method | Samples | ℓ¹ error of β̂* | False positives | Excess risk |"
        "\n|---|---|---|--:|--:|--:|--:|"
    )
    with ProcessPoolExecutor() as pool:
        for setting, method in itertools.product(SETTINGS, METHODS):
            count = dantzig_replicates if "Dantzig" in method else replicates
            actual = np.array(list(pool.map(partial(compute_scores, setting, method), range(count))))
            cells = zip(actual.mean(axis=0), actual.std(axis=0, ddof=1) / np.sqrt(count), (2, 1, 3), strict=True)
            figures = [f"{mean:.{decimals}f} ± {se:.{decimals}f}" for mean, se, decimals in cells]
            figures[:2] = ["", ""] if method == "Principal components" else figures[:2]
            alpha = "(1.5, −1)" if setting[2] is None else "0"
            print(f"| {setting[0]}, {setting[1]}", alpha, method, count, *figures, sep=" | ", end=" |\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=60)
    parser.add_argument("--dantzig-replicates", type=int, default=20)
    main(**vars(parser.parse_args()))

"""The Dantzig selector as one linear program: the reference for tests, and the peer for benchmarks."""

import numpy as np
from scipy.optimize import linprog


def solve_full_dantzig_program(X, y, penalty):
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    gram, target = Z.T @ Z / len(y), Z.T @ (y - y.mean()) / len(y)
    return linprog(
        np.ones(2 * len(gram)), np.block([[gram, -gram], [-gram, gram]]), np.append(penalty + target, penalty - target)
    ).fun

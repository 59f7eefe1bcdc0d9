"""NIST's Statistical Reference Datasets, read from shared/ beside the checkout."""

import re
from pathlib import Path

import numpy as np
import pytest

OUTSIDE = Path(__file__).parents[2] / "shared" / "outside"
needs_shared = pytest.mark.skipif(not OUTSIDE.parent.is_dir(), reason="shared/ is absent")

LINEAR = ["Filip", "Longley", "NoInt1", "NoInt2", "Norris", "Pontius", *(f"Wampler{i}" for i in range(1, 6))]


def _evaluate_rational(b, x, top):
    return np.polyval(b[:top][::-1], x) / (1 + x * np.polyval(b[top:][::-1], x))


def _evaluate_sinusoids(b, x):
    periods = zip((12, b[3], b[6]), b[1::3], b[2::3], strict=True)
    return b[0] + sum(
        c * np.cos(2 * np.pi * x / period) + s * np.sin(2 * np.pi * x / period) for period, c, s in periods
    )


def _evaluate_gaussian_peaks(b, x):
    return b[0] * np.exp(-b[1] * x) + sum(b[i] * np.exp(-(((x - b[i + 1]) / b[i + 2]) ** 2)) for i in (2, 5))


NONLINEAR = {
    "Bennett5": lambda b, x: b[0] * (b[1] + x) ** (-1 / b[2]),
    **dict.fromkeys(["BoxBOD", "Misra1a"], lambda b, x: b[0] * (1 - np.exp(-b[1] * x))),
    **dict.fromkeys(["Chwirut1", "Chwirut2"], lambda b, x: np.exp(-b[0] * x) / (b[1] + b[2] * x)),
    "DanWood": lambda b, x: b[0] * x ** b[1],
    "ENSO": _evaluate_sinusoids,
    "Eckerle4": lambda b, x: b[0] / b[1] * np.exp(-0.5 * ((x - b[2]) / b[1]) ** 2),
    **dict.fromkeys(["Gauss1", "Gauss2", "Gauss3"], _evaluate_gaussian_peaks),
    **dict.fromkeys(["Hahn1", "Thurber"], lambda b, x: _evaluate_rational(b, x, 4)),
    "Kirby2": lambda b, x: _evaluate_rational(b, x, 3),
    **dict.fromkeys(["Lanczos1", "Lanczos2", "Lanczos3"], lambda b, x: np.exp(-np.outer(x, b[1::2])) @ b[::2]),
    "MGH09": lambda b, x: b[0] * (x**2 + x * b[1]) / (x**2 + x * b[2] + b[3]),
    "MGH10": lambda b, x: b[0] * np.exp(b[1] / (x + b[2])),
    "MGH17": lambda b, x: b[0] + b[1] * np.exp(-x * b[3]) + b[2] * np.exp(-x * b[4]),
    "Misra1b": lambda b, x: b[0] * (1 - (1 + b[1] * x / 2) ** -2),
    "Misra1c": lambda b, x: b[0] * (1 - (1 + 2 * b[1] * x) ** -0.5),
    "Misra1d": lambda b, x: b[0] * b[1] * x / (1 + b[1] * x),
    "Nelson": lambda b, x: b[0] - b[1] * x[:, 0] * np.exp(-b[2] * x[:, 1]),
    "Rat42": lambda b, x: b[0] / (1 + np.exp(b[1] - b[2] * x)),
    "Rat43": lambda b, x: b[0] / (1 + np.exp(b[1] - b[2] * x)) ** (1 / b[3]),
    "Roszman1": lambda b, x: b[0] - b[1] * x - np.arctan(b[2] / (x - b[3])) / np.pi,
}


def _read_problem(kind, name, row_pattern):
    lines = (OUTSIDE / "nist" / kind / f"{name}.dat").read_text(encoding="ascii").splitlines()
    certified = np.array([match[1].split() for line in lines[:60] if (match := re.match(row_pattern, line))], float)
    data = np.loadtxt(lines[60:])
    return data[:, 1:], data[:, 0], certified.T


def load_linear_problem(name):
    """X (with its column of ones, if any), y and the certified coefficients."""
    x, y, (coef, _) = _read_problem("linear", name, r"\s*B\d+\s+(.*)")
    if name.startswith("NoInt"):
        return x, y, coef
    return (np.column_stack([np.ones(len(y)), x]) if name == "Longley" else x ** np.arange(len(coef))), y, coef


def load_nonlinear_problem(name):
    """x, y, the two starts, and the certified coefficients and standard errors."""
    x, y, (*starts, coef, se) = _read_problem("nonlinear", name, r"\s*b\d+\s*=(.*)")
    return (x, np.log(y), starts, coef, se) if name == "Nelson" else (x[:, 0], y, starts, coef, se)


def count_correct_digits(actual, certified):
    return float(-np.log10(max(np.abs(np.asarray(actual) / certified - 1).max(), 1e-15)))

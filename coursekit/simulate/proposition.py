"""Proposition 1 of Kneip and Sarda on one sample: its assumptions, its errors and its bounds."""

import math
from dataclasses import dataclass

import numpy as np
lazy import pandas as pd

from coursekit._formatting import format_number
from coursekit._progress import progress_bar
from coursekit._report import Report, ReportMixin
from coursekit._validation import validate_count, validate_number
from coursekit.models.components import compute_components
from coursekit.simulate.factor_model import FactorModel, FactorSample

BLOCK_COLUMN_COUNT = 256


@dataclass(frozen=True, eq=False, repr=False)
class PropositionCheck(ReportMixin):
    """The result of `proposition_1`.

    Attributes
    ----------
    table : DataFrame
        The `error` and the `bound` of each inequality, for each factor.
    assumptions : dict
        Whether each of A.1 to A.4 holds.
    applies : bool
        Whether they all hold.
    tau, v, D0, C0 : float
        The constants of the assumptions.

    Examples
    --------
    >>> list(ck.proposition_1(ck.FactorModel()).assumptions)
    ['A.1', 'A.2', 'A.3', 'A.4']
    """

    table: pd.DataFrame
    assumptions: dict[str, bool]
    tau: float
    v: float
    D0: float
    C0: float

    @property
    def applies(self) -> bool:
        return all(self.assumptions.values())

    def build_report(self) -> Report:
        statuses = ", ".join(f"{name} {'holds' if holds else 'fails'}" for name, holds in self.assumptions.items())
        constants = f"τ = {format_number(self.tau)} (C₀ = {self.C0:.2f}), v = {format_number(self.v)}"
        notes = [f"{constants}, D₀ = {format_number(self.D0)}.", f"{statuses}."]
        notes += [] if self.applies else ["So the bounds are not guaranteed."]
        table = self.table.reset_index(level="factor").astype({"factor": str})
        return Report("Proposition 1 on this sample", table, notes)


def proposition_1(
    model: FactorModel, sample: FactorSample | None = None, factors: int | None = None, C0: float | None = None
) -> PropositionCheck:
    """Compare the errors (10)–(13) of the principal components of one sample with their bounds.

    v is the largest that A.3 allows, the gap to the next eigenvalue included. As in the paper, X is not centred.

    Parameters
    ----------
    model : FactorModel
    sample : FactorSample, optional
        By default, `model.draw()`.
    factors : int, optional
        The number of components. By default, all the model's.
    C0 : float, optional
        The constant in τ = C₀√(log p / n). By default, the smallest for which A.2 holds on this sample.

    Returns
    -------
    PropositionCheck

    Examples
    --------
    >>> model = ck.FactorModel(n=4000, p=400)
    >>> check = ck.proposition_1(model)
    >>> check.applies, bool((check.table.error <= check.table.bound).all())
    (True, True)
    """
    if not (isinstance(model, FactorModel) and isinstance(sample, FactorSample | None)):
        raise ValueError("model must be a ck.FactorModel, and sample a result of model.draw().")
    k = model.factors if factors is None else factors
    validate_count("factors", k)
    if k > model.factors:
        raise ValueError(f"The model has {model.factors} factors, so factors={k} is too many.")
    sample = sample or model.draw()
    if sample.X.shape != (model.n, model.p):
        raise ValueError(f"The sample is {sample.X.shape}, so it was not drawn from {model}.")
    p, rate = model.p, math.sqrt(math.log(model.p) / model.n)
    deviation = _compute_max_deviation(model, sample)
    if C0 is not None:
        validate_number("C0", C0, minimum=0)
    tau = deviation if C0 is None else C0 * rate
    v = float(min(1, *-np.diff(np.append(model.eigenvalues, 0))[:k]))
    D1 = D2 = model.specific_variance  # the limits of A.1's strict inequalities
    D0 = float((model.vectors**2 @ (p * model.eigenvalues)).max() + D2)
    assumptions = {"A.1": D1 > 0, "A.2": deviation <= tau, "A.3": v >= 3 * tau and v > 0, "A.4": tau * p * v >= D0}

    components, psi = compute_components(sample.X, k), model.vectors[:, :k]
    estimate, inverse_v = components.eigenvalues[:k], 1 / v if v else math.inf
    distance = np.minimum(*(np.linalg.norm(psi + sign * components.vectors, axis=0) for sign in (1, -1)))
    inequalities = {
        "(10) |λ − λ̂|": (np.abs(model.eigenvalues[:k] - estimate), D2 / p + tau),
        "(10) |μ − λ̂|": (np.abs(model.mu[:k] - estimate), tau),
        "(11) ‖ψ − ψ̂‖": (distance, 5 * (D2 / p + tau) * inverse_v),
        "(11) ‖δ − ψ̂‖": (distance, 3 * tau * inverse_v),
        # With one factor (12) is an equality, so the bound is rounded up past round-off.
        "(12) max ψⱼ²": ((psi**2).max(axis=0), (D0 - D1) * inverse_v / p * (1 + 1e-12)),
        "(13) max ψ̂ⱼ²": ((components.vectors**2).max(axis=0), 3 * (D0 + tau) * inverse_v / p),
    }
    index = pd.MultiIndex.from_product([inequalities, range(1, k + 1)], names=["inequality", "factor"])
    rows = [(error, bound) for errors, bound in inequalities.values() for error in errors]
    return PropositionCheck(pd.DataFrame(rows, index, ["error", "bound"]), assumptions, tau, v, D0, tau / rate)


def _compute_max_deviation(model: FactorModel, sample: FactorSample) -> float:
    """Return the largest entry of the matrices (4)–(7), by blocks of columns, using the low rank of W."""
    n, psi = model.n, model.vectors
    F = sample.W @ psi
    common_error, cross = psi @ (F.T @ F / n - np.diag(model.p * model.eigenvalues)), sample.Z.T @ F / n
    largest = 0.0
    for start in progress_bar(range(0, model.p, BLOCK_COLUMN_COUNT), "Events (4)–(7)"):
        block, rest = slice(start, start + BLOCK_COLUMN_COUNT), slice(start, None)
        specific = sample.Z[:, rest].T @ sample.Z[:, block] / n
        specific -= model.specific_variance * np.eye(*specific.shape)
        common, ZW, WZ = common_error[rest] @ psi[block].T, cross[rest] @ psi[block].T, psi[rest] @ cross[block].T
        parts = common, specific, ZW, WZ, common + specific + ZW + WZ
        largest = max(largest, *(np.abs(part).max() for part in parts))
    return float(largest)

"""The Michaelis–Menten curve and the puromycin data, for the widgets of notebook 10."""

from coursekit.arrays import Array
from coursekit.io.datasets import load


def load_treated_data() -> tuple[Array, Array]:
    """Return the concentrations and reaction rates of the runs treated with puromycin."""
    data = load("puromycin").query("state == 'treated'")
    return data["conc"].to_numpy(float), data["rate"].to_numpy(float)


def compute_saturation(theta_2: Array | float, x: Array) -> Array:
    """Return x/(θ₂ + x), the Michaelis–Menten function at θ₁ = 1."""
    return x / (theta_2 + x)


def compute_saturation_derivative(theta_2: Array | float, x: Array) -> Array:
    """Return the derivative of `compute_saturation` with respect to θ₂."""
    return -x / (theta_2 + x) ** 2

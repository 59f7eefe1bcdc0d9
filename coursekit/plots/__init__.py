"""The style of every figure, and the static diagnostic plots."""

from coursekit.plots.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, SKY, use_style
lazy from coursekit.plots.residuals import diagnostics, qq, residuals_vs_fitted, residuals_vs_leverage, scale_location

__all__ = [
    "BLUE", "GREEN", "GREY", "INK", "ORANGE", "PURPLE", "RED", "SKY", "diagnostics", "qq", "residuals_vs_fitted",
    "residuals_vs_leverage", "scale_location", "use_style",
]  # fmt: skip

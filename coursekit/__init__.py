"""The toolkit of the regression course: `import coursekit as ck`. docs/reference.md lists every public name."""

lazy import coursekit.errors as errors
lazy import coursekit.exercises as exercises
lazy import coursekit.plots as plots
lazy import coursekit.widgets as widgets
lazy from coursekit._progress import progress_bar
lazy from coursekit.exercises import exercise, progress
lazy from coursekit.inference.distributions import f_power, t_power
lazy from coursekit.io.datasets import load
lazy from coursekit.io.reader import read_table
lazy from coursekit.models.comparison import compare
lazy from coursekit.models.components import pca
lazy from coursekit.models.linear import ols
lazy from coursekit.models.logistic import logistic
lazy from coursekit.models.nonlinear import nls
lazy from coursekit.models.pcr import pcr
lazy from coursekit.models.restricted_eigenvalue import restricted_eigenvalue
lazy from coursekit.models.selection import backward, best_subset, forward
lazy from coursekit.models.sparse import augmented, dantzig, lasso, penalty_path
lazy from coursekit.simulate.experiment import Experiment
lazy from coursekit.simulate.factor_model import FactorModel
lazy from coursekit.simulate.logistic_fits import logistic_fits
lazy from coursekit.simulate.proposition import proposition_1

__all__ = [
    "Experiment", "FactorModel", "augmented", "backward", "best_subset", "compare", "dantzig", "errors", "exercise",
    "exercises", "f_power", "forward", "lasso", "load", "logistic", "logistic_fits", "nls", "ols", "pca", "pcr",
    "penalty_path", "plots", "progress", "progress_bar", "proposition_1", "read_table", "restricted_eigenvalue",
    "t_power", "widgets",
]  # fmt: skip

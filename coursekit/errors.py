"""The errors that coursekit raises on bad input. Each is a `ValueError`."""


class FormulaError(ValueError):
    """A formula cannot be parsed or evaluated."""


class FileFormatError(ValueError):
    """A file is malformed, or can be read in more than one way."""


class SizeLimitError(ValueError):
    """An input exceeds a documented size limit."""


class ConvergenceError(ValueError):
    """A numerical solver stopped without reaching a solution."""


class SeparationError(ValueError):
    """The predictors separate the two classes, so the likelihood has no maximum."""


class UnavailableInferenceError(AttributeError, ValueError):
    """A prediction-only fit was asked for a standard error, test or interval."""


class MissingValuesError(ValueError):
    """The data have missing values. `problem` locates them, and `advice` says what to do."""

    def __init__(self, problem: str, advice: str) -> None:
        super().__init__(problem, advice)
        self.problem, self.advice = problem, advice

    def __str__(self) -> str:
        return f"{self.problem} {self.advice}"


class DependentColumnsError(ValueError):
    """The design matrix is rank deficient. `names` lists the linearly dependent columns."""

    def __init__(self, message: str, names: list[str]) -> None:
        super().__init__(message, names)
        self.names = names

    def __str__(self) -> str:
        return str(self.args[0])


class CommandError(ValueError):
    """A command cannot proceed. The command line reports it without a traceback."""

"""The functions with which an author declares an exercise."""

from collections.abc import Callable, Mapping

from coursekit.exercises.base import ChoiceExercise, Exercise, FunctionExercise, InputGenerator, ValueExercise


def function(
    id: str,
    *,
    inputs: InputGenerator,
    hint: str,
    moral: str,
    mistakes: Mapping[str, Callable[..., object]],
    tolerance: float = 1e-6,
    compare_by: Callable[..., object] | None = None,
) -> Callable[[Callable[..., object]], Exercise]:
    """Declare an exercise whose solution is the decorated function.

    Parameters
    ----------
    id : str
        "notebook.number". Students keep their answers by id, so never reuse one.
    inputs : callable
        `inputs(rng)` returns the arguments of one trial.
    hint : str
    moral : str
        The message that a correct answer gets. It must be true of every answer that passes.
    mistakes : dict
        The message for each common mistake, mapped to a function that makes it.
    tolerance : float, default 1e-6
        The relative tolerance.
    compare_by : callable, optional
        If correct results can differ, `compare_by(result, *inputs)` returns what they have in common.

    Returns
    -------
    callable
        The decorator.

    Examples
    --------
    >>> declare = function("9.8", inputs=lambda rng: (rng.normal(size=5),), hint="Add.", moral="Yes.", mistakes={})
    >>> declare(lambda y: y.sum()).check(sum).passed
    True
    """
    return lambda solve: FunctionExercise(
        id, solve.__name__, hint, moral, mistakes, solve, inputs, tolerance, compare_by
    )


def value(
    id: str, *, hint: str, moral: str, mistakes: Mapping[str, Callable[[], object]], tolerance: float | None = None
) -> Callable[[Callable[[], object]], Exercise]:
    """Declare an exercise whose answer is the value that the decorated function returns.

    Parameters
    ----------
    id, hint, moral, mistakes
        As in `function`, with functions of no argument.
    tolerance : float, optional
        A relative tolerance. By default an int must be exact, and a float needs two significant digits or more.

    Returns
    -------
    callable
        The decorator.

    Examples
    --------
    >>> exercise = value("9.8", hint="Divide.", moral="Yes.", mistakes={})(lambda: 2 / 3)
    >>> [exercise.check(answer).passed for answer in (0.67, 0.667, 0.66, 0.7)]
    [True, True, False, False]
    """
    return lambda solve: ValueExercise(id, solve.__name__, hint, moral, mistakes, solve, tolerance)


def choice(id: str, *, name: str, answer: str, hint: str, moral: str, wrong: Mapping[str, str]) -> Exercise:
    """Declare a multiple-choice exercise.

    Parameters
    ----------
    id, hint, moral
        As in `function`.
    name : str
        The variable that the notebook's cell defines.
    answer : str
        The correct letter. Use a, b, c and d about equally often, and never change a published one.
    wrong : dict
        Each other letter, mapped to why it is wrong.

    Returns
    -------
    Exercise

    Examples
    --------
    >>> choice("9.8", name="x", answer="b", hint="Read.", moral="Yes.", wrong={"a": "No."}).check("B").passed
    True
    """
    return ChoiceExercise(id, name, hint, moral, {message: letter for letter, message in wrong.items()}, answer)

"""The three kinds of exercise: write a function, compute a value, or make a choice."""

import annotationlib
import ast
import copy
import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
lazy from IPython.display import display

from coursekit._formatting import format_list
from coursekit.exercises.execution import CallResult, call_function, find_placeholders
from coursekit.exercises.feedback import Feedback, Solution, Status
from coursekit.exercises.formatting import format_comparison, format_value
from coursekit.exercises.matching import Comparator, compare_relative, compare_rounded, is_match
from coursekit.exercises.verdicts import record_verdict

type InputGenerator = Callable[[np.random.Generator], tuple[object, ...]]

TRIAL_COUNT = 8
PERCENTAGE = re.compile(r"\s*(\d+(?:[.,]\d+)?)\s*%\s*")


@dataclass(repr=False, eq=False)
class Exercise:
    """A checked exercise.

    Attributes
    ----------
    id : str
    name : str
        The variable or function that the notebook's cell defines.
    answer : object
        An answer that passes: the solution's function, value or letter.
    mistakes : dict
        The message for each common incorrect solution, mapped to that solution.

    Examples
    --------
    >>> exercise = ck.exercise("0.2")
    >>> exercise.check(lambda y, guesses: sum((y - guesses) ** 2)).passed
    True
    """

    id: str
    name: str
    hint_text: str
    success_message: str
    mistakes: Mapping[str, Any]
    _latest: tuple[int, Feedback] | None = field(default=None, init=False)  # with its cell's execution count

    @property
    def answer(self) -> object:
        raise NotImplementedError

    def check(self, answer: object) -> Feedback:
        """Return `Feedback` that says whether `answer` is right and, if not, what went wrong."""
        feedback = self._check_placeholders(answer)
        feedback = self._grade(answer) if feedback is None else feedback
        if feedback.status != "not attempted":
            record_verdict(self.id, feedback.passed)
        self._display_previous(feedback)
        return feedback

    def hint(self) -> Feedback:
        """Return a hint, as `Feedback`."""
        self._display_previous(feedback := self._make_feedback("hint", self.hint_text))
        return feedback

    def solution(self) -> Solution:
        """Return the code that the checker itself runs."""
        self._display_previous(None)
        return Solution(self._format_solution())

    def __repr__(self) -> str:
        return f"Exercise {self.id}: call .check({self.name}), .hint() or .solution()"

    def _grade(self, answer: object) -> Feedback:
        raise NotImplementedError

    def _format_solution(self) -> str:
        raise NotImplementedError

    def _make_feedback(self, status: Status, message: str, details: str = "") -> Feedback:
        return Feedback(self.id, status, message, details)

    def _format_instruction(self) -> str:
        return "Replace the `...` with your answer."

    def _check_placeholders(self, answer: object) -> Feedback | None:
        parts = answer if isinstance(answer, tuple | list) else [answer]
        if not (blanks := [position for position, part in enumerate(parts, start=1) if part is ...]):
            return None
        if len(blanks) == len(parts):
            return self._make_feedback("not attempted", self._format_instruction())
        return self._make_feedback("incomplete", f"Part {format_list(blanks)} of your {len(parts)} is still `...`.")

    def _display_previous(self, current: Feedback | None) -> None:
        """A cell shows only its last value, so display the verdict or hint that `current` would hide."""
        if (shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython()) in (None, False):
            return
        if (
            self._latest
            and self._latest[0] == shell.execution_count
            and not (previous := self._latest[1]).was_displayed
        ) and (current is None or (previous.status == "hint") != (current.status == "hint")):
            display(previous)
        self._latest = None if current is None else (shell.execution_count, current)


@dataclass(repr=False, eq=False)
class FunctionExercise(Exercise):
    solve: Callable[..., object]
    inputs: InputGenerator
    tolerance: float
    compare_by: Callable[..., object] | None

    @property
    def answer(self) -> Callable[..., object]:
        return self.solve

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solve, annotation_format=annotationlib.Format.STRING).parameters)

    def _format_solution(self) -> str:
        return f"def {self._format_call()}:\n{textwrap.indent(_get_body(self.solve), '    ')}"

    def _format_call(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    def _grade(self, answer: object) -> Feedback:
        if not callable(answer):
            return self._make_feedback("wrong", f"Pass the function itself, without calling it: `.check({self.name})`.")
        for trial in range(TRIAL_COUNT):
            inputs = self.inputs(np.random.default_rng([trial, *map(int, self.id.split("."))]))
            result = call_function(answer, inputs)
            feedback = self._grade_trial(answer, inputs, result)
            if feedback is not None or trial == TRIAL_COUNT - 1:
                break
        feedback = self._make_feedback("correct", self.success_message) if feedback is None else feedback
        if result.output:
            feedback.details = f"{feedback.details}\n\nYour function printed:\n{result.output}".strip()
        return feedback

    def _grade_trial(
        self, answer: Callable[..., object], inputs: tuple[object, ...], result: CallResult
    ) -> Feedback | None:
        """Return the feedback on one call, or None if its result is right."""
        given, expected = result.value, self.solve(*copy.deepcopy(inputs))
        if not result.error and self._is_same(given, expected, inputs):
            return None
        lines, is_stub = find_placeholders(answer)
        if is_stub:
            return self._make_feedback("not attempted", self._format_instruction())
        arguments = "\n".join(f"{name} = {format_value(x)}" for name, x in zip(self.parameters, inputs, strict=True))
        if lines:
            return self._make_feedback(
                "incomplete", f"Complete {format_list(f'`{line}`' for line in lines)}.", result.error
            )
        if result.error:
            message = f"Your function raised an error when called as `{self._format_call()}`."
            return self._make_feedback("wrong", message, f"{arguments}\n\n{result.error}")
        if (feedback := self._check_placeholders(given)) is not None:
            return feedback
        if given is None:
            return self._make_feedback("wrong", "Your function returned None. Is its `return` missing?")
        return self._make_feedback(
            "wrong", self._diagnose(given, expected, inputs), f"{arguments}\n{format_comparison(given, expected)}"
        )

    def _diagnose(self, given: object, expected: object, inputs: tuple[object, ...]) -> str:
        for message, incorrect_solution in self.mistakes.items():
            with np.errstate(all="ignore"):
                incorrect = call_function(incorrect_solution, inputs)
            if not incorrect.error and self._is_same(given, incorrect.value, inputs):
                return message
        for decimals in range(7):
            if is_match(given, expected, lambda a, b: np.isclose(a, np.round(b, decimals), rtol=1e-12, atol=0)):  # noqa: B023
                return "Your result is rounded. Return it without rounding."
        return "On this input, your function does not give the expected result."

    def _is_same(self, given: object, expected: object, inputs: tuple[object, ...]) -> bool:
        if self.compare_by:
            try:
                given, expected = self.compare_by(given, *inputs), self.compare_by(expected, *inputs)
            except TypeError, ValueError, LookupError, AttributeError:
                return False
        return is_match(given, expected, compare_relative(self.tolerance))


@dataclass(repr=False, eq=False)
class ValueExercise(Exercise):
    solve: Callable[[], object]
    tolerance: float | None

    @cached_property
    def answer(self) -> object:
        return self.solve()

    def _format_solution(self) -> str:
        statements, _, result = f"\n{_get_body(self.solve)}".rpartition("\nreturn ")
        return f"{statements}\n{self.name} = {result}".strip()

    def _format_instruction(self) -> str:
        return f"{super()._format_instruction()} {self._format_precision()}"

    def _format_precision(self) -> str:
        if np.asarray(self.answer).dtype.kind != "f":
            return "Give the exact value."
        return (
            "Give two significant digits or more." if self.tolerance is None else f"It may be {self.tolerance:.2%} off."
        )

    def _grade(self, answer: object) -> Feedback:
        if isinstance(answer, str) and (percentage := PERCENTAGE.fullmatch(answer)):
            answer = float(percentage[1].replace(",", ".")) / 100
        precise, rounded = (
            (compare_rounded(), compare_rounded(2))
            if self.tolerance is None
            else [compare_relative(self.tolerance)] * 2
        )
        mistake = self._find_mistake(answer, precise)
        is_right = is_match(answer, self.answer, precise)
        if not is_right and not mistake:
            is_right, mistake = is_match(answer, self.answer, rounded), self._find_mistake(answer, rounded)
            if is_right and mistake:
                is_right, mistake = (
                    False,
                    "Give three significant digits: with two, a common mistake has this value too.",
                )
        if is_right:
            return self._make_feedback("correct", self.success_message)
        return self._make_feedback(
            "wrong", mistake or self._diagnose(answer, rounded), f"you gave: {format_value(answer)}"
        )

    def _find_mistake(self, answer: object, compare: Comparator) -> str | None:
        return next((message for message, solve in self.mistakes.items() if is_match(answer, solve(), compare)), None)

    def _diagnose(self, answer: object, compare: Comparator) -> str:
        if is_match(answer, self.answer, lambda given, expected: compare(given / 100, expected)):
            return "That is 100 times the expected value. Write a percentage as a proportion: 0.25 for 25%."
        if is_match(answer, self.answer, compare_rounded(1)):
            return f"That is rounded too much. {self._format_precision()}"
        return "That is not the expected value. Check each step of your method."


@dataclass(repr=False, eq=False)
class ChoiceExercise(Exercise):
    letter: str

    @property
    def answer(self) -> str:
        return self.letter

    def _format_solution(self) -> str:
        return f'{textwrap.indent(textwrap.fill(self.success_message, 100), "# ")}\n{self.name} = "{self.letter}"'

    def _grade(self, answer: object) -> Feedback:
        for message, letter in {**self.mistakes, self.success_message: self.letter}.items():
            if is_match(answer, letter, np.equal):
                return self._make_feedback("correct" if letter == self.letter else "wrong", message)
        letters = ", ".join(f'"{letter}"' for letter in sorted([self.letter, *self.mistakes.values()]))
        return self._make_feedback("wrong", f"Answer with one letter, in quotes: {letters}.")


def _get_body(function: Callable[..., object]) -> str:
    """Return a function's source, comments included, without its decorator and header."""
    source = inspect.getsource(function)
    definition = ast.parse(source).body[0]
    assert isinstance(definition, ast.FunctionDef) and definition.returns, "a solution needs a return annotation"
    return textwrap.dedent("\n".join(source.splitlines()[definition.returns.end_lineno :]))

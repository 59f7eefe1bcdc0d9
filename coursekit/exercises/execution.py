"""Calling a student's function: its printing is capped, and `sys.exit` is an ordinary error."""

import ast
import copy
import inspect
import io
import textwrap
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from coursekit.exercises.formatting import truncate_text

MAX_OUTPUT_LENGTH = 1000


class CallResult(NamedTuple):
    value: object
    error: str  # the traceback, or "" if the call returned
    output: str


class _CappedStream(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(MAX_OUTPUT_LENGTH + 1 - self.tell(), 0)])
        return len(text)


def call_function(function: Callable[..., object], arguments: tuple[object, ...]) -> CallResult:
    """Call `function` on a copy of `arguments`."""
    stream, value, error_text = _CappedStream(), None, ""
    try:
        with redirect_stdout(stream), redirect_stderr(stream):
            value = function(*copy.deepcopy(arguments))
    except (Exception, SystemExit) as error:
        own_frames = error.__traceback__ and error.__traceback__.tb_next
        error_text = "".join(map(truncate_text, traceback.format_exception(type(error), error, own_frames, 2, False)))
    return CallResult(value, error_text, truncate_text(stream.getvalue(), MAX_OUTPUT_LENGTH))


def find_placeholders(function: Callable[..., object]) -> tuple[list[str], bool]:
    """Return the lines that still have `...` outside an index, and whether the function is only its stub."""
    try:
        source = textwrap.dedent(inspect.getsource(function))
        definition = ast.parse(source).body[0]
    except OSError, TypeError, SyntaxError:
        return [], False
    if not isinstance(definition, ast.FunctionDef) or definition.name != getattr(function, "__name__", ""):
        return [], False
    indexes = {*ast.walk(node.slice) for node in ast.walk(definition) if isinstance(node, ast.Subscript)}
    ellipses = [node for node in ast.walk(definition) if isinstance(node, ast.Constant) and node.value is ...]
    line_numbers = sorted({node.lineno for node in ellipses if node not in indexes})
    computations = ast.Call | ast.BinOp | ast.Subscript | ast.Attribute | ast.Compare
    is_stub = not any(isinstance(node, computations) for statement in definition.body for node in ast.walk(statement))
    return [source.splitlines()[number - 1].strip() for number in line_numbers], is_stub and bool(line_numbers)

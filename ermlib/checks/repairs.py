"""Find the line of an answer in which one small, common slip is all that is wrong.

Copies of the student's own code are edited and tried. The student is told the line and the kind
of slip, and never the edit.
"""

import ast
import inspect
import textwrap
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from ermlib.checks.edits import small_edits
from ermlib.checks.trial import Answer, OutOfTime, quietly

SECONDS, SECONDS_FOR_ONE = 3.0, 1.0


def find_slip(answer: Answer, passes: Callable[[Answer], bool]) -> tuple[str, str] | None:
    """The line and the kind of slip, if mending it makes the answer pass on every input."""
    try:
        module, lines = _parse(answer)
    except (OSError, TypeError, SyntaxError):
        return None
    # LAPACK prints complaints about NaN and may hang on infinity, so those edits stop earlier.
    on_nan: Any = "raise" if any("linalg" in line for line in lines) else "ignore"
    deadline = time.thread_time() + SECONDS
    for kind, parent, field, replacement, line in small_edits(module):
        original = getattr(parent, field)
        setattr(parent, field, replacement)
        with (
            suppress(Exception, OutOfTime),
            quietly(SECONDS_FOR_ONE),
            np.errstate(all=on_nan, under="ignore"),
        ):
            namespace = _namespace(answer)
            exec(compile(ast.fix_missing_locations(module), "<edited>", "exec"), namespace)
            if passes(namespace[answer.__name__]):
                return lines[line - 1].strip(), kind
        setattr(parent, field, original)
        if time.thread_time() > deadline:
            break
    return None


def _parse(answer: Answer) -> tuple[ast.Module, list[str]]:
    """The answer and the student's own functions that it calls, as one module."""
    called = inspect.getclosurevars(answer).globals.values()
    helpers = [f for f in called if getattr(f, "__globals__", None) is answer.__globals__]
    functions = [f for f in dict.fromkeys([answer, *helpers]) if f.__name__ != "<lambda>"]
    if answer not in functions:
        raise TypeError("a lambda's source cannot be told from the line around it")
    source = "\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
    module = ast.parse(source)
    for definition in module.body:
        definition.decorator_list = []  # type: ignore[attr-defined]
    for node in ast.walk(module):
        # An edited exponent could ask for an integer of a billion digits. A float just overflows.
        is_power = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow)
        if is_power and type(getattr(base := vars(node)["left"], "value", None)) is int:
            base.value = float(base.value)
    return module, source.splitlines()


def _namespace(answer: Answer) -> dict[str, Any]:
    return {**answer.__globals__, **inspect.getclosurevars(answer).nonlocals, "_np": np}

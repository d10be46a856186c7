"""Call a student's function on one input, and record whatever goes wrong."""

import copy
import inspect
import io
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from ermlib.checks.authoring import Exercise, Inputs, Wrong
from ermlib.checks.results import Expected, disagreement, values_of

Answer = Callable[..., Any]

IN_PLACE = (
    "the input was changed in place, so the caller's data is spoiled. Operations such as *=, "
    ".sort() and a[i] = ... write into the array, and so does any other name for it or slice "
    "of it: work on a .copy()."
)
# Words in an exception's name or text, and the mistake that they show.
EXCEPTION_CAUSES = {
    ("UnboundLocalError",): "a variable is read before it has been given a value.",
    ("NameError",): "a name is misspelled, or the cell that defines it has not been run.",
    ("ModuleNotFoundError", "ImportError"): "the answer imports something that is not installed.",
    ("MemoryError",): "an array is far too large.",
    ("truth value of an array",): "`if`, `and`, `or`, max or min is given a whole array. "
    "np.where, np.maximum and np.minimum work entry by entry.",
    ("arrays can be converted to",): "a function for single numbers, such as float or one from "
    "math, is given a whole array. Use NumPy's.",
    ("xor", "for ^"): "^ is not a power in Python. Write **.",
    ("must be integers", "only integers", "interpreted as an integer", "of integer"): "an index "
    "or a count is not an integer. /, np.ceil and np.floor all give floats.",
    ("Cannot cast ufunc",): "fractions are written into an array of integers. Make it of floats.",
    (
        "to negative integer powers",
    ): "an integer is raised to a negative power. Write 10.0, not 10.",
}
# These are only symptoms, so a better diagnosis takes their place.
EXCEPTION_HINTS = {
    ("out of bounds", "out of range"): "an index runs past the end. The last is the length - 1.",
    ("Singular matrix",): "the matrix has no inverse. Is a term missing from it?",
    ("must be square",): "solve or inv is given a matrix that is not square.",
    ("broadcast", "matmul", "not aligned", "dimension"): "two shapes do not fit together. Print "
    "the shapes in that line.",
    ("ZeroDivisionError",): "a division by zero.",
}


@dataclass
class Trial:
    """One call. It passed if there is no `problem`."""

    inputs: Inputs
    expected: Expected | None
    result: Any = None
    values: list[np.ndarray] | None = None
    problem: str | None = None
    mistake: str | None = None
    is_certain: bool = False  # whether the mistake was seen, and not inferred
    error: BaseException | None = None


def run_trial(
    exercise: Exercise, answer: Answer, inputs: Inputs, expected: Expected | None
) -> Trial:
    """Call `answer` on copies of the inputs, by position. With nothing expected, only call it."""
    trial = Trial(inputs, expected)
    copies = {k: v if callable(v) else copy.deepcopy(v) for k, v in inputs.items()}
    try:
        trial.result = answer(*copies.values())
    except (Exception, SystemExit) as error:
        _record_exception(trial, answer, error)
        return trial
    try:
        trial.is_certain = True
        _require_clean_return(trial, copies)
        trial.is_certain = False
        if expected:
            trial.values = values_of(exercise, inputs, trial.result, expected)
            trial.problem = disagreement(exercise, trial.values, expected)
    except Wrong as wrong:
        trial.problem, trial.mistake = str(wrong), wrong.mistake
    return trial


class OutOfTime(BaseException):
    """Not an Exception, so that an answer's own `except` does not catch it."""


@contextmanager
def quietly(seconds: float) -> Iterator[None]:
    """Silence calls that only serve a diagnosis, and raise OutOfTime if one never ends."""
    deadline = time.thread_time() + seconds

    def watch(frame: Any, event: str, argument: Any) -> Any:
        # A library is never stopped halfway, since it may be importing or holding a lock.
        if frame.f_code.co_filename.startswith((sys.prefix, sys.base_prefix, "<frozen")):
            return None
        if frame.f_globals.get("__name__", "").startswith("ermlib"):
            return None
        if time.thread_time() > deadline:
            raise OutOfTime
        return watch

    previous = sys.gettrace()
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        sys.settrace(watch)
        try:
            yield
        finally:
            sys.settrace(previous)


def student_frames(answer: Answer, error: BaseException) -> traceback.StackSummary:
    """The part of the traceback that lies in the student's notebook."""
    notebook = getattr(inspect.unwrap(answer), "__globals__", None)
    steps = traceback.walk_tb(error.__traceback__)
    return traceback.StackSummary.extract(s for s in steps if s[0].f_globals is notebook)


def _require_clean_return(trial: Trial, copies: Inputs) -> None:
    is_iterator = isinstance(trial.result, Iterator)
    if is_iterator:
        trial.result = None  # it would show as a memory address
    for name, before in trial.inputs.items():
        if isinstance(before, np.ndarray) and not np.array_equal(
            before, copies[name], equal_nan=before.dtype.kind == "f"
        ):
            raise Wrong(f"After the call, {name} is no longer what it was.", {IN_PLACE: True})
    if is_iterator:
        raise Wrong(
            "Your function returned a generator or an iterator.",
            {"the items are not collected. Make a list(...) of them.": True},
        )
    if trial.result is None:
        raise Wrong(
            "Your function returned None.",
            {"no return statement is reached, or what it returns was never given a value.": True},
        )


def _record_exception(trial: Trial, answer: Answer, error: BaseException) -> None:
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    text, frames = f"{kind}: {str(error)[:300]}", student_frames(answer, error)
    trial.error, trial.problem = error, f"Your function raised {text}"
    if frames and frames[-1].line:
        trial.problem += f" (in {frames[-1].name}, at `{frames[-1].line}`)"
    if isinstance(error, TypeError) and not frames:
        trial.mistake = f"the def line was changed. It should take ({', '.join(trial.inputs)})."
    trial.mistake = trial.mistake or _look_up(text, EXCEPTION_CAUSES)
    trial.is_certain = trial.mistake is not None
    trial.mistake = trial.mistake or _look_up(text, EXCEPTION_HINTS)


def _look_up(text: str, table: dict[tuple[str, ...], str]) -> str | None:
    return next((hint for words, hint in table.items() if any(w in text for w in words)), None)

"""Calls a student's function, and turns whatever goes wrong into a short verdict."""

import copy
import inspect
import traceback
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NoReturn

import numpy as np

from ermlib.checks.verdicts import CheckFailed, NotAttempted, listing, paragraph, show

BROADCAST = (
    "a column of shape (n, 1) was broadcast against a vector of shape (n,), which gives an "
    "n × n table. Print the shapes along the way; ravel() makes a column a vector."
)
IN_PLACE = (
    "the input was changed in place, so the caller's data is spoiled. Operations such as *=, "
    ".sort() and a[i] = ... write into the array: work on a .copy()."
)


class Trial:
    """One run of one check. It remembers the latest call, which a rejection shows."""

    def __init__(self, exercise_id: str, answer: Callable[..., Any]) -> None:
        self.exercise_id = exercise_id
        self.answer = answer
        self.calls = 0
        # A fixed seed: the same answer always gets the same verdict.
        self.rng = np.random.default_rng(0)
        self._arguments: dict[str, Any] = {}
        self._result: Any = None
        if not callable(answer):
            self.reject(
                f"The check needs your function, and was given a value of type "
                f"{type(answer).__name__}. Pass its name without parentheses. If you have used "
                "that name for something else, run the cell that defines the function again."
            )

    def call(self, **arguments: Any) -> Any:
        """The answer's result on copies of `arguments`, which are passed by position."""
        self.calls += 1
        self._arguments, self._result = arguments, None
        copies = copy.deepcopy(arguments)
        try:
            self._result = self.answer(*copies.values())
        except NotImplementedError as error:
            raise self._not_attempted(error) from None
        except (Exception, SystemExit) as error:
            self._reject_exception(error)
        for name, before in arguments.items():
            if isinstance(before, np.ndarray) and _differ(before, copies[name]):
                self.reject(f"After the call, {name} is no longer what it was.", {IN_PLACE: True})
        if self._result is None:
            self.reject("Your function returned None.", {"there is no return statement.": True})
        if isinstance(self._result, Iterator):
            self._result = None  # it would show as a memory address
            self.reject("Your function returned a generator or iterator. Make it a list(...).")
        return self._result

    def array(self, value: Any, shape: tuple[int, ...], name: str = "The result") -> np.ndarray:
        """`value` as finite floats of the given shape; () stands for a single number."""
        try:
            numbers = np.asarray(value)
            if numbers.dtype.kind not in "iufO":
                raise TypeError
            numbers = numbers.astype(float)
        except (TypeError, ValueError, OverflowError):
            from_lstsq = isinstance(value, tuple) and len(value) == 4
            self.reject(
                f"{name} should be {_describe(shape)}, made of real numbers.",
                {"np.linalg.lstsq returns four things. Take the first, with [0].": from_lstsq},
            )
        if numbers.shape != shape:
            self._reject_shape(numbers.shape, shape, name)
        if not np.isfinite(numbers).all():
            self.reject(f"{name} holds NaN or infinity. Look for a division by zero or a gap.")
        return numbers

    def number(self, value: Any, name: str = "The result") -> float:
        return float(self.array(value, (), name))

    def parts(self, value: Any, *names: str) -> list[Any]:
        """The items of a result that should be a tuple with these names."""
        is_array = isinstance(value, np.ndarray) and value.ndim > 0
        if not (is_array or isinstance(value, tuple | list)) or len(value) != len(names):
            self.reject(f"Expected {len(names)} things: ({', '.join(names)}).")
        return list(value)

    def reject(self, problem: str, slips: Mapping[str, Any] | None = None) -> NoReturn:
        """Fail. `slips` maps a known mistake to whether the result fits it; the first is named."""
        lines = [f"{self.exercise_id}: failed."]
        if self._arguments:
            lines += ["Called with", listing(self._arguments)]
        if self._result is not None:
            lines += ["it returned", "    " + show(self._result).replace("\n", "\n    ")]
        lines.append(paragraph(problem))
        for mistake, fits in (slips or {}).items():
            if fits:
                lines.append(paragraph(f"Likely mistake: {mistake}"))
                break
        raise CheckFailed("\n".join(lines)) from None

    def _reject_shape(self, got: tuple[int, ...], shape: tuple[int, ...], name: str) -> NoReturn:
        rows = {len(a) for a in self._arguments.values() if isinstance(a, np.ndarray) and a.ndim}
        is_table = len(shape) == 1 and len(got) == 2
        self.reject(
            f"{name} should be {_describe(shape)}, and is {_describe(got)}.",
            {
                "the result has an axis too many; ravel() removes it.": is_table and 1 in got,
                BROADCAST: is_table and got[0] == shape[0] and got[1] in rows,
                "the result is transposed.": len(got) == 2 and got == shape[::-1],
            },
        )

    def _not_attempted(self, error: NotImplementedError) -> NotAttempted:
        frames = self._student_frames(error)
        function = frames[-1].name if frames else "your function"
        advice = f"In {function}, replace `raise NotImplementedError()` with your code."
        return NotAttempted(
            f"{self.exercise_id}: not attempted.\n"
            + paragraph(f"{advice} Run that cell, then this one.")
        )

    def _reject_exception(self, error: BaseException) -> NoReturn:
        problem = f"Your function raised {type(error).__name__}: {str(error)[:300]}"
        frames = self._student_frames(error)
        if frames and frames[-1].line:
            problem += f" (in {frames[-1].name}, at `{frames[-1].line}`)"
        arguments = ", ".join(self._arguments)
        self.reject(
            problem,
            {
                f"the def line was changed. It should take ({arguments}).": (
                    isinstance(error, TypeError) and not frames
                ),
                "a name is misspelled, or the cell that defines it has not been run.": (
                    isinstance(error, NameError)
                ),
                "`if`, `and`, `or`, max or min is given a whole array. np.where, np.maximum and "
                "np.minimum work entry by entry.": "truth value of an array" in str(error),
                "two shapes do not fit together. Print the shapes in that line.": (
                    "broadcast" in str(error) or "matmul" in str(error)
                ),
            },
        )

    def _student_frames(self, error: BaseException) -> traceback.StackSummary:
        """The part of the traceback that lies in the student's notebook."""
        notebook = getattr(inspect.unwrap(self.answer), "__globals__", None)
        steps = traceback.walk_tb(error.__traceback__)
        return traceback.StackSummary.extract(s for s in steps if s[0].f_globals is notebook)


def _differ(before: np.ndarray, after: np.ndarray) -> bool:
    return not np.array_equal(before, after, equal_nan=before.dtype.kind == "f")


def _describe(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"

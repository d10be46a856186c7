"""The two ways in which a check stops, and how they look in a notebook."""

import textwrap
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

LARGEST_ARRAY_SHOWN = 24
LINE_WIDTH = 76


class Verdict(AssertionError):
    """A check that did not pass. It raises because that is how nbgrader withholds the points."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback through the check's own code.
        return str(self).splitlines()


class NotAttempted(Verdict):
    """The function still holds its stub."""

    @classmethod
    def report(cls, exercise_id: str, function: str) -> Self:
        advice = (
            f"In {function}, replace `raise NotImplementedError()` with your code. "
            "Run that cell, then this one."
        )
        return cls(f"{exercise_id}: not attempted.\n{paragraph(advice)}")


class CheckFailed(Verdict):
    """The function is wrong. `mistake` is the same text for everyone who made that mistake."""

    mistake: str | None = None

    @classmethod
    def report(
        cls,
        exercise_id: str,
        problem: str | None,
        inputs: Mapping[str, Any] | None = None,
        result: Any = None,
        line: str | None = None,
        mistake: str | None = None,
    ) -> Self:
        lines = [f"{exercise_id}: failed."]
        if inputs:
            lines += ["Called with", listing(inputs)]
        if result is not None:
            lines += ["it returned", textwrap.indent(show(result), "    ")]
        sentence, _, values = (problem or "").partition("\n")
        lines += [paragraph(sentence), textwrap.indent(values, "    ")]
        if line:
            lines += ["Look at this line:", f"    {line}"]
        if mistake:
            lines.append(paragraph(f"Likely mistake: {mistake}"))
        failure = cls("\n".join(filter(None, lines)))
        failure.mistake = mistake
        return failure


def paragraph(text: str) -> str:
    return textwrap.fill(text, LINE_WIDTH, break_long_words=False, break_on_hyphens=False)


def listing(values: Mapping[str, Any]) -> str:
    """One indented `name = value` for each entry, with a matrix's rows aligned."""
    lines = []
    for name, value in values.items():
        prefix = f"    {name} = "
        lines.append(prefix + show(value).replace("\n", "\n" + " " * len(prefix)))
    return "\n".join(lines)


def show(value: Any) -> str:
    """A short, rounded form of an argument or a result."""
    if isinstance(value, np.ndarray) and value.ndim > 0:
        if value.size > LARGEST_ARRAY_SHOWN:
            return f"an array of shape {value.shape}"
        return np.array2string(value, max_line_width=60, separator=", ", formatter={"all": show})
    if isinstance(value, np.ndarray | np.generic):
        value = value.item()
    if isinstance(value, float):
        return f"{value + 0.0:.6g}"  # adding 0.0 drops the sign of a zero
    if isinstance(value, list | tuple):
        return _show_sequence(value)
    if callable(value):
        return (getattr(value, "__doc__", None) or "a function").strip().splitlines()[0]
    return textwrap.shorten(repr(value), 200)


def _show_sequence(values: list[Any] | tuple[Any, ...]) -> str:
    if len(values) > LARGEST_ARRAY_SHOWN:
        return f"a {type(values).__name__} of {len(values)} items"
    items = [show(item) for item in values]
    text = ", ".join(items)
    if len(text) > 60 or "\n" in text:
        text = ",\n".join(items).replace("\n", "\n ")
    return f"[{text}]" if isinstance(values, list) else f"({text})"

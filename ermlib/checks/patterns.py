"""Slips that show in how a result differs from the right one, whatever the exercise."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ermlib.checks.authoring import Inputs
from ermlib.checks.results import close

NEARLY_RIGHT = (
    "the result is close, but not close enough. Is something rounded, a search stopped too "
    "soon, a grid too coarse, or a count off by one?"
)


def exact_patterns(got: np.ndarray, right: np.ndarray, inputs: Inputs) -> list[str]:
    """Each slip that would turn `right` into `got`, the likeliest first."""
    fits = [slip for slip, outcome in _outcomes(right, inputs) if close(got, outcome)]
    if got.size == 1 and _is_position(float(got.sum()), right, inputs):
        fits.insert(0, "this is a position, and the value at that position is wanted.")
    return fits


def rough_patterns(got: np.ndarray, right: np.ndarray, inputs: Inputs) -> list[str]:
    """Descriptions that narrow the search, for when no exact slip fits."""
    length = np.linalg.norm(got) or 1
    is_vector = got.ndim == 1 and len(got) > 1
    fits = {
        "only entry 0 is wrong. Look at how the first entry is treated.": (
            is_vector and close(got[1:], right[1:])
        ),
        "only the last entry is wrong. Does a loop or a slice stop one short?": (
            is_vector and close(got[:-1], right[:-1])
        ),
        "the entries are in the right proportions, but all are scaled by a wrong factor.": (
            is_vector and close(got / length * np.linalg.norm(right), right)
        ),
        NEARLY_RIGHT: close(got, right, 0.01),
    }
    return [text for text, fit in fits.items() if fit]


def _outcomes(right: np.ndarray, inputs: Inputs) -> Iterator[tuple[str, np.ndarray]]:
    yield "the sign is reversed. Look at the order of a subtraction.", -right
    yield "the sign is lost.", np.abs(right)
    yield "the result is squared, or a square root is missing.", right**2
    yield "a square root is taken, or a square is missing.", np.sqrt(np.abs(right))
    yield "a fraction is upside down.", 1 / right
    yield "the result is off by one.", right + 1
    yield "the result is off by one.", right - 1
    yield "this is one minus the result.", 1 - right
    yield (
        (
            "the fractions are cut off. An array made from integers, as by np.zeros_like, can hold "
            "only integers, and // and int() round too."
        ),
        np.trunc(right),
    )
    for digits in range(4):
        yield "the result is rounded. Return it in full.", np.round(right, digits)
    for factor in (2, 4, 100):
        yield f"the result is {factor} times too large.", right * factor
        yield f"the result is {factor} times too small.", right / factor
    if right.ndim:
        yield "the entries are in reverse order.", right[::-1]
        yield "the entries are sorted. Keep their order.", np.sort(right)
        yield "the first entry has gone to the end.", np.roll(right, -1, axis=-1)
    tables = [value for value in inputs.values() if isinstance(value, np.ndarray) and value.ndim]
    if tables:
        n, d = np.float64(len(tables[0])), tables[0].shape[-1]
        yield "a factor 1/n is missing, as when a sum stands for an average.", right * n
        yield "divided by n once too often.", right / n
        yield "divided by n - 1 where n belongs.", right * n / (n - 1)
        yield "divided by n where n - 1 belongs.", right * (n - 1) / n
        yield "divided by the number of columns, and not of rows.", right * n / d
    for name, value in inputs.items():
        if isinstance(value, float | int) and value > 0:
            for power in (1, 2):
                yield f"a factor of `{name}` is missing.", right / value**power
                yield f"there is a factor of `{name}` too many.", right * value**power
                yield f"a term in `{name}` is missing.", right - value**power
                yield f"there is a term in `{name}` too many.", right + value**power
        elif isinstance(value, np.ndarray) and value.shape == right.shape:
            with suppress(TypeError):  # an array of text
                yield f"`{name}` is added once too often, or not subtracted.", right + value
                yield f"`{name}` is subtracted, or not added back.", right - value
                yield f"`{name}` is returned as it came.", value


def _is_position(position: float, right: np.ndarray, inputs: Inputs) -> bool:
    vectors = [v for v in inputs.values() if isinstance(v, np.ndarray) and v.ndim == 1]
    return position.is_integer() and any(
        0 <= position < len(order) and close(order[int(position)], right)
        for vector in vectors
        if vector.dtype.kind in "iuf"
        for order in (vector, np.sort(vector), np.unique(vector))
    )

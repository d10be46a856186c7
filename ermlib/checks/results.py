"""Judge one result against the values that the worked solution gave."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypedDict

import numpy as np

from ermlib.checks.authoring import Exercise, Inputs, Wrong
from ermlib.checks.verdicts import LARGEST_ARRAY_SHOWN, show

Shape = tuple[int, ...]
Signature = list[float] | str


class Expected(TypedDict):
    """What is stored for one input."""

    inputs: Signature
    shapes: list[list[int]] | None  # of the result's parts; None leaves its form to `measure`
    values: list[Any]


def close(got: Any, expected: Any, tolerance: float = 1e-4) -> bool:
    """Whether the shapes agree, and the errors are small beside the largest entry expected."""
    if np.shape(got) != np.shape(expected):
        return False
    scale = np.max(np.abs(expected), where=np.isfinite(expected), initial=0.01)
    return bool(np.allclose(got, expected, rtol=0, atol=tolerance * scale))


def expect(exercise: Exercise, inputs: Inputs, result: Any) -> Expected:
    """What to store, given the worked solution's result."""
    parts = result if isinstance(result, tuple) else (result,)
    free_form = exercise.measure and not all(
        isinstance(p, np.ndarray | np.number | float | int) for p in parts
    )
    shapes = None if free_form else [list(np.shape(part)) for part in parts]
    arrays = [] if shapes is None else _arrays(exercise, result, shapes, [])
    values = _measured(exercise, inputs, result, arrays)
    if any(np.isnan(value).any() for value in values):
        raise Wrong("The result holds NaN.")
    rounded = [np.vectorize(_rounded, otypes=[float])(value).tolist() for value in values]
    return {"inputs": signature(list(inputs.values())), "shapes": shapes, "values": rounded}


def values_of(
    exercise: Exercise, inputs: Inputs, result: Any, expected: Expected
) -> list[np.ndarray]:
    """The numbers to compare. Raises Wrong if the result has another form, or lacks a property."""
    if expected["shapes"] is None:
        return _measured(exercise, inputs, result, [])
    right = [] if exercise.measure else [np.array(value) for value in expected["values"]]
    arrays = _arrays(exercise, result, expected["shapes"], right)
    may_be_infinite = any(np.isinf(value).any() for value in right)
    if any((np.isnan(a) | np.isinf(a) & (not may_be_infinite)).any() for a in arrays):
        gaps = np.isnan(_flatten(list(inputs.values()))).any()
        raise Wrong(
            "The result holds NaN or infinity.",
            {
                "a gap in the input spreads. Any sum, mean or deviation over a NaN is NaN, and "
                "only np.isnan finds one: NaN == NaN is False.": gaps,
                "a division by zero, an overflow, a mean of nothing, or the root or logarithm "
                "of a negative number.": True,
            },
        )
    return _measured(exercise, inputs, result, arrays)


def disagreement(exercise: Exercise, values: list[np.ndarray], expected: Expected) -> str | None:
    names = part_names(exercise, len(values))
    for name, got, right in zip(names, values, map(np.array, expected["values"]), strict=True):
        if close(got, right, exercise.tolerance):
            continue
        if right.size > LARGEST_ARRAY_SHOWN and got.shape == right.shape:
            at = np.unravel_index(np.argmax(np.abs(got - right)), right.shape)
            name, got, right = f"{name}, at {[int(i) for i in at]},", got[at], right[at]
        if right.ndim:
            return f"{name} should be\n{show(right)}"
        return f"{name} should be {show(right)}, and is {show(got)}."
    return None


def part_names(exercise: Exercise, count: int) -> list[str]:
    if exercise.measure:
        return [exercise.measure.__doc__ or "A measure of the result"] * count
    if count == 1:
        return ["The result"]
    return list(exercise.returns) or [f"Part {i + 1} of the result" for i in range(count)]


def signature(value: Any) -> Signature:
    """A count and a weighted sum, which are enough to recognize a wrong result by."""
    numbers = _flatten(value)
    if not np.isfinite(numbers).any():
        return "no numbers"
    weights = np.cos(np.arange(numbers.size) ** 2) / np.sqrt(numbers.size)
    total = weights @ np.nan_to_num(numbers, nan=0.123, posinf=0.456, neginf=-0.789)
    return [numbers.size, _rounded(total)]


def has_signature(value: Any, stored: Signature, tolerance: float = 1e-4) -> bool:
    found = signature(value)
    if isinstance(found, str) or isinstance(stored, str):
        return found == stored
    numbers = _flatten(value)
    scale = np.max(np.abs(numbers), where=np.isfinite(numbers), initial=1e-6)
    return found[0] == stored[0] and abs(found[1] - stored[1]) <= tolerance * scale


def _flatten(value: Any) -> np.ndarray:
    def pieces(item: Any) -> Iterator[np.ndarray]:
        if isinstance(item, list | tuple):
            for part in item:
                yield from pieces(part)
        elif item is not None and not np.iscomplexobj(item):
            with suppress(TypeError, ValueError, OverflowError):
                yield np.asarray(item, dtype=float).ravel()

    return np.concatenate([np.zeros(0), *pieces(value)])


def _rounded(number: float) -> float:
    return float(f"{number:.7g}")


def _measured(
    exercise: Exercise, inputs: Inputs, result: Any, arrays: list[np.ndarray]
) -> list[np.ndarray]:
    if not exercise.measure:
        return arrays
    if arrays:
        result = tuple(array[()] for array in arrays) if len(arrays) > 1 else arrays[0][()]
    measured = exercise.measure(result, **inputs)
    return [] if measured is None else [np.asarray(measured, dtype=float)]


def _arrays(
    exercise: Exercise, result: Any, shapes: list[list[int]], right: list[np.ndarray]
) -> list[np.ndarray]:
    """The result's parts as floats of these shapes."""
    names, parts = ["The result"], [result]
    if len(shapes) > 1:
        names = list(exercise.returns) or [f"part {i + 1}" for i in range(len(shapes))]
        is_sequence = isinstance(result, tuple | list) or getattr(result, "ndim", 0) > 0
        if not is_sequence or len(result) != len(shapes):
            raise Wrong(
                f"Expected {len(shapes)} things: ({', '.join(names)}).",
                {"the return statement does not list the parts that are asked for.": True},
            )
        parts = list(result)
    arrays = [_floats(part, name) for part, name in zip(parts, names, strict=True)]
    for i, (name, array, shape) in enumerate(zip(names, arrays, map(tuple, shapes), strict=True)):
        if array.shape != shape:
            swapped = [list(other.shape) for other in arrays[::-1]] == shapes
            raise Wrong(
                f"{name} should be {_describe(shape)}, and is {_describe(array.shape)}.",
                {"the parts of the result are in the wrong order.": swapped}
                | _shape_mistakes(array, right[i] if right else np.full(shape, np.nan)),
            )
    return arrays


def _floats(value: Any, name: str) -> np.ndarray:
    with suppress(TypeError, ValueError, OverflowError):
        if np.asarray(value).dtype.kind in "biufO":
            return np.asarray(value).astype(float)
    from_lstsq = isinstance(value, tuple) and len(value) == 4
    raise Wrong(
        f"{name} should be a real number, or an array of them.",
        {
            "np.linalg.lstsq returns four things. Take the first, with [0].": from_lstsq,
            "a function is returned without being called.": callable(value),
            "several things are returned where one is asked for.": isinstance(value, tuple),
        },
    )


def _shape_mistakes(got: np.ndarray, right: np.ndarray) -> dict[str, bool]:
    is_table = got.ndim == 2 and right.ndim == 1
    one_short = got.ndim == right.ndim > 0 and got.shape == right[..., 1:].shape
    one_long = got.ndim == right.ndim > 0 and got[..., 1:].shape == right.shape
    return {
        "the result has an axis too many; ravel() or item() removes it.": (
            got.ndim > right.ndim and got.size == right.size and close(got.ravel(), right.ravel())
        ),
        "the entries were summed or averaged. One value for each is wanted.": (
            close(got, right.sum()) or close(got, right.mean())
        ),
        "the last step is missing: these values are not yet summed or averaged.": (
            got.size > 0 and (close(got.sum(), right) or close(got.mean(), right))
        ),
        "this is a table, of which only the diagonal is wanted. Was a column broadcast?": (
            is_table and close(np.diag(got), right)
        ),
        "a sum or an average along one axis is missing. Is * written where @ belongs?": (
            is_table
            and got.size > 0
            and any(close(f(got, axis), right) for f in (np.sum, np.mean) for axis in (0, 1))
        ),
        "the result is transposed.": got.ndim == 2 and got.shape == right.shape[::-1],
        "the constant feature is missing: there is no column of ones, or no entry for it.": (
            one_short and (right.ndim == 1 or close(got, right[..., 1:]))
        ),
        "there is an entry or a column too many. Was a constant feature added?": one_long,
        "the result has an axis too many, from a column of shape (n, 1) or a needless [ ].": (
            got.ndim > right.ndim and got.size == right.size
        ),
        "a vector was broadcast against a column or a matrix, which gives a table. Print the "
        "shapes along the way.": is_table,
        "everything is collapsed into one number. Does a sum or a mean lack its axis?": (
            got.ndim == 0
        ),
    }


def _describe(shape: Shape) -> str:
    return f"an array of shape {shape}" if shape else "a single number"

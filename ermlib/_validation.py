"""Input checks. What leaves this module is finite float64, and is only ever read."""

import sys
import warnings
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

Array = NDArray[np.float64]
Rows = NDArray[np.intp]

_LABELLED = (pd.DataFrame, pd.Series)


def as_floats(values: Any, name: str) -> Array:
    """`values` as an array of finite floats. Floats also keep small integers from wrapping."""
    if values is None:
        raise ValueError(f"Expected array-like (array or non-string sequence), got None for {name}")
    if issparse(values):
        raise TypeError(f"{name} is sparse, and ermlib needs dense data: pass {name}.toarray()")
    array = _as_array(values, name)
    if array.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must hold real numbers")
    if array.dtype.kind not in "biuf":
        array = _objects_as_floats(array, values, name)
    array = array.astype(np.float64, copy=False)
    with np.errstate(all="ignore"):
        suspect = not np.isfinite(array.sum())  # one pass, and no mask the size of the data
    if suspect and not np.isfinite(array).all():
        raise ValueError(
            f"{name} has NaN or infinity {_locate(~np.isfinite(array), values)}. Fill the gaps "
            "(with the training rows' median, say), or drop those rows from inputs and outcomes."
        )
    return array


def as_matrix(values: Any, name: str) -> Array:
    """A table with one row per example, and at least one row and one column."""
    matrix = as_floats(values, name)
    if matrix.ndim and len(matrix) == 0:
        raise ValueError(f"{name} has no rows: pass at least one example")
    if matrix.ndim != 2:
        raise ValueError(
            f"{name} must be 2-D, with one row per example, but has shape {matrix.shape}. Reshape "
            "your data: np.reshape(u, (-1, 1)) for one feature, (1, -1) for one example."
        )
    if matrix.shape[1] == 0:
        raise ValueError(
            f"{name} has 0 feature(s) (shape={matrix.shape}) while a minimum of 1 is required."
        )
    return matrix


def as_data(
    X: Any, Y: Any, constant_feature: bool = False, names: tuple[str, str] = ("X", "Y")
) -> tuple[Array, Array]:
    """Inputs (n × d) and outcomes (n, or n × m) that belong together row by row."""
    inputs, outcomes = as_matrix(X, names[0]), as_floats(Y, names[1])
    if outcomes.ndim not in (1, 2) or outcomes.shape[1:] == (0,):
        raise ValueError(f"{names[1]} must have shape (n,) or (n, m), not {outcomes.shape}")
    if len(inputs) != len(outcomes):
        raise ValueError(
            f"{names[0]} has {len(inputs)} rows but {names[1]} has {len(outcomes)}: "
            "pass one row of each for every example"
        )
    _check_labels(X, Y, names, "index")
    if constant_feature and np.any(inputs[:, 0] != 1):
        raise ValueError(
            "constant_feature=True needs a first column of ones in X: "
            "pass np.column_stack([np.ones(len(X)), X]), or use LinearPredictor"
        )
    return inputs, outcomes


def as_comparable(y_hat: Any, y: Any) -> tuple[Array, Array]:
    """Predictions and outcomes in one shape. A single number stands for every example."""
    predicted, actual = as_floats(y_hat, "y_hat"), as_floats(y, "y")
    if predicted.size == 0 or actual.size == 0:
        raise ValueError(f"{'y' if predicted.size else 'y_hat'} has no rows: pass at least one")
    if predicted.shape == (*actual.shape, 1) or actual.shape == (*predicted.shape, 1):
        predicted, actual = predicted.ravel(), actual.ravel()  # NumPy would make these n × n
    shapes = {predicted.shape, actual.shape} - {()}
    if len(shapes) > 1 or max(predicted.ndim, actual.ndim) > 2:
        raise ValueError(
            f"y_hat has shape {np.shape(y_hat)} and y has shape {np.shape(y)}: "
            "both must be (n,) or both (n, m), with the same length n"
        )
    for axis in ("index", "columns"):
        _check_labels(y_hat, y, ("y_hat", "y"), axis)
    predicted, actual = np.broadcast_arrays(predicted, actual)
    return predicted, actual


def as_lam(lam: Any, name: str = "lam") -> float:
    """One value of λ."""
    if isinstance(lam, np.ndarray) and lam.ndim == 0:
        lam = lam.item()
    if isinstance(lam, bool) or not isinstance(lam, Real) or not 0 <= float(lam) < np.inf:
        raise ValueError(f"{name} must be one finite number, not negative, but is {lam!r}")
    return float(lam)


def as_lams(lams: Any) -> Array:
    """A grid of λ, in the order given."""
    if np.ndim(lams) != 1 or len(lams) == 0:
        raise ValueError("lams is empty or not a list of numbers: try np.logspace(-5, 4, 50)")
    return np.array([as_lam(lam, "each value in lams") for lam in lams])


def as_columns(Y: Array) -> Array:
    """Outcomes as n × m, so that scalar y is the case m = 1."""
    return Y.reshape(len(Y), -1)


def listed(items: Sequence[Any], limit: int = 5) -> str:
    """The first few items, for an error message."""
    shown = ", ".join(repr(item) if isinstance(item, str) else str(item) for item in items[:limit])
    return shown + (f" and {len(items) - limit} more" if len(items) > limit else "")


def _as_array(values: Any, name: str) -> NDArray[Any]:
    if isinstance(values, pd.DataFrame) and all(dtype.kind in "biuf" for dtype in values.dtypes):
        return values.to_numpy(dtype=np.float64, na_value=np.nan)
    if np.ma.isMaskedArray(values):
        return np.ma.filled(values.astype(np.float64), np.nan)
    try:
        return np.asarray(values)
    except ValueError as error:
        raise ValueError(f"the rows of {name} differ in length: make them equal") from error


def _objects_as_floats(array: NDArray[Any], original: Any, name: str) -> Array:
    # NumPy turns a whole list into text when one entry is, which would hide that entry.
    cells = np.array(original, dtype=object) if array.dtype.kind in "US" else array
    gaps = pd.isna(cells)
    is_number = np.vectorize(lambda cell: hasattr(cell, "__float__") and not isinstance(cell, str))
    wrong = ~gaps if cells.dtype.kind in "mM" or not cells.size else ~gaps & ~is_number(cells)
    if wrong.any():
        example = cells[wrong][0]
        where = f"{_locate(wrong, original)}, such as {example!r}"
        if isinstance(example, dict | list | tuple | set):
            raise TypeError(
                f"this argument must be free of strings and hold numbers: {name} {where}"
            )
        raise ValueError(
            f"{name} has text or dates {where}. Turn the column into numbers "
            "(pd.get_dummies for categories, pd.to_numeric for numerals), or drop it."
        )
    return np.where(gaps, np.nan, cells.astype(object)).astype(np.float64)


def _locate(wrong: NDArray[np.bool_], original: Any) -> str:
    """Where the marked entries are, by pandas label if there is one."""
    table = np.atleast_1d(wrong).reshape(len(np.atleast_1d(wrong)), -1)
    labels = original.index if isinstance(original, _LABELLED) else np.arange(len(table))
    if wrong.ndim < 2:
        column = getattr(original, "name", None)
        prefix = "" if column is None else f"column {column!r}, "
        return f"in {prefix}rows {listed(labels[table[:, 0]].tolist())}"
    names = getattr(original, "columns", range(table.shape[1]))
    places = [
        f"column {names[j]!r}, rows {listed(labels[table[:, j]].tolist())}"
        for j in np.flatnonzero(table.any(axis=0))
    ]
    more = f"; and {len(places) - 5} more columns" if len(places) > 5 else ""
    return "in " + "; ".join(places[:5]) + more


def _check_labels(first: Any, second: Any, names: tuple[str, str], axis: str) -> None:
    """We pair by position, so labels that the two share must stand in the same positions."""
    if not all(isinstance(table, _LABELLED) and hasattr(table, axis) for table in (first, second)):
        return
    ours, theirs = getattr(first, axis), getattr(second, axis)
    if ours.equals(theirs):
        return
    both, kind = f"{names[0]} and {names[1]}", "row" if axis == "index" else "column"
    shared, by_position = set(ours) & set(theirs), "or .to_numpy() to pair them by position"
    only = [[label for label in labels if label not in shared] for labels in (ours, theirs)]
    if not any(only):
        pick = "" if axis == "index" else ":, "
        raise ValueError(
            f"{both} have the same {kind} labels in a different order: use "
            f"{names[1]}.loc[{pick}{names[0]}.{axis}], {by_position}"
        )
    in_place = all(a == b for a, b in zip(ours, theirs, strict=False) if {a, b} & shared)
    if not shared or (axis == "columns" and in_place):
        return
    found = " and ".join(
        f"only {name} has {listed(labels)}"
        for name, labels in zip(names, only, strict=True)
        if labels
    )
    # Counting from 0 may be no more than what reset_index or a new table leaves.
    if any(labels.equals(pd.RangeIndex(len(labels))) for labels in (ours, theirs)):
        warnings.warn(
            f"{both} are paired by position, though their {kind} labels differ ({found}). If that "
            f"is right, pass {names[1]}.to_numpy(). If not, select the same {kind}s from both.",
            stacklevel=_depth_of_caller(),
        )
        return
    raise ValueError(
        f"{both} have different {kind} labels: {found}. Keep the {kind}s that they share, with "
        f"{names[0]}.align({names[1]}, join='inner', axis='{axis}'), {by_position}"
    )


def _depth_of_caller() -> int:
    """The `stacklevel` at which a warning points to the first line outside ermlib."""
    depth = 1
    while sys._getframe(depth).f_globals.get("__name__", "").startswith("ermlib."):
        depth += 1
    return depth

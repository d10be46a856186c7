"""Checks for homework 4: λ search and cross-validation."""

from functools import partial
from typing import Any

import numpy as np

from ermlib import ridge_regression
from ermlib.checks.properties import CONSTANT_PENALIZED, close, regression, small_regression
from ermlib.checks.trial import Trial
from ermlib.checks.verdicts import show

PAIRS_SWAPPED = "the pairs are swapped. Each is (train, validation)."


def _pairs(trial: Trial, result: Any, n: int, k: int) -> list[tuple[set[int], set[int]]]:
    """The result as k pairs of sets of row numbers."""
    if not isinstance(result, list | tuple) or len(result) != k:
        trial.reject(f"Expected a list of {k} pairs (train, validation).")
    pairs = []
    for pair in result:
        train, validation = trial.parts(pair, "train", "validation")
        pairs.append((_rows(trial, train, n), _rows(trial, validation, n)))
    return pairs


def _rows(trial: Trial, value: Any, n: int) -> set[int]:
    is_sequence = isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) == 1
    items: list[Any] = list(value) if is_sequence else [None]
    if not all(type(i) is int or isinstance(i, np.integer) for i in items):
        trial.reject(
            "train and validation should each be a flat array of integer row numbers.",
            {
                "this is a mask of True and False. np.flatnonzero gives its row numbers.": (
                    isinstance(items[0], bool | np.bool_)
                )
            },
        )
    rows = {int(i) for i in items}
    if strays := rows - set(range(n)):
        trial.reject(f"Row numbers run from 0 to {n - 1}, so there is no row {min(strays)}.")
    if len(rows) < len(items):
        trial.reject("A row is listed twice in the same array.")
    return rows


def forward_splits(trial: Trial) -> None:
    """Working back from the last row, each block ends where the next begins."""
    for n, k, size in ((9, 2, 3), (10, 3, 2), (5, 4, 1), (100, 1, 30), (365, 6, 28)):
        pairs = _pairs(trial, trial.call(n=n, k=k, size=size), n, k)
        if all(len(train) == size and min(train) > max(v, default=n) for train, v in pairs):
            trial.reject("The training rows come after the validation rows.", {PAIRS_SWAPPED: True})
        end = n
        for i, (train, validation) in reversed(list(enumerate(pairs))):
            if len(validation) != size or validation != set(range(end - size, end)):
                trial.reject(
                    f"Pair {i} should validate on the {size} rows that end with row {end - 1}.",
                    {
                        "the pairs are in reverse order. The earliest comes first.": (
                            i > 0 and n - 1 in pairs[0][1]
                        ),
                        "the last rows are never validated. Count back from row n - 1.": (
                            not any(n - 1 in rows for _, rows in pairs)
                        ),
                    },
                )
            end -= size
            if train != set(range(end)):
                trial.reject(
                    f"Pair {i} should train on all the rows before row {end}, and no others.",
                    {
                        "training and validation overlap.": train & validation,
                        "it trains on the future.": max(train, default=0) > end,
                        "the oldest rows are dropped.": 0 not in train,
                    },
                )


def grouped_folds(trial: Trial) -> None:
    """The folds partition the rows, keep each group whole, and are of similar size."""
    cases = [(np.array([7, 3, 7, 12, 3, 20, 5, 12]), 2), (np.array([4, 4, 4, 4, 0, 8]), 3)]
    for n, labels, k in ((20, 7, 3), (90, 23, 5), (60, 12, 4)):
        cases.append((trial.rng.permutation(np.arange(n) % labels * 10 + 100), k))
    cases.append((trial.rng.geometric(0.15, 70), 4))
    for groups, k in cases:
        n, result = len(groups), trial.call(groups=groups, k=k)
        if _holds_labels(result, groups):
            trial.reject(
                "train and validation should hold row numbers.",
                {"these are the groups' labels. np.isin finds the rows that have them.": True},
            )
        pairs = _pairs(trial, result, n, k)
        _require_partition(trial, pairs, n)
        members = [set(groups[list(validation)].tolist()) for _, validation in pairs]
        for i, (train, _) in enumerate(pairs):
            if shared := members[i] & set(groups[list(train)].tolist()):
                trial.reject(
                    f"In pair {i}, group {min(shared)} has rows on both sides.",
                    {"the rows are dealt into folds. Deal out whole groups.": True},
                )
        counts, sizes = [len(m) for m in members], [len(validation) for _, validation in pairs]
        largest_group = np.unique(groups, return_counts=True)[1].max()
        if min(counts) == 0 or (np.ptp(counts) > 1 and np.ptp(sizes) > largest_group):
            trial.reject(
                f"The folds hold {counts} groups and {sizes} rows, which is not a fair share.",
                {
                    "a label's value picks its fold. Labels can be any integers: use their "
                    "positions in np.unique(groups).": all(
                        len({label % k for label in m}) <= 1 for m in members
                    )
                },
            )


def _holds_labels(result: Any, groups: np.ndarray) -> bool:
    try:
        return {i for pair in result for rows in pair for i in rows} == set(groups)
    except TypeError:
        return False


def _require_partition(trial: Trial, pairs: list[tuple[set[int], set[int]]], n: int) -> None:
    everything = set(range(n))
    uses = np.bincount([i for _, rows in pairs for i in rows] + [n])[:n]
    if uses.max() > 1:
        trial.reject(
            f"Row {uses.argmax()} is validated {uses.max()} times. Each row is validated once.",
            {
                PAIRS_SWAPPED: sorted(i for rows, _ in pairs for i in rows) == sorted(everything),
                "the folds overlap. Share out the groups once, not afresh for each fold.": True,
            },
        )
    if uses.min() == 0:
        trial.reject(
            f"Row {uses.argmin()} is never validated. Each row is validated once.",
            {"the remainder is lost when k does not divide evenly. See np.array_split.": True},
        )
    for i, (train, validation) in enumerate(pairs):
        if train != everything - validation:
            trial.reject(
                f"Pair {i} should train on exactly the rows that it does not validate.",
                {"training and validation overlap.": train & validation},
            )


def _is_standard(column: np.ndarray, ddof: int = 0) -> bool:
    return close([column.mean(), column.std(ddof=ddof)], [0, 1])


def prepare_fold(trial: Trial) -> None:
    """Training columns come out standard, and one straight line maps every raw value."""
    gap = np.nan
    cases = [(np.array([[1.0, 10], [2, 40], [6, 10], [7, 20]]), np.array([[9.0, 30], [3, 80]]))]
    cases.append((np.array([[1.0], [gap], [2], [9], [gap]]), np.array([[gap], [10], [20]])))
    for n, rows, p in ((12, 1, 3), (40, 15, 5)):
        U = trial.rng.gamma(2, 10.0 ** np.arange(-1, p - 1), (n + rows, p))
        U[3:][trial.rng.random((n + rows - 3, p)) < 0.2] = gap
        cases.append((U[:n], U[n:]))
    for U_train, U_val in cases:
        n, p = U_train.shape
        result = trial.parts(trial.call(U_train=U_train, U_val=U_val), "X_train", "X_val")
        X_train = _features(trial, result[0], U_train, "X_train")
        X_val = _features(trial, result[1], U_val, "X_val")
        if _is_standard(X_train[:, 1:]) and not _is_standard(X_train[:, 1]):
            trial.reject(
                "Each column of X_train after the first should have mean 0 and deviation 1.",
                {"the mean and the scale are taken over the whole table. Use axis=0.": True},
            )
        U, X = np.vstack([U_train, U_val]), np.vstack([X_train, X_val])
        for j in range(p):
            _require_training_scale(trial, U[:, j], X[:, j + 1], n, j + 1)


def _features(trial: Trial, value: Any, U: np.ndarray, name: str) -> np.ndarray:
    if getattr(value, "shape", None) == U.shape:
        trial.reject(f"{name} is a column short.", {"the constant feature is missing.": True})
    X = trial.array(value, (len(U), U.shape[1] + 1), name)
    if not close(X[:, 0], np.ones(len(X))):
        trial.reject(f"Column 0 of {name} should be the constant feature, all ones.")
    return X


def _require_training_scale(trial: Trial, u: np.ndarray, x: np.ndarray, n: int, j: int) -> None:
    """u is a raw column and x its feature; their first n entries are the training rows."""
    known, is_train = ~np.isnan(u), np.arange(len(u)) < n
    if not _is_standard(x[:n]):
        trial.reject(
            f"Column {j} of X_train has mean {show(x[:n].mean().round(6))} and standard deviation "
            f"{x[:n].std():.4g}, not 0 and 1.",
            {
                "scaled with the validation rows included. That leaks them into training.": (
                    close(x.mean(), 0) or close(x.std(), 1)
                ),
                "the standard deviation divides by n - 1. We divide by n.": _is_standard(x[:n], 1),
                "the scale was measured before the gaps were filled.": _is_standard(
                    x[known & is_train]
                ),
            },
        )
    slope, offset = np.polyfit(u[known & is_train], x[known & is_train], 1)
    follows = np.isclose(x, slope * u + offset, rtol=1e-4, atol=1e-6) | ~known
    if slope < 0 or not follows[:n].all():
        trial.reject(f"Column {j} of X_train is not column {j - 1} of U_train, shifted and scaled.")
    if not follows.all():
        trial.reject(
            f"In column {j}, X_val is not shifted and scaled by the same numbers as X_train.",
            {
                "the validation rows are scaled with their own mean or standard deviation. Use "
                "the training rows'.": close(x[n:].mean(), 0) or close(x[n:].std(), 1),
                "the validation rows are not scaled at all.": close(x[n:], u[n:]),
            },
        )
    for i in np.flatnonzero(~known & (np.abs(x) > 1e-4)):
        filling = (x[i] - offset) / slope
        trial.reject(
            f"A gap in column {j - 1} of {'U_train' if i < n else 'U_val'} was filled with "
            f"{show(filling.round(6))}, which is not the mean of the known training values.",
            {
                "gaps are filled with zero.": close(filling, 0),
                "gaps are filled with the help of validation rows.": close(filling, u[known].mean())
                or close(filling, u[known & ~is_train].mean() if known[n:].any() else np.nan),
                "gaps are filled with the median.": close(filling, np.nanmedian(u[:n])),
            },
        )


def _first_wrong_row(
    X: np.ndarray, y: np.ndarray, lam: float, predictions: np.ndarray, free_constant: bool = True
) -> str | None:
    """What is wrong with the first prediction that a fit without its row does not confirm."""
    for i, prediction in enumerate(predictions):
        others = np.arange(len(y)) != i
        fit = X[i] @ ridge_regression(X[others], y[others], lam, constant_feature=free_constant)
        if not close(prediction, fit):
            return f"Ridge without row {i} predicts {show(fit)} for it, not {show(prediction)}."
    return None


def leave_one_out(trial: Trial) -> None:
    """Each prediction is what a fit without that row gives."""
    cases = [(*small_regression(), 2.0)]
    for n, d, lam in ((8, 3, 0.0), (6, 10, 0.5), (25, 4, 0.1)):
        cases.append((*regression(trial.rng, n, d), lam))
    for X, y, lam in cases:
        n, predictions = len(y), trial.array(trial.call(X=X, y=y, lam=lam), y.shape)
        fault = partial(_first_wrong_row, X, y)
        if problem := fault(lam, predictions):
            fits = [
                X @ ridge_regression(X, y, lam * rows / n, constant_feature=True)
                for rows in (n, n - 1)
            ]
            trial.reject(
                problem,
                {
                    "nλ stands where (n - 1)λ belongs. Each fit has only n - 1 rows.": not fault(
                        lam * n / (n - 1), predictions
                    ),
                    "λ stands where (n - 1)λ belongs.": not fault(lam / (n - 1), predictions),
                    CONSTANT_PENALIZED: not fault(lam, predictions, free_constant=False),
                    "these are the residuals. Return the predictions.": not (
                        fault(lam, y + predictions) and fault(lam, y - predictions)
                    ),
                    "the residual has the wrong sign.": not fault(lam, 2 * y - predictions),
                    "each row is predicted by a fit that has seen it.": any(
                        close(predictions, fit) for fit in fits
                    ),
                },
            )


CHECKS = (forward_splits, grouped_folds, prepare_fold, leave_one_out)

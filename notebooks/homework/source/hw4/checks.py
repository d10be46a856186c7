"""The inputs on which homework 4's answers are checked."""

import numpy as np

from ermlib.checks import Wrong, exercise, random_regression

SWAPPED = "the pairs are swapped. Each is (train, validation)."


def as_pairs(result, n, k):
    """The result as k pairs of sets of row numbers."""
    if not isinstance(result, list | tuple) or len(result) != k:
        count = len(result) if isinstance(result, list) else None
        raise Wrong(
            f"Expected a list of {k} pairs (train, validation).",
            {
                "the number of splits is off by one.": count
                in (k - 1, k + 1),
                "there is only one split. Is each added to the list, inside the loop?": count
                == 1,
                "the two halves of a split are not paired.": count
                == 2 * k,
                "this is one tuple, and not a list with a pair for each split.": isinstance(
                    result, tuple
                ),
            },
        )
    if not all(is_sequence(p, 2) and len(p) == 2 for p in result):
        raise Wrong(
            "Each split should be a pair (train, validation).",
            {"a split holds only one of its two halves.": True},
        )
    return [(as_rows(a, n), as_rows(b, n)) for a, b in result]


def is_sequence(value, most_axes=1):
    axes = getattr(value, "ndim", 0)
    return (
        isinstance(value, list | tuple | range)
        or 0 < axes <= most_axes
    )


def as_rows(value, n):
    items = list(value) if is_sequence(value) else [None]
    if not all(
        type(i) is int or isinstance(i, np.integer) for i in items
    ):
        raise Wrong(
            "train and validation should each be a flat array of integer row numbers.",
            {
                "this is a mask of True and False. See np.flatnonzero.": isinstance(
                    items[0], bool | np.bool_
                ),
                "the row numbers are floats.": isinstance(
                    items[0], float
                ),
                "the rows are nested, as in the tuple that np.where returns.": is_sequence(
                    items[0]
                ),
            },
        )
    rows = {int(i) for i in items}
    if strays := rows - set(range(n)):
        raise Wrong(
            f"Row numbers run from 0 to {n - 1}, so there is no row {min(strays)}.",
            {
                "a range is off by one, and runs past the last row.": strays
                == {n}
            },
        )
    if len(rows) < len(items):
        raise Wrong("A row is listed twice in the same array.")
    return rows


def runs_forward(result, n, k, size):
    pairs = as_pairs(result, n, k)
    if all(
        len(a) == size and min(a) > max(b, default=n)
        for a, b in pairs
    ):
        raise Wrong(
            "Training comes after validation.", {SWAPPED: True}
        )
    blocks = [sorted(validation) for _, validation in pairs]
    if any(len(block) != size for block in blocks):
        raise Wrong(
            f"The blocks hold {[len(b) for b in blocks]} rows, and each should hold {size}.",
            {
                "a block's end is off by one. A range stops just before its end.": abs(
                    len(blocks[0]) - size
                )
                == 1
                and k > 1,
                "a block runs on to the last row.": all(
                    n - 1 in b for b in blocks
                ),
            },
        )
    validated = sum(blocks, [])
    if validated[-1] != n - 1 or np.any(np.diff(validated) != 1):
        raise Wrong(
            f"The blocks should follow one another, and end with row {n - 1}.",
            {
                "the pairs are in reverse order. The earliest comes first.": n
                - 1
                in blocks[0]
                and blocks[0] != blocks[-1],
                "the blocks overlap. Each starts `size` rows after the one before.": len(
                    set(validated)
                )
                < len(validated),
                "the blocks are off by one, so the last row is never validated.": validated[
                    -1
                ]
                == n - 2,
                "the last rows are never validated. Count back from the end.": n
                - 1
                not in validated,
            },
        )
    for i, (train, block) in enumerate(pairs):
        if len(train) != min(block) or max(train) > len(train) - 1:
            raise Wrong(
                f"Pair {i} should train on all the rows before row {min(block)}, and no others.",
                {
                    "training and validation overlap.": train & block,
                    "it trains on the future.": max(train, default=0)
                    > max(block),
                    "training is off by one, and leaves out a row at one end.": len(
                        train
                    )
                    == min(block) - 1
                    and i == 0,
                    "the oldest rows are dropped.": 0 not in train,
                    "the training rows do not grow from one split to the next.": train
                    == pairs[0][0]
                    and i > 0,
                },
            )


@exercise(measure=runs_forward)
def forward_splits(rng):
    sizes = (9, 2, 3), (10, 3, 2), (5, 4, 1), (23, 3, 4), (100, 1, 30)
    for n, k, size in (*sizes, (40, 4, 5), (365, 6, 28)):
        yield dict(n=n, k=k, size=size)


def holds_labels(result, groups):
    try:
        items = {i for pair in result for rows in pair for i in rows}
    except TypeError:
        return False
    return items == set(groups)


def partitions_rows(pairs, n, groups):
    everything = set(range(n))
    uses = np.bincount([i for _, rows in pairs for i in rows] + [n])[
        :n
    ]
    if uses.max() > 1:
        trained = sorted(i for rows, _ in pairs for i in rows)
        raise Wrong(
            f"Row {uses.argmax()} is validated {uses.max()} times, and should be validated once.",
            {
                SWAPPED: trained == sorted(everything),
                "the folds overlap. Share out the distinct groups, once for all the folds.": True,
            },
        )
    if uses.min() == 0:
        missed, count = len(set(groups[uses == 0])), len(set(groups))
        raise Wrong(
            f"Row {uses.argmin()} is never validated.",
            {
                "these are positions among the distinct labels, and not row numbers.": set(
                    np.flatnonzero(uses)
                )
                == set(range(count)),
                "the remainder is lost when k does not divide evenly.": missed
                == count % len(pairs),
                "each fold validates only one group.": missed
                == count - len(pairs),
                "the labels are taken to be 0, 1, 2 and so on. They can be any integers.": np.all(
                    (groups[uses == 0] >= count)
                    | (groups[uses == 0] < 0)
                ),
            },
        )
    for i, (train, validation) in enumerate(pairs):
        if train != everything - validation:
            raise Wrong(
                f"Pair {i} should train on exactly the rows that it does not validate.",
                {
                    "training and validation overlap.": train
                    & validation,
                    "some of the other folds are left out of training.": True,
                },
            )


def keeps_groups_whole(result, groups, k):
    if holds_labels(result, groups):
        raise Wrong(
            "train and validation should hold row numbers.",
            {
                "these are the groups' labels. Find the rows that have them.": True
            },
        )
    pairs = as_pairs(result, len(groups), k)
    partitions_rows(pairs, len(groups), groups)
    members = [set(groups[list(rows)].tolist()) for _, rows in pairs]
    for i, (train, _) in enumerate(pairs):
        if shared := members[i] & set(groups[list(train)].tolist()):
            raise Wrong(
                f"In pair {i}, group {min(shared)} has rows on both sides.",
                {
                    "rows are dealt into folds. Deal out whole groups, sorted or not.": True
                },
            )
    counts = [len(labels) for labels in members]
    sizes = [len(rows) for _, rows in pairs]
    largest = max(np.sum(groups == label) for label in groups)
    if min(counts) == 0 or (
        np.ptp(counts) > 1 and np.ptp(sizes) > largest
    ):
        by_value = all(len({g % k for g in m}) <= 1 for m in members)
        is_even_but_last = np.ptp(counts[:-1]) == 0
        raise Wrong(
            f"The folds hold {counts} groups and {sizes} rows: not a fair share.",
            {
                "a label's value picks its fold. Labels can be any integers.": by_value,
                "the whole remainder goes to the last fold. Spread it out.": is_even_but_last
                and counts[-1] > counts[0],
                "the size of a fold is rounded up, so the last is short.": counts
                == sorted(counts, reverse=True),
            },
        )


@exercise(measure=keeps_groups_whole)
def grouped_folds(rng):
    yield dict(groups=np.array([7, 3, 7, 12, 3, 20, 5, 12]), k=2)
    yield dict(groups=np.array([4, 0, 4, 4, 8, 4]), k=3)
    yield dict(groups=np.array([-6, 9, 0, 9, 30, -6, 3, 12]), k=3)
    sizes = (20, 7, 3), (90, 23, 5), (60, 12, 4), (33, 11, 4)
    for n, labels, k in (
        *sizes,
        (40, 13, 4),
        (50, 16, 5),
        (45, 15, 6),
    ):
        groups = rng.permutation(np.arange(n) % labels * 10 + 100)
        yield dict(groups=groups, k=k)
    yield dict(groups=rng.geometric(0.15, 70), k=4)


@exercise(returns=("X_train", "X_val"))
def prepare_fold(rng):
    gap = np.nan
    cases = [
        (
            [[1.0, 10], [2, 40], [6, 10], [7, 20]],
            [[9.0, 30], [3, 80]],
        ),
        ([[1.0], [gap], [2], [9], [gap]], [[gap], [10], [20]]),
        ([[0, 5], [gap, 0], [3, 1], [7, 8]], [[0.0, 2], [4, -3]]),
        ([[0.0, 4], [1, 0], [8, 9]], [[gap, 0], [5, gap], [7, 2]]),
    ]
    for n, k, p in (12, 1, 3), (40, 15, 5), (9, 6, 2):
        U = rng.gamma(2, 10.0 ** np.arange(-1, p - 1), (n + k, p))
        U[3:][rng.rand(n + k - 3, p) < 0.2] = gap
        cases.append((U[:n], U[n:]))
    for U_train, U_val in cases:
        yield dict(U_train=np.array(U_train), U_val=np.array(U_val))


@exercise()
def leave_one_out(rng):
    X, y = np.c_[np.ones(4), [0, 1, 2, 5]], np.array([3.0, 6, 4, 11])
    yield dict(X=X, y=y, lam=2.0)
    for lam in 0, 0.5:
        yield dict(X=X.astype(int), y=y.astype(int), lam=lam)
    sizes = (
        (8, 3, 0.0),
        (6, 10, 0.5),
        (25, 4, 0.1),
        (5, 5, 3),
        (7, 2, 0),
    )
    for n, d, lam in sizes:
        yield dict(random_regression(rng, n, d), lam=lam)

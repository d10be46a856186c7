"""Answers by other roads than the master's, to test homework 4's checks."""

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import (
    Ridge,
)
from sklearn.model_selection import (
    GroupKFold,
    LeaveOneOut,
    TimeSeriesSplit,
    cross_val_predict,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, add_dummy_feature


def time_series_split(n, k, size):
    if k == 1:  # which scikit-learn refuses
        return [(range(n - size), range(n - size, n))]
    return tuple(
        TimeSeriesSplit(k, test_size=size).split(np.zeros(n))
    )


def balanced_by_rows(groups, k):
    return list(GroupKFold(k).split(groups, groups=groups))


def dealt_like_cards(groups, k):
    fold = pd.factorize(groups)[0] % k
    rows = range(len(groups))
    return [
        [
            [i for i in rows if fold[i] != j],
            [i for i in rows if fold[i] == j],
        ]
        for j in range(k)
    ]


def pipeline(U_train, U_val):
    steps = make_pipeline(SimpleImputer(), StandardScaler()).fit(
        U_train
    )
    return [
        add_dummy_feature(steps.transform(U))
        for U in (U_train, U_val)
    ]


def one_fit_for_each_row(X, y, lam):
    return cross_val_predict(
        Ridge(alpha=(len(y) - 1) * lam), X[:, 1:], y, cv=LeaveOneOut()
    )


RIGHT = {
    "forward_splits": [time_series_split],
    "grouped_folds": [balanced_by_rows, dealt_like_cards],
    "prepare_fold": [pipeline],
    "leave_one_out": [one_fit_for_each_row],
}


def slides_a_window(n, k, size):
    first = n - k * size
    starts = range(first, n, size)
    return [(range(s - first, s), range(s, s + size)) for s in starts]


def latest_first(n, k, size):
    ends = range(n, n - k * size, -size)
    return [(range(e - size), range(e - size, e)) for e in ends]


def remainder_in_the_last_fold(groups, k):
    labels, places = np.unique(groups, return_inverse=True)
    fold = np.minimum(places // (len(labels) // k), k - 1)
    return [
        (np.flatnonzero(fold != j), np.flatnonzero(fold == j))
        for j in range(k)
    ]


def label_modulo_k(groups, k):
    fold = groups % k
    return [
        (np.flatnonzero(fold != j), np.flatnonzero(fold == j))
        for j in range(k)
    ]


def splits_the_rows(groups, k):
    rows = np.arange(len(groups))
    return [
        (np.setdiff1d(rows, v), v) for v in np.array_split(rows, k)
    ]


def fits_each_table(U_train, U_val):
    fill = SimpleImputer().fit(U_train).transform
    scale = StandardScaler().fit_transform
    return [
        add_dummy_feature(scale(fill(U))) for U in (U_train, U_val)
    ]


def divides_by_the_matrix(X, y, lam):
    penalty = (len(y) - 1) * lam * np.diag(np.arange(X.shape[1]) > 0)
    H = X @ np.linalg.inv(X.T @ X + penalty) @ X.T
    return y + (H @ y - y) / (1 - H)


def fills_an_array_like_y(X, y, lam):
    predictions = np.empty_like(y)
    for train, [i] in LeaveOneOut().split(X):
        ridge = Ridge(len(train) * lam).fit(X[train, 1:], y[train])
        [predictions[i]] = ridge.predict(X[[i], 1:])
    return predictions


WRONG = {
    "forward_splits": [
        (slides_a_window, "oldest rows are dropped"),
        (latest_first, "reverse order"),
    ],
    "grouped_folds": [
        (
            remainder_in_the_last_fold,
            "whole remainder goes to the last",
        ),
        (label_modulo_k, "label's value picks its fold"),
        (splits_the_rows, "rows are dealt"),
    ],
    "prepare_fold": [(fits_each_table, "own mean or deviation")],
    "leave_one_out": [
        (divides_by_the_matrix, "whole of H"),
        (fills_an_array_like_y, "integers"),
    ],
}

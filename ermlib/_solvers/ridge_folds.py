"""K-fold ridge for every λ from one pass over the data.

Means, scales, fits and mean square errors all follow from each fold's cross-products of
z = (1, u, y). Cross-products can lose digits, so each result comes with a verdict on whether to
trust it, and the caller refits the others in the plain way.
"""

from collections.abc import Callable, Iterable
from math import isqrt
from typing import NamedTuple

import numpy as np

from ermlib._validation import Array, Rows
from ermlib.features import EPS, FeatureMap, column_scales

TRUSTED_ERROR = 1e-9  # our estimate of a risk's relative error must be below this
LARGEST_WORKSPACE = 2e7  # numbers in one array
BLOCK_SIZE = 500_000  # numbers handled at a time: a block stays in the processor's cache


class RidgeFolds(NamedTuple):
    risks: Array  # (validation, training) × folds × λ
    trusted: np.ndarray  # folds × λ
    features: FeatureMap  # of all rows
    thetas: Array  # of all rows: λ × (1 + inputs) × m
    thetas_trusted: np.ndarray  # λ


@np.errstate(all="ignore")  # whatever overflows or divides by zero ends up untrusted
def solve_ridge_folds(
    U: Array,
    Y: Array,
    fold_of_row: Rows,
    lams: Array,
    standardize: bool,
    progress: Callable[[int], object],
) -> RidgeFolds | None:
    """None where this method does not suit the data. The risks are mean square errors."""
    (n, d), m, K = U.shape, Y.shape[1], int(fold_of_row.max()) + 1
    width = 1 + d + m
    per_fold = width * max(width, len(lams) * m)
    batch = min(K, max(32, isqrt(K), BLOCK_SIZE // per_fold))  # folds handled at a time
    if d >= n or batch * per_fold > LARGEST_WORKSPACE:
        return None
    sample = slice(None, None, n // 101 + 1)
    shift = _middle(np.column_stack([U[sample], Y[sample]]))

    # With many folds, as in leave-one-out, we first add up whole batches of them.
    group_of_row = fold_of_row if batch == K else fold_of_row // batch
    sums = _cross_products(U, Y, shift, group_of_row)
    if not np.isfinite(sums.sum()) or _underflows(sums, U, Y, shift):
        return None
    batches: Iterable[tuple[Array, Array | float]] = [(sums, 0.0)]
    if batch < K:
        ends = np.cumsum(np.bincount(group_of_row))[:-1]
        members = np.split(np.argsort(group_of_row, kind="stable"), ends)
        each = (_cross_products(U[at], Y[at], shift, fold_of_row[at] % batch) for at in members)
        batches = zip(each, _sums_of_others(sums), strict=True)

    risks, trusted, total = [], [], sums.sum(axis=0, keepdims=True)
    for held_out, outside in batches:
        # One more set holds every row, for the final fit.
        train = np.concatenate([_sums_of_others(held_out) + outside, total])
        found = _fit(train, np.concatenate([held_out, total]), shift, d, lams, standardize)
        risks.append(found.risks[:, :-1])
        trusted.append(found.trusted[:-1])
        progress(len(lams) * int(trusted[-1].all(axis=1).sum()))
    return found._replace(risks=np.concatenate(risks, axis=1), trusted=np.concatenate(trusted))


def _sums_of_others(sums: Array) -> Array:
    """Add up the others. Subtracting one from the total would leave its outlier's rounding."""
    others = np.zeros_like(sums)
    others[1:] += np.cumsum(sums[:-1], axis=0)
    others[:-1] += np.cumsum(sums[:0:-1], axis=0)[::-1]
    return others


def _fit(
    train: Array, held_out: Array, shift: Array, d: int, lams: Array, standardize: bool
) -> RidgeFolds:
    """Fit each training set from its cross-products. The features and θ are the last set's."""
    K, m, one_row = len(train), len(shift) - d, held_out[:, 0, 0] == 1
    train, held_out = train / train[:, :1, :1], held_out / held_out[:, :1, :1]
    mean = train[:, 0, 1:]
    covariance = train[:, 1:, 1:] - mean[:, :, None] * mean[:, None, :]
    variance = _diagonal(covariance).clip(min=0)
    scale = column_scales(mean[:, :d] + shift[:d], np.sqrt(variance[:, :d]), standardize)
    gram = covariance[:, :d, :d] / scale[:, :, None] / scale[:, None, :]
    # A constant column gets weight 0 whatever its diagonal entry, so keep that from being 0.
    filler = np.isinf(scale) * _diagonal(gram).max(axis=1, keepdims=True)
    eigenvalues, vectors = np.linalg.eigh(gram + filler[:, :, None] * np.eye(d))

    # (gram + λI)⁻¹ Xᵀy / n, with axes (set, λ and outcome, input).
    projected = (covariance[:, d:, :d] / scale[:, None, :]) @ vectors
    shrunk = projected[:, None] / (eigenvalues[:, None, None, :] + lams[:, None, None])
    weights = shrunk.reshape(K, -1, d) @ vectors.mT * np.isfinite(scale)[:, None, :]
    raw = weights / scale[:, None, :]
    y_mean = np.tile(mean[:, d:], len(lams))[:, :, None]
    minus_y = np.broadcast_to(np.tile(-np.eye(m), (len(lams), 1)), (K, len(lams) * m, m))
    residual = np.concatenate([y_mean - raw @ mean[:, :d, None], raw, minus_y], axis=2)

    def per_lam(values: Array) -> Array:
        return values.reshape(K, len(lams), -1).sum(axis=2)

    # First-order bounds on rounding: in the weights here, then in each mean square error.
    squares = _diagonal(train)[:, 1:]
    cancellation = np.where(squares > 0, squares / variance, 1).max(axis=1, keepdims=True)
    largest, smallest = eigenvalues[:, -1:], eigenvalues[:, :1].clip(min=0)
    y_variance = variance[:, d:].sum(axis=1, keepdims=True)
    disturbance = largest * np.sqrt(per_lam(weights**2)) + np.sqrt(largest) * np.sqrt(y_variance)
    weight_error = EPS * cancellation * disturbance / (smallest + lams)

    # The error ŷ − y is residual · z. For a single row we have z itself, which keeps more digits.
    risks = np.array([per_lam((residual @ moments) * residual) for moments in (held_out, train)])
    if one_row.any():
        risks[0, one_row] = per_lam((residual @ held_out[:, :, :1]) ** 2)[one_row]
    # One row's error may be near 0 by chance, and no refit would give that to many digits.
    yardsticks = risks[0] + one_row[:, None] * risks[1], risks[1]
    trusted = np.ones((K, len(lams)), dtype=bool)
    for moments, mse in zip((held_out, train), yardsticks, strict=True):
        sizes = np.sqrt(_diagonal(moments) + _diagonal(train))
        terms = per_lam((np.abs(residual) @ sizes[:, :, None]) ** 2)
        reach = np.linalg.norm(sizes[:, 1 : d + 1] / scale, axis=1, keepdims=True)
        trusted &= EPS * terms + weight_error * reach * np.sqrt(mse) < TRUSTED_ERROR * mse

    features = FeatureMap(mean[-1, :d] + shift[:d], scale[-1])
    # The stored means are rounded, and the constant must be the prediction exactly there.
    constants = y_mean[-1] + raw[-1] @ (features.mean - shift[:d] - mean[-1, :d])[:, None]
    thetas = np.hstack([constants, weights[-1]]).reshape(len(lams), m, 1 + d).mT
    thetas[:, 0] += shift[d:]
    return RidgeFolds(risks.clip(min=0), trusted, features, thetas, trusted[-1])


def _middle(sample: Array) -> Array:
    """A typical value of each column. No outlier moves it, and it zeroes a constant exactly."""
    return np.sort(sample, axis=0)[len(sample) // 2]


def _diagonal(matrices: Array) -> Array:
    return np.diagonal(matrices, axis1=1, axis2=2)


def _cross_products(U: Array, Y: Array, shift: Array, fold_of_row: Rows) -> Array:
    """Σ z zᵀ over each fold's rows, where z = (1, (u, y) − shift)."""
    (n, d), width = U.shape, 1 + len(shift)
    step = min(n, max(BLOCK_SIZE // width, 4 * width))
    block, sums = np.ones((step, width)), np.zeros((fold_of_row.max() + 1, width, width))
    fold_of_row = fold_of_row.astype(np.min_scalar_type(len(sums)))  # small integers sort faster
    for start in range(0, n, step):
        labels = fold_of_row[start : start + step]
        np.subtract(U[start : start + step], shift[:d], out=block[: len(labels), 1 : d + 1])
        np.subtract(Y[start : start + step], shift[d:], out=block[: len(labels), d + 1 :])
        order, counts = np.argsort(labels, kind="stable"), np.bincount(labels)
        ends = np.cumsum(counts)
        for k in np.flatnonzero(counts):
            rows = block.take(order[ends[k] - counts[k] : ends[k]], axis=0)
            sums[k] += rows.T @ rows
    return sums


def _underflows(sums: Array, U: Array, Y: Array, shift: Array) -> bool:
    """Whether a column's squares vanish in some fold though the column itself does not."""
    d = U.shape[1]
    for j in np.flatnonzero(_diagonal(sums)[:, 1:].min(axis=0) < 1e-200):
        size = np.abs((U[:, j] if j < d else Y[:, j - d]) - shift[j])
        if np.any((size > 0) & (size < 1e-90)):
            return True
    return False

"""K-fold ridge for every λ from one pass over the data.

Means, scales, fits and mean square errors all follow from each fold's cross-products of
z = (1, u, y). Cross-products can lose digits, so each result comes with a verdict on whether to
trust it, and the caller refits the others in the plain way.
"""

from dataclasses import dataclass

import numpy as np

from ermlib._validation import Array, Rows
from ermlib.features import EPS, FeatureMap, column_scales

TRUSTED_ERROR = 1e-9  # our estimate of a risk's relative error must be below this
LARGEST_WORKSPACE = 2e7  # numbers in one array
BLOCK_SIZE = 500_000  # numbers handled at a time: a block stays in the processor's cache


@dataclass(frozen=True)
class RidgeFolds:
    validation_mse: Array  # folds × λ
    train_mse: Array
    trusted: np.ndarray  # (folds + 1) × λ; the last row is for the fit on all rows
    features: FeatureMap  # of all rows
    thetas: Array  # of all rows: λ × (1 + inputs) × m


@np.errstate(all="ignore")  # whatever overflows or divides by zero ends up untrusted
def ridge_folds(
    U: Array, Y: Array, fold_of_row: Rows, lams: Array, standardize: bool
) -> RidgeFolds | None:
    """None where this method does not suit the data."""
    (n, d), m, K = U.shape, Y.shape[1], int(fold_of_row.max()) + 1
    width = 1 + d + m
    if d >= n or K * width * max(width, len(lams) * m) > LARGEST_WORKSPACE:
        return None
    sample = slice(None, None, n // 101 + 1)
    shift = _middle(np.column_stack([U[sample], Y[sample]]))
    held_out = _cross_products(U, Y, shift, fold_of_row, K)
    if not np.isfinite(held_out.sum()) or _underflows(held_out, U, Y, shift):
        return None

    # Add up the other folds. Subtracting one from the total would leave its outlier's rounding.
    # Set K holds every row, for the final fit.
    train = np.zeros((K + 1, width, width))
    train[1:] += np.cumsum(held_out, axis=0)
    train[: K - 1] += np.cumsum(held_out[:0:-1], axis=0)[::-1]
    held_out = np.concatenate([held_out, train[K:]])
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
    weights = shrunk.reshape(K + 1, -1, d) @ vectors.mT * np.isfinite(scale)[:, None, :]
    raw = weights / scale[:, None, :]
    y_mean = np.tile(mean[:, d:], len(lams))[:, :, None]
    minus_y = np.broadcast_to(np.tile(-np.eye(m), (len(lams), 1)), (K + 1, len(lams) * m, m))
    residual = np.concatenate([y_mean - raw @ mean[:, :d, None], raw, minus_y], axis=2)

    def per_lam(values: Array) -> Array:
        return values.reshape(K + 1, len(lams), -1).sum(axis=2)

    # First-order bounds on rounding: in the weights here, then in each mean square error.
    squares = _diagonal(train)[:, 1:]
    cancellation = np.where(squares > 0, squares / variance, 1).max(axis=1, keepdims=True)
    largest, smallest = eigenvalues[:, -1:], eigenvalues[:, :1].clip(min=0)
    y_variance = variance[:, d:].sum(axis=1, keepdims=True)
    disturbance = largest * np.sqrt(per_lam(weights**2)) + np.sqrt(largest) * np.sqrt(y_variance)
    weight_error = EPS * cancellation * disturbance / (smallest + lams)

    risks, trusted = [], np.ones((K + 1, len(lams)), dtype=bool)
    for moments in (held_out, train):
        mse = per_lam((residual @ moments) * residual)  # the error ŷ − y is residual · z
        sizes = np.sqrt(_diagonal(moments) + _diagonal(train))
        terms = per_lam((np.abs(residual) @ sizes[:, :, None]) ** 2)
        reach = np.linalg.norm(sizes[:, 1 : d + 1] / scale, axis=1, keepdims=True)
        trusted &= EPS * terms + weight_error * reach * np.sqrt(mse) < TRUSTED_ERROR * mse
        risks.append(mse[:K])

    features = FeatureMap(mean[K, :d] + shift[:d], scale[K])
    # The stored means are rounded, and the constant must be the prediction exactly there.
    constants = y_mean[K] + raw[K] @ (features.mean - shift[:d] - mean[K, :d])[:, None]
    thetas = np.hstack([constants, weights[K]]).reshape(len(lams), m, 1 + d).mT
    thetas[:, 0] += shift[d:]
    return RidgeFolds(risks[0], risks[1], trusted, features, thetas)


def _middle(sample: Array) -> Array:
    """A typical value of each column. No outlier moves it, and it zeroes a constant exactly."""
    return np.sort(sample, axis=0)[len(sample) // 2]


def _diagonal(matrices: Array) -> Array:
    return np.diagonal(matrices, axis1=1, axis2=2)


def _cross_products(U: Array, Y: Array, shift: Array, fold_of_row: Rows, K: int) -> Array:
    """Σ z zᵀ over each fold's rows, where z = (1, (u, y) − shift)."""
    (n, d), width = U.shape, 1 + len(shift)
    step = min(n, max(BLOCK_SIZE // width, 4 * width))
    block, sums = np.ones((step, width)), np.zeros((K, width, width))
    for start in range(0, n, step):
        labels = fold_of_row[start : start + step]
        np.subtract(U[start : start + step], shift[:d], out=block[: len(labels), 1 : d + 1])
        np.subtract(Y[start : start + step], shift[d:], out=block[: len(labels), d + 1 :])
        order, counts = np.argsort(labels, kind="stable"), np.bincount(labels)
        ends = np.cumsum(counts)
        for k in np.flatnonzero(counts):
            rows = block[order[ends[k] - counts[k] : ends[k]]]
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

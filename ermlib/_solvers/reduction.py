"""Shrink a ridge problem to a square one with independent columns. Rank is decided here."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import qr, qr_multiply, solve_triangular
from scipy.linalg.lapack import dgeqrt

from ermlib._validation import Array, as_columns
from ermlib.features import EPS, root_mean_square

BLOCK_ROWS = 2000  # a block of this many rows stays in the processor's cache


class Reduction(NamedTuple):
    """For every λ, the z that minimizes ‖Rz − C‖² + nλ‖z‖² gives θ = basis @ z.

    At λ = 0 that θ is the limit of ridge: of all best fits, the one of least norm.
    """

    R: Array  # rank × rank
    C: Array  # rank, or rank × m
    basis: Array  # d × rank, with orthonormal columns


def reduce_rows(X: Array, Y: Array, offset: Array | float) -> Reduction:
    """By pivoted QR. `offset` is what centring has already taken from X's columns."""
    (n, d), outcomes = X.shape, as_columns(Y)
    if n > 2 * max(BLOCK_ROWS, 4 * (d + outcomes.shape[1])):
        X, outcomes = _fewer_rows(X, outcomes)

    # In these units each column's rounding error, from its storage and from the QR, is
    # about EPS. So the rank depends on neither the columns' units nor their offsets.
    size = root_mean_square(X) * np.sqrt(len(X) / n)
    unit = np.sqrt(n) * (max(n, d, 50) * size + 4 * (size + np.abs(offset)))
    unit[unit == 0] = 1
    rank = 0
    if d:
        projected, R, order = qr_multiply(X / unit, outcomes.T, pivoting=True, overwrite_a=True)
        rank = int(np.sum(np.abs(np.diag(R)) > EPS))
    if rank == 0:
        return Reduction(np.empty((0, 0)), Y[:0], np.empty((d, 0)))

    R, basis = (R * unit[order], np.eye(d)) if rank == d else _row_space(R[:rank], unit[order])
    return Reduction(R, projected.T[:rank].reshape(rank, *Y.shape[1:]), basis[np.argsort(order)])


def principal_axes(reduced: Reduction) -> Array:
    """Orthonormal directions for θ. They make the features orthogonal, and keep ‖θ‖ as it is.

    Those that change no prediction are left out, which settles dependent columns and d > n.
    """
    return reduced.basis @ np.linalg.svd(reduced.R).Vh.T


def _fewer_rows(X: Array, Y: Array) -> tuple[Array, Array]:
    """Replace each block of rows by its triangular QR factor, which keeps ‖Xθ − Y‖."""
    d, width = X.shape[1], X.shape[1] + Y.shape[1]
    count = len(X) // max(BLOCK_ROWS, 4 * width)
    blocks = map(np.hstack, zip(np.array_split(X, count), np.array_split(Y, count), strict=True))
    rows = np.vstack([np.triu(dgeqrt(min(width, 16), block)[0][:width]) for block in blocks])
    return rows[:, :d], rows[:, d:]


def _row_space(R: Array, unit: Array) -> tuple[Array, Array]:
    """Write the wide matrix R · diag(unit) as square · basisᵀ, where basis is orthonormal."""
    rank = len(R)
    independent = R[:, :rank]
    recipe = solve_triangular(independent, R[:, rank:])  # the other columns, from these
    # Left in, a rounding error times a ratio of units could pass for a real dependence.
    recipe[np.abs(recipe) * np.linalg.norm(independent, axis=0)[:, None] <= EPS] = 0
    rows = np.vstack([np.eye(rank), recipe.T]) * unit[:, None]
    large_first = np.argsort(-np.abs(rows).max(axis=1))  # keeps the small rows' digits in the QR
    basis, T, order = qr(rows[large_first], mode="economic", pivoting=True)
    return independent[:, order] @ T.T, basis[np.argsort(large_first)]

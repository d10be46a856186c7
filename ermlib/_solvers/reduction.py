"""Shrink a ridge problem to a square one with independent columns and no constant feature."""

import numpy as np
from scipy.linalg import qr, qr_multiply, solve_triangular

from ermlib._validation import Array
from ermlib.features import EPS, center, root_mean_square


class Reduced:
    """For every λ, the z that minimizes ‖self.X z − self.Y‖² + nλ‖z‖² gives θ = self.theta(z).

    At λ = 0 that θ is the limit of ridge: of all best fits, the one of least norm.
    `offset` is what the caller has already subtracted from the columns after the constant.
    """

    def __init__(
        self, X: Array, Y: Array, constant_feature: bool, offset: Array | float = 0.0
    ) -> None:
        self._means = None
        if constant_feature:  # a free constant fits the means, which leaves the centred problem
            (X, x_mean), (Y, y_mean) = center(X[:, 1:]), center(Y)
            self._means = x_mean, y_mean
            offset = np.abs(offset) + np.abs(x_mean)
        n, d = X.shape

        # In these units each column's rounding error, from its storage and from the QR, is
        # about EPS. So the rank depends on neither the columns' units nor their offsets.
        size = root_mean_square(X)
        unit = np.sqrt(n) * (max(n, d, 50) * size + 4 * (size + offset))
        unit[unit == 0] = 1
        self.rank = 0
        if d:
            projected, R, order = qr_multiply(X / unit, Y.T, pivoting=True, overwrite_a=True)
            self.rank = int(np.sum(np.abs(np.diag(R)) > EPS))
        if self.rank == 0:
            self.X, self.Y, self._basis = np.empty((0, 0)), Y[:0], np.empty((d, 0))
            return

        self.Y = projected.T[: self.rank]
        if self.rank == d:
            self.X, basis = R * unit[order], np.eye(d)
        else:
            self.X, basis = _row_space(R[: self.rank], unit[order])
        self._basis = basis[np.argsort(order)]

    def theta(self, z: Array) -> Array:
        theta = self._basis @ z
        if self._means is None:
            return theta
        x_mean, y_mean = self._means
        return np.vstack([y_mean - x_mean @ theta, theta])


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

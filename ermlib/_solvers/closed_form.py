"""Square loss with the ridge regularizer: least squares, and ridge regression."""

from typing import Any

import numpy as np
from scipy.linalg import solve_triangular

from ermlib._solvers.reduction import Reduced
from ermlib._validation import Array, as_columns, as_data, as_lam
from ermlib.features import root_mean_square


def ridge_regression(X: Any, Y: Any, lam: float, *, constant_feature: bool = False) -> Array:
    """The θ that minimizes (1/n) ‖Xθ − Y‖² + λ ‖θ‖², which is (XᵀX + nλI)⁻¹ XᵀY.

    X is n × d and is used as given. θ has shape (d,) if Y is (n,), and (d, m) if Y is (n, m).
    With constant_feature=True, X's first column must be all ones, and θ[0] is not penalized.
    """
    X, Y = as_data(X, Y, constant_feature)
    n, lam = len(X), as_lam(lam)

    # The same problem with fewer rows, and with the constant taken out by centring.
    small = Reduced(X, as_columns(Y), constant_feature)

    # Ridge is least squares on a stacked system. QR solves that without forming XᵀX.
    A = np.vstack([np.sqrt(n) * np.sqrt(lam) * np.eye(small.rank), small.X])
    B = np.vstack([np.zeros_like(small.Y), small.Y])
    Q, R = np.linalg.qr(A)
    theta = small.theta(solve_triangular(R, Q.T @ B))

    return theta if Y.ndim == 2 else theta[:, 0]


def least_squares(X: Any, Y: Any) -> Array:
    """θ = X†Y: it minimizes ‖Xθ − Y‖², and has the least norm if several θ do.

    X is n × d and is used as given. θ has shape (d,) if Y is (n,), and (d, m) if Y is (n, m).
    """
    X, Y = as_data(X, Y)
    constants = np.flatnonzero((X[0] == X).all(axis=0) & (X[0] != 0))
    if len(constants) == 1:
        # Centring wins digits. It would change which θ has least norm, so θ must be unique.
        order = np.roll(np.arange(X.shape[1]), -constants[0])
        small = Reduced(X[:, order], as_columns(Y), constant_feature=True)
        if small.rank == X.shape[1] - 1:
            theta = small.theta(solve_triangular(small.X, small.Y))
            theta[0] /= X[0, constants[0]]
            return theta[np.argsort(order)].reshape(-1, *Y.shape[1:])
    return ridge_regression(X, Y, 0.0)


def ridge_path(
    X: Array, Y: Array, lams: Array, constant_feature: bool, offset: Array | float = 0.0
) -> Array:
    """Ridge regression for each λ, on checked inputs with Y of shape (n, m)."""
    n = len(X)
    small = Reduced(X, Y, constant_feature, offset)
    if small.rank == 0:
        return np.stack([small.theta(small.Y)] * len(lams))
    sizes = root_mean_square(small.X)
    if len(lams) == 1 or sizes.max() > 100 * sizes.min():  # an SVD would blur the small columns
        solutions = [ridge_regression(small.X, small.Y, lam * n / small.rank) for lam in lams]
    else:
        left, singular, right = np.linalg.svd(small.X)
        projected = left.T @ small.Y
        with np.errstate(over="ignore"):
            divisors = singular + n * lams[:, None] / singular
        solutions = [right.T @ (projected / divisor[:, None]) for divisor in divisors]
    return np.stack([small.theta(z) for z in solutions])

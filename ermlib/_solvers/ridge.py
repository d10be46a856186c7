"""Square loss with the ridge regularizer, for many λ at once."""

import numpy as np
from scipy.linalg import solve_triangular

from ermlib._solvers.reduction import Reduction
from ermlib._validation import Array
from ermlib.features import root_mean_square


def ridge_path(reduced: Reduction, n: int, lams: Array) -> Array:
    """θ for each λ, as λ × d × m. `n` is the number of rows before the reduction."""
    R, C, basis = reduced
    if len(R) == 0:
        return np.stack([basis @ C] * len(lams))
    sizes = root_mean_square(R)
    if len(lams) == 1 or sizes.max() > 100 * sizes.min():  # an SVD would blur the small columns
        return basis @ np.stack([_solve_stacked(R, C, np.sqrt(n) * np.sqrt(lam)) for lam in lams])
    left, singular, right = np.linalg.svd(R)
    with np.errstate(over="ignore"):
        divisors = singular + n * lams[:, None] / singular
    return basis @ right.T @ (left.T @ C / divisors[:, :, None])


def _solve_stacked(R: Array, C: Array, damping: float) -> Array:
    Q, T = np.linalg.qr(np.vstack([damping * np.eye(len(R)), R]))
    return solve_triangular(T, Q[len(R) :].T @ C)

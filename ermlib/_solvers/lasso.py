"""Square loss with the ℓ1 regularizer, by scikit-learn's least angle regression (LARS)."""

from collections.abc import Callable, Iterable

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from ermlib._solvers.quiet import ignoring
from ermlib._validation import Array
from ermlib.features import root_mean_square

Fallback = Callable[[Array, Array, Array], Iterable[Array]]  # from X, Y and lams to each θ


def lasso_path(X: Array, Y: Array, lams: Array, fallback: Fallback) -> Array:
    """θ for each λ > 0, as λ × d × m. Every weight is penalized."""
    thetas = np.zeros((len(lams), X.shape[1], Y.shape[1]))
    used = X.any(axis=0)
    if used.any():
        for k, y in enumerate(Y.T):
            thetas[:, used, k] = _one_outcome(X[:, used], y, lams, fallback)
    return thetas


def _one_outcome(X: Array, y: Array, lams: Array, fallback: Fallback) -> Array:
    sizes = root_mean_square(X)
    thetas = _lars(X / sizes.min(), y, lams / sizes.min()) / sizes.min()
    wrong = ~_is_optimal(X, y, lams, thetas, sizes)
    if wrong.any():  # LARS can lose its way where columns tie or depend on each other
        # R has the same ‖Xθ − y‖ in at most d + 1 rows, and the factor keeps the mean.
        R = np.linalg.qr(np.column_stack([X, y]), mode="r")
        R *= np.sqrt(len(R) / len(X))
        thetas[wrong] = [theta[:, 0] for theta in fallback(R[:, :-1], R[:, -1:], lams[wrong])]
    return thetas


@np.errstate(all="ignore")  # whatever goes wrong here fails the optimality conditions
def _lars(X: Array, y: Array, lams: Array) -> Array:
    """θ is linear in λ between the knots that LARS finds, so one run serves every λ."""
    from sklearn.linear_model import lars_path  # slow to import

    # scikit-learn's alpha is λ/2, and it takes an alpha below 1e-7 for 0: make the least one 1.
    unit = lams.min() / 2
    with ignoring(ConvergenceWarning):
        alphas, _, knots = lars_path(
            X, y / unit, Gram="auto", method="lasso", alpha_min=1, max_iter=20 * min(X.shape) + 100
        )
    # A weight that leaves the path lands within rounding of zero.
    knots[:, 1:][np.abs(knots[:, 1:]) < 1e-13 * np.abs(knots[:, :-1])] = 0
    path = [np.interp(lams / 2, unit * alphas[::-1], weights[::-1]) for weights in knots]
    return unit * np.column_stack(path)


def _is_optimal(X: Array, y: Array, lams: Array, thetas: Array, sizes: Array) -> np.ndarray:
    """For each λ: is the risk's slope −λ sign(θⱼ) where θⱼ ≠ 0, and within ±λ elsewhere?"""
    slopes, lams = 2 * (thetas @ X.T - y) @ X / len(X), lams[:, None]
    excess = np.where(thetas == 0, np.abs(slopes) - lams, np.abs(slopes + lams * np.sign(thetas)))
    rounding = 1e-13 * sizes * root_mean_square(y[:, None])
    return np.all(excess <= 1e-7 * lams + rounding, axis=1)

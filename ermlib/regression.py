"""Regularized empirical risk minimization: the one place that picks a solver."""

from typing import Any

import numpy as np

from ermlib._solvers.closed_form import ridge_path
from ermlib._validation import Array, as_columns, as_data, as_lam, as_lams
from ermlib.losses import Loss, as_loss, square
from ermlib.regularizers import Regularizer, l1, ridge


def rerm(
    X: Any,
    Y: Any,
    lam: float,
    *,
    loss: Loss = square,
    regularizer: Regularizer = ridge,
    constant_feature: bool = False,
) -> Array:
    """The θ that minimizes (1/n) Σ ℓ(θᵀxⁱ, yⁱ) + λ r(θ).

    X is n × d and is used as given. θ has shape (d,) if Y is (n,), and (d, m) if Y is (n, m).
    With constant_feature=True, X's first column must be all ones, and θ[0] is not penalized.
    """
    return regularization_path(
        X, Y, [as_lam(lam)], loss=loss, regularizer=regularizer, constant_feature=constant_feature
    )[0]


def regularization_path(
    X: Any,
    Y: Any,
    lams: Any,
    *,
    loss: Loss = square,
    regularizer: Regularizer = ridge,
    constant_feature: bool = False,
) -> Array:
    """`rerm` for each λ in `lams`: one θ per λ along axis 0, in the order given."""
    X, Y = as_data(X, Y, constant_feature)
    loss = check_objective(loss, regularizer, Y)
    return solve_path(X, Y, as_lams(lams), loss, regularizer, constant_feature)


def check_objective(loss: Any, regularizer: Any, Y: Array) -> Loss:
    """The loss as a Loss, once we know that it, the regularizer and Y go together."""
    if not isinstance(regularizer, Regularizer):
        raise TypeError(
            f"regularizer must be erm.regularizers.ridge or .l1, not {regularizer!r:.40}"
        )
    loss = as_loss(loss)
    if loss != square:
        # A loss refuses outcomes outside its domain, and here the rows are still the user's.
        with np.errstate(all="ignore"):
            loss(Y, Y)
    return loss


def solve_path(
    X: Array,
    Y: Array,
    lams: Array,
    loss: Loss,
    regularizer: Regularizer,
    constant_feature: bool,
    offset: Array | float = 0.0,
) -> Array:
    """`regularization_path` on checked inputs. `offset` is that of X's FeatureMap, if any."""
    outcomes = as_columns(Y)
    thetas = np.empty((len(lams), X.shape[1], outcomes.shape[1]))
    closed = (loss == square) & ((regularizer == ridge) | (lams == 0))
    if closed.any():
        thetas[closed] = ridge_path(X, outcomes, lams[closed], constant_feature, offset)
    if not closed.all():
        rest = lams[~closed]
        if loss == square and regularizer == l1:
            from ermlib._solvers.lasso import lasso_path

            thetas[~closed] = lasso_path(X, outcomes, rest, constant_feature)
        else:
            from ermlib._solvers.convex import convex_path

            thetas[~closed] = convex_path(
                X, outcomes, rest, loss, regularizer, constant_feature, offset
            )
    return thetas if Y.ndim == 2 else thetas[:, :, 0]

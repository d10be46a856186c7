"""The numerical safeguards, and the one place that picks a solver. See docs/solvers.md."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ermlib._folds import Fold, fold_of_each_row
from ermlib._solvers.lasso import lasso_path
from ermlib._solvers.piecewise import PiecewiseSolver
from ermlib._solvers.reduction import principal_axes, reduce_rows
from ermlib._solvers.ridge import ridge_path
from ermlib._solvers.ridge_folds import RidgeFolds, solve_ridge_folds
from ermlib._solvers.units import NotSolved, ScaledData, scale
from ermlib._validation import Array, as_columns
from ermlib.features import center
from ermlib.losses import Loss, rmse
from ermlib.regularizers import Regularizer

Progress = Callable[[int], object]  # is told how many more fits have finished


class Path(NamedTuple):
    thetas: Array  # one θ per λ
    rank: int | None  # of X beside a free constant; always known if some λ is 0


def solve_path(
    X: Array,
    Y: Array,
    lams: Array,
    loss: Loss,
    regularizer: Regularizer,
    constant_feature: bool,
    offset: Array | float = 0.0,
    progress: Progress = lambda fits: None,
) -> Path:
    """RERM for each λ, on checked inputs. `offset` is that of X's FeatureMap, if any."""
    outcomes, free, power = as_columns(Y), int(constant_feature), regularizer.power
    inputs, x_mean = center(X[:, 1:]) if free else (X, np.zeros(X.shape[1]))
    centered, y_mean = center(outcomes) if free else (outcomes, np.zeros(outcomes.shape[1]))
    weights = np.zeros((len(lams), inputs.shape[1], outcomes.shape[1]))
    constants = np.tile(y_mean, (len(lams), 1))  # the predictions at x_mean

    # Ridge does not mind a rotation of θ, so one factorization of X serves all of these λ.
    rotatable, rank = (power == 2) | (lams == 0), None
    if rotatable.any():
        reduced = reduce_rows(inputs, centered, np.abs(offset) + np.abs(x_mean))
        rank = len(reduced.R)

    if _is_square(loss):
        if rotatable.any():
            weights[rotatable] = ridge_path(reduced, len(X), lams[rotatable])
        if not rotatable.all():
            fallback = partial(_iterate, loss=loss, power=1, free=0)
            weights[~rotatable] = lasso_path(inputs, centered, lams[~rotatable], fallback)
        progress(len(lams))
    else:
        for rotate in np.unique(rotatable):
            axes = principal_axes(reduced) if rotate and (rank or free) else None
            features = np.hstack([X[:, :free], inputs if axes is None else inputs @ axes])
            order = [i for i in np.argsort(-lams) if rotatable[i] == rotate]
            fits = _iterate(features, outcomes, lams[order], loss, power, free)
            for i, theta in zip(order, fits, strict=True):
                constants[i] = theta[0]
                weights[i] = theta[free:] if axes is None else axes @ theta[free:]
                progress(1)

    if free:
        weights = np.concatenate([(constants - x_mean @ weights)[:, None], weights], axis=1)
    return Path(weights if Y.ndim == 2 else weights[:, :, 0], rank)


def solve_folds_at_once(
    U: Array,
    y: Array,
    folds: list[Fold],
    lams: Array,
    loss: Loss,
    regularizer: Regularizer,
    metric: object,
    standardize: bool,
    progress: Progress,
) -> RidgeFolds | None:
    """A search's risks with no refitting, or None if the problem has no such shortcut."""
    if not (_is_square(loss) and regularizer.power == 2 and (_is_square(metric) or metric is rmse)):
        return None
    labels = fold_of_each_row(folds, len(U))
    if labels is None:
        return None
    found = solve_ridge_folds(U, as_columns(y), labels, lams, standardize, progress)
    return found._replace(risks=np.sqrt(found.risks)) if found and metric is rmse else found


def _is_square(loss: object) -> bool:
    return isinstance(loss, Loss) and loss._shape == (-np.inf, np.inf, True, 0)


def _iterate(X: Array, Y: Array, lams: Array, loss: Loss, power: int, free: int) -> Iterator[Array]:
    """θ for each λ in turn, where there is no formula."""
    if loss.convex is None:
        raise TypeError(
            "to be fitted, a loss needs a CVXPY form beside its NumPy form, as in erm.Loss("
            "lambda y_hat, y: (y_hat - y) ** 4, lambda y_hat, y: cp.power(y_hat - y, 4))"
        )
    built_in = loss._shape is not None or loss._of_ratio
    # A built-in loss gives each outcome its own units. A user's may couple the outcomes.
    groups = list(Y.T) if built_in or Y.shape[1] == 1 else [Y]
    fits = [_fitter(X, y, loss, power, free) for y in groups]
    for lam in lams:
        yield np.column_stack([fit(lam) for fit in fits])


def _fitter(X: Array, y: Array, loss: Loss, power: int, free: int) -> Callable[[float], Array]:
    """A function from λ to θ. It tries each solver in robust units, and then in the others."""
    n, d = X.shape
    # The piecewise solver's systems are d × d, so CVXPY is faster on very wide data.
    suits_piecewise = loss._shape is not None and d <= max(200, 5 * n)
    makers = [PiecewiseSolver, _convex_solver] if suits_piecewise else [_convex_solver]
    data = cache(lambda robust: scale(X, y, loss, power, free, robust))
    solver = cache(lambda make, robust: make(data(robust)))

    def fit(lam: float) -> Array:
        for make in makers:
            for robust in (True, False):
                try:
                    return data(robust).theta(solver(make, robust)(lam))
                except NotSolved as failure:
                    cause = str(failure)
        raise RuntimeError(
            f"the solver did not converge at λ = {lam:.3g} ({cause}). Try a larger λ, look for "
            "wild values in the data, and if the loss is your own, rescale y so that its errors "
            "are near 1."
        )

    return fit


def _convex_solver(data: ScaledData) -> Callable[[float], Array]:
    from ermlib._solvers.convex import ConvexSolver  # CVXPY is slow to import

    return ConvexSolver(data)

"""Restate a problem in units where errors and features are about 1, as the tolerances assume."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ermlib._validation import Array
from ermlib.features import root_mean_square
from ermlib.losses import Loss

FAR = 100  # in typical errors


class NotSolved(Exception):
    """This solver, in these units, has no answer that it can vouch for."""


@dataclass(frozen=True)
class Units:
    """Up to a constant, the user's loss at origin + unit · ŷ is factor · self.loss(ŷ, self.y)."""

    loss: Loss
    y: Array
    origin: float = 0.0
    unit: float = 1.0
    factor: float = 1.0
    typical_loss: float = 1.0  # of self.loss
    outliers: Any = False  # a mask of the rows where this holds only for |ŷ| up to FAR


@dataclass(frozen=True)
class ScaledData:
    """Minimize the risk of Xw, in typical losses, plus λ Σ |penalty_scale · w| ** power."""

    X: Array
    units: Units
    theta_unit: Array  # θ = theta_unit · w; it is 0 for a column of zeros
    penalty_scale: Array
    power: int
    free: int  # 1 if the first weight is a free constant, else 0
    robust: bool

    def theta(self, w: Array) -> Array:
        if np.any(np.abs(self.X[self.units.outliers] @ w) > FAR):
            raise NotSolved("the fit follows an outlier")
        theta = (self.theta_unit * w.T).T
        theta[: self.free] += self.units.origin
        return theta


def scale(X: Array, y: Array, loss: Loss, power: int, free: int, robust: bool) -> ScaledData:
    """`robust` units suit a fit that ignores outliers; the others, one that follows them."""
    if loss._shape is not None:
        units = _units_of_error(loss, y, free, robust)
    elif loss._of_ratio:
        unit = np.sqrt(y.mean() / np.mean(1 / y))  # close to the best constant
        units = Units(loss, y / unit, unit=unit, typical_loss=1 if robust else y.mean() / unit)
    else:
        units = _units_of_own_loss(loss, y, robust)
    sizes = root_mean_square(X)
    used, sizes = sizes > 0, np.where(sizes > 0, sizes, 1)
    theta_unit = used * units.unit / sizes
    penalty_scale = theta_unit / (units.factor * units.typical_loss) ** (1 / power)
    penalty_scale[:free] = 0
    return ScaledData(X / sizes, units, theta_unit, penalty_scale, power, free, robust)


def _units_of_error(loss: Any, y: Array, free: int, robust: bool) -> Units:
    """The loss sees only ŷ − y, so a free constant absorbs any shift."""
    shape = loss._shape
    robust = robust and shape.right_slope < np.inf
    origin = float(np.median(y)) if free else 0.0
    unit = _typical_size(y - origin, robust)
    y = (y - origin) / unit

    # Where the loss bends away from r = 0, that distance is its parameter, in the units of y.
    bend = shape.right_slope / 2 if shape.quadratic else shape.flat
    if 0 < bend < np.inf:
        # No error at the optimum exceeds ‖y‖, so a bend further out would change nothing.
        bend = min(bend / unit, float(np.linalg.norm(y)) + 1)
        loss = type(loss)(bend)
    typical_loss = min(-loss._shape.left_slope, loss._shape.right_slope, 1)

    # Beyond its bend the loss is a straight line, so pulling an outlier in only subtracts a
    # constant, as long as its prediction does not come out to meet it.
    edge = 2 * FAR + bend if robust else np.inf
    factor = unit**2 if shape.quadratic else unit
    return Units(loss, y.clip(-edge, edge), origin, unit, factor, typical_loss, np.abs(y) > edge)


@np.errstate(all="ignore")
def _units_of_own_loss(loss: Loss, y: Array, robust: bool) -> Units:
    """We cannot see inside it, so we try it: does a change of units only multiply its values?"""
    unit = _typical_size(y - np.median(y, axis=0), robust)
    sizes = np.outer(10.0 ** np.arange(-4, 5), [1, -1]).ravel()
    raw = np.array([loss.value(y + unit * size, y) for size in sizes])
    scaled = np.array([loss.value(y / unit + size, y / unit) for size in sizes])
    factor = _typical_size(raw) / _typical_size(scaled)

    # ŷ need not be in the units of y (it may be a logarithm), so look widely for a good constant.
    constants = [0, *sizes, *np.quantile(y, [0, 0.5, 1], axis=0)]
    trials = [loss.value(np.zeros_like(y) + constant, y) for constant in constants]
    best = min(trials, key=lambda values: np.nan_to_num(np.sum(values), nan=np.inf))
    typical_loss = _typical_size(best, robust)

    if np.allclose(raw, factor * scaled, 1e-6, 1e-12 * typical_loss, equal_nan=True):
        return Units(loss, y / unit, 0.0, unit, factor, typical_loss / factor)
    # It must see the user's numbers, then, and only the solver's variables can change units.
    unit = unit if robust else 1.0
    forms = (lambda y_hat, _, f=f: f(unit * y_hat, y) for f in (loss.value, loss.convex))
    return Units(Loss(*forms), y / unit, unit=unit, typical_loss=typical_loss)


def _typical_size(values: Array, robust: bool = True) -> float:
    sizes = np.abs(values[(values != 0) & np.isfinite(values)])
    return float(np.median(sizes) if robust else sizes.mean()) if sizes.size else 1.0

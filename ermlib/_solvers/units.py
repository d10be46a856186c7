"""Restate a loss in units where errors are about 1, since a solver's tolerances are fixed."""

from dataclasses import dataclass

import numpy as np

from ermlib import losses
from ermlib._validation import Array
from ermlib.losses import Loss, _BuiltInLoss

FAR = 100  # in typical errors


@dataclass(frozen=True)
class Units:
    """Up to a constant, the user's loss at origin + unit · ŷ is factor · self.loss(ŷ, self.y)."""

    loss: Loss
    y: Array
    origin: float = 0.0
    unit: float = 1.0
    factor: float = 1.0
    typical_loss: float = 1.0  # of self.loss
    reach: Array | float = np.inf  # all this holds for |ŷ| up to here


def choose_units(loss: Loss, y: Array, constant_feature: bool, robust: bool) -> Units:
    """`robust` units suit a fit that ignores outliers; the others, one that follows them."""
    if not isinstance(loss, _BuiltInLoss):
        return _units_of_own_loss(loss, y, robust)
    if loss == losses.fractional:
        unit = np.sqrt(y.mean() / np.mean(1 / y))  # close to the best constant
        return Units(loss, y / unit, unit=unit, typical_loss=1 if robust else y.mean() / unit)

    # The rest see only ŷ − y, so a free constant absorbs any shift.
    robust = robust and loss != losses.square
    origin = float(np.median(y)) if constant_feature else 0.0
    unit = _typical_size(y - origin, robust)
    y, bend, typical_loss = (y - origin) / unit, 0.0, 1.0
    name, parameter = loss.name, loss.parameter
    if name == "tilted" and parameter:
        typical_loss = min(parameter, 1 - parameter)
    elif parameter:
        # No error at the optimum exceeds ‖y‖, so a larger delta or width would change nothing.
        bend = min(parameter / unit, float(np.linalg.norm(y)) + 1)
        loss = getattr(losses, name)(bend)
        typical_loss = min(bend, 1) if name == "huber" else 1

    # Beyond its bend the loss is a straight line, so pulling an outlier in only subtracts a
    # constant, as long as its prediction does not come out to meet it.
    edge = 2 * FAR + bend if robust else np.inf
    reach = np.where(np.abs(y) > edge, FAR, np.inf)
    factor = unit**2 if name in ("square", "huber") else unit
    return Units(loss, y.clip(-edge, edge), origin, unit, factor, typical_loss, reach)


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

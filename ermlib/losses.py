"""Losses ℓ(ŷ, y), prediction first, and the empirical risk that averages them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from ermlib._validation import Array, as_comparable, listed

__all__ = ["absolute", "deadzone", "fractional", "huber", "square", "tilted"]


@dataclass(frozen=True)
class Loss:
    """A loss, in two forms that both work entry by entry on (y_hat, y).

    `value` is the NumPy form. `convex` is the same formula in CVXPY; only fitting needs it.

        quartic = Loss(lambda y_hat, y: (y_hat - y) ** 4, lambda y_hat, y: cp.power(y_hat - y, 4))
    """

    value: Callable[[Array, Array], Any]
    convex: Callable[[Any, Array], Any] | None = None

    def __call__(self, y_hat: Any, y: Any) -> Array:
        """One value per example. For vector y (n × m), the sum over the m outcomes."""
        y_hat, y = as_comparable(y_hat, y)
        values = np.asarray(self.value(y_hat, y), dtype=np.float64)
        if values.shape not in (y.shape, y.shape[:1]):
            raise ValueError(
                f"a loss must give one value per example, shape {y.shape}, but this one gave "
                f"shape {values.shape}: leave out any sum or mean"
            )
        return values.sum(axis=1) if values.ndim == 2 else values[()]


@dataclass(frozen=True, eq=False, repr=False)
class _BuiltInLoss(Loss):
    """Known by its name and parameter, so that a copy equals the original."""

    name: str = field(kw_only=True)
    parameter: float | None = field(kw_only=True, default=None)

    def __repr__(self) -> str:
        return self.name if self.parameter is None else f"{self.name}({self.parameter!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _BuiltInLoss) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _built_in, (self.name, self.parameter)


def _cp() -> Any:
    import cvxpy  # slow to import, and most lessons never need it

    return cvxpy


def _fractional(y_hat: Array, y: Array, _: None) -> Array:
    if np.any(y <= 0):
        rows = np.unique(np.nonzero(np.atleast_1d(y) <= 0)[0]).tolist()
        raise ValueError(
            f"fractional loss needs y > 0, but y ≤ 0 in rows {listed(rows)} (counted from 0): "
            "use another loss, or leave those rows out"
        )
    with np.errstate(all="ignore"):
        return np.where(y_hat > 0, np.maximum(y_hat / y, y / y_hat) - 1, np.inf)


def _huber(y_hat: Array, y: Array, delta: float) -> Array:
    size = np.abs(y_hat - y)
    return np.where(size <= delta, size**2, delta * (2 * size - delta))


# name: (NumPy form, CVXPY form), each a function of (y_hat, y, the loss's parameter)
_FORMS: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    "square": (
        lambda y_hat, y, _: (y_hat - y) ** 2,
        lambda y_hat, y, _: _cp().square(y_hat - y),
    ),
    "absolute": (
        lambda y_hat, y, _: np.abs(y_hat - y),
        lambda y_hat, y, _: _cp().abs(y_hat - y),
    ),
    "fractional": (
        _fractional,
        lambda y_hat, y, _: _cp().maximum(y_hat / y, _cp().inv_pos(y_hat / y)) - 1,
    ),
    "huber": (
        _huber,
        lambda y_hat, y, delta: _cp().huber(y_hat - y, delta),
    ),
    "tilted": (
        lambda y_hat, y, tau: np.where(y_hat < y, tau * (y - y_hat), (1 - tau) * (y_hat - y)),
        lambda y_hat, y, tau: _cp().maximum(tau * (y - y_hat), (1 - tau) * (y_hat - y)),
    ),
    "deadzone": (
        lambda y_hat, y, width: np.maximum(np.abs(y_hat - y) - width, 0),
        lambda y_hat, y, width: _cp().pos(_cp().abs(y_hat - y) - width),
    ),
}


def _built_in(name: str, parameter: float | None = None) -> Loss:
    value, convex = (partial(_with_parameter, form, parameter) for form in _FORMS[name])
    return _BuiltInLoss(value, convex, name=name, parameter=parameter)


def _with_parameter(form: Callable[..., Any], parameter: float | None, y_hat: Any, y: Any) -> Any:
    return form(y_hat, y, parameter)


square = _built_in("square")
absolute = _built_in("absolute")
fractional = _built_in("fractional")


def huber(delta: float) -> Loss:
    """With r = ŷ − y: r² up to |r| = delta, and delta (2|r| − delta) beyond."""
    if not (isinstance(delta, Real) and 0 < delta < np.inf):
        raise ValueError(f"delta must be a positive, finite number in the units of y, not {delta}")
    return _built_in("huber", float(delta))


def tilted(tau: float) -> Loss:
    """With r = ŷ − y: −τr for r < 0, and (1 − τ)r otherwise. It fits the τ quantile."""
    if not (isinstance(tau, Real) and 0 < tau < 1):
        raise ValueError(f"tau must lie strictly between 0 and 1 (0.5 is the median), not {tau}")
    return _built_in("tilted", float(tau))


def deadzone(width: float) -> Loss:
    """With r = ŷ − y: max(|r| − width, 0)."""
    if not (isinstance(width, Real) and 0 <= width < np.inf):
        raise ValueError(f"width must be a finite number ≥ 0 in the units of y, not {width}")
    return _built_in("deadzone", float(width))


def as_loss(loss: Any, name: str = "loss") -> Loss:
    """`loss` as a Loss. A plain function is taken as the NumPy form of one."""
    if any(loss is family for family in (huber, tilted, deadzone)):
        raise TypeError(f"{name} needs its parameter: write erm.losses.{loss.__name__}(0.5), say")
    if not callable(loss):
        raise TypeError(f"{name} must be a loss such as erm.losses.square, not {loss!r:.40}")
    return loss if isinstance(loss, Loss) else Loss(loss)


def empirical_risk(loss: Callable[..., Any], y_hat: Any, y: Any) -> float:
    """The average loss, (1/n) Σ ℓ(ŷⁱ, yⁱ)."""
    return float(np.mean(as_loss(loss)(y_hat, y)))


def rmse(y_hat: Any, y: Any) -> float:
    """The root of the mean square error, which has the units of y."""
    return float(np.sqrt(empirical_risk(square, y_hat, y)))

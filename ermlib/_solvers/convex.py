"""RERM with no closed form, by CVXPY and Clarabel. docs/solvers.md describes the method."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

import cvxpy as cp
import numpy as np
from scipy.optimize import linprog

from ermlib._solvers.reduction import Reduced
from ermlib._solvers.units import Units, choose_units
from ermlib._validation import Array
from ermlib.features import center, root_mean_square
from ermlib.losses import Loss, _BuiltInLoss, fractional
from ermlib.regularizers import Regularizer, ridge

# Clarabel aims for the first tolerance. If it stalls, it claims success only within the second.
TOLERANCES = {
    f"{prefix}tol_{name}": tolerance
    for prefix, tolerance in (("", 1e-10), ("reduced_", 1e-7))
    for name in ("gap_abs", "gap_rel", "feas")
}
# Tried in turn. The default constant, 1e-8, blurs nearly dependent columns; less can stall.
ATTEMPTS: list[dict[str, Any]] = [
    TOLERANCES | {"static_regularization_constant": constant, "max_step_fraction": step}
    for constant, step in ((1e-12, 0.99), (1e-10, 0.9), (1e-8, 0.8))
]


class _NotSolved(Exception):
    pass


def convex_path(
    X: Array,
    Y: Array,
    lams: Array,
    loss: Loss,
    regularizer: Regularizer,
    constant_feature: bool,
    offset: Array | float = 0.0,
) -> Array:
    """RERM for each λ, on checked inputs with Y of shape (n, m). `offset` is as in `Reduced`."""
    if loss.convex is None:
        raise TypeError(
            "to be fitted, a loss needs a CVXPY form beside its NumPy form, as in erm.Loss("
            "lambda y_hat, y: (y_hat - y) ** 4, lambda y_hat, y: cp.power(y_hat - y, 4))"
        )
    if isinstance(loss, _BuiltInLoss) and Y.shape[1] > 1:  # each outcome has units of its own
        rest = lams, loss, regularizer, constant_feature, offset
        return np.concatenate([convex_path(X, y[:, None], *rest) for y in Y.T], axis=2)

    free = int(constant_feature)
    inputs, mean = center(X[:, 1:]) if constant_feature else (X, np.zeros(X.shape[1]))
    thetas = np.zeros((len(lams), X.shape[1], Y.shape[1]))
    may_rotate = (regularizer == ridge) | (lams == 0)
    for rotate in np.unique(may_rotate):
        axes = _principal_axes(inputs, np.abs(offset) + np.abs(mean)) if rotate else None
        features = np.hstack([X[:, :free], inputs if axes is None else inputs @ axes])
        if not features.size:  # X is all zeros, but the loss may still object to ŷ = 0
            features, axes = X, None
        compiled = cache(partial(_ScaledProblem, features, Y, loss, regularizer.power, free))
        for i in np.flatnonzero(may_rotate == rotate):
            theta = _solve(compiled, lams[i])
            thetas[i, free:] = theta[free:] if axes is None else axes @ theta[free:]
            thetas[i, :free] = theta[:free] - mean @ thetas[i, free:]
    return thetas


def _solve(compiled: Callable[[bool], "_ScaledProblem"], lam: float) -> Array:
    for robust in (True, False):
        try:
            return compiled(robust).solve(lam)
        except _NotSolved as failure:
            cause = failure
    raise RuntimeError(
        f"the solver did not converge at λ = {lam:.3g} ({cause}). Try a larger λ, look for wild "
        "values in the data, and if the loss is your own, rescale y so that its errors are near 1."
    )


def _principal_axes(X: Array, offset: Array) -> Array:
    """Orthonormal directions for θ. They make the features orthogonal, and keep ‖θ‖ as it is.

    Those that change no prediction are left out, which settles dependent columns and d > n.
    """
    small = Reduced(X, np.zeros((len(X), 1)), False, offset)
    return small.theta(np.linalg.svd(small.X).Vh.T)


class _ScaledProblem:
    """Minimize risk(X (stretch · z)) + Σ weights · |z| ** power, where everything is about 1.

    λ enters only through CVXPY parameters, so one compilation serves a whole path.
    """

    def __init__(self, X: Array, Y: Array, loss: Loss, power: int, free: int, robust: bool) -> None:
        units = choose_units(loss, Y[:, 0] if Y.shape[1] == 1 else Y, bool(free), robust)
        sizes = root_mean_square(X)
        used, sizes = sizes > 0, np.where(sizes > 0, sizes, 1)
        self.X, self.units, self.power, self.free = X / sizes, units, power, free
        self.own_loss = not isinstance(loss, _BuiltInLoss)

        # θ = theta_unit · w, and the penalty is λ Σ |prices · w| ** power typical losses.
        self.theta_unit = np.outer(used * units.unit / sizes, np.ones(Y.shape[1]))
        self.prices = self.theta_unit / (units.factor * units.typical_loss) ** (1 / power)
        self.prices[:free] = 0
        self.price_of_positive = 0.0
        if loss == fractional and not free:
            self.price_of_positive = _price_of_positive(self.X, self.prices[:, 0], power)

        shape = self.prices.shape
        self.z, y_hat = cp.Variable(shape), cp.Variable(units.y.shape)
        self.stretch, self.weights = cp.Parameter(shape), cp.Parameter(shape, nonneg=True)
        self.level_squared = cp.Parameter(nonneg=True)
        losses: cp.Expression
        if loss == fractional:  # level · (1 + the loss of level · ŷ): see `solve`
            expected = units.y if robust else 1.0  # inv_pos is accurate only near 1
            too_low = cp.multiply(units.y / expected, cp.inv_pos(y_hat / expected))
            losses = cp.maximum(self.level_squared * y_hat / units.y, too_low)
        else:
            losses = _convex_form(units, y_hat)
        risk = cp.sum(losses) / (len(X) * units.typical_loss)
        penalty = cp.sum(cp.multiply(self.weights, (cp.square if power == 2 else cp.abs)(self.z)))
        # As a variable, ŷ keeps the dense X to one appearance, however often the loss uses ŷ.
        predictions = self.X @ cp.multiply(self.stretch, self.z)
        link = y_hat == cp.reshape(predictions, units.y.shape, order="F")
        # Times n, or each row's slope would be 1/n, and on many rows be lost in the tolerances.
        self.problem = cp.Problem(cp.Minimize(len(X) * (risk + penalty)), [link])

    def solve(self, lam: float) -> Array:
        # A heavy penalty with no free constant pushes fractional predictions far below y, to
        # about this level. For any other problem it is 1.
        self.level = level = (1 + lam * self.price_of_positive) ** (-1 / (1 + self.power))
        self.level_squared.value = level**2
        # A weight that is dear will be small, so measure it in a smaller unit.
        prices = self.prices * level * (lam * level) ** (1 / self.power)
        stretch = (self.theta_unit > 0) / (1 + prices)
        self.weights.value = np.where(stretch > 0, (prices * stretch) ** self.power, 1)

        z = self._minimize(stretch)
        if np.any(np.abs(self._predictions(z, stretch)) > self.units.reach):
            raise _NotSolved("the fit follows an outlier")
        if self.own_loss:
            self._check_nearby(z, stretch)
        if self.power == 1 and lam > 0:
            z = self._with_exact_zeros(z, stretch)
        theta = level * self.theta_unit * stretch * z
        theta[: self.free] += self.units.origin
        return theta

    def _minimize(self, stretch: Array) -> Array:
        self.stretch.value = stretch
        for settings in ATTEMPTS:
            status = "stalled"
            with warnings.catch_warnings(), suppress(cp.SolverError):
                warnings.filterwarnings("ignore", "Solution may be inaccurate")  # see TOLERANCES
                # With no warm start, a fit does not depend on the λ before it.
                self.problem.solve(solver=cp.CLARABEL, warm_start=False, **settings)
                status = self.problem.status
            if status in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
                z = np.where(stretch > 0, np.asarray(self.z.value), 0.0)
                claimed = self.problem.solution.opt_val / len(self.X)
                if np.isclose(self._objective(z, stretch), claimed, rtol=1e-7, atol=1e-7):
                    return z
                status = "inaccurate"
        raise _NotSolved(f"status: {status}")

    @np.errstate(all="ignore")
    def _objective(self, z: Array, stretch: Array) -> float:
        """By the loss's NumPy form, which owes nothing to the solver."""
        units = self.units
        losses = units.loss.value(self.level * self._predictions(z, stretch), units.y)
        risk = self.level * (np.sum(losses) / len(self.X) + (units.loss == fractional))
        return risk / units.typical_loss + np.sum(self.weights.value * np.abs(z) ** self.power)

    def _predictions(self, z: Array, stretch: Array) -> Array:
        return (self.X @ (stretch * z)).reshape(self.units.y.shape)

    def _with_exact_zeros(self, z: Array, stretch: Array) -> Array:
        """An interior-point method only nears zero. Keep the boldest zeroing that costs nothing."""
        best = self._objective(z, stretch)
        for threshold, slack in ((1e-3, 3e-10), (1e-5, 3e-10), (1e-7, 1e-7)):
            allowed = best + slack * max(1, abs(best))
            keep = np.abs(z) > threshold
            keep[: self.free] = True
            sparse = np.where(keep, z, 0.0)
            if self._objective(sparse, stretch) <= allowed:
                return sparse
            with suppress(_NotSolved):
                sparse = self._minimize(stretch * keep)
                if self._objective(sparse, stretch) <= allowed:
                    return sparse
        return z

    def _check_nearby(self, z: Array, stretch: Array) -> None:
        """For a loss that we may have failed to scale, the solver's word is not enough."""
        best = self._objective(z, stretch)
        moves = [z, *np.eye(z.size).reshape(-1, *z.shape) * max(1, np.abs(z).max())]
        steps = np.outer([1, -1], [1e-2, 1e-4, 1e-6, 1e-8]).ravel()
        nearby = [self._objective(z + step * move, stretch) for move in moves for step in steps]
        if np.any(np.array(nearby) < best - 1e-6 * max(1, abs(best))):
            raise _NotSolved("a nearby θ does better than its answer")


def _convex_form(units: Units, y_hat: cp.Variable) -> cp.Expression:
    loss, y = units.loss, units.y
    losses = loss.convex and loss.convex(y_hat, y)
    if not isinstance(losses, cp.Expression) or losses.shape not in (y.shape, y.shape[:1]):
        raise ValueError(
            "the loss's CVXPY form must give one expression per example: leave out any sum or "
            "mean, and write a product as cp.multiply(a, b)"
        )
    if not losses.is_convex():
        raise ValueError(
            "CVXPY cannot tell that this loss is convex in y_hat. If it is, build it from CVXPY's "
            "convex functions, such as cp.abs, cp.pos, cp.maximum, cp.power and cp.exp."
        )
    y_hat.value = (y + y.mean(axis=0)) / 2  # errors of both signs, within the range of y
    with np.errstate(all="ignore"):
        by_numpy, by_cvxpy = np.sum(loss.value(y_hat.value, y)), np.asarray(losses.value).sum()
    if np.isfinite(by_numpy) and not np.isclose(by_numpy, by_cvxpy, atol=1e-8 * units.typical_loss):
        raise ValueError(
            "the loss's NumPy and CVXPY forms give different values: make them the same formula. "
            "In CVXPY, the product entry by entry is cp.multiply(a, b), not a * b."
        )
    return losses


def _price_of_positive(X: Array, prices: Array, power: int) -> float:
    """The penalty, at λ = 1, of a cheap w with Xw ≥ 1. Clarabel may not notice that none exists."""
    costs = np.tile(prices / (np.median(prices) or 1), 2)
    result = linprog(costs, A_ub=np.hstack([-X, X]), b_ub=-np.ones(len(X)))
    if not result.success:
        raise ValueError(
            "fractional loss needs every prediction to be positive, and no θ does that with this "
            "X: add a first column of ones, and pass constant_feature=True"
        )
    return np.sum((np.tile(prices, 2) * result.x) ** power)

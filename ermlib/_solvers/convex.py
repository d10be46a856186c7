"""Any convex loss, by CVXPY and Clarabel. docs/solvers.md describes the method."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import RLock
from typing import Any

import cvxpy as cp
import numpy as np
from scipy.optimize import linprog

from ermlib._solvers.quiet import ignoring
from ermlib._solvers.units import NotSolved, ScaledData, Units
from ermlib._validation import Array, as_columns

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
_LOCK = RLock()


@contextmanager
def _one_thread_at_a_time() -> Iterator[None]:
    """CVXPY 1.6 keeps its compiler's state in a global variable, which threads would corrupt."""
    with _LOCK:
        yield


class ConvexSolver:
    """Minimize risk(X (stretch · z)) + Σ weights · |z| ** power, where everything is about 1.

    λ enters only through CVXPY parameters, so one compilation serves a whole path.
    """

    @_one_thread_at_a_time()
    def __init__(self, data: ScaledData) -> None:
        self.data, self.X, self.units = data, data.X, data.units
        units, of_ratio = data.units, data.units.loss._of_ratio
        self.penalty_of_positive = _penalty_of_positive(data) if of_ratio and not data.free else 0

        shape = data.X.shape[1], as_columns(units.y).shape[1]
        self.z, y_hat = cp.Variable(shape), cp.Variable(units.y.shape)
        self.stretch, self.weights = cp.Parameter(shape), cp.Parameter(shape, nonneg=True)
        self.level_squared = cp.Parameter(nonneg=True)
        losses: cp.Expression
        if of_ratio:  # level · (1 + the loss of level · ŷ): see `__call__`
            expected = units.y if data.robust else 1.0  # inv_pos is accurate only near 1
            too_low = cp.multiply(units.y / expected, cp.inv_pos(y_hat / expected))
            losses = cp.maximum(self.level_squared * y_hat / units.y, too_low)
        else:
            losses = _convex_form(units, y_hat)
        n, size = len(data.X), cp.square if data.power == 2 else cp.abs
        risk = cp.sum(losses) / (n * units.typical_loss)
        penalty = cp.sum(cp.multiply(self.weights, size(self.z)))
        # As a variable, ŷ keeps the dense X to one appearance, however often the loss uses ŷ.
        predictions = self.X @ cp.multiply(self.stretch, self.z)
        link = y_hat == cp.reshape(predictions, units.y.shape, order="F")
        # Times n, or each row's slope would be 1/n, and on many rows be lost in the tolerances.
        self.problem = cp.Problem(cp.Minimize(n * (risk + penalty)), [link])

    @_one_thread_at_a_time()
    def __call__(self, lam: float) -> Array:
        data, loss = self.data, self.units.loss
        # A heavy penalty with no free constant pushes fractional predictions far below y, to
        # about this level. For any other problem it is 1.
        self.level = level = (1 + lam * self.penalty_of_positive) ** (-1 / (1 + data.power))
        self.level_squared.value = level**2
        # A heavily penalized weight will be small, so measure it in a smaller unit.
        scales = np.outer(data.penalty_scale, np.ones(self.z.shape[1]))
        scales *= level * (lam * level) ** (1 / data.power)
        stretch = (data.theta_unit[:, None] > 0) / (1 + scales)
        self.weights.value = np.where(stretch > 0, (scales * stretch) ** data.power, 1)

        z = self._minimize(stretch)
        if loss._shape is None and not loss._of_ratio:
            self._check_nearby(z, stretch)
        if data.power == 1 and lam > 0:
            z = self._with_exact_zeros(z, stretch)
        return level * stretch * z

    def _minimize(self, stretch: Array) -> Array:
        self.stretch.value = stretch
        for settings in ATTEMPTS:
            status = "stalled"
            # TOLERANCES bound what CVXPY calls inaccurate.
            with ignoring(UserWarning, "Solution may be inaccurate"), suppress(cp.SolverError):
                # With no warm start, a fit does not depend on the λ before it.
                self.problem.solve(solver=cp.CLARABEL, warm_start=False, **settings)
                status = self.problem.status
            if status in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
                z = np.where(stretch > 0, np.asarray(self.z.value), 0.0)
                claimed = self.problem.solution.opt_val / len(self.X)
                if np.isclose(self._objective(z, stretch), claimed, rtol=1e-7, atol=1e-7):
                    return z
                status = "inaccurate"
        raise NotSolved(f"status: {status}")

    @np.errstate(all="ignore")
    def _objective(self, z: Array, stretch: Array) -> float:
        """By the loss's NumPy form, which owes nothing to the solver."""
        units = self.units
        losses = units.loss.value(self.level * self._predictions(z, stretch), units.y)
        risk = self.level * (np.sum(losses) / len(self.X) + units.loss._of_ratio)
        return risk / units.typical_loss + np.sum(self.weights.value * np.abs(z) ** self.data.power)

    def _predictions(self, z: Array, stretch: Array) -> Array:
        return (self.X @ (stretch * z)).reshape(self.units.y.shape)

    def _with_exact_zeros(self, z: Array, stretch: Array) -> Array:
        """An interior-point method only nears zero. Zero as many weights as costs nothing."""
        best = self._objective(z, stretch)
        for threshold, slack in ((1e-3, 3e-10), (1e-5, 3e-10), (1e-7, 1e-7)):
            allowed = best + slack * max(1, abs(best))
            keep = np.abs(z) > threshold
            keep[: self.data.free] = True
            sparse = np.where(keep, z, 0.0)
            if self._objective(sparse, stretch) <= allowed:
                return sparse
            with suppress(NotSolved):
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
            raise NotSolved("a nearby θ does better than its answer")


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


def _penalty_of_positive(data: ScaledData) -> float:
    """The penalty, at λ = 1, of a small w with Xw ≥ 1. Clarabel may not notice that none exists."""
    scales = np.tile(data.penalty_scale, 2)
    costs = scales / (np.median(scales) or 1)
    result = linprog(costs, A_ub=np.hstack([-data.X, data.X]), b_ub=-np.ones(len(data.X)))
    if not result.success:
        raise ValueError(
            "fractional loss needs every prediction to be positive, and no θ does that with this "
            "X: add a first column of ones, and pass constant_feature=True"
        )
    return np.sum((scales * result.x) ** data.power)

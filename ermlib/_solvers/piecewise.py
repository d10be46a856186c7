"""Huber, absolute, tilted and deadzone loss, for many rows and few columns.

An answer counts only if its duality gap is tiny. docs/solvers.md describes the method.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ermlib._solvers.piecewise_methods import Iterates, Newton, Problem, interior_point
from ermlib._solvers.units import NotSolved, ScaledData
from ermlib._validation import Array

AIM, ACCEPT = 1e-12, 1e-9  # for the relative gap: where we stop, and the most that we return


class PiecewiseSolver:
    """Call it with λ. A smooth loss starts from the answer before, so go from large λ to small."""

    def __init__(self, data: ScaledData) -> None:
        X, y, shape = data.X, data.units.y, data.units.loss._shape
        assert shape is not None
        self.data, (n, d) = data, X.shape
        steepest = 2 * np.linalg.norm(y) + 2  # no error at the optimum exceeds ‖y‖
        lower = np.full(n, max(shape.left_slope, -steepest), dtype=float)
        upper = np.full(n, min(shape.right_slope, steepest), dtype=float)
        if shape.flat:  # one hinge on each side of the flat part
            X, y = np.vstack([X, X]), np.append(y - shape.flat, y + shape.flat)
            lower, upper = np.append(lower, np.zeros(n)), np.append(np.zeros(n), upper)
        ridge = 1.0 * (data.theta_unit == 0)  # holds a column of zeros at weight 0
        size = n * data.units.typical_loss
        self.risk = Problem(X, y, lower, upper, 0.5 * shape.quadratic, ridge, np.zeros(d), size)
        self.newton = Newton(self.risk) if shape.quadratic else None

    @np.errstate(all="ignore")  # whatever goes wrong here fails the certificate
    def __call__(self, lam: float) -> Array:
        risk, scales = self.risk, self.data.penalty_scale
        if self.data.power == 2:
            ridge = risk.ridge + 2 * risk.size * (np.sqrt(lam) * scales) ** 2
            problem = replace(risk, ridge=ridge.clip(max=1e300))
        else:  # beyond the risk's steepest slope, a weight is 0 whatever its penalty
            steepest = 2 * np.sum(risk.upper - risk.lower)
            problem = replace(risk, l1=(risk.size * (lam * scales)).clip(max=steepest))
        if self.newton is None:
            return _solve_near_kinks(problem)
        w = self.newton.w
        with suppress(NotSolved):
            return _certified(self.newton.iterates(problem))
        try:
            w = _certified(interior_point(problem, w))
            return w
        finally:  # the next λ must not start from where Newton's method lost its way
            self.newton.move_to(w)


def _solve_near_kinks(problem: Problem) -> Array:
    """Portnoy and Koenker's shortcut: fit a sample, and merge the rows far from their kinks."""
    X, (n, d) = problem.X, problem.X.shape
    count = int(0.6 * (n * d) ** (2 / 3))  # of rows to keep; it balances the two fits' work
    with suppress(NotSolved):
        if n > max(2000, 1.5 * count):
            guess = _certified(interior_point(problem.sample(count * 2 // 3), np.zeros(d)), 1e-3)
            r = X @ guess - problem.y
            distance = np.abs(r) / np.sqrt(np.einsum("ij,ij->i", X, X))
            slopes, near = problem.slopes(r), np.zeros(n, dtype=bool)
            near[np.argpartition(distance, count)[:count]] = True
            for _ in range(3):
                w = _certified(interior_point(problem.merged(near, slopes), guess))
                crossed = ~near & (problem.slopes(X @ w - problem.y) != slopes)
                if not crossed.any():
                    return w
                if crossed.sum() > count:
                    break
                near |= crossed
    return _certified(interior_point(problem, np.zeros(d)))


def _certified(iterates: Iterates, aim: float = AIM) -> Array:
    best, least = None, max(aim, ACCEPT)
    for w, gap in iterates:
        if gap <= least:
            best, least = w, gap
        if gap <= aim:
            break
    if best is None:
        raise NotSolved("the duality gap stayed open")
    return best

"""Two methods for a loss made of straight lines and a parabola. Both solve d × d systems only.

Each yields its iterates, each with its duality gap. docs/solvers.md describes them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from ermlib._validation import Array

BLOCK_ROWS = 1000  # a block of this many rows stays in the processor's cache
MAX_ITERATIONS = 80
MAX_NEWTON_STEPS = 10

Iterates = Iterator[tuple[Array, float]]


@dataclass(frozen=True)
class Problem:
    """Minimize Σᵢ ℓᵢ((Xw − y)ᵢ) + Σⱼ (ridgeⱼ wⱼ² / 2 + l1ⱼ |wⱼ|).

    ℓᵢ(r) is the largest u r − softness u² / 2 over the slopes lowerᵢ ≤ u ≤ upperᵢ.
    """

    X: Array
    y: Array
    lower: Array
    upper: Array
    softness: float
    ridge: Array
    l1: Array
    size: float  # about the objective at w = 0

    def slopes(self, r: Array) -> Array:
        if self.softness:
            return (r / self.softness).clip(self.lower, self.upper)
        return np.where(r > 0, self.upper, self.lower)

    def sample(self, count: int) -> "Problem":
        """Some of the rows, with their share of the penalty. The seed makes a fit repeatable."""
        n, share = len(self.y), count / len(self.y)
        kept = self._rows(np.sort(np.random.default_rng(0).choice(n, count, replace=False)))
        return replace(kept, ridge=share * self.ridge, l1=share * self.l1, size=share * self.size)

    def merged(self, keep: np.ndarray, slopes: Array) -> "Problem":
        """With one row for all the others, whose loss is their total while they keep `slopes`.

        It is never more than their total, so an answer at which they do is an answer to all.
        """
        kept, others = self._rows(keep), np.where(keep, 0, slopes)
        X, y = np.vstack([kept.X, others @ self.X]), np.append(kept.y, others @ self.y)
        lower, upper = np.append(kept.lower, 0), np.append(kept.upper, 1)
        return replace(self, X=X, y=y, lower=lower, upper=upper)

    def relative_gap(self, w: Array, u: Array, r: Array, gradient: Array) -> float:
        """How far w can be from optimal, given r = Xw − y and gradient = Xᵀu."""
        exact = self.slopes(r)
        penalty = self.l1 @ np.abs(w)
        objective = exact @ (r - self.softness / 2 * exact) + self.ridge @ w**2 / 2 + penalty
        l1_slopes = (-gradient).clip(-self.l1, self.l1)
        gap = (exact - u) @ (r - self.softness / 2 * (exact + u)) + penalty - l1_slopes @ w
        # Duality needs the slopes to balance. What is left over could pay off along any weight.
        imbalance = np.abs(gradient + self.ridge * w + l1_slopes) @ (1 + np.abs(w))
        return (gap + imbalance) / (objective + self.size / 100)

    def _rows(self, keep: np.ndarray) -> "Problem":
        X, y, lower, upper = (part[keep] for part in (self.X, self.y, self.lower, self.upper))
        return replace(self, X=X, y=y, lower=lower, upper=upper)


def interior_point(problem: Problem, w: Array) -> Iterates:
    """Mehrotra's predictor-corrector method on the weights w and the slopes u, starting at w."""
    # The ℓ1 penalty is the absolute loss of some extra rows.
    n, extra = len(problem.y), np.diag(problem.l1)[problem.l1 > 0]
    X = np.vstack([problem.X, extra]) if len(extra) else problem.X
    y, softness = (np.pad(v, (0, len(extra))) for v in (problem.y, np.full(n, problem.softness)))
    lower = np.append(problem.lower, -np.ones(len(extra)))
    half = (np.append(problem.upper, np.ones(len(extra))) - lower) / 2

    # Row 0 of `slack` is u − lower, and row 1 is upper − u. `dual` holds their multipliers.
    # They start with slack · dual the same everywhere.
    side, r = np.array([[1.0], [-1.0]]), X @ w - y
    mu = np.mean(np.abs(r * half)) + 1e-6 * problem.size / n
    pull = r * half / mu
    slack = half * (1 + side * pull / (1 + np.hypot(1, pull)))
    dual, u = mu / slack, lower + slack[0]

    for _ in range(MAX_ITERATIONS):
        r, gradient = X @ w - y, u[:n] @ problem.X
        # A weight whose slope is short of its ℓ1 penalty is 0, which this method only nears.
        zero = np.abs(w) < np.minimum(1e3 * (problem.l1 - np.abs(gradient)) / problem.size, 1e-4)
        sparse = np.where(zero, 0.0, w)
        errors = problem.X @ sparse - problem.y if zero.any() else r[:n]
        yield sparse, problem.relative_gap(sparse, u[:n], errors, gradient)

        ratio, product = dual / slack, dual * slack
        weights, mu = 1 / (softness + ratio[0] + ratio[1]), product.mean()
        hessian = _gram(X, weights) + np.diag(problem.ridge)
        # Where several w are best, the system turns singular. A nudge keeps it solvable.
        factor, failed = dpotrf(hessian + 1e-15 * np.diag(np.diag(hessian)))
        if failed or not mu > 1e-20 * problem.size / n:
            return
        target = np.zeros_like(slack)  # for slack · dual, over slack
        for is_corrector in (False, True):
            shift = weights * (r - softness * u + target[0] - target[1])
            dw = dpotrs(factor, -((u + shift) @ X + problem.ridge * w))[0]
            du = shift + weights * (X @ dw)
            d_slack = side * du
            d_dual = target - dual - ratio * d_slack
            step = 0.999 / max(0.999, -(d_slack / slack).min(), -(d_dual / dual).min())
            if not is_corrector:
                reached = np.mean((slack + step * d_slack) * (dual + step * d_dual))
                target = (mu * (reached / mu) ** 3 - step * d_slack * d_dual) / slack
        w, u = w + step * dw, u + step * du
        slack, dual = slack + step * d_slack, dual + step * d_dual


class Newton:
    """For a smooth loss. Once it knows which rows lie on the parabola, one step is exact.

    It may cycle from a poor start. Along a path few rows change, so it keeps their Hessian.
    """

    def __init__(self, risk: Problem) -> None:
        self.risk, d = risk, risk.X.shape[1]
        self.hessian, self.curved = np.zeros((d, d)), np.zeros(len(risk.y), dtype=bool)
        self.move_to(np.zeros(d))

    def move_to(self, w: Array) -> None:
        self.w, self.r = w, self.risk.X @ w - self.risk.y
        self.u = self.risk.slopes(self.r)
        self.gradient = self.u @ self.risk.X

    def iterates(self, problem: Problem) -> Iterates:
        for _ in range(MAX_NEWTON_STEPS):
            curved = (problem.lower < self.u) & (self.u < problem.upper)
            for sign, rows in ((1, curved & ~self.curved), (-1, self.curved & ~curved)):
                changed = problem.X[rows]
                self.hessian += sign / problem.softness * (changed.T @ changed)
            self.curved, hessian = curved, self.hessian + np.diag(problem.ridge)

            # A weight is 0 unless the pull on it beats its ℓ1 penalty.
            pull = np.diag(self.hessian) * self.w - self.gradient
            used = np.abs(pull) >= problem.l1
            w = np.where(used, self.w, 0.0)
            slope = self.gradient + self.hessian @ (w - self.w)
            slope += problem.ridge * w + problem.l1 * np.sign(pull)
            if used.any():
                factor, failed = dpotrf(hessian[np.ix_(used, used)])
                if failed:
                    return
                w[used] -= dpotrs(factor, slope[used])[0]
            self.move_to(w)
            yield w, problem.relative_gap(w, self.u, self.r, self.gradient)


def _gram(X: Array, weights: Array) -> Array:
    """Xᵀ diag(weights) X."""
    roots, starts = np.sqrt(weights)[:, None], range(0, len(X), BLOCK_ROWS)
    blocks = (X[i : i + BLOCK_ROWS] * roots[i : i + BLOCK_ROWS] for i in starts)
    return np.asarray(sum(block.T @ block for block in blocks))

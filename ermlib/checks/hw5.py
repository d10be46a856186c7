"""Checks for homework 5: other losses and the ℓ1 regularizer."""

from functools import partial

import numpy as np
from scipy.optimize import lsq_linear

from ermlib.checks.properties import (
    CONSTANT_PENALIZED,
    LAMBDA_FOR_N_LAMBDA,
    SUMMED,
    Objective,
    better_nudge,
    close,
    describe_nudge,
    minimizes,
    regression,
    small_regression,
    with_constant,
)
from ermlib.checks.trial import Trial
from ermlib.checks.verdicts import show

HALF_MISSING = "the threshold is twice too large. The square's derivative brings a factor 2."


def _slopes(objective: Objective, theta: np.ndarray) -> np.ndarray:
    steps = 1e-5 * np.eye(len(theta))
    return np.array([objective(theta + step) - objective(theta - step) for step in steps]) / 2e-5


def _smooth_risk(X: np.ndarray, y: np.ndarray, delta: float, theta: np.ndarray) -> float:
    return np.mean(np.hypot(X @ theta - y, delta) - delta)


def smooth_gradient(trial: Trial) -> None:
    """Each entry is the slope of the risk, as finite differences measure it."""
    cases = [(*small_regression(), np.array([1.0, 3]), 2.0)]
    for n, d, delta in ((1, 2, 1.0), (5, 5, 0.3), (50, 4, 5.0)):
        cases.append((*regression(trial.rng, n, d), trial.rng.normal(size=d), delta))
    for X, y, theta, delta in cases:
        gradient = trial.array(trial.call(X=X, y=y, theta=theta, delta=delta), theta.shape)
        risk = partial(_smooth_risk, X, y)
        slopes = _slopes(partial(risk, delta), theta)
        if not close(gradient, slopes):
            j = np.argmax(np.abs(gradient - slopes))
            trial.reject(
                f"Moving theta[{j}] a little shows that the risk has slope {show(slopes[j])} that "
                f"way, not {show(gradient[j])}.",
                {
                    SUMMED: close(gradient / len(y), slopes),
                    "the sign is reversed. The residual is prediction minus outcome.": close(
                        -gradient, slopes
                    ),
                    "a factor 2 is left over. The root's 1/2 cancels the square's 2.": (
                        close(gradient, 2 * slopes) or close(2 * gradient, slopes)
                    ),
                    "delta is not squared.": close(
                        gradient, _slopes(partial(risk, delta**0.5), theta)
                    ),
                },
            )


def _is_quantile_fit(X: np.ndarray, y: np.ndarray, tau: float, theta: np.ndarray) -> bool:
    """Whether the rows on the line can balance the pull of those above and below it."""
    residuals = X @ theta - y
    on_line = np.abs(residuals) <= 1e-3 * y.std()
    pull = X[~on_line].T @ np.where(residuals[~on_line] > 0, 1 - tau, -tau)
    if on_line.any():
        pull = lsq_linear(X[on_line].T, -pull, bounds=(-tau, 1 - tau), method="bvls").fun
    return bool(np.abs(pull).max() < 1e-6 * len(y))


def fit_band(trial: Trial) -> None:
    """Each edge satisfies the optimality condition of its tilted loss."""
    cases = [(with_constant(np.arange(11)), np.array([3.0, 5, 1, 8, 4, 13, 2, 9, 20, 6, 12]), 0.5)]
    cases.append((*regression(trial.rng, 41, 3), 0.8))
    cases.append((*regression(trial.rng, 103, 2), 0.9))
    for X, y, coverage in cases:
        names = ("theta_low", "theta_high")
        parts = trial.parts(trial.call(X=X, y=y, coverage=coverage), *names)
        edges = [trial.array(p, X.shape[1:], name) for p, name in zip(parts, names, strict=True)]
        outside, fits = 1 - coverage, partial(_is_quantile_fit, X, y)
        for name, side, theta in zip(names, (-1, 1), edges, strict=True):
            tau = 0.5 + side * coverage / 2
            if not fits(tau, theta):
                below = np.sum(y < X @ theta - 1e-3 * y.std())
                trial.reject(
                    f"{name} does not minimize the risk of the tilted loss with τ = {tau:.3g}. "
                    f"{below} of the {len(y)} outcomes lie below it.",
                    {
                        "the two edges are swapped.": fits(1 - tau, theta),
                        "the whole share outside the band is put on each side. Put half of it "
                        "below and half above.": fits(outside if side < 0 else coverage, theta),
                        "this is the least-squares line, shifted. Each edge needs a fit of its "
                        "own.": close(
                            X[:, 1:].T @ ((r := X @ theta - y) - r.mean()), 0 * theta[1:]
                        ),
                    },
                )


def _shrink_objective(z: np.ndarray, lam: float, theta: np.ndarray) -> float:
    return np.sum((theta - z) ** 2 + lam * np.abs(theta))


def shrink(trial: Trial) -> None:
    """No nudge of any entry lowers its objective, and a zero is exact."""
    cases = [(np.array([5.0, -3, 0.5, -0.25, 1.5, 0]), 2.0), (np.array([-1.0, 2]), 0.0)]
    cases += [(trial.rng.normal(0, 2, n).round(2), lam) for n, lam in ((1, 0.1), (20, 3.0))]
    for z, lam in cases:
        theta = trial.array(trial.call(z=z, lam=lam), z.shape)
        objective = partial(_shrink_objective, z)
        if nudge := better_nudge(partial(objective, lam), theta):
            entry, step, gain = nudge
            trial.reject(
                f"{describe_nudge(f'entry {entry}', step, gain)}, so this is not the minimum.",
                {
                    HALF_MISSING: minimizes(partial(objective, 2 * lam), theta),
                    "the sign of z is lost.": minimizes(
                        partial(_shrink_objective, np.abs(z), lam), theta
                    ),
                    "negative z is not handled.": minimizes(
                        partial(_shrink_objective, z.clip(min=0), lam), theta
                    ),
                    "small entries are zeroed, but the others are not moved toward zero.": np.all(
                        (theta == z) | (theta == 0)
                    ),
                    "an entry is moved past zero. It should stop there.": np.any(theta * z < 0),
                    "this is ridge's shrinkage, which has θ² in place of |θ|.": close(
                        theta * (1 + lam), z
                    ),
                },
            )
        if np.any((theta != 0) & (np.abs(theta) < 1e-3)):
            trial.reject("An entry is nearly zero where the minimum is exactly zero.")


def _lasso_objective(
    X: np.ndarray, y: np.ndarray, lam: float, first: int, theta: np.ndarray
) -> float:
    return np.mean((X @ theta - y) ** 2) + lam * np.abs(theta[first:]).sum()


def _first_bad_turn(
    objective: Objective, old: np.ndarray, new: np.ndarray, sees_updates: bool = True
) -> tuple[int, float, float] | None:
    """The first entry that was not the best it could be when its turn came."""
    for j in range(len(old)):
        updated = np.arange(len(old)) <= j if sees_updates else np.arange(len(old)) == j
        if nudge := better_nudge(objective, np.where(updated, new, old), [j]):
            return nudge
    return None


def coordinate_sweep(trial: Trial) -> None:
    """Entry j is optimal, given the new entries before it and the old ones after it."""
    X = with_constant([[0, 1], [1, -1], [2, 2], [5, 1]])
    cases = [(X, np.array([3.0, 6, 4, 14]), np.array([1.0, 1, 2]), 1.0)]
    for n, d, lam in ((20, 5, 0.5), (6, 10, 2.0), (30, 4, 0.0), (15, 3, 100.0)):
        cases.append((*regression(trial.rng, n, d), trial.rng.normal(size=d), lam))
    for X, y, old, lam in cases:
        new = trial.array(trial.call(X=X, y=y, theta=old, lam=lam), old.shape)
        objective = partial(_lasso_objective, X, y)
        right = partial(objective, lam, 1)
        if nudge := _first_bad_turn(right, old, new):
            entry, step, gain = nudge
            slips = {
                CONSTANT_PENALIZED: partial(objective, lam, 0),
                HALF_MISSING: partial(objective, 2 * lam, 1),
                LAMBDA_FOR_N_LAMBDA: partial(objective, lam / len(y), 1),
                "lam is not used.": partial(objective, 0, 1),
            }
            named = {slip: not _first_bad_turn(other, old, new) for slip, other in slips.items()}
            squares = np.mean(X**2, axis=0)
            unscaled = partial(_unscaled_objective, X, y, lam * squares)
            trial.reject(
                f"Go back to the moment just after theta[{entry}] is updated. "
                f"{describe_nudge('it', step, gain)}, so it was not set to its best value.",
                {
                    **named,
                    "every update uses the old theta. Each should see the entries already "
                    "updated.": not _first_bad_turn(right, old, new, sees_updates=False),
                    "the threshold ignores the column's mean square, which need not be 1.": (
                        not _first_bad_turn(unscaled, old, new)
                    ),
                    "the constant is never updated.": new[0] == old[0],
                    "this is the final minimum. Return theta after one sweep.": minimizes(
                        right, new
                    ),
                },
            )


def _unscaled_objective(X: np.ndarray, y: np.ndarray, lams: np.ndarray, theta: np.ndarray) -> float:
    return np.mean((X @ theta - y) ** 2) + np.abs(lams * theta)[1:].sum()


CHECKS = (smooth_gradient, fit_band, shrink, coordinate_sweep)

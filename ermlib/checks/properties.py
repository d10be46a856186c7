"""Properties that several checks test, and the slips that several exercises share."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ermlib.checks.trial import Trial

Objective = Callable[[np.ndarray], Any]

# The last is the accuracy asked of a minimizer: loose enough for an iterative method.
NUDGES = (1.0, 0.1, 0.01, 0.001)

SUMMED = "summed where it should average. The empirical risk has a factor 1/n."
LAMBDA_FOR_N_LAMBDA = (
    "λ stands where nλ belongs. The risk is an average, so clearing its 1/n multiplies λ by n."
)
CONSTANT_PENALIZED = "the constant is penalized. The regularizer leaves out theta[0]."


def close(a: Any, b: Any) -> bool:
    """Whether a and b have one shape and agree to about four digits."""
    return np.shape(a) == np.shape(b) and bool(np.allclose(a, b, rtol=1e-4, atol=1e-6))


def better_nudge(
    objective: Objective, point: np.ndarray, entries: Iterable[int] | None = None
) -> tuple[int, float, float] | None:
    """(entry, step, gain) for a change of one entry that lowers the objective, if there is one.

    There is none just at the minimum, for a convex objective whose kinks lie along the axes.
    """
    value = objective(point)
    size = 10 ** np.floor(np.log10(max(1.0, np.abs(point).max() / 1e3)))  # outlasts rounding
    for entry in range(len(point)) if entries is None else entries:
        for step in (sign * nudge * size for nudge in NUDGES for sign in (1, -1)):
            moved = point.copy()
            moved[entry] += step
            gain = value - objective(moved)
            if not gain <= 1e-12 * abs(value):  # written so that an overflow counts as a gain
                return entry, step, gain
    return None


def minimizes(objective: Objective, point: np.ndarray) -> bool:
    return better_nudge(objective, point) is None


def describe_nudge(name: str, step: float, gain: float) -> str:
    direction = "Raising" if step > 0 else "Lowering"
    return f"{direction} {name} by {abs(step):g} lowers the objective by {gain:.3g}"


def require_minimum(
    trial: Trial, objective: Objective, theta: np.ndarray, slips: Mapping[str, Objective]
) -> None:
    """Reject theta unless it minimizes `objective`. A slip is what it minimizes instead."""
    if nudge := better_nudge(objective, theta):
        entry, step, gain = nudge
        trial.reject(
            f"{describe_nudge(f'theta[{entry}]', step, gain)}, so this is not the minimum.",
            {mistake: minimizes(other, theta) for mistake, other in slips.items()},
        )


def with_constant(columns: Any) -> np.ndarray:
    return np.column_stack([np.ones(len(columns)), columns])


def regression(rng: np.random.Generator, n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    """Random X with a constant feature, neither centred nor scaled, and a noisy linear y."""
    X = with_constant(rng.normal(0.5, rng.uniform(0.5, 2, d - 1), (n, d - 1)))
    return X, 3 + X @ rng.normal(size=d) + rng.normal(size=n)


def small_regression() -> tuple[np.ndarray, np.ndarray]:
    """Four rows that fit in a message and can be worked by hand."""
    return with_constant([0, 1, 2, 5]), np.array([3.0, 6, 4, 11])

"""The homework's self-checks. Only `check` is public; docs/exercises.md says how to add one."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ermlib.checks import hw1, hw2, hw3, hw4, hw5
from ermlib.checks.trial import Trial

__all__ = ["check"]

CHECKS: dict[str, Callable[[Trial], None]] = {
    f"{assignment}.{judge.__name__}": judge
    for assignment, judges in {
        "hw1": hw1.CHECKS,
        "hw2": hw2.CHECKS,
        "hw3": hw3.CHECKS,
        "hw4": hw4.CHECKS,
        "hw5": hw5.CHECKS,
    }.items()
    for judge in judges
}


def check(exercise_id: str, answer: Callable[..., Any]) -> None:
    """Run your function on several inputs, and say what is wrong with it, if anything.

    Prints one line if `answer` passes. Raises an AssertionError if it fails or is not attempted.

        erm.check("hw3.ridge_to_prior", ridge_to_prior)
    """
    if not isinstance(exercise_id, str) or exercise_id not in CHECKS:
        raise ValueError(
            f"exercise_id {exercise_id!r} has no automatic check. "
            f"These have one: {', '.join(CHECKS)}."
        )
    trial = Trial(exercise_id, answer)
    # An overflow or a NaN is reported as a wrong result, which says more than NumPy's warning.
    with np.errstate(all="ignore"):
        CHECKS[exercise_id](trial)
    print(f"{exercise_id}: passed on {trial.calls} inputs.")

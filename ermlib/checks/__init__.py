"""The engine of the homework's checks. Each assignment keeps its own beside its notebook."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from ermlib.checks.authoring import Exercise, Inputs, Wrong, exercise, random_regression
from ermlib.checks.diagnosis import diagnose
from ermlib.checks.finding import find_checks, inputs_and_values, known_ids
from ermlib.checks.masters import WorkedValues, exercises_in
from ermlib.checks.trial import Answer, OutOfTime, Trial, quietly, run_trial, student_frames
from ermlib.checks.verdicts import CheckFailed, NotAttempted

__all__ = ["Wrong", "check", "exercise", "random_regression"]

_SECONDS_AFTER_A_FAILURE = 2.0
_NO_ANSWER: Any = object()
_latest_verdicts: dict[str, str] = {}


def check(exercise_id: str, answer: Callable[..., Any] = _NO_ANSWER) -> None:
    """Run your function on several inputs, and say what is wrong with it, if anything.

    Parameters
    ----------
    exercise_id : str
        An exercise, such as "hw3.ridge_to_prior". An assignment alone, such as "hw3", prints the
        latest verdict on each of its exercises.
    answer : callable
        Your function, without parentheses.

    Raises
    ------
    AssertionError
        If `answer` fails, or is not attempted. If it passes, one line is printed.

    Examples
    --------
    >>> try:
    ...     erm.check("hw1.bakery_loss", lambda y_hat, y, waste, shortage: None)
    ... except AssertionError as verdict:
    ...     print(str(verdict).splitlines()[0])
    hw1.bakery_loss: failed.
    """
    assignment, _, name = str(exercise_id).rpartition(".")
    if answer is _NO_ANSWER and not assignment:
        assignment, name = name, ""
    path = find_checks(assignment)
    exercises = exercises_in(path) if path else {}
    if path is None or (name and name not in exercises):
        raise ValueError(
            f"exercise_id {exercise_id!r} has no automatic check. If the assignment came with "
            "files of checks, put them beside the notebook. "
            f"These have one: {', '.join(known_ids())}."
        )
    if not name:
        _print_summary(assignment, list(exercises))
        return
    cases, values = inputs_and_values(path, assignment, name, exercises[name])
    _latest_verdicts[exercise_id] = "failed"
    try:
        # An overflow or a NaN is reported as a wrong result, which says more than NumPy's warning.
        with np.errstate(all="ignore"):
            _judge(exercise_id, exercises[name], answer, cases, values)
    except NotAttempted:
        _latest_verdicts[exercise_id] = "not attempted"
        raise
    _latest_verdicts[exercise_id] = "passed"
    print(f"{exercise_id}: passed on {len(cases)} inputs.")


def _judge(
    exercise_id: str, task: Exercise, answer: Answer, cases: list[Inputs], values: WorkedValues
) -> None:
    if not callable(answer):
        given = "nothing" if answer is _NO_ANSWER else f"a value of type {type(answer).__name__}"
        raise CheckFailed.report(
            exercise_id,
            f"The check needs your function, and was given {given}. Pass its name without "
            "parentheses. If you have used that name for something else, run the cell that "
            "defines the function again.",
        )
    trials: list[Trial] = []
    runs = (run_trial(task, answer, *pair) for pair in zip(cases, values["expected"], strict=True))
    for trial in runs:
        trials.append(trial)
        if trial.problem:
            break
    else:
        return
    if type(trial.error) is NotImplementedError:  # input() raises a subclass at grading
        frames = student_frames(answer, trial.error)
        raise NotAttempted.report(exercise_id, frames[-1].name if frames else "your function")
    if not trial.is_certain:
        with suppress(OutOfTime), quietly(_SECONDS_AFTER_A_FAILURE):
            trials += runs
    shown, mistake, line = diagnose(task, answer, trials, values["mistakes"])
    # An edit can be trusted only if it was tried on every input.
    if line and len(trials) < len(cases):
        mistake = line = None
    failure = CheckFailed.report(
        exercise_id, shown.problem, shown.inputs, shown.result, line, mistake
    )
    raise failure from shown.error


def _print_summary(assignment: str, names: list[str]) -> None:
    verdicts = {name: _latest_verdicts.get(f"{assignment}.{name}", "not run") for name in names}
    passed = list(verdicts.values()).count("passed")
    print(f"{assignment}: {passed} of {len(names)} checks passed.")
    for name, verdict in verdicts.items():
        print(f"    {name:{max(map(len, names))}}  {verdict}")

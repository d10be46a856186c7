"""Name the mistake behind an answer's failures, if one fits on several inputs."""

import dis
import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ermlib.checks.authoring import Exercise, Inputs
from ermlib.checks.patterns import exact_patterns, rough_patterns
from ermlib.checks.repairs import find_slip
from ermlib.checks.results import Signature, close, has_signature, part_names, signature
from ermlib.checks.trial import Answer, Trial, run_trial

SEVERAL = 2
# Two answers with one mistake may still part ways on an odd input, such as a tie.
SHARE = 0.75

# A mistake's name, and its signature on each input: None where it does no harm.
KnownMistake = tuple[str, list[Signature | None]]
Patterns = Callable[[np.ndarray, np.ndarray, Inputs], list[str]]


class Diagnosis(NamedTuple):
    trial: Trial  # the failure to show
    mistake: str | None = None
    line: str | None = None


def diagnose(
    exercise: Exercise, answer: Answer, trials: list[Trial], known: Iterable[KnownMistake]
) -> Diagnosis:
    failures = [trial for trial in trials if trial.problem]
    first = failures[0]
    if first.is_certain:
        return Diagnosis(first, first.mistake)
    return (
        _known_mistake(exercise, trials, known)
        or _pattern(exercise, trials, exact_patterns)
        or (_shared_hint(failures) if exercise.measure else None)
        or _slip_in_a_line(exercise, answer, trials)
        or (Diagnosis(first, first.mistake) if first.error and first.mistake else None)
        or _shared_hint(failures)
        or _unused_argument(answer, first)
        or _pattern(exercise, trials, rough_patterns)
        or Diagnosis(first)
    )


def signature_of(trial: Trial) -> Signature | None:
    if not trial.problem:
        return None
    return type(trial.error).__name__ if trial.error else signature(trial.values or trial.result)


def _known_mistake(
    exercise: Exercise, trials: list[Trial], known: Iterable[KnownMistake]
) -> Diagnosis | None:
    best, best_share = None, 0.0
    for mistake, signatures in known:
        pairs = list(zip(trials, signatures, strict=False))
        either_fails = [(trial, stored) for trial, stored in pairs if trial.problem or stored]
        fits = [(t, stored) for t, stored in either_fails if _fits(exercise, t, stored)]
        # Failing everywhere with the same exception says nothing about the cause.
        telling = len(pairs) - len(either_fails) + sum(isinstance(s, list) for _, s in fits)
        share = len(fits) / len(either_fails)
        if min(len(fits), telling) >= SEVERAL and share >= SHARE and share > best_share:
            best, best_share = Diagnosis(fits[0][0], mistake), share
    return best


def _fits(exercise: Exercise, trial: Trial, stored: Signature | None) -> bool:
    if not (trial.problem and stored):
        return False
    if trial.error:
        return signature_of(trial) == stored
    return has_signature(trial.values or trial.result, stored, exercise.tolerance)


def _pattern(exercise: Exercise, trials: list[Trial], patterns: Patterns) -> Diagnosis | None:
    """The first pattern that holds on every input with a result, in a part that is wrong."""
    rows = [
        (trial, trial.values, [np.array(value) for value in trial.expected["values"]])
        for trial in trials
        if trial.values and trial.expected
    ]
    wrong = [row for row in rows if row[0].problem]
    if exercise.measure or len(wrong) < max(SEVERAL, SHARE * sum(bool(t.problem) for t in trials)):
        return None
    names = part_names(exercise, len(rows[0][1]))
    if len(names) > 1 and all(all(map(close, got[::-1], right)) for _, got, right in rows):
        return Diagnosis(wrong[0][0], "the parts of the result are in the wrong order.")
    for i, name in enumerate(names):
        bad = [(t, got[i], right[i]) for t, got, right in wrong if not close(got[i], right[i])]
        fits = [patterns(got, right, trial.inputs) for trial, got, right in bad]
        for slip in fits[0] if len(fits) >= SEVERAL else ():
            if all(slip in others for others in fits):
                return Diagnosis(bad[0][0], f"in {name}, {slip}" if len(names) > 1 else slip)
    return None


def _shared_hint(failures: list[Trial]) -> Diagnosis | None:
    counts = Counter(trial.mistake for trial in failures if trial.mistake and not trial.error)
    for mistake, count in counts.most_common(1):
        if count >= SEVERAL and count > len(failures) / 2:
            return Diagnosis(next(t for t in failures if t.mistake == mistake), mistake)
    return None


def _slip_in_a_line(exercise: Exercise, answer: Answer, trials: list[Trial]) -> Diagnosis | None:
    failures_first = sorted(trials, key=lambda trial: not trial.problem)

    def passes(edited: Answer) -> bool:
        reruns = (run_trial(exercise, edited, t.inputs, t.expected) for t in failures_first)
        return not any(trial.problem for trial in reruns)

    if len(trials) > SEVERAL and (found := find_slip(answer, passes)):
        line, slip = found
        return Diagnosis(failures_first[0], slip, line)
    return None


def _unused_argument(answer: Answer, failure: Trial) -> Diagnosis | None:
    if not inspect.isfunction(answer):
        return None
    code = answer.__code__
    used = {*code.co_cellvars, *_names_read(answer)}
    for own_name, name in zip(code.co_varnames[: code.co_argcount], failure.inputs, strict=False):
        if own_name not in used:
            return Diagnosis(failure, f"`{name}` is never used.")
    return None


def _names_read(function: Answer) -> Iterator[str]:
    for step in dis.get_instructions(function):
        if "LOAD_FAST" in step.opname:
            yield from step.argval if isinstance(step.argval, tuple) else [step.argval]

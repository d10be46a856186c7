"""What a check says and raises, whatever it is given."""

import inspect
import subprocess
import sys
import warnings

import numpy as np
import pytest
from homework.master_cells import worked_solution
from hypothesis import example, given
from hypothesis import strategies as st

import ermlib as erm
from ermlib.checks import CHECKS
from ermlib.checks.verdicts import CheckFailed, NotAttempted

each_exercise = pytest.mark.parametrize("exercise_id", CHECKS)

NONSENSE = [
    *(0, -1.5, 1e300, -1e300, 10**400, np.nan, 1j, True, "3", ..., {"a": 1}, {1, 2}, print),
    *([], (), [[]], [None], [[1, 2], [3]], (1, 2), (1, 2, 3), ("a", "b"), (None, None)),
    *([((), ()), ((), ())], [([0.5], [1]), ([0], [1.5])], [([-1], [99]), ([0], [1])]),
    *(np.array(2.0), np.zeros(0), np.zeros((2, 0)), np.ones((2, 2)), np.ones((2, 2, 2))),
]


def verdict(exercise_id, answer):
    with pytest.raises(CheckFailed) as failure, warnings.catch_warnings():
        warnings.simplefilter("error")
        erm.check(exercise_id, answer)
    return str(failure.value)


def spoiled(result, spoil):
    if isinstance(result, tuple | list):
        return [spoiled(part, spoil) for part in result]
    return spoil(result)


@each_exercise
def test_nonsense_gets_a_short_verdict_and_no_other_error(exercise_id):
    for result in NONSENSE:
        message = verdict(exercise_id, lambda *_, result=result: result)
        assert message.startswith(f"{exercise_id}: failed.") and message.count("\n") < 30


@each_exercise
@given(factor=st.floats().filter(lambda factor: not 0.98 < factor < 1.02))
@example(factor=0.98)
@example(factor=1.02)
@example(factor=1e306)
def test_a_result_of_the_right_shape_but_the_wrong_size_fails(exercise_id, factor):
    solution = worked_solution(exercise_id)

    def answer(*arguments):
        return spoiled(solution(*arguments), lambda part: part * factor)

    assert verdict(exercise_id, answer).startswith(f"{exercise_id}: failed.")


@each_exercise
def test_no_function_in_the_checks_is_an_answer_key(exercise_id):
    modules = [module for name, module in sys.modules.items() if name.startswith("ermlib.checks.")]
    functions = {f for module in modules for _, f in inspect.getmembers(module, inspect.isfunction)}
    for function in functions:
        with pytest.raises(CheckFailed), warnings.catch_warnings(action="ignore"):
            erm.check(exercise_id, function)


def test_a_failure_shows_a_small_input_the_result_and_the_mistake():
    # (5 - θ)² + 2|θ| is 9 at θ = 4, and 10 at θ = 3.
    assert verdict("hw5.shrink", lambda z, lam: z - z.clip(-lam, lam)).splitlines() == [
        "hw5.shrink: failed.",
        "Called with",
        "    z = [5, -3, 0.5, -0.25, 1.5, 0]",
        "    lam = 2",
        "it returned",
        "    [3, -1, 0, 0, 0, 0]",
        "Raising entry 0 by 1 lowers the objective by 1, so this is not the minimum.",
        "Likely mistake: the threshold is twice too large. The square's derivative",
        "brings a factor 2.",
    ]


def test_an_exception_is_traced_to_the_students_line_and_not_into_numpy():
    def invert(K):
        return np.linalg.inv(0 * K)

    message = " ".join(verdict("hw3.dual_ridge", lambda K, y, lam: invert(K) @ y).split())
    assert "LinAlgError: Singular matrix (in invert, at `return np.linalg.inv(0 * K)`)" in message


def test_a_stub_that_the_answer_calls_is_the_one_named():
    def helper():
        raise NotImplementedError()

    with pytest.raises(NotAttempted, match="not attempted.\nIn helper, replace"):
        erm.check("hw5.shrink", lambda z, lam: helper())


def test_exit_does_not_end_the_kernel():
    assert "SystemExit" in verdict("hw5.shrink", lambda z, lam: sys.exit())


def test_a_value_in_place_of_the_function():
    assert "without parentheses" in verdict("hw5.shrink", np.zeros(3))


def test_an_unknown_id_gets_the_list_of_known_ones():
    with pytest.raises(ValueError, match="'shrink' has no automatic check.*hw5.shrink"):
        erm.check("shrink", print)


def test_students_need_no_nbgrader():
    script = (
        "import sys; sys.modules['nbgrader'] = None; import ermlib as erm;"
        "erm.check('hw5.shrink', lambda z, lam: z - z.clip(-lam / 2, lam / 2))"
    )
    assert "passed" in subprocess.check_output([sys.executable, "-c", script], text=True)

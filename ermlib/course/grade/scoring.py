"""Run one submission and score its checks."""

import ast
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from nbformat.v4 import new_code_cell, new_output
from nbgrader.utils import determine_grade

from ermlib.checks.verdicts import NotAttempted
from ermlib.course.grade.assignment import Assignment, Role, Slot
from ermlib.course.grade.guarded_kernel import START_SECONDS, Kernel, Run
from ermlib.course.grade.layout import Layout, in_master_order
from ermlib.course.grade.outputs import Outputs

MAX_INCIDENTS = 10  # bounds the time that one submission can take
NOT_ATTEMPTED = (NotAttempted.__name__, "NotImplementedError")
# These may be the fault of the grader's machine, so the instructor is told of them.
NOTED_EXCEPTIONS = {
    "FileNotFoundError": "needs a file that was not handed in",
    "MemoryError": "ran out of memory",
    "ModuleNotFoundError": "imports a package that is not installed",
    "StdinNotImplementedError": "asks for keyboard input",
}
# Otherwise a later traceback through a function of that cell would quote the lines around it.
FORGET_HIDDEN_SOURCE = """
from linecache import cache
for name, entry in list(cache.items()):
    if len(entry) == 4 and "BEGIN HIDDEN" + " TESTS" in "".join(entry[2]):
        del cache[name]
"""


@dataclass
class Result:
    status: str = "graded"
    notes: list[str] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)
    verdicts: dict[str, str] = field(default_factory=dict)
    order: list[int] = field(default_factory=list)  # positions in the layout, as they were run
    outputs: list[Outputs] = field(default_factory=list)  # one for each of `order`


def run_and_score(layout: Layout, assignment: Assignment, timeout: float, cancel: Event) -> Result:
    """If cells were moved, either the master's order or the student's may be the one that works."""
    position = {id(placed): at for at, placed in enumerate(layout)}
    orders = [[position[id(placed)] for placed in in_master_order(layout, assignment)]]
    code = [at for at in orders[0] if layout[at].cell.kind == "code"]
    if code != sorted(code):
        orders.append(list(range(len(layout))))

    results = []
    for order in orders:
        with tempfile.TemporaryDirectory(prefix="ermlib-", ignore_cleanup_errors=True) as scratch:
            kernel = Kernel(Path(scratch), cancel)
            try:
                results.append(_Session(kernel, timeout).run(layout, order))
            finally:
                kernel.stop()
        if all(results[-1].scores[slot.name] == slot.points for slot in assignment.checks):
            break
    return max(results, key=lambda result: sum(result.scores.values()))


class _Session:
    """One pass through a notebook, which goes on after a cell hangs or kills the kernel."""

    def __init__(self, kernel: Kernel, timeout: float) -> None:
        self.kernel, self.timeout = kernel, timeout
        self.result = Result()
        self.finished: list[tuple[str, float]] = []
        self.incidents = 0

    def run(self, layout: Layout, order: list[int]) -> Result:
        self.result.order = order
        setting_up = True
        for at in order:
            cell, slot = layout[at]
            setting_up &= not slot or slot.role in (Role.OPEN, Role.LOCKED)
            place = slot.name if slot and slot.name else f"cell {at + 1}"
            outputs = Outputs()
            if slot and slot.role is Role.CHECK:
                outputs = self._check(slot)
            elif cell.kind == "code" and cell.source.strip():
                # The course's own imports are slow on a busy machine, and no student's fault.
                ours = setting_up and slot and slot.role is Role.LOCKED
                seconds = max(self.timeout, START_SECONDS) if ours else self.timeout
                outputs = self._execute(cell.source, place, seconds).outputs
            self.result.outputs.append(outputs)
        return self.result

    def _check(self, slot: Slot) -> Outputs:
        """The hidden tests run apart, and all that they print or raise is thrown away."""
        last = visible = self._execute(slot.released.source, slot.name, self.timeout)
        if (
            not (visible.incident or visible.exception)
            and slot.master.source != slot.released.source
        ):
            last = self._execute(_hidden_code(slot), slot.name, self.timeout, hidden=True)
        score = _score(slot, last)
        if last.incident:
            verdict = last.incident
        elif visible.exception:
            verdict = "not attempted" if visible.exception in NOT_ATTEMPTED else "failed"
        elif last.exception:
            verdict = "passed the visible check, but failed a hidden test"
        else:
            verdict = "passed" if score == slot.points else "partly passed"
        self.result.scores[slot.name], self.result.verdicts[slot.name] = score, verdict
        return visible.outputs

    def _execute(self, code: str, place: str, seconds: float, *, hidden: bool = False) -> Run:
        if not self._ensure_kernel():
            self._note("gave up after too many cells hung or crashed")
            return Run(Outputs(error="This cell was not run."), incident="not run")
        run = self.kernel.run(code, seconds, remember=not hidden)
        if hidden and self.kernel.running:
            self.kernel.run_aside(FORGET_HIDDEN_SOURCE)
        if run.incident:
            self.incidents += 1
            if self.result.status == "graded":
                self.result.status = run.incident
            timed_out = run.incident == "timed out"
            problem = f"ran for over {seconds:g} s" if timed_out else "stopped the kernel"
            run.outputs.error = f"This cell {problem}."
            self._note(f"{place} {problem}")
        elif not hidden:
            self.finished.append((code, seconds))
        if run.exception in NOTED_EXCEPTIONS:
            self._note(f"{place} {NOTED_EXCEPTIONS[run.exception]}")
        return run

    def _ensure_kernel(self) -> bool:
        """A new kernel first repeats the cells that ended, so that later exercises can count."""
        while self.incidents < MAX_INCIDENTS and not self.kernel.running:
            self.kernel.start()
            for step in self.finished:
                if self.kernel.run(*step).incident:
                    self.incidents += 1
                    self.finished.remove(step)
                    self.kernel.stop()
                    break
        return self.incidents < MAX_INCIDENTS

    def _note(self, note: str) -> None:
        if note not in self.result.notes:
            self.result.notes.append(note)


def _hidden_code(slot: Slot) -> str:
    """The hidden tests alone if they end the cell and can stand alone, or else the whole cell."""
    rest = slot.master.source.removeprefix(slot.released.source)
    try:
        ast.parse(rest)
    except SyntaxError:
        return slot.master.source
    return rest


def _score(slot: Slot, run: Run) -> float:
    """nbgrader's rule, without its zero for anything on stderr, such as a warning."""
    if run.incident or run.exception:
        return 0.0
    metadata = {"nbgrader": {"grade": True, "points": slot.points}}
    outputs = [new_output("execute_result", {"text/plain": run.value})] if run.value else []
    try:
        return float(determine_grade(new_code_cell(metadata=metadata, outputs=outputs))[0] or 0)
    except ValueError:  # the cell's value, read as partial credit, is more than its points
        return slot.points

"""Work out an assignment's expected values, and those of its known mistakes, from its master."""

import ast
import dis
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import chdir, suppress
from itertools import combinations
from pathlib import Path
from types import CodeType
from typing import Any, TypedDict

import numpy as np

from ermlib.checks.authoring import Exercise, Inputs, Wrong
from ermlib.checks.diagnosis import SEVERAL, KnownMistake, signature_of
from ermlib.checks.results import Expected, expect
from ermlib.checks.trial import Answer, OutOfTime, quietly, run_trial

CHECKS = "checks.py"
# nbgrader never copies a folder of this name, so it does not hand these out either.
MISTAKES = "feedback/mistakes.py"
COMBINED_EDITS = 6  # pairs grow with the square, so only the first few edits are combined
SECONDS = 60.0


class WorkedValues(TypedDict):
    """What is stored for one exercise."""

    expected: list[Expected]
    mistakes: Iterable[KnownMistake]


class AssignmentError(ValueError):
    """A fault in an assignment's files. The message is one line, and names the place."""


def run_file(path: Path) -> dict[str, Any]:
    """The names that a file defines. Unlike an import, this leaves no stale copy behind."""
    names: dict[str, Any] = {"__name__": path.stem, "__file__": str(path.resolve())}
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), names)
    except Exception as error:
        raise AssignmentError(f"{path} failed: {_one_line(error)}") from error
    return names


def exercises_in(path: Path) -> dict[str, Exercise]:
    with chdir((path := path.resolve()).parent):
        return {name: item for name, item in run_file(path).items() if isinstance(item, Exercise)}


def work_out(
    master: Path, name: str, exercise: Exercise, *, with_mistakes: bool = True
) -> WorkedValues:
    master = master.resolve()
    with chdir(master.parent), np.errstate(all="ignore"):
        try:
            cases = exercise.inputs()
        except Exception as error:
            raise AssignmentError(
                f"{master.with_name(CHECKS)}: {name} failed: {_one_line(error)}"
            ) from error
        if len(cases) < SEVERAL or not all(isinstance(case, dict) for case in cases):
            raise AssignmentError(
                f"{master.with_name(CHECKS)}: {name} should yield several dicts of arguments"
            )
        solution = WorkedSolution(master, name)
        expected = [_expected(exercise, solution, inputs) for inputs in cases]
        mistakes: list[KnownMistake] = []
        for text, answer, is_required in (
            known_mistakes(master, name, solution) if with_mistakes else ()
        ):
            signatures = []
            with suppress(OutOfTime), quietly(SECONDS):
                for inputs, right in zip(cases, expected, strict=True):
                    signatures.append(signature_of(run_trial(exercise, answer, inputs, right)))
            if sum(map(bool, signatures)) >= SEVERAL:
                mistakes.append((text, signatures))
            elif is_required:
                raise AssignmentError(
                    f"{master.with_name(CHECKS)}: {name} needs at least {SEVERAL} inputs that "
                    f"show the mistake '{text}'"
                )
    return {"expected": expected, "mistakes": mistakes}


def _expected(exercise: Exercise, solution: "WorkedSolution", inputs: Inputs) -> Expected:
    with quietly(np.inf):
        trial = run_trial(exercise, solution.function, inputs, None)
    try:
        if trial.problem:
            raise Wrong(trial.problem)
        return expect(exercise, inputs, trial.result)
    except Exception as error:
        raise AssignmentError(
            f"{solution.place}: the worked solution fails its check: {_one_line(error)}"
        ) from error


def known_mistakes(
    master: Path, name: str, solution: "WorkedSolution"
) -> Iterator[tuple[str, Answer, bool]]:
    """Each mistake's text, an answer that makes it, and whether the author wrote that answer."""
    path = master.parent / MISTAKES
    listed = run_file(path).get(name, {}) if path.exists() else {}
    first_edits: dict[str, tuple[str, ...]] = {}
    for text, ways in listed.items():
        for way in ways if isinstance(ways, list) else [ways]:
            if callable(way):
                yield text, way, True
                continue
            try:
                yield text, solution.edited(way), True
            except (ValueError, TypeError, SyntaxError) as error:
                raise AssignmentError(f"{path}: {name}, {way!r}: {_one_line(error)}") from error
            first_edits.setdefault(text, way)
    for first, second in combinations(list(first_edits)[:COMBINED_EDITS], 2):
        with suppress(ValueError, SyntaxError):  # both change the same words
            both = solution.edited(first_edits[first] + first_edits[second])
            yield f"two things. First, {first} Second, {second}", both, False


class WorkedSolution:
    """The function that a master passes to one check, run with no more cells than it needs."""

    def __init__(self, master: Path, name: str) -> None:
        call = re.compile(rf"""check\(\s*["']{re.escape(f"{master.stem}.{name}")}["'],\s*(\w+)""")
        statements: list[tuple[ast.stmt, str]] = []
        for number, cell in enumerate(json.loads(master.read_bytes())["cells"], start=1):
            source = "".join(cell.get("source", "")) if cell["cell_type"] == "code" else ""
            if found := call.search(source):
                self._name, self.place = found[1], f"{master}, cell {number}"
                break
            statements += _statements(source)
        else:
            raise AssignmentError(
                f'{master} has no cell with erm.check("{master.stem}.{name}", {name}): add one '
                f"and save, or take {name} out of {CHECKS}"
            )
        self._sources = _needed_for(self._name, statements)
        try:
            self.names: dict[str, Any] = {"__name__": "__main__"}
            with quietly(np.inf):
                for source in self._sources:
                    exec(source, self.names)
            self.function: Answer = eval(self._name, self.names)
        except Exception as error:
            raise AssignmentError(f"{self.place}: {_one_line(error)}") from error

    def edited(self, edit: tuple[str, ...]) -> Answer:
        """The solution with each (old, new, old, new, ...) replaced in its functions."""
        source = "\n".join(text for text in self._sources if text.startswith("def "))
        for old, new in zip(edit[::2], edit[1::2], strict=True):
            if old not in source:
                raise ValueError(f"the worked solution does not say {old!r}")
            source = source.replace(old, new)
        names = dict(self.names)
        exec(source, names)
        return names[self._name]


def _statements(source: str) -> list[tuple[ast.stmt, str]]:
    for text in (source, re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", source)):  # IPython's own lines
        with suppress(SyntaxError):
            body, lines = ast.parse(text).body, text.splitlines()
            starts = [min(n.lineno for n in [s, *getattr(s, "decorator_list", [])]) for s in body]
            spans = zip(body, starts, strict=True)
            return [(s, "\n".join(lines[start - 1 : s.end_lineno])) for s, start in spans]
    return []


def _needed_for(name: str, statements: list[tuple[ast.stmt, str]]) -> list[str]:
    """The imports, and the statements that set `name` or any name on which it depends."""
    needed, chosen = {name}, set[int]()
    while fresh := [
        i for i, (node, _) in enumerate(statements) if i not in chosen and _sets(node, needed)
    ]:
        chosen.update(fresh)
        for i in fresh:
            needed |= _globals_used(compile(statements[i][1], "<master>", "exec"))
    return [statements[i][1] for i in sorted(chosen)]


def _sets(node: ast.AST, names: set[str]) -> bool:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name in names
    if isinstance(node, ast.Import | ast.ImportFrom):
        return True
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return any(isinstance(part, ast.Name) and part.id in names for part in ast.walk(node))
    children = [] if isinstance(node, ast.comprehension) else ast.iter_child_nodes(node)
    return any(_sets(child, names) for child in children)


def _globals_used(code: CodeType) -> set[str]:
    inner = (_globals_used(item) for item in code.co_consts if isinstance(item, CodeType))
    loads = ("LOAD_NAME", "LOAD_GLOBAL")
    return {s.argval for s in dis.get_instructions(code) if s.opname in loads}.union(*inner)


def _one_line(error: Exception) -> str:
    kind = "" if type(error) in (Wrong, ValueError) else f"{type(error).__name__}: "
    return " ".join(f"{kind}{error}".split())

"""Find an assignment's checks: beside the notebook if they are there, or else in the course."""

import json
import os
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any

from ermlib.checks.authoring import Exercise, Inputs
from ermlib.checks.diagnosis import KnownMistake
from ermlib.checks.masters import CHECKS, AssignmentError, WorkedValues, exercises_in, work_out
from ermlib.checks.results import has_signature
from ermlib.locations import COURSE_ROOT

FORMAT = 1
HOMEWORK = COURSE_ROOT / "notebooks" / "homework"


def released_names(assignment: str) -> tuple[str, str]:
    """The files of checks and of values. Students may keep all their homework in one folder."""
    return f"{assignment}_checks.py", f"{assignment}_checks.json"


def find_checks(assignment: str) -> Path | None:
    """A released file of checks, or the checks.py beside a master."""
    for folder in (Path.cwd(), HOMEWORK / "release" / assignment, HOMEWORK / "source" / assignment):
        if (released := folder / released_names(assignment)[0]).is_file():
            return released
        if (folder / CHECKS).is_file() and _is_master(folder / f"{assignment}.ipynb"):
            return folder / CHECKS
    return None


def known_ids() -> list[str]:
    files = [*Path.cwd().glob("*_checks.json"), *HOMEWORK.glob("release/*/*_checks.json")]
    found = {name: find_checks(name) for name in sorted(f.stem[: -len("_checks")] for f in files)}
    return [f"{key}.{name}" for key, path in found.items() if path for name in exercises_in(path)]


def inputs_and_values(
    path: Path, assignment: str, name: str, exercise: Exercise
) -> tuple[list[Inputs], WorkedValues]:
    stored = path.with_name(released_names(assignment)[1])
    values: Any
    if path.name == CHECKS:
        master = path.with_name(f"{assignment}.ipynb")

        def only_after_a_failure() -> Iterator[KnownMistake]:
            yield from work_out(master, name, exercise)["mistakes"]

        values = work_out(master, name, exercise, with_mistakes=False)
        values["mistakes"] = only_after_a_failure()
    else:
        values = read_values(stored).get("exercises", {}).get(name)
    with chdir(path.parent):
        cases = exercise.inputs()
    belong_together = (
        values
        and len(cases) == len(values["expected"])
        and all(
            has_signature(list(inputs.values()), expected["inputs"])
            for inputs, expected in zip(cases, values["expected"], strict=True)
        )
    )
    if not belong_together:
        raise AssignmentError(
            f"{stored} is missing or damaged, or was made for other inputs than those of "
            f"{path.name}. Get all of {assignment}'s files again, and keep them in one folder."
        )
    return cases, values


def read_values(path: Path) -> dict[str, Any]:
    """The file's contents, or nothing if it cannot be used."""
    try:
        stored = json.loads(path.read_bytes())
        return stored if stored["format"] == FORMAT else {}
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def _is_master(notebook: Path) -> bool:
    # Under nbgrader the notebook is a student's, which must never be its own judge.
    if os.environ.get("NBGRADER_EXECUTION") == "autograde" and notebook.parent == Path.cwd():
        return False
    return notebook.is_file() and b"BEGIN SOLUTION" in notebook.read_bytes()

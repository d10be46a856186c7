"""Find the submissions in a folder and read them. Nothing here runs or changes one."""

import ast
import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ermlib.course.errors import CommandError
from ermlib.course.grade import layout
from ermlib.course.grade.assignment import Assignment, Role
from ermlib.course.grade.cells import Cell, as_text, lookup, read_cell

SYSTEM_FILES = ("desktop.ini", "thumbs.db", "__macosx")
STUDENT_ID = re.compile(r"^STUDENT_ID\s*=(?!=)\s*(.+)$", re.MULTILINE)


@dataclass
class Submission:
    student: str
    refusal: str | None = None  # the status of a file that cannot be graded
    student_id: str = ""
    notes: list[str] = field(default_factory=list)
    cells: layout.Layout = field(default_factory=list)
    answers: dict[str, list[Cell] | None] = field(default_factory=dict)


def find_submissions(folder: Path, out: Path) -> tuple[dict[str, Path], dict[Path, str]]:
    """Each student's file, and what was passed over and why. A PDF counts, as unreadable."""
    if not folder.is_dir():
        raise CommandError(f"{folder} is not a folder: unpack the submissions into one and name it")
    files: dict[str, Path] = {}
    skipped = {}
    for path in sorted(folder.iterdir(), key=lambda path: (not _is_ipynb(path), path.name)):
        hidden = path.name.startswith("._" if _is_ipynb(path) else ".")
        if hidden or path.name.lower() in SYSTEM_FILES or out.resolve() == path.resolve():
            continue
        # An archive from another system can leave names that are not valid text.
        student = os.fsencode(path.stem).decode("utf-8", "backslashreplace")
        if path.is_dir():
            skipped[path] = "which is a folder: move its notebook up beside the others"
        elif student in files:
            skipped[path] = f"because {files[student].name} stands for that student"
        else:
            files[student] = path
    if not any(map(_is_ipynb, files.values())):
        raise CommandError(f"{folder} has no .ipynb file: put the notebooks directly in it")
    return dict(sorted(files.items())), skipped


def read_submission(student: str, path: Path, assignment: Assignment) -> Submission:
    try:
        notebook = json.loads(path.read_bytes())
        if not isinstance(lookup(notebook, "cells"), list):
            raise ValueError("it has no cells")
        cells = [read_cell(raw) for raw in notebook["cells"]]
    except OSError as error:
        return Submission(student, "unreadable", notes=[f"cannot be opened: {error.strerror}"])
    except (ValueError, RecursionError) as error:
        return Submission(student, "unreadable", notes=[f"not a Jupyter notebook ({error})"])

    student_id = _student_id(cells)
    named = as_text(lookup(notebook, "metadata", "ermlib", "assignment"))
    if not _belongs(notebook["cells"], cells, named, assignment):
        other = f", but from {named[:40]}" if named and named != assignment.name else ""
        note = f"not made from the {assignment.name} notebook{other}"
        return Submission(student, "wrong assignment", student_id, [note])

    matched = layout.match(cells, assignment)
    restored = layout.restore(matched, assignment)
    notes = layout.repairs(matched, assignment)
    if student_id and student_id == _student_id(slot.released for slot in assignment.slots):
        notes.append("STUDENT_ID is still the default")
    answers = {
        slot.name: layout.written_answer(restored, slot)
        for slot in assignment.exercises
        if slot.role is not Role.CHECK
    }
    return Submission(student, None, student_id, notes, restored, answers)


def _is_ipynb(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def _belongs(raw: list[Any], cells: list[Cell], named: str | None, assignment: Assignment) -> bool:
    """The cells vote: metadata can be lost, and a cell can be pasted in from other homework."""
    names = {slot.name for slot in assignment.exercises}
    checks = [slot.released.source for slot in assignment.checks if slot.released.source.strip()]
    ours = sum(cell.grade_id in names or any(map(cell.says, checks)) for cell in cells)
    others = sum(
        cell.grade_id not in names and lookup(data, "metadata", "nbgrader", "grade") is True
        for cell, data in zip(cells, raw, strict=True)
    )
    return ours > others or (ours == others and named == assignment.name)


def _student_id(cells: Iterable[Cell]) -> str:
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    value = ["", *STUDENT_ID.findall(code)][-1][:200]
    try:
        return as_text(str(ast.literal_eval(value))) or ""
    except (ValueError, SyntaxError, TypeError, MemoryError):
        return value.strip()

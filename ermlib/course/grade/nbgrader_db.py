"""The grades as an nbgrader gradebook, for `nbgrader export` and nbgrader's Python API."""

import os
import sysconfig
import tempfile
import warnings
from pathlib import Path
from unittest.mock import patch

from nbgrader.api import Gradebook

from ermlib.course.grade.assignment import Assignment, Role
from ermlib.course.grade.grades import Grade


def gradebook_file(assignment: Assignment, grades: list[Grade]) -> bytes:
    """Those with no score are left out, since nbgrader would give them 0."""
    # A new gradebook runs `alembic`, which is off the path unless the environment is activated.
    search_path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    with tempfile.TemporaryDirectory(prefix="ermlib-") as scratch, warnings.catch_warnings():
        # nbgrader links a submission to its student before it saves either, and does save both.
        warnings.filterwarnings("ignore", "Object of type .* not in session")
        path = Path(scratch) / "gradebook.db"
        with patch.dict(os.environ, PATH=search_path), Gradebook(f"sqlite:///{path}") as book:
            _add_assignment(book, assignment)
            for grade in grades:
                if grade.score is not None:
                    _add_grade(book, assignment.name, grade)
        return path.read_bytes()


def _add_assignment(book: Gradebook, assignment: Assignment) -> None:
    name = assignment.name
    book.add_assignment(name)
    book.add_notebook(name, name)
    for slot in assignment.exercises:
        add = book.add_task_cell if slot.role is Role.TASK else book.add_grade_cell
        add(slot.name, name, name, max_score=slot.points, cell_type=slot.master.kind)
        if slot.role is Role.WRITTEN:
            book.add_solution_cell(slot.name, name, name)


def _add_grade(book: Gradebook, name: str, grade: Grade) -> None:
    book.add_student(grade.submission.student)
    (notebook,) = book.add_submission(name, grade.submission.student).notebooks
    exercises = {exercise.slot.name: exercise for exercise in grade.exercises}
    for entry in notebook.grades:
        exercise = exercises[entry.name]
        entry.auto_score, entry.manual_score = exercise.automatic, exercise.mark.points
        entry.needs_manual_grade = exercise.points is None
    for comment in notebook.comments:
        comment.manual_comment = exercises[comment.name].mark.comment or None
    book.db.commit()

"""A student's feedback page. It is built from released cells and visible runs, never a master's."""

import re
from functools import cache
from pathlib import Path

import jinja2

from ermlib.course.grade.assignment import Assignment
from ermlib.course.grade.grades import Grade
from ermlib.course.grade.layout import Placed
from ermlib.course.grade.sheets import number

SECTION_HEADING = re.compile(r"^##+ +(.+)$", re.MULTILINE)


def feedback_page(assignment: Assignment, grade: Grade) -> str:
    exercises = {exercise.slot: exercise for exercise in grade.exercises}
    blocks = []
    for at, outputs in zip(grade.result.order, grade.result.outputs, strict=True):
        cell, slot = placed = grade.submission.cells[at]
        course_text = _is_course_text(placed)
        blocks.append(
            {
                "number": at + 1,
                "headings": SECTION_HEADING.findall(cell.source) if course_text else [],
                "cell": None if course_text or not cell.source.strip() else cell,
                "outputs": outputs,
                "exercise": exercises.get(slot) if slot else None,
            }
        )
    while blocks and not any(blocks[-1][part] for part in ("cell", "exercise")):
        blocks.pop()  # such as the heading "Handing in", with nothing under it
    return _template().render(assignment=assignment, grade=grade, blocks=blocks)


def _is_course_text(placed: Placed) -> bool:
    """The student has the questions already, so the page keeps only their headings."""
    cell, slot = placed
    return slot is not None and cell.kind == "markdown" and cell.says(slot.released.source)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["number"] = number
    path = Path(__file__).with_name("feedback.html")
    return environment.from_string(path.read_text(encoding="utf-8"))

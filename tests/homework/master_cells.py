"""The masters' code cells, run in this process, which is far quicker than a kernel."""

import json
from functools import cache
from pathlib import Path

import matplotlib

from ermlib.checks import CHECKS

HOMEWORK = Path(__file__).parents[2] / "notebooks" / "homework"
ASSIGNMENTS = sorted({exercise_id.partition(".")[0] for exercise_id in CHECKS})


@cache
def code_cells(assignment):
    """Each code cell's source, by its id."""
    path = HOMEWORK / "source" / assignment / f"{assignment}.ipynb"
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return {cell["id"]: "".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"}


def run_cells(assignment, cell_ids, **names):
    """The namespace after the setup cell and these cells have run, starting from `names`."""
    with matplotlib.rc_context():  # the setup cell sets a style
        for cell_id in (f"{assignment}_setup", *cell_ids):
            exec(compile(code_cells(assignment)[cell_id], cell_id, "exec"), names)
    return names


def worked_solution(exercise_id):
    assignment, name = exercise_id.split(".")
    return run_cells(assignment, [f"{name}_answer"])[name]

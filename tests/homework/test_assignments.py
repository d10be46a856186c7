"""The five assignments, as students with different ids meet them."""

import re
import warnings

import matplotlib.pyplot as plt
import nbformat
import pytest
from homework.master_cells import ASSIGNMENTS, HOMEWORK, code_cells, run_cells

import ermlib as erm
from ermlib.checks import CHECKS
from ermlib.course.notebooks import run_notebook

each_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS)


def read(folder, assignment):
    return nbformat.read(HOMEWORK / folder / assignment / f"{assignment}.ipynb", as_version=4)


def graded_cells(notebook):
    return [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("grade")]


@pytest.fixture
def experiment(monkeypatch, capsys):
    """Runs a master's experiment, whose asserts are its rubric's claims. Returns its output."""
    monkeypatch.setattr(erm.plots, "show", lambda alt: plt.close())

    def run(assignment, student_id, term_seed=1):
        ids = list(code_cells(assignment))
        start = ids.index(f"{assignment}_data")
        answers = [cell_id for cell_id in ids[:start] if cell_id.endswith("_answer")]
        cells = [f"{assignment}_random_numbers", *answers, *ids[start:]]
        with warnings.catch_warnings(action="error"):
            run_cells(assignment, cells, STUDENT_ID=student_id, TERM_SEED=term_seed)
        return capsys.readouterr().out

    plt.switch_backend("agg")
    return run


@each_assignment
def test_the_experiment_holds_for_twenty_ids_and_differs_for_each(assignment, experiment):
    ids = [f"student_{number:02}" for number in range(1, 17)] + [20261234, "zoë", "学生", ""]
    assert len({experiment(assignment, student_id) for student_id in ids}) == 20


@each_assignment
def test_the_experiment_changes_with_the_term_and_not_with_capitals(assignment, experiment):
    printed = experiment(assignment, "ab12")
    assert experiment(assignment, " AB12 ") == printed
    assert experiment(assignment, "ab12", term_seed=2) != printed


@each_assignment
def test_the_released_notebook_reports_each_exercise_as_not_attempted(assignment, tmp_path):
    notebook = read("release", assignment)
    run_notebook(notebook, tmp_path, allow_errors=True)
    reported = []
    for cell in graded_cells(notebook):
        if cell.cell_type == "code":
            (error,) = cell.outputs
            assert error.traceback == error.evalue.splitlines(), "no traceback through our code"
            reported.append(error.traceback[0])
        else:
            assert cell.source.strip() == "YOUR ANSWER HERE"
    assert reported == [f"{name}: not attempted." for name in CHECKS if name.startswith(assignment)]
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    errors = {output.ename for output in outputs if output.output_type == "error"}
    assert errors == {"NotAttempted", "NotImplementedError"}


@each_assignment
def test_the_text_gives_the_points_that_are_awarded(assignment):
    notebook = read("source", assignment)
    text = "\n".join(cell.source for cell in notebook.cells)
    points = [cell.metadata.nbgrader.points for cell in graded_cells(notebook)]
    assert [int(p) for p in re.findall(r"^## \d\. .*\((\d+) points", text, re.M)] == points
    assert f"hours; {sum(points)} points." in text
    for cell in graded_cells(notebook):
        if cell.cell_type == "markdown":
            rubric = cell.source.partition("BEGIN MARK SCHEME")[2]
            marks = re.findall(r"^- (\d+) points?:", rubric, re.M)
            assert sum(map(int, marks)) == cell.metadata.nbgrader.points


def test_the_manual_lists_every_exercise():
    manual = (HOMEWORK.parents[1] / "docs" / "exercises.md").read_text(encoding="utf-8")
    for assignment in ASSIGNMENTS:
        for cell in graded_cells(read("source", assignment)):
            marks = cell.metadata.nbgrader
            assert f"| `{assignment}.{marks.grade_id}` | {marks.points} |" in manual

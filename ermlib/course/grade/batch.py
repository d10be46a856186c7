"""Grade a folder from start to end, and tell the instructor what needs a look."""

import sys
from collections import Counter
from pathlib import Path

from ermlib.course.errors import CommandError
from ermlib.course.grade.assignment import Assignment, Role, load_assignment
from ermlib.course.grade.feedback import feedback_page
from ermlib.course.grade.grades import Grade, combine, grades_csv
from ermlib.course.grade.layout import Placed
from ermlib.course.grade.marks import MarksFile
from ermlib.course.grade.nbgrader_db import gradebook_file
from ermlib.course.grade.results_folder import ResultsFolder
from ermlib.course.grade.runner import Runner
from ermlib.course.grade.scoring import Result
from ermlib.course.grade.submission import find_submissions, read_submission


def grade_batch(master: Path, submissions_folder: Path, out: Path, timeout: float) -> None:
    files, skipped = find_submissions(submissions_folder, out)
    assignment = load_assignment(master)
    folder = ResultsFolder(out, assignment.name, submissions_folder)
    submissions = [read_submission(student, path, assignment) for student, path in files.items()]

    # Before any notebook runs, so that a slip in the marks costs no waiting.
    marks_file = MarksFile(out / "marks.csv", assignment)
    marks = {submission.student: marks_file.marks_of(submission) for submission in submissions}
    warnings = marks_file.warnings()
    warnings += [f"not graded: {path}, {reason}" for path, reason in skipped.items()]
    marks_file.add_rows(submissions)

    runner = Runner(assignment, timeout, cache=out / ".ermlib-cache")
    warnings += _try_out(assignment, runner)
    layouts = {each.student: each.cells for each in submissions if not each.refusal}
    results = runner.run_all(layouts, "grading")
    results |= {each.student: Result(each.refusal) for each in submissions if each.refusal}
    grades = [
        combine(assignment, each, results[each.student], marks[each.student])
        for each in submissions
    ]
    warnings += folder.write(_contents(assignment, grades))
    _report(grades, warnings, out)


def _try_out(assignment: Assignment, runner: Runner) -> list[str]:
    """A broken test or installation would give the whole class 0, and an empty test full marks."""
    slots = assignment.slots
    layouts = {
        "the master": [
            Placed(slot.released if slot.role is Role.CHECK else slot.master, slot)
            for slot in slots
        ],
        "the starting point": [Placed(slot.released, slot) for slot in slots],
    }
    results = runner.run_all(layouts, "trying the master and the starting point")
    solved, blank = results["the master"], results["the starting point"]
    if failed := [
        slot.name for slot in assignment.checks if solved.scores[slot.name] < slot.points
    ]:
        cause = f" ({'; '.join(solved.notes)})" if solved.notes else ""
        remedy = "raise --timeout" if solved.status == "timed out" else "run it to see why"
        raise CommandError(
            f"nobody was graded, because the master of {assignment.name} itself fails "
            f"{', '.join(failed)}{cause}: {remedy}"
        )
    return [
        f"{name} gives points to an untouched notebook: a test must raise an error to fail"
        for name, score in blank.scores.items()
        if score > 0
    ]


def _contents(assignment: Assignment, grades: list[Grade]) -> dict[str, bytes]:
    pages = {
        f"feedback/{grade.submission.student}.html": feedback_page(assignment, grade).encode()
        for grade in grades
    }
    return {
        "grades.csv": grades_csv(assignment, grades).encode(),
        "gradebook.db": gradebook_file(assignment, grades),
        **pages,
    }


def _report(grades: list[Grade], warnings: list[str], out: Path) -> None:
    lines = [
        f"{grade.submission.student}: {grade.result.status}: {'; '.join(grade.notes)}"
        for grade in grades
        if grade.notes
    ]
    counts = Counter(grade.result.status for grade in grades).most_common()
    lines.append(f"{', '.join(f'{n} {status}' for status, n in counts)}: see {out / 'grades.csv'}")
    if awaiting := sum(len(grade.awaiting) for grade in grades):
        lines.append(
            f"Written answers awaiting a mark: {awaiting}. "
            f"Type the marks into {out / 'marks.csv'}, then run this again."
        )
    for line in lines:
        print(_printable(line, sys.stdout.encoding))
    for warning in warnings:
        print(_printable(f"ermlib: warning: {warning}", sys.stderr.encoding), file=sys.stderr)


def _printable(line: str, encoding: str) -> str:
    """Names come from students, and a redirected Windows console cannot take every letter."""
    line = "".join(letter if letter.isprintable() else "?" for letter in line)
    return line.encode(encoding, "backslashreplace").decode(encoding)

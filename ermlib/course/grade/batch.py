"""Grade a folder from start to end, and tell the instructor what needs a look."""

import sys
from collections import Counter
from pathlib import Path

from ermlib.course.errors import CommandError
from ermlib.course.grade.assignment import Assignment, Role, load_assignment
from ermlib.course.grade.feedback import feedback_page
from ermlib.course.grade.folder import ResultsFolder
from ermlib.course.grade.gradebook import gradebook_file
from ermlib.course.grade.grades import Grade, combine, grades_csv, header
from ermlib.course.grade.layout import Placed
from ermlib.course.grade.marking import Result
from ermlib.course.grade.marks import MarksFile
from ermlib.course.grade.runner import run_all
from ermlib.course.grade.submission import find_submissions, read_submission


def grade_batch(master: Path, submissions_folder: Path, out: Path, timeout: float) -> None:
    files, skipped = find_submissions(submissions_folder, out)
    assignment = load_assignment(master)
    header(assignment)
    folder = ResultsFolder(out, assignment, submissions_folder)
    submissions = [read_submission(student, path, assignment) for student, path in files.items()]

    # Before any notebook runs, so that a slip in the marks costs no waiting.
    marks_file = MarksFile(out / "marks.csv", assignment)
    marks = {submission.student: marks_file.marks_of(submission) for submission in submissions}
    warnings = _marks_warnings(marks_file)
    warnings += [f"skipped {path}: only one file per student is read" for path in skipped]
    marks_file.add_rows(submissions)

    warnings += _try_out(assignment, timeout, folder)
    layouts = {each.student: each.cells for each in submissions if not each.refusal}
    results = run_all(layouts, assignment, timeout, folder)
    results |= {each.student: Result(each.refusal) for each in submissions if each.refusal}
    grades = [
        combine(assignment, each, results[each.student], marks[each.student])
        for each in submissions
    ]
    warnings += _write(assignment, grades, folder)
    _report(grades, warnings, out)


def _marks_warnings(marks_file: MarksFile) -> list[str]:
    path, warnings = marks_file.path, []
    if rows := marks_file.unused_rows():
        warnings.append(
            f"{path} has marks that match no graded submission. They stay there, unused, "
            f"in these rows: {', '.join(map(str, rows))}"
        )
    for suffix in (".xlsx", ".xls", ".ods", ".numbers"):
        if path.with_suffix(suffix).exists():
            warnings.append(f"{path.with_suffix(suffix)} is not read: save its marks as {path}")
    return warnings


def _try_out(assignment: Assignment, timeout: float, folder: ResultsFolder) -> list[str]:
    """A broken test or installation would give the whole class 0, and an empty test full marks."""
    slots = assignment.slots
    layouts = {
        "the master": [
            Placed(slot.released if slot.role is Role.CHECK else slot.master, slot)
            for slot in slots
        ],
        "the starting point": [Placed(slot.released, slot) for slot in slots],
    }
    results = run_all(layouts, assignment, timeout, folder)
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


def _write(assignment: Assignment, grades: list[Grade], folder: ResultsFolder) -> list[str]:
    warnings = []

    def write(path: Path, data: bytes) -> None:
        if kept := folder.write(path, data):
            warnings.append(
                f"{path} had been edited, and that version is now {kept}. "
                "Marks and comments count only if they are in marks.csv"
            )

    try:
        write(folder.path / "grades.csv", grades_csv(assignment, grades).encode("utf-8"))
        for grade in grades:
            page = feedback_page(assignment, grade).encode("utf-8")
            write(folder.feedback / f"{grade.submission.student}.html", page)
        write(folder.path / "gradebook.db", gradebook_file(assignment, grades))
        if absent := folder.note_students([grade.submission.student for grade in grades]):
            warnings.append(
                f"graded last time, but now absent and not in grades.csv: {', '.join(absent)}"
            )
    finally:
        folder.save_state()
    return warnings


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
        print(f"ermlib: warning: {warning}", file=sys.stderr)


def _printable(line: str, encoding: str) -> str:
    """Names come from students, and a redirected Windows console cannot take every letter."""
    line = "".join(letter if letter.isprintable() else "?" for letter in line)
    return line.encode(encoding, "backslashreplace").decode(encoding)

"""marks.csv, where a person types marks. The grader only ever adds rows at its end.

A spreadsheet turns a name such as 007 into 7 and garbles accents, so a row is known by its key:
one hash of the student and exercise, and one of the answer that was marked. Its first letter is
the format's version: stored files depend on how a `k` key is made, so a new way needs a new letter.
"""

import codecs
import csv
import hashlib
import io
import locale
import re
import sys
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ermlib.course.errors import CommandError
from ermlib.course.grade.assignment import Assignment, Slot
from ermlib.course.grade.cells import Cell
from ermlib.course.grade.sheets import inert, number, to_csv
from ermlib.course.grade.submission import Submission

COLUMNS = ("student", "exercise", "mark", "max_mark", "comment", "answer", "key")
NEEDED_COLUMNS = {"student", "exercise", "mark", "key"}
MAX_ANSWER_CHARACTERS = 2000
# What "CSV" means to Excel unless it is asked for UTF-8.
LEGACY_ENCODING = locale.getencoding() if sys.platform == "win32" else "cp1252"


@dataclass(frozen=True)
class Mark:
    points: float | None = None
    comment: str = ""
    outdated: bool = False  # an earlier version of the answer has a mark, and this one has none


class MarksFile:
    def __init__(self, path: Path, assignment: Assignment) -> None:
        self.path, self._assignment = path, assignment
        data = path.read_bytes() if path.exists() else b""
        text, self._encoding = _decode(data)
        # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
        self._opening = "" if text.strip() else "\ufeff" * (not data) + to_csv([COLUMNS])
        if text.strip() and not text.endswith(("\n", "\r")):
            self._opening = "\r\n"
        self._parse(text if text.strip() else to_csv([COLUMNS]))
        self._used: set[int] = set()

    def marks_of(self, submission: Submission) -> dict[str, Mark]:
        return {slot.name: self._mark(submission, slot) for slot in self._assignment.exercises}

    def warnings(self) -> list[str]:
        """About marks that `marks_of` has given to nobody."""
        copies = (self.path.with_suffix(end) for end in (".xlsx", ".xls", ".ods", ".numbers"))
        warnings = [
            f"{copy} is not read: save it as {self.path}" for copy in copies if copy.exists()
        ]
        unused = [str(at) for at, row in self._rows.items() if row["mark"] and at not in self._used]
        if unused:
            warnings.append(
                f"{self.path} has marks that match no graded submission. They stay there, unused, "
                f"in these rows: {', '.join(unused)}"
            )
        return warnings

    def add_rows(self, submissions: list[Submission]) -> None:
        """Give a row to each written answer that has none yet."""
        known = {row["key"] for row in self._rows.values()}
        rows = []
        for slot in self._assignment.exercises:
            for submission in submissions:
                if slot.name in submission.answers and self._key(submission, slot) not in known:
                    row: dict[str, str | float] = {
                        "student": submission.student,
                        "exercise": slot.name,
                        "max_mark": slot.points,
                        "answer": _excerpt(submission.answers[slot.name]),
                        "key": self._key(submission, slot),
                    }
                    rows.append([row.get(column) for column in self._columns])
        if rows or not self.path.exists():
            text = self._opening + to_csv(rows, self._delimiter)
            with self.path.open("ab") as file:
                file.write(text.encode(self._encoding, "replace"))

    def _parse(self, text: str) -> None:
        for self._delimiter in ",;\t":
            try:
                reader = csv.reader(
                    io.StringIO(text, newline=""), delimiter=self._delimiter, strict=True
                )
                table = [[field.strip() for field in row] for row in reader]
            except csv.Error:
                continue
            for at, header in enumerate(table):
                self._columns = [name.lower() for name in header]
                if NEEDED_COLUMNS.issubset(self._columns):
                    rows = enumerate(table[at + 1 :], start=at + 2)
                    self._rows = {at: self._by_column(at, row) for at, row in rows}
                    return
        raise CommandError(
            f"cannot read {self.path}: save it as CSV, with every quotation mark closed and "
            f"with its header of {', '.join(COLUMNS)}"
        )

    def _by_column(self, at: int, fields: list[str]) -> dict[str, str]:
        if any(fields[len(self._columns) :]):
            raise CommandError(
                f"{self.path}, row {at} has more fields than the header: "
                f"put quotation marks around a mark or comment that has '{self._delimiter}' in it"
            )
        return dict.fromkeys(COLUMNS, "") | dict(zip(self._columns, fields, strict=False))

    def _key(self, submission: Submission, slot: Slot) -> str:
        cells = submission.answers.get(slot.name, [])
        words = [word for cell in cells or [] for word in (*cell.source.split(), *cell.images)]
        whose = _hash(self._assignment.name, _canonical(submission.student), slot.name)
        return f"k{whose}-{'elsewhere' if cells is None else _hash(*words)[:8]}"

    def _mark(self, submission: Submission, slot: Slot) -> Mark:
        if submission.refusal:
            return Mark()
        key, student = self._key(submission, slot), _canonical(submission.student)
        rows, outdated = {}, False
        for at, row in self._rows.items():
            added_by_hand = not row["key"] and row["exercise"] == slot.name
            if row["key"] == key or (
                added_by_hand and _canonical(row["student"]) in (student, inert(student))
            ):
                rows[at] = row
            elif row["mark"] and row["key"].split("-")[0] == key.split("-")[0]:
                outdated = True
                self._used.add(at)
        self._used.update(rows)
        points = {at: self._points(at, slot) for at, row in rows.items() if row["mark"]}
        if len(set(points.values())) > 1:
            raise CommandError(
                f"{self.path}, rows {', '.join(map(str, points))} give {submission.student} "
                f"different marks for {slot.name}: keep one"
            )
        comments = dict.fromkeys(row["comment"] for row in rows.values() if row["comment"])
        return Mark(next(iter(points.values()), None), "\n".join(comments), outdated and not points)

    def _points(self, at: int, slot: Slot) -> float:
        text = self._rows[at]["mark"]
        if re.fullmatch(r"\d+[.,]?\d*|[.,]\d+", text):
            points = float(text.replace(",", "."))
            if points <= slot.points:
                return points
        raise CommandError(
            f"{self.path}, row {at}: the mark for {slot.name} must be a number from 0 to "
            f"{number(slot.points)}, not '{text}'"
        )


def _decode(data: bytes) -> tuple[str, str]:
    """The text, and the encoding in which to add to it."""
    for mark, encoding in ((codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")):
        if data.startswith(mark):
            return data.decode("utf-16", "replace"), encoding
    try:
        return data.decode("utf-8-sig"), "utf-8"
    except UnicodeDecodeError:
        return data.decode(LEGACY_ENCODING, "replace"), LEGACY_ENCODING


def _excerpt(answer: list[Cell] | None) -> str:
    if answer is None:
        return "(nothing in the answer cell: look for work on the feedback page)"
    if not answer:
        return "(no answer: 0 unless you give a mark)"
    text = " ".join(word for cell in answer for word in cell.source.split())
    if len(text) > MAX_ANSWER_CHARACTERS:
        return text[:MAX_ANSWER_CHARACTERS] + " (continued on the feedback page)"
    return text


def _canonical(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()  # macOS and Windows store accents differently


def _hash(*words: str) -> str:
    return hashlib.sha256("\n".join(words).encode("utf-8")).hexdigest()[:12]

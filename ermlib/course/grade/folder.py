"""The folder of results: what it remembers between runs, and writing to it without loss."""

import hashlib
import json
import sys
import uuid
from dataclasses import asdict
from importlib.metadata import distributions
from itertools import count
from pathlib import Path

import ermlib
from ermlib.course.errors import CommandError
from ermlib.course.grade.assignment import Assignment
from ermlib.course.grade.layout import Layout
from ermlib.course.grade.marking import Result
from ermlib.course.grade.outputs import Outputs


class ResultsFolder:
    def __init__(self, path: Path, assignment: Assignment, submissions: Path) -> None:
        self.path, self._assignment = path, assignment
        self.feedback = path / "feedback"
        self._runs = path / ".ermlib" / "runs"
        self._state_file = path / ".ermlib" / "state.json"
        if path.exists() and not path.is_dir():
            raise CommandError(f"{path} is a file: give --out a folder")
        if any(ours.exists() and ours.samefile(submissions) for ours in (path, self.feedback)):
            raise CommandError(
                f"the results would mix with the submissions in {submissions}: "
                "give --out a folder of its own"
            )
        try:
            self._state = json.loads(self._state_file.read_bytes())
        except (FileNotFoundError, ValueError):
            self._state = {"format": 1, "assignment": assignment.name, "files": {}, "students": []}
        if self._state["assignment"] != assignment.name:
            raise CommandError(
                f"{path} holds the grades of {self._state['assignment']}: "
                "give each assignment its own --out"
            )
        self._software = _software_fingerprint()
        self._runs.mkdir(parents=True, exist_ok=True)
        self.feedback.mkdir(exist_ok=True)

    def write(self, path: Path, data: bytes) -> Path | None:
        """If someone changed the file since we wrote it, keep theirs too, and return its path."""
        name, kept = path.relative_to(self.path).as_posix(), None
        old = path.read_bytes() if path.exists() else None
        if old is not None and _digest(old) not in (self._state["files"].get(name), _digest(data)):
            folder = self.path / "edited"
            folder.mkdir(exist_ok=True)
            names = (folder / f"{path.stem[:200]}.{n}{path.suffix}" for n in count(1))
            kept = next(free for free in names if not free.exists())
            kept.write_bytes(old)
        if old != data:
            _replace(path, data)
        self._state["files"][name] = _digest(data)
        return kept

    def note_students(self, students: list[str]) -> list[str]:
        """Returns those who were graded last time and are absent now."""
        absent = sorted(set(self._state["students"]) - set(students))
        self._state["students"] = students
        return absent

    def save_state(self) -> None:
        _replace(self._state_file, json.dumps(self._state, indent=1).encode("ascii"))

    def earlier_result(self, layout: Layout, timeout: float) -> Result | None:
        try:
            saved = json.loads(self._run_file(layout, timeout).read_bytes())
            return Result(**saved | {"outputs": [Outputs(**item) for item in saved["outputs"]]})
        except (FileNotFoundError, ValueError):
            return None

    def keep_result(self, layout: Layout, timeout: float, result: Result) -> None:
        """A run with a note on it may have been the machine's fault, so it is tried again."""
        if not result.notes:
            _replace(self._run_file(layout, timeout), json.dumps(asdict(result)).encode("ascii"))

    def _run_file(self, layout: Layout, timeout: float) -> Path:
        """Named by everything that a run depends on, so a stale one is never found."""
        slots = self._assignment.slots
        master = [(slot.role, slot.name, slot.points, slot.master.source) for slot in slots]
        cells = [(cell.kind, cell.source, slot and slots.index(slot)) for cell, slot in layout]
        inputs = json.dumps([self._software, timeout, master, cells])
        return self._runs / f"{_digest(inputs.encode('ascii'))}.json"


def _software_fingerprint() -> str:
    """Covers ermlib's source, since a check can be mended without a new version number."""
    packages = sorted(f"{package.name} {package.version}" for package in distributions())
    sources = [path.read_bytes() for path in sorted(Path(ermlib.__file__).parent.rglob("*.py"))]
    return _digest(b"\0".join([json.dumps([sys.version, packages]).encode("ascii"), *sources]))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _replace(path: Path, data: bytes) -> None:
    """An interruption leaves the old file or the new one, never half of either."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    except PermissionError as error:
        raise CommandError(
            f"cannot write {path}: close any program that has it open, and run this again"
        ) from error
    finally:
        partial.unlink(missing_ok=True)

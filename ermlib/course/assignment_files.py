"""The files that go with an assignment's notebook."""

from pathlib import Path

from ermlib.course.notebooks import find_files


def companion_files(master: Path) -> dict[str, bytes]:
    """What lies beside the notebook for a student, and again at grading, by relative path."""
    names = find_files(master.parent, "**/*")
    return {
        name: (master.parent / name).read_bytes() for name in names if not name.endswith(".ipynb")
    }

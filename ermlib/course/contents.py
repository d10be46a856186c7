"""Which of the course's files go to students. The masters are never among them."""

from pathlib import Path

from ermlib.locations import LESSON_PATTERN

LESSONS = f"notebooks/{LESSON_PATTERN}"
HOMEWORK = "notebooks/homework/release/**/*"
DATA = "data/**/*"
MANUAL = ("README.md", "LICENSE", "docs/**/*")


def find_files(course: Path, *patterns: str) -> list[str]:
    """The matching files as sorted POSIX paths below `course`, without checkpoints and the like."""
    found = (path for pattern in patterns for path in course.glob(pattern) if path.is_file())
    names = (path.relative_to(course) for path in found)
    return sorted(
        name.as_posix()
        for name in names
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    )


def student_files(course: Path) -> list[str]:
    return find_files(course, LESSONS, HOMEWORK, DATA, *MANUAL)

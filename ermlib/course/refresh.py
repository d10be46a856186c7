"""`ermlib refresh`: run notebooks again, and store their new outputs in place."""

import argparse
import sys
from pathlib import Path
from typing import Any

from ermlib.course.destination import write_whole
from ermlib.course.errors import CommandError
from ermlib.course.notebooks import run_notebook
from ermlib.locations import LESSON_PATTERN

_MASTER_PATTERN = "homework/source/*/*.ipynb"


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "refresh",
        help="run notebooks again and store their outputs",
        description="Run notebooks from a fresh kernel and store their outputs in place. "
        "A notebook that fails is left as it was.",
    )
    parser.add_argument(
        "paths",
        metavar="PATH",
        nargs="*",
        type=Path,
        help="a notebook, or a folder of the course (default: the lessons and homework masters "
        "of the course that you are in; never a student's homework)",
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    notebooks = [found for path in arguments.paths for found in _named(path)] or _nearest_course()
    failed = False
    for path in dict.fromkeys(notebooks):
        try:
            print(f"{'refreshed' if _refresh(path) else 'unchanged'} {path.name}", flush=True)
        except (CommandError, OSError) as error:
            print(f"ermlib: error: {path} was left as it was: {error}", file=sys.stderr)
            failed = True
    return int(failed)


def _course_notebooks(folder: Path) -> list[Path]:
    for root in (folder / "notebooks", folder):
        if found := sorted(root.glob(LESSON_PATTERN)) + sorted(root.glob(_MASTER_PATTERN)):
            return found
    return []


def _nearest_course() -> list[Path]:
    for folder in (Path.cwd(), *Path.cwd().parents):
        found = _course_notebooks(folder)
        # Numbered notebooks are common. Never rewrite those of some other project.
        if any(path.name == "00_start_here.ipynb" for path in found):
            return found
    raise CommandError(
        "no course in this folder or above it: go to its folder, name the notebooks, "
        "or make one with 'ermlib copy DIR'"
    )


def _named(path: Path) -> list[Path]:
    if not path.exists():
        raise CommandError(f"{path} does not exist")
    found = _course_notebooks(path) if path.is_dir() else [path]
    if not found:
        raise CommandError(f"{path} holds no lessons: name the notebooks themselves")
    return found


def _refresh(path: Path) -> bool:
    """Whether the file changed."""
    import nbformat

    before = path.read_bytes()
    try:
        notebook = nbformat.reads(before.decode("utf-8-sig"), as_version=4)
        nbformat.validate(notebook)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise CommandError("it is not a valid Jupyter notebook") from error
    run_notebook(notebook, path.parent)
    after = (nbformat.writes(notebook) + "\n").encode()
    if path.read_bytes() != before:
        raise CommandError("it was edited while it ran; refresh it again")
    if after != before:
        write_whole(path.resolve(), after)
    return after != before

"""`ermlib release`: write the students' starting points from the masters."""

import argparse
import json
from pathlib import Path

from ermlib.course.destination import write_whole
from ermlib.course.errors import CommandError, require_teach_extra
from ermlib.course.notebooks import add_source_argument, find_masters, fingerprint, read_notebook


def register(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser(
        "release",
        help="write the homework's starting points from the masters",
        description="Write each master, without its solutions, hidden tests, rubrics and outputs, "
        "to release/hwN/hwN.ipynb beside the folder of masters. A released file that someone has "
        "typed in is never overwritten.",
    )
    parser.add_argument(
        "assignments", nargs="*", metavar="hwN", help="the assignments to release (default: all)"
    )
    add_source_argument(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    require_teach_extra("release", "nbgrader")
    masters = find_masters(arguments.source, arguments.assignments)
    texts = {released_path(master): released_text(master) for master in masters.values()}
    stale = [path for path, text in texts.items() if not _holds(path, text)]
    if edited := [str(path) for path in stale if _has_been_typed_in(path, texts[path])]:
        raise CommandError(
            f"nothing was written, because someone has edited {', '.join(edited)}: move that work "
            "out of the release folder or delete it, and make changes in the master"
        )
    for path, text in texts.items():
        if path in stale:
            write_whole(path.resolve(), text.encode())
        print(f"{'wrote' if path in stale else 'up to date'}: {path}")
    return 0


def released_path(master: Path) -> Path:
    source = master.parent.parent.resolve()
    return source.parent / "release" / master.stem / master.name


def released_text(master: Path) -> str:
    """The contents that the released file of the master at this path should have."""
    import nbformat

    from ermlib.course.starting_point import starting_point

    notebook = starting_point(read_notebook(master), master)
    notebook.metadata["ermlib"] = {
        "format": 1,
        "assignment": master.stem,
        "fingerprint": fingerprint(notebook),
    }
    return nbformat.writes(notebook) + "\n"


def _holds(path: Path, text: str) -> bool:
    return path.exists() and path.read_text(encoding="utf-8", errors="replace") == text


def _has_been_typed_in(path: Path, new_text: str) -> bool:
    if not path.exists():
        return False
    try:
        notebook = read_notebook(path)
    except CommandError:
        return True
    return fingerprint(notebook) not in (
        notebook.metadata.get("ermlib", {}).get("fingerprint"),
        fingerprint(json.loads(new_text)),
    )

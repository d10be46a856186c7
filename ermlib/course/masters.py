"""Find and read the homework masters, which a checkout has and an installed package has not."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ermlib.course.errors import CommandError
from ermlib.locations import COURSE_ROOT

if TYPE_CHECKING:
    from nbformat import NotebookNode

DEFAULT_SOURCE = COURSE_ROOT / "notebooks" / "homework" / "source"


def add_source_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--source",
        type=Path,
        default=DEFAULT_SOURCE,
        metavar="DIR",
        help="the folder of masters, holding hw1/hw1.ipynb and so on "
        "(default: notebooks/homework/source in a clone of the course)",
    )


def find_masters(source: Path, names: list[str] | None = None) -> dict[str, Path]:
    """The path of each master in `names` by its name, or of all of them if none is named."""
    paths = sorted(source.glob("*/*.ipynb"))
    masters = {path.stem: path for path in paths if path.stem == path.parent.name}
    if not masters:
        problem = (
            "the masters hold the solutions, so they are not installed with ermlib"
            if source == DEFAULT_SOURCE
            else f"{source} holds no master such as hw1/hw1.ipynb"
        )
        raise CommandError(
            f"{problem}: point --source at notebooks/homework/source in a clone of the course"
        )
    for name in names or []:
        if name not in masters:
            raise CommandError(f"no assignment '{name}' in {source}: it has {', '.join(masters)}")
    return {name: masters[name] for name in names or masters}


def read_master(path: Path) -> "NotebookNode":
    import nbformat  # takes seconds, which `ermlib --help` should not

    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CommandError(
            f"{path} is not a valid notebook: open it in JupyterLab to see what is wrong"
        ) from error

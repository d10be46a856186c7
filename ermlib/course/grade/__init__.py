"""`ermlib grade`: grade a folder of notebooks. `batch.py` shows the steps in order."""

import argparse
import math
from pathlib import Path

from ermlib.course.errors import require_teach_extra
from ermlib.course.notebooks import add_source_argument, find_masters


def register(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser(
        "grade",
        help="grade a folder of submitted notebooks",
        description="Run each notebook in SUBMISSIONS against the master's checks and hidden "
        "tests, and write grades.csv, marks.csv and a feedback page per student. Type the marks "
        "for written answers into marks.csv, then run the same command again.",
        epilog="This runs the students' code with your permissions: it is no sandbox. "
        "The exit code is 0 once every submission has its row, whatever its status.",
    )
    parser.add_argument("assignment", metavar="hwN", help="the assignment, such as hw3")
    parser.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a flat folder with one notebook per student, named after the student",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder for the results"
    )
    parser.add_argument(
        "--timeout",
        type=_seconds,
        default=60.0,
        metavar="SECONDS",
        help="the time limit for each cell (default: %(default)g)",
    )
    add_source_argument(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    require_teach_extra("grade", "nbgrader")
    master = find_masters(arguments.source, [arguments.assignment])[arguments.assignment]

    from ermlib.course.grade.batch import grade_batch

    grade_batch(master, arguments.submissions, arguments.out, arguments.timeout)
    return 0


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number of seconds")
    return seconds

"""What `ermlib grade` costs, as a ratio to simply executing the same notebooks.

    python benchmarks/grading.py [--students 100] [--assignment hw3]

Both sides run as many notebooks at once, with one BLAS thread each.
"""

import argparse
import copy
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import numpy as np

from ermlib.course.grade.guarded_kernel import ENVIRONMENT
from ermlib.course.grade.runner import WORKERS
from ermlib.course.notebooks import DEFAULT_SOURCE, find_masters, read_notebook, run_notebook
from ermlib.course.starting_point import starting_point


def write_submissions(master_path: Path, students: int, folder: Path) -> list[Path]:
    """Each has an id of its own, and the master's solution in nine answer cells out of ten."""
    master = read_notebook(master_path)
    released = starting_point(master, master_path)
    rng = np.random.default_rng(0)
    paths = [folder / f"student_{number:03}.ipynb" for number in range(1, students + 1)]
    for path in paths:
        notebook = copy.deepcopy(released)
        for cell, solved in zip(notebook.cells, master.cells, strict=True):
            if cell.source.startswith("STUDENT_ID"):
                cell.source = f'STUDENT_ID = "{path.stem}"'
            elif cell.metadata.get("nbgrader", {}).get("solution") and rng.random() < 0.9:
                cell.source = solved.source
        nbformat.write(notebook, path)
    return paths


def execute(paths: list[Path]) -> None:
    def run(path: Path) -> None:
        notebook = nbformat.read(path, as_version=4)
        run_notebook(notebook, path.parent, allow_errors=True, shutdown_kernel="immediate")

    with ThreadPoolExecutor(WORKERS) as pool:
        list(pool.map(run, paths))


def grade(assignment: str, folder: Path, out: Path) -> None:
    command = "import sys; from ermlib.course.cli import main; sys.exit(main())"
    arguments = ["grade", assignment, str(folder), "--out", str(out)]
    subprocess.run([sys.executable, "-c", command, *arguments], check=True)


def seconds(work: Callable[[], None]) -> np.ndarray:
    """Elapsed time, and processor time with the kernels' (which Windows does not report)."""
    start, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return np.array([time.perf_counter() - start, sum(os.times()[:4]) - cpu])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--assignment", default="hw3")
    options = parser.parse_args()
    name = options.assignment
    os.environ.update(ENVIRONMENT)

    with tempfile.TemporaryDirectory() as scratch:
        folder, out = Path(scratch), Path(scratch) / "out"
        master = find_masters(DEFAULT_SOURCE, [name])[name]
        paths = write_submissions(master, options.students, folder)
        # Half before and half after, so that a drift in the machine's speed cancels.
        executing = seconds(lambda: execute(paths[::2]))
        grading = seconds(lambda: grade(name, folder, out))
        again = seconds(lambda: grade(name, folder, out))
        executing += seconds(lambda: execute(paths[1::2]))
        with (out / "grades.csv").open(encoding="utf-8", newline="") as file:
            statuses = [row["status"] for row in csv.DictReader(file)]
    assert statuses == ["graded"] * options.students

    print(f"\n{options.students} submissions of {name}, {WORKERS} at a time")
    print(f"{'':<16}{'elapsed':>10}{'ratio':>7}{'processor':>12}{'ratio':>7}")
    for label, spent in {"execute": executing, "grade": grading, "grade again": again}.items():
        ratios = spent / executing
        print(f"{label:<16}{spent[0]:>8.0f} s{ratios[0]:>7.2f}{spent[1]:>10.0f} s{ratios[1]:>7.2f}")


if __name__ == "__main__":
    main()

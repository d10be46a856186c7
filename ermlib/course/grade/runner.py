"""Run many notebooks side by side, with progress shown."""

import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

import joblib
from tqdm import tqdm

from ermlib.course.grade.assignment import Assignment
from ermlib.course.grade.folder import ResultsFolder
from ermlib.course.grade.layout import Layout
from ermlib.course.grade.marking import Result, mark

MAX_WORKERS = 8


def worker_count() -> int:
    return min(joblib.cpu_count(), MAX_WORKERS)


def run_all(
    layouts: dict[str, Layout], assignment: Assignment, timeout: float, folder: ResultsFolder
) -> dict[str, Result]:
    """Each notebook's result by its name. One that has run before, unchanged, is not run again."""
    cancel = Event()

    def run(layout: Layout) -> Result:
        result = folder.earlier_result(layout, timeout)
        if result is None:
            result = mark(layout, assignment, timeout, cancel)
            folder.keep_result(layout, timeout, result)
        return result

    results = {}
    pool = ThreadPoolExecutor(worker_count())  # threads will do: the kernels do the work
    try:
        names = {pool.submit(run, layout): name for name, layout in layouts.items()}
        bar = sys.stderr.isatty()
        for future in tqdm(
            as_completed(names), total=len(names), unit="notebook", leave=False, disable=not bar
        ):
            results[names[future]] = future.result()
            if not bar:
                print(f"[{len(results)}/{len(names)}] {names[future]}", file=sys.stderr)
    finally:
        cancel.set()
        pool.shutdown(cancel_futures=True)
    return results

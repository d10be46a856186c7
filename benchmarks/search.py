"""The λ search beside its peers, and each lesson's run time: python benchmarks/search.py

Every search is 10 folds × 50 values of λ, with its input checks and its final fit.
The largest case needs 2 GB of memory. The exit code is 1 if a target is missed.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from typing import Any

import nbformat
import numpy as np
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import ermlib as erm
from ermlib.course.notebooks import run_notebook
from ermlib.locations import COURSE_ROOT, LESSON_PATTERN

LAMS = np.logspace(-5, 4, 50)

Row = tuple[str, float, str, float]  # what, the ratio, "at least" or "at most", the target


def seconds(work: Callable[[], Any], repeats: int) -> float:
    """The best of several runs, since other work on the machine only ever adds time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def synthetic(n: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, 100))
    return X, X @ rng.standard_normal(100) + 3 * rng.standard_normal(n)


def diabetes() -> list[Row]:
    U, y = erm.load_diabetes()
    peer = GridSearchCV(
        make_pipeline(StandardScaler(), Ridge()),
        {"ridge__alpha": 0.9 * len(y) * LAMS},
        cv=KFold(10, shuffle=True, random_state=0),
        scoring="neg_mean_squared_error",
    )
    # The peer is quicker on arrays than on data frames, so both get arrays.
    U, y = U.to_numpy(), y.to_numpy()
    ours = seconds(lambda: erm.search_lambda(U, y, LAMS), 30)
    theirs = seconds(lambda: peer.fit(U, y), 3)
    return [("diabetes: speed-up over GridSearchCV", theirs / ours, "at least", 300)]


def large() -> list[Row]:
    X, y = synthetic(200_000)
    ours = seconds(lambda: erm.search_lambda(X, y, LAMS), 7)
    gram = seconds(lambda: X.T @ X, 7)
    ridge_cv = seconds(lambda: RidgeCV(alphas=len(y) * LAMS).fit(X, y), 2)
    tracemalloc.start()
    erm.search_lambda(X, y, LAMS)
    memory = tracemalloc.get_traced_memory()[1] / X.nbytes
    tracemalloc.stop()
    X, y = synthetic(2_000_000)
    tenfold = seconds(lambda: erm.search_lambda(X, y, LAMS), 3)
    return [
        ("200,000 x 100: speed-up over RidgeCV", ridge_cv / ours, "at least", 20),
        ("200,000 x 100: time over one X.T @ X", ours / gram, "at most", 6),
        ("200,000 x 100: extra memory over X", memory, "at most", 1),
        ("2,000,000 x 100: time over 200,000 x 100", tenfold / ours, "at most", 13),
    ]


def report_lesson(path: Any) -> None:
    starts: dict[int, float] = {}
    times: dict[int, float] = {}

    def finished(cell_index: int, **_: Any) -> None:
        times[cell_index] = time.perf_counter() - starts[cell_index]

    notebook = nbformat.read(path, 4)
    run_notebook(
        notebook,
        path.parent,
        on_cell_execute=lambda cell_index, **_: starts.update({cell_index: time.perf_counter()}),
        on_cell_executed=finished,
    )
    slowest = max(times, key=times.__getitem__)
    first_line = notebook.cells[slowest].source.partition("\n")[0]
    print(f"{path.stem:24} {sum(times.values()):5.1f} s {times[slowest]:5.1f} s  {first_line[:40]}")


def main() -> int:
    missed = False
    for what, ratio, side, target in diabetes() + large():
        holds = ratio >= target if side == "at least" else ratio <= target
        missed |= not holds
        print(f"{what:42} {ratio:7.2f}  ({side} {target}: {'met' if holds else 'MISSED'})")
    print(f"\n{'lesson':24} {'in all':>7}  slowest cell")
    for path in sorted((COURSE_ROOT / "notebooks").glob(LESSON_PATTERN)):
        report_lesson(path)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

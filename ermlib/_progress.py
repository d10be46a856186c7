"""Run a search's folds, under a progress bar that counts finished fits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread
from typing import Any

from joblib import Parallel, delayed, effective_n_jobs
from tqdm import tqdm

from ermlib._folds import Fold
from ermlib._validation import Array

SECONDS_BEFORE_PROGRESS = 2.0


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the number of fits that have just finished."""
    bar = tqdm(
        desc="λ search",
        total=total,
        unit="fit",
        leave=False,
        delay=SECONDS_BEFORE_PROGRESS,
        miniters=0,
        smoothing=0,
    )
    lock = Lock()

    def advance(fits: int) -> None:
        with lock:
            bar.update(fits)

    with bar:
        yield advance


@contextmanager
def _ticking(progress: Callable[[int], None]) -> Iterator[None]:
    """tqdm draws only when updated, and one fit can take minutes."""
    done = Event()

    def keep_time() -> None:
        while not done.wait(0.25):
            progress(0)

    clock = Thread(target=keep_time, daemon=True)
    clock.start()
    try:
        yield
    finally:
        done.set()
        clock.join()


def run_folds(
    validate: Callable[..., Array],
    folds: dict[Any, Fold],
    n_jobs: int | None,
    progress: Callable[[int], None],
) -> Iterator[tuple[Any, Array]]:
    """Each fold's key and its risks (2 × λ), in the order in which the folds finish."""
    if not folds:
        return
    with _ticking(progress):
        if effective_n_jobs(n_jobs) == 1:
            yield from ((key, validate(fold, progress)) for key, fold in folds.items())
            return
        try:
            parallel = Parallel(n_jobs, return_as="generator_unordered")
        except ValueError:  # the multiprocessing backend hands back all results together
            parallel = Parallel(n_jobs)
        jobs = (delayed(_keyed)(key, validate, fold) for key, fold in folds.items())
        for key, risks in parallel(jobs):
            progress(risks.shape[1])
            yield key, risks


def _keyed(key: Any, validate: Callable[..., Array], fold: Fold) -> tuple[Any, Array]:
    return key, validate(fold)

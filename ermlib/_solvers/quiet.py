"""Silence a dependency's warning, in a way that is safe among threads."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any


@contextmanager
def ignoring(category: type[Warning], message: str = "") -> Iterator[None]:
    """Add one filter, and take the same one out.

    `warnings.catch_warnings` restores a whole saved list, with other threads' filters in it.
    """
    filters: Any = warnings.filters
    entry = ("ignore", re.compile(message), category, None, 0)
    filters.insert(0, entry)
    try:
        yield
    finally:
        with suppress(ValueError):  # someone has reset the filters
            filters.remove(entry)

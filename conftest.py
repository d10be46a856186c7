"""Settings shared by the unit tests and by nbval's run of the notebooks."""

import os

import pytest
from hypothesis import settings

from ermlib.course.notebooks import REPRODUCIBLE_ENVIRONMENT

os.environ.update(REPRODUCIBLE_ENVIRONMENT)
os.environ.setdefault("OMP_NUM_THREADS", "1")  # each core already has a worker of its own

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# Starting points fail by design; tests/homework runs them with errors allowed.
collect_ignore_glob = ["notebooks/homework/release/*"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker("slow")

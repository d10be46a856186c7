"""Running a notebook so that it gives the same outputs every time."""

import os
import subprocess
from pathlib import Path
from typing import Any

from ermlib.course.errors import CommandError

REPRODUCIBLE_ENVIRONMENT = {
    "ERMLIB_STATIC_SLIDERS": "1",  # a saved widget shows nothing without its kernel
    "TQDM_DISABLE": "1",  # whether a progress bar appears depends on the machine's speed
}


def run_notebook(notebook: Any, folder: Path, **options: Any) -> None:
    """Fill in the notebook's outputs, with this Python as its kernel and `folder` as its home.

    `options` go to nbclient's NotebookClient.
    """
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    started: list[int] = []
    # With no folders to search, "python3" can only mean the interpreter that is running us.
    specs = KernelSpecManager(kernel_dirs=[])
    client = NotebookClient(
        notebook,
        km=AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs),
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        on_cell_start=lambda cell, cell_index: started.append(cell_index),
        **options,
    )
    try:
        client.execute(
            cwd=str(folder),
            env=os.environ | REPRODUCIBLE_ENVIRONMENT,
            stderr=subprocess.DEVNULL,
            cleanup_kc=True,
        )
    except (CellExecutionError, DeadKernelError) as error:
        cause = "the kernel died"
        if isinstance(error, CellExecutionError):
            cause = " ".join(f"{error.ename}: {error.evalue}".split()).rstrip(":")
        first_line = notebook.cells[started[-1]].source.strip().partition("\n")[0]
        raise CommandError(f"cell {started[-1] + 1} ({first_line!r}) failed: {cause}") from error

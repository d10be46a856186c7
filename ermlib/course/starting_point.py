"""Turn a master into the students' starting point, with nbgrader's own steps."""

import copy
import logging
import re
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode, from_dict
from nbgrader import preprocessors
from nbgrader.nbgraderformat import MetadataValidator, ValidationError

from ermlib.course.errors import CommandError

# As in `nbgrader generate_assignment`, so a master that we accept works there too.
STEPS = (
    preprocessors.LockCells,
    preprocessors.ClearSolutions,
    preprocessors.ClearOutput,
    preprocessors.ClearHiddenTests,
    preprocessors.ClearMarkScheme,
    preprocessors.ComputeChecksums,
)
REGIONS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
LOOSE_DELIMITER = re.compile(
    r"^\s*[#=]+\s*(begin|end)[ _-]*(solution|hidden[ _-]*test|mark[ _-]*scheme)s?[ =#]*$",
    re.IGNORECASE | re.MULTILINE,
)
# Not the master's own metadata, which names the instructor's kernel and may hold saved widgets.
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}

# nbgrader logs whole cells on an error, and we report in one line.
_SILENT = logging.Logger("ermlib.release", level=logging.CRITICAL)


def starting_point(master: NotebookNode, path: Path) -> NotebookNode:
    """A copy of `master`, cell for cell, without solutions, hidden tests, rubrics or outputs."""
    notebook = copy.deepcopy(master)
    for number, cell in enumerate(notebook.cells, start=1):
        if region := _unbalanced_region(cell.source):
            raise CommandError(
                f"{path}, cell {number}: each BEGIN {region} needs one END {region} after it"
            )
    try:
        MetadataValidator().validate_nb(notebook)
        for step in STEPS:
            notebook, _ = step(log=_SILENT).preprocess(notebook, {})
    except (RuntimeError, ValueError, ValidationError) as error:
        reason = " ".join(str(getattr(error, "message", error)).split())
        raise CommandError(f"nbgrader rejects {path}: {reason}") from error

    for number, cell in enumerate(notebook.cells, start=1):
        if misspelt := LOOSE_DELIMITER.search(cell.source):
            raise CommandError(
                f"{path}, cell {number}: '{misspelt[0].strip()}' would hide nothing; "
                f"write BEGIN or END and then one of {', '.join(REGIONS)}, in capitals"
            )
        cell.metadata.pop("execution", None)
        _drop_unused_attachments(cell)
    notebook.metadata = from_dict(METADATA)
    return notebook


def _unbalanced_region(source: str) -> str | None:
    """nbgrader passes over an END with no BEGIN, which would publish what stands above it."""
    for region in REGIONS:
        marks = re.findall(f"(BEGIN|END) {region}", source)
        if marks != ["BEGIN", "END"] * (len(marks) // 2):
            return region
    return None


def _drop_unused_attachments(cell: NotebookNode) -> None:
    """A picture pasted into a worked solution stays in the cell after its text has gone."""
    source = unquote(cell.source)
    attachments = cell.pop("attachments", {})
    if used := {name: data for name, data in attachments.items() if f"attachment:{name}" in source}:
        cell.attachments = NotebookNode(used)

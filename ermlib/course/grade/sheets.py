"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# Where a decimal comma is usual, a spreadsheet also starts a new cell at each semicolon.
FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")


def to_csv(rows: Iterable[Sequence[str | float | None]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(_field, row) for row in rows)
    return text.getvalue()


def inert(text: str) -> str:
    """`text` with an apostrophe before anything that a spreadsheet would compute."""
    return FORMULA_START.sub(r"\1'", text.replace("\0", ""))


def number(value: float) -> str:
    return f"{round(value, 6) + 0.0:.12g}"


def _field(value: str | float | None) -> str:
    if value is None:
        return ""
    return inert(value) if isinstance(value, str) else number(value)

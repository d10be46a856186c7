"""Arrange a file's rows as named columns of examples."""

from dataclasses import dataclass, field

import pandas as pd

from ermlib._validation import Array
from ermlib.tables.extras import without_extras
from ermlib.tables.layout import check_lengths, column_names, find_column, split_at_header
from ermlib.tables.numerals import Style
from ermlib.tables.rows import Rows, check_size

Cells = tuple[str, ...]


@dataclass(frozen=True)
class Request:
    """What the caller of read_table has said, for any kind of file."""

    target: str
    text: list[str]
    header: int | None
    styles: list[Style]


@dataclass(frozen=True)
class Grid:
    heading: list[str]
    names: list[str]  # of every position, empty columns included
    target: str
    text: set[str]
    sep: str | None  # None for a workbook
    index: pd.Index
    columns: dict[str, Cells]
    # Whole columns that are already floats. `columns` has only a sample of their cells.
    parsed: dict[str, Array] = field(default_factory=dict)


def arrange(rows: Rows, sep: str | None, request: Request, notes: list[str]) -> Grid:
    heading, body = split_at_header(rows, request.target, request.header, notes)
    width = max(len(cells) for cells in (heading, *body.values()))
    check_size(rows=len(body), columns=width, cells=len(body) * width)
    names = column_names(heading, width, notes)
    position = find_column(names, request.target, "target")
    text = {names[find_column(names, name, "text")] for name in request.text}
    body = without_extras(body, heading, position, notes)
    if sep is not None:
        check_lengths(body, heading, sep, notes)
    padded = (row + [""] * (width - len(row)) if len(row) < width else row for row in body.values())
    columns = {
        name: cells
        for i, (name, cells) in enumerate(zip(names, zip(*padded, strict=True), strict=True))
        if any(cells) or any(heading[i : i + 1]) or i == position
    }
    if len(columns) < 2:
        raise ValueError(
            f"{names[position]!r} is the only column, so there is nothing to predict it from. "
            "If there should be more, give the character between them as sep=."
        )
    index = pd.Index(list(body), name="row")
    return Grid(heading, names, names[position], text, sep, index, columns)

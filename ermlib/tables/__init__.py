"""Read a table of examples from a CSV, TSV or xlsx file, as people really save them.

A file becomes rows of text (files, then delimited or workbook), the rows become named columns
(layout, extras), and each column becomes numbers or stays text (columns, numerals).
"""

import os
import warnings
from collections.abc import Iterable

import pandas as pd

from ermlib.tables.columns import typed_columns
from ermlib.tables.delimited import delimited_rows
from ermlib.tables.extras import report_possible_totals, without_extras
from ermlib.tables.files import decode, is_workbook, locate
from ermlib.tables.layout import check_lengths, column_names, find_column, split_at_header
from ermlib.tables.numerals import allowed_styles
from ermlib.tables.rows import check_cell_count
from ermlib.tables.workbook import workbook_rows

__all__ = ["read_table"]


def read_table(
    path: str | os.PathLike[str],
    target: str,
    *,
    text: str | Iterable[str] = (),
    sep: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
) -> tuple[pd.DataFrame, pd.Series]:
    """Read a CSV, TSV or xlsx file and return (U, y): the other columns, and the target column.

    Both are indexed by row number in the file, counted from 1. Numbers become floats, empty cells
    NaN, and text stays text. Every keyword is detected unless you give it; where a file can be
    read in two ways, the error names the keyword that settles it.

    target: the name of the column to predict, in any letter case.
    sep: the character between the fields of a text file; " " for any run of spaces.
    decimal: "." or ",".
    thousands: ",", ".", " ", "'", or "" for none.
    encoding: of a text file, such as "cp1250".
    sheet: the name of a workbook's sheet.
    header: the number of the row with the column names, counted from 1. False if there is none:
        the columns are then "column 1", "column 2", ...
    """
    if not isinstance(target, str) or not target.strip():
        raise ValueError(f"target must be the name of one column, in quotes; got {target!r}.")
    if not (header is None or header is False or (type(header) is int and header >= 1)):
        raise ValueError(
            f"header must be a row number, counted from 1, or False for none; got {header!r}."
        )
    styles = allowed_styles(decimal, thousands)
    file = locate(path)
    notes: list[str] = []
    try:
        if is_workbook(file):
            rows, sep = workbook_rows(file, target, sheet, notes), None
        else:
            content = decode(file.read_bytes(), encoding, target, notes)
            rows, sep = delimited_rows(content, target, sep, notes)
        heading, body = split_at_header(rows, target, header, notes)
        width = max(len(cells) for cells in (heading, *body.values()))
        check_cell_count(len(body) * width)
        names = column_names(heading, width, notes)
        position = find_column(names, target)
        body = without_extras(body, heading, position, notes)
        if sep is not None:
            check_lengths(body, heading, sep, notes)
        padded = (cells + [""] * (width - len(cells)) for cells in body.values())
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
        wanted = [text] if isinstance(text, str) else text
        as_text = {names[find_column(names, name, "text")] for name in wanted}
        table = typed_columns(columns, index, names[position], as_text, styles, sep, notes)
        report_possible_totals(body, table[names[position]], notes)
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None
    for note in notes:
        warnings.warn(f"{file.name}: {note}", stacklevel=2)
    return table.drop(columns=names[position]), table[names[position]]

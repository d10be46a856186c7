"""Read a table of examples from a CSV, TSV or xlsx file, as people really save them.

A file becomes rows of text (files, then delimited or workbook), the rows become named columns
(grid, with layout and extras), and each column becomes numbers or stays text (columns, numerals).
For a long, regular text file, pandas reads all but the opening lines (regular).
"""

import os
import warnings
from collections.abc import Iterable

import pandas as pd

from ermlib.tables.columns import typed_columns
from ermlib.tables.delimited import delimited_rows
from ermlib.tables.extras import report_possible_totals
from ermlib.tables.files import decode, is_workbook, locate
from ermlib.tables.grid import Request, arrange
from ermlib.tables.numerals import allowed_styles
from ermlib.tables.regular import regular_grid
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
    """Read a CSV, TSV or xlsx file that has one example in each row.

    Numbers become floats, empty cells NaN, and text stays text. The file's format is detected
    unless you give it; where a file can be read in two ways, the error names the keyword that
    settles it. A row that is left out, such as a total, is named in a warning.

    Parameters
    ----------
    path : str or Path
        The file. Its content tells its kind, whatever its extension.
    target : str
        The name of the column to predict, in any letter case.
    text : str or list of str, optional
        The names of columns to keep as text, such as categories that are written as numbers.
    sep : str, optional
        The character between the fields of a text file; " " for any run of spaces.
    decimal : {".", ","}, optional
        The decimal mark.
    thousands : {",", ".", " ", "'", ""}, optional
        The mark between thousands; "" for none.
    encoding : str, optional
        The encoding of a text file, such as "cp1250".
    sheet : str, optional
        The name of a workbook's sheet.
    header : int or False, optional
        The number of the row with the column names, counted from 1. False if there is none:
        the columns are then "column 1", "column 2", and so on.

    Returns
    -------
    U : DataFrame
        The other columns, indexed by row number in the file, counted from 1.
    y : Series
        The target column, with the same index.

    Examples
    --------
    >>> U, y = erm.read_table(erm.find_data("flats.csv"), target="rent", text=["floor"])
    >>> U.loc[4, ["district", "area", "floor"]].to_dict()
    {'district': 'Université', 'area': 61.3, 'floor': '7'}
    >>> y.name, float(y[4])
    ('Rent', 1005.0)
    """
    if not isinstance(target, str) or not target.strip():
        raise ValueError(f"target must be the name of one column, in quotes; got {target!r}.")
    as_text = list(text) if isinstance(text, Iterable) and not isinstance(text, str) else [text]
    if not all(isinstance(name, str) for name in as_text):
        raise ValueError(f"text must be a list of column names, in quotes; got {text!r}.")
    if not (header is None or header is False or (type(header) is int and header >= 1)):
        raise ValueError(
            f"header must be a row number, counted from 1, or False for none; got {header!r}."
        )
    request = Request(target, as_text, header, allowed_styles(decimal, thousands))
    file = locate(path)
    notes: list[str] = []
    try:
        if is_workbook(file):
            grid = arrange(workbook_rows(file, target, sheet, notes), None, request, notes)
        elif regular := regular_grid(file, encoding, sep, request, notes):
            grid = regular
        else:
            content = decode(file.read_bytes(), encoding, target, notes)
            grid = arrange(*delimited_rows(content, target, sep, notes), request, notes)
        table = typed_columns(grid, request.styles, notes)
        report_possible_totals(table, grid.target, notes)
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None
    except MemoryError:
        raise MemoryError(
            f"{file.name} does not fit in this computer's memory. Save fewer rows or columns."
        ) from None
    for note in notes:
        warnings.warn(f"{file.name}: {note}", stacklevel=2)
    y = table.pop(grid.target)
    return table, y

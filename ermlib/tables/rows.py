"""The form that every kind of file is brought to: numbered rows of text."""

import unicodedata
from itertools import islice

from ermlib._validation import listed

# Row number, as a spreadsheet shows it -> its cells, stripped. Empty rows are absent.
Rows = dict[int, list[str]]

HEAD_ROWS = 200  # how far down the header is looked for
# Set for 6 GB of memory; `benchmarks/tables.py --limits` tries the costliest tables.
LIMITS = {"rows": 4_000_000, "columns": 100_000, "cells": 20_000_000}


class StoredNumber(str):
    """A workbook's true number, as Python writes it. Its decimal mark is never in doubt."""

    __slots__ = ()


def tidy(cell: str) -> str:
    cell = cell.strip()
    if cell.isascii() and "\0" not in cell:
        return cell
    return unicodedata.normalize("NFC", cell).strip("\0\ufeff\u200b\u200e\u200f").strip()


def head(rows: Rows) -> Rows:
    return dict(islice(rows.items(), HEAD_ROWS))


def cell_at(cells: list[str], position: int) -> str:
    return cells[position] if position < len(cells) else ""


def filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def check_size(**counts: int) -> None:
    for what, count in counts.items():
        if count > LIMITS[what]:
            raise ValueError(
                f"the table spans more than {LIMITS[what]:,} {what}. Save fewer rows or columns, "
                "and clear any stray cells far from the table; or read it with pandas."
            )


def name_rows(numbers: list[int]) -> str:
    return f"row{'s' if len(numbers) > 1 else ''} {listed(numbers)}"


def quote(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")

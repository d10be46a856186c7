"""Turn one sheet of an xlsx workbook into rows."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import openpyxl

from ermlib._validation import listed
from ermlib.tables.layout import likely_header, name_key, numbers_below, rows_naming
from ermlib.tables.rows import HEAD_ROWS, Rows, StoredNumber, check_size, tidy

MAX_UNPACKED_BYTES = 200_000_000

Place = tuple[int, int]  # row number, and position in the row


def workbook_rows(file: Path, target: str, sheet: str | None, notes: list[str]) -> Rows:
    data = file.read_bytes()
    with _damage_reported():
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if (size := sum(part.file_size for part in parts)) > MAX_UNPACKED_BYTES:
        raise ValueError(
            f"the workbook unpacks to {size / 1e6:,.0f} MB, and the limit is "
            f"{MAX_UNPACKED_BYTES / 1e6:.0f} MB. Save the one sheet that you need as CSV."
        )
    with warnings.catch_warnings():
        # openpyxl warns of styles and extensions that it would lose on saving; we never save.
        warnings.filterwarnings("ignore", module="openpyxl")
        return _saved_values(data, target, sheet, notes)


def _saved_values(data: bytes, target: str, sheet: str | None, notes: list[str]) -> Rows:
    with _damage_reported():
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
    title = _choose_sheet(data, book, target, sheet)
    rows, formulas = _read_sheet(book[title])
    if formulas:
        rows, unsaved = _read_sheet(_with_results(data)[title], formulas)
        # Programs that write formulas without working them out leave no result, or all zeros.
        if not unsaved and all(rows.get(n, [])[i : i + 1] == ["0"] for n, i in formulas):
            unsaved = formulas
        if unsaved:
            cells = [f"{openpyxl.utils.get_column_letter(i + 1)}{n}" for n, i in sorted(unsaved)]
            notes.append(
                f"the formulas in {listed(cells)} seem never to have been worked out: their saved "
                "results are empty or 0. Open the workbook in a spreadsheet program and save it."
            )
    return rows


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # a damaged file can make the zip and XML readers raise anything
        raise ValueError(
            "this is a damaged xlsx workbook, or another kind of archive such as .ods, "
            f".numbers or .zip ({error}). Open it, and save the table as xlsx or CSV."
        ) from None


def _with_results(data: bytes) -> Any:
    with _damage_reported():
        return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)


def _choose_sheet(data: bytes, book: Any, target: str, sheet: str | None) -> str:
    titles = [page.title for page in book.worksheets]
    if sheet is not None:
        for title in titles:
            if name_key(title) == name_key(str(sheet)):
                return title
        raise ValueError(f"there is no sheet {sheet!r}. Give sheet= one of {listed(titles, 30)}.")
    if len(titles) == 1:
        return titles[0]
    pages = _with_results(data).worksheets
    heads = {page.title: _read_sheet(page, limit=HEAD_ROWS)[0] for page in pages}
    found = [title for title in titles if rows_naming(heads[title], target)]
    # A sheet of notes may name the target too, but has no numbers under it.
    found = [title for title in found if numbers_below(heads[title], target)] or found
    found = [title for title in found if book[title].sheet_state == "visible"] or found
    if len(found) > 1:
        raise ValueError(
            f"the sheets {listed(found, 30)} each have a column {target!r}. "
            f"Choose one, as in sheet={found[0]!r}."
        )
    used = {title: rows for title, rows in heads.items() if rows}
    if not found and len(used) != 1:
        contents = "".join(
            f" Sheet {title!r} has {listed(r[likely_header(r)], 30)}." for title, r in used.items()
        )
        raise ValueError(f"no sheet has a column {target!r}.{contents} Check target=, or sheet=.")
    return (found or list(used))[0]


def _read_sheet(
    page: Any, formulas: set[Place] | None = None, limit: int | None = None
) -> tuple[Rows, set[Place]]:
    """The rows, and the places still without a value: formulas, or those of them with no result."""
    rows: Rows = {}
    pending, count = set(), 0
    for number, row in enumerate(_cells(page), start=1):
        count += len(row)
        check_size(cells=count)
        for i, cell in enumerate(row):
            # A formula whose result is the empty text has the type "str".
            blank = cell.value is None and cell.data_type == "n"
            if cell.data_type == "f" or (blank and formulas and (number, i) in formulas):
                pending.add((number, i))
        cells = [_as_text(cell.value) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows[number] = cells
        if len(rows) == limit:
            break
    return rows, pending


def _cells(page: Any) -> Iterator[Any]:
    page.reset_dimensions()  # some programs state too small a range, which would lose rows
    with _damage_reported():
        yield from page.iter_rows()


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return StoredNumber(repr(value).removesuffix(".0"))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return tidy(str(value))

"""Rows below the header that are not examples: units, totals, footnotes, the header again."""

import math
import re
from itertools import islice

import numpy as np
import pandas as pd

from ermlib.tables.numerals import is_number, is_word
from ermlib.tables.rows import Rows, cell_at, filled, name_rows, quote

TOTAL = r"(grand |sub-?)?tota(l|ls|le|al)|sum|summe|suma|somme|gesamt(summe)?|итого|合计|合計|합계"
MEAN = r"mean|average|avg|mittelwert|moyenne|promedio"
SUMMARY_LABEL = re.compile(rf"({TOTAL}|{MEAN})\W*", re.IGNORECASE)
PART_TOTAL_LABEL = re.compile(rf"(\w+ )?({TOTAL})(\W.*)?", re.IGNORECASE)  # "North total"


def without_extras(body: Rows, heading: list[str], target: int, notes: list[str]) -> Rows:
    """The examples alone. Every row left out is reported."""
    body = dict(body)

    def leave_out(numbers: list[int], what: str) -> None:
        if numbers:
            first = quote(" ".join(filter(None, body[numbers[0]])))
            notes.append(f"left out {name_rows(numbers)} ({first}) as {what}.")
        for number in numbers:
            del body[number]

    if any(map(is_word, heading)):
        leave_out([n for n, cells in body.items() if cells == heading], "a repeat of the header")
    leave_out(_unit_row(body), "units or more of the header")
    leave_out(closing_rows(body, target), "totals or notes under the table")
    if not body:
        raise ValueError("there are column names but no rows under them.")
    return body


def report_possible_totals(table: pd.DataFrame, target: str, notes: list[str]) -> None:
    """Rows among the examples that are labelled as totals, and a last y that sums the others."""
    found, y = set(), table[target]
    unlabelled = np.ones(len(table), dtype=bool)  # a row's label is its first filled cell
    for _, column in table.items():
        if column.dtype != float:
            labels = column[unlabelled]
            totals = [x for x in labels.unique().tolist() if PART_TOTAL_LABEL.fullmatch(str(x))]
            found.update(labels.index[labels.isin(totals)])
        unlabelled &= column.isna().to_numpy()
        if not unlabelled.any():
            break
    if y.dtype == float and len(y) > 4:
        values = y[np.isfinite(y)].to_numpy()
        above, last = values[:-1], values[-1:].sum()
        with np.errstate(all="ignore"):
            total = above.sum()
        if np.count_nonzero(above) > 1 and last and math.isclose(last, total, rel_tol=1e-6):
            found.add(y.index[np.isfinite(y)][-1])
    if rows := sorted(map(int, found)):
        notes.append(
            f"{name_rows(rows)} may hold totals, but stayed in the table. If so, delete them "
            f"from the file, or drop them: U, y = U.drop({rows[:5]}), y.drop({rows[:5]})."
        )


def _unit_row(body: Rows) -> list[int]:
    """The first row, if it has no number and stands over columns of numbers."""
    if len(body) < 2:
        return []
    (number, cells), *below = islice(body.items(), 30)
    over_numbers = sum(
        2 * sum(is_number(cell_at(row, i)) for _, row in below) > len(below)
        for i, cell in enumerate(cells)
        if is_word(cell) or cell == "-"
    )
    is_units = over_numbers >= min(2, filled(cells)) and not any(map(is_number, cells))
    return [number] if is_units else []


def closing_rows(body: Rows, target: int) -> list[int]:
    """The last rows, while each is a lone remark or is labelled as a total or a mean."""
    found = []
    for number, cells in islice(reversed(body.items()), max(len(body) - 1, 0)):
        label = next(filter(None, cells))
        is_remark = filled(cells) == 1 and is_word(label) and not cell_at(cells, target)
        # "Average" may be an ordinary value, which other rows then hold too.
        is_summary = SUMMARY_LABEL.fullmatch(label) and sum(label in c for c in body.values()) == 1
        if not (is_remark or is_summary):
            break
        found.append(number)
    return sorted(found)

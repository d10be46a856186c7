"""Rows below the header that are not examples: units, totals, footnotes, the header again."""

import math
import re
from itertools import islice

from ermlib.tables.numerals import STYLES, is_number, is_word, parse, value_of
from ermlib.tables.rows import Rows, cell_at, filled, name_rows, quote

TOTAL = r"(grand |sub-?)?tota(l|ls|le|al)|sum|summe|suma|somme|gesamt(summe)?|итого|合计|合計|합계"
TOTAL_LABEL = re.compile(rf"(\w+ )?({TOTAL})(\W.*)?", re.IGNORECASE)
MEAN_LABEL = re.compile(r"(mean|average|avg|mittelwert|moyenne|media|promedio)\W*", re.IGNORECASE)


def without_extras(body: Rows, heading: list[str], target: int, notes: list[str]) -> Rows:
    """The examples alone. Every row left out is reported, and so is every doubtful one kept."""
    body = dict(body)

    def leave_out(numbers: list[int], what: str) -> None:
        if numbers:
            first = quote(" ".join(filter(None, body[numbers[0]])))
            notes.append(f"left out {name_rows(numbers)} ({first}) as {what}.")
        for number in numbers:
            del body[number]

    if any(map(is_word, heading)):
        leave_out([n for n, cells in body.items() if cells == heading], "a repeat of the header")
    leave_out(_unit_rows(body), "units or more of the header")
    leave_out(_closing_rows(body, target), "totals or notes under the table")
    if not body:
        raise ValueError("there are column names but no rows under them.")
    if doubtful := _possible_totals(body, target):
        notes.append(
            f"{name_rows(doubtful)} may hold totals, but stayed in the table. If so, delete "
            f"them from the file, or drop them: U, y = U.drop({doubtful[:5]}), "
            f"y.drop({doubtful[:5]})."
        )
    return body


def _label(cells: list[str]) -> str:
    return next(filter(None, cells))


def _only_once(label: str, body: Rows) -> bool:
    """A label such as "Average" may be an ordinary value, which other rows then hold too."""
    return sum(label in cells for cells in body.values()) == 1


def _unit_rows(body: Rows) -> list[int]:
    """Up to three first rows without a number, whose words stand over columns of numbers."""
    rows = list(islice(body.items(), 30))
    found = []
    for k, (number, cells) in enumerate(rows[:3]):
        over_numbers = [
            cell
            for i, cell in enumerate(cells)
            if is_word(cell)
            and 2 * sum(is_number(cell_at(below, i)) for _, below in rows[k + 1 :])
            > len(rows[k + 1 :])
        ]
        if len(over_numbers) < min(2, filled(cells)) or any(map(is_number, cells)):
            break
        found.append(number)
    return found


def _closing_rows(body: Rows, target: int) -> list[int]:
    """The last rows, if each is a lone remark, or is labelled as a total or mean and is one."""
    tail = []
    for number, cells in reversed(body.items()):
        label = _label(cells)
        remark = filled(cells) == 1 and is_word(label) and not cell_at(cells, target)
        if not (remark or TOTAL_LABEL.fullmatch(label) or MEAN_LABEL.fullmatch(label)):
            break
        tail.append(number)
    if not tail or len(tail) == len(body):
        return []
    above = [cell_at(cells, target) for number, cells in body.items() if number < tail[-1]]
    found = []
    for number in tail:
        cell, label = cell_at(body[number], target), _label(body[number])
        is_mean = bool(MEAN_LABEL.fullmatch(label))
        if cell and not (_only_once(label, body) and _summarizes(cell, above, is_mean, 5e-3)):
            break
        found.append(number)
    return sorted(found)


def _possible_totals(body: Rows, target: int) -> list[int]:
    """Rows labelled as totals, and a last row that is the sum of the others or a labelled mean."""
    found = {number for number, cells in body.items() if TOTAL_LABEL.fullmatch(_label(cells))}
    *above, last = (cell_at(cells, target) for cells in body.values())
    end = next(reversed(body))
    if len(above) > 3 and _summarizes(last, above, is_mean=False, tolerance=1e-9):
        found.add(end)
    label = _label(body[end])
    if MEAN_LABEL.fullmatch(label) and _only_once(label, body):
        found.add(end)
    return sorted(found)


def _summarizes(cell: str, above: list[str], is_mean: bool, tolerance: float) -> bool:
    """Whether the cell is the sum, or the mean, of those above, with either decimal mark."""
    numerals = [numeral for other in above if (numeral := parse(other))]
    claimed = parse(cell)
    for style in STYLES:
        values = [value for numeral in numerals if (value := value_of(numeral, style))]
        if claimed and len(values) > 1 and (claim := value_of(claimed, style)):
            summary = sum(values) / (len(numerals) if is_mean else 1)
            if math.isclose(claim, summary, rel_tol=tolerance):
                return True
    return False

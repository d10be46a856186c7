"""Decide, column by column, between numbers and text, and which mark is the decimal one."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ermlib.tables.numerals import CURRENCY, STYLES, Numeral, Style, is_gap, parse, value_of
from ermlib.tables.rows import StoredNumber, listing, quote

TEXT = pd.StringDtype(na_value=np.nan)
PLAIN = {
    mark: re.compile(rf"-?(?:0|[1-9][0-9]{{0,14}})(?:[{mark}][0-9]+)?(?:[eE][-+]?[0-9]+)?")
    for mark in ".,"
}
TWO_READINGS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")

Cells = Sequence[str]
Numerals = list[Numeral | None]  # None for a gap or a word


def typed_columns(
    columns: dict[str, tuple[str, ...]],
    index: pd.Index,
    target: str,
    styles: list[Style],
    sep: str | None,
    notes: list[str],
) -> pd.DataFrame:
    typed, written, marks = {}, {}, {}
    for name, cells in columns.items():
        if plain := _plain_numbers(cells, styles):
            values, style = plain
            typed[name] = pd.Series(values, index)
            if style:
                marks[name] = style
        elif numerals := _numerals(name, cells, name == target, notes):
            written[name] = numerals
            if style := _evident_style(numerals, styles):
                marks[name] = style
        else:
            typed[name] = pd.Series([cell or None for cell in cells], index, dtype=TEXT)
    examples = {style: name for name, style in reversed(marks.items())}
    if len(examples) > 1:
        notes.append(
            f"column {examples[styles[0]]!r} was read with a decimal point, and column "
            f"{examples[styles[1]]!r} with a decimal comma. If only one is right, give decimal=."
        )
    for name, numerals in written.items():
        style = marks.get(name) or (next(iter(examples)) if len(examples) == 1 else None)
        style = style or _only_reading(name, columns[name], numerals, index, styles, sep)
        typed[name] = _numbers(name, columns[name], numerals, index, style, notes)
    return pd.DataFrame({name: typed[name] for name in columns})


def _plain_numbers(cells: Cells, styles: list[Style]) -> tuple[np.ndarray, Style | None] | None:
    """The quick case of gaps and bare numbers: the values, and the style if they show one."""
    mark = "," if "," in "".join(cells) else "."
    numbers = list(cells)
    for i, match in enumerate(map(PLAIN[mark].fullmatch, cells)):
        if not match:
            if not is_gap(cells[i]):
                return None
            numbers[i] = "nan"
    style = None
    if marked := [cell for cell in numbers if mark in cell and not isinstance(cell, StoredNumber)]:
        style = next((style for style in styles if style.decimal == mark), None)
        if not style or (len(styles) > 1 and all(map(TWO_READINGS.fullmatch, marked))):
            return None
    return np.array([float(cell.replace(",", ".")) for cell in numbers]), style


def _numerals(name: str, cells: Cells, is_target: bool, notes: list[str]) -> Numerals | None:
    """The cells as numerals if this is a column of numbers, stray words or not; otherwise None."""
    numerals = [parse(cell) for cell in cells]
    numerals = [
        n if n and any(value_of(n, style) is not None for style in STYLES) else None
        for n in numerals
    ]
    found = [numeral for numeral in numerals if numeral]
    words = sum(not n and not is_gap(cell) for cell, n in zip(cells, numerals, strict=True))
    if words > len(found) or (not is_target and any(map(_is_code, found))):
        return None
    # Zero is zero in any unit, and a currency sign is often written on some rows only.
    units = Counter(n.unit for n in found if n.digits.strip("0.,"))
    if len(units) == 2 and "" in units and re.fullmatch(CURRENCY, max(units)):
        return numerals
    unit, count = units.most_common(1)[0] if units else ("", 0)
    if 2 * count < units.total() + words:
        notes.append(
            f"column {name!r} stays text, since it mixes units or codes "
            f"({listing(repr(unit) for unit in units if unit)})."
        )
        return None
    if unit not in ("", "%") and not re.fullmatch(CURRENCY, unit):
        notes.append(f"column {name!r} was read as numbers, without its unit {unit!r}.")
    return [n if n and (n.unit == unit or not n.digits.strip("0.,")) else None for n in numerals]


def _is_code(numeral: Numeral) -> bool:
    """Postcodes and account numbers: a leading zero, or more digits than a float can hold."""
    digits = numeral.digits
    if numeral.stored or numeral.unit or numeral.negative or not digits.isdigit():
        return False
    padded = len(digits) > 1 and digits.startswith("0")
    return padded or (len(digits) > 15 and f"{float(digits):.0f}" != digits)


def _evident_style(numerals: Numerals, styles: list[Style]) -> Style | None:
    """The style that most cells demand: 2,5 and 1.234.567 can only have a decimal comma."""
    if len(styles) == 1:
        return styles[0]
    votes: Counter[Style] = Counter()
    for numeral in set(filter(None, numerals)):
        fitting = [style for style in styles if value_of(numeral, style) is not None]
        if len(fitting) == 1:
            votes[fitting[0]] += 1
    return votes.most_common(1)[0][0] if votes else None


def _only_reading(
    name: str,
    cells: Cells,
    numerals: Numerals,
    index: pd.Index,
    styles: list[Style],
    sep: str | None,
) -> Style:
    """The style for a column when nothing in the file shows one; an error if it matters."""
    point, comma = styles
    for row, cell, numeral in zip(index, cells, numerals, strict=True):
        if not numeral or value_of(numeral, point) == value_of(numeral, comma):
            continue
        mark = "." if "." in numeral.digits else ","
        # By convention, $1,234 is in thousands, and 1.234 between commas or spaces is not.
        if (numeral.unit in ("$", "£")) if mark == "," else (sep in (",", " ")):
            continue
        raise ValueError(
            f"{quote(cell)} in column {name!r}, row {row}, can be read in two ways. Give "
            f"decimal={mark!r} if the mark is a decimal one, or thousands={mark!r} if it "
            "separates thousands."
        )
    return point


def _numbers(
    name: str, cells: Cells, numerals: Numerals, index: pd.Index, style: Style, notes: list[str]
) -> pd.Series:
    """Floats; with stray words, a column of objects in which the words stand as written."""
    values: list[float | str] = []
    strays = []
    for row, cell, numeral in zip(index, cells, numerals, strict=True):
        value = value_of(numeral, style) if numeral else None
        if value is not None or is_gap(cell):
            values.append(np.nan if value is None else value)
        else:
            values.append(cell)
            strays.append(f"{quote(cell)} in row {row}")
    if strays:
        notes.append(
            f"column {name!r} holds numbers, but also {listing(strays)}, kept as text. Correct "
            "or empty those cells in the file; if they are numbers, check decimal= and thousands=."
        )
    return pd.Series(values, index, dtype=object if strays else float)

"""Decide, column by column, between numbers and text, and which mark is the decimal one."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import numpy as np
import pandas as pd

from ermlib._validation import listed
from ermlib.tables.grid import Cells, Grid
from ermlib.tables.numerals import CURRENCY, Style, is_gap
from ermlib.tables.rows import StoredNumber, name_rows

# Postcodes and account numbers: a leading zero, or more digits than a float can hold.
CODE = re.compile(r"0\d+|\d{16,}")
CELLS_THAT_VOTE = 1000
MAX_LEVELS = 20  # a column with more different values is not taken for categories

Numbers = tuple[list[float | str], str]  # the values, with stray words as written; and their unit


def typed_columns(grid: Grid, styles: list[Style], notes: list[str]) -> pd.DataFrame:
    """Floats, text, or objects where a column of numbers has stray words."""
    index, sep = grid.index, grid.sep
    numeric, shown = {}, {}
    for name, cells in grid.columns.items():
        codes = (cell for cell in filter(CODE.fullmatch, cells) if type(cell) is not StoredNumber)
        if name in grid.text or (name != grid.target and any(codes)):
            continue
        style = style_shown(cells, styles)
        if numbers := _numbers(cells, style or styles[0]):
            numeric[name] = numbers
            if style:
                shown[name] = style
        else:
            _report_outnumbered(name, cells, style or styles[0], notes)
    examples = {style: name for name, style in shown.items()}
    if len(examples) > 1:
        notes.append(
            f"column {examples[styles[0]]!r} was read with a decimal point, and column "
            f"{examples[styles[1]]!r} with a decimal comma. If only one is right, give decimal=."
        )
    typed = {}
    for name, cells in grid.columns.items():
        if name in grid.parsed:
            typed[name] = pd.Series(grid.parsed[name], index, copy=False)
            continue
        if name not in numeric:
            typed[name] = pd.Series([str(cell) or np.nan for cell in cells], index, dtype=str)
            continue
        if name not in shown and any(_marked(cells)):
            if len(examples) == 1:  # the other columns settle it
                numeric[name] = _numbers(cells, *examples) or numeric[name]
                if sep == "," and styles[1] in examples and any("." in cell for cell in cells):
                    notes.append(
                        f"points in column {name!r} were read as separating thousands, since "
                        f"column {examples[styles[1]]!r} has decimal commas. If not, give decimal=."
                    )
            else:
                _refuse_two_readings(name, cells, index, styles, sep)
        typed[name] = _series(name, numeric[name], index, notes)
    return pd.DataFrame(typed)


def _marked(cells: Cells) -> Iterator[str]:
    return (cell for cell in cells if ("." in cell or "," in cell) and type(cell) is str)


def style_shown(cells: Cells, styles: list[Style]) -> Style | None:
    """The style that most cells demand: 2,5 and 1.234.567 can only have a decimal comma."""
    if len(styles) == 1:
        return styles[0]
    votes: Counter[Style] = Counter()
    for cell in islice(dict.fromkeys(_marked(cells)), CELLS_THAT_VOTE):
        fitting = [style for style in styles if style.read(cell)]
        if len(fitting) == 1:
            votes[fitting[0]] += 1
    return votes.most_common(1)[0][0] if votes else None


def _refuse_two_readings(
    name: str, cells: Cells, index: pd.Index, styles: list[Style], sep: str | None
) -> None:
    for row, cell in zip(index, cells, strict=True):
        as_point, as_comma = (style.read(cell) for style in styles)
        if not as_point or not as_comma or as_point == as_comma:
            continue
        mark = "." if "." in cell else ","
        # By convention, $1,234 is in thousands, and 1.234 between commas or spaces is not.
        if not (as_point[1] in ("$", "£") if mark == "," else sep in (",", " ")):
            raise ValueError(
                f"{cell!r} in column {name!r}, row {row}, can be read in two ways. Give "
                f"decimal={mark!r} if the mark is a decimal one, or thousands={mark!r} if it "
                "separates thousands."
            )


def _numbers(cells: Cells, style: Style) -> Numbers | None:
    """None unless at least half of the filled cells are numbers in one unit."""
    if all(map(style.plain.fullmatch, filter(None, cells))):
        return [float(cell.replace(",", ".") or "nan") for cell in cells], ""
    readings = list(map(lru_cache(4096, typed=True)(style.read), cells))
    # Zero is zero in any unit, and a currency sign is often written on some rows only.
    counts = Counter(reading[1] for reading in readings if reading and reading[0])
    unit = max(counts, key=counts.__getitem__, default="")
    units = {unit}
    if len(counts) == 2 and "" in counts and re.fullmatch(CURRENCY, max(counts)):
        units = set(counts)
    elif unit and counts[unit] < 0.9 * counts.total():
        return None  # 1st, 2nd, 3rd; or 5 kg, 700 g
    elif unit.isalpha() and not re.fullmatch(CURRENCY, unit) and _are_labels(cells, style, unit):
        return None
    values: list[float | str] = []
    gaps = words = 0
    for cell, reading in zip(cells, readings, strict=True):
        if reading and (reading[1] in units or not reading[0]):
            values.append(reading[0])
        elif is_gap(cell):
            values.append(np.nan)
            gaps += 1
        else:
            values.append(cell)
            words += 1
    return (values, unit) if 2 * words <= len(cells) - gaps else None


def _are_labels(cells: Cells, style: Style, word: str) -> bool:
    """Whether the word after the digits is part of a category's name, and no unit.

    It is if it goes with one number only (1Fam), or if a few values repeat and some of them lack
    it (1Story, 2Story, Split).
    """
    written = [cell for cell in cells if not is_gap(cell)]
    levels = set(written)
    if len(levels) > MAX_LEVELS:
        return False
    readings = [style.read(level) or (np.nan, "") for level in levels]
    numbers = {value for value, unit in readings if unit == word}
    some_lack_it = any(unit != word and value != 0 for value, unit in readings)
    return len(numbers) == 1 or (some_lack_it and 2 * len(levels) <= len(written))


def _report_outnumbered(name: str, cells: Cells, style: Style, notes: list[str]) -> None:
    """Numbers that are outnumbered by one repeated word: it may be this file's mark for a gap."""
    words, numbers = set(), 0
    for cell in set(cells):
        if (reading := style.read(cell)) and not reading[1].isalpha():
            numbers += 1
        elif not is_gap(cell):
            words.add(cell)
        if len(words) > 1:
            return
    if numbers > 1 and words:
        [word] = words
        notes.append(
            f"column {name!r} holds numbers, but mostly {word!r}, so it was read as text. If that "
            f"marks a gap, empty those cells in the file; if not, text=[{name!r}] confirms this."
        )


def _series(name: str, numbers: Numbers, index: pd.Index, notes: list[str]) -> pd.Series:
    values, unit = numbers
    if unit not in ("", "%") and not re.fullmatch(CURRENCY, unit):
        notes.append(
            f"column {name!r} was read as numbers, without its unit {unit!r}. "
            f"If it holds categories, give text=[{name!r}]."
        )
    strays = [i for i, value in enumerate(values) if isinstance(value, str)]
    if strays:
        notes.append(
            f"column {name!r} holds numbers, but also {listed([values[i] for i in strays])} in "
            f"{name_rows(index[strays].tolist())}, kept as text. Correct or empty those cells in "
            "the file; if they are numbers, check decimal= and thousands=; if the column "
            f"holds categories, give text=[{name!r}]."
        )
    return pd.Series(values, index, dtype=object if strays else float)

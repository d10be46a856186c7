"""Decide, column by column, between numbers and text, and which mark is the decimal one."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from ermlib._validation import listed
from ermlib.tables.numerals import CURRENCY, Style, is_gap
from ermlib.tables.rows import StoredNumber, name_rows

# Postcodes and account numbers: a leading zero, or more digits than a float can hold.
CODE = re.compile(r"0\d+|\d{16,}")
CELLS_THAT_VOTE = 1000

Cells = tuple[str, ...]
Numbers = tuple[list[float | str], str]  # the values, with stray words as written; and their unit


def typed_columns(
    columns: dict[str, Cells],
    index: pd.Index,
    target: str,
    text: set[str],
    styles: list[Style],
    sep: str | None,
    notes: list[str],
) -> pd.DataFrame:
    """Floats, text, or objects where a column of numbers has stray words."""
    numeric, shown = {}, {}
    for name, cells in columns.items():
        if name in text:
            continue
        codes = (cell for cell in filter(CODE.fullmatch, cells) if type(cell) is not StoredNumber)
        style = _style_shown(cells, styles)
        if (name == target or not any(codes)) and (numbers := _numbers(cells, style or styles[0])):
            numeric[name] = numbers
            if style:
                shown[name] = style
    examples = {style: name for name, style in shown.items()}
    if len(examples) > 1:
        notes.append(
            f"column {examples[styles[0]]!r} was read with a decimal point, and column "
            f"{examples[styles[1]]!r} with a decimal comma. If only one is right, give decimal=."
        )
    typed = {}
    for name, cells in columns.items():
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


def _style_shown(cells: Cells, styles: list[Style]) -> Style | None:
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
    readings = list(map(style.read, cells))
    # Zero is zero in any unit, and a currency sign is often written on some rows only.
    counts = Counter(reading[1] for reading in readings if reading and reading[0])
    unit = max(counts, key=counts.__getitem__, default="")
    units = {unit}
    if len(counts) == 2 and "" in counts and re.fullmatch(CURRENCY, max(counts)):
        units = set(counts)
    elif unit and counts[unit] < 0.9 * counts.total():
        return None  # 1st, 2nd, 3rd; or 5 kg, 700 g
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


def _series(name: str, numbers: Numbers, index: pd.Index, notes: list[str]) -> pd.Series:
    values, unit = numbers
    if unit not in ("", "%") and not re.fullmatch(CURRENCY, unit):
        notes.append(f"column {name!r} was read as numbers, without its unit {unit!r}.")
    strays = [i for i, value in enumerate(values) if isinstance(value, str)]
    if strays:
        notes.append(
            f"column {name!r} holds numbers, but also {listed([values[i] for i in strays])} in "
            f"{name_rows(index[strays].tolist())}, kept as text. Correct or empty those cells in "
            "the file; if they are numbers, check decimal= and thousands=."
        )
    return pd.Series(values, index, dtype=object if strays else float)

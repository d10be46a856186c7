"""The fast way through a long text file: pandas reads what a pattern has shown to be regular.

The opening lines are read like any file's, which settles the separator, the header and which
columns hold plain numbers. One regular expression then checks that every other line is of the same
form, in which pandas and we cannot disagree. If one is not, the caller reads the file row by row.
"""

import csv
import re
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from ermlib.tables.columns import style_shown
from ermlib.tables.delimited import delimited_rows
from ermlib.tables.extras import closing_rows
from ermlib.tables.files import checked_text, unicode_encoding
from ermlib.tables.grid import Grid, Request, arrange
from ermlib.tables.numerals import Style, is_word
from ermlib.tables.rows import HEAD_ROWS, check_size, tidy

OPENING_LINES = 2 * HEAD_ROWS
BLOCK_CHARACTERS = 250_000
PATTERN_BUDGET = 500_000  # characters in all: compiling is slow, and wide tables have long patterns
PLAIN_GAPS = ["", "NA", "NaN", "nan"]
EXPONENT = r"(?:[eE][-+]?[0-9]{1,2}|)"
# No leading zero and at most 15 digits, since anything else is a code.
WHOLE = rf"-?(?:0|[1-9][0-9]{{0,14}}+){EXPONENT}|" + "|".join(PLAIN_GAPS)
# Before 3.1, pandas rounds the last digit wrongly unless told; from then on, telling it warns.
PANDAS_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
EXACT = {"float_precision": "round_trip"} if PANDAS_VERSION < (3, 1) else {}


class Form:
    """What each column has been seen to hold, and so the form that a regular line has."""

    def __init__(self, grid: Grid, styles: list[Style]) -> None:
        self.grid, self.styles, self.sep = grid, styles, str(grid.sep)
        self.samples = dict(grid.columns)
        shown = filter(None, (style_shown(cells, styles) for cells in self.samples.values()))
        self.style = next(shown, styles[0])
        self.plain = {name: self._number_pattern(name) for name in self.samples}

    def _number_pattern(self, name: str) -> str | None:
        """The pattern of this column's plain numbers, or None if it holds anything else."""
        pattern, cells = WHOLE, self.samples[name]
        if style_shown(cells, self.styles) is self.style and self.style.decimal != self.sep:
            pattern = rf"-?+[0-9]++[{self.style.decimal}][0-9]++{EXPONENT}|{WHOLE}"
        is_plain = name not in self.grid.text and all(map(re.compile(pattern).fullmatch, cells))
        return pattern if is_plain else None

    def learn(self, cells: list[str]) -> None:
        """Make room for a line that did not fit, such as the first with a decimal or a word."""
        for name, cell in zip(self.grid.names, cells, strict=True):
            if (pattern := self.plain.get(name)) and not re.fullmatch(pattern, cell):
                self.samples[name] += (cell,)
                self.plain[name] = self._number_pattern(name)

    def lines(self) -> str:
        """The pattern of any number of regular lines. Each has a digit, so none is an empty row."""
        sep = re.escape(self.sep)

        def field(name: str) -> str:
            if name not in self.plain:
                return ""
            if number := self.plain[name]:
                return f' *+(?:{number}|"(?:{number})")'
            return rf' *+(?:"(?:[^"\n\0]|"")*"|[^"\n\0\x1a{sep}]*+)'

        *fields, last = map(field, self.grid.names)
        runs = "".join(f"(?:{each}{sep}){{{len(list(run))}}}" for each, run in groupby(fields))
        return rf"(?>(?=[^\n0-9]*+[0-9]){runs}{last}\n)*"


def regular_grid(
    file: Path, encoding: str | None, sep: str | None, request: Request, notes: list[str]
) -> Grid | None:
    """The file's grid; or None if the file is short, irregular or at fault."""
    own_notes: list[str] = []
    with file.open("rb") as raw:
        encoding = encoding or unicode_encoding(raw.read(4000)) or "utf-8"
    try:
        with file.open(encoding=encoding) as stream:
            opening = "".join(stream.readline() for _ in range(OPENING_LINES))
            rows, sep = delimited_rows(checked_text(opening), request.target, sep, own_notes)
            if sep == " " or len(rows) <= HEAD_ROWS:
                return None
            grid = arrange(rows, sep, request, own_notes)
            is_even = all(len(rows[number]) == len(grid.names) for number in grid.index)
            if grid.index[-1] != OPENING_LINES or not is_even:
                return None
            start, form = stream.tell(), Form(grid, request.styles)
            if not (count := _count_regular_lines(stream, form)):
                return None
            stream.seek(start)
            whole = _with_the_rest(stream, count, form)
    except (ValueError, LookupError, csv.Error):
        return None  # reading row by row meets the fault again, and explains it
    for name, word in zip(grid.names, grid.heading, strict=False):
        if is_word(word) and word in whole.columns[name]:
            return None  # the header may be repeated
    notes += own_notes
    return whole


def _count_regular_lines(stream: TextIO, form: Form) -> int:
    """How many lines remain, or 0 unless each of them is a regular example."""

    def split(line: str) -> list[str]:
        return list(map(tidy, next(csv.reader([line], delimiter=form.sep, skipinitialspace=True))))

    patterns, count, last = [form.lines()], 0, ""
    while block := stream.read(BLOCK_CHARACTERS):
        block += stream.readline()
        if len(block) < BLOCK_CHARACTERS or not block.endswith("\n"):  # the end of the file
            block = block.rstrip("\n") + "\n"
        unchecked = block
        while sum(map(len, patterns)) < PATTERN_BUDGET:
            if not (unchecked := re.sub(patterns[-1], "", unchecked, count=1)):
                break
            form.learn(split(unchecked.partition("\n")[0]))
            patterns.append(form.lines())
            if patterns[-1] == patterns[-2]:
                break
        if unchecked:
            return 0
        count += block.count("\n")
        last = block[:-1].rpartition("\n")[2]
    target = form.grid.names.index(form.grid.target)
    return 0 if not count or closing_rows({0: [], 1: split(last)}, target) else count


def _with_the_rest(stream: TextIO, count: int, form: Form) -> Grid:
    """The opening's grid, with the next `count` lines added."""
    grid, decimal = form.grid, form.style.decimal
    rows = len(grid.index) + count
    check_size(rows=rows, cells=rows * len(grid.names))
    rest = pd.read_csv(
        stream,
        sep=form.sep,
        decimal="." if decimal == form.sep else decimal,
        nrows=count,
        names=grid.names,
        dtype={name: float if form.plain.get(name) else object for name in grid.names},
        na_values={name: PLAIN_GAPS for name, pattern in form.plain.items() if pattern},
        keep_default_na=False,
        skipinitialspace=True,
        skip_blank_lines=False,
        **EXACT,
    )
    columns, parsed = dict(form.samples), {}
    for name, cells in grid.columns.items():
        values = rest.pop(name).to_numpy()
        if form.plain[name]:
            first = [np.nan if c in PLAIN_GAPS else float(c.replace(",", ".")) for c in cells]
            parsed[name] = np.concatenate([first, values])
        else:
            columns[name] = cells + tuple(map(tidy, values))
    index = grid.index.append(pd.RangeIndex(count, name="row") + OPENING_LINES + 1)
    return replace(grid, index=index, columns=columns, parsed=parsed)

"""Split text into rows and fields, finding the separator if none is given."""

import csv
import io
import re
from contextlib import suppress
from itertools import islice

from ermlib.tables.layout import rows_naming
from ermlib.tables.numerals import is_number
from ermlib.tables.rows import HEAD_ROWS, Rows, filled, name_rows, tidy

# Ties go to the earlier one: a comma may well be a decimal mark, and a tab never is.
SEPARATORS = "\t;|,"


def delimited_rows(text: str, target: str, sep: str | None, notes: list[str]) -> tuple[Rows, str]:
    """The rows of the text, and the separator that split them."""
    if sep is not None and (not isinstance(sep, str) or len(sep) != 1 or sep in '"\r\n'):
        raise ValueError(
            f"sep must be one character, such as ';' or '\\t', or ' ' for spaces; got {sep!r}."
        )
    lines = io.StringIO(text, newline=None).readlines()
    if lines and (hint := re.fullmatch(r'"?sep=([^"\n])"?[,;\s]*', lines[0], re.IGNORECASE)):
        sep, lines[0] = sep or hint[1], "\n"
    sep = sep or _find_separator(lines, target)
    return _split(lines, sep, notes), sep


def _find_separator(lines: list[str], target: str) -> str:
    """Of the separators that split the header, the one that leaves the most numbers whole."""
    samples = {sep: _sample(lines, sep) for sep in SEPARATORS}
    named = {number for rows in samples.values() for number in rows_naming(rows, target)}

    def merit(sep: str) -> tuple[bool, int, int]:
        split = {number: cells for number, cells in samples[sep].items() if filled(cells) > 1}
        last = list(split.values())[-20:]
        numbers = sum(is_number(cell) for cells in last for cell in cells[:100])
        return bool(named & split.keys()), numbers, len(split)

    best = max(SEPARATORS, key=merit)
    return best if merit(best)[2] else ","


def _sample(lines: list[str], sep: str) -> Rows:
    """The first lines, each split alone, so that line numbers agree between separators."""
    rows = {}
    for number, line in islice(((n, x) for n, x in enumerate(lines) if x.strip()), HEAD_ROWS):
        with suppress(csv.Error):
            fields = next(csv.reader([line], delimiter=sep, skipinitialspace=True))
            rows[number] = [tidy(field) for field in fields]
    return rows


def _split(lines: list[str], sep: str, notes: list[str]) -> Rows:
    if sep == " ":
        # numpy.savetxt puts a # before the names.
        lines = [line.removeprefix("#").replace("\t", " ").strip() + "\n" for line in lines]
    lines.append("\n")  # so that a quote left open on the last line also spans two
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True)
    rows, joined, number, start = {}, [], 0, 0
    try:
        for fields in reader:
            if reader.line_num > start + 1:
                # The strict reader objects to a quote that is unclosed, or closed by accident.
                spanned = lines[start : reader.line_num]
                list(csv.reader(spanned, delimiter=sep, skipinitialspace=True, strict=True))
                if len({line.count(sep) for line in spanned}) == 1 and sep in spanned[0]:
                    joined.append(number + 1)
            number, start = number + 1, reader.line_num
            if any(cells := [tidy(field) for field in fields]):
                rows[number] = cells
    except csv.Error as error:
        raise ValueError(
            f'a quotation mark (") in row {number + 1} is not closed properly, or a cell there is '
            f"too long ({error}). Mend that row in the file."
        ) from None
    if joined:
        notes.append(
            f'in {name_rows(joined)}, quotation marks (") join lines that each look like a row. '
            "They were read as one row; if they are several, remove the marks."
        )
    return rows

"""Split text into rows and fields, finding the separator if none is given."""

import csv
import io
import re
from contextlib import suppress
from itertools import islice

from ermlib.tables.layout import rows_naming
from ermlib.tables.numerals import is_number
from ermlib.tables.rows import HEAD_ROWS, Rows, check_size, filled, head, name_rows, tidy

# Ties go to the earlier one: a comma may well be a decimal mark, and a tab never is.
SEPARATORS = "\t;|,"


def delimited_rows(text: str, target: str, sep: str | None, notes: list[str]) -> tuple[Rows, str]:
    """The rows of the text, and the separator that split them."""
    if sep is not None and (not isinstance(sep, str) or len(sep) != 1 or sep in '"\r\n'):
        raise ValueError(
            f"sep must be one character, such as ';' or '\\t', or ' ' for spaces; got {sep!r}."
        )
    check_size(rows=(text.count("\n") or text.count("\r")) - HEAD_ROWS)
    lines = io.StringIO(text, newline=None).readlines()
    if lines and (hint := re.fullmatch(r'"?sep=([^"\n])"?[,;\s]*', lines[0], re.IGNORECASE)):
        sep, lines[0] = sep or hint[1], "\n"
    sep = sep or _find_separator(lines, target)
    rows = _split(lines, sep, notes)
    if _has_row_names(rows, lines, sep):
        rows[min(rows)].insert(0, "")
        notes.append(
            "the header has one name too few, so the first field of each row was read as "
            "'column 1', the row names that R and pandas write."
        )
    return rows, sep


def _find_separator(lines: list[str], target: str) -> str:
    """Of the separators that split the header, the one that leaves the most numbers whole."""
    samples = {sep: _sample(lines, sep) for sep in SEPARATORS + " "}
    named = {number for sep in SEPARATORS for number in rows_naming(samples[sep], target)}

    def merit(sep: str) -> tuple[bool, int, int]:
        split = {number: cells for number, cells in samples[sep].items() if filled(cells) > 1}
        last = list(split.values())[-20:]
        numbers = sum(is_number(cell) for cells in last for cell in cells[:100])
        return bool(named & split.keys()), numbers, len(split)

    best = max(SEPARATORS, key=merit)
    splits_header, numbers, split_rows = merit(best)
    # Spaces stand inside names and values too, so they are the last resort.
    is_unsplit = not named and not split_rows
    if not splits_header and merit(" ")[1] >= max(numbers, 1):
        spaced = samples[" "]
        widths = {len(cells) for cells in list(spaced.values())[1:][-20:]}
        headers = [min(spaced)] if is_unsplit else rows_naming(spaced, target)
        for number in headers:
            width, is_bare = len(spaced[number]), set(SEPARATORS).isdisjoint(lines[number])
            if width > 1 and is_bare and widths in ({width}, {width + 1}):
                return " "
    return best if split_rows else ","


def _has_row_names(rows: Rows, lines: list[str], sep: str) -> bool:
    """Whether each row begins with a label that the header does not name.

    A stray separator in every row looks alike, so the labels must be quoted, as R quotes them, or
    count the rows in a file whose separator is no comma.
    """
    heading, *body = list(head(rows).values()) or [[]]
    if len(heading) < 2 or not any(cells[-1] for cells in body):
        return False
    if any(len(cells) != len(heading) + 1 for cells in body):
        return False
    labels = [cells[0] for cells in body]
    counts = any(labels == [str(i + first) for i in range(len(body))] for first in (0, 1))
    quoted = all(line.startswith('"') for line in lines[:HEAD_ROWS] if line.strip())
    return len(set(labels)) == len(labels) and (quoted or (counts and sep != ","))


def _trimmed(line: str) -> str:
    # numpy.savetxt puts a # before the names.
    return line.removeprefix("#").replace("\t", " ").strip() + "\n"


def _sample(lines: list[str], sep: str) -> Rows:
    """The first lines, each split alone, so that line numbers agree between separators."""
    rows = {}
    for number, line in islice(((n, x) for n, x in enumerate(lines) if x.strip()), HEAD_ROWS):
        line = _trimmed(line) if sep == " " else line
        with suppress(csv.Error):
            fields = next(csv.reader([line], delimiter=sep, skipinitialspace=True))
            rows[number] = [tidy(field) for field in fields]
    return rows


def _split(lines: list[str], sep: str, notes: list[str]) -> Rows:
    if sep == " ":
        lines = list(map(_trimmed, lines))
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

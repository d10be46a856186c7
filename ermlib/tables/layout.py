"""Find the header and the target, name the columns, and check that the rows fit them."""

import difflib
import re
import unicodedata
from collections import Counter

from ermlib._validation import listed
from ermlib.tables.numerals import is_number, is_word
from ermlib.tables.rows import Rows, cell_at, filled, head, name_rows


def name_key(name: str) -> str:
    """What is left of a name once letter case and spacing are ignored."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def rows_naming(rows: Rows, target: str) -> dict[int, int]:
    """The early rows that hold the target's name, each with the name's position."""
    key = name_key(target)
    keys = {key, re.sub(r" \(\d+\)$", "", key)}  # "price (2)" is the second column named price
    found: dict[int, int] = {}
    for number, cells in head(rows).items():
        for position, cell in enumerate(cells):
            if name_key(cell) in keys:
                found.setdefault(number, position)
    return found


def numbers_below(rows: Rows, target: str) -> bool:
    return any(
        is_number(cell_at(cells, position))
        for start, position in rows_naming(rows, target).items()
        for number, cells in head(rows).items()
        if number > start
    )


def likely_header(rows: Rows) -> int:
    """The first row about as full as the fullest: a title or a line of details is shorter."""
    counts = {number: filled(cells) for number, cells in head(rows).items()}
    most = max(counts.values())
    return next(number for number, count in counts.items() if count > 0.7 * most)


def _find_header(rows: Rows, target: str) -> int:
    likely = likely_header(rows)
    candidates = rows_naming(rows, target)
    if not any(map(is_number, rows[likely])):
        # A title may be the target's very name, yet head no column.
        candidates = {
            number: position
            for number, position in candidates.items()
            if number >= likely or filled(rows[number]) >= filled(rows[likely])
        }
    numbers = list(rows)

    def merit(number: int) -> tuple[bool, bool, int]:
        following = numbers[numbers.index(number) + 1 :][:1]
        heads_numbers = any(not is_word(cell_at(rows[n], candidates[number])) for n in following)
        return filled(rows[number]) > 1, heads_numbers, filled(rows[number])

    return max(candidates, key=merit) if candidates else likely


def split_at_header(
    rows: Rows, target: str, header: int | None, notes: list[str]
) -> tuple[list[str], Rows]:
    """The header's cells (none if header is False), and the rows below it."""
    if not rows:
        raise ValueError("the file is empty. Save or export the table again.")
    if header is False:
        return [], rows
    start = header or _find_header(rows, target)
    if start not in rows:
        raise ValueError(f"row {header} is empty, so header={header} is wrong. Rows count from 1.")
    heading = rows[start]
    above = {number: cells for number, cells in rows.items() if number < start}
    like_data = [
        number
        for number, cells in above.items()
        if filled(cells) > 0.7 * filled(heading) and any(map(is_number, cells))
    ]
    if like_data and header is None:
        notes.append(
            f"the header is row {start}, so the numbers above it, in {name_rows(like_data)}, "
            f"were left out. header={start} confirms this."
        )
    return heading, {number: cells for number, cells in rows.items() if number > start}


def column_names(heading: list[str], width: int, notes: list[str]) -> list[str]:
    """One distinct name for each column."""
    names = [" ".join(cell_at(heading, i).split()) or f"column {i + 1}" for i in range(width)]
    repeated = [name for name, count in Counter(names).items() if count > 1]
    taken = set(names)
    for name in repeated:
        labels = (label for k in range(1, 2 * width) if (label := f"{name} ({k})") not in taken)
        names = [next(labels) if other == name else other for other in names]
    if repeated:
        notes.append(
            f"several columns share a name ({listed(repeated)}), "
            f"so they were numbered, as in '{repeated[0]} (1)'."
        )
    return names


def find_column(names: list[str], target: str, argument: str) -> int:
    if target in names:
        return names.index(target)
    key = name_key(target)
    matches = [name for name in names if name_key(name) == key] or [
        name for name in names if re.fullmatch(re.escape(key) + r" \(\d+\)", name_key(name))
    ]
    if len(matches) == 1:
        return names.index(matches[0])
    if matches:
        raise ValueError(
            f"several columns are called {target!r}. Give {argument}= one of "
            f"{listed(matches)}, which are in order from the left."
        )
    by_key = {name_key(name): name for name in names}
    close = difflib.get_close_matches(key, by_key, n=1)
    raise ValueError(
        f"there is no column {target!r}. "
        + (f"Did you mean {by_key[close[0]]!r}? " if close else "")
        + f"The columns are {listed(names, 60)}. If those are not the names, give "
        "header= (the number of their row, or False if there is none), "
        'sep= (sep=" " for runs of spaces) or encoding=.'
    )


def check_lengths(body: Rows, heading: list[str], sep: str, notes: list[str]) -> None:
    """In a text file, one separator too many or too few moves values to the wrong columns."""
    usual = Counter(map(len, body.values())).most_common(1)[0][0]
    named = max((i + 1 for i, cell in enumerate(heading) if cell), default=usual)
    room = max(len(heading), named)
    long = [number for number, cells in body.items() if len(cells) > room and any(cells[named:])]
    if long:
        raise ValueError(
            f"there are more fields than the header's {named} in {name_rows(long)}. Put quotation "
            f"marks round any value that holds {sep!r}, give every column a name, or, if "
            f"{sep!r} is not the separator, give sep=."
        )
    odd = [n for n, cells in body.items() if len(cells) < named or len(cells) > max(usual, room)]
    if odd:
        notes.append(
            f"the number of fields is not the header's {named} in {name_rows(odd)}. The fields "
            "were taken from the left, and missing ones are NaN: check that none has moved."
        )

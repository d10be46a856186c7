"""The ways in which people write one number: 1,234.5, 1.234,5, (12), 15 %, $3, 88 m²."""

import re
from functools import cache
from typing import NamedTuple

from ermlib.tables.rows import StoredNumber

GAPS = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "\\n", "?", "."}
GAPS |= {"..", "...", "-", "--", "–", "—"}
INFINITIES = {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity")}

CURRENCY = r"(?:[A-Z]{0,2}\$|[£¥¢\u20a0-\u20c0]|USD|EUR|GBP|CHF|JPY|CNY|INR|kr\.?|zł)"
NUMERAL = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<currency>{CURRENCY})? ?(?P<inner_sign>[-+]?)(?P<open>\()?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?:[eE](?P<exponent>[-+]?\d{1,3}))?"
    r"(?:[.,]-?|(?P<minus>-))?(?(open)\))"  # "12,-" is a round price; "12-" is negative
    rf" ?(?P<unit>{CURRENCY}|%|°[CF]?|[^\W\d_]{{1,12}}(?:/[^\W\d_]{{1,4}})?(?:(?<=m)[23])?)?"
)
LOOKALIKES = str.maketrans(
    "\u2212\u2013\u00a0\u202f\u2009\u2019\uff0d\uff0b\uff0e\uff0c\uff05\uffe5", "--   '-+.,%¥"
)


class Style(NamedTuple):
    decimal: str
    thousands: str  # every character that may group digits


class Numeral(NamedTuple):
    """A number as written, before its decimal mark is known."""

    digits: str
    negative: bool = False
    exponent: int = 0
    unit: str = ""
    stored: bool = False  # digits is already in Python's own notation


STYLES = (Style(".", ", '"), Style(",", ". '"))


def allowed_styles(decimal: str | None, thousands: str | None) -> list[Style]:
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ','; got {decimal!r}.")
    if thousands not in (None, ",", ".", " ", "'", ""):
        raise ValueError(f"thousands must be ',', '.', ' ', \"'\" or ''; got {thousands!r}.")
    if decimal is not None and decimal == thousands:
        raise ValueError(f"decimal and thousands must differ; both are {decimal!r}.")
    return [
        style if thousands is None else Style(style.decimal, thousands)
        for style in STYLES
        if decimal in (None, style.decimal) and thousands != style.decimal
    ]


def parse(cell: str) -> Numeral | None:
    if isinstance(cell, StoredNumber) or cell.lower() in INFINITIES:
        return Numeral(cell, stored=True)
    text = cell if cell.isascii() else cell.translate(LOOKALIKES)
    bracketed = text.startswith("(") and text.endswith(")")
    match = NUMERAL.fullmatch(text[1:-1] if bracketed else text)
    if not match or (match["currency"] and match["unit"]):
        return None
    signs = match["sign"] + match["inner_sign"] + (match["minus"] or "")
    signs += "-" * (bracketed + bool(match["open"]))
    if len(signs) > 1:
        return None
    unit = match["currency"] or match["unit"] or ""
    exponent = int(match["exponent"] or 0) - (2 if unit == "%" else 0)
    return Numeral(match["digits"], signs == "-", exponent, unit)


@cache
def _pattern(style: Style) -> re.Pattern[str]:
    wholes = [r"\d*"]
    wholes += [rf"(?!0)\d{{1,3}}(?:{re.escape(mark)}\d{{3}})+" for mark in style.thousands]
    if "," in style.thousands:
        wholes.append(r"(?!0)\d{1,2}(?:,\d\d)+,\d{3}")  # India's 12,34,567
    return re.compile(rf"({'|'.join(wholes)})(?:{re.escape(style.decimal)}(\d+))?")


def value_of(numeral: Numeral, style: Style) -> float | None:
    """The numeral's value in this style, or None if the style cannot have written it."""
    if numeral.stored:
        return float(numeral.digits)
    if not (match := _pattern(style).fullmatch(numeral.digits)):
        return None
    whole = match[1] if match[1].isdigit() else re.sub(r"\D", "", match[1])
    value = float(f"0{whole}.{match[2] or 0}e{numeral.exponent}")
    return -value if numeral.negative else value


def is_number(cell: str) -> bool:
    numeral = parse(cell)
    return numeral is not None and any(value_of(numeral, style) is not None for style in STYLES)


def is_gap(cell: str) -> bool:
    return cell.lower() in GAPS


def is_word(cell: str) -> bool:
    return not (is_gap(cell) or is_number(cell))

"""The ways in which people write one number: 1,234.5, 1.234,5, (12), 15 %, $3, 88 m²."""

import re

from ermlib.tables.rows import StoredNumber

GAPS = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "\\n", "?", "."}
GAPS |= {"..", "...", "-", "--", "–", "—", "…", "n.d.", "n/d", "n.a", "#na"}
GAPS |= {":", *(f": {flag}" for flag in "bcdenpuz")}  # Eurostat's, alone or with a flag
INFINITIES = {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity")}

CURRENCY = r"(?:[A-Z]{0,2}\$|[£¥¢\u20a0-\u20c0]|USD|EUR|GBP|CHF|JPY|CNY|INR|kr\.?|zł)"
NUMERAL = re.compile(
    rf"(?P<sign>[-+(]?) ?(?P<currency>{CURRENCY})? ?(?P<inner_sign>[-+(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?:[eE](?P<exponent>[-+]?\d{1,3}))?"
    # "12,-" is a round price and "12-" is negative, but "1. No" is an item in a list.
    r"(?:[.,](?:-|(?! ?[^\W\d_]))|(?P<minus>-))?"
    rf" ?(?P<unit>{CURRENCY}|%|°[CF]?|[^\W\d_]{{1,12}}(?:/[^\W\d_]{{1,4}})?(?:(?<=m)[23])?)?"
    r"(?P<close>\)?)"
)
LOOKALIKES = str.maketrans("\u2212\u2013\u00a0\u202f\u2009\u2019－＋．，％￥", "--   '-+.,%¥")


class Style:
    """A decimal mark, and the characters that may group thousands beside it."""

    def __init__(self, decimal: str, thousands: str) -> None:
        self.decimal = decimal
        wholes = [r"\d*", *(rf"(?!0)\d{{1,3}}(?:[{mark}]\d{{3}})+" for mark in thousands)]
        if "," in thousands:
            wholes.append(r"(?!0)\d{1,2}(?:,\d\d)+,\d{3}")  # India's 12,34,567
        self._digits = re.compile(rf"({'|'.join(wholes)})(?:[{decimal}](\d+))?")
        self.plain = re.compile(rf"-?\d+(?:[{decimal}]\d+)?")

    def read(self, cell: str) -> tuple[float, str] | None:
        """The cell's value and unit, or None if it is no number in this style."""
        if isinstance(cell, StoredNumber) or self.plain.fullmatch(cell):
            return float(cell.replace(",", ".")), ""
        if cell.lower() in INFINITIES:
            return float(cell), ""
        parts = NUMERAL.fullmatch(cell.translate(LOOKALIKES))
        if not parts or not (digits := self._digits.fullmatch(parts["digits"])):
            return None
        signs = parts["sign"] + parts["inner_sign"] + (parts["minus"] or "") + parts["close"]
        if signs not in ("", "+", "-", "()") or (parts["currency"] and parts["unit"]):
            return None
        unit = parts["currency"] or parts["unit"] or ""
        whole = re.sub(r"\D", "", digits[1])
        exponent = int(parts["exponent"] or 0) - (2 if unit == "%" else 0)
        value = float(f"0{whole}.{digits[2] or 0}e{exponent}")
        return -value if signs in ("-", "()") else value, unit


STYLES = {".": Style(".", ", '"), ",": Style(",", ". '")}


def allowed_styles(decimal: str | None, thousands: str | None) -> list[Style]:
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ','; got {decimal!r}.")
    if thousands not in (None, ",", ".", " ", "'", ""):
        raise ValueError(f"thousands must be ',', '.', ' ', \"'\" or ''; got {thousands!r}.")
    if decimal is not None and decimal == thousands:
        raise ValueError(f"decimal and thousands must differ; both are {decimal!r}.")
    return [
        style if thousands is None else Style(mark, thousands)
        for mark, style in STYLES.items()
        if decimal in (None, mark) and thousands != mark
    ]


def is_number(cell: str) -> bool:
    return any(style.read(cell) for style in STYLES.values())


def is_gap(cell: str) -> bool:
    return cell.lower() in GAPS


def is_word(cell: str) -> bool:
    return not (is_gap(cell) or is_number(cell))

"""Find the file, tell its kind from its content, and decode its text."""

import codecs
import difflib
import os
import re
import unicodedata
from pathlib import Path

from charset_normalizer import from_bytes

from ermlib.tables.rows import quote

MAX_FILE_BYTES = 200_000_000

OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF": "a PDF document",
    b"{\\rtf": "a rich-text document",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b"<?xml": "an XML document",
    b'{"': "a JSON document",
    b"[{": "a JSON document",
}
# UTF-32 comes first, since its mark begins with UTF-16's.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
LEGACY_ENCODINGS = [
    *(f"cp{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 874, 932, 949, 950)),
    "gb18030",
    "mac_roman",
]


def locate(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be the name of a file; got a {type(path).__name__}.")
    name = os.fspath(path)
    if re.match(r"https?://", name):
        raise ValueError(f"{name} is a web address. Download the file, then give its path.")
    if re.search(r"[\x00-\x1f]", name):
        raise FileNotFoundError(
            f"The path {name!r} holds a control character, as a backslash in Python can make. "
            "Write / between folders, or put an r before the opening quote."
        )
    file = Path(name).expanduser()
    if file.is_dir():
        raise IsADirectoryError(f"{file} is a folder. Give the path of a CSV or xlsx file in it.")
    if not file.is_file():
        nearby = [other.name for other in file.parent.glob("*")]
        close = difflib.get_close_matches(file.name, nearby, n=1)
        advice = f"Did you mean {close[0]!r}?" if close else "Check the path."
        raise FileNotFoundError(f"There is no file {file.resolve()}. {advice}")
    if (size := file.stat().st_size) > MAX_FILE_BYTES:
        raise ValueError(
            f"{file.name} has {size / 1e6:,.0f} MB, and the limit is {MAX_FILE_BYTES / 1e6:.0f} "
            "MB. Save fewer rows or columns, or read it with pandas."
        )
    return file


def is_workbook(file: Path) -> bool:
    """True for a zip archive, False for text; the extension is often wrong, so it is ignored."""
    with file.open("rb") as stream:
        start = stream.read(200)
    bare = b"".join(start.removeprefix(codecs.BOM_UTF8).split()).lower()
    for signature, kind in OTHER_FORMATS.items():
        if bare.startswith(signature.lower()):
            raise ValueError(f"this file is {kind}. Save the table as plain xlsx or CSV.")
    return start.startswith(b"PK\x03\x04")


def decode(data: bytes, encoding: str | None, target: str, notes: list[str]) -> str:
    encoding = encoding or unicode_encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except LookupError:
        raise ValueError(f"encoding={encoding!r} is unknown. Try 'utf-8' or 'cp1252'.") from None
    except UnicodeError as error:
        if encoding:
            raise ValueError(
                f"this is not {encoding} text ({error}). Give another encoding=, "
                "or save the file again as CSV UTF-8."
            ) from None
        text = _decode_legacy(data, target, notes)
    return checked_text(text)


def checked_text(text: str) -> str:
    start = text[:4000]
    if len(re.findall(r"[\x01-\x08\x0e-\x19]", start)) > 2 + len(start) / 100:
        raise ValueError("this is neither text nor a workbook. Save the table as xlsx or CSV.")
    return text.lstrip("\ufeff").rstrip("\x1a")  # old Windows programs end a file with Ctrl-Z


def unicode_encoding(data: bytes) -> str | None:
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero byte beside each digit and separator.
    even, odd = data[0:4000:2], data[1:4000:2]
    if abs(odd.count(0) - even.count(0)) > len(even) / 4:
        return "utf-16-le" if odd.count(0) > even.count(0) else "utf-16-be"
    return None


def _decode_legacy(data: bytes, target: str, notes: list[str]) -> str:
    """Guess the code page, from the words that are not ASCII, and say that it is a guess."""
    pieces = re.findall(rb"[A-Za-z\x80-\xff][@-~\x80-\xff]*", data[:1_000_000])
    words = b" ".join(dict.fromkeys(piece for piece in pieces if not piece.isascii()))
    guesses = [match.encoding for match in from_bytes(words, cp_isolation=LEGACY_ENCODINGS)]
    # The detector is erratic on a few accents among plain letters, where cp1252 is most common.
    if not re.search(rb"[\x80-\xff]{4}", words):
        guesses.insert(0, "cp1252")
    best = None
    for encoding in dict.fromkeys([*guesses, *LEGACY_ENCODINGS]):
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        best = best or (encoding, text)
        wanted = unicodedata.normalize("NFC", target).strip().casefold()
        if wanted in text[:1_000_000].casefold():
            best = encoding, text
            break
    assert best  # mac_roman decodes any bytes
    encoding, text = best
    if letter := re.search(r"[^\x00-\x7f\s]", text):
        around = text[max(letter.start() - 15, 0) : letter.end() + 15]
        notes.append(
            f"the file is not UTF-8, and was read as {encoding}, which gives {quote(around)}. "
            f"If that looks right, encoding={encoding!r} confirms it; if not, give another."
        )
    return text

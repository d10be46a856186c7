"""The little that grading needs from a notebook's cells, read without trusting the file."""

import re
from dataclasses import dataclass
from typing import Any

IMAGE_TYPES = ("image/png", "image/jpeg")  # not SVG, which is markup


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    id: str = ""
    grade_id: str = ""
    images: tuple[str, ...] = ()  # pasted pictures, as data URLs

    def says(self, source: str) -> bool:
        """Whether the cell has this text, apart from spacing that an editor may have changed."""
        return self.source.split() == source.split()


def read_cell(raw: Any) -> Cell:
    """Raises ValueError unless `raw` has a type and a source. Other damage is passed over."""
    kind, source = lookup(raw, "cell_type"), as_text(lookup(raw, "source"))
    if not isinstance(kind, str) or source is None:
        raise ValueError("a cell has no type or no source")
    attachments = lookup(raw, "attachments")
    bundles = attachments.values() if isinstance(attachments, dict) else ()
    return Cell(
        kind=kind,
        source=source,
        id=as_text(lookup(raw, "id")) or "",
        grade_id=as_text(lookup(raw, "metadata", "nbgrader", "grade_id")) or "",
        images=tuple(filter(None, map(image_url, bundles))),
    )


def lookup(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def as_text(value: Any) -> str | None:
    """A notebook's string or list of lines, as one string that any file can take."""
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "".join(value)
    return value.encode("utf-8", "replace").decode("utf-8") if isinstance(value, str) else None


def image_url(bundle: Any) -> str | None:
    for media_type in IMAGE_TYPES:
        data = "".join((as_text(lookup(bundle, media_type)) or "").split())
        if re.fullmatch("[A-Za-z0-9+/]+=*", data):
            return f"data:{media_type};base64,{data}"
    return None
